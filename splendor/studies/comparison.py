"""Variants and their base at one table, measured on the same deals."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from splendor._core import whole_win
from splendor.batch.jobs import Contest, Played
from splendor.engine.records import is_unfinished
from splendor.errors import InvalidValueError
from splendor.games.spec import SHARE, Metric
from splendor.rules.rules import Rules
from splendor.studies import luck, own_metrics
from splendor.studies.items import measures_of
from splendor.studies.lab import Experiment, Lab, Size
from splendor.studies.own_metrics import Observed, OwnMetric
from splendor.util.arrays import Array
from splendor.util.statistics import Estimate, Tally, effect_columns, half_width, pairing_saved
from splendor.util.words import ORDINALS


def by_seat(metric: str, seat: int) -> str:
    return f"{('first', 'second', 'third', 'fourth', 'fifth', 'sixth')[seat]}_seat_{metric}"


SEAT_METRICS = tuple(by_seat("win_rate", seat) for seat in range(len(ORDINALS)))


def _seat_metric(seat: int) -> Metric:
    subject = f"the {ORDINALS[seat]} seat's win rate"
    return Metric(subject, SHARE, lambda results: results["win_parts"][:, seat])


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


class _Pair(NamedTuple):
    """The rows of a tally for a figure that some games lack, in the base and in a variant."""

    base: int  # zero where it is missing
    own: int
    difference: int
    base_missing: int
    own_missing: int
    missing_difference: int
    own_alone: int  # where the base's is missing
    base_alone: int

    @staticmethod
    def rows(base: Observed, own: Observed, players: int) -> Array:
        (x, no_x), (y, no_y) = base.in_all_slots(players), own.in_all_slots(players)
        rows = [x, y, y - x, no_x, no_y, no_y - no_x, y * no_x, x * no_y]
        if not (base.is_by_seat or own.is_by_seat):  # zeros, as where these rows are left out
            for row in rows:
                row[1:] = 0
        return np.stack(rows, axis=1).reshape(-1, x.shape[1])

    def estimates(self, tally: Tally, per: int) -> tuple[Estimate, ...]:
        """Each side's mean over the games that have it, and the difference: the delta method."""
        deals, sums, squares = tally.deals, tally.sums, tally.squares
        base = tally.finished(self.base_missing).estimate(self.base)
        own = tally.finished(self.own_missing).estimate(self.own)

        def product(first: int, second: int, difference: int) -> float:
            return (squares[first] + squares[second] - squares[difference]) / 2

        both = deals - sums[self.base_missing] - sums[self.own_missing] + product(*self[3:6])
        shared = (
            product(*self[:3])
            - base.value * (sums[self.own] - sums[self.own_alone])
            - own.value * (sums[self.base] - sums[self.base_alone])
            + both * base.value * own.value
        )
        variances = [side.variance * deals / side.deals for side in (base, own)]
        variances.append(max(0.0, sum(variances) - 2 * shared * deals / (base.deals * own.deals)))
        values = base.value, own.value, own.value - base.value
        return tuple(
            Estimate(value / per, variance / per**2, deals)
            for value, variance in zip(values, variances, strict=True)
        )


@dataclass(frozen=True)
class _Metrics:
    """The base's metrics; then for each variant its own, and their differences from the base's.

    Those between the win rates and `unfinished` are zero in an unfinished game. At the end stand,
    for each variant, its metrics where the base's game is unfinished, and the reverse. Then,
    only where a user's metric has gaps or goes by seat, come `_Pair.rows` for each variant, metric
    and slot.
    """

    sides: Sequence[Rules]
    names: Sequence[str]
    own: Mapping[str, OwnMetric]
    key: str

    def __call__(self, played: Sequence[Played], own: Sequence[Sequence[Observed]] = ()) -> Array:
        observed = []
        for rules, one, further in zip(self.sides, played, own, strict=True):
            metrics = metrics_for(rules, one.results.shape[1])
            rows = np.array([metrics[name].of_game(one.results) for name in self.names], "i8")
            if one.luck is not None:
                rows[: one.luck.shape[1]] -= one.luck.T
            rows[one.results.shape[1] : -1] *= 1 - rows[-1]
            observed.append(np.vstack([rows, *(metric.values[0] for metric in further)]))
        base, *variants = observed
        last = len(self.names) - 1
        pairs = [part for own in variants for part in (own, own - base)]
        lone = [a[:last] * b[last] for own in variants for a, b in ((own, base), (base, own))]
        if all(metric.is_plain for side in own for metric in side):
            return np.concatenate([base, *pairs, *lone])
        players = played[0].results.shape[1]
        gaps = [
            _Pair.rows(*both, players)
            for side in own[1:]
            for both in zip(own[0], side, strict=True)
        ]
        return np.concatenate([base, *pairs, *lone, *gaps])


