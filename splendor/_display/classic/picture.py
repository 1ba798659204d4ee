"""A position as SVG."""

from typing import TYPE_CHECKING, Any

from splendor._display.classic.text import headline
from splendor._display.pages import render
from splendor._display.palette import GEMS, look_of
from splendor.rules._rules import theme_of

if TYPE_CHECKING:
    from splendor.game._board import Board


def draw(board: "Board", sheet: Any = None) -> str:
    """With the modules, `sheet` has the words for what they add."""
    theme = theme_of(board.rules)
    return render(
        "board.svg",
        board=board,
        headline=headline(board),
        looks={kind: look_of(theme.word(kind), theme.meanings) for kind in GEMS},
        theme=theme,
        sheet=sheet,
        columns=max(4, len(board.market[0])),
        marked=board.outcome.winners if board.outcome else (board.seat,),
    )
