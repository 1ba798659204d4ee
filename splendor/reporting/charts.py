"""The report's charts. One colour is always the game studied, and the other the one beside it."""

import base64
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import matplotlib
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from splendor.display.palette import OFFICIAL, OWN
from splendor.plots import axes

_SIZE = (3.4, 1.9)  # inches
_FONT = 9
_TAIL = 0.001  # of the games, left out at each end


class Bar(NamedTuple):
    length: float  # from 0 to 1
    text: str
    is_own: bool


class Bars(NamedTuple):
    """The page draws these itself, so that their words wrap and are never cut off."""

    caption: str
    rows: Sequence[tuple[str, Sequence[Bar]]]
    mark: float | None  # where the dashed line goes


def bars(
    caption: str,
    rows: Mapping[str, Iterable[float]],
    style: str = "{:.0%}",
    even: float | None = None,
) -> Bars:
    """Each row has the studied game's figure, and then any that it is set beside."""
    listed = {label: list(values) for label, values in rows.items()}
    known = [value for values in listed.values() for value in values if not math.isnan(value)]
    scale = max([*known, even or 0]) or 1
    drawn = [
        (
            label,
            [
                Bar(max(0, value / scale), style.format(value), not at)
                for at, value in enumerate(values)
                if not math.isnan(value)
            ],
        )
        for label, values in listed.items()
    ]
    return Bars(caption + "; dashed is even" * bool(even), drawn, even and even / scale)


def data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def lengths(by_rules: Sequence["pd.Series[float]"]) -> str:
    """The address of a picture of the games by their rounds."""
    ax = axes.detached(_SIZE)
    for shares, colour, dashes in zip(by_rules, (OWN, OFFICIAL), ("-", "--"), strict=False):
        so_far = shares.cumsum()
        shown = shares[(so_far >= _TAIL) & (so_far - shares <= 1 - _TAIL)]
        ax.plot(shown.index, shown, f".{dashes}", color=colour, zorder=2 + (colour == OWN))
    ax.set_xlabel("Rounds", fontsize=_FONT)
    ax.set_ylabel("Share of games", fontsize=_FONT)
    ax.set_ylim(0, None)
    ax.tick_params(labelsize=_FONT)
    ax.spines[["top", "right"]].set_visible(False)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.in_percent(ax.yaxis)
    file = io.BytesIO()
    assert isinstance(ax.figure, Figure)
    # Without a date or random ids, so that the same seed gives the same page.
    with matplotlib.rc_context({"svg.hashsalt": "splendor", "svg.fonttype": "path"}):
        ax.figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return data_address("image/svg+xml", file.getvalue())
