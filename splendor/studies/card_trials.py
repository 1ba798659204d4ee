"""The two measures of a card's strength, each taken for many cards in the same games.

Demand is the share of its turns on offer in which somebody takes it. Its effect is the win rate
that a seat loses by a ban on it, in the games in which it turns up. Up to 15 cards are banned in
one batch, each for the first seat in half of the games and for the last seat in the rest.
"""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splendor._core import whole_win
from splendor.batch.jobs import Contest, Played
from splendor.engine.records import is_unfinished
from splendor.rules.rules import Rules
from splendor.studies.items import Item, Key, ban_of, items_of, places
from splendor.studies.lab import Experiment, Lab, Size, only_trying
from splendor.studies.one_seat import restricting
from splendor.studies.timeline import Place, Timeline
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, NOTHING_YET, Bounds, Ratio, Tally, half_width

_MOST_BANS = 15  # in one design, which then has 16 set-ups


class Demand(NamedTuple):
    rate: Ratio
    gained: float  # the share of the games in which it turned up
    seen: int  # those games

    def bounds(self, alpha: float = ALPHA) -> Bounds:
        return self.rate.bounds(alpha, (0, 1))


class Demands(NamedTuple):
    by_item: dict[Key, Demand]
    games: int
    unfinished: int


@dataclass(frozen=True)
class _DemandMeasure:
    """For each item: a Ratio's rows, then whether it was gained and seen. Last, the unfinished."""

    rules: Rules
    wanted: tuple[Place, ...]
    key = "demand for every item"

    def __call__(self, played: Sequence[Played]) -> Array:
        line = Timeline.of(self.rules, self.wanted, played[0])
        facts = np.stack([*Ratio.rows(line.taken, line.turns), line.gained, line.seen], axis=1)
        return np.vstack([facts.reshape(-1, facts.shape[-1]), is_unfinished(played[0].results)])


def demands(lab: Lab, contest: Contest, games: int, stage: int) -> Demands:
    indexes = places(contest.adapter)
    measure = _DemandMeasure(contest.rules, tuple((key[0], at) for key, at in indexes.items()))
    tally = lab.extend(Experiment([contest], measure, stage, log=True), NOTHING_YET, games)
    by_item = {
        key: Demand(Ratio.of(tally, row), gained / (seen or math.nan), seen)
        for key, row in zip(indexes, itertools.count(0, 5))
        for gained, seen in [tally.sums[row + 3 : row + 5]]
    }
    return Demands(by_item, games, tally.sums[-1])


def _signs(items: int) -> Array:
    """By set-up and item, from a Hadamard matrix: each ban's effect cancels from the others'."""
    signs: Array = np.ones((1, 1), "i8")
    while len(signs) <= items:
        signs = np.block([[signs, signs], [signs, -signs]])
    return signs[:, 1 : items + 1]


@dataclass(frozen=True)
class _BanMeasure:
    """For each item a Ratio's rows: the lead of the seat that may have it, over the games."""

    rules: Rules
    wanted: tuple[Place, ...]

    @property
    def key(self) -> str:
        return f"bans of {self.wanted}"

    def __call__(self, played: Sequence[Played]) -> Array:
        lead, games = np.zeros((2, len(self.wanted), len(played[0].results)), "i8")
        for signs, one in zip(_signs(len(self.wanted)), played, strict=True):
            seen, wins = Timeline.of(self.rules, self.wanted, one).seen, one.wins().astype("i8")
            lead += seen * np.outer(signs, wins[:, -1] - wins[:, 0])
            games += seen
        return np.stack(Ratio.rows(lead, games), axis=1).reshape(-1, lead.shape[1])


def batches(rules: Rules, items: Sequence[Item], parts: int, most: int) -> list[Sequence[Item]]:
    """No batch has over one of so many `parts` of a tier, so that its games are like real ones."""
    sizes = Counter(item.group for item in items_of(rules))
    wanted = Counter(item.group for item in items)
    needed = [count / max(1, sizes[group] // parts) for group, count in wanted.items()]
    count = math.ceil(max([len(items) / most, *needed]))
    in_order = sorted(items, key=lambda item: (item.field, item.tier or 0))
    return [in_order[first::count] for first in range(count)]


def _ban_batch(
    lab: Lab, base: Contest, keys: Sequence[Key], size: Size, stage: int
) -> dict[Key, Ratio]:
    """In each set-up, each item is banned for either the first seat or the last."""
    indexes, players, contests = places(base.adapter), base.players, []
    for signs in _signs(len(keys)):
        contest = base
        for seat, sign in ((0, 1), (players - 1, -1)):
            ban = ban_of(base.rules, itertools.compress(keys, signs == sign))
            with only_trying():
                contest = restricting(ban)(contest, seat)
        contests.append(contest)
    measure = _BanMeasure(base.rules, tuple((key[0], indexes[key]) for key in keys))
    # What one seat loses the others share, so the other banned seat leads by more than the loss.
    per = whole_win(players) * players / (players - 1)

    def effects(tally: Tally) -> dict[Key, Ratio]:
        return {key: Ratio.of(tally, 3 * at, per) for at, key in enumerate(keys)}

    def widest(tally: Tally) -> float:
        seen = [effect for effect in effects(tally).values() if effect.is_known]
        return max((half_width(effect.bounds(ALPHA, (-1, 1))) for effect in seen), default=0)

    experiment = Experiment(contests, measure, stage, log=True)
    return effects(lab.tally(experiment, size, widest, len(contests)))


def ban_effects(
    lab: Lab, base: Contest, items: Sequence[Item], size: Size, stage: int
) -> dict[Key, Ratio]:
    """`size` is for each batch of items."""
    found: dict[Key, Ratio] = {}
    for batch in batches(base.rules, items, 2, _MOST_BANS):
        found |= _ban_batch(lab, base, [item.key for item in batch], size, stage)
    return found
