"""Whether some rules meet their goals, by a sequential test on fresh deals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from splendor.rules.rules import Rules
from splendor.studies.goals import MET, MISSED, UNFINISHED, Bench, Figures, Goal, Table
from splendor.studies.items import Item
from splendor.util.statistics import ALPHA, NOTHING_YET, Bounds, Tally

CARDS_OFF = "cards_out_of_range"
ATTEMPTS = 5  # confirmations in one search, each of which might pass rules that miss a goal
_LOOKS, _FIRST_LOOK = 8, 2000  # the deals double between looks
# Rules pass only if every goal is met, so the goals need no correction; and only one end of an
# interval can mislead. That leaves the looks and the attempts, which share the risk.
LEVEL = 2 * ALPHA / _LOOKS / ATTEMPTS

_FUTILE = 0.05  # giving up cannot pass anything, so it needs no such care


class Trial(NamedTuple):
    rules: Rules
    goals: Sequence[Goal]
    tallies: dict[Table, Tally]
    figures: dict[Table, Figures]
    cards_off: Sequence[Item] | None = None  # if the cards were checked

    def value(self, goal: Goal) -> float:
        return goal.value(self.figures[goal.table])

    def bounds(self, goal: Goal) -> Bounds:
        return goal.bounds(self.figures[goal.table], LEVEL)

    def verdict(self, goal: Goal) -> str:
        return goal.verdict(self.figures[goal.table], LEVEL)

    def seems_met(self, goal: Goal) -> bool:
        return goal.low <= self.value(goal) <= goal.high

    def is_hopeless(self, goal: Goal, most: int) -> bool:
        """Whether it is unlikely to be met even after the `most` deals."""
        value, (low, high) = self.value(goal), self.bounds(goal)
        least, largest = goal.bounds(self.figures[goal.table], _FUTILE)
        shrunk = math.sqrt(self.tallies[goal.table].deals / most)
        too_low = low < goal.low and largest - (value - low) * shrunk < goal.low
        too_high = high > goal.high and least + (high - value) * shrunk > goal.high
        return too_low or too_high or math.isnan(value)

    @property
    def shortfall(self) -> tuple[int, int]:
        """The goals that it misses, and those that it is not shown to meet."""
        verdicts = [*map(self.verdict, self.goals), *[MISSED] * bool(self.cards_off)]
        return verdicts.count(MISSED), len(verdicts) - verdicts.count(MET)

    @property
    def passes(self) -> bool:
        return self.shortfall == (0, 0)

    @property
    def deals(self) -> int:
        return max(tally.deals for tally in self.tallies.values())

    @property
    def unfinished(self) -> tuple[int, int]:
        """So many of so many games, at the table where fewest finished."""
        worst = max((goal for goal in self.goals if goal.name == UNFINISHED), key=self.value)
        deals = self.tallies[worst.table].deals
        return round(self.value(worst) * deals), deals


def confirm(
    bench: Bench, rules: Rules, most: int, deciding: Sequence[Goal], *, is_for_show: bool = False
) -> Trial:
    """Each table is played until its `deciding` goals are met, or one of them is hopeless.

    Rules that are only to be shown beside the best go on until a goal is clearly missed.
    """
    tables = list(dict.fromkeys(goal.table for goal in bench.goals))
    experiments = {table: bench.experiment(table, [rules]) for table in tables}
    trial = Trial(rules, bench.goals, dict.fromkeys(tables, NOTHING_YET), {})
    looks = (math.ceil(most / 2**halvings) for halvings in reversed(range(_LOOKS)))
    for deals in (one for one in looks if one >= min(_FIRST_LOOK, most)):
        for table in tables:
            trial.tallies[table] = bench.extend(experiments[table], trial.tallies[table], deals)
            trial.figures[table] = bench.figures(table, trial.tallies[table])
        unmet = [goal for goal in deciding if trial.verdict(goal) != MET]
        is_hopeless = not is_for_show and any(trial.is_hopeless(goal, most) for goal in unmet)
        if not unmet or is_hopeless or MISSED in map(trial.verdict, unmet):
            break
        tables = list(dict.fromkeys(goal.table for goal in unmet))
    return trial