@dataclass(frozen=True)
class _AgainstBase(Experiment):
    measure: _Metrics

    def observe(self, seed: int, deals: range, play: Callable[[Contest, range], Played]) -> Array:
        played, own = [], []
        for contest in self.contests:
            one = play(contest, deals)
            own.append(own_metrics.observe_slots(self.measure.own, contest, seed, deals, one))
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
        if taken := [name for name in own if name in (*self._names, "win_rate")]:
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
        return (
            math.inf if tally.is_adjusted else math.ceil(moved / (2 * whole_win(self.players) ** 2))
        )

    def _most(self, name: str, variant: int) -> float:
        """The largest difference that is possible."""
        if self.words[name][1] == SHARE:
            return 1
        sides = [(self._metrics[at].get(name), self._contests[at].rules) for at in (0, variant + 1)]
        return max(
            metric.most(rules, self.players) if metric and metric.most else math.inf
            for metric, rules in sides
        )

    def _first_gap_row(self, variant: int, metric: int) -> int:
        variants, size = len(self.same), len(self.words)
        earlier = (2 * variants + 1) * size + 2 * variants * (len(self._names) - 1)
        slots = (variant * len(self._own) + metric) * (1 + self.players)
        return earlier + slots * len(_Pair._fields)

    def _figures(self, tally: Tally, variant: int) -> Iterator[tuple[str, str, _Pair]]:
        """Each row's name and its metric's, and where it lies in a tally that has all its rows."""
        size, last, width = len(self.words), len(self._names) - 1, len(_Pair._fields)
        blocks = 0, (2 * variant + 1) * size, (2 * variant + 2) * size
        for at, name in enumerate(self.words):
            values = [block + at for block in blocks]
            if name not in self._own:
                lone = (2 * len(self.same) + 1) * size + 2 * variant * last + at
                yield (
                    name,
                    name,
                    _Pair._make([*values, *(one + last for one in blocks), lone, lone + last]),
                )
                continue
            first = self._first_gap_row(variant, at - last - 1)
            whole, *seats = (
                _Pair(*range(first + slot * width, first + (slot + 1) * width))
                for slot in range(1 + self.players)
            )
            if any(tally.squares[seats[0].base : seats[-1].base_alone]):
                yield from ((by_seat(name, seat), name, pair) for seat, pair in enumerate(seats))
            else:
                yield name, name, _Pair._make([*values, *whole[3:]])

    def _padded(self, tally: Tally) -> Tally:
        zeros = [0] * self._first_gap_row(len(self.same), 0)
        return replace(tally + Tally(0, zeros, zeros), is_adjusted=tally.is_adjusted)

    def words_in(self, tally: Tally) -> dict[str, tuple[str, str]]:
        """The subject and the unit of each row, now that it is known which metrics go by seat."""
        figures = self._figures(self._padded(tally), 0)
        return {name: self.words.get(name, (f'"{name}"', "")) for name, *_ in figures}

    def rows(self, tally: Tally, variant: int, comparisons: int) -> list[dict[str, Any]]:
        tally, rows, unfinished = self._padded(tally), [], len(self._names) - 1
        own_at = (2 * variant + 1) * len(self.words)
        for at, (name, metric, pair) in enumerate(self._figures(tally, variant)):
            is_own = metric in self._own
            per = (
                whole_win(self.players) if at < self.players else own_metrics.UNIT if is_own else 1
            )
            base, own, difference = (tally.estimate(row, per) for row in pair[:3])
            lacking = max(tally.sums[pair.base_missing], tally.sums[pair.own_missing])
            is_partial = lacking and at >= self.players and at != unfinished
            if is_partial:
                base, own, difference = pair.estimates(tally, per)
            # A user's metric has no known unit, so its own spread stands in for one.
            spread = math.sqrt(max(base.variance, own.variance)) if is_own else 1
            spread *= (
                tally.deals / max(1, tally.deals - lacking) if is_partial and not is_own else 1
            )
            step, most = 0 if self.same[variant] else spread or 1, self._most(metric, variant)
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
