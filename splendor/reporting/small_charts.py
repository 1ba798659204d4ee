"""The charts beside the findings. Each has one message, and is about as tall as three lines."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from splendor.display.palette import SERIES
from splendor.games.spec import SHARE
from splendor.plots import advice, axes

Rows = Sequence[Mapping[str, Any]]

_SIZE = (3.7, 1.3)  # inches
_FONT = 8
_MOST_CARDS = 5


def _finished(ax: Axes, label: str, *, legend: bool = False) -> Axes:
    ax.set_xlabel(label, fontsize=_FONT, labelpad=2)
    ax.tick_params(labelsize=_FONT, length=2, pad=2)
    ax.spines[["top", "right"]].set_visible(False)
    if legend:
        place: dict[str, Any] = {
            "loc": "center left",
            "bbox_to_anchor": (1, 0.5),
            "borderaxespad": 0,
        }
        ax.legend(frameon=False, fontsize=_FONT, handlelength=1, handletextpad=0.4, **place)
    return ax


def _intervals(series: Mapping[str, Rows], value: str, names: Sequence[str], shift: Any) -> Axes:
    """A row for each name. `shift` gives what to take from a row's bounds."""
    ax = axes.detached(_SIZE)
    for number, (label, rows) in enumerate(series.items()):
        table = pd.DataFrame(rows)
        table = table.assign(
            **{end: table[f"{end}_adjusted"] - shift(table) for end in ("low", "high")}
        )
        style: dict[str, Any] = axes.series_style(number, "") | {
            "markersize": 4,
            "label": axes.plain(label, 12, 2),
        }
        places = table.index + axes.dodge(number, len(series), 0.6)
        ax.errorbar(table[value], places, xerr=axes.reach_of(table, value), **style)
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    return ax


def _by_players(series: Mapping[str, Rows]) -> list[str]:
    return [f"{row['players']} players" for row in next(iter(series.values()))]


def edges(series: Mapping[str, Rows]) -> Axes:
    ax = _intervals(series, "advantage", _by_players(series), lambda table: 1 / table["players"])
    ax.axvline(0, **axes.REFERENCE)
    axes.in_percent(ax.xaxis, signed=True)
    return _finished(ax, "Seat's edge, percentage points", legend=len(series) > 1)


def differences(rows: Rows, subject: str, unit: str) -> Axes:
    series = {"": rows}
    ax = _intervals(series, "difference", _by_players(series), lambda table: 0)
    ax.axvline(0, **axes.REFERENCE)
    ax.xaxis.set_major_locator(MaxNLocator(5))
    if unit == SHARE:
        axes.in_percent(ax.xaxis, signed=True)
    return _finished(
        ax,
        f"Change in {subject},\n{unit.strip()}"
        if len(subject + unit) > 30
        else f"Change in {subject},{unit}",
    )


def luck(series: Mapping[str, Rows]) -> Axes:
    ax = _intervals(series, "value", ["good player\nwins", "the cards\ndecide"], lambda table: 0)
    ax.set(xlim=(0, 1), xticks=[0, 0.5, 1], xticklabels=["0%", "50%", "100%"])
    return _finished(ax, "", legend=len(series) > 1)


def bars(shares: Mapping[str, float], label: str, even: float | None = None) -> Axes:
    ax = axes.detached(_SIZE)
    drawn = ax.barh(list(map(axes.plain, shares)), list(shares.values()), 0.65, color=SERIES[0])
    ax.bar_label(drawn, [f"{share:.0%}" for share in shares.values()], padding=2, fontsize=_FONT)
    if even is not None:
        ax.axvline(even, **axes.REFERENCE)
    ax.set(xlim=(0, 1.2 * max(even or 0.01, *shares.values())), xticks=[])
    ax.invert_yaxis()
    return _finished(ax, label + "; dashed is even" * (even is not None))


def demand(table: pd.DataFrame) -> Axes:
    ax = axes.detached(_SIZE)
    advice.demand(ax, advice.furthest_out(table, _MOST_CARDS))
    rings = "; a ring is once mended" * bool(table["mended_demand"].notna().any())
    return _finished(ax, f"Share of turns in which it is taken.\nGreen is in range{rings}")


def lengths(shares: Mapping[str, "pd.Series[float]"]) -> Axes:
    ax = axes.detached(_SIZE)
    for number, (label, by_rounds) in enumerate(shares.items()):
        seen = by_rounds[by_rounds >= 0.002]
        style: dict[str, Any] = axes.series_style(number, label, joined=True) | {"markersize": 2.5}
        ax.plot(seen.index, seen, **style)
    ax.set(yticks=[], ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return _finished(ax, "Games by their rounds", legend=True)
