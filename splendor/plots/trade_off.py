"""The designs that a search tried, against two of its goals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from splendor.plots.axes import finish, in_percent, own_or_new, plain, reach_of, series_style
from splendor.plots.chart import Chart
from splendor.util import checks

Target = tuple[str, int]  # a goal, at a number of players
_GOAL = ["goal", "players"]


def _targets(table: pd.DataFrame, conflicts: pd.DataFrame, metric: str | None) -> list[Target]:
    """The one that is asked for, then those that conflict, then the others."""
    rows = [*conflicts[_GOAL].to_numpy().tolist(), *table[_GOAL].dropna().to_numpy().tolist()]
    targets = list(dict.fromkeys((goal, int(players)) for goal, players in rows))
    names = list(dict.fromkeys(goal for goal, _ in targets))
    if metric is not None:
        name = metric if metric in names else checks.one_of("goal", metric, names)
        targets.sort(key=lambda target: target[0] != name)
    return targets[:2]


def _along(rows: pd.DataFrame, key: str, target: Target | None) -> pd.DataFrame:
    """By design, a goal's value; or with no goal, the size of the change."""
    if target is None:
        sizes = rows.groupby(key)["size"].first()
        return pd.DataFrame(dict.fromkeys(("value", "low", "high"), sizes))
    return rows[(rows["goal"] == target[0]) & (rows["players"] == target[1])].set_index(key)


def draw(
    ax: Axes | None,
    table: pd.DataFrame,
    details: Mapping[str, pd.DataFrame],
    chart: Chart,
    bot: str,
    metric: str | None,
) -> Axes:
    up, *others = _targets(table, details["conflicts"], metric)
    targets, ax = (others[0] if others else None, up), own_or_new(ax)
    tried = pd.concat([_along(details["tried"], "design", one)["value"] for one in targets], axis=1)
    if len(tried):
        ax.plot(*tried.to_numpy(float).T, ".", color="0.7", label="tried, in few games")
    x, y = (_along(table, "candidate", one) for one in targets)
    style = series_style(0, "candidates, on fresh deals")
    ax.errorbar(x["value"], y["value"], reach_of(y, "value"), reach_of(x, "value"), **style)
    for number, *place in zip(x.index, x["value"], y["value"], strict=True):
        ax.annotate(str(number), (place[0], place[1]), (5, 5), textcoords="offset points")
    ranges = []
    for name, target, rows in zip("xy", targets, (x, y), strict=True):
        axis, limits = getattr(ax, f"{name}axis"), getattr(ax, f"get_{name}lim")()
        wanted = rows[["least", "most"]].iloc[0].tolist() if target else [-np.inf, np.inf]
        if target and chart.is_share(target[0]):
            in_percent(axis)
        # The range's nearer end must show, however far it lies from all that was tried.
        ends = [*limits, *np.clip(limits, *wanted)]
        room = (max(ends) - min(ends)) / 25
        limits = min(ends) - room, max(ends) + room
        getattr(ax, f"set_{name}lim")(limits)
        label = f"{target[0]}, {target[1]} players" if target else "Size of the change"
        axis.set_label_text(plain(label.replace("_", " "), 60))
        ranges.append(np.clip(wanted, *limits))
    (left, right), (bottom, top) = ranges
    look: dict[str, Any] = {"color": "#DDEBDD", "zorder": 0, "label": "wanted"}
    ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, **look))
    return finish(ax, f"The trade-off ({bot} play)")
