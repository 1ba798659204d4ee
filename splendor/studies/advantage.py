"""How much is going first worth?"""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from splendor._core import whole_win
from splendor._pickles import public
from splendor.batch.jobs import Contest, Played
from splendor.bots.base import Bot
from splendor.bots.seating import BotLike, to_bots
from splendor.errors import InvalidValueError
from splendor.play.defaults import counts_for
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules
from splendor.studies import luck, own_metrics, wording
from splendor.studies.lab import (
    Experiment,
    Lab,
    Size,
    bot_or_default,
    games_to_settle,
    is_quick,
    study_size,
)
from splendor.studies.own_metrics import OwnMetric, checked_metrics
from splendor.studies.seats import SeatResults, SeatWins, place_columns, seat_rows, widest_seat
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import Tally, interval_columns
from splendor.util.words import ORDINALS, listing

QUICK_GAMES = 200_000
_REACH = 0.006  # of a seat's share, by default
_PRINTED = (
    *("bot", "players", "seat", "games", "win_rate", "low", "high"),
    *("advantage", "place", "unfinished"),
)

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class _WithMetrics(Experiment):
    """The seats' rows, and then those of each of the user's metrics."""

    metrics: Mapping[str, OwnMetric] = field(default_factory=dict)

    def observe(self, seed: int, deals: range, play: Callable[[Contest, range], Played]) -> Array:
        played, observed = [], []
        for contest in self.contests:
            one = play(contest, deals)
            observed.append(own_metrics.observe_slots(self.metrics, contest, seed, deals, one))
            played.append(one._replace(events=one.events[:0].copy()))
        players = self.contests[0].players
        own = [own_metrics.mean_rows(one, players) for one in zip(*observed, strict=True)]
        return np.concatenate([self.measure(played), *own])


class _Table:
    """Some bots, in each of their different seatings."""

    def __init__(self, name: str, rules: Rules, bots: Sequence[Bot]) -> None:
        self.name, self.players = name, len(bots)
        self.bots = [bot for at, bot in enumerate(bots) if bot not in bots[:at]]
        self.seatings = tuple(sorted(set(itertools.permutations(map(self.bots.index, bots)))))
        self.contests = [
            Contest(rules, tuple(self.bots[at] for at in one)) for one in self.seatings
        ]

    def play(self, lab: Lab, size: Size, adjust_luck: bool, own: Mapping[str, OwnMetric]) -> Tally:
        judge, seatings = luck.luck_judge(adjust_luck, self.bots), len(self.seatings)
        versions = "".join(f", {name} {lab.version_of(name, one)}" for name, one in own.items())
        experiment = _WithMetrics(
            self.contests,
            SeatResults(self.seatings, SeatResults.key + versions),
            log=bool(own),
            luck_judge=judge,
            unfinished_rows=[self.players],
            metrics=own,
        )
        older = replace(experiment, measure=SeatWins())  # some stored folders hold no places
        widest = functools.partial(widest_seat, self.players, seatings=seatings)
        is_older = not own and lab.has_played(older)
        return lab.tally(older if is_older else experiment, size, widest, seatings)

    def means(self, tally: Tally, names: Sequence[str]) -> Rows:
        size = 3 * (1 + self.players)
        firsts = range(len(tally.sums) - size * len(names), len(tally.sums), size)
        return [
            {"bot": self.name, "players": self.players, "metric": name} | row
            for name, first in zip(names, firsts, strict=True)
            for row in own_metrics.means(tally, first, self.players)
        ]

    def by_bot(self, tally: Tally) -> Rows:
        rows = []
        places = itertools.product(enumerate(self.bots), range(self.players))
        for row, ((number, bot), seat) in zip(itertools.count(2 * self.players + 2, 2), places):
            games = sum(seating[seat] == number for seating in self.seatings)
            share = tally.estimate(row, whole_win(self.players) * games)
            rows.append(
                {"bot": str(bot), "seat": seat, "games": games * tally.deals}
                | {"win_rate": share.value}
                | interval_columns(share.share_bounds())
                | place_columns(tally.estimate(row + 1, 2 * games), self.players)
            )
        return rows


def is_apart(best: Any, worst: Any) -> bool:
    """Whether some seat is shown not to have an even share."""
    even = 1 / best["players"]
    return bool(best["low_adjusted"] > even or worst["high_adjusted"] < even)


def extremes(rows: Sequence[Any]) -> tuple[Any, Any]:
    """The best seat's row, and the worst's."""
    ranked = sorted(rows, key=lambda row: -row["win_rate"])
    return ranked[0], ranked[-1]


def _seat_finding(rows: Sequence[Any], margin: float) -> tuple[str, float]:
    """What one table's rows show, and how far a rate must move for that to change."""
    fair, within, (best, worst) = 1 / len(rows), wording.margin(margin), extremes(rows)
    gaps = [(row["low_adjusted"] - fair, row["high_adjusted"] - fair) for row in rows]
    furthest = max(max(-low, high) for low, high in gaps)
    top, bottom = (wording.share_with_interval(row, "win_rate") for row in (best, worst))
    first, last = ORDINALS[best["seat"]], ORDINALS[worst["seat"]]
    if not is_apart(best, worst):
        shares = f"The {first} seat wins most, {top}, and the {last} least, {bottom}"
        shares += f", against a fair {fair:.1%}"
        if furthest <= margin:
            return f"the seats are fair to within {within}. {shares}", margin - furthest
        finding = f"there are too few games to show either an edge or fairness to within {within}"
        return f"{finding}. {shares}", max(min(map(abs, gaps[0])), margin)
    finding = (
        f"the {first} seat is best, winning {top}, and the {last} is worst, winning {bottom}, "
        f"against a fair {fair:.1%}"
    )
    if gaps[0][0] > 0 or gaps[0][1] < 0:
        finding += f". Going first is {'an advantage' if gaps[0][0] > 0 else 'a disadvantage'}"
        finding += f" of {abs(100 * rows[0]['advantage']):.1f} percentage points"
    clearance = max(best["low_adjusted"] - fair, fair - worst["high_adjusted"])
    if furthest <= margin:
        return f"{finding}. Every seat is within {within} of fair", min(
            clearance, margin - furthest
        )
    return finding, clearance


