"""Which bot is stronger?"""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from splendor._pickles import public
from splendor.bots.base import Bot
from splendor.bots.seating import BotLike, to_bots
from splendor.errors import InvalidValueError
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules
from splendor.studies import luck, wording
from splendor.studies.lab import Lab, Size, study_size
from splendor.studies.schedules import Schedule
from splendor.studies.seats import place_columns
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, Estimate, Tally, half_width, interval_columns, student
from splendor.util.words import listing

_ELO = 400 / math.log(10)


def ratings(
    pairs: Sequence[tuple[int, int]], shares: Array, covariance: Array, meetings: Array
) -> tuple[Array, Array]:
    """Ratings that average zero, and their standard errors by the delta method.

    For each pair of bots, `shares` is how often the first finished above the second in so many
    `meetings`; `covariance` is that of the shares.
    """
    signs = np.zeros((len(pairs), 1 + max(map(max, pairs))))
    for row, (first, second) in enumerate(pairs):
        signs[row, first], signs[row, second] = 1, -1
    # One pseudo-observation, a draw, for each pair keeps an unbeaten bot's rating finite.
    weights = meetings + 1
    shares = (shares.clip(0, 1) * meetings + 0.5) / weights
    strength = np.zeros(signs.shape[1])
    for _ in range(200):  # Newton's method, with a short step so that it cannot overshoot
        expected = 1 / (1 + np.exp(-signs @ strength))
        information = signs.T * (weights * expected * (1 - expected)) @ signs
        sensitivity = np.linalg.pinv(information, 1e-12, hermitian=True) @ signs.T * weights
        step = sensitivity @ (shares - expected)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    return _ELO * strength, _ELO * np.sqrt(np.diag(sensitivity @ covariance @ sensitivity.T))


MAX_BOTS = 12
DEFAULT_GAMES = 2000
FEWEST_DEALS = 100
_PRINTED = (
    "bot",
    "players",
    "games",
    "deals",
    "win_rate",
    "low",
    "high",
    "place",
    "rating",
    "unfinished",
)

Rows = list[dict[str, Any]]


def _standings(
    schedule: Schedule, tally: Tally, names: Sequence[str], player_counts: int
) -> tuple[Rows, Rows]:
    """A row for each bot, and one for each bot and opponent."""
    players, pairs, first_pair = len(schedule.seatings[0]), schedule.pairs, 2 * schedule.bots
    meetings = schedule.meetings(tally.deals)
    halves = 2 * schedule.half_point * meetings
    above = [schedule.above(tally, at, per) for at, per in enumerate(halves)]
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
            | place_columns(schedule.place(tally, bot), players, step=1 / schedule.games(bot))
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
    if endless := wording.endless(f"{players} players", best["unfinished"], best["games"]):
        return endless

    def against(duels: Rows) -> list[str]:
        return [
            f"{one['opponent']} in {wording.share_with_interval(one, 'above')}" for one in duels
        ]

    beaten = against([duel for duel in own if duel["low_adjusted"] > 0.5])
    others = against([duel for duel in own if duel["low_adjusted"] <= 0.5])
    clearance = min(abs(duel["low_adjusted"] - 0.5) for duel in own)
    sentences = [
        f"With {players} players {best['bot']} wins most: "
        f"{wording.share_with_interval(best, 'win_rate')} against an even share of "
        f"{1 / players:.1%}, with an average place of {best['place']:.2f}.",
        f"It clearly finishes above {listing(beaten, 'and')}." if beaten else "",
        f"It is not clearly the better bot, though it finishes above {listing(others, 'and')}."
        * bool(others),
        wording.unfinished_note(best["unfinished"], best["games"], clearance),
    ]
    return " ".join(filter(None, sentences))


def _report(lab: Lab, title: str, results: list[tuple[Rows, Rows]], verdict: list[str]) -> Study:
    return lab.report(
        title,
        wording.tidy(row for table, _ in results for row in table),
        verdict,
        Chart("intervals", "win_rate", "bot", (*_PRINTED, "decision"), "Share of wins"),
        details={"head_to_head": wording.tidy(row for _, duels in results for row in duels)},
    )


def _play(lab: Lab, schedule: Schedule, bots: Sequence[Bot], size: Size) -> Tally:
    def widest(tally: Tally) -> float:
        shares = (schedule.win_rate(tally, bot) for bot in range(len(bots)))
        return max(half_width(share.share_bounds()) for share in shares)

    return lab.tally(schedule.experiment(lab.rules, bots), size, widest, schedule.games(0))


