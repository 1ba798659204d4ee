"""The look that all plots share. Series differ in marker as well as in colour."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from splendor.display.palette import SERIES
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import printable

REFERENCE: dict[str, Any] = {"color": "0.45", "linestyle": "--", "linewidth": 1, "zorder": 1}
_MARKERS = "os^DvPX*"
_LETTERS_IN_AN_INCH = 11


def plain(text: object, width: int = 32, lines: int = 3) -> str:
    """Users' text, which matplotlib would read as mathtext or leave out of a legend."""
    wrapped = textwrap.fill(printable(str(text)), width, max_lines=lines, placeholder="…")
    escaped = wrapped.replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def series_style(series: int, label: str, *, joined: bool = False) -> dict[str, Any]:
    return {
        "color": SERIES[series % len(SERIES)],
        "marker": _MARKERS[series % len(_MARKERS)],
        "markersize": 5,
        "linestyle": "-" if joined else "none",
        "linewidth": 1.2,
        "label": plain(label),
    }


def reach_of(rows: pd.DataFrame, value: str) -> Any:
    """How far each row's interval goes below and above its value."""
    return np.maximum(0, [rows[value] - rows["low"], rows["high"] - rows[value]])


def dodge(series: int, count: int, room: float) -> float:
    return (series - (count - 1) / 2) * room / count


def own_or_new(ax: object, size: tuple[float, float] = (7, 4.4)) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise InvalidValueError(f"ax must be a matplotlib Axes, not {checks.show(ax)}")
    return ax


def detached(size: tuple[float, float]) -> Axes:
    """On a figure that pyplot does not know, so that no notebook shows it."""
    return Figure(size, layout="constrained").subplots()


def in_percent(axis: Any, *, signed: bool = False) -> None:
    """A difference between rates is in percentage points, and has a sign."""

    def words(value: float, position: object) -> str:
        figure = round(100 * value, 6)
        return f"{figure:+g}" if signed and figure else f"{figure + 0:g}" + "%" * (not signed)

    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(words))


def inches_wide(ax: Axes) -> float:
    return float(ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi)


def finish(ax: Axes, title: str, *, grid: str = "y") -> Axes:
    """The legend goes between the title and the plot, where it hides nothing at any size."""
    inches = inches_wide(ax)
    labels = ax.get_legend_handles_labels()[1]
    rows = 0
    if labels:
        widest = max(len(line) for label in labels for line in label.split("\n")) + 5
        columns = max(1, min(len(labels), int(1.35 * _LETTERS_IN_AN_INCH * inches / widest)))
        if sum(len(label) + 5 for label in labels) < 1.45 * _LETTERS_IN_AN_INCH * inches:
            columns = len(labels)
        rows = -(-len(labels) // columns) * max(label.count("\n") + 1 for label in labels)
        spacing: dict[str, Any] = {"borderaxespad": 0.2, "columnspacing": 0.9, "handletextpad": 0.4}
        place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": columns}
        ax.legend(frameon=False, fontsize=9, handlelength=1.6, **place | spacing)
    heading = plain(title, max(30, int(_LETTERS_IN_AN_INCH * inches)))
    ax.set_title(heading, loc="left", fontsize=11, pad=10 + 14 * rows)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="x" if grid == "x" else "y", color="0.92")
    ax.set_axisbelow(True)
    return ax
