"""Users' own bots."""

import functools
import hashlib
import random
import types
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from splendor._util import checks
from splendor._util.frozen import freeze
from splendor.bots._base import Bot
from splendor.bots._builtin import EXTERNAL_SEAT, FAMILIES
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.game._game import View
    from splendor.game._moves import Move

Chooser = Callable[["View", list["Move"], random.Random], "Move | str"]


def _outline(code: object) -> object:
    """A function's instructions and constants, without its file and line numbers."""
    if isinstance(code, types.CodeType):
        return code.co_code, code.co_names, [_outline(item) for item in code.co_consts]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code


def _code_version(choose: Any) -> str:
    while isinstance(choose, functools.partial):
        choose = choose.func
    code = getattr(choose, "__code__", None) or getattr(choose.__call__, "__code__", None)
    return "code-" + hashlib.sha256(repr(_outline(code)).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class PythonBot(Bot):
    """A function `choose(view, moves, rng)` that returns a move, with a name and a version.

    A bare function works as a bot too. A stored run resumes only with the same name and version.
    They default to the function's name and a digest of its own code, which does not cover what
    it calls or reads; if that changes, give a version of your own.
    """

    choose: Chooser
    name: str = field(default="", kw_only=True)
    version: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not callable(self.choose):
            raise InvalidValueError(f"a bot must be callable, not {checks.show(self.choose)}")
        name = str(self.name or getattr(self.choose, "__name__", type(self.choose).__name__))
        if name.partition(":")[0].strip().lower() in FAMILIES:
            name = f"my {name}"  # or results and folders would take it for the native bot
        freeze(self, {"name": name, "version": str(self.version) or _code_version(self.choose)})

    def __str__(self) -> str:
        return self.name

    def _native(self, players: int) -> dict[str, Any]:
        return EXTERNAL_SEAT

    def _is_slow(self) -> bool:
        return True
