"""Judging a card against the official ones of its tier, or a tile against those of its kind."""

import functools
import itertools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from splendor.batch.jobs import Contest
from splendor.errors import InvalidValueError
from splendor.rules.rules import Rules, preset
from splendor.studies.card_trials import Demand, Demands, ban_effects, demands
from splendor.studies.items import Item, Key, items_of, measures_of, places
from splendor.studies.lab import Lab, Size
from splendor.util.statistics import Bounds, Ratio

TOO_STRONG, TOO_WEAK, FINE, UNCLEAR = "too strong", "too weak", "fine", "unclear"
_BENCHMARKS = 3  # of a tier: the official cards in most demand, whose bans are measured


class Range(NamedTuple):
    """What the official items do, and how far beyond them is still fine."""

    demand: Bounds
    effect: Bounds
    tolerance: float  # a factor on the demand
    margin: float  # added to the effect
    usual_effect: float  # their median

    @property
    def demand_limits(self) -> Bounds:
        return self.demand[0] / self.tolerance, min(1.0, self.demand[1] * self.tolerance)

    @property
    def effect_limits(self) -> Bounds:
        return self.effect[0] - self.margin, self.effect[1] + self.margin


class Reading(NamedTuple):
    item: Item
    official: Range | None  # if any official item was there to set one
    demand: Demand
    effect: Ratio | None

    @property
    def range(self) -> Range | None:
        """A tile comes to whoever meets it, so one that is worth little cannot come too often."""
        if self.official is None or self.item.is_card or self.effect is None:
            return self.official
        is_minor = self.effect.value < self.official.usual_effect
        return (
            self.official._replace(demand=(self.official.demand[0], 1))
            if is_minor
            else self.official
        )

    def sides(self, alpha: float) -> tuple[int | None, int | None]:
        """For each measure, whether its interval is above the limits, within or below; or None."""

        def side(bounds: Bounds, limits: Bounds) -> int | None:
            if limits[0] <= bounds[0] and bounds[1] <= limits[1]:
                return 0
            return (bounds[0] > limits[1]) - (bounds[1] < limits[0]) or None

        if self.range is None or not self.demand.rate.is_known:
            return None, None
        effect = self.effect and side(self.effect.bounds(alpha, (-1, 1)), self.range.effect_limits)
        return side(self.demand.bounds(alpha), self.range.demand_limits), effect

    def verdict(self, alpha: float) -> str:
        sides = self.sides(alpha)
        if 1 in sides or -1 in sides:
            return TOO_STRONG if 1 in sides else TOO_WEAK
        return FINE if sides == (0, 0) else UNCLEAR

    @property
    def excess(self) -> float:
        """How far the estimates lie beyond the official items': 1 and -1 are at the limits."""
        assert self.range is not None
        (least, most), rate = self.range.demand, max(self.demand.rate.value, 1e-9)
        nearest = max(min(max(rate, least), most), 1e-9)
        excesses = [
            math.log(rate / nearest, self.range.tolerance) if self.demand.rate.is_known else 0
        ]
        if self.effect is not None and self.effect.is_known:
            (least, most), effect = self.range.effect, self.effect.value
            excesses.append((effect - min(max(effect, least), most)) / self.range.margin)
        return max(excesses) if max(excesses) >= 1 else max(excesses, key=abs)


def _with_official_items(rules: Rules) -> Rules:
    official = preset(rules.preset)
    fields = {one.field: getattr(official, one.field) for one in measures_of(official).components}
    for further in ({}, {"restrictions": ()}):  # which may name cards that are not official
        try:
            return rules.replace(**fields | further)
        except InvalidValueError:
            continue
    return official


class CardJudge:
    """Measures items at one table. The official ones set its ranges, under the same other rules."""

    def __init__(
        self, lab: Lab, base: Contest, size: Size, tolerance: float, margin: float
    ) -> None:
        self.base, self.size = base, size
        self.games = size.games or round(1 / (size.precision or 1) ** 2)
        self._lab, self._allowance, self._stages = lab, (tolerance, margin), itertools.count(1)
        self._official = Contest(_with_official_items(base.rules), base.bots)
        self._effects: dict[Key, Ratio] = {}  # of official items

    def _demands(self, contest: Contest, games: int) -> Demands:
        return demands(self._lab, contest, games, next(self._stages))

    def _bans(self, contest: Contest, items: Sequence[Item], size: Size) -> dict[Key, Ratio]:
        return ban_effects(self._lab, contest, items, size, next(self._stages))

    @functools.cached_property
    def _official_demands(self) -> Demands:
        return self._demands(self._official, self.games)

    @functools.cached_property
    def base_demands(self) -> Demands:
        is_official = self.base.rules == self._official.rules
        return self._official_demands if is_official else self._demands(self.base, self.games)

    def _peers(self, item: Item) -> list[Item]:
        """In most demand first. An official item is no measure of itself."""
        known = self._official_demands.by_item
        peers = [
            one
            for one in self._official_items
            if one.group == item.group and one != item and known[one.key].rate.is_known
        ]
        return sorted(peers, key=lambda one: -known[one.key].rate.value)

    @functools.cached_property
    def _official_items(self) -> list[Item]:
        in_play = places(self._official.adapter)
        return [item for item in items_of(self._official.rules) if item.key in in_play]

    def _benchmarks(self, item: Item) -> list[Item]:
        return self._peers(item)[: _BENCHMARKS if item.is_card else None]

    def _range(self, item: Item) -> Range | None:
        rates = [self._official_demands.by_item[one.key].rate.value for one in self._peers(item)]
        known = [self._effects[one.key] for one in self._benchmarks(item)]
        effects = [effect.value for effect in known if effect.is_known]
        if not effects or not any(rates):
            return None
        effects += [0.0] * item.is_card  # the cards in least demand, which were not banned
        return Range(
            (min(rates), max(rates)),
            (min(effects), max(effects)),
            *self._allowance,
            statistics.median(effects),
        )

    def first_readings(self, items: Sequence[Item]) -> list[Reading]:
        is_official = self.base.rules == self._official.rules
        needed = [*items] * is_official + [one for item in items for one in self._benchmarks(item)]
        self._effects = self._bans(self._official, list(dict.fromkeys(needed)), self.size)
        effects = self._effects if is_official else self._bans(self.base, items, self.size)
        rates = self.base_demands.by_item
        return [Reading(one, self._range(one), rates[one.key], effects[one.key]) for one in items]

    def read_again(
        self, rules: Rules, earlier: Sequence[Reading], banned: Sequence[Key], share: float = 1
    ) -> dict[Key, Reading]:
        """Under other rules, on fresh deals, with a share of the games. Only some are `banned`."""
        contest, games = Contest(rules, self.base.bots), math.ceil(share * self.games)
        items = {item.key: item for item in items_of(rules)}
        rates = self._demands(contest, games).by_item
        effects = self._bans(contest, [items[key] for key in banned], Size(games, None))
        kept = {one.item.key: one.effect for one in earlier if items[one.item.key] == one.item}
        found = kept | effects
        return {
            key: Reading(items[key], one.official, rates[key], found.get(key))
            for one in earlier
            for key in [one.item.key]
        }
