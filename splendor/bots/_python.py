"""Users' own bots."""

import copy
import inspect
import os
import random
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splendor._util import checks
from splendor._util.frozen import freeze
from splendor.bots._base import Bot
from splendor.bots._builtin import EXTERNAL_SEAT, FAMILIES
from splendor.bots._versions import code_of, default_version
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.game._spec import Compiled

if TYPE_CHECKING:
    from splendor.game._game import View
    from splendor.game._moves import Move

Chooser = Callable[["View", list["Move"], random.Random], "Move | str"]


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


@dataclass(frozen=True)
class PythonBot(Bot):
    """A function `choose(view, moves, rng)` that returns a move, with a name and a version.

    A bare function works as a bot too. A stored run resumes only with the same name and version.
    They default to the function's name, and a digest of its own code and of the values that a
    closure, a `partial` or an object carries. Unless you give a version, a folder also refuses to
    resume after a change to its default arguments, or to globals of yours that it uses.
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
        twin = copy.copy(self)
        freeze(twin, attributes)
        return twin

    def _source(self) -> Path | None:
        """None for a bot that was typed at a prompt or in a notebook."""
        code = code_of(inspect.unwrap(self.choose))
        file = self._file or (code.co_filename if code else "")
        return Path(file).absolute() if os.path.isfile(file) else None

    def _native(self, compiled: "Compiled") -> dict[str, Any]:
        return EXTERNAL_SEAT

    def _is_slow(self) -> bool:
        return True
