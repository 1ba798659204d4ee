"""Changing one seat at a time, and measuring what that seat wins."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import whole_win
from splendor.batch.jobs import Contest, Played
from splendor.bots.base import Bot
from splendor.engine.records import is_unfinished
from splendor.rules.seats import Restriction, combined
from splendor.studies.lab import Experiment, Lab, Size
from splendor.util.arrays import Array
from splendor.util.statistics import Estimate, Tally, effect_columns, half_width, pairing_saved

Change = Callable[[Contest, int], Contest]  # for a seat


def unchanged(contest: Contest, seat: int) -> Contest:
    return contest


def restricting(extra: Restriction) -> Change:
    """Adds to any restriction that the seat already has."""

    def change(contest: Contest, seat: int) -> Contest:
        seats = list(contest.rules.restrictions)
        seats[seat] = combined(seats[seat], extra)
        return Contest(contest.rules.replace(restrictions=seats), contest.bots)

    return change


def seating(bot: Bot) -> Change:
    return lambda contest, seat: contest.with_bot(seat, bot)


@dataclass(frozen=True)
class _LoneWins:
    """For each match, the lone seat's wins and the unfinished games, summed over the seats."""

    key = "a lone seat's wins"

    def __call__(self, played: Sequence[Played]) -> Array:
        players = played[0].results.shape[1]
        rows = np.zeros((len(played) // players, 2, len(played[0].results)), "i8")
        for number, one in enumerate(played):
            match, seat = divmod(number, players)
            rows[match] += one.results["win_parts"][:, seat], is_unfinished(one.results)
        return rows.reshape(-1, rows.shape[-1])


class LoneSeat:
    """Matches of one seat against all the others, with the one in each seat in turn."""

    def __init__(self, matches: Sequence[tuple[Contest, Change, Change]]) -> None:
        """Each is a table, the change for the lone seat, and that for each other."""
        self._players, self._matches, self._contests = matches[0][0].players, len(matches), []
        for (contest, own, others), lone in itertools.product(matches, range(self._players)):
            for seat in range(self._players):
                contest = (own if seat == lone else others)(contest, seat)
            self._contests.append(contest)

    def win_rate(self, tally: Tally, match: int) -> Estimate:
        return tally.estimate(2 * match, whole_win(self._players) * self._players)

    def unfinished(self, tally: Tally, match: int) -> int:
        return tally.sums[2 * match + 1]

    def play(self, lab: Lab, size: Size) -> Tally:
        def widest(tally: Tally) -> float:
            shares = (self.win_rate(tally, match) for match in range(self._matches))
            return max(half_width(share.share_bounds()) for share in shares)

        return lab.tally(Experiment(self._contests, _LoneWins()), size, widest, self._players)


@dataclass(frozen=True)
class _Contrasts:
    """For each contrast, the changed seat's wins on the first side and on the second, summed
    over the seats; their difference; and the unfinished games. Then each group's differences."""

    sides: tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]  # set-up numbers, by seat
    groups: tuple[tuple[int, ...], ...]  # contrast numbers

    @property
    def key(self) -> str:
        return f"_Contrasts(sides={self.sides}, groups={self.groups})"

    def __call__(self, played: Sequence[Played]) -> Array:
        rows = np.zeros((4 * len(self.sides) + len(self.groups), len(played[0].results)), "i8")
        for number, sides in enumerate(self.sides):
            own = rows[4 * number : 4 * number + 4]
            for seat, (first, second) in enumerate(zip(*sides, strict=True)):
                one, other = played[first].results, played[second].results
                own[0] += one["win_parts"][:, seat]
                own[1] += other["win_parts"][:, seat]
                own[3] += is_unfinished(one) | is_unfinished(other)
            own[2] = own[0] - own[1]
        for row, members in enumerate(self.groups, 4 * len(self.sides)):
            rows[row] = rows[[4 * member + 2 for member in members]].sum(axis=0)
        return rows


class Trial:
    """What a seat wins under one change less what it wins under another, averaged over seats."""

    def __init__(
        self,
        base: Contest,
        contrasts: Sequence[tuple[Change, Change]],
        groups: Sequence[Sequence[int]] = (),
    ) -> None:
        self._players = base.players
        self._contests: list[Contest] = [base]

        def number_of(contest: Contest) -> int:
            if contest is not base:
                self._contests.append(contest)
            return 0 if contest is base else len(self._contests) - 1

        def side(change: Change) -> tuple[int, ...]:
            return tuple(number_of(change(base, seat)) for seat in range(base.players))

        sides = tuple((side(first), side(second)) for first, second in contrasts)
        self._measure = _Contrasts(sides, tuple(map(tuple, groups)))

    def _rate(self, tally: Tally, row: int, members: int = 1) -> Estimate:
        return tally.estimate(row, whole_win(self._players) * self._players * members)

    def play(self, lab: Lab, size: Size) -> Tally:
        def widest(tally: Tally) -> float:
            effects = (self._rate(tally, 4 * n + 2) for n in range(len(self._measure.sides)))
            return max(half_width(effect.bounds(step=1 / self._players)) for effect in effects)

        return lab.tally(Experiment(self._contests, self._measure), size, widest, self._players)

    def win_rates(self, tally: Tally, number: int) -> tuple[float, float]:
        return self._rate(tally, 4 * number).value, self._rate(tally, 4 * number + 1).value

    def row(self, tally: Tally, number: int, comparisons: int) -> dict[str, Any]:
        first, second, effect = (self._rate(tally, 4 * number + part) for part in range(3))
        return (
            {"players": self._players}
            | effect_columns("effect", effect, comparisons, step=1 / self._players)
            | {"games": tally.deals * self._players, "unfinished": tally.sums[4 * number + 3]}
            | {"pairing_saved": pairing_saved(effect, first, second)}
            | {"tested": bool(tally.squares[4 * number + 2])}
        )

    def group_row(self, tally: Tally, number: int, comparisons: int) -> dict[str, Any]:
        """The mean effect of a group's members."""
        members = len(self._measure.groups[number])
        effect = self._rate(tally, 4 * len(self._measure.sides) + number, members)
        step = 1 / (self._players * members)
        return {"players": self._players} | effect_columns("effect", effect, comparisons, step=step)
