"""Which bot is stronger?"""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import WHOLE_WIN
from splendor._native.records import is_unfinished
from splendor._util import checks
from splendor._util.arrays import Array
from splendor._util.words import listing
from splendor.batch._jobs import Played, Setup
from splendor.bots._base import Bot
from splendor.bots._learned import LearnedBot
from splendor.bots._seating import BotLike, to_bots
from splendor.errors import InvalidValueError
from splendor.rules._rules import Rules
from splendor.studies import _luck, _wording
from splendor.studies._chart import Chart
from splendor.studies._lab import Experiment, Lab, Size, study_size
from splendor.studies._ratings import ratings
from splendor.studies._statistics import (
    ALPHA,
    Estimate,
    Tally,
    half_width,
    interval_columns,
    student,
)
from splendor.studies.study import Study

__all__ = ["sequential_test", "tournament"]

MAX_BOTS = 12
USUAL_GAMES = 2000
FEWEST_DEALS = 100
_PRINTED = ("bot", "players", "games", "deals", "win_rate", "low", "high", "rating", "unfinished")

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class _Schedule:
    """The bots' numbers at each table. As a measure, it gives each bot's twelfths, then each
    bot's unfinished games, then for each pair the half points of the first over the second."""

    seatings: tuple[tuple[int, ...], ...]
    judge: LearnedBot | None = None  # of luck

    @property
    def half_point(self) -> int:
        """Luck needs a finer unit."""
        return 1 if self.judge is None else WHOLE_WIN

    @classmethod
    def all_play_all(cls, bots: int, players: int) -> "_Schedule":
        """Every seating with as many different bots as fit."""
        seatings = itertools.product(range(bots), repeat=players)
        return cls(tuple(one for one in seatings if len(set(one)) == min(bots, players)))

    @classmethod
    def against_field(cls, challengers: int, players: int) -> "_Schedule":
        """Each challenger alone in each seat. The field is the last bot."""
        seats = range(players)
        return cls(
            tuple(
                tuple(bot if seat == chosen else challengers for seat in seats)
                for bot in range(challengers)
                for chosen in seats
            )
        )

    @property
    def key(self) -> str:
        return f"_Schedule(seatings={self.seatings})"

    @property
    def bots(self) -> int:
        return 1 + max(map(max, self.seatings))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return sorted({(a, b) for one in self.seatings for a in one for b in one if a < b})

    def games(self, bot: int) -> int:
        return sum(bot in seating for seating in self.seatings)

    def meetings(self, first: int, second: int) -> int:
        return sum(seating.count(first) * seating.count(second) for seating in self.seatings)

    def win_rate(self, tally: Tally, bot: int) -> Estimate:
        return tally.estimate(bot, WHOLE_WIN * sum(one.count(bot) for one in self.seatings))

    def experiment(self, rules: Rules, bots: Sequence[Bot]) -> Experiment:
        setups = [Setup(rules, tuple(bots[bot] for bot in one)) for one in self.seatings]
        return Experiment(setups, self, products=True, luck_judge=self.judge)

    def __call__(self, played: Sequence[Played]) -> Array:
        bots = self.bots
        pair_row = {pair: row for row, pair in enumerate(self.pairs, 2 * bots)}
        rows = np.zeros((2 * bots + len(pair_row), len(played[0].results)), "i8")
        for seating, one in zip(self.seatings, played, strict=True):
            ahead, wins = one.results["ahead"].astype("i8"), one.wins()
            for bot in set(seating):
                rows[bots + bot] += is_unfinished(one.results)
            for seat, bot in enumerate(seating):
                rows[bot] += wins[:, seat]
                for other, rival in enumerate(seating):
                    if bot < rival:
                        row = rows[pair_row[bot, rival]]
                        row += self.half_point * (1 + np.sign(ahead[:, other] - ahead[:, seat]))
                        row -= 0 if one.luck is None else one.luck[:, seat] - one.luck[:, other]
        return rows