def _verdict(rows: Rows, who: str, margin: float) -> str:
    first, (finding, clearance) = rows[0], _seat_finding(rows, margin)
    if endless := wording.endless(who, first["unfinished"], first["games"]):
        return endless
    note = wording.unfinished_note(first["unfinished"], first["games"], clearance)
    line = f"With {who} {finding}."
    return (f"{note} {line}" if note.startswith("Warning") else f"{line} {note}").strip()


def _means_in_words(rows: Rows, who: str) -> Iterator[str]:
    for name, own in itertools.groupby(rows, lambda row: row["metric"]):
        figures = [
            (
                f"{row['mean']:z.4g} ({row['low']:z.4g} to {row['high']:z.4g})"
                if row["count"]
                else "nothing"
            )
            + ("" if row["seat"] is None else f" for the {ORDINALS[row['seat']]} seat")
            for row in own
        ]
        yield f'With {who}, "{name}" averages {listing(figures, "and")}.'


def _trend(firsts: Rows) -> str:
    ending = [row for row in firsts if not wording.is_endless(row["unfinished"], row["games"])]
    return (
        f"The 1st seat's advantage by bot, in percentage points, with {firsts[0]['players']} "
        f"players: {wording.edges(ending)}."
    ) * (len(ending) > 1)


def _checked_lineup(lineup: object, players: object, bot: object) -> list[Bot]:
    bots = to_bots(checks.one_or_several("lineup", lineup))
    if bot is not None:
        raise InvalidValueError("give bot or lineup, not both")
    if len(bots) not in checks.PLAYER_COUNTS:
        raise InvalidValueError(f"a lineup has a bot for each of 2 to 6 players, not {len(bots)}")
    if players is not None and checks.player_counts(players) != [len(bots)]:
        raise InvalidValueError(f"this lineup makes {len(bots)} players, so leave out players")
    return bots


@public
def first_player_advantage(
    players: int | Iterable[int] | None = None,
    *,
    bot: BotLike | Sequence[BotLike] | None = None,
    lineup: Sequence[BotLike] | None = None,
    games: int | None = None,
    precision: float | None = None,
    margin: float = 0.01,
    metrics: Mapping[str, OwnMetric] | None = None,
    adjust_luck: bool = False,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Each seat's share of wins when one bot plays them all; with a list, for each bot in turn.

    It plays `games` for each bot and number of players, or enough for every 95% interval to reach
    at most `precision` either way. By default, each seat is printed to within 0.6 percentage
    points. The seats are called fair only if all their
    intervals lie within `margin` of an equal share. `adjust_luck` takes the luck of the cards out
    of each game, which narrows the intervals of a slow, strong bot for little extra time. `place`
    is the seat's average finishing place.

    A `lineup`, in the place of `bot`, is a table of unequal players. Every seating of them plays
    each deal, and `details["lineup"]` has how each does in each seat.

    `metrics` are your own, as in `compare`. `details["metrics"]` has their means.
    """
    study_size(games, precision, 1)  # any refusal comes before the folder
    if lineup is None:
        counts = counts_for(players, rules)
        bots = to_bots(checks.at_least_one("bot", bot_or_default(bot, [rules], counts, out)))
    else:
        bots = _checked_lineup(lineup, players, bot)
        counts = [len(bots)]
    adjust_luck = checks.boolean("adjust_luck", adjust_luck)
    margin = checks.number("margin", margin, 0, 0.5)
    own, groups, means = checked_metrics(metrics), list[Rows](), Rows()
    verdict, details = [], {}
    with Lab("first_player_advantage", bots, rules, seed, workers, progress, out, executor) as lab:
        if lineup is None:
            named = itertools.product(zip(wording.distinct_names(bots), bots, strict=True), counts)
            tables = [_Table(name, lab.rules, [one] * count) for (name, one), count in named]
        else:
            tables = [_Table(listing(bots, "and"), lab.rules, bots)]
        comparisons = sum(1 if table.players == 2 else table.players for table in tables)
        for table in tables:
            quick = QUICK_GAMES * all(map(is_quick, table.bots))
            enough = max(quick, games_to_settle(_REACH, table.players, comparisons))
            tally = table.play(lab, study_size(games, precision, enough), adjust_luck, own)
            rows = seat_rows(tally, table.players, comparisons, len(table.seatings))
            groups.append([{"bot": table.name} | row for row in rows])
            who = f"{table.players} {table.name} players"
            who = who if lineup is None else f"{table.name} in every seating"
            verdict.append(_verdict(rows, who, margin))
            means += (own_rows := table.means(tally, list(own)))
            verdict += _means_in_words(own_rows, who)
            if len(table.seatings) > 1:
                details["lineup"] = wording.tidy(table.by_bot(tally))
    if means:
        details["metrics"] = wording.tidy(means).astype({"seat": "Int64"})
    if len(tables) > len(counts):
        verdict += [_trend([rows[0] for rows in groups if len(rows) == count]) for count in counts]
    verdict += [wording.correction(comparisons), luck.NOTE if adjust_luck else ""]
    return lab.report(
        "First-player advantage",
        wording.tidy(row for rows in groups for row in rows),
        verdict,
        Chart("seats" if len(tables) == len(counts) else "ladder", "win_rate", "bot", _PRINTED),
        details=details,
    )
