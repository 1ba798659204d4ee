"""Many games: playing them in chunks, their tables, and folders that hold them."""

from splendor._pickles import released_names

__getattr__ = released_names(__name__)
