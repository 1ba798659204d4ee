"""Variants and their base at one table, measured on the same deals."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import WHOLE_WIN
from splendor.batch.jobs import Contest, Played
from splendor.engine.records import is_unfinished
from splendor.errors import InvalidValueError
from splendor.games.spec import SHARE, Metric
from splendor.rules.rules import Rules
from splendor.studies import luck, own_metrics
from splendor.studies.items import measures_of
from splendor.studies.lab import Experiment, Lab, Size
from splendor.studies.own_metrics import OwnMetric
from splendor.util.arrays import Array
from splendor.util.statistics import Estimate, Tally, effect_columns, half_width, pairing_saved
from splendor.util.words import ORDINALS

SEAT_METRICS = tuple(f"{seat}_seat_win_rate" for seat in ("first", "second", "third", "fourth"))


def _seat_metric(seat: int) -> Metric:
    subject = f"the {ORDINALS[seat]} seat's win rate"
    return Metric(subject, SHARE, lambda results: results["twelfths"][:, seat])


def metrics_for(rules: Rules, players: int) -> dict[str, Metric]:
    length = Metric(
        "the length of a game",
        " rounds",
        lambda results: results["rounds"][:, 0],
        lambda rules, players: rules.max_rounds,
    )
    return {
        **{name: _seat_metric(seat) for seat, name in enumerate(SEAT_METRICS[:players])},
        "rounds": length,
        **measures_of(rules).metrics,
        "unfinished": Metric("the rate of unfinished games", SHARE, is_unfinished),
    }


def shared_metrics(sides: Sequence[Rules], players: int) -> list[str]:
    first, *others = (metrics_for(rules, players) for rules in sides)
    return [name for name in first if all(name in metrics for metrics in others)]


@dataclass(frozen=True)
class _Metrics:
    """The base's metrics; then for each variant its own, and their differences from the base's.

    Those between the win rates and `unfinished` are zero in an unfinished game. At the end stand,
    for each variant, its metrics where the base's game is unfinished, and the reverse.
    """

    sides: Sequence[Rules]
    names: Sequence[str]
    own: Mapping[str, OwnMetric]
    key: str

    def __call__(self, played: Sequence[Played], own: Sequence[Sequence[Array]] = ()) -> Array:
        observed = []
        for rules, one, further in zip(self.sides, played, own, strict=True):
            metrics = metrics_for(rules, one.results.shape[1])
            rows = np.array([metrics[name].of_game(one.results) for name in self.names], "i8")
            if one.luck is not None:
                rows[: one.luck.shape[1]] -= one.luck.T
            rows[one.results.shape[1] : -1] *= 1 - rows[-1]
            observed.append(np.vstack([rows, *further]))
        base, *variants = observed
        last = len(self.names) - 1
        pairs = [part for own in variants for part in (own, own - base)]
        lone = [a[:last] * b[last] for own in variants for a, b in ((own, base), (base, own))]
        return np.concatenate([base, *pairs, *lone])


@dataclass(frozen=True)
class _AgainstBase(Experiment):
    measure: _Metrics

    def observe(self, seed: int, deals: range, play: Callable[[Contest, range], Played]) -> Array:
        played, own = [], []
        for contest in self.contests:
            one = play(contest, deals)
            own.append(own_metrics.observe(self.measure.own, contest, seed, deals, one))
            played.append(one._replace(events=one.events[:0].copy()))
        return self.measure(played, own)


class Comparison:
    """`contests` start with the base's. `same` says which variants are the same game as it."""

    def __init__(
        self, contests: Sequence[Contest], own: Mapping[str, OwnMetric], same: Sequence[bool]
    ) -> None:
        self.same, self._contests, self._own, self.players = (
            same,
            contests,
            own,
            contests[0].players,
        )
        self._metrics = [metrics_for(contest.rules, contest.players) for contest in contests]
        self._names = shared_metrics([contest.rules for contest in contests], self.players)
        if taken := [name for name in own if name in self._names]:
            raise InvalidValueError(f"{taken[0]!r} is one of the built-in metrics; rename yours")
        self.words = {name: self._metrics[0][name][:2] for name in self._names}
        self.words |= {name: (f'"{name}"', "") for name in own}

    def play(self, lab: Lab, size: Size, adjust_luck: bool) -> Tally:
        def widest(tally: Tally) -> float:
            variants = (self.rows(tally, number, 1) for number in range(len(self.same)))
            seats = [row for rows in variants for row in rows[: self.players]]
            return max(half_width((row["low"], row["high"])) for row in seats)

        versions = (f", {name} {lab.version_of(name, own)}" for name, own in self._own.items())
        key = "_against_base" + "".join(versions)
        experiment = _AgainstBase(
            self._contests,
            _Metrics([contest.rules for contest in self._contests], self._names, self._own, key),
            log=bool(self._own),
            luck_judge=luck.luck_judge(adjust_luck, self._contests[0].bots),
            unfinished_rows=[
                block * len(self.words) + len(self._names) - 1
                for block in (0, *range(1, 2 * len(self.same), 2))
            ],
        )
        return lab.tally(experiment, size, widest)

    def _squares(self, tally: Tally, variant: int) -> Sequence[int]:
        first = (2 * variant + 2) * len(self.words)
        return tally.squares[first : first + len(self.words)]

    def is_tested(self, tally: Tally, variant: int) -> bool:
        """Whether any game ended otherwise. Luck may differ even where the games do not."""
        return any(self._squares(tally, variant)[self.players * tally.is_adjusted :])

    def winners_changed(self, tally: Tally, variant: int) -> float:
        """In about how many games. Each takes a whole win from one seat to another."""
        moved = sum(self._squares(tally, variant)[: self.players])
        return math.inf if tally.is_adjusted else math.ceil(moved / (2 * WHOLE_WIN**2))

    def _most(self, name: str, variant: int) -> float:
        """The largest difference that is possible."""
        if self.words[name][1] == SHARE:
            return 1
        sides = [(self._metrics[at].get(name), self._contests[at].rules) for at in (0, variant + 1)]
        return max(
            metric.most(rules, self.players) if metric and metric.most else math.inf
            for metric, rules in sides
        )

    def _among_finished(self, tally: Tally, variant: int, at: int) -> tuple[Estimate, ...]:
        """Each side's mean over its own finished games, and the difference: the delta method."""
        size, last, deals = len(self.words), len(self._names) - 1, tally.deals
        own_at, sums, squares = (2 * variant + 1) * size, tally.sums, tally.squares
        base, own = (tally.finished(first + last).estimate(first + at) for first in (0, own_at))

        def product(row: int) -> float:
            """Summed over the deals, of the two sides' rows."""
            return (squares[row] + squares[own_at + row] - squares[own_at + size + row]) / 2

        lone_at = (2 * len(self.same) + 1) * size + 2 * variant * last + at
        own_sum, base_sum = sums[own_at + at] - sums[lone_at], sums[at] - sums[lone_at + last]
        both = deals - sums[last] - sums[own_at + last] + product(last)
        shared = (
            product(at)
            - base.value * own_sum
            - own.value * base_sum
            + both * base.value * own.value
        )
        base, own, covariance = (
            base._replace(variance=base.variance * deals / base.deals, deals=deals),
            own._replace(variance=own.variance * deals / own.deals, deals=deals),
            shared * deals / (base.deals * own.deals),
        )
        variance = max(0.0, base.variance + own.variance - 2 * covariance)
        return base, own, Estimate(own.value - base.value, variance, deals)

    def rows(self, tally: Tally, variant: int, comparisons: int) -> list[dict[str, Any]]:
        size, rows, unfinished = len(self.words), [], len(self._names) - 1
        own_at = (2 * variant + 1) * size
        for at, name in enumerate(self.words):
            per = WHOLE_WIN if at < self.players else own_metrics.UNIT if name in self._own else 1
            base, own, difference = (
                tally.estimate(at + offset, per) for offset in (0, own_at, own_at + size)
            )
            stalled = max(tally.sums[unfinished], tally.sums[own_at + unfinished])
            is_partial = stalled and self.players <= at < unfinished
            if is_partial:
                base, own, difference = self._among_finished(tally, variant, at)
            # A user's metric has no known unit, so its own spread stands in for one.
            spread = math.sqrt(max(base.variance, own.variance)) if name in self._own else 1
            spread *= tally.deals / max(1, tally.deals - stalled) if is_partial else 1
            step, most = 0 if self.same[variant] else spread or 1, self._most(name, variant)
            rows.append(
                {"players": self.players, "metric": name}
                | effect_columns("difference", difference, comparisons, step=step, most=most)
                | {"base": base.value, "value": own.value, "games": tally.deals}
                | {"pairing_saved": pairing_saved(difference, base, own)}
                | {"unfinished": tally.sums[own_at + unfinished]}
                | {"base_unfinished": tally.sums[unfinished]}
                | {"tested": self.is_tested(tally, variant)}
            )
        return rows
