"""Pictures of studies."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from splendor.display.palette import look_of
from splendor.errors import InvalidValueError
from splendor.plots import advice
from splendor.plots.axes import (
    REFERENCE,
    dodge,
    finish,
    in_percent,
    inches_wide,
    own_or_new,
    plain,
    reach_of,
    series_style,
)
from splendor.plots.chart import Chart
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules
from splendor.util import checks
from splendor.util.words import ORDINALS

_CARDS_IN_A_COLUMN = 45  # more are drawn side by side


def _series(table: pd.DataFrame, chart: Chart, *more: str) -> list[tuple[str, pd.DataFrame]]:
    """The rows for each number of players, and for each bot where there are several."""
    has_bots = chart.label != "bot" and "bot" in table and table["bot"].nunique() > 1
    keys = ["players", *["bot"] * has_bots, *more]
    forms = {"players": "{} players", "bot": "{}"}
    return [
        (
            ", ".join(forms.get(k, k + "={}").format(v) for k, v in zip(keys, values, strict=True)),
            rows,
        )
        for values, rows in table.groupby(keys, sort=False, observed=True)
    ]


def _seats(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    """Around the fair share, since on one scale of shares the gaps would be too small to see."""
    ticks: list[float] = []
    size = min(9, 15 * inches_wide(ax) / len(table) + 1)  # or neighbours' labels would touch
    for series, (players, rows) in enumerate(table.groupby("players", sort=False)):
        places = (ticks[-1] + 1.8 if ticks else 0) + rows["seat"].to_numpy()
        edges, reach = rows["win_rate"] - 1 / players, reach_of(rows, "win_rate")
        style = series_style(series, f"{players} players")
        ax.bar(places, edges, 0.7, color=style["color"], alpha=0.18)
        ax.errorbar(places, edges, reach, capsize=3, **style)
        if "base_win_rate" in rows:
            label = "_" if series else "no handicap"
            ax.plot(places + 0.25, rows["base_win_rate"] - 1 / players, "x", c="0.4", label=label)
        for place, edge, share, below, above in zip(
            places, edges, rows["win_rate"], *reach, strict=True
        ):
            end, side = (edge + above, "bottom") if edge >= 0 else (edge - below, "top")
            offset = (0, 5 if edge >= 0 else -5)
            text: dict[str, Any] = {"ha": "center", "va": side, "fontsize": size}
            ax.annotate(f"{share:z.1%}", (place, end), offset, textcoords="offset points", **text)
        ticks += list(places)
    ax.axhline(0, label="fair", **REFERENCE)
    ax.set_xticks(ticks, [ORDINALS[seat] for seat in table["seat"]])
    ax.set(xlabel="Seat, with its share of wins", ylabel="Percentage points above a fair share")
    in_percent(ax.yaxis, signed=True)
    ax.use_sticky_edges = False
    ax.margins(y=0.14)


def _ladder(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    groups = table[table["seat"] == 0].groupby("players", sort=False)
    for series, (players, rows) in enumerate(groups):
        places = np.arange(len(rows)) + dodge(series, len(groups), 0.3)
        style = series_style(series, f"{players} players")
        ax.errorbar(places, rows["advantage"], reach_of(rows, "win_rate"), capsize=3, **style)
        ax.set_xticks(range(len(rows)), [plain(bot.replace(":", ": "), 14) for bot in rows["bot"]])
    ax.axhline(0, label="fair", **REFERENCE)
    ax.set(xlabel="Who plays", ylabel="1st seat's edge, in percentage points")
    in_percent(ax.yaxis, signed=True)


def _label_values(axis: Any, table: pd.DataFrame, chart: Chart) -> None:
    metric = str(table["metric"].iloc[0]) if "metric" in table else ""
    label = f"{chart.axis} {metric.replace('_', ' ')}".strip()
    if not metric or chart.is_share(metric):
        is_difference = chart.value in ("effect", "difference")
        in_percent(axis, signed=is_difference)
        label += ", in percentage points" if is_difference else ""
    axis.set_label_text(plain(label, 80))


def _intervals(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    names = list(dict.fromkeys(table[chart.label]))
    groups = _series(table, chart)
    for series, (label, rows) in enumerate(groups):
        players = rows["players"].iloc[0]
        offset = dodge(series, len(groups), 0.7)
        places = [names.index(name) + offset for name in rows[chart.label]]
        style = series_style(series, label)
        ax.errorbar(rows[chart.value], places, xerr=reach_of(rows, chart.value), capsize=3, **style)
        if chart.value == "win_rate":
            even = REFERENCE | {"color": style["color"]}
            ax.axvline(1 / players, label=f"even share of {players}", **even)
    if chart.value in ("effect", "difference"):
        ax.axvline(0, label="no effect", **REFERENCE)
    ax.set_yticks(range(len(names)), [plain(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    _label_values(ax.xaxis, table, chart)


def _sweep(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    along, *others = chart.fields
    values = list(dict.fromkeys(table[along]))
    is_numeric = table[along].dtype.kind in "iuf"
    places = {value: value if is_numeric else at for at, value in enumerate(values)}
    for series, (label, rows) in enumerate(_series(table, chart, *others)):
        rows = rows.sort_values(along) if is_numeric else rows
        style = series_style(series, label, joined=True)
        ax.errorbar(
            rows[along].map(places),
            rows["difference"],
            reach_of(rows, "difference"),
            capsize=3,
            **style,
        )
    ax.axhline(0, label="base rules", **REFERENCE)
    ax.set_xticks(list(places.values()), [plain(value) for value in values])
    ax.set_xlabel(along)
    _label_values(ax.yaxis, table, chart)


def _split(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    """Along the rounds or the seats. With both, each seat has a line."""
    along, *others = chart.fields
    seats = [ORDINALS[seat] for seat in table.get("seat", ())]
    table = table.assign(seat=seats) if seats else table
    for series, (label, rows) in enumerate(_series(table, chart, *others)):
        style = series_style(series, label.replace("seat=", ""), joined=along == "round")
        ax.errorbar(rows[along], rows["value"], reach_of(rows, "value"), capsize=2, **style)
    ax.set_xlabel(along.capitalize())
    _label_values(ax.yaxis, table, chart)


def _cards(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    """Each tier of each player count is a run of cards, strongest first."""
    tables = _series(table, chart)
    ranked = pd.concat(
        rows.sort_values(["tier", "effect"], ascending=[True, False]).assign(
            heading=lambda own, label=label: (
                "tier " + own["tier"].astype(str) + f", {label}" * (len(tables) > 1)
            )
        )
        for label, rows in tables
    )
    gaps = 2 * ranked.groupby("heading", sort=False).ngroup()
    ranked = ranked.assign(place=np.arange(len(ranked)) + gaps)
    is_wide = len(ranked) > _CARDS_IN_A_COLUMN
    along, across = ("place", "effect") if is_wide else ("effect", "place")
    places, effects = (ax.xaxis, ax.yaxis) if is_wide else (ax.yaxis, ax.xaxis)
    reach = {"yerr" if is_wide else "xerr": reach_of(ranked, "effect")}
    ax.errorbar(ranked[along], ranked[across], fmt="none", color="0.6", linewidth=1.2, **reach)
    for (colour, fill, marker), rows in ranked.groupby("look", sort=False):
        style: dict[str, Any] = {"marker": marker, "edgecolors": "0.2", "linewidths": 0.7}
        ax.scatter(rows[along], rows[across], 30, fill, label=plain(colour), zorder=3, **style)
    for heading, rows in ranked.groupby("heading", sort=False):
        heading = plain(heading, 60)
        if is_wide:
            ax.text(
                rows["place"].min(), 0.98, heading, transform=ax.get_xaxis_transform(), va="top"
            )
        else:
            ax.text(0.02, rows["place"].min() - 0.7, heading, transform=ax.get_yaxis_transform())
    names: Sequence[str] = ranked["name"] if "name" in ranked else [""] * len(ranked)
    labels = [
        plain(f"{name[:20]} {card}".strip())
        for name, card in zip(names, ranked["card"], strict=True)
    ]
    places.set_ticks(ranked["place"], labels, rotation=90 * is_wide, fontsize=7 if is_wide else 8.5)
    places.set_label_text("Card")
    _label_values(effects, table, chart)
    if is_wide:
        ax.axhline(0, **REFERENCE)
        ax.margins(x=0.01, y=0.1)
    else:
        ax.axvline(0, **REFERENCE)
        ax.set_ylim(ranked["place"].max() + 1, -2)


_KINDS: dict[str, Callable[[Axes, pd.DataFrame, Chart], None]] = {
    "seats": _seats,
    "ladder": _ladder,
    "intervals": _intervals,
    "sweep": _sweep,
    "split": _split,
    "cards": _cards,
    "demand": advice.demand,
    "matrix": advice.matrix,
    "skill": advice.skill,
}


def _one_metric(table: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    if "metric" not in table:
        if metric is not None:
            raise InvalidValueError("this study has no metrics to choose from")
        return table
    metrics = list(dict.fromkeys(table["metric"]))
    name = metric or metrics[0]
    name = name if name in metrics else checks.one_of("metric", name, metrics)
    return table[table["metric"] == name]


def _figure_size(table: pd.DataFrame, chart: Chart) -> tuple[float, float]:
    if chart.kind == "cards" and len(table) > _CARDS_IN_A_COLUMN:
        return min(40, 1.5 + 0.125 * len(table)), 5
    if chart.kind in ("cards", "demand"):
        return 7, 2.4 + 0.2 * min(len(table), _CARDS_IN_A_COLUMN)
    if chart.kind == "intervals":
        return 7.5, min(40, 1.8 + 0.22 * table[chart.label].nunique() + 0.1 * len(table))
    return 7, 4.4


def as_shown(table: pd.DataFrame, chart: Chart, rules: Rules) -> pd.DataFrame:
    """The table with the verdict's interval as `low` and `high`, and with each card's look."""
    low, high = chart.bounds(table)
    table = table.assign(low=table[low], high=table[high])
    if "bonus" not in table:
        return table
    words, meanings = table["bonus"].fillna("no colour"), theme_of(rules).meanings
    return table.assign(look=[(word, *look_of(word, meanings)[:2]) for word in words])


def draw(
    ax: Axes | None,
    table: pd.DataFrame,
    chart: Chart,
    subject: str,
    bot: str,
    metric: str | None,
) -> Axes:
    """`table` is `as_shown`. The title names the `subject` and who played."""
    table = table if chart.kind == "skill" and metric is None else _one_metric(table, metric)
    ax = own_or_new(ax, _figure_size(table, chart))
    _KINDS[chart.kind](ax, table, chart)
    names_bots = chart.label in ("bot", "who") and chart.kind != "seats"
    names_bots |= chart.label != "bot" and "bot" in table and table["bot"].nunique() > 1
    who = table["bot"].iloc[0] if chart.kind == "seats" and "bot" in table else bot
    notes = [f"{who} play"] * (not names_bots)
    notes += [f"{chart.level}% intervals"] * (chart.kind != "matrix")
    is_tall = chart.kind in ("intervals", "demand", "skill") or (
        chart.kind == "cards" and len(table) <= _CARDS_IN_A_COLUMN
    )
    finish(ax, f"{subject} ({', '.join(notes)})", grid="x" if is_tall else "y")
    if chart.kind == "matrix":
        ax.grid(visible=False)
    return ax
