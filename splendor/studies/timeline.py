"""When each card and tile of a game came on offer, and when it was first taken."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splendor._core import NOTHING
from splendor.batch.jobs import Played
from splendor.rules.rules import Rules
from splendor.studies.items import measures_of
from splendor.util.arrays import Array

Place = tuple[str, int]  # a field of the rules, and the index by which events name an item
_NEVER = 2**30


def occurrences(items: Array) -> tuple[Array, Array]:
    """From one of a Usage's arrays: the events that name an item, and the items."""
    by_slot = items.reshape(len(items), -1)
    events, slots = np.nonzero(by_slot != NOTHING)
    return events, by_slot[events, slots]


class Timeline(NamedTuple):
    """Each array is by item and game. What is always on offer counts as dealt."""

    seen: Array
    dealt: Array  # seen before the first turn
    taken: Array  # seen, and then bought, reserved or received
    gained: Array  # seen, and bought or received in the end
    turns: Array  # for which it was on offer

    @classmethod
    def of(cls, rules: Rules, wanted: Sequence[Place], played: Played) -> "Timeline":
        measures, (games, players) = measures_of(rules), played.results.shape
        events, game_of = played.events, played.game_of_each_event()
        turn = (events["round"].astype("i4") - 1) * players + events["seat"] + 1
        turn[measures.is_opening(events)] = 0
        times = np.empty((3, len(wanted), games), "i4")
        for component in measures.components:
            rows = [row for row, (field, _) in enumerate(wanted) if field == component.field]
            if not rows:
                continue
            first = np.full((3, NOTHING, games), _NEVER, "i4")
            for own, items in zip(first, component.usage(events), strict=True):
                at, item = occurrences(items)
                np.minimum.at(own, (item, game_of[at]), turn[at])
            first[0][:, (first[0] == _NEVER).all(axis=0)] = 0
            times[:, rows] = first[:, [wanted[row][1] for row in rows]]
        shown, reserved, gained = times
        seen, left = shown != _NEVER, np.minimum(reserved, gained)
        taken = seen & (left != _NEVER)
        last = turn[played.event_ends - 1]
        turns = np.maximum(np.minimum(left, last) - shown, taken) * seen
        return cls(seen, shown == 0, taken, seen & (gained != _NEVER), turns)
