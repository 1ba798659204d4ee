"""The search for the smallest change that meets some goals, in as few games as it can.

A surrogate for each quantity gives every design's chance of passing a confirmation. Each round
plays the designs with the best chance for their size and cost, for just enough games to learn.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from splendor.studies.design_space import Design, Space
from splendor.studies.goals import SEAT_GAP, Bench, Figures, Goal, Table
from splendor.studies.lab import only_trying
from splendor.studies.surrogate import Surrogate
from splendor.util.arrays import Array
from splendor.util.statistics import NOTHING_YET, Bounds, Tally

_SMALLEST, _NEIGHBOURS, _PARENTS = 1500, 500, 24  # designs that are weighed in each round
_FIRST_DEALS = 400
_MOST_DEALS = 1 / 7  # for one design: of a confirmation's, times the odds at which it is sure
_BATCH = 4  # of designs that have only their first deals
_MOST_ROUNDS = 150
_SIZE_WEIGHT = 0.7  # in log odds: one more thing changed must double the chance
_COST_WEIGHT = 0.5
_ROUGHNESS = 0.07  # a value far from its goal is only a guide, good to this share of the distance
# The chance that a surrogate is much too sure of a design that has had few games, and by how much.
_WRONG, _WRONG_BY = 0.2, 4
_SETTLED = 0.95  # a table with this chance needs no more games
_HOPELESS, _WORTH_A_TRY = 0.03, 0.15
_PATIENCE = 1 / 64  # of the budget, spent before it gives up or settles for what it has


def _log_within(mean: Array, spread: Array, bounds: Bounds, reach: float) -> Array:
    """The log chance of lying `reach` inside the bounds.

    It uses the logistic curve nearest to the normal one, which has a closed form.
    """
    low, high = bounds
    reach = min(reach, 0.45 * (high - low))
    above, below = 1.7 * (mean - low - reach) / spread, 1.7 * (high - reach - mean) / spread
    narrowness = np.log(-np.expm1(-above - below))
    chance: Array = narrowness - np.logaddexp(0, -above) - np.logaddexp(0, -below)
    return chance


class _Model(NamedTuple):
    surrogate: Surrogate
    designs: list[Design]  # that it was fitted to
    unit: float  # the variance of one deal
    possible: Bounds


class Outlook(NamedTuple):
    """Arrays by design, and by table and design."""

    designs: list[Design]
    sizes: Array
    misses: Array  # how far it seems to lie from the goals, in spreads of one game
    by_table: Array  # the log chance of passing there
    deals: Array  # enough to learn more there
    played: Array  # the deals so far

    @property
    def chances(self) -> Array:
        chances: Array = np.exp(self.by_table.sum(axis=0))
        return chances

    @property
    def merits(self) -> Array:
        """Rounded, so that the last bit of a CPU's arithmetic does not choose."""
        merits: Array = (self.by_table.sum(axis=0) - _SIZE_WEIGHT * self.sizes).round(6)
        return merits


class Choice(NamedTuple):
    design: Design
    chance: float
    others: list[Design]  # the next best that were played


