"""What `Board.extras` gives in the expansions and Marvel."""

from dataclasses import dataclass

from splendor.decks.components import AnyCard, AnyNoble, City, HiddenCard, Post
from splendor.decks.gems import Gems


@dataclass(frozen=True, kw_only=True)
class SeatExtras:
    """What one seat has beyond its `Player`. What a game lacks is empty or zero."""

    card_counts: Gems  # by colour; in `Player.bonuses` a double card counts twice
    gold_cards: int
    copies: dict[int, Gems]  # the bonuses of each copy card, by its id
    reserved_nobles: tuple[AnyNoble, ...]
    posts: tuple[Post, ...]
    cities: tuple[City, ...]  # those that it meets, or in the first edition has taken
    strongholds: dict[int, int]  # how many stand on each card, by its id
    tags: int
    has_avengers_tile: bool
    has_time_token: bool
    qualifies: bool  # it has what it takes to win


@dataclass(frozen=True, kw_only=True)
class Extras:
    """What is on the table beyond the base game's. Orient's cards end each row of `market`."""

    seats: tuple[SeatExtras, ...]
    cities: tuple[City, ...]
    posts: tuple[Post, ...]
    orient_deck_sizes: tuple[int, ...]
    looking_at: tuple[AnyCard | HiddenCard, ...]  # in the phase "keep": the first and the second
    acquired: AnyCard | None  # the card whose effect is being decided
