"""Gems, cards and tiles, and reading users' own from files."""

from splendor.decks.schemas import Checked as Checked  # pickles of 0.1.0 name it here
