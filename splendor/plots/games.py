"""Pictures of games."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from splendor.play import story
from splendor.play.game import Game
from splendor.plots import axes
from splendor.rules.fields import as_number
from splendor.rules.presets import variant_of
from splendor.util.words import ORDINALS

_TAIL = 0.001  # of the games, left out at each end


def lengths(ax: Axes | None, shares: Mapping[str, "pd.Series[float]"]) -> Axes:
    """Each series holds the share of games by their rounds."""
    ax = axes.own_or_new(ax)
    for series, (label, by_rounds) in enumerate(shares.items()):
        so_far = by_rounds.sort_index().cumsum()
        first, last = (int((so_far >= share).idxmax()) for share in (_TAIL, 1 - _TAIL))
        shown = by_rounds.reindex(range(max(1, first - 1), last + 1), fill_value=0)
        ax.plot(shown.index, shown, **axes.series_style(series, label, joined=True))
    ax.set(xlabel="Rounds", ylabel="Share of games", ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.in_percent(ax.yaxis)
    return axes.finish(ax, "How long a game lasts")


def points(ax: Axes | None, game: Game) -> Axes:
    ax, turns = axes.own_or_new(ax), story.turns(game)
    for seat in range(len(game.players)):
        own = [turn for turn in turns if turn.seat == seat]
        style = axes.series_style(seat, ORDINALS[seat], joined=True)
        ax.plot([turn.round for turn in own], [turn.points for turn in own], **style)
    if not variant_of(game.rules).cities:
        target = as_number(game.rules, "target_points", len(game.players))
        ax.axhline(target, label="target", **axes.REFERENCE)
    ax.set(xlabel="Round", ylabel="Points")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    return axes.finish(ax, "The race for points")


def chances(ax: Axes | None, details: Mapping[str, pd.DataFrame]) -> Axes:
    ax, steps = axes.own_or_new(ax), details["chances"]
    # Each round is as wide as any other, however many decisions it took.
    rounds = steps.drop_duplicates("decision").set_index("decision")["round"]
    within = rounds.groupby(rounds)
    times = rounds + within.cumcount() / within.transform("size")
    for seat, own in steps.groupby("seat"):
        style = axes.series_style(seat, ORDINALS[seat], joined=True)
        style["markersize"] = 3
        ax.plot(times, own["chance"], **style)
    for rank, row in enumerate(details["turning_points"].itertuples(), 1):
        ring = {"s": 130, "facecolors": "white", "edgecolors": "0.2", "zorder": 3, "clip_on": False}
        place = times[row.decision], row.chance
        ax.scatter(*place, label="turning point, by cost" if rank == 1 else "_", **ring)  # type: ignore[arg-type]
        ax.annotate(str(rank), place, ha="center", va="center_baseline", fontsize=8, zorder=4)
    ax.set(xlabel="Round", ylabel="Chance of winning", ylim=(-0.02, 1.02))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.in_percent(ax.yaxis)
    return axes.finish(ax, "Each player's chance through the game")
