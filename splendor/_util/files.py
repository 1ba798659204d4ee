"""Reading users' files whatever their encoding, and writing files whole or not at all."""

import codecs
import contextlib
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from splendor.errors import FileFormatError, StorageError

MAX_FILE_BYTES = 5_000_000
TEMPORARY = ".splendor-tmp"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise FileFormatError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most:
        raise FileFormatError(f"{path} is larger than the limit of {most // 10**6} MB")
    return content


def _likely_encodings(content: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return [encoding]
    if b"\0" in content[:200]:
        zeros_first = content[:200:2].count(0) > content[1:200:2].count(0)
        return ["utf-16-be" if zeros_first else "utf-16-le"]
    return ["utf-8", "cp1252"]


def decode(path: Path, content: bytes) -> str:
    for encoding in _likely_encodings(content):
        with contextlib.suppress(UnicodeDecodeError):
            text = content.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
            if "\0" not in text:
                return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    raise FileFormatError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252")


def read_text(path: Path, most: int = MAX_FILE_BYTES) -> str:
    return decode(path, read_bytes(path, most))


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk."""
    # The leading dot hides a leftover from pandas and from globs.
    temporary = path.parent / f".{secrets.token_hex(6)}{TEMPORARY}"
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def require_writable(path: Path) -> None:
    """For a check before long work."""
    if os.path.isdir(path):
        raise StorageError(f"cannot write {path}: it is a folder")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
