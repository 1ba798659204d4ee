"""Gems, cards and nobles, and reading users' own from files."""

from splendor.decks._components import Card, HiddenCard, Noble
from splendor.decks._gems import Gems
from splendor.decks._items import Checked as Checked  # pickles of 0.1.0 name it here
from splendor.decks._items import cards, nobles, read_cards, read_nobles

__all__ = ["Card", "Gems", "HiddenCard", "Noble", "cards", "nobles", "read_cards", "read_nobles"]
