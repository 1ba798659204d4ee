"""What a search may change, and how large each change is."""

import functools
import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from splendor.errors import InvalidValueError
from splendor.games.registry import spec_of
from splendor.play.moves import Move
from splendor.rules.agreement import foreign
from splendor.rules.domains import ByTier, Flag, Override, Whole, theme_of
from splendor.rules.fields import FIELDS, as_number
from splendor.rules.rules import Rules
from splendor.rules.seats import Handicap, combined
from splendor.studies.card_sets import CardSet
from splendor.studies.items import Key, measures_of, with_pieces, with_prestige
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import Bounds
from splendor.util.words import ORDINALS, counted

HANDICAPS, PRICES = "handicaps", "prices"
FIXED = ("preset", "colour_names", "gold_name")
_HEAD_START = "head start"
_MOST_VALUES = 200
_MOST_UNITS = 8  # of one kind of head start
_MOST_GEMS = 4  # by which one card's price moves
_PRICE_STEPS = 12  # in which a tier's prices move either way
# The size of a change is 1 for each thing that changes, and a little more for going further.
_FURTHER_STEP, _FURTHER_GEM = 0.25, 0.1

Design = tuple[int, ...]  # a level on each axis


class Axis(NamedTuple):
    """One thing to change. Its levels are in order, if they have one."""

    field: str  # of Rules, or a head start, or PRICES
    values: Sequence[Any]
    labels: Sequence[str]  # empty for no change
    sizes: Sequence[float]
    places: Sequence[float] | None  # on a scale on which 1 is a large step; None if unordered

    @property
    def start(self) -> int:
        return int(np.argmin(self.sizes))

    @property
    def features(self) -> list[Array]:
        """Blocks by level and feature, all zero at the start: a trend, and bends in it."""
        levels, start = np.arange(len(self.values))[:, None], self.start
        others = np.delete(levels, start)
        if self.places is None:
            return [1.0 * (levels == others)]
        beyond = np.where(others > start, levels >= others, levels <= others)
        gaps = np.maximum(np.diff(self.places), 0.01)
        return [np.subtract(self.places, self.places[start])[:, None], beyond * np.sqrt(gaps)]


def _size(steps: float) -> float:
    return 1 + _FURTHER_STEP * max(0, abs(steps) - 1)


def _numbers(rules: Rules, name: str, counts: Sequence[int]) -> list[int] | None:
    """A rule that is an amount, as it stands at these tables."""
    domain, value = FIELDS[name].domain, getattr(rules, name)
    if isinstance(domain, Whole):
        return [as_number(rules, name, count) for count in counts]
    if isinstance(domain, Override):
        return [number if value is None else value for number in domain.own(rules)] or [0]
    return list(value) if isinstance(domain, ByTier) else None


def rule_axis(rules: Rules, name: str, values: object, counts: Sequence[int]) -> Axis:
    """`True` stands for the rule's present value and those that the learned bots have met."""
    field = FIELDS[name]
    if not field.applies_to(rules):
        raise foreign(f"the rule {name}", rules)
    if values is True and field.trained:
        others = (False, True) if isinstance(field.domain, Flag) else field.trained
        values = [getattr(rules, name), *others]
    given = checks.at_least_one(name, values, _MOST_VALUES)
    variants = {rules.replace(**{name: value}): number for number, value in enumerate(given, 1)}
    now, levels = _numbers(rules, name, counts), []
    for variant, number in variants.items():
        value, amounts = getattr(variant, name), _numbers(variant, name, counts)
        place = statistics.fmean(amounts) - statistics.fmean(now) if amounts and now else 0.0
        if variant == rules or (now and amounts == now):
            levels.append((place, getattr(rules, name), "", 0.0))
        else:
            shown = value if now or np.isscalar(value) else f"#{number}"
            levels.append((place, value, f"{name}={shown}", _size(place)))
    places, settings, labels, sizes = zip(*sorted(levels, key=lambda one: one[0]), strict=True)
    reach = (places[-1] - places[0]) / 2 or 1
    return Axis(name, settings, labels, sizes, [one / reach for one in places] if now else None)


