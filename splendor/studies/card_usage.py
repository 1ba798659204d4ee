"""What happens to each card and tile in ordinary play. It describes, and proves no cause."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor._core import whole_win
from splendor.batch.jobs import Contest, Played
from splendor.rules.rules import Rules
from splendor.studies.items import Item, measures_of, places
from splendor.studies.lab import Experiment, Lab
from splendor.studies.timeline import occurrences
from splendor.util.arrays import Array
from splendor.util.statistics import NOTHING_YET

_SEEN, _RESERVED, _GAINED, _ROUND, _WIN_PARTS = _FACTS = range(5)


@dataclass(frozen=True)
class _UsageMeasure:
    """Each fact about each item of each kind."""

    rules: Rules
    sizes: tuple[int, ...]  # of each kind

    @property
    def key(self) -> str:
        return f"_Fates(cards={self.sizes[0]}, nobles={sum(self.sizes[1:])})"

    def __call__(self, played: Sequence[Played]) -> Array:
        results, events = played[0][:2]
        games = played[0].game_of_each_event()
        facts = np.zeros((sum(self.sizes), len(_FACTS), len(results)), "i8")
        kinds = np.split(facts, np.cumsum(self.sizes[:-1]))
        for own, component in zip(kinds, measures_of(self.rules).components, strict=True):
            for fact, items in zip(
                (_SEEN, _RESERVED, _GAINED), component.usage(events), strict=True
            ):
                # Backwards, so that where several seats gain one tile, the first counts.
                at, item = (one[::-1] for one in occurrences(items))
                own[item, fact, games[at]] = 1
                if fact == _GAINED:
                    own[item, _ROUND, games[at]] = events["round"][at]
                    own[item, _WIN_PARTS, games[at]] = results["win_parts"][
                        games[at], events["seat"][at]
                    ]
        return facts.reshape(-1, len(results))


def usage_columns(
    lab: Lab, contest: Contest, items: Sequence[Item], deals: int
) -> list[dict[str, float]]:
    sizes = {one.field: len(one.items(contest.adapter)) for one in lab.measures.components}
    starts = dict(zip(sizes, itertools.accumulate(sizes.values(), initial=0), strict=False))
    measure, indexes = _UsageMeasure(contest.rules, tuple(sizes.values())), places(contest.adapter)
    sums = lab.extend(Experiment([contest], measure, log=True), NOTHING_YET, deals).sums

    def columns(item: Item) -> dict[str, float]:
        first = (starts[item.field] + indexes[item.key]) * len(_FACTS)
        facts, verb = sums[first : first + len(_FACTS)], "bought" if item.is_card else "received"
        gained = facts[_GAINED] or math.nan
        return {  # a tile that is gained but never seen is always on offer
            "seen": facts[_SEEN] / deals or float(bool(facts[_GAINED]) and not item.is_card),
            **({"reserved": facts[_RESERVED] / deals} if item.is_card else {}),
            verb: facts[_GAINED] / deals,
            f"round_{verb}": facts[_ROUND] / gained,
            f"win_rate_when_{verb}": facts[_WIN_PARTS] / whole_win(contest.players) / gained,
        }

    return list(map(columns, items))
