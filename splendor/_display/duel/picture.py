"""A position of Duel as SVG."""

from typing import TYPE_CHECKING

from splendor._display.duel import text
from splendor._display.pages import render
from splendor._display.palette import GEMS, Look
from splendor.rules._rules import theme_of

if TYPE_CHECKING:
    from splendor.game._board import Board

_LOOKS = GEMS | {
    "pearl": Look("#F2C9DC", "h", "M-3.5-6h7L7 0 3.5 6h-7L-7 0z"),
    "glass": Look("#56B4E9", "P", "M-2.2-6.5h4.4v4.3h4.3v4.4H2.2v4.3h-4.4V2.2h-4.3v-4.4h4.3z"),
}


def draw(board: "Board") -> str:
    return render(
        "duel.svg",
        board=board,
        extras=board.extras,
        headline=text.headline(board),
        standings=[text.standing(board, seat) for seat in range(2)],
        ability_of=text.ability_of,
        theme=theme_of(board.rules),
        looks={kind: _LOOKS[kind] for kind in text.kinds_of(board)},
        columns=max(5, *board.rules.market_widths),
        marked=board.outcome.winners if board.outcome else (board.seat,),
    )