def head_start_axes(rules: Rules, players: int) -> list[Axis]:
    """For each seat, each kind of head start that the game has."""
    measures, axes = measures_of(rules), []
    units = np.eye(len(measures.handicap_limits), dtype=int)
    for seat in range(players):
        for unit, limit in zip(units, measures.handicap_limits, strict=True):
            amounts = range(int(min(limit, _MOST_UNITS)) + 1)
            values = [(seat, measures.handicap((n * unit).tolist(), seat)) for n in amounts]
            sizes = [_size(amount) * bool(amount) for amount in amounts]
            axes.append(Axis(_HEAD_START, values, [""] * len(amounts), sizes, amounts))
    return axes


def _price_axis(
    subject: str, sets: Sequence[CardSet], levels: Sequence[Sequence[int]], unit: float
) -> Axis:
    """Each level gives the gems that each set is to rise by."""
    found = {}
    for shifts in levels:
        moved = [(old.shifted(gems), old) for old, gems in zip(sets, shifts, strict=True) if gems]
        items = [item for new, old in moved if new != old for item in new.items]
        gems = sum(new.distance(old) * len(old.items) for new, old in moved)
        way = "dearer" if sum(shifts) > 0 else "cheaper"
        label = f"{subject} {counted(gems, 'gem')} {way}" + " in all" * (len(items) > 1)
        size = (1 + _FURTHER_GEM * (gems - 1)) * bool(gems)
        found[math.copysign(gems, sum(shifts)) / unit] = items, label * bool(gems), size
    values, labels, sizes = zip(*found.values(), strict=True)
    return Axis(PRICES, values, labels, sizes, list(found))


def card_axis(cards: CardSet) -> Axis:
    levels = [[gems] for gems in range(-_MOST_GEMS, _MOST_GEMS + 1)]
    subject = cards.items[0].title + " and its like in the other colours" * (len(cards.items) > 1)
    return _price_axis(subject, [cards], levels, 2 * len(cards.items))


def _moves(room: Sequence[float]) -> list[list[int]]:
    """Ever more gems for each set, always for the one with the most room, until none has any."""
    shifts, levels = [0] * len(room), []
    while True:
        at = max(range(len(room)), key=lambda at: room[at] - shifts[at])
        if room[at] - shifts[at] < 1:
            break
        shifts[at] += 1
        levels.append(shifts.copy())
    return levels[:: -math.ceil(len(levels) / _PRICE_STEPS) or 1][::-1]


def tier_axes(sets: Sequence[CardSet], room: Mapping[Key, Bounds]) -> list[Axis]:
    """`room` has the gems by which each card's price may fall and rise, and leave it in range."""
    axes = []
    for tier in sorted({one.items[0].tier or 0 for one in sets} - {0}):
        own = [one for one in sets if one.items[0].tier == tier]
        falls, rises = (
            _moves([min(_MOST_GEMS, *(room.get(k, (0, 0))[way] for k in one.keys)) for one in own])
            for way in (0, 1)
        )
        levels = [*([-gems for gems in one] for one in reversed(falls)), [0] * len(own), *rises]
        axes.append(
            _price_axis(f"tier {tier}'s cards", own, levels, sum(len(c.items) for c in own))
        )
    return axes


