"""A folder with one writer at a time, and a manifest that says what in it is complete."""

import contextlib
import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from splendor._version import __version__
from splendor.bots.builtin import HeuristicBot
from splendor.errors import StorageError
from splendor.play.defaults import default_bot
from splendor.rules.rules import Rules
from splendor.util import checks, files
from splendor.util.checks import check_version

MANIFEST = "manifest.json"
LOCK = ".splendor-lock"
FORMAT_VERSIONS = {"run": 2, "study": 1, "training": 3}
_MAX_MANIFEST_BYTES = 500_000_000
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}


def read_manifest(folder: Path, kind: str) -> dict[str, Any] | None:
    """None if the folder has none."""
    path = folder / MANIFEST
    if not os.path.exists(path):
        return None
    try:
        manifest = json.loads(files.read_text(path, _MAX_MANIFEST_BYTES))
        found = manifest.get("format") if isinstance(manifest, dict) else None
        if found != f"splendor-{kind}":
            raise ValueError(f"it describes {checks.show(found)}, not a splendor {kind}")
        check_version(manifest.get("format_version"), FORMAT_VERSIONS[kind])
    except (ValueError, RecursionError) as error:
        raise StorageError(f"cannot use {path}: {error}") from None
    return dict(manifest)


def write_manifest(folder: Path, kind: str, content: Mapping[str, Any]) -> None:
    """`content` may name an earlier version, if it needs nothing of the later ones."""
    header = {
        "format": f"splendor-{kind}",
        "format_version": FORMAT_VERSIONS[kind],
        "package_version": __version__,
    }
    text = json.dumps(header | dict(content), indent=1) + "\n"
    files.write_text(folder / MANIFEST, text, files.WORK)


@contextlib.contextmanager
def understanding(folder: Path) -> Iterator[None]:
    """For taking a manifest apart, which an edit may have left in any shape."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise StorageError(f"{folder / MANIFEST} is damaged: {error!r}") from None


def refuse_other_settings(
    folder: Path, stored: Mapping[str, Any], wanted: Mapping[str, Any], prefix: str = ""
) -> None:
    for name in {**wanted, **stored}:
        old, new = stored.get(name), wanted.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            refuse_other_settings(folder, old, new, f"{prefix}{name}.")
        elif old != new:
            raise StorageError(
                f"{folder} was made with {prefix}{name} = {checks.show(old)}, not "
                f"{checks.show(new)}; use the same settings, or another folder"
            )


def bot_or_default(
    bot: Any, sides: Sequence[Rules | None], counts: Sequence[int], out: object, kind: str = "run"
) -> Any:
    """A folder that `heuristic` began goes on with it, as it does with its seed."""
    if bot is not None:
        return bot
    folder = None if out is None else checks.file_path("out", out)
    if folder is not None and (manifest := read_manifest(folder, kind)):
        with understanding(folder):
            if set(manifest.get("settings", manifest)["bots"]) == {"heuristic"}:
                return HeuristicBot()._because(
                    "Who played: heuristic, because it began this folder. The bot strong plays "
                    "much better, and is the default in a new folder."
                )
    return default_bot(sides, counts)


def is_ignorable(path: Path) -> bool:
    name = path.name
    return (
        name == LOCK or name in _LITTER or name.startswith("._") or name.endswith(files.TEMPORARY)
    )


def _refuse_strangers(folder: Path, own: Collection[str]) -> None:
    names = {path.name for path in folder.iterdir() if not is_ignorable(path)}
    if strangers := names - {MANIFEST, *own} if MANIFEST in names else names:
        raise StorageError(
            f"{folder} holds files that are not ours, such as {min(strangers)!r}; "
            "move them, or give a new or empty folder"
        )


@contextlib.contextmanager
def writing(folder: Path, kind: str, own: Collection[str] = ()) -> Iterator[dict[str, Any] | None]:
    """Hold the folder as its only writer. Gives its manifest, or None if it is new.

    `own` names what else may be in it.
    """
    import filelock

    lock = filelock.FileLock(folder / LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Both before the lock, so that a refusal leaves no trace in somebody else's folder.
        read_manifest(folder, kind)
        _refuse_strangers(folder, own)
        for path in filter(Path.is_file, (folder / name for name in own)):
            files.require_writable(path, files.WORK)
        lock.acquire()
    except filelock.Timeout:
        raise StorageError(f"another writer is using {folder}; wait for it to end") from None
    except OSError as error:
        raise StorageError(f"cannot write to {folder}: {error.strerror}") from error
    try:
        for leftover in folder.glob(f".*{files.TEMPORARY}"):
            leftover.unlink()
        yield read_manifest(folder, kind)
    except OSError as error:
        raise StorageError(f"cannot write to {folder}: {error.strerror or error}") from error
    finally:
        lock.release()
