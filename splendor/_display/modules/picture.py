"""A position with the modules, as SVG."""

from typing import TYPE_CHECKING

from splendor._display.classic import picture
from splendor._display.modules.text import Sheet

if TYPE_CHECKING:
    from splendor.game._board import Board


def draw(board: "Board") -> str:
    return picture.draw(board, Sheet(board))
