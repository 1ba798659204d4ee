"""From --bot to bots, which may be functions in users' files."""

import contextlib
import functools
import hashlib
import pkgutil
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from splendor._util import checks, files
from splendor._util.words import decoded, listing
from splendor.bots._base import Bot
from splendor.bots._python import PythonBot
from splendor.bots._seating import to_bot
from splendor.cli._options import Flags
from splendor.errors import BotError, InvalidValueError
from splendor.game._playing import raised

_NEIGHBOURS: dict[str, set[str]] = {}  # by a bot's folder, the modules that came from it


@contextlib.contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """A file imports its own neighbours, even if those of another bot have the same names."""
    for other, names in _NEIGHBOURS.items():
        if other != str(folder):
            while names:
                sys.modules.pop(names.pop(), None)
    earlier = [at for at, entry in enumerate(sys.path) if entry in _NEIGHBOURS]
    sys.path.insert(min(earlier, default=len(sys.path)), str(folder))
    loaded, beside = set(sys.modules), {one.name for one in pkgutil.iter_modules([str(folder)])}
    beside -= loaded
    yield
    own = {name for name in set(sys.modules) - loaded if name.partition(".")[0] in beside}
    _NEIGHBOURS.setdefault(str(folder), set()).update(own)


@functools.cache
def _run_file(path: Path, resolved: Path, content: bytes) -> dict[str, Any]:
    try:
        with bots_speaking(), _beside(resolved.parent):
            return runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        raise BotError(f"{path} {raised(error)}") from error


def bots_speaking() -> contextlib.AbstractContextManager[object]:
    """What a user's bot prints must not get into the results."""
    return contextlib.redirect_stdout(sys.stderr)


def bot_named(text: str) -> Bot:
    """A native bot, or FILE.py:FUNCTION, whose version follows the whole file."""
    file, _, name = (text, "", "") if text.endswith(".py") else text.rpartition(":")
    if not file.endswith(".py"):
        return to_bot(text)
    path = checks.file_path("a bot's file", file)
    name = decoded(name)
    content = files.read_bytes(path)
    names = _run_file(path, path.resolve(), content)
    if isinstance(names.get(name), Bot):
        return to_bot(names[name])
    if not callable(names.get(name)):
        own = [key for key, value in names.items() if getattr(value, "__module__", "") == path.stem]
        raise InvalidValueError(
            f"write the bot as {file}:FUNCTION; the file has {listing(own, 'and')}"
        )
    version = f"file-{hashlib.sha256(content).hexdigest()[:8]}"
    return PythonBot(names[name], name=name, version=version)._with(_file=str(path))


def seated(flags: Flags) -> tuple[int, Bot | list[Bot] | None]:
    """The number of players, and one bot for all or one for each, if any is named."""
    bots = [bot_named(text) for text in flags["bot"]]
    players = max(2, len(bots)) if flags["players"] is None else flags["players"]
    return checks.player_count(players), bots[0] if len(bots) == 1 else bots or None
