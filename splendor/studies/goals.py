"""What a designer wants of a game, and the games that measure it."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from splendor._core import whole_win
from splendor.batch.jobs import Contest, Played
from splendor.bots.base import Bot
from splendor.engine.records import is_unfinished
from splendor.errors import InvalidValueError
from splendor.games.spec import SHARE
from splendor.rules.rules import Rules
from splendor.studies import own_metrics, wording
from splendor.studies.comparison import SEAT_METRICS, by_seat, metrics_for
from splendor.studies.lab import Experiment, Lab
from splendor.studies.own_metrics import Observed, OwnMetric
from splendor.studies.plans import PLANS, held_to
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import NOTHING_YET, Bounds, Estimate, Tally, within

SEAT_GAP, UNFINISHED = "seat_gap", "unfinished"
PLAN_GOALS = {f"{plan.replace(' ', '_')}_plan": plan for plan in PLANS}
MET, MISSED, UNCLEAR = "met", "missed", "unclear"
_ROWS = 4  # for a quantity: its value, whether it has one, and if it is below 0 or above 1


class Table(NamedTuple):
    """One kind of game to play: free play, or a seat that is held to a plan against it."""

    players: int
    plan: str = ""

    @property
    def games_per_deal(self) -> int:
        return self.players if self.plan else 1


class Figure(NamedTuple):
    """A quantity's mean, over the games in which it has a value."""

    estimate: Estimate
    step: float  # the size of an event that may not have been seen yet
    possible: Bounds

    @property
    def error_variance(self) -> float:
        _, variance, deals, _ = self.estimate
        return (variance + 2 * self.step**2 / deals) / deals

    def bounds(self, alpha: float) -> Bounds:
        if math.isnan(self.estimate.value):
            return math.nan, math.nan
        if self.possible == (0, 1):
            return self.estimate.share_bounds(alpha)
        return within(self.estimate.bounds(alpha, step=self.step), self.possible)


Figures = Mapping[str, Figure]  # by quantity


class Goal(NamedTuple):
    name: str
    players: int
    low: float
    high: float

    @property
    def table(self) -> Table:
        return Table(self.players, PLAN_GOALS.get(self.name, ""))

    @property
    def quantities(self) -> list[str]:
        """The gap is the largest of the differences between two seats, which are plain means."""
        if self.name != SEAT_GAP:
            return [self.name]
        return list(_pairs(self.players))

    def value(self, figures: Figures) -> float:
        values = [figures[name].estimate.value for name in self.quantities]
        return max(map(abs, values)) if self.name == SEAT_GAP else values[0]

    def bounds(self, figures: Figures, alpha: float) -> Bounds:
        if self.name != SEAT_GAP:
            return figures[self.name].bounds(alpha)
        # The truly widest pair alone must keep its upper bound, but any pair could lift the lower.
        pairs = [figures[name] for name in self.quantities]
        lows = (one.bounds(alpha / len(pairs)) for one in pairs)
        return (
            max(max(0.0, low, -high) for low, high in lows),
            max(abs(end) for one in pairs for end in one.bounds(alpha)),
        )

    def verdict(self, figures: Figures, alpha: float) -> str:
        low, high = self.bounds(figures, alpha)
        if self.low <= low and high <= self.high:
            return MET
        return UNCLEAR if low <= self.high and high >= self.low else MISSED


def _pairs(players: int) -> dict[str, tuple[int, int]]:
    return {f"{SEAT_GAP} {a} {b}": (a, b) for a, b in itertools.combinations(range(players), 2)}


def shares_of(rules: Rules, players: int) -> list[str]:
    """The goals that are fractions of the games."""
    metrics = metrics_for(rules, players)
    return [SEAT_GAP, *PLAN_GOALS, *(name for name in metrics if metrics[name].unit == SHARE)]


def _own_goals(own: Iterable[str], players: int) -> dict[str, tuple[str, int | None]]:
    """For each goal that a user's metric gives: the metric, and any seat."""
    seats = {by_seat(name, seat): (name, seat) for name in own for seat in range(players)}
    return {**seats, **{name: (name, None) for name in own}}


