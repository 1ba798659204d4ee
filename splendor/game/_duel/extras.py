"""What a position of Duel has beyond the base game's."""

from dataclasses import dataclass

from splendor.decks.components import Counterfeiter, DuelCard, HiddenCard
from splendor.decks.gems import DuelGems, Gems

__all__ = ["DuelExtras", "DuelSeat"]


@dataclass(frozen=True, kw_only=True)
class DuelSeat:
    """`targets` has the thresholds of the victories that are open to the seat, by their names."""

    crowns: int
    privileges: int
    colour_points: Gems
    counterfeiters: tuple[Counterfeiter, ...]
    targets: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class DuelExtras:
    """`Game.extras` in Duel.

    `board` has the kind of token in each cell from "a1" to "e5", or None. `privileges` are those
    in the pool. `looked_at` has the cards that the mover is choosing among, by their places from
    "first" to "third". `victories` are the conditions that the winner met.
    """

    board: dict[str, str | None]
    bag: DuelGems
    privileges: int
    counterfeiters: tuple[Counterfeiter | None, ...]
    counterfeiters_left: int
    royals_left: int
    extra_turn: bool
    looked_at: dict[str, DuelCard | HiddenCard]
    seats: tuple[DuelSeat, ...]
    victories: tuple[str, ...]
