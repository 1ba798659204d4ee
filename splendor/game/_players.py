"""What a seat has, and who won."""

from typing import NamedTuple

from splendor.decks.components import AnyCard, AnyNoble, HiddenCard
from splendor.decks.gems import AnyGems, Gems

__all__ = ["Outcome", "Player"]


class Player(NamedTuple):
    """What one seat has. Cards and nobles are in the order in which they came."""

    tokens: AnyGems
    bonuses: Gems
    points: int
    cards: tuple[AnyCard, ...]
    reserved: tuple[AnyCard | HiddenCard, ...]
    nobles: tuple[AnyNoble, ...]


class Outcome(NamedTuple):
    """How a game ended: "target", "stalemate" or "round_limit"; who won; each seat's points."""

    ending: str
    winners: tuple[int, ...]
    points: tuple[int, ...]