@public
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
    """Rank bots by playing every seating of them.

    Each bot plays at least `games`; by default 2,000, on at least 100 deals. Its `win_rate` is per
    seat that it filled, and `place` is its average finishing place. Where the seatings are many,
    each deal gets a few of them in turn, in which every bot has every seat once. With a `field`,
    each bot instead plays alone, in every seat, against a table of that bot.
    `details["head_to_head"]` says how often each finished above each other. `adjust_luck` takes
    the luck of the cards out, which helps between strong bots of about the same strength.
    """
    listed = checks.at_least_one("bots", bots, MAX_BOTS)
    entrants = to_bots(listed if field is None else [*listed, field])
    if len(entrants) < 2:
        raise InvalidValueError("a tournament needs at least two bots, or a bot and a field")
    counts = checks.player_counts(players)
    judge = luck.luck_judge(adjust_luck, entrants)
    names, results = wording.distinct_names(entrants), []
    with Lab("tournament", entrants, rules, seed, workers, progress, out, executor) as lab:
        for count in counts:
            if field is None:
                schedule = Schedule.all_play_all(len(entrants), count)
            else:
                schedule = Schedule.against_field(len(entrants) - 1, count)
            schedule = dataclasses.replace(schedule, judge=judge)
            if out is None or not lab.has_played(schedule.experiment(lab.rules, entrants)):
                schedule = schedule.in_rounds()  # unless the folder began without them
            size = study_size(
                games, precision, max(DEFAULT_GAMES, FEWEST_DEALS * schedule.games(0))
            )
            tally = _play(lab, schedule, entrants, size)
            results.append(_standings(schedule, tally, names, len(counts)))
    correction = wording.correction(len(schedule.pairs) * len(counts))
    verdict = [*(_verdict(*result) for result in results), correction, luck.NOTE if judge else ""]
    return _report(lab, "Tournament", results, verdict)


def _log_likelihood_ratio(share: Estimate, fair: float, gain: float) -> float:
    """Of a win rate of fair + gain against fair, in the normal approximation."""
    variance = share.variance + 2 * fair * fair / share.deals
    return share.deals * gain * (share.value - fair - gain / 2) / variance


@public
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
    `error` at most. It stops when the `log_likelihood_ratio` passes the `bound` either way. The
    intervals take no account of the early stop.
    """
    bots, counts = to_bots([candidate, baseline]), checks.player_counts(players)
    gain, error = checks.number("gain", gain, 1e-4, 0.5), checks.number("error", error, 1e-6, 0.4)
    max_games = checks.whole_number("max_games", max_games, 1, checks.MAX_GAMES)
    threshold, names = math.log((1 - error) / error), wording.distinct_names(bots)
    results, verdict = [], []
    with Lab("sequential_test", bots, rules, seed, workers, progress, out, executor) as lab:
        for count in counts:
            schedule, most = Schedule.against_field(1, count), math.ceil(max_games / count)
            looks = (min(most, round(64 * 1.2**look)) for look in itertools.count())
            for tally in lab.growing(schedule.experiment(lab.rules, bots), looks):
                evidence = _log_likelihood_ratio(schedule.win_rate(tally, 0), 1 / count, gain)
                if abs(evidence) >= threshold or tally.deals == most:
                    break
            decision = "undecided" if abs(evidence) < threshold else "reject"
            decision = "accept" if evidence >= threshold else decision
            table, duels = _standings(schedule, tally, names, len(counts))
            test = {"decision": decision, "log_likelihood_ratio": evidence, "bound": threshold}
            own: Rows = [row | test for row in table if row["bot"] == names[0]]
            results.append((own, duels))
            finding = {
                "accept": "is stronger than",
                "reject": f"is not {wording.margin(gain)} stronger than",
                "undecided": "is not shown to be stronger or weaker than",
            }[decision]
            verdict.append(
                f"With {count} players, {names[0]} {finding} {names[1]}, after "
                f"{tally.deals * count:,} games."
            )
            gap = abs(own[0]["win_rate"] - 1 / count - gain / 2)
            verdict.append(wording.unfinished_note(own[0]["unfinished"], own[0]["games"], gap))
    return _report(lab, "Sequential test", results, verdict)
