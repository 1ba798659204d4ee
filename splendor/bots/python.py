"""Users' own bots."""

import inspect
import os
import random
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from splendor._pickles import public
from splendor.bots.base import Bot, players_among
from splendor.bots.builtin import EXTERNAL_SEAT, FAMILIES
from splendor.bots.versions import code_of, default_version
from splendor.errors import InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.frozen import freeze

Chooser = Callable[[Any, list[Any], random.Random], Any]  # from a View and its moves to a move


class _Version:
    """A field whose default is worked out when first read, since a bot may carry a large model."""

    def __get__(self, bot: "PythonBot | None", owner: type) -> str:
        if bot is None:
            return ""
        if not vars(bot)["version"]:
            vars(bot)["version"] = default_version(bot.choose)
        return str(vars(bot)["version"])

    def __set__(self, bot: "PythonBot", version: str) -> None:
        vars(bot).update(version=str(version), _has_default_version=not str(version))


@public
@dataclass(frozen=True)
class PythonBot(Bot):
    """A function `choose(view, moves, rng)` that returns a move, with a name and a version.

    A bare function works as a bot too. A stored run resumes only with the same name and version.
    The name defaults to the function's, with its file or a number if two are alike. The version
    defaults to a digest of its code and of the values that a closure, a `partial` or an object
    carries; on the command line, of its whole file. A bot that carries something which cannot be
    pickled gets a new version in every call, so give it one.

    Unless you give a version, a folder also refuses to resume after a change to the function's
    default arguments, or to globals of yours that it uses. That leaves out installed libraries,
    files that it reads, modules imported inside a function, and whatever it writes to as it plays.
    """

    choose: Chooser
    _: KW_ONLY
    name: str = ""
    version: _Version = _Version()

    _has_default_version = False
    _file = ""  # where it came from, if that is not the file of its code
    _label = ""  # what tables call it, if a bot from another file has the same name

    def __post_init__(self) -> None:
        if not callable(self.choose):
            raise InvalidValueError(f"a bot must be callable, not {checks.show(self.choose)}")
        name = str(self.name or getattr(self.choose, "__name__", type(self.choose).__name__))
        if name.partition(":")[0].strip().lower() in FAMILIES:
            name = f"my {name}"  # or results and folders would take it for the native bot
        freeze(self, {"name": name})

    def __str__(self) -> str:
        return self._label or self.name

    def _stored_name(self) -> str:
        return self.name

    def _with(self, **attributes: str) -> "PythonBot":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **attributes)
        return twin

    def _source(self) -> Path | None:
        """None for a bot that was typed at a prompt or in a notebook."""
        code = code_of(inspect.unwrap(self.choose))
        file = self._file or (code.co_filename if code else "")
        return Path(file).absolute() if os.path.isfile(file) else None

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        return EXTERNAL_SEAT

    def _is_slow(self) -> bool:
        return True


class BatchBot(PythonBot):
    """It decides for many games at once. Its `choose` must give the same moves, one at a time."""

    _first_chunk = 256

    def _is_slow(self) -> bool:
        return False  # a call for one game may take as long as a call for hundreds

    @abstractmethod
    def _actions(self, observations: Array, masks: Array) -> Array:
        """As 64-bit integers, one for each row."""


def python_bots(bots: Iterable[Bot]) -> list[PythonBot]:
    return [bot for bot in players_among(bots) if isinstance(bot, PythonBot)]
