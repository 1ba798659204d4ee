"""One game, a move at a time."""

from splendor.game._board import Outcome, Player
from splendor.game._game import Game, View
from splendor.game._game import _rebuild as _rebuild  # pickles of 0.1.0 name it here
from splendor.game._moves import Move

__all__ = ["Game", "Move", "Outcome", "Player", "View"]
