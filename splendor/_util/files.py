"""Reading users' files whatever their encoding, and writing files whole or not at all."""

import contextlib
import io
import math
import os
import secrets
import shutil
import stat
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from splendor.errors import FileFormatError, StorageError

MAX_FILE_BYTES = 5_000_000
TEMPORARY = ".splendor-tmp"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise FileFormatError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most:
        raise FileFormatError(f"{path} is larger than the limit of {most // 10**6} MB")
    return content


def decode(path: Path, content: bytes, encoding: str | None = None, *, advice: str = "") -> str:
    """Text with plain line ends. `advice` is a further way to mend a wrong encoding."""
    way_out = f"{advice}save it as UTF-8"
    if encoding is None:
        from charset_normalizer import from_bytes

        # It judges the opening alone and rejects nothing as messy, since a table is no prose and
        # one odd name must not cost a file its UTF-8. All of the bytes still have to decode.
        match = from_bytes(
            content,
            cp_isolation=_ENCODINGS,
            steps=1,
            chunk_size=48,
            threshold=math.inf,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise FileFormatError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; {way_out}")
        if match.encoding == "cp1252":
            warnings.warn(
                f"{path} is read with the encoding Windows-1252 (cp1252), which is a guess; if "
                f"its letters come out wrong, {way_out}",
                stacklevel=2,
            )
        text = str(match)
    else:
        try:
            text = content.decode(encoding)
        except UnicodeError as error:
            raise FileFormatError(f"{path} is not in the encoding {encoding}: {error}") from None
    return io.StringIO(text.strip("\ufeff\x1a"), newline=None).read()


def read_text(path: Path, most: int = MAX_FILE_BYTES) -> str:
    return decode(path, read_bytes(path, most))


def _is_special(path: Path) -> bool:
    """A pipe or a device, which takes bytes and must not be replaced."""
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


def _copy_access(old: Path, new: Path) -> None:
    """As far as this user and this file system allow."""
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            was = old.stat()
            os.chown(new, -1, was.st_gid)
            os.chown(new, was.st_uid, -1)
    with contextlib.suppress(OSError):
        shutil.copystat(old, new)  # the mode, and any access list
        os.utime(new)


@contextlib.contextmanager
def _swapping(target: Path) -> Iterator[BinaryIO]:
    # The leading dot hides a leftover from pandas and from globs.
    temporary = target.parent / f".{secrets.token_hex(6)}{TEMPORARY}"
    try:
        with temporary.open("xb") as file:
            _copy_access(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


@contextlib.contextmanager
def _naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}") from error


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk.

    A symbolic link stays, and the file that it leads to keeps its permissions.
    """
    with (
        _naming_failures(path),
        path.open("wb") if _is_special(path) else _swapping(Path(os.path.realpath(path))) as file,
    ):
        yield file


def require_writable(path: Path) -> None:
    """For a check before long work."""
    if os.path.isdir(path):
        raise StorageError(f"cannot write {path}: it is a folder")
    with _naming_failures(path):
        if not _is_special(path):
            tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))).close()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
