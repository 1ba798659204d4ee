"""What happens to each card and noble in ordinary play. It describes, and proves no cause."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor._core import NOTHING, WHOLE_WIN
from splendor._util.arrays import Array
from splendor.batch._jobs import Played, Setup
from splendor.game._spec import GameSpec
from splendor.studies._lab import Experiment, Lab
from splendor.studies._statistics import NOTHING_YET

_SEEN, _RESERVED, _GAINED, _ROUND, _TWELFTHS = _FACTS = range(5)


@dataclass(frozen=True)
class _UsageMeasure:
    """Each fact about each card, then each noble."""

    spec: GameSpec
    cards: int
    nobles: int

    @property
    def key(self) -> str:
        return f"_Fates(cards={self.cards}, nobles={self.nobles})"

    def __call__(self, played: Sequence[Played]) -> Array:
        results, events = played[0][:2]
        games = played[0].game_of_each_event()
        facts = np.zeros((self.cards + self.nobles, len(_FACTS), len(results)), "i8")
        for own, usage in zip(
            np.split(facts, [self.cards]), self.spec.measures.usage(events), strict=True
        ):
            for fact, items in zip((_SEEN, _RESERVED, _GAINED), usage, strict=True):
                chosen = items != NOTHING
                item, game = items[chosen], games[chosen]
                own[item, fact, game] = 1
                if fact == _GAINED:
                    own[item, _ROUND, game] = events["round"][chosen]
                    own[item, _TWELFTHS, game] = results["twelfths"][game, events["seat"][chosen]]
        return facts.reshape(-1, len(results))


def usage_columns(
    lab: Lab, setup: Setup, deals: int
) -> tuple[dict[int, dict[str, float]], dict[int, dict[str, float]]]:
    """Columns for each card's id, and for each noble's."""
    compiled = setup.compiled
    measure = _UsageMeasure(lab.spec, len(compiled.cards), len(compiled.nobles))
    sums = lab.extend(Experiment([setup], measure, log=True), NOTHING_YET, deals).sums

    def columns(item: int, verb: str) -> dict[str, float]:
        facts = sums[item * len(_FACTS) : (item + 1) * len(_FACTS)]
        gained = facts[_GAINED] or math.nan
        return {
            "seen": facts[_SEEN] / deals,
            **({"reserved": facts[_RESERVED] / deals} if verb == "bought" else {}),
            verb: facts[_GAINED] / deals,
            f"round_{verb}": facts[_ROUND] / gained,
            f"win_rate_when_{verb}": facts[_TWELFTHS] / WHOLE_WIN / gained,
        }

    return (
        {card.id: columns(at, "bought") for at, card in enumerate(compiled.cards)},
        {
            noble.id: columns(measure.cards + at, "received")
            for at, noble in enumerate(compiled.nobles)
        },
    )
