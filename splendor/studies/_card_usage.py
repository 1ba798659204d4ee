"""What happens to each card and noble in ordinary play. It describes, and proves no cause."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor._native import layout
from splendor._util.arrays import Array
from splendor.batch._jobs import Played, Setup
from splendor.batch._tables import game_of_each_event
from splendor.studies._lab import Experiment, Lab
from splendor.studies._statistics import NOTHING_YET

_SEEN, _RESERVED, _GAINED, _ROUND, _TWELFTHS = _FACTS = range(5)


@dataclass(frozen=True)
class _Fates:
    """Each fact about each card, then each noble."""

    cards: int
    nobles: int

    def __call__(self, played: Sequence[Played]) -> Array:
        results, events, _ = played[0]
        games, kind = game_of_each_event(played[0]), events["kind"]
        facts = np.zeros((self.cards + self.nobles, len(_FACTS), len(results)), "i8")
        card, noble = events["card"].astype("i8"), events["noble"].astype("i8") + self.cards
        has_noble, is_dealt = events["noble"] != layout.NOTHING, kind == layout.DEALT
        for fact, chosen, items in (
            (_SEEN, events["revealed"] != layout.NOTHING, events["revealed"]),
            (_SEEN, has_noble & is_dealt, noble),
            (_RESERVED, kind == layout.RESERVE, card),
            (_GAINED, kind == layout.BUY, card),
            (_GAINED, has_noble & ~is_dealt, noble),
        ):
            item, game = items[chosen], games[chosen]
            facts[item, fact, game] = 1
            if fact == _GAINED:
                facts[item, _ROUND, game] = events["round"][chosen]
                facts[item, _TWELFTHS, game] = results["twelfths"][game, events["seat"][chosen]]
        return facts.reshape(-1, len(results))


def stories(
    lab: Lab, setup: Setup, deals: int
) -> tuple[dict[int, dict[str, float]], dict[int, dict[str, float]]]:
    """Columns for each card's id, and for each noble's."""
    compiled = setup.compiled
    measure = _Fates(len(compiled.cards), len(compiled.nobles))
    sums = lab.extend(Experiment([setup], measure, log=True), NOTHING_YET, deals).sums

    def story(item: int, verb: str) -> dict[str, float]:
        facts = sums[item * len(_FACTS) : (item + 1) * len(_FACTS)]
        gained = facts[_GAINED] or math.nan
        return {
            "seen": facts[_SEEN] / deals,
            **({"reserved": facts[_RESERVED] / deals} if verb == "bought" else {}),
            verb: facts[_GAINED] / deals,
            f"round_{verb}": facts[_ROUND] / gained,
            f"win_rate_when_{verb}": facts[_TWELFTHS] / layout.WHOLE_WIN / gained,
        }

    return (
        {card: story(at, "bought") for card, at in compiled.card_index.items()},
        {
            noble: story(measure.cards + at, "received")
            for noble, at in compiled.noble_index.items()
        },
    )