class Search:
    def __init__(self, bench: Bench, space: Space, deals: int, alpha: float, seed: int) -> None:
        """It plans for a confirmation of so many `deals`, with intervals that miss by `alpha`."""
        self._bench, self._space, self.deals = bench, space, deals
        self._errors = NormalDist().inv_cdf(1 - alpha / 2)
        self._first = min(_FIRST_DEALS, max(16, deals // 16))
        self._rng = np.random.default_rng(seed)
        self._tallies: dict[Table, dict[Design, Tally]] = defaultdict(dict)
        self.figures: dict[Table, dict[Design, Figures]] = defaultdict(dict)
        self._surrogates: dict[tuple[Table, str], Surrogate] = {}
        self._models: dict[Table, dict[str, _Model | None]] = defaultdict(dict)
        self._smallest, self._parents = space.smallest(_SMALLEST), [space.start]
        self._impossible: set[Design] = set()
        self._refuted: set[Design] = set()
        self.games = 0

    def deals_played(self, table: Table, design: Design) -> int:
        return self._tallies[table].get(design, NOTHING_YET).deals

    @property
    def tried(self) -> list[Design]:
        return list(dict.fromkeys(one for known in self._tallies.values() for one in known))

    def _learn(self, table: Table, design: Design, tally: Tally) -> None:
        self._tallies[table][design] = tally = self._tallies[table].get(design, NOTHING_YET) + tally
        self.figures[table][design] = self._bench.figures(table, tally)
        self._models[table].clear()

    def refute(self, design: Design, tallies: dict[Table, Tally]) -> None:
        """It failed its confirmation, whose games now join the others."""
        self._refuted.add(design)
        for table, tally in tallies.items():
            self._learn(table, design, tally)

    def _play(self, table: Table, designs: Sequence[Design], deals: int) -> None:
        rules = [self._space.rules_of(one) or self._space.base for one in designs]
        with only_trying():
            tallies = self._bench.play(table, rules, deals)
        self.games += len(designs) * deals * table.games_per_deal
        for design, tally in zip(designs, tallies, strict=True):
            self._learn(table, design, tally)

    def _possible(self, designs: Sequence[Design]) -> Iterator[Design]:
        for design in designs:
            if self._space.rules_of(design) is None:
                self._impossible.add(design)
            else:
                yield design

    def _begin(self) -> None:
        count = 2 * len(self._space.axes) + 4
        spread = self._space.spread(count, self._rng) if self._space.count > count else []
        first = next(self._possible(self._smallest), None)
        if first is None:
            self._space.checked_rules(self._space.start)  # which raises the cause
        designs = dict.fromkeys([first or self._space.start, *(spread or self._smallest)])
        for table in dict.fromkeys(goal.table for goal in self._bench.goals):
            self._play(table, list(self._possible(list(designs))), self._first)

    def _model(self, goal: Goal, name: str) -> _Model | None:
        """None if the quantity has had no value in any game."""
        models, wanted = self._models[goal.table], (goal.low, goal.high)
        if name in models:
            return models[name]
        figures = {design: own[name] for design, own in self.figures[goal.table].items()}
        figures = {k: one for k, one in figures.items() if not math.isnan(one.estimate.value)}
        models[name] = None
        if figures:
            values = np.array([one.estimate.value for one in figures.values()])
            errors = np.array([one.error_variance for one in figures.values()])
            sizes = np.abs(values) if goal.name == SEAT_GAP else values
            distances = np.abs(sizes - np.clip(sizes, *wanted))
            # A rate varies less near its ends, so the designs nearest the goal say by how much.
            units = errors * [self.deals_played(goal.table, design) for design in figures]
            unit = float(np.median(units[distances <= np.quantile(distances, 0.2)]))
            errors += np.square(_ROUGHNESS * (distances - distances.min()))
            surrogate = Surrogate(self._space.groups)
            surrogate = self._surrogates.setdefault((goal.table, name), surrogate)
            surrogate.fit(self._space.features(list(figures)), values, errors, unit)
            lows, highs = zip(*(one.possible for one in figures.values()), strict=True)
            models[name] = _Model(surrogate, list(figures), unit, (min(lows), max(highs)))
        return models[name]

    def _forecast(
        self, goal: Goal, places: dict[Design, int], features: Array, played: Array, is_strict: bool
    ) -> tuple[Array, Array, Array]:
        """The log chance of meeting a goal, the deals that would teach much about it, and the
        expected distance from it."""
        chances, too_even, deals, misses = [], [], [], []
        for name in goal.quantities:
            if (model := self._model(goal, name)) is None:
                return np.full(len(places), -10.0), np.zeros(len(places)), np.zeros(len(places))
            fitted = np.array([places.get(design, -1) for design in model.designs])
            mean, variance = model.surrogate.predict(features, fitted)
            doubted = np.maximum(
                variance, 1 / (1 / (_WRONG_BY**2 * variance) + played / model.unit)
            )
            noise = is_strict * model.unit / self.deals
            spread, reach = np.sqrt(variance + noise), self._errors * math.sqrt(noise)
            low, high = -goal.high if goal.name == SEAT_GAP else goal.low, goal.high
            low = -math.inf if low <= model.possible[0] else low
            high = math.inf if high >= model.possible[1] else high
            trusting = _log_within(mean, spread, (low, high), reach) + math.log1p(-_WRONG)
            doubting = _log_within(mean, np.sqrt(doubted + noise), (low, high), reach)
            chances.append(np.logaddexp(trusting, doubting + math.log(_WRONG)))
            deals.append(model.unit / variance / 2)
            size = np.abs(mean) if goal.name == SEAT_GAP else mean
            misses.append((size - np.clip(size, goal.low, goal.high)) / model.unit**0.5)
            if goal.name == SEAT_GAP and goal.low > 0:
                too_even.append(_log_within(mean, spread, (-goal.low - reach, goal.low + reach), 0))
        chance = np.sum(chances, axis=0)
        if too_even:
            chance += np.log(1e-12 - np.expm1(np.sum(too_even, axis=0)))
        needs = np.array(deals)[np.argmin(chances, axis=0), range(len(places))]
        return chance, needs, np.abs(np.max(misses, axis=0))

    def _outlook(
        self, goals: Sequence[Goal], designs: Sequence[Design], is_strict: bool
    ) -> Outlook:
        out = self._impossible | self._refuted if is_strict else self._impossible
        designs = [one for one in dict.fromkeys(designs) if one not in out]
        places, features = (
            {one: at for at, one in enumerate(designs)},
            self._space.features(designs),
        )
        tables = list(dict.fromkeys(goal.table for goal in goals))
        by_table, deals, played, misses = np.zeros((4, len(tables), len(designs)))
        for row, table in enumerate(tables):
            for design, tally in self._tallies[table].items():
                if design in places:
                    played[row, places[design]] = tally.deals
            own = (goal for goal in goals if goal.table == table)
            chances, needs, distances = np.swapaxes(
                [self._forecast(goal, places, features, played[row], is_strict) for goal in own],
                0,
                1,
            )
            by_table[row], misses[row] = chances.sum(axis=0), distances.sum(axis=0)
            deals[row] = needs[chances.argmin(axis=0), range(len(designs))]
        # In doublings of the first deals, so that designs can share a batch.
        steps = np.log2(np.clip(deals, self._first, max(self._first, self.deals / 8)) / self._first)
        deals = self._first * 2 ** np.floor(steps.round(6))
        sizes = self._space.sizes(designs)
        return Outlook(designs, sizes, misses.sum(axis=0).round(6), by_table, deals, played)

    def _pool(self) -> list[Design]:
        designs = [*self.tried, *self._parents, *self._smallest]
        if self._space.count > _SMALLEST:
            designs += self._space.neighbours(self._parents, _NEIGHBOURS, self._rng)
        return designs

    def _round(
        self, outlook: Outlook, tables: Sequence[Table], is_open: Array, sure: float
    ) -> None:
        """Play one design that needs many games, or a few that need few."""
        is_due = outlook.by_table < math.log(_SETTLED)
        is_due |= outlook.by_table == outlook.by_table.min(axis=0)
        # A design that is sure but for never having been played needs only its first deals.
        deals = np.where(outlook.chances >= sure, self._first, outlook.deals) * is_due
        scores = outlook.merits - _COST_WEIGHT * np.log(deals.max(axis=0)).round(6)
        is_new = is_open & ~outlook.played.any(axis=0)
        if outlook.chances[is_open].sum() < _HOPELESS and is_new.any():
            # Chances this small only say which design is least known. Look for the nearest.
            scores, is_open, deals = -outlook.misses, is_new, np.full_like(deals, self._first)
        order = [at for at in np.argsort(-scores, kind="stable") if is_open[at]]
        places = {outlook.designs[at]: at for at in order}
        self._parents = list(places)[:_PARENTS]
        batches, total = defaultdict[tuple[Table, int], list[Design]](list), 0
        for design in self._possible(list(places)):
            own = deals[:, places[design]].astype(int).tolist()
            if total and total + max(own) > _BATCH * self._first:
                break
            total += max(own)
            for table, count in zip(tables, own, strict=True):
                batches[table, count] += [design]
        for (table, count), designs in batches.items():
            if count:
                self._play(table, designs, count)

    def best(
        self, goals: Sequence[Goal], budget: int, *, sure: float, is_strict: bool = True
    ) -> Choice | None:
        """The smallest design whose chance is `sure`, or else the likeliest; within so many games.

        Unless it `is_strict`, any design will do that truly meets the goals, however narrowly.
        None means that every design was refuted.
        """
        began, deadline = self.games, self.games + budget
        most = _MOST_DEALS * self.deals * sure / (1 - sure)
        tables = list(dict.fromkeys(goal.table for goal in goals))
        if not self._tallies:
            self._begin()
        for rounds in range(_MOST_ROUNDS + 1):
            outlook = self._outlook(goals, self._pool(), is_strict)
            chances, is_played = outlook.chances.round(6), outlook.played.any(axis=0)
            worst = outlook.by_table.argmin(axis=0), range(len(chances))
            is_open = outlook.played[worst] < most
            # One that has had all its games will do if its risk is at most double.
            is_sure = is_played & (chances >= np.where(is_open, sure, max(0.55, 2 * sure - 1)))
            spent = self.games - began
            if is_sure.any():
                is_open &= (outlook.sizes < outlook.sizes[is_sure].min()) & is_strict
                is_done = chances[is_open].max(initial=0) < _WORTH_A_TRY
                is_done &= chances[is_open].sum() < 4 * _WORTH_A_TRY
                deadline = min(deadline, self.games + max(spent, math.ceil(_PATIENCE * budget)))
            else:
                is_done = chances[is_open].sum() < _HOPELESS and spent >= _PATIENCE * budget
                # Where the pool is only a sample, a near miss may have a neighbour that will do.
                is_near = outlook.misses.min(initial=math.inf) < len(goals) / self._first**0.5
                is_done &= not (is_near and self._space.count > _SMALLEST)
                deadline = began + budget
            if is_done or not is_open.any() or self.games >= deadline or rounds == _MOST_ROUNDS:
                break
            self._round(outlook, tables, is_open, sure)
        return self._choice(outlook, is_sure if is_strict else chances >= _SETTLED)

    def _choice(self, outlook: Outlook, is_sure: Array) -> Choice | None:
        """Of those that were played: the smallest sure one, or the likeliest, or the nearest."""
        chances = outlook.chances.round(6)
        hopes = chances * (chances >= _HOPELESS)
        ranks = np.lexsort((outlook.misses, -hopes, outlook.sizes * is_sure, ~is_sure))
        if not (ranked := [at for at in ranks if outlook.played[:, at].any()]):
            return None
        first, *others = (outlook.designs[at] for at in ranked)
        return Choice(first, chances[ranked[0]], others)