def _standings(
    schedule: _Schedule, tally: Tally, names: Sequence[str], player_counts: int
) -> tuple[Rows, Rows]:
    """A row for each bot, and one for each bot and opponent."""
    players, pairs, first_pair = len(schedule.seatings[0]), schedule.pairs, 2 * schedule.bots
    meetings = np.array([schedule.meetings(*pair) for pair in pairs])
    halves = 2 * schedule.half_point * meetings
    above = [tally.estimate(first_pair + at, int(per)) for at, per in enumerate(halves)]
    covariance = tally.covariances()[first_pair:, first_pair:] / np.outer(halves, halves)
    pseudo_observations = (
        np.eye(len(pairs)) * 0.5 / tally.deals
    )  # two coin tosses, as in share_bounds
    rating, error = ratings(
        pairs,
        np.array([share.value for share in above]),
        (covariance + pseudo_observations) / tally.deals,
        meetings * tally.deals,
    )
    reach, table = error * student(tally.deals, ALPHA), []
    for bot, name in enumerate(names):
        share = schedule.win_rate(tally, bot)
        table.append(
            {"bot": name, "players": players, "games": schedule.games(bot) * tally.deals}
            | {"win_rate": share.value}
            | interval_columns(
                share.share_bounds(), share.share_bounds(ALPHA / len(names) / player_counts)
            )
            | {"rating": rating[bot], "rating_low": rating[bot] - reach[bot]}
            | {"rating_high": rating[bot] + reach[bot], "deals": tally.deals}
            | {"unfinished": tally.sums[schedule.bots + bot]}
        )
    duels = [
        {"bot": names[bot], "opponent": names[rival], "players": players, "above": side.value}
        | interval_columns(
            side.share_bounds(), side.share_bounds(ALPHA / len(pairs) / player_counts)
        )
        for pair, share in zip(pairs, above, strict=True)
        for (bot, rival), side in (
            (pair, share),
            (pair[::-1], share._replace(value=1 - share.value)),
        )
    ]
    return sorted(table, key=lambda row: -row["win_rate"]), duels


def _verdict(table: Rows, duels: Rows) -> str:
    best, players = table[0], table[0]["players"]
    own = [duel for duel in duels if duel["bot"] == best["bot"]]
    beaten = [duel["opponent"] for duel in own if duel["low_adjusted"] > 0.5]
    others = [duel["opponent"] for duel in own if duel["low_adjusted"] <= 0.5]
    clearance = min(abs(duel["low_adjusted"] - 0.5) for duel in own)
    sentences = [
        f"With {players} players {best['bot']} wins most: {best['win_rate']:.1%} "
        f"({best['low']:.1%} to {best['high']:.1%}) against an even share of {1 / players:.1%}.",
        f"It clearly finishes above {listing(beaten, 'and')}." if beaten else "",
        f"It is not shown to finish above {listing(others)}." if others else "",
        _wording.unfinished_note(best["unfinished"], best["games"], clearance),
    ]
    return " ".join(filter(None, sentences))


def _report(lab: Lab, title: str, results: list[tuple[Rows, Rows]], verdict: list[str]) -> Study:
    return lab.report(
        title,
        _wording.tidy(row for table, _ in results for row in table),
        verdict,
        Chart("intervals", "win_rate", "bot", (*_PRINTED, "decision"), "Share of wins"),
        details={"head_to_head": _wording.tidy(row for _, duels in results for row in duels)},
    )


def _play(lab: Lab, schedule: _Schedule, bots: Sequence[Bot], size: Size) -> Tally:
    def widest(tally: Tally) -> float:
        shares = (schedule.win_rate(tally, bot) for bot in range(len(bots)))
        return max(half_width(share.share_bounds()) for share in shares)

    return lab.tally(schedule.experiment(lab.rules, bots), size, widest, schedule.games(0))


