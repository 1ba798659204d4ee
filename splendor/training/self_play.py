"""One generation: rounds of self-play, each played while the last ones are learnt from.

At each decision the best network so far evaluates the policy's eight favourite moves and two
others, and searches four of them, the siblings, equally far. An error that the siblings share does
not change which is played, so the value head mostly ignores it, and its few weights go to telling
moves apart. House rules, earlier generations, styles of `heuristic` and random siblings keep the
games varied.
"""

import functools
import math
import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from splendor import _core as core
from splendor.bots import learned
from splendor.bots.builtin import EXTERNAL_SEAT
from splendor.bots.learned import strong_fields
from splendor.bots.networks import Network
from splendor.bots.seating import to_bot
from splendor.games.registry import spec_of
from splendor.games.spec import Coverage, GameAdapter, GameSpec
from splendor.play.moves import Move
from splendor.rules.rules import Rules
from splendor.training.learner import Batch, Learner
from splendor.util.arrays import Array
from splendor.util.interrupts import result_of

_TABLES = 12  # in a round; each has its own rules and rivals
_TABLE_POSITIONS = 4096
_BATCH = {True: 512, False: 2048}  # decisions, by whether they were searched
# The rounds whose games are kept. Searched games cost much, so they are kept long, and gone through
# again at the end. The others soon show a weaker player than the learner.
_KEPT_ROUNDS = {True: 250, False: 8}
_REVIEWS = {False: 1, True: 2}  # by whether it is the policy
_POLICY_RATE = {True: 7.5, False: 4.0}  # times the value head's, whose targets are noisier
_VARIED = 0.3  # the share of tables with house rules
_FROM_POOL, _STYLED = 0.08, 0.06  # the shares with an older generation, and with a heuristic
_EPSILON = 80  # in a thousand decisions
_BUDGET = 100  # evaluations in a decision's search
_CENTRING = 0.97  # the share that is ignored of an error that siblings have in common
_LUCK_KEPT = 0.35
_OUTLOOK_WEIGHT = 0.3


@dataclass(frozen=True)
class GenerationConfig:
    """What a generation plays. The schedules take the share of it that is done."""

    players: int
    rules: Sequence[Rules]  # of one engine; each table plays one of them
    positions: int
    opponent_pool: Sequence[Network]
    learning_rate: Callable[[float], float]
    td_lambda: Callable[[float], float]
    trusts_policy: Callable[[float], bool]
    teacher: Network | None  # that searches; or else the learner plays, without search
    teaches_policy: bool


@functools.lru_cache(maxsize=128)
def _shortened(spec: GameSpec, rules: Rules, players: int) -> GameAdapter:
    """A learner that knows nothing yet would wander for the whole of the usual limit."""
    rounds = min(rules.max_rounds, rules.end_after_rounds or spec.ample_rounds(rules))
    return spec.adapt(rules.replace(max_rounds=rounds), players, Move)


