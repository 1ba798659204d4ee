"""Which opening markets and nobles favour the first seat?"""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import whole_win
from splendor._pickles import public
from splendor.batch.jobs import Contest, Played
from splendor.bots.seating import BotLike, to_bot
from splendor.decks.components import gems_of
from splendor.engine.records import is_unfinished
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules
from splendor.studies import wording
from splendor.studies.items import Item, items_of, places
from splendor.studies.lab import Experiment, Lab, Size, bot_or_default, study_size
from splendor.studies.study import Study
from splendor.studies.timeline import Place, Timeline
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, Estimate, Tally, effect_columns, half_width
from splendor.util.words import counted, listing

DEFAULT_GAMES = 100_000
_MOST_LISTED = 5
_PRINTED = ("opening", "players", "items", "dealt", "effect", "low", "high")

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class _OpeningMeasure:
    """The first seat's wins and the unfinished; for each group, how many of it were dealt, and
    that number added to the wins, which gives their covariance."""

    rules: Rules
    wanted: tuple[Place, ...]
    groups: tuple[tuple[int, ...], ...]
    key = "openings"

    def __call__(self, played: Sequence[Played]) -> Array:
        dealt = Timeline.of(self.rules, self.wanted, played[0]).dealt
        wins = played[0].results["win_parts"][:, 0].astype("i8")
        counts = [dealt[list(group)].sum(axis=0) for group in self.groups]
        pairs = (row for count in counts for row in (count, count + wins))
        return np.array([wins, is_unfinished(played[0].results), *pairs])


def _pattern(item: Item) -> str:
    """All that it is but its colours, which pools the five versions of most cards."""
    price = "+".join(str(n) for n in sorted(filter(None, gems_of(item.piece)), reverse=True))
    points = getattr(item.piece, "points", None)
    parts = [
        f"tier {item.tier} " * item.is_card + item.noun,
        "" if points is None else counted(points, "prestige point"),
        price and f"for {price}",
    ]
    return ", ".join(filter(None, parts))


def _slope(tally: Tally, number: int, players: int) -> Estimate | None:
    """Of the first seat's share on how many were dealt; None if every deal had as many."""
    wins, count, both = (tally.estimate(row) for row in (0, 2 + 2 * number, 3 + 2 * number))
    if not count.variance:
        return None
    covariance = (both.variance - wins.variance - count.variance) / 2
    variance = wins.variance / count.variance / whole_win(players) ** 2
    return Estimate(covariance / count.variance / whole_win(players), variance, tally.deals)


def _measure(lab: Lab, contest: Contest, size: Size, tables: int) -> tuple[Rows, Rows, Tally, int]:
    indexes = places(contest.adapter)
    items = [item for item in items_of(contest.rules) if item.key in indexes]
    patterns: dict[str, tuple[int, ...]] = {}
    for at, item in enumerate(items):
        patterns[_pattern(item)] = (*patterns.get(_pattern(item), ()), at)
    groups = (*patterns.values(), *((at,) for at in range(len(items))))
    wanted = tuple((item.field, indexes[item.key]) for item in items)

    def widest(tally: Tally) -> float:
        slopes = filter(
            None, (_slope(tally, number, contest.players) for number in range(len(patterns)))
        )
        return max((half_width(slope.bounds(ALPHA)) for slope in slopes), default=0)

    experiment = Experiment([contest], _OpeningMeasure(contest.rules, wanted, groups), log=True)
    tally, comparisons = lab.tally(experiment, size, widest), len(groups) * tables
    labels: Rows = [{"opening": name, "items": len(group)} for name, group in patterns.items()]
    labels += [
        {
            "opening": f"{item.title} ({item.facts(contest.rules)})",
            "kind": item.noun,
            "id": item.piece.id,
        }
        for item in items
    ]
    rows = [
        label
        | {"players": contest.players, "games": tally.deals}
        | {"dealt": tally.estimate(2 + 2 * number).value}
        | effect_columns(
            "effect",
            _slope(tally, number, contest.players) or Estimate(math.nan, 0, 1),
            comparisons,
        )
        for number, label in enumerate(labels)
    ]
    return rows[: len(patterns)], rows[len(patterns) :], tally, comparisons


def _verdict(patterns: Rows, items: Rows, tally: Tally, who: str) -> list[str]:
    if endless := wording.endless(who, tally.sums[1], tally.deals):
        return [endless]
    pooled, players = [row for row in patterns if row["items"] > 1], items[0]["players"]
    lines = [
        f"With {who} the 1st seat wins {tally.estimate(0, whole_win(players)).value:.1%} overall."
    ]
    for sign, seats in ((1, "the 1st seat"), (-1, "the later seats")):
        clear = [row for row in (*pooled, *items) if wording.direction(row) == sign]
        clear.sort(key=lambda row: -abs(row["effect"]))
        lines += [f"Each of these in the opening favours {seats}:"] * bool(clear)
        lines += [
            f"- {row['opening']}: {wording.with_interval(row, 'effect')}."
            for row in clear[:_MOST_LISTED]
        ]
        lines += [f"- And {len(clear) - _MOST_LISTED} more."] * (len(clear) > _MOST_LISTED)
    if len(lines) == 1:
        kinds = listing(dict.fromkeys(row["kind"] for row in items))
        lines.append(f"No opening {kinds} is shown to change that.")
    return [*lines, wording.unfinished_note(tally.sums[1], tally.deals, 0.01)]


@public
def opening_effects(
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """What each card or tile on the table at the start adds to the first seat's win rate.

    The shuffle is the experiment, so the `effect` is a cause: that of dealing it in the place of
    another, over `games` (100,000). The table pools those that differ only in colour or power,
    with how many are `dealt` on average; `details["items"]` has each alone.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, DEFAULT_GAMES)
    player, table, items, verdict = to_bot(bot_or_default(bot, [rules], counts, out)), [], [], []
    with Lab("opening_effects", [player], rules, seed, workers, progress, out, executor) as lab:
        for contest in [lab.self_play(player, count) for count in counts]:
            patterns, singles, tally, comparisons = _measure(lab, contest, size, len(counts))
            table += patterns
            items += singles
            verdict += _verdict(patterns, singles, tally, f"{contest.players} {player} players")
    return lab.report(
        "Openings and the first seat",
        wording.tidy(table),
        [*verdict, wording.correction(comparisons)],
        Chart("intervals", "effect", "opening", _PRINTED, "1st seat's gain for each one dealt"),
        details={"items": wording.tidy(items)},
    )
