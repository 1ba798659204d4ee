"""Gems, cards and tiles, and reading users' own from files."""

from splendor.decks._components import (
    Card,
    City,
    Counterfeiter,
    DuelCard,
    HiddenCard,
    Location,
    MarvelCard,
    Noble,
    OrientCard,
    Post,
    Royal,
)
from splendor.decks._gems import DuelGems, Gems
from splendor.decks._items import cards, nobles, read_cards, read_nobles
from splendor.decks._rows import Checked as Checked  # pickles of 0.1.0 name it here

__all__ = [
    "Card",
    "City",
    "Counterfeiter",
    "DuelCard",
    "DuelGems",
    "Gems",
    "HiddenCard",
    "Location",
    "MarvelCard",
    "Noble",
    "OrientCard",
    "Post",
    "Royal",
    "cards",
    "nobles",
    "read_cards",
    "read_nobles",
]
