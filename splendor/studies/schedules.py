"""Who sits where in a tournament."""

import functools
import hashlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from splendor._core import whole_win
from splendor.batch.jobs import Contest, Played
from splendor.bots.base import Bot
from splendor.bots.learned import LearnedBot
from splendor.engine.records import is_unfinished
from splendor.rules.rules import Rules
from splendor.studies.lab import Experiment
from splendor.util.arrays import Array
from splendor.util.statistics import Estimate, Tally

Seating = tuple[int, ...]

_MOST_ON_A_DEAL = 24  # of one bot's games; more would leave a study with too few deals
_MOST_ROUNDS = 990  # all that there are with up to four players
_ROUND_STRIDE = 10**15  # between the game numbers of a schedule's rounds


@dataclass(frozen=True)
class Schedule:
    """The bots' numbers at each table, in `rounds` of equal size that the deals take in turn.

    It measures each bot's wins, then each bot's unfinished games, then for each pair the half
    points of the first over the second; with several rounds, less those of an even match.
    """

    seatings: tuple[Seating, ...]
    judge: LearnedBot | None = None  # of luck
    rounds: int = 1

    @property
    def half_point(self) -> int:
        """Luck needs a finer unit."""
        return 1 if self.judge is None else whole_win(len(self.seatings[0]))

    @classmethod
    def all_play_all(cls, bots: int, players: int) -> "Schedule":
        """Every seating with as many different bots as fit."""
        if bots >= players:
            return cls(tuple(itertools.permutations(range(bots), players)))
        seatings = itertools.product(range(bots), repeat=players)
        return cls(tuple(one for one in seatings if len(set(one)) == bots))

    def in_rounds(self) -> "Schedule":
        """An all-play-all schedule spread over several deals, if it is too large for one."""
        if self.games(0) <= _MOST_ON_A_DEAL:
            return self
        # Adding one to every number in turn puts each bot in each seat once. The order is a
        # fixed shuffle, so that the first few rounds are already a fair sample.
        firsts, bots = [one for one in self.seatings if one[0] == 0], self.bots
        firsts.sort(key=lambda one: hashlib.sha256(bytes(one)).digest())
        del firsts[_MOST_ROUNDS:]
        turned = [tuple((b + step) % bots for b in one) for one in firsts for step in range(bots)]
        return Schedule(tuple(turned), self.judge, len(firsts))

    @classmethod
    def against_field(cls, challengers: int, players: int) -> "Schedule":
        """Each challenger alone in each seat. The field is the last bot."""
        seats = range(players)
        return cls(
            tuple(
                tuple(bot if seat == chosen else challengers for seat in seats)
                for bot in range(challengers)
                for chosen in seats
            )
        )

    @property
    def key(self) -> str:
        rounds = f", rounds={self.rounds}" * (self.rounds > 1)
        return f"_Schedule(seatings={self.seatings}{rounds})"

    @functools.cached_property
    def bots(self) -> int:
        return 1 + max(map(max, self.seatings))

    @functools.cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return sorted({(a, b) for one in self.seatings for a in one for b in one if a < b})

    def round(self, number: int) -> slice:
        size = len(self.seatings) // self.rounds
        return slice(number * size, (number + 1) * size)

    def games(self, bot: int) -> int:
        """On each deal. It is the same in every round."""
        return sum(bot in seating for seating in self.seatings[self.round(0)])

    def _seats(self, bot: int) -> int:
        return sum(seating.count(bot) for seating in self.seatings[self.round(0)])

    def meetings(self, deals: int) -> Array:
        """For each pair, on the average deal of so many. A pair that has not met counts once."""
        counts = np.array([np.bincount(one, minlength=self.bots) for one in self.seatings])
        turns = [len(range(number, deals, self.rounds)) for number in range(self.rounds)]
        weights = np.repeat(turns, len(self.seatings) // self.rounds)
        met = (counts.T * weights) @ counts
        meetings: Array = np.maximum(1, [met[pair] for pair in self.pairs]) / deals
        return meetings

    def win_rate(self, tally: Tally, bot: int) -> Estimate:
        return tally.estimate(bot, whole_win(len(self.seatings[0])) * self._seats(bot))

    def above(self, tally: Tally, pair: int, halves: float) -> Estimate:
        """How often the first of a pair finished above the second."""
        share = tally.estimate(2 * self.bots + pair, halves)
        if self.rounds == 1:
            return share
        return share._replace(value=min(max(share.value + 0.5, 0.0), 1.0))

    def place(self, tally: Tally, bot: int) -> Estimate:
        """The middle place, less a half for each rival below it, and more for each above."""
        leads = np.array(tally.sums[2 * self.bots :]) / tally.deals
        leads -= self.half_point * self.meetings(tally.deals) * (self.rounds == 1)
        signs = np.array([(second == bot) - (first == bot) for first, second in self.pairs])
        weights = signs / (2 * self.half_point * self._seats(bot))
        variance = weights @ tally.covariances()[2 * self.bots :, 2 * self.bots :] @ weights
        middle = (len(self.seatings[0]) + 1) / 2
        return Estimate(float(middle + weights @ leads), max(0.0, float(variance)), tally.deals)

    def experiment(self, rules: Rules, bots: Sequence[Bot]) -> Experiment:
        contests = [Contest(rules, tuple(bots[bot] for bot in one)) for one in self.seatings]
        return _InRounds(contests, self, products=True, luck_judge=self.judge)

    def __call__(self, played: Sequence[Played], number: int = 0) -> Array:
        bots, even = self.bots, int(self.rounds == 1)
        pair_row = {pair: row for row, pair in enumerate(self.pairs, 2 * bots)}
        rows = np.zeros((2 * bots + len(pair_row), len(played[0].results)), "i8")
        for seating, one in zip(self.seatings[self.round(number)], played, strict=True):
            ahead, wins = one.results["ahead"].astype("i8"), one.wins()
            for bot in set(seating):
                rows[bots + bot] += is_unfinished(one.results)
            for seat, bot in enumerate(seating):
                rows[bot] += wins[:, seat]
                for other, rival in enumerate(seating):
                    if bot < rival:
                        row = rows[pair_row[bot, rival]]
                        row += self.half_point * (even + np.sign(ahead[:, other] - ahead[:, seat]))
                        row -= 0 if one.luck is None else one.luck[:, seat] - one.luck[:, other]
        return rows


@dataclass(frozen=True)
class _InRounds(Experiment):
    measure: Schedule

    @property
    def games_per_deal(self) -> int:
        return len(self.contests) // self.measure.rounds

    def observe(self, seed: int, deals: range, play: Callable[[Contest, range], Played]) -> Array:
        """Each round has a run of game numbers of its own, so that it can play them in a batch."""
        schedule, parts = self.measure, []
        for deal in deals[: schedule.rounds]:
            first, number = divmod(deal, schedule.rounds)
            first += number * _ROUND_STRIDE
            games = range(first, first + len(range(deal, deals.stop, schedule.rounds)))
            played = [play(contest, games) for contest in self.contests[schedule.round(number)]]
            parts.append(schedule(played, number))
        return np.concatenate(parts, axis=1)
