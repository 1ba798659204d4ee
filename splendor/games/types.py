"""What the games' adapters take and give: a decision, a seat's holdings, and an outcome."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from splendor._pickles import public
from splendor.decks.components import AnyCard, AnyNoble, HiddenCard
from splendor.decks.gems import AnyGems, Gems, Theme
from splendor.util.frozen import freeze


@dataclass(frozen=True, init=False, repr=False, slots=True)
class Decision:
    """The fields of a `Move`. That class reads the text of every game, so it stands above them."""

    kind: str
    gems: AnyGems | None
    card: int | None
    tier: int | None
    noble: int | None
    details: tuple[Any, ...]
    _text: str = field(compare=False)  # in the standard words
    _theme: Theme = field(compare=False)


Parse = Callable[[str], Any]  # `Move`, which each adapter is handed
SomeDecision = TypeVar("SomeDecision", bound=Decision)


@functools.lru_cache(maxsize=8192)
def in_theme(parse: Parse, standard_text: str, theme: Theme) -> Any:
    move = parse(standard_text)
    freeze(move, {"_theme": theme})
    return move


def code_of(kind: int, index: int = 0) -> int:
    """How every engine is told a move."""
    return int(kind) << 8 | index


@public
class Player(NamedTuple):
    """What one seat has. Cards and nobles are in the order in which they came."""

    tokens: AnyGems
    bonuses: Gems
    points: int
    cards: tuple[AnyCard, ...]
    reserved: tuple[AnyCard | HiddenCard, ...]
    nobles: tuple[AnyNoble, ...]


@public
class Outcome(NamedTuple):
    """How a game ended: "target", "stalemate" or "round_limit"; who won; each seat's points."""

    ending: str
    winners: tuple[int, ...]
    points: tuple[int, ...]

    @property
    def shares(self) -> tuple[float, ...]:
        """Each seat's share of the win: 1 for a sole winner, and equal parts for several."""
        return tuple((seat in self.winners) / len(self.winners) for seat in range(len(self.points)))
