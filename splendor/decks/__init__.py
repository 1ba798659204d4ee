"""Gems, cards and tiles, and reading users' own from files."""

from splendor._pickles import released_names

__getattr__ = released_names(__name__)
