"""A card's worth in gems, found by playing it at other prices.

Gems are added to its colours in turn, or taken from its dearest colour.
"""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.decks.components import MAX_COST, power_of, with_power
from splendor.decks.gems import COLOURS
from splendor.rules.rules import Rules
from splendor.studies.card_ranges import CardJudge, Readings
from splendor.studies.card_sets import alone, gems_asked
from splendor.studies.card_trials import Demand, batches
from splendor.studies.items import Item, Key, items_of, with_pieces
from splendor.studies.lab import on_engine_of, only_trying
from splendor.util.statistics import half_width

_SHARE = 0.25  # of the games, for each price
_PARTS = 4  # of a tier, of which one is at other prices at a time
_MOST_PRICES, _LONGEST_STEP = 6, 8
# What a gem takes off the logarithm of demand: usually, and at the least.
_USUAL_SLOPE, _LEAST_SLOPE = 0.5, 0.15
_ERRORS = 1.96
_NEAREST = 2
_POINT = 0.25  # how far a prestige point sets two cards apart, beside the logarithm of demand


class Worth(NamedTuple):
    gems: float = math.nan
    low: float = math.nan
    high: float = math.nan


class _Level(NamedTuple):
    """The logarithm of a demand, which falls about evenly with the price."""

    value: float
    error: float

    @classmethod
    def of(cls, demand: Demand) -> "_Level":
        reach = half_width(demand.bounds())
        rate = max(demand.rate.value, reach / 2)  # so that a card that nobody took has one
        return cls(math.log(rate), reach / _ERRORS / rate)


def _blank(card: Item) -> Item:
    """Without its power. A wild card that has no colour printed gets one."""
    piece = card.piece
    if piece.bonus is None and "wild" in power_of(piece):
        piece = piece._replace(bonus=COLOURS[0])
    return card._replace(piece=with_power(piece, None)) if power_of(piece) else card


def _prices(item: Item, sign: int, officials: Iterable[Item], asked: Counter[str]) -> list[Item]:
    """The card at ever higher prices, or lower, a gem at a time.

    A gem counts for more in a colour that is already dear. So if the card is an official one with
    gems added or taken away, those are the first to be undone.
    """

    def gaps(card: Item, other: Item) -> list[int]:
        return [sign * (b - a) for a, b in zip(card.piece.cost, other.piece.cost, strict=True)]

    def traits(card: Item) -> Any:
        return _blank(card).piece._replace(id=0, name="", cost=None)

    alike = [one for one in officials if traits(one) == traits(item) and min(gaps(item, one)) >= 0]
    model = min(alike, key=lambda one: (sum(gaps(item, one)), one.key != item.key), default=item)
    steps = [item]
    while any(left := gaps(steps[-1], model)):
        cost, at = steps[-1].piece.cost, left.index(max(left))
        cost = cost._replace(**{cost._fields[at]: cost[at] + sign})
        steps.append(item._replace(piece=item.piece._replace(cost=cost)))
    steps += [one.items[0] for one in alone(steps[-1], asked).ladder(sign > 0)]
    return [one for one in steps[1:] if max(one.piece.cost) <= MAX_COST]


