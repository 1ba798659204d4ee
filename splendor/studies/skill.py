"""How much of the result is skill, and how much the cards?"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from splendor._core import whole_win
from splendor._pickles import public
from splendor.batch.jobs import Contest, Played
from splendor.bots.base import Bot
from splendor.bots.learned import LearnedBot
from splendor.bots.seating import BotLike, to_bot, to_bots
from splendor.engine.records import is_unfinished
from splendor.errors import InvalidValueError
from splendor.play.defaults import require_network
from splendor.plots.chart import BETTER_WINS, LUCK_SHARE, LUCKIEST_WINS, Chart
from splendor.rules.rules import Rules, rules_or_official
from splendor.studies import luck as luck_adjustment
from splendor.studies import wording
from splendor.studies.lab import Experiment, Lab, Size, on_one_network, study_size
from splendor.studies.one_seat import LoneSeat, seating, unchanged
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, Bounds, Ratio, Tally, half_width, interval_columns
from splendor.util.words import listing

DEFAULT_GAMES = 4000
LADDER = ("random", "greedy", "strong:noise=0.1", "strong", "expert:budget=100")
BASE = "base rules"

_SLOW_SHARE = 5  # by default, a match with a slow bot plays one game in so many
_LOPSIDED = 0.9  # a match that is won so often can say little about a variant
_PRINTED = ("variant", "players", "metric", "who", "games", "value", "low", "high", "difference")

Rows = list[dict[str, Any]]


class _LuckMeasure:
    """A Ratio's rows, for the squared surprise of the result without luck and with it; then the
    parts of the luckiest seat, and whether the game was unfinished."""

    key = "share of luck"

    def __call__(self, played: Sequence[Played]) -> Array:
        results, luck = played[0].results, played[0].luck
        assert luck is not None
        wins, players = results["win_parts"].astype("i8"), results.shape[1]
        left, whole = (
            np.square(one - whole_win(players) // players).sum(axis=1)
            for one in (wins - luck, wins)
        )
        luckiest = luck == luck.max(axis=1, keepdims=True)
        # In parts of parts, so that equally lucky seats can share.
        won = (wins * luckiest).sum(axis=1) * (whole_win(players) // luckiest.sum(axis=1))
        return np.array([*Ratio.rows(left, whole), won, is_unfinished(results)])


def _luck_rows(lab: Lab, contest: Contest, size: Size, alpha: float) -> Rows:
    def share(tally: Tally, level: float) -> Bounds:
        low, high = Ratio.of(tally, 0).bounds(level, (0, 1))
        return 1 - high, 1 - low

    judge = luck_adjustment.luck_judge(True, contest.bots)
    experiment = Experiment([contest], _LuckMeasure(), luck_judge=judge)
    tally = lab.tally(experiment, size, lambda tally: half_width(share(tally, ALPHA)))
    luckiest = tally.estimate(3, whole_win(contest.players) ** 2)._replace(is_adjusted=False)
    common = {"who": str(contest.bots[0]), "games": tally.deals, "unfinished": tally.sums[4]}
    explained = float(np.clip(1 - Ratio.of(tally, 0).value, 0, 1))
    return [
        {"metric": LUCK_SHARE, "value": explained}
        | interval_columns(share(tally, ALPHA), share(tally, alpha))
        | common,
        {"metric": LUCKIEST_WINS, "value": luckiest.value}
        | interval_columns(luckiest.share_bounds(), luckiest.share_bounds(alpha))
        | common,
    ]


def _match_row(
    lab: Lab, table: Contest, better: Bot, names: tuple[str, str], size: Size, alpha: float
) -> dict[str, Any]:
    match = LoneSeat([(table, seating(better), unchanged)])
    tally = match.play(lab, size)
    share = match.win_rate(tally, 0)
    return (
        {"metric": BETTER_WINS, "value": share.value}
        | interval_columns(share.share_bounds(), share.share_bounds(alpha))
        | {"who": f"{names[1]} against {names[0]}", "games": tally.deals * table.players}
        | {"unfinished": match.unfinished(tally, 0), "better": names[1], "weaker": names[0]}
    )


def _with_difference(row: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    """Newcombe's interval, from the two adjusted ones. Shared deals only make it safer.

    The luck that a network sees is a floor, and how far below the truth it lies depends on how well
    the network knows the rules. So two such figures have no difference.
    """
    if row["metric"] != BETTER_WINS:
        return row
    (below, above), (base_below, base_above) = (
        (one["value"] - one["low_adjusted"], one["high_adjusted"] - one["value"])
        for one in (row, base)
    )
    difference = row["value"] - base["value"]
    return row | {
        "difference": difference,
        "difference_low": max(-1.0, difference - math.hypot(below, base_above)),
        "difference_high": min(1.0, difference + math.hypot(above, base_below)),
    }


def change_in_skill(rows: Sequence[Any]) -> tuple[int, str]:
    """Whether a variant rewards skill more (1) or less (-1), and the finding in words."""
    matches = [row for row in rows if row["metric"] == BETTER_WINS]
    clear = [row for row in matches if row["difference_low"] > 0 or row["difference_high"] < 0]
    telling = [row for row in matches if row["value"] - row["difference"] < _LOPSIDED] or matches
    signs = {1 if row["difference"] > 0 else -1 for row in telling if row in clear}
    figures = [
        f"{row['who']} {wording.points(row['difference'])} "
        f"({wording.points(row['difference_low'])} to {wording.points(row['difference_high'])})"
        for row in clear
    ]
    finding = {
        (): "is not shown to reward skill more or less",
        (1,): "rewards skill more",
        (-1,): "rewards skill less",
    }.get(tuple(signs), "rewards some steps in skill more and others less")
    changes = f". The clear changes, in percentage points: {'; '.join(figures)}" * bool(figures)
    return sum(signs), finding + changes


def _verdict(rows: Rows, players: int, heading: str) -> list[str]:
    *matches, share, luckiest = rows
    if endless := wording.endless(
        f"{players} {share['who']} players", share["unfinished"], share["games"]
    ):
        return [f"{heading}{endless}"]
    steps = (f"{row['who']} {wording.share_with_interval(row, 'value')}" for row in matches)
    doubtful = [row["who"] for row in matches if row["unfinished"] > 0.05 * row["games"]]
    return [
        f"{heading}With {players} players, where {1 / players:.1%} is even, the better player "
        f"wins: {'; '.join(steps)}.",
        f"Between equal {share['who']} players, the cards decide at least "
        f"{wording.share_with_interval(share, 'value')} of the result, and the seat with the "
        f"best cards wins {wording.share_with_interval(luckiest, 'value')}.",
        f"Warning: over 5% of the games of {listing(doubtful, 'and')} ended without reaching the "
        "target, and were scored as things stood." * bool(doubtful),
    ]


def _ladder_around(bot: Bot) -> list[Bot]:
    """The learned rungs take its network, if it has one."""
    rungs = to_bots(LADDER)
    if isinstance(bot, LearnedBot):
        return [one._like(bot) if isinstance(one, LearnedBot) else one for one in rungs]
    return rungs


@public
def skill_and_luck(
    variants: Mapping[str, Rules] | None = None,
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | None = None,
    ladder: Sequence[BotLike] | None = None,
    games: int | None = None,
    precision: float | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """How often the better player wins, and how much of the result the cards decide.

    Each bot of the `ladder`, weakest first, plays alone against a table of the one before, over
    every seat: `games` (4,000, or 800 with a slow bot). In `bot`'s games against itself,
    "luck_share" is the share of the variance of the result that the cards turned up explain; the
    network misses some luck, so the truth is higher. Named `variants` are each set against `rules`,
    with a `difference` in the better player's wins.
    """
    named = {} if variants is None else wording.checked_variants(variants)
    if BASE in named:
        raise InvalidValueError(f"no variant may be called {BASE!r}")
    rule_sets = {BASE: rules_or_official(rules), **named}
    counts, size = checks.player_counts(players), study_size(games, precision, DEFAULT_GAMES)
    if bot is None:
        bot = require_network(
            on_one_network([*rule_sets.values()]), counts, "telling skill from luck"
        )
    player = to_bot(bot)
    steps = _ladder_around(player) if ladder is None else checks.at_least_one("ladder", ladder, 12)
    player, *rungs = to_bots([player, *steps])
    if len(rungs) < 2:
        raise InvalidValueError("a ladder needs at least two bots, the weakest first")
    names, sides = (
        wording.distinct_names(rungs),
        on_one_network([*rule_sets.values()], [player, *rungs]),
    )
    comparisons = (len(rungs) + 1) * len(rule_sets) * len(counts)
    alpha, table, verdict = ALPHA / comparisons, [], []
    with Lab(
        "skill_and_luck", [player, *rungs], rules, seed, workers, progress, out, executor
    ) as lab:
        contests = {
            (count, name): [lab.self_play(one, count, own) for one in (player, *rungs)]
            for count in counts
            for name, own in zip(rule_sets, sides, strict=True)
        }
        for (count, name), (equals, *tables) in contests.items():
            rows = []
            for weaker, better, pair in zip(
                tables, rungs[1:], itertools.pairwise(names), strict=False
            ):
                is_slow = games is None and any(one._is_slow() for one in (better, *weaker.bots))
                own = size._replace(games=size.games // _SLOW_SHARE) if is_slow else size
                rows.append(_match_row(lab, weaker, better, pair, own, alpha))
            rows += _luck_rows(lab, equals, size, alpha)
            lines = _verdict(rows, count, f"{wording.capital(name)}. " * bool(named))
            if name == BASE:
                base, base_ends = rows, len(lines) > 1
            else:
                rows = [_with_difference(*pair) for pair in zip(rows, base, strict=True)]
                if base_ends and len(lines) > 1:
                    lines[0] = f'With {count} players, "{name}" {change_in_skill(rows)[1]}.'
            table += [{"variant": name, "players": count} | row for row in rows]
            verdict += lines
    frame: pd.DataFrame = wording.tidy(table)
    shares = (BETTER_WINS, LUCK_SHARE, LUCKIEST_WINS)
    chart = Chart("skill", "value", "who", _PRINTED[not named :], shares=shares)
    return lab.report("Skill and luck", frame, [*verdict, wording.correction(comparisons)], chart)
