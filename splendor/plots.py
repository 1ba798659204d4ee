"""Pictures of studies. Series differ in marker as well as in colour."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from splendor import _checks
from splendor._words import ORDINALS, printable
from splendor.errors import InvalidValueError
from splendor.studies.study import Chart, is_share

if TYPE_CHECKING:
    from splendor.studies.study import Study

__all__: list[str] = []

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX*"
_GEM_STYLES = {
    "white": ("#FFFFFF", "o"),
    "blue": ("#0072B2", "s"),
    "green": ("#009E73", "^"),
    "red": ("#D55E00", "D"),
    "black": ("#000000", "v"),
}
_REFERENCE: dict[str, Any] = {"color": "0.45", "linestyle": "--", "linewidth": 1, "zorder": 1}


def _plain(text: object) -> str:
    """Users' text, which matplotlib would read as mathtext or leave out of a legend."""
    escaped = printable(str(text)).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def _style(series: int, label: str, *, joined: bool = False) -> dict[str, Any]:
    return {
        "color": _COLOURS[series % len(_COLOURS)],
        "marker": _MARKERS[series % len(_MARKERS)],
        "markersize": 5,
        "capsize": 3,
        "linestyle": "-" if joined else "none",
        "linewidth": 1,
        "label": _plain(label),
    }


def _reach(rows: pd.DataFrame, value: str) -> Any:
    return np.maximum(0, [rows[value] - rows["low"], rows["high"] - rows[value]])


def _dodge(series: int, count: int, room: float = 0.5) -> float:
    return (series - (count - 1) / 2) * room / count


