"""Judging a card against the official ones of its tier, or a tile against those of its kind.

The official effects run from zero to those of each tier's three cards in most demand.
"""

import functools
import itertools
import math
import statistics
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from splendor.batch.jobs import Contest
from splendor.errors import InvalidValueError
from splendor.rules.rules import Rules, preset
from splendor.studies.card_trials import Demand, Demands, ban_effects, demands
from splendor.studies.items import Item, Key, items_of, measures_of, places
from splendor.studies.lab import Lab, Size, on_engine_of
from splendor.util.statistics import ALPHA, Bounds, Ratio

TOO_STRONG, TOO_WEAK, FINE, UNCLEAR = "too strong", "too weak", "fine", "unclear"
OFF = (TOO_STRONG, TOO_WEAK)
AIM = 0.5  # a mended card lies within this share of the way from the official ones to a limit
_SECOND_LOOK = 4  # times the games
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
    effect: Ratio | None  # without it, the item is judged by its demand alone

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
        by_demand = side(self.demand.bounds(alpha), self.range.demand_limits)
        if self.effect is None:
            return by_demand, 0
        return by_demand, side(self.effect.bounds(alpha, (-1, 1)), self.range.effect_limits)

    def verdict(self, alpha: float) -> str:
        sides = self.sides(alpha)
        if 1 in sides or -1 in sides:
            return TOO_STRONG if 1 in sides else TOO_WEAK
        return FINE if sides == (0, 0) else UNCLEAR

    def is_borderline(self, alpha: float) -> bool:
        """Whether it is unclear because it lies at a limit, and not for want of games."""
        if self.official is None or self.verdict(alpha) != UNCLEAR:
            return False
        tolerance, margin = self.official.tolerance**AIM, self.official.margin * AIM
        narrower = self.official._replace(tolerance=tolerance, margin=margin)
        return self._replace(official=narrower).verdict(alpha) in OFF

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
    # These may name cards that are not official.
    for further in ({}, {"restrictions": ()}, {"restrictions": (), "handicaps": ()}):
        try:
            return on_engine_of(rules, rules.replace(**fields | further))
        except InvalidValueError:
            continue
    return on_engine_of(rules, official)


Readings = dict[Key, Reading]


