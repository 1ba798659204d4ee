"""The players: native bots, and users' own."""

from splendor._pickles import released_names

__getattr__ = released_names(__name__)
