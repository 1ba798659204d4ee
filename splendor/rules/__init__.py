"""The rules of a game, as data and as files."""

from splendor._pickles import released_names

__getattr__ = released_names(__name__)