class _Curve:
    """One card's demand by the gems added to its price, against the middle official card's."""

    def __init__(
        self, card: Item, demand: Demand, officials: Mapping[Item, Demand], asked: Counter[str]
    ) -> None:
        ranked = list(officials.values())
        middle = [_Level.of(ranked[at]) for at in (len(ranked) // 2, ~(len(ranked) // 2))]
        self._middle = _Level(*map(statistics.fmean, zip(*middle, strict=True)))
        self.levels, self._price = {0: _Level.of(demand)}, sum(card.piece.cost)
        self.cards = {
            sign * gems: one
            for sign in (1, -1)
            for gems, one in enumerate(_prices(card, sign, officials, asked), 1)
        }

    def _lead(self, gems: int) -> float:
        return self.levels[gems].value - self._middle.value

    def _ends(self) -> tuple[int | None, int | None]:
        """The dearest price at which it is wanted more than the middle card, and the next."""
        below = min((gems for gems in self.levels if self._lead(gems) < 0), default=None)
        above = (gems for gems in self.levels if below is None or gems < below)
        return max(above, default=None), below

    def next_price(self) -> int | None:
        above, below = self._ends()
        if above is not None and below is not None:
            guess = min(max(round(self.worth().gems), above + 1), below - 1)
            return guess if below - above > 1 else None
        end = max(self.levels) if below is None else min(self.levels)
        step = min(_LONGEST_STEP, 1 + int(abs(self._lead(end)) / _USUAL_SLOPE))
        gems = end + step if below is None else end - step
        gems = min(max(gems, min(self.cards, default=0)), max(self.cards, default=0))
        return gems if gems in self.cards and gems not in self.levels else None

    def worth(self) -> Worth:
        above, below = self._ends()
        if above is not None and below is not None:
            fall = self._lead(above) - self._lead(below)
            part, slope = self._lead(above) / fall, max(_LEAST_SLOPE, fall / (below - above))
            gems = above + part * (below - above)
            errors = (1 - part) * self.levels[above].error, part * self.levels[below].error
            reach = _ERRORS * math.hypot(*errors, self._middle.error) / slope
        else:  # no price that was played is enough, so it goes on at the usual slope
            end = max(self.levels) if below is None else min(self.levels)
            gems = end + self._lead(end) / _USUAL_SLOPE
            error = math.hypot(self.levels[end].error, self._middle.error)
            reach = abs(gems - end) + _ERRORS * error / _USUAL_SLOPE
        return Worth(*(max(-self._price, one) for one in (gems, gems - reach, gems + reach)))


def _worths(judge: CardJudge, rules: Rules, demands: Mapping[Item, Demand]) -> dict[Key, Worth]:
    curves = dict[Item, _Curve]()
    asked = gems_asked([one for one in items_of(rules) if one.is_card])
    for item, demand in demands.items():
        if demand.rate.is_known:
            curve = _Curve(item, demand, judge.officials(item), asked)
            curves |= {item: curve} if curve.cards else {}
    for batch in batches(rules, list(curves), _PARTS, max(1, len(curves))):
        for _ in range(_MOST_PRICES):
            prices = {item: gems for item in batch if (gems := curves[item].next_price())}
            if not prices:
                break
            tried = (curves[item].cards[gems] for item, gems in prices.items())
            with only_trying():
                rates = judge.demands(with_pieces(rules, tried), _SHARE).by_item
            known = [item for item in prices if rates[item.key].rate.is_known]
            for item in known:
                curves[item].levels[prices[item]] = _Level.of(rates[item.key])
            batch = known
    return {item.key: curve.worth() for item, curve in curves.items()}


def worths(judge: CardJudge, readings: Readings, items: Sequence[Item]) -> dict[Key, Worth]:
    """How many gems more each card could cost, and be as wanted as the middle official card."""
    cards = [item for item in items if item.is_card and readings[item.key].range]
    return _worths(judge, judge.base.rules, {card: readings[card.key].demand for card in cards})


def power_worths(judge: CardJudge, known: Mapping[Key, Worth]) -> dict[Key, Worth]:
    """Of the cards with a power: their `known` worth, less what it is without the power."""
    own = judge.base.rules
    blanks = [_blank(one) for one in items_of(own) if one.key in known and power_of(one.piece)]
    if not blanks:
        return {}
    rules, found = on_engine_of(own, with_pieces(own, blanks)), {}
    with only_trying():
        demands = judge.demands(rules, _SHARE).by_item
    for key, blank in _worths(judge, rules, {one: demands[one.key] for one in blanks}).items():
        whole = known[key]
        gems = whole.gems - blank.gems
        below = math.hypot(whole.gems - whole.low, blank.high - blank.gems)
        above = math.hypot(whole.high - whole.gems, blank.gems - blank.low)
        found[key] = Worth(gems, gems - below, gems + above)
    return found


def nearest(judge: CardJudge, item: Item, demand: Demand) -> list[Item]:
    """The official cards of its tier that are most alike in demand and in points."""
    if not (item.is_card and demand.rate.is_known):
        return []
    level = _Level.of(demand).value
    distances = {
        one: abs(_Level.of(own).value - level) + _POINT * abs(one.piece.points - item.piece.points)
        for one, own in judge.officials(item).items()
        if one != item
    }
    return sorted(distances, key=distances.__getitem__)[:_NEAREST]