def _own_values(name: str, observed: Observed, seat: int | None) -> tuple[Array, Array]:
    """By game, the value and whether it has one. A metric by seat has the mean of its seats."""
    if seat is not None and not observed.is_by_seat:
        raise InvalidValueError(f"the goal {name} needs a metric that gives a value for each seat")
    slots = slice(None) if seat is None else slice(1 + seat, 2 + seat)
    counts = (1 - observed.missing[slots]).sum(axis=0)
    return observed.values[slots].sum(axis=0) // np.maximum(1, counts), np.minimum(1, counts)


def _checked_range(name: str, value: Any, possible: Bounds) -> Bounds:
    ends = [value.start, value.stop - 1] if isinstance(value, range) else value
    ends = checks.one_or_several(f"the goal {name}", checks.by_label(name, ends))
    if len(ends) != 2 or all(end is None for end in ends):
        raise InvalidValueError(
            f"the goal {name} must be the least and the most that will do, as in (0, 0.02), "
            f"not {checks.show(value)}"
        )
    low, high = (
        open_end if end is None else checks.number(f"an end of {name}", end, -math.inf, math.inf)
        for end, open_end in zip(ends, (-math.inf, math.inf), strict=True)
    )
    if low == high:
        raise InvalidValueError(
            f"the goal {name} needs some room, since no games can show a mean of exactly {low:g}"
        )
    if low > high:
        raise InvalidValueError(f"the goal {name} has nothing in it: {low:g} is above {high:g}")
    if low >= possible[1] or high <= possible[0]:
        kind = "a fraction from 0 to 1, as 0.3 is 30%" if possible[1] == 1 else "never negative"
        raise InvalidValueError(
            f"the goal {name} has nothing in it from {low:g} to {high:g}: it is {kind}"
        )
    return low, high


def checked_goals(
    want: object, rules: Rules, counts: Sequence[int], own: Mapping[str, OwnMetric]
) -> list[Goal]:
    """A goal holds at each number of players that has it, unless it maps some to their ranges."""
    built_in = [SEAT_GAP, *metrics_for(rules, max(counts)), *PLAN_GOALS]
    if taken := [name for name in own if name in (*built_in, "win_rate")]:
        raise InvalidValueError(f"{taken[0]!r} is one of the built-in goals; rename your metric")
    goals: dict[tuple[str, int], Goal] = {}
    mine = _own_goals(own, max(counts))
    for given, ranges in wording.named("want", want, "{'rounds': (22, 24)}").items():
        spelt = "_".join(given.replace("-", " ").replace("colors", "colours").split())
        name = given if given in mine else checks.one_of("goal", spelt, [*built_in, *own])
        is_share = name in shares_of(rules, max(counts))
        possible = (-math.inf, math.inf) if name in mine else (0, 1 if is_share else math.inf)
        seat = SEAT_METRICS.index(name) if name in SEAT_METRICS else mine.get(name, (0, 0))[1]
        having = [count for count in counts if count > (seat or 0)]
        by_count = ranges if isinstance(ranges, Mapping) else dict.fromkeys(having, ranges)
        for count, ends in (by_count or {having[0]: ranges}).items():
            if count not in having:
                raise InvalidValueError(
                    f"the goal {name} is for {checks.show(count)} players, who do not play or "
                    "have no such seat"
                )
            if (name, count) in goals:
                raise InvalidValueError(f"the goal {name} is given twice")
            goals[name, count] = Goal(name, int(count), *_checked_range(name, ends, possible))
    return list(goals.values())


@dataclass(frozen=True)
class _Quantities:
    """For one design. A quantity is zero in a game in which it has no value."""

    rules: Rules
    table: Table
    names: tuple[str, ...]
    own: Mapping[str, OwnMetric]
    key: str

    def __call__(self, played: Sequence[Played], own: Sequence[Observed] = ()) -> Array:
        results, observed = played[0].results, dict(zip(self.own, own, strict=True))
        metrics, wins = metrics_for(self.rules, self.table.players), results["win_parts"]
        pairs, mine, rows = _pairs(self.table.players), _own_goals(self.own, len(wins.T)), []
        for name in self.names:
            has_value, unit = np.ones(len(results), "i8"), 1
            if name in mine:
                (metric, seat), unit = mine[name], own_metrics.UNIT
                value, has_value = _own_values(name, observed[metric], seat)
            elif self.table.plan:
                value = np.sum([one.wins()[:, seat] for seat, one in enumerate(played)], 0, "i8")
            elif name in pairs:
                value = wins[:, pairs[name][0]].astype("i8") - wins[:, pairs[name][1]]
            else:
                if name not in (*SEAT_METRICS, UNFINISHED):
                    has_value -= is_unfinished(results)
                value = metrics[name].of_game(results) * has_value
            rows += [value, has_value, (value < 0).astype("i8"), (value > unit).astype("i8")]
        return np.array(rows)


