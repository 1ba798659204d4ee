"""How long games last, and how winners differ from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from splendor._core import WHOLE_WIN
from splendor._native.records import is_unfinished
from splendor._util.arrays import Array
from splendor.batch._jobs import Played, Setup
from splendor.game._spec import GameSpec
from splendor.studies._lab import Experiment, Lab
from splendor.studies._statistics import NOTHING_YET, Estimate, Tally

_LONGEST = 200  # rounds; longer games are counted here in the distribution
_ROUNDS, _MARGIN, _COMEBACK, _UNFINISHED, _FIRST_TRAIT = range(5)


@dataclass(frozen=True)
class _GameMeasure:
    """Facts of the game; each trait for the winners and the rest; and which length it had."""

    spec: GameSpec
    longest: int

    @property
    def key(self) -> str:
        return f"game statistics to {self.longest} rounds"

    def __call__(self, played: Sequence[Played]) -> Array:
        results = played[0].results
        game, won = results[:, 0], results["twelfths"].astype("i8")
        rows = [game["rounds"], game["margin"], game["comeback"], is_unfinished(results)]
        for of_seat in self.spec.measures.traits.values():
            trait = of_seat(results)
            rows += [(trait * won).sum(axis=1), (trait * (WHOLE_WIN - won)).sum(axis=1)]
        lengths = np.arange(1, self.longest + 1)[:, None] == np.minimum(
            game["rounds"], self.longest
        )
        return np.concatenate([np.array(rows, "i8"), lengths])


@dataclass(frozen=True)
class GameStatistics:
    players: int
    traits: Sequence[str]
    tally: Tally

    @classmethod
    def of(cls, lab: Lab, setup: Setup, games: int) -> "GameStatistics":
        measure = _GameMeasure(lab.spec, min(setup.rules.max_rounds, _LONGEST))
        return cls(
            setup.players,
            list(lab.spec.measures.traits),
            lab.extend(Experiment([setup], measure), NOTHING_YET, games),
        )

    @property
    def rounds(self) -> Estimate:
        return self.tally.estimate(_ROUNDS)

    @property
    def margin(self) -> Estimate:
        return self.tally.estimate(_MARGIN)

    @property
    def comebacks(self) -> Estimate:
        return self.tally.estimate(_COMEBACK)

    @property
    def unfinished(self) -> int:
        return self.tally.sums[_UNFINISHED]

    def winners(self, trait: str) -> Estimate:
        return self.tally.estimate(_FIRST_TRAIT + 2 * self.traits.index(trait), WHOLE_WIN)

    def others(self, trait: str) -> Estimate:
        row = _FIRST_TRAIT + 2 * self.traits.index(trait) + 1
        return self.tally.estimate(row, WHOLE_WIN * (self.players - 1))

    @property
    def lengths(self) -> "pd.Series[float]":
        """The share of games by their rounds."""
        counts = self.tally.sums[_FIRST_TRAIT + 2 * len(self.traits) :]
        return pd.Series(counts, range(1, len(counts) + 1)) / self.tally.deals

    def usual_lengths(self) -> str:
        """The rounds within which nine games in ten end."""
        so_far = self.lengths.cumsum()
        low, high = (int((so_far >= share).idxmax()) for share in (0.05, 0.95))
        return f"{low} to {high}" + " or more" * (high == _LONGEST)