class CardJudge:
    """Measures items at one table. The official ones set its ranges, under the same other rules."""

    def __init__(
        self,
        lab: Lab,
        base: Contest,
        size: Size,
        allowance: tuple[float, float],
        comparisons: int,
        *,
        looks_again: bool,
        stages: Iterator[int] | None = None,
    ) -> None:
        """`allowance` is a Range's tolerance and margin. If it `looks_again`, it plays more games
        for what is unclear, and its intervals allow for both looks."""
        self.base, self.size, self._looks_again = base, size, looks_again
        self.games = size.games or round(1 / (size.precision or 1) ** 2)
        self.alpha = ALPHA / comparisons / (1 + looks_again)
        self._lab, self._allowance, self._stages = lab, allowance, stages or itertools.count(1)
        self._official = Contest(_with_official_items(base.rules), base.bots)
        self._effects: dict[Key, Ratio] = {}  # of official items
        self._range = functools.cache(self._range_of)

    def demands(self, rules: Rules, share: float = 1) -> Demands:
        """On fresh deals, with a share of the games."""
        contest, games = Contest(rules, self.base.bots), math.ceil(share * self.games)
        return demands(self._lab, contest, games, next(self._stages))

    def _bans(self, rules: Rules, items: Sequence[Item], size: Size) -> dict[Key, Ratio]:
        contest = Contest(rules, self.base.bots)
        return ban_effects(self._lab, contest, items, size, next(self._stages))

    @functools.cached_property
    def _official_demands(self) -> Demands:
        """Every limit rests on them."""
        return self.demands(self._official.rules, 1 + self._looks_again)

    @functools.cached_property
    def base_demands(self) -> Demands:
        is_official = self.base.rules == self._official.rules
        return self._official_demands if is_official else self.demands(self.base.rules)

    @functools.cached_property
    def box_demands(self) -> Demands:
        """In the official game itself, without the other house rules."""
        box = on_engine_of(self.base.rules, preset(self.base.rules.preset))
        return self._official_demands if box == self._official.rules else self.demands(box)

    @functools.cached_property
    def _official_items(self) -> list[Item]:
        in_play = places(self._official.adapter)
        return [item for item in items_of(self._official.rules) if item.key in in_play]

    def officials(self, item: Item) -> dict[Item, Demand]:
        """Those of its tier or kind, in most demand first."""
        known = self._official_demands.by_item
        peers = [one for one in self._official_items if one.group == item.group]
        peers = [one for one in peers if known[one.key].rate.is_known]
        return {
            one: known[one.key] for one in sorted(peers, key=lambda p: -known[p.key].rate.value)
        }

    def _benchmarks(self, item: Item) -> list[Item]:
        """An official item is no measure of itself."""
        peers = [one for one in self.officials(item) if one != item]
        return peers[: _BENCHMARKS if item.is_card else None]

    def _range_of(self, item: Item, by_effect: bool) -> Range | None:
        rates = [one.rate.value for peer, one in self.officials(item).items() if peer != item]
        if rates and not by_effect and (own := self.officials(item).get(item)):
            # An official card that is only watched is not at fault for being what it always was.
            rate, tolerance = own.rate.value, self._allowance[0]
            rates += [] if min(rates) / tolerance <= rate <= max(rates) * tolerance else [rate]
        known = [self._effects[one.key] for one in self._benchmarks(item) if by_effect]
        effects = [effect.value for effect in known if effect.is_known]
        if (by_effect and not effects) or not any(rates):
            return None
        effects += [0.0] * (item.is_card or not by_effect)  # the least wanted, which are not banned
        return Range(
            (min(rates), max(rates)),
            (min(effects), max(effects)),
            *self._allowance,
            statistics.median(effects),
        )

    def _measure_officials(self, items: Sequence[Item]) -> None:
        if needed := [one for one in dict.fromkeys(items) if one.key not in self._effects]:
            self._effects |= self._bans(self._official.rules, needed, self.size)

    def _readings(self, rules: Rules, rates: Demands, effects: Mapping[Key, Ratio]) -> Readings:
        """Of every card in play, and of the tiles that have an effect."""
        items = [one for one in items_of(rules) if one.key in rates.by_item]
        items = [one for one in items if one.is_card or one.key in effects]
        banned = [one for one in items if one.key in effects]
        self._measure_officials([peer for one in banned for peer in self._benchmarks(one)])
        return {
            key: Reading(
                one, self._range(one, key in effects), rates.by_item[key], effects.get(key)
            )
            for one in items
            for key in [one.key]
        }

    def first_readings(self, banned: Sequence[Item]) -> Readings:
        rules, is_official = self.base.rules, self.base.rules == self._official.rules
        peers = [peer for item in banned for peer in self._benchmarks(item)]
        self._measure_officials([*banned] * is_official + peers)
        if is_official:
            effects = {item.key: self._effects[item.key] for item in banned}
        else:
            effects = self._bans(rules, banned, self.size)
        return self._readings(rules, self.base_demands, effects)

    def _effects_under(
        self, rules: Rules, earlier: Readings, banned: Collection[Key], share: float
    ) -> dict[Key, Ratio]:
        """Fresh for those that are `banned`. Any other keeps its own, unless it has changed."""
        items = {item.key: item for item in items_of(rules)}
        kept = {k: one.effect for k, one in earlier.items() if one.effect and items[k] == one.item}
        size = Size(math.ceil(share * self.games), None)
        return kept | self._bans(rules, [items[key] for key in items if key in banned], size)

    def read_again(
        self, rules: Rules, earlier: Readings, banned: Collection[Key], share: float = 1
    ) -> Readings:
        """Under other rules, on fresh deals, with a share of the games."""
        rates = self.demands(rules, share)
        return self._readings(rules, rates, self._effects_under(rules, earlier, banned, share))

    def settled(self, rules: Rules, readings: Readings, keys: Collection[Key]) -> Readings:
        """Any measure that leaves one of these unclear is taken afresh, from more games."""
        sides = {
            key: one.sides(self.alpha)
            for key, one in readings.items()
            if key in keys and one.range and one.demand.rate.is_known
            if self._looks_again and one.verdict(self.alpha) == UNCLEAR
        }
        by_effect = [key for key, (_, side) in sides.items() if side is None]
        rates = {key: one.demand for key, one in readings.items()}
        if any(side is None for side, _ in sides.values()):
            rates = self.demands(rules, _SECOND_LOOK).by_item
        effects = self._effects_under(rules, readings, by_effect, _SECOND_LOOK) if sides else {}
        return {
            key: one._replace(demand=rates[key], effect=effects.get(key, one.effect))
            for key, one in readings.items()
        }
