"""Gems, cards and tiles, and reading users' own from files."""

from splendor.decks.building import cards, nobles, read_cards, read_nobles
from splendor.decks.schemas import Checked

__all__ = ["Checked", "cards", "nobles", "read_cards", "read_nobles"]  # where pickles name them
