"""A position as SVG."""

from typing import TYPE_CHECKING

from splendor._display.classic.text import headline
from splendor._display.pages import render
from splendor._display.palette import GEMS

if TYPE_CHECKING:
    from splendor.game._board import Board


def draw(board: "Board") -> str:
    return render(
        "board.svg",
        board=board,
        headline=headline(board),
        looks=GEMS,
        columns=max(4, board.rules.market_width),
        marked=board.outcome.winners if board.outcome else (board.seat,),
    )
