"""Each kind of gem has a shape as well as a colour, the same in plots and on the drawn board."""

from typing import NamedTuple


class Look(NamedTuple):
    fill: str
    marker: str  # matplotlib's
    outline: str  # an SVG path around the origin


# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
SERIES = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GEMS = {
    "white": Look("#FFFFFF", "o", "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0z"),
    "blue": Look("#0072B2", "s", "M-5.5-5.5h11v11h-11z"),
    "green": Look("#009E73", "^", "M0-6.5L7 6H-7z"),
    "red": Look("#D55E00", "D", "M0-7L7 0 0 7-7 0z"),
    "black": Look("#222222", "v", "M0 6.5L7-6H-7z"),
    "gold": Look(
        "#F0C030", "*", "M0-8L2.3-2.6 8-2.2 3.6 1.6 5 7.2 0 4.2-5 7.2-3.6 1.6-8-2.2-2.3-2.6z"
    ),
}
DUEL_GEMS = GEMS | {
    "pearl": Look("#F2C9DC", "h", "M-3.5-6h7L7 0 3.5 6h-7L-7 0z"),
    "glass": Look("#56B4E9", "P", "M-2.2-6.5h4.4v4.3h4.3v4.4H2.2v4.3h-4.4V2.2h-4.3v-4.4h4.3z"),
}
# A report's charts have only these two, which no gem has: the game studied, and the one beside it.
OWN, OFFICIAL = "#5B2A86", "#A6A6A6"
_OTHER = Look("#BBBBBB", "P", "")
VERDICTS = {
    "too strong": (SERIES[1], "^"),
    "too weak": (SERIES[0], "v"),
    "fine": ("#555555", "o"),
    "unclear": (SERIES[4], "s"),
}
# For a theme's words that are themselves colours.
_FILLS = {"yellow": "#F0E442", "orange": "#E69F00", "purple": "#8E5BB5", "grey": "#999999"}


def look_of(word: str, meanings: dict[str, str]) -> Look:
    """Of a card's bonus, in a theme whose `meanings` are those."""
    look = DUEL_GEMS.get(meanings.get(word, word), _OTHER)
    return look._replace(fill=_FILLS.get(word, look.fill))
