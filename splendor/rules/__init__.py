"""The rules of a game, as data and as files."""

from splendor.rules._rules import Rules, preset, presets
from splendor.rules._seats import Handicap, Restriction

__all__ = ["Handicap", "Restriction", "Rules", "preset", "presets"]