@dataclass(frozen=True)
class _Designs(Experiment):
    measure: _Quantities

    def observe(self, seed: int, deals: range, play: Callable[[Contest, range], Played]) -> Array:
        rows, width = [], self.measure.table.games_per_deal
        for first in range(0, len(self.contests), width):
            played = [play(contest, deals) for contest in self.contests[first : first + width]]
            own = own_metrics.observe_slots(
                self.measure.own, self.contests[first], seed, deals, played[0]
            )
            rows.append(self.measure(played, own))
        return np.concatenate(rows)


class Bench:
    """Plays designs for the quantities of some goals, and counts the games."""

    def __init__(
        self, lab: Lab, bot: Bot, goals: Iterable[Goal], own: Mapping[str, OwnMetric]
    ) -> None:
        self.goals, self.games = list(goals), 0
        self._lab, self._bot, self._stages = lab, bot, itertools.count(1)
        self._measures: dict[Table, _Quantities] = {}
        for table in dict.fromkeys(goal.table for goal in self.goals):
            names = [name for goal in self.goals if goal.table == table for name in goal.quantities]
            mine = _own_goals(own, table.players)
            used = {mine[name][0]: own[mine[name][0]] for name in names if name in mine}
            versions = [lab.version_of(name, metric) for name, metric in used.items()]
            key = f"goals {names} {versions}"
            self._measures[table] = _Quantities(lab.rules, table, tuple(names), used, key)
        self._shares = shares_of(lab.rules, max(goal.players for goal in self.goals))

    def experiment(self, table: Table, designs: Sequence[Rules]) -> Experiment:
        """On deals that no other has."""
        contests = [self._lab.self_play(self._bot, table.players, rules) for rules in designs]
        if table.plan:
            held = held_to(self._bot, table.plan)
            contests = [
                one.with_bot(seat, held) for one in contests for seat in range(table.players)
            ]
        measure = self._measures[table]
        return _Designs(contests, measure, next(self._stages), log=bool(measure.own))

    def extend(self, experiment: Experiment, tally: Tally, deals: int) -> Tally:
        self.games += (deals - tally.deals) * experiment.games_per_deal
        return self._lab.extend(experiment, tally, deals)

    def play(self, table: Table, designs: Sequence[Rules], deals: int) -> list[Tally]:
        """A tally for each design."""
        tally = self.extend(self.experiment(table, designs), NOTHING_YET, deals)
        size = len(tally.sums) // len(designs)
        parts = (slice(at, at + size) for at in range(0, len(tally.sums), size))
        return [Tally(deals, tally.sums[part], tally.squares[part]) for part in parts]

    def figures(self, table: Table, tally: Tally) -> Figures:
        measure, figures = self._measures[table], {}
        mine = _own_goals(measure.own, table.players)
        for row, name in zip(itertools.count(0, _ROWS), measure.names):
            total, count, below, above = tally.sums[row : row + _ROWS]
            is_pair, is_own = name in _pairs(table.players), name in mine
            is_wins = is_pair or table.plan or name in SEAT_METRICS
            per = (
                own_metrics.UNIT
                if is_own
                else whole_win(table.players) * table.games_per_deal
                if is_wins
                else 1
            )
            estimate = Tally(count, [total], [tally.squares[row]]).estimate(0, per)
            if is_own:  # its unit and its limits are known only from the values that it gave
                step = math.sqrt(estimate.variance) or 1
                possible = (-math.inf if below else 0, math.inf if below or above else 1)
            else:
                step, possible = 1, (-1 if is_pair else 0, 1 if is_pair else math.inf)
            figures[name] = Figure(estimate, step, (0, 1) if name in self._shares else possible)
        return figures
