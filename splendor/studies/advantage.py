"""How much is going first worth?"""

import functools
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from splendor._core import WHOLE_WIN
from splendor._native.records import is_unfinished
from splendor._util import checks
from splendor._util.arrays import Array
from splendor._util.words import ORDINALS, listing
from splendor.batch._jobs import Played
from splendor.bots._seating import BotLike, to_bots
from splendor.rules._rules import Rules
from splendor.studies import _luck, _wording
from splendor.studies._chart import Chart
from splendor.studies._lab import Experiment, Lab, study_size
from splendor.studies._statistics import ALPHA, Tally, half_width, interval_columns
from splendor.studies.study import Study

__all__ = ["first_player_advantage"]

USUAL_GAMES = 200_000
_PRINTED = ("bot", "players", "seat", "games", "win_rate", "low", "high", "advantage", "unfinished")


class SeatWins:
    """For each set-up: each seat's twelfths, whether the game was unfinished, and its rounds."""

    key = "seat_wins"

    def __call__(self, played: Sequence[Played]) -> Array:
        rows = []
        for one in played:
            rows += [*one.wins().T, is_unfinished(one.results), one.results["rounds"][:, 0]]
        return np.array(rows, "i8")


def widest_seat(players: int, tally: Tally) -> float:
    return max(half_width(tally.estimate(s, WHOLE_WIN).share_bounds()) for s in range(players))


def seat_rows(tally: Tally, players: int, comparisons: int) -> list[dict[str, Any]]:
    rows = []
    for seat in range(players):
        share = tally.estimate(seat, WHOLE_WIN)
        pointwise, adjusted = share.share_bounds(), share.share_bounds(ALPHA / comparisons)
        rows.append(
            {"players": players, "seat": seat, "games": tally.deals, "win_rate": share.value}
            | interval_columns(pointwise)
            | {"advantage": share.value - 1 / players, "unfinished": tally.sums[players]}
            | interval_columns(pointwise, adjusted)
            | {"rounds": tally.estimate(players + 1).value}
        )
    return rows


def _verdict(rows: list[dict[str, Any]], margin: float) -> str:
    first, fair = rows[0], 1 / len(rows)
    gaps = [(row["low_adjusted"] - fair, row["high_adjusted"] - fair) for row in rows]
    furthest = max(max(-low, high) for low, high in gaps)
    within = _wording.margin(margin)
    clearance = min(abs(gaps[0][0]), abs(gaps[0][1]), abs(margin - furthest))
    if gaps[0][0] > 0 or gaps[0][1] < 0:
        finding = f"going first is {'an advantage' if gaps[0][0] > 0 else 'a disadvantage'}"
        finding += f" of {abs(100 * first['advantage']):.1f} points"
        finding += f", though every seat is within {within} of fair" if furthest <= margin else ""
    elif furthest <= margin:
        finding = f"the seats are fair to within {within}"
    elif uneven := [seat for seat, (low, high) in enumerate(gaps) if low > 0 or high < 0]:
        seats = listing((ORDINALS[seat] for seat in uneven), "and")
        finding = f"its edge is unclear, but the share of the {seats} is not the fair one"
    else:
        finding = f"too few games to show either an edge or fairness to within {within}"
    return (
        f"With {len(rows)} {first['bot']} players the 1st seat wins {first['win_rate']:.1%} "
        f"({first['low']:.1%} to {first['high']:.1%}) against a fair {fair:.1%}: {finding}. "
        + _wording.unfinished_note(first["unfinished"], first["games"], clearance)
    ).strip()


def _trend(firsts: list[dict[str, Any]]) -> str:
    steps = _wording.edges(firsts)
    return (
        f"The 1st seat's advantage by bot, in points, with {firsts[0]['players']} players: {steps}."
    )


def first_player_advantage(
    players: int | Iterable[int] = (2, 3, 4),
    *,
    bot: BotLike | Sequence[BotLike] = "heuristic",
    games: int | None = None,
    precision: float | None = None,
    margin: float = 0.01,
    adjust_luck: bool = False,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Each seat's share of wins when one bot plays them all; with a list, for each bot in turn.

    It plays `games` (200,000) for each bot and number of players, or enough for every 95%
    interval to reach at most `precision` either way. The seats are called fair only if all their
    intervals lie within `margin` of an equal share. `adjust_luck` takes the luck of the cards out
    of each game, which narrows the intervals of a slow, strong bot for little extra time.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, USUAL_GAMES)
    bots = to_bots(checks.at_least_one("bot", bot))
    adjust_luck = checks.boolean("adjust_luck", adjust_luck)
    margin = checks.number("margin", margin, 0, 0.5)
    comparisons = len(bots) * sum(1 if count == 2 else count for count in counts)
    groups = []
    with Lab("first_player_advantage", bots, rules, seed, workers, progress, out, executor) as lab:
        setups = [
            (name, lab.self_play(one, count))
            for name, one in zip(_wording.distinct_names(bots), bots, strict=True)
            for count in counts
        ]
        for name, setup in setups:
            widest = functools.partial(widest_seat, setup.players)
            tally = lab.tally(
                Experiment(
                    [setup], SeatWins(), luck_judge=_luck.luck_judge(adjust_luck, setup.bots)
                ),
                size,
                widest,
            )
            rows = seat_rows(tally, setup.players, comparisons)
            groups.append([{"bot": name} | row for row in rows])
    verdict = [_verdict(rows, margin) for rows in groups]
    if len(bots) > 1:
        verdict += [_trend([rows[0] for rows in groups if len(rows) == count]) for count in counts]
    return lab.report(
        "First-player advantage",
        _wording.tidy(row for rows in groups for row in rows),
        [*verdict, _wording.correction(comparisons), _luck.NOTE if adjust_luck else ""],
        Chart("seats" if len(bots) == 1 else "ladder", "win_rate", "bot", _PRINTED),
    )