def tournament(
    bots: Sequence[BotLike],
    *,
    players: int | Iterable[int] = 2,
    games: int | None = None,
    precision: float | None = None,
    field: BotLike | None = None,
    adjust_luck: bool = False,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Rank bots by playing every seating of them on each deal.

    Each bot plays at least `games`; by default 2,000, on at least 100 deals. Its `win_rate` is per
    seat that it filled. With a `field`, each bot instead plays alone, in every seat, against a
    table of that bot.
    `details["head_to_head"]` says how often each finished above each other. `adjust_luck` takes
    the luck of the cards out, which helps between strong bots of about the same strength.
    """
    listed = checks.at_least_one("bots", bots, MAX_BOTS)
    entrants = to_bots(listed if field is None else [*listed, field])
    if len(entrants) < 2:
        raise InvalidValueError("a tournament needs at least two bots, or a bot and a field")
    counts = checks.player_counts(players)
    judge = _luck.luck_judge(adjust_luck, entrants)
    names, results = _wording.distinct_names(entrants), []
    with Lab("tournament", entrants, rules, seed, workers, progress, out, executor) as lab:
        for count in counts:
            if field is None:
                schedule = _Schedule.all_play_all(len(entrants), count)
            else:
                schedule = _Schedule.against_field(len(entrants) - 1, count)
            schedule = dataclasses.replace(schedule, judge=judge)
            size = study_size(games, precision, max(USUAL_GAMES, FEWEST_DEALS * schedule.games(0)))
            tally = _play(lab, schedule, entrants, size)
            results.append(_standings(schedule, tally, names, len(counts)))
    correction = _wording.correction(len(schedule.pairs) * len(counts))
    verdict = [*(_verdict(*result) for result in results), correction, _luck.NOTE if judge else ""]
    return _report(lab, "Tournament", results, verdict)


def _log_likelihood_ratio(share: Estimate, fair: float, gain: float) -> float:
    """Of a win rate of fair + gain against fair, in the normal approximation."""
    variance = share.variance + 2 * fair * fair / share.deals
    return share.deals * gain * (share.value - fair - gain / 2) / variance


def sequential_test(
    candidate: BotLike,
    baseline: BotLike,
    *,
    players: int | Iterable[int] = 2,
    gain: float = 0.02,
    error: float = 0.05,
    max_games: int = 1_000_000,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Is the candidate stronger? Wald's test, which stops as soon as the games can tell.

    The candidate plays every seat of each deal against a table of the baseline. The table's
    `decision` is "accept", "reject", or "undecided" at `max_games`. A bot that is no better is
    accepted, and one better by `gain` in win rate is rejected, each with a chance of about
    `error` at most. The intervals take no account of the early stop.
    """
    bots, counts = to_bots([candidate, baseline]), checks.player_counts(players)
    gain, error = checks.number("gain", gain, 1e-4, 0.5), checks.number("error", error, 1e-6, 0.4)
    max_games = checks.whole_number("max_games", max_games, 1, checks.MAX_GAMES)
    threshold, names = math.log((1 - error) / error), _wording.distinct_names(bots)
    results, verdict = [], []
    with Lab("sequential_test", bots, rules, seed, workers, progress, out, executor) as lab:
        for count in counts:
            schedule, most = _Schedule.against_field(1, count), math.ceil(max_games / count)
            looks = (min(most, round(64 * 1.2**look)) for look in itertools.count())
            for tally in lab.growing(schedule.experiment(lab.rules, bots), looks):
                evidence = _log_likelihood_ratio(schedule.win_rate(tally, 0), 1 / count, gain)
                if abs(evidence) >= threshold or tally.deals == most:
                    break
            decision = "undecided" if abs(evidence) < threshold else "reject"
            decision = "accept" if evidence >= threshold else decision
            table, duels = _standings(schedule, tally, names, len(counts))
            own: Rows = [row | {"decision": decision} for row in table if row["bot"] == names[0]]
            results.append((own, duels))
            finding = {
                "accept": "is stronger than",
                "reject": f"is not {100 * gain:g} points stronger than",
                "undecided": "is neither accepted nor rejected against",
            }[decision]
            verdict.append(
                f"With {count} players, {names[0]} {finding} {names[1]}, after "
                f"{tally.deals * count:,} games (log likelihood ratio {evidence:.1f}, "
                f"bounds {threshold:.1f} either way)."
            )
            gap = abs(own[0]["win_rate"] - 1 / count - gain / 2)
            verdict.append(_wording.unfinished_note(own[0]["unfinished"], own[0]["games"], gap))
    return _report(lab, "Sequential test", results, verdict)
