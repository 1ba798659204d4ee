"""Reading users' files whatever their encoding, and writing files whole and with nothing lost.

Every file that is read is noted as an input, and only a writer of the `kind` that it was read as
may replace it. So rules that were loaded can be saved again, while no result ever takes the place
of what it was made from.
"""

import contextlib
import io
import os
import re
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from splendor.errors import FileFormatError, InvalidValueError, StorageError
from splendor.util import checks

MAX_FILE_BYTES = 5_000_000
TEMPORARY = ".splendor-tmp"
WORK = "work"  # the kind of the files that a run or a training keeps up to date in its own folder
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_STATED_KIND = re.compile(rb'^\{\s*"format":\s*"splendor-([a-z-]+)"')

# Each input's real path and kind, under each of its `_identities`.
_inputs: dict[object, tuple[str, str | None]] = {}


def _identities(path: Path) -> tuple[object, object]:
    """The path outlives an editor's save, and the inode is the same however a name is spelt."""
    status = path.stat()
    return os.path.realpath(path), (status.st_dev, status.st_ino)


@contextlib.contextmanager
def own_inputs() -> Iterator[None]:
    """For one command, to which it is nothing what others in this process have read."""
    earlier = _inputs.copy()
    _inputs.clear()
    try:
        yield
    finally:
        _inputs.clear()
        _inputs.update(earlier)


def read_bytes(path: Path, most: int = MAX_FILE_BYTES, kind: str | None = None) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
        _inputs.update(dict.fromkeys(_identities(path), (os.path.realpath(path), kind)))
    except OSError as error:
        raise FileFormatError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most:
        raise FileFormatError(f"{path} is larger than the limit of {most // 10**6} MB")
    return content


def decode(path: Path, content: bytes, encoding: str | None = None) -> str:
    """Text with plain line ends."""
    if encoding is None:
        import chardet

        found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
        if (encoding := found["encoding"]) is None:
            raise FileFormatError(f"{path} is not a text file")
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise FileFormatError(
            f"{path} is not in the encoding {encoding} ({error}); save it as UTF-8, or name its "
            "encoding, as in encoding='cp1251' or --encoding cp1251"
        ) from None
    except (LookupError, TypeError, ValueError):
        raise InvalidValueError(
            f"unknown encoding {checks.show(encoding)}; give one such as 'utf-8' or 'cp1251'"
        ) from None
    return io.StringIO(text.strip("\ufeff\x1a"), newline=None).read()


def read_text(
    path: Path, most: int = MAX_FILE_BYTES, encoding: str | None = None, kind: str | None = None
) -> str:
    return decode(path, read_bytes(path, most, kind), encoding)


def has_content(path: Path) -> bool:
    """Whether writing here would replace anything."""
    return os.path.isfile(path) and os.path.getsize(path) > 0


def opening(path: Path) -> bytes:
    """Enough of a file to tell what wrote it."""
    with _naming_failures(path), path.open("rb") as file:
        return file.read(1000)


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


def _why_to_keep(path: Path, kind: str | None) -> str | None:
    # By the mode too, since the system lets an administrator write to anything.
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        return "it is write-protected"
    if kind == WORK:
        return None
    for source, read_as in filter(None, map(_inputs.get, _identities(path))):
        # The inode of a deleted input may have gone to another file.
        is_same = source in _inputs and os.path.exists(source) and path.samefile(source)
        if is_same and (kind is None or kind != read_as):
            alias = "" if source == os.path.abspath(path) else f", {source}"
            return f"it would replace an input{alias}"
    stated = _STATED_KIND.search(opening(path))
    if stated and stated[1].decode() != kind:
        return f"it holds a saved {stated[1].decode().replace('-', ' ')}"
    return None


def _refuse_loss(path: Path, kind: str | None) -> None:
    if os.path.isdir(path):
        raise StorageError(f"cannot write {path}: it is a folder")
    if os.path.isfile(path) and (reason := _why_to_keep(path, kind)):
        raise StorageError(f"cannot write {path}: {reason}; choose another name")


def require_writable(path: Path, kind: str | None = None) -> None:
    """Refuses what `replacing` would. Call it once the inputs are read, and before long work."""
    with _naming_failures(path):
        _refuse_loss(path, kind)
        if not _is_special(path):
            tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))).close()


@contextlib.contextmanager
def replacing(path: Path, kind: str | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk.

    A symbolic link stays, and the file that it leads to keeps its permissions.
    """
    with _naming_failures(path):
        _refuse_loss(path, kind)
        real = os.path.realpath(path)
        if not path.exists():  # any input of that name has been deleted
            _inputs.pop(real, None)
        with path.open("wb") if _is_special(path) else _swapping(Path(real)) as file:
            yield file


def write_text(path: Path, text: str, kind: str | None = None) -> None:
    with replacing(path, kind) as file:
        file.write(text.encode())
