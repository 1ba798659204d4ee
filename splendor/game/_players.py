"""What a seat has, and who won."""

from typing import NamedTuple

from splendor.decks._components import Card, HiddenCard, Noble
from splendor.decks._gems import Gems

__all__ = ["Outcome", "Player"]


class Player(NamedTuple):
    """What one seat has. Cards and nobles are in the order in which they came."""

    tokens: Gems
    bonuses: Gems
    points: int
    cards: tuple[Card, ...]
    reserved: tuple[Card | HiddenCard, ...]
    nobles: tuple[Noble, ...]


class Outcome(NamedTuple):
    """How a game ended: "target", "stalemate" or "round_limit"; who won; each seat's points."""

    ending: str
    winners: tuple[int, ...]
    points: tuple[int, ...]