class Generation:
    """Tables write to fixed places, and learning is one task, so threads change nothing."""

    def __init__(self, learner: Learner, config: GenerationConfig, seed: int) -> None:
        self.coverage: Coverage = {}
        self._learner, self._config = learner, config
        self._spec = spec_of(config.rules[0], config.players)
        self._rng = random.Random(seed)
        self._shufflers = np.random.default_rng(seed).spawn(2)  # one for each head
        self._cancelled = core.Flag()
        self._searches = config.teacher is not None
        self._rounds = math.ceil(config.positions / (_TABLES * _TABLE_POSITIONS))
        siblings = core.SIBLINGS if self._searches else 1
        self._wanted = math.ceil(config.positions / (_TABLES * self._rounds * siblings))
        self._room = self._wanted + core.MAX_DECISIONS
        self._kept = _KEPT_ROUNDS[self._searches]
        slots = min(self._rounds, self._kept + 1) * _TABLES
        self._decisions = np.zeros((slots * self._room, core.DECISION_BYTES), np.uint8)
        self._rulesets = np.empty(slots, object)

    def _rivals(self, adapter: GameAdapter) -> core.Lineup:
        players, opponent_pool = self._config.players, self._config.opponent_pool
        seats = [EXTERNAL_SEAT] * players
        seat, draw = self._rng.randrange(players), self._rng.random()
        if draw < _STYLED:
            seats[seat] = to_bot(self._rng.choice(self._spec.sparring_bots))._native(adapter)
        elif draw < _STYLED + _FROM_POOL and opponent_pool:
            seats[seat] = strong_fields(self._rng.choice(opponent_pool), adapter)
        return core.Lineup(self._spec.engine, seats, self._cancelled)

    def _table(self, network: Network, slot: int, done: float) -> Callable[[], Array]:
        """A task that fills one table's slot of the replay memory, and gives the rows."""
        config, first = self._config, slot * self._room
        rules = self._rng.choice(config.rules) if len(config.rules) > 1 else config.rules[0]
        if self._rng.random() < _VARIED:
            rules = self._spec.varied_rules(self._rng, config.players, rules)
        self.coverage = learned.joined(self.coverage, self._spec.coverage(rules, config.players))
        adapter = _shortened(self._spec, rules, config.players)
        self._rulesets[slot] = adapter.ruleset
        teacher = strong_fields(network, adapter) | {
            "kind": core.BotKind.EXPERT,
            "budget": _BUDGET,
            "has_policy": config.trusts_policy(done),
        }
        order = (
            adapter.ruleset,
            core.Lineup(self._spec.engine, [teacher], self._cancelled),
            self._rivals(adapter),
            {
                "td_lambda": config.td_lambda(done),
                "epsilon": _EPSILON,
                "searches": self._searches,
                "luck_kept": _LUCK_KEPT,
            },
            self._rng.getrandbits(64),
            self._wanted,
            self._decisions[first : first + self._room],
        )
        return lambda: first + np.arange(core.self_play(*order))

    def _learn(self, of_policy: bool, rows: Array, rates: tuple[float, float]) -> None:
        """From those rows in their order, at a rate that goes from the first to the second."""
        setting = _OUTLOOK_WEIGHT if of_policy else _CENTRING
        batches = np.array_split(rows, len(rows) // _BATCH[self._searches or of_policy] + 1)
        for batch, rate in zip(batches, np.linspace(*rates, len(batches)), strict=True):
            if len(batch) and not self._cancelled.is_set:
                rulesets = self._rulesets[batch // self._room].tolist()
                self._learner.step(
                    of_policy,
                    Batch(self._decisions, batch.tolist(), rulesets),
                    float(rate) * _POLICY_RATE[self._searches] ** of_policy,
                    setting,
                )

    def _lessons(self, pool: Executor, played: list[Array], done: float) -> list[Future[None]]:
        """A task for each head, after a round."""
        rate, newest = self._config.learning_rate(0 if self._searches else done), played[-1]
        tasks = []
        for of_policy, shuffler in zip((False, True), self._shufflers, strict=True):
            if self._searches:
                rows = shuffler.permutation(newest)
            else:
                count = len(newest) // 2 if of_policy else 2 * len(newest)
                rows = shuffler.permutation(np.concatenate(played))[:count]
            if self._config.teaches_policy or not of_policy:
                tasks.append(pool.submit(self._learn, of_policy, rows, (rate, rate)))
        return tasks

    def _reviews(self, pool: Executor, played: list[Array]) -> list[Future[None]]:
        rows, rates = np.concatenate(played), (self._config.learning_rate(0), 0.0)
        tasks = []
        for of_policy, shuffler in zip((False, True), self._shufflers, strict=True):
            passes = [shuffler.permutation(rows) for _ in range(_REVIEWS[of_policy])]
            tasks.append(pool.submit(self._learn, of_policy, np.concatenate(passes), rates))
        return tasks

    def run(self, pool: Executor, advance: Callable[[float], object]) -> None:
        played: list[Array] = []
        try:
            for number in range(self._rounds):
                done = number / self._rounds
                network = self._config.teacher or self._learner.network({})
                tasks = self._lessons(pool, played, done) if played else []
                first = number % (self._kept + 1) * _TABLES
                tables = [
                    pool.submit(self._table(network, first + table, done))
                    for table in range(_TABLES)
                ]
                rows = np.concatenate([result_of(table) for table in tables])
                for task in tasks:
                    result_of(task)
                played = [*played, rows][-self._kept :]
                advance(self._config.positions / self._rounds)
            last = self._reviews(pool, played) if self._searches else self._lessons(pool, played, 1)
            for task in last:
                result_of(task)
        finally:
            self._cancelled.set()