def _seats(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    ticks: list[float] = []
    for series, (players, rows) in enumerate(table.groupby("players", sort=False)):
        places = (ticks[-1] + 2 if ticks else 0) + rows["seat"].to_numpy()
        label = f"{players} players"
        ax.errorbar(places, rows["win_rate"], _reach(rows, "win_rate"), **_style(series, label))
        ends = [places[0] - 0.5, places[-1] + 0.5]
        ax.plot(ends, [1 / players] * 2, label=None if series else "fair share", **_REFERENCE)
        if "base_win_rate" in rows:
            label = "_" if series else "without the handicap"
            ax.plot(places - 0.2, rows["base_win_rate"], "x", color="0.45", label=label)
        for place, (_, row) in zip(places, rows.iterrows(), strict=True):
            ax.annotate(
                f"{row['win_rate']:.1%}",
                (place, row["high"]),
                xytext=(0, 6),
                textcoords="offset points",
                ha="center",
                fontsize=8,
            )
        ticks += list(places)
    ax.set_xticks(ticks, [ORDINALS[seat] for seat in table["seat"]])
    ax.set(xlabel="Seat", ylabel="Share of wins")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.margins(y=0.12)


def _ladder(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    groups = table[table["seat"] == 0].groupby("players", sort=False)
    for series, (players, rows) in enumerate(groups):
        places = np.arange(len(rows)) + _dodge(series, len(groups), 0.2)
        style = _style(series, f"{players} players", joined=True)
        ax.errorbar(places, rows["advantage"], _reach(rows, "win_rate"), **style)
        ax.set_xticks(range(len(rows)), [_plain(bot) for bot in rows["bot"]])
    ax.axhline(0, label="fair", **_REFERENCE)
    ax.set(xlabel="Bot", ylabel="1st seat's share of wins, less the fair share")
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def _value_axis(table: pd.DataFrame, chart: Chart) -> tuple[str, bool]:
    """Its label, and whether it is in percent."""
    if "metric" not in table:
        return chart.axis, True
    metric = str(table["metric"].iloc[0])
    return f"{chart.axis or 'Change'}: {metric.replace('_', ' ')}", is_share(metric)


def _intervals(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    names = list(dict.fromkeys(table[chart.label]))
    groups = table.groupby("players", sort=False)
    for series, (players, rows) in enumerate(groups):
        places = [
            names.index(name) + _dodge(series, len(groups), 0.7) for name in rows[chart.label]
        ]
        style = _style(series, f"{players} players")
        ax.errorbar(rows[chart.value], places, xerr=_reach(rows, chart.value), **style)
        if chart.value == "win_rate":
            ax.axvline(1 / players, label=None if series else "even share", **_REFERENCE)
    if chart.value in ("effect", "difference"):
        ax.axvline(0, **_REFERENCE)
    ax.set_yticks(range(len(names)), [_plain(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    label, in_percent = _value_axis(table, chart)
    ax.set_xlabel(label)
    if in_percent:
        ax.xaxis.set_major_formatter(PercentFormatter(1))


def _sweep(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    along, *others = chart.fields
    values = list(dict.fromkeys(table[along]))
    is_numeric = table[along].dtype.kind in "iuf"
    places = {value: value if is_numeric else at for at, value in enumerate(values)}
    for series, (key, rows) in enumerate(table.groupby(["players", *others], sort=False)):
        rows = rows.sort_values(along) if is_numeric else rows
        label = ", ".join([f"{key[0]} players", *(f"{name}={key[1]}" for name in others)])
        style = _style(series, label, joined=True)
        ax.errorbar(
            rows[along].map(places), rows["difference"], _reach(rows, "difference"), **style
        )
    ax.axhline(0, label="base rules", **_REFERENCE)
    ax.set_xticks(list(places.values()), [_plain(value) for value in values])
    label, in_percent = _value_axis(table, chart)
    ax.set(xlabel=along, ylabel=label)
    if in_percent:
        ax.yaxis.set_major_formatter(PercentFormatter(1))


def _cards(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    """Each tier of each player count is a run of cards, strongest first."""
    ranked = table.sort_values(["players", "tier", "effect"], ascending=[True, True, False])
    runs = ranked.groupby(["players", "tier"])
    ranked = ranked.assign(place=np.arange(len(ranked)) + 2 * runs.ngroup())
    ax.errorbar(
        ranked["place"], ranked["effect"], _reach(ranked, "effect"), fmt="none", color="0.6"
    )
    for colour, rows in ranked.groupby("bonus", sort=False):
        fill, marker = _GEM_STYLES[colour]
        style: dict[str, Any] = {"marker": marker, "edgecolors": "0.2", "linewidths": 0.7}
        ax.scatter(rows["place"], rows["effect"], 28, fill, label=colour, zorder=3, **style)
    for (players, tier), rows in ranked.groupby(["players", "tier"]):
        heading = f"tier {tier}" + (
            f", {players} players" if table["players"].nunique() > 1 else ""
        )
        ax.text(rows["place"].mean(), 0.98, heading, transform=ax.get_xaxis_transform(), va="top")
    names: Sequence[str] = ranked["name"] if "name" in ranked else [""] * len(ranked)
    labels = [
        _plain(f"{name[:20]} {card}") for name, card in zip(names, ranked["card"], strict=True)
    ]
    ax.set_xticks(ranked["place"], labels, rotation=90, fontsize=7)
    ax.axhline(0, **_REFERENCE)
    ax.set(xlabel="Card", ylabel=chart.axis)
    ax.margins(x=0.01, y=0.1)
    ax.yaxis.set_major_formatter(PercentFormatter(1))


_KINDS: dict[str, Callable[[Axes, pd.DataFrame, Chart], None]] = {
    "seats": _seats,
    "ladder": _ladder,
    "intervals": _intervals,
    "sweep": _sweep,
    "cards": _cards,
}


def _one_metric(table: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    if "metric" not in table:
        if metric is not None:
            raise InvalidValueError("this study has no metrics to choose from")
        return table
    metrics = list(dict.fromkeys(table["metric"]))
    return table[table["metric"] == _checks.one_of("metric", metric or metrics[0], metrics)]


def _figure_size(table: pd.DataFrame, chart: Chart) -> tuple[float, float]:
    if chart.kind == "cards":
        return min(40, max(7.5, 1.5 + 0.125 * len(table))), 5
    if chart.kind == "intervals":
        return 8, min(40, 2 + 0.2 * table[chart.label].nunique() + 0.1 * len(table))
    return 7.5, 4.5


def draw(study: "Study", chart: Chart, ax: Axes | None, metric: str | None) -> Axes:
    table = _one_metric(study.table, metric)
    if ax is None:
        _, ax = plt.subplots(figsize=_figure_size(table, chart), layout="constrained")
    elif not isinstance(ax, Axes):
        raise InvalidValueError(f"ax must be a matplotlib Axes, not {_checks.show(ax)}")
    _KINDS[chart.kind](ax, table, chart)
    names_bots = chart.label == "bot" and chart.kind != "seats"
    played_by = "" if names_bots else f"{study.bots[0]} play, "
    ax.set_title(_plain(f"{study.title} ({played_by}95% intervals)"), loc="left", fontsize=11)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="x" if chart.kind == "intervals" else "y", color="0.92")
    ax.set_axisbelow(True)
    ax.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))
    return ax
