"""Pictures of the card check, of plans, and of skill and luck."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from splendor.display.palette import VERDICTS
from splendor.plots.axes import REFERENCE, dodge, in_percent, plain, reach_of, series_style
from splendor.plots.chart import BETTER_WINS, LUCK_SHARE, Chart

_MOST_ROWS = 45
_FLOOR = 1e-4  # a logarithmic scale has no zero


def _furthest_out(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """The rows of a card check that are off, or else nearest to a limit, in their own order."""
    demand = table["demand"].clip(lower=_FLOOR)
    excess = np.maximum(demand / table["most_demand"], table["least_demand"] / demand).fillna(0)
    excess += 1e6 * table["verdict"].str.startswith("too")
    return table.loc[excess.nlargest(count).index].sort_index()


def demand(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    shown = _furthest_out(table, _MOST_ROWS).reset_index(drop=True)
    rates = [name for name in shown if "demand" in name]
    shown[rates] = shown[rates].clip(lower=_FLOOR)
    least, widths = shown["least_demand"], shown["most_demand"] - shown["least_demand"]
    ax.barh(shown.index, widths, 0.7, least, color="#DDEBDD", label="in range")
    for verdict, rows in shown.groupby("verdict", sort=False):
        colour, marker = VERDICTS[verdict]
        reach = reach_of(rows.assign(low=rows["demand_low"], high=rows["demand_high"]), "demand")
        ax.errorbar(rows["demand"], rows.index, xerr=reach, fmt=marker, color=colour, label=verdict)
    if shown["mended_demand"].notna().any():
        ax.plot(shown["mended_demand"], shown.index, "o", c="0.1", mfc="none", label="once mended")
    several = table["players"].nunique() > 1
    labels = [
        plain(f"{row.name[:16] or row.kind} {row.card}" + f", {row.players} players" * several)
        for row in shown.itertuples()
    ]
    ax.set_yticks(shown.index, labels)
    known = shown[rates].stack().dropna()
    left = min(known.min(), 0.05) / 1.5 if len(known) else _FLOOR
    ax.set(xscale="log", xlim=(left, 1.2), ylim=(len(shown) - 0.4, -0.6))
    ax.xaxis.set(major_locator=LogLocator(), minor_locator=NullLocator())
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:g}%"))
    left_out = f" (the {len(shown)} furthest out of {len(table)})" * (len(shown) < len(table))
    ax.set_xlabel(f"Turns on offer in which it is taken{left_out}")


def matrix(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    """Coloured by the lead over an even share, so that every number of players has one scale."""
    cells = table.astype({"plan": str}).set_index(["players", "plan", "opponent"])["win_rate"]
    rows = list(dict.fromkeys(zip(table["players"], table["plan"], strict=True)))
    columns = list(dict.fromkeys([*table["plan"], *table["opponent"]]))
    rates = np.array([[cells.get((*row, other), np.nan) for other in columns] for row in rows])
    leads = rates - np.array([[1 / players] for players, _ in rows])
    ax.imshow(leads, cmap="RdBu", vmin=-0.8, vmax=0.8, aspect="auto")
    for (row, column), rate in np.ndenumerate(rates):
        ax.text(column, row, "" if np.isnan(rate) else f"{rate:.0%}", ha="center", va="center")
    several = table["players"].nunique() > 1
    names = [plain(plan + f", {players} players" * several) for players, plan in rows]
    ax.set_yticks(range(len(rows)), names)
    ax.set_xticks(range(len(columns)), [plain(name, 8) for name in columns], fontsize=9)
    ax.set(xlabel="Against a table of", ylabel="Win rate of one who plays")


def skill(ax: Axes, table: pd.DataFrame, chart: Chart) -> None:
    words = {BETTER_WINS: "{}", LUCK_SHARE: "share that the cards decide"}
    labels = [
        words.get(row.metric, "wins of the luckiest seat").format(row.who)
        for row in table.itertuples()
    ]
    names = list(dict.fromkeys(labels))
    table = table.assign(place=list(map(names.index, labels)))
    groups = table.groupby(["variant", "players"], sort=False, observed=True)
    for series, ((variant, players), rows) in enumerate(groups):
        label = f"{variant}, " * (table["variant"].nunique() > 1) + f"{players} players"
        places = rows["place"] + dodge(series, len(groups), 0.7)
        style = series_style(series, label)
        ax.errorbar(rows["value"], places, xerr=reach_of(rows, "value"), capsize=3, **style)
    for players in dict.fromkeys(table["players"]):
        ax.axvline(1 / players, **REFERENCE)
    ax.set_yticks(range(len(names)), [plain(name, 24) for name in names])
    ax.set(xlim=(0, 1.02), ylim=(len(names) - 0.5, -0.5), xlabel="Share; an even one is dashed")
    in_percent(ax.xaxis)