class Space:
    """Every design that some axes allow, on top of some rules."""

    def __init__(self, rules: Rules, axes: Sequence[Axis], counts: Sequence[int]) -> None:
        self.base, self.axes, self._counts = rules, axes, counts
        self.start: Design = tuple(axis.start for axis in axes)
        self.count = math.prod(len(axis.values) for axis in axes)
        self._levels = np.array([len(axis.values) for axis in axes], int)
        blocks = [axis.features for axis in axes]
        self._features = [np.hstack(own) for own in blocks]
        widths = [block.shape[1] for own in blocks for block in own]
        self.groups = np.repeat(np.arange(len(widths)), widths)
        self.rules_of = functools.cache(self._rules_of)

    def _array(self, designs: Sequence[Design]) -> Array:
        return np.array(designs, int).reshape(len(designs), len(self.axes))

    def features(self, designs: Sequence[Design]) -> Array:
        levels = self._array(designs).T
        blocks = (own[at] for own, at in zip(self._features, levels, strict=True))
        return np.hstack([np.empty((len(designs), 0)), *blocks])

    def sizes(self, designs: Sequence[Design]) -> Array:
        levels = zip(self.axes, self._array(designs).T, strict=True)
        sizes = sum((np.take(axis.sizes, at) for axis, at in levels), np.zeros(len(designs)))
        return sizes.round(6)

    def _chosen(self, design: Design, field: str) -> list[Any]:
        pairs = zip(self.axes, design, strict=True)
        return [axis.values[at] for axis, at in pairs if axis.field == field and axis.sizes[at]]

    def head_starts(self, design: Design) -> list[Handicap]:
        """By seat, those that the design adds."""
        given = [Handicap()] * len(self.base.handicaps)
        for seat, handicap in self._chosen(design, _HEAD_START):
            given[seat] = combined(given[seat], handicap)
        return given

    def checked_rules(self, design: Design) -> Rules:
        fields = {axis.field for axis in self.axes} & FIELDS.keys()
        changes = {name: value for name in fields for value in self._chosen(design, name)}
        if self._chosen(design, _HEAD_START):
            changes[HANDICAPS] = list(map(combined, self.base.handicaps, self.head_starts(design)))
        rules = self.base.replace(**changes) if changes else self.base
        if items := [item for own in self._chosen(design, PRICES) for item in own]:
            rules = with_pieces(rules, items)
        for count in self._counts:
            spec_of(rules, count).adapt(rules, count, Move)
        return rules

    def _rules_of(self, design: Design) -> Rules | None:
        """None if its changes contradict each other."""
        try:
            return self.checked_rules(design)
        except InvalidValueError:
            return None

    def describe(self, design: Design, *, but: str = "") -> str:
        seats = [
            f"{ORDINALS[seat]}: {with_prestige(theme_of(self.base).text(str(given)))}"
            for seat, given in enumerate(self.head_starts(design))
            if given != Handicap()
        ]
        pairs = zip(self.axes, design, strict=True)
        labels = (axis.labels[at] for axis, at in pairs if axis.field != but)
        return "; ".join(filter(None, [*labels, *seats]))

    def smallest(self, count: int) -> list[Design]:
        """So many designs, the smallest change first."""
        levels, sizes = np.zeros((1, 0), int), np.zeros(1)
        for axis in self.axes:
            sums = np.add.outer(sizes, axis.sizes).ravel().round(6)
            kept = np.argsort(sums, kind="stable")[:count]
            earlier, level = np.divmod(kept, len(axis.sizes))
            levels, sizes = np.column_stack([levels[earlier], level]), sums[kept]
        return list(map(tuple, levels.tolist()))

    def spread(self, count: int, rng: np.random.Generator) -> list[Design]:
        """A Latin hypercube over the rules. Head starts and prices stay near where they are."""
        columns = []
        for axis in self.axes:
            levels = np.arange(len(axis.values))
            if axis.field == _HEAD_START:
                levels = np.minimum([0, 0, 1], levels[-1])
            elif axis.field == PRICES:
                levels = levels[np.abs(axis.places or ()) <= 1]
            evenly = np.linspace(0, len(levels), count, endpoint=False) + len(levels) / count / 2
            columns.append(rng.permutation(levels[evenly.astype(int)]))
        return list(map(tuple, np.reshape(columns, (len(self.axes), count)).T.astype(int).tolist()))

    def neighbours(
        self, designs: Sequence[Design], count: int, rng: np.random.Generator
    ) -> list[Design]:
        """Each differs from one of these on up to three axes: by a step, at random, or by less."""
        levels, rows = self._array(designs)[rng.integers(len(designs), size=count)], range(count)
        for chance in (1, 0.6, 0.3):
            axes = rng.integers(len(self.axes), size=count)
            now, most = levels[rows, axes], self._levels[axes]
            steps = np.clip(now + rng.choice([-1, 1], count), 0, most - 1)
            ways = [steps, steps, rng.integers(most), np.take(self.start, axes)]
            moved = np.choose(rng.integers(len(ways), size=count), ways)
            levels[rows, axes] = np.where(rng.random(count) < chance, moved, now)
        return list(map(tuple, levels.tolist()))
