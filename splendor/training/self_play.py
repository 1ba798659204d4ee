"""One generation: rounds of self-play, each played while the last ones are learnt from."""

import functools
import math
import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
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
from splendor.training.learner import Batch, Learner, Replay
from splendor.util.interrupts import result_of

_TABLES = 12  # in a round; each has its own rules and rivals
_TABLE_POSITIONS = 4096
_REPLAY_ROUNDS = 8  # the rounds whose positions are kept
_REUSE = 2  # how often a sample is learnt from, on average
_BATCH = 2048  # positions
_VARIED = 0.3  # the share of tables with house rules
_FROM_POOL, _STYLED = 0.08, 0.06  # the shares with an older generation, and with a heuristic
_EPSILON = 80  # in a thousand decisions
_BUDGET = 80  # evaluations in a decision's search
_CENTRING = 0.97  # the share that is ignored of an error that siblings have in common
_LUCK_KEPT = 0.35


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
    searches: bool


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
        self._shuffler = np.random.default_rng(seed)
        self._cancelled = core.Flag()
        self._rounds = math.ceil(config.positions / (_TABLES * _TABLE_POSITIONS))
        each = math.ceil(config.positions / (_TABLES * self._rounds))
        self._room = each + core.MAX_DECISIONS * core.SIBLINGS
        self._decision_room = each * 6 // 10 + core.MAX_DECISIONS
        tables, engine = min(self._rounds, _REPLAY_ROUNDS + 1) * _TABLES, self._spec.engine
        rows = (tables * self._room, config.players)
        self._replay = Replay(
            np.zeros((*rows, core.feature_bytes(engine)), np.uint8),
            np.zeros(rows, np.float32),
            np.zeros((rows[0], 2), np.uint8),
            np.zeros((tables * self._decision_room, core.decision_bytes(engine)), np.uint8),
        )

    def _rivals(self, adapter: GameAdapter) -> core.Lineup:
        players, opponent_pool = self._config.players, self._config.opponent_pool
        seats = [EXTERNAL_SEAT] * players
        seat, draw = self._rng.randrange(players), self._rng.random()
        if draw < _STYLED:
            seats[seat] = to_bot(self._rng.choice(self._spec.sparring_bots))._native(adapter)
        elif draw < _STYLED + _FROM_POOL and opponent_pool:
            seats[seat] = strong_fields(self._rng.choice(opponent_pool), adapter)
        return core.Lineup(self._spec.engine, seats, self._cancelled)

    def _table(self, network: Network, slot: int, done: float) -> Callable[[], Batch]:
        """A task that fills one table's slot of the replay memory, and gives the rows."""
        config, replay = self._config, self._replay
        values = slice(slot * self._room, (slot + 1) * self._room)
        policies = slice(slot * self._decision_room, (slot + 1) * self._decision_room)
        rules = self._rng.choice(config.rules) if len(config.rules) > 1 else config.rules[0]
        if self._rng.random() < _VARIED:
            rules = self._spec.varied_rules(self._rng, config.players, rules)
        self.coverage = learned.joined(self.coverage, self._spec.coverage(rules, config.players))
        adapter = _shortened(self._spec, rules, config.players)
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
                "searches": config.searches,
                "luck_kept": _LUCK_KEPT,
            },
            self._rng.getrandbits(64),
            replay.features[values],
            replay.targets[values],
            replay.tags[values],
            replay.decisions[policies],
        )

        def play() -> Batch:
            positions, decisions = core.self_play(*order)
            firsts = values.start + np.flatnonzero(replay.tags[values][:positions, 0])
            return Batch(firsts.astype("u4"), policies.start + np.arange(decisions, dtype="u4"))

        return play

    def _learn(self, rounds: Sequence[Batch], done: float) -> None:
        values, policies = (
            self._shuffler.permutation(np.concatenate(kind))[: _REUSE * len(kind[-1])]
            for kind in zip(*rounds, strict=True)
        )
        steps = int(self._replay.tags[values, 0].sum()) // _BATCH + 1
        rate, centring = self._config.learning_rate(done), _CENTRING * self._config.searches
        for batch in map(Batch, np.array_split(values, steps), np.array_split(policies, steps)):
            self._learner.step(self._spec.engine, self._replay, batch, rate, centring)

    def run(self, pool: Executor, advance: Callable[[float], object]) -> None:
        played: list[Batch] = []
        try:
            for number in range(self._rounds):
                done, network = number / self._rounds, self._learner.network({})
                tasks = [pool.submit(self._learn, played, done)] if played else []
                first = number % (_REPLAY_ROUNDS + 1) * _TABLES
                tables = [
                    pool.submit(self._table(network, first + table, done))
                    for table in range(_TABLES)
                ]
                batches = [result_of(table) for table in tables]
                rows = Batch(*map(np.concatenate, zip(*batches, strict=True)))
                for task in tasks:
                    result_of(task)
                played = [*played, rows][-_REPLAY_ROUNDS:]
                advance(self._config.positions / self._rounds)
            self._learn(played, 1.0)
        finally:
            self._cancelled.set()
