"""One generation: rounds of practice games, each played while the last ones are learnt from."""

import math
import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from splendor import _learning
from splendor._native.loader import core
from splendor._util.arrays import Array
from splendor.batch._dispatch import result_of
from splendor.bots import _coverage
from splendor.bots._builtin import EXTERNAL_SEAT, HeuristicBot, expert_fields
from splendor.bots._eval_weights import STYLES
from splendor.bots._networks import Network
from splendor.game._compiled import Compiled
from splendor.rules._rules import Rules
from splendor.training._learner import Learner
from splendor.training._variants import varied_rules

_TABLES = 12  # in a round; each has its own rules and rivals
_TABLE_POSITIONS = 4096
_MEMORY = 10  # the rounds whose positions are kept
_REUSE = 2  # how often a position is learnt from, on average
_BATCH = 2048
_VARIED = 0.35  # the share of tables with house rules
_ELDER, _STYLED = 0.08, 0.06  # the shares with an older generation, and with a heuristic
_CURIOSITY = 60  # in a thousand decisions


@dataclass(frozen=True)
class Course:
    """What a generation practises. The schedules take the share of it that is done."""

    players: int
    rules: Rules
    positions: int
    elders: Sequence[Network]
    pace: Callable[[float], float]
    hindsight: Callable[[float], float]


class Generation:
    """Tables write to fixed places, and learning is one task, so threads change nothing."""

    def __init__(self, learner: Learner, course: Course, seed: int) -> None:
        self.coverage: _coverage.Coverage = {}
        self._learner, self._course = learner, course
        self._rng = random.Random(seed)
        self._shuffler = np.random.default_rng(seed)
        self._cancelled = core.Flag()
        self._rounds = math.ceil(course.positions / (_TABLES * _TABLE_POSITIONS))
        each = math.ceil(course.positions / (_TABLES * self._rounds))
        self._room = each + _learning.MAX_LESSONS
        rows = (min(self._rounds, _MEMORY + 1) * _TABLES * self._room, course.players)
        self._outlooks = np.zeros((*rows, _learning.OUTLOOK_BYTES), np.uint8)
        self._targets = np.zeros(rows, np.float32)

    def _rivals(self) -> core.Lineup:
        players, elders = self._course.players, self._course.elders
        seats = [EXTERNAL_SEAT] * players
        seat, draw = self._rng.randrange(players), self._rng.random()
        if draw < _STYLED:
            seats[seat] = HeuristicBot(style=self._rng.choice(list(STYLES)))._native(players)
        elif draw < _STYLED + _ELDER and elders:
            seats[seat] = expert_fields(self._rng.choice(elders).native, 1, players)
        return core.Lineup(seats, self._cancelled)

    def _table(self, network: core.Network, start: int, done: float) -> Callable[[], Array]:
        """A task that fills the rows from `start`, and gives their numbers."""
        course, rows = self._course, slice(start, start + self._room)
        is_varied = self._rng.random() < _VARIED
        rules = varied_rules(self._rng, course.players) if is_varied else course.rules
        self.coverage = _coverage.joined(
            self.coverage, _coverage.coverage_of(rules, course.players)
        )
        # A learner that knows nothing yet would wander for the whole of the usual limit.
        rules = rules.replace(max_rounds=min(rules.max_rounds, 30 + 2 * rules.target_points))
        order = (
            Compiled(rules, course.players).ruleset,
            core.Lineup([expert_fields(network, 1, course.players)], self._cancelled),
            self._rivals(),
            {"hindsight": course.hindsight(done), "curiosity": _CURIOSITY},
            self._rng.getrandbits(64),
            self._outlooks[rows],
            self._targets[rows],
        )
        return lambda: np.arange(start, start + _learning.practise(*order), dtype=np.uint32)

    def _learn(self, rounds: Sequence[Array], done: float) -> None:
        chosen = self._shuffler.permutation(np.concatenate(rounds))[: _REUSE * len(rounds[-1])]
        for batch in np.array_split(chosen, math.ceil(len(chosen) / _BATCH)):
            self._learner.step(self._outlooks, self._targets, batch, self._course.pace(done))

    def run(self, pool: Executor, advance: Callable[[float], object]) -> None:
        played: list[Array] = []
        try:
            for number in range(self._rounds):
                done, network = number / self._rounds, self._learner.network()
                tasks = [pool.submit(self._learn, played, done)] if played else []
                first = number % (_MEMORY + 1) * _TABLES
                tables = [
                    pool.submit(self._table(network, (first + table) * self._room, done))
                    for table in range(_TABLES)
                ]
                rows = np.concatenate([result_of(table) for table in tables])
                for task in tasks:
                    result_of(task)
                played = [*played, rows][-_MEMORY:]
                advance(self._course.positions / self._rounds)
            self._learn(played, 1.0)
        finally:
            self._cancelled.set()
