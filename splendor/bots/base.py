"""What all bots have in common."""

import copy
import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from splendor._pickles import public
from splendor.games.spec import GameAdapter


@public
@dataclass(frozen=True)
class Bot:
    """The base of the bots below. `str(bot)` names one, with its options.

    A bot's `version` changes whenever its play does.
    """

    _family: ClassVar[str]
    _version: ClassVar[str] = "1"
    _first_chunk: ClassVar[int] = 1024  # games that take a few hundredths of a second at most
    _reason: ClassVar[str] = ""  # why it plays, where it was chosen for the user

    @property
    def version(self) -> str:
        return self._version

    def _version_in(self, adapter: GameAdapter) -> str:
        """A learned bot has other weights in each game."""
        return self.version

    def __str__(self) -> str:
        options = [
            f"{option.name}={getattr(self, option.name)}"
            for option in options_of(type(self))
            if getattr(self, option.name) != option.default
        ]
        return f"{self._family}:{','.join(options)}" if options else self._family

    def _because(self, reason: str) -> Self:
        chosen = copy.copy(self)
        object.__setattr__(chosen, "_reason", reason)
        return chosen

    def _stored_name(self) -> str:
        """The name by which a folder knows it, wherever its file lies."""
        return str(self)

    def _stages(self) -> "dict[int, Bot]":
        """The bots that play for it, by the round in which each takes over."""
        return {1: self}

    def _in_round(self, number: int) -> "Bot":
        return [bot for first, bot in self._stages().items() if first <= number][-1]

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        """The fields that `core.Lineup` takes."""
        raise NotImplementedError

    def _effort(self) -> int:
        """Roughly, the playouts behind one decision."""
        return 0

    def _is_slow(self) -> bool:
        """Whether a game takes milliseconds or more."""
        return self._effort() > 0

    def _prepare_for(self, adapter: GameAdapter) -> None:
        """Refuse, or warn of, a game that this bot is not made for."""


def players_among(bots: Iterable[Bot]) -> list[Bot]:
    """With each Switch taken apart."""
    return [part for bot in bots for part in bot._stages().values()]


def options_of(kind: type[Bot]) -> list[dataclasses.Field[Any]]:
    return [option for option in dataclasses.fields(kind) if option.init]


def noise_level(chance: float) -> int:
    return round(chance * 2**16)
