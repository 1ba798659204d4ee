"""One game, a move at a time."""

from splendor.game._game import Game, View
from splendor.game._game import _rebuild as _rebuild  # pickles of 0.1.0 name it here
from splendor.game._moves import Move
from splendor.game._players import Outcome, Player

__all__ = ["Game", "Move", "Outcome", "Player", "View"]
