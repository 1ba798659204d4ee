"""How long games last, and how winners differ from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from splendor._core import whole_win
from splendor.batch.jobs import Contest, Played
from splendor.engine.records import is_unfinished
from splendor.games.spec import Measures
from splendor.rules.rules import Rules
from splendor.studies.items import measures_of
from splendor.studies.lab import Experiment, Lab
from splendor.util.arrays import Array
from splendor.util.statistics import NOTHING_YET, Estimate, Tally

_LONGEST = 200  # rounds; longer games are counted here in the distribution
_ROUNDS, _UNFINISHED, _FIRST_METRIC = range(3)


@dataclass(frozen=True)
class _GameMeasure:
    """Rounds; if unfinished; each metric; each trait for winners and the rest; which length.

    All but the second are zero in an unfinished game.
    """

    rules: Rules
    longest: int

    @property
    def key(self) -> str:
        return f"game statistics to {self.longest} rounds"

    def __call__(self, played: Sequence[Played]) -> Array:
        results = played[0].results
        game, won = results[:, 0], results["win_parts"].astype("i8")
        measures = measures_of(self.rules)
        rows = [game["rounds"], is_unfinished(results)]
        rows += [metric.of_game(results) for metric in measures.metrics.values()]
        for of_seat in measures.traits.values():
            trait = of_seat(results)
            rows += [
                (trait * won).sum(axis=1),
                (trait * (whole_win(won.shape[1]) - won)).sum(axis=1),
            ]
        lengths = np.arange(1, self.longest + 1)[:, None] == np.minimum(
            game["rounds"], self.longest
        )
        observed: Array = np.concatenate([np.array(rows, "i8"), lengths]) * ~rows[_UNFINISHED]
        observed[_UNFINISHED] = rows[_UNFINISHED]
        return observed


@dataclass(frozen=True)
class GameStatistics:
    players: int
    measures: Measures
    tally: Tally

    @classmethod
    def of(cls, lab: Lab, contest: Contest, games: int) -> "GameStatistics":
        measure = _GameMeasure(lab.rules, min(contest.rules.max_rounds, _LONGEST))
        return cls(
            contest.players,
            lab.measures,
            lab.extend(
                Experiment([contest], measure, unfinished_rows=[_UNFINISHED]), NOTHING_YET, games
            ),
        )

    @property
    def _finished(self) -> Tally:
        return self.tally.finished(_UNFINISHED)

    @property
    def rounds(self) -> Estimate:
        return self._finished.estimate(_ROUNDS)

    def metric(self, name: str) -> Estimate:
        return self._finished.estimate(_FIRST_METRIC + list(self.measures.metrics).index(name))

    @property
    def traits(self) -> list[str]:
        return list(self.measures.traits)

    @property
    def _first_trait(self) -> int:
        return _FIRST_METRIC + len(self.measures.metrics)

    @property
    def unfinished(self) -> int:
        return self.tally.sums[_UNFINISHED]

    def winners(self, trait: str) -> Estimate:
        return self._finished.estimate(
            self._first_trait + 2 * self.traits.index(trait), whole_win(self.players)
        )

    def others(self, trait: str) -> Estimate:
        row = self._first_trait + 2 * self.traits.index(trait) + 1
        return self._finished.estimate(row, whole_win(self.players) * (self.players - 1))

    @property
    def lengths(self) -> "pd.Series[float]":
        """The share of finished games by their rounds."""
        counts = self.tally.sums[self._first_trait + 2 * len(self.traits) :]
        return pd.Series(counts, range(1, len(counts) + 1)) / max(1, self._finished.deals)

    def usual_lengths(self) -> str:
        """The rounds within which nine games in ten end."""
        if not self._finished.deals:
            return "-"
        so_far = self.lengths.cumsum()
        low, high = (int((so_far >= share).idxmax()) for share in (0.05, 0.95))
        return f"{low} to {high}" + " or more" * (high == _LONGEST)
