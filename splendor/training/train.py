"""Training the expert from nothing, or fine-tuning it for house rules."""

import hashlib
import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import WHOLE_WIN
from splendor._native.loader import core
from splendor._util import checks
from splendor.batch._dispatch import Runner, result_of
from splendor.batch._storage import folder as folders
from splendor.bots import _coverage
from splendor.bots._builtin import ExpertBot, expert_fields
from splendor.bots._networks import Network
from splendor.bots._seating import to_expert
from splendor.game._registry import compile_rules, spec_of
from splendor.rules import _files as rule_files
from splendor.rules._rules import Rules, rules_or_official
from splendor.training import _checkpoints
from splendor.training._checkpoints import Progress
from splendor.training._learner import Learner, fresh_weights, to_floats, to_integers
from splendor.training._self_play import Generation, GenerationConfig

__all__ = ["train_expert"]

_GENERATIONS = {2: 15, 3: 5, 4: 4}  # from nothing
_TUNING_GENERATIONS = 2
_POOL_SIZE = 4
_EVALUATION_GAMES = 1000
_FIRST_RATE, _TUNING_RATE, _LAST_RATE = 1.5e-3, 6e-4, 4e-5
_FIRST_TD_LAMBDA, _TD_LAMBDA = 0.95, 0.55
_WARM_UP = 4_000_000  # positions, while a new network's own expectations are worth little


def _derived_seed(*parts: object) -> int:
    """Unrelated to the small seeds of users' studies."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "little")


@dataclass(frozen=True)
class _Training:
    generations: Mapping[int, int]  # by number of players
    positions: int
    rules: Rules
    seed: int
    start: ExpertBot | None

    def settings(self) -> dict[str, Any]:
        return {
            "generations": {str(players): count for players, count in self.generations.items()},
            "positions": self.positions,
            "rules": rule_files.changes(self.rules),
            "seed": self.seed,
            "start": self.start and self.start.version,
        }

    def first_learner(self, progress: Progress, players: int) -> Learner:
        """From the network for the nearest number of players, if there is any."""
        if not progress.networks:
            return Learner(
                fresh_weights(spec_of(self.rules), np.random.default_rng(_derived_seed(self.seed)))
            )
        nearest = min(progress.networks, key=lambda count: abs(count - players))
        return Learner(to_floats(progress.networks[nearest].layers))

    def config(self, progress: Progress, players: int) -> GenerationConfig:
        before, total = progress.generations(players), self.generations[players]
        is_new = self.start is None and players == min(self.generations)
        first_rate = _FIRST_RATE if self.start is None else _TUNING_RATE

        def learning_rate(done: float) -> float:
            left = 1 - (before + done) / total
            return _LAST_RATE + (first_rate - _LAST_RATE) * math.pow(left, 1.5)

        def td_lambda(done: float) -> float:
            warming = max(0.0, 1 - (before + done) * self.positions / _WARM_UP) * is_new
            return _TD_LAMBDA + (_FIRST_TD_LAMBDA - _TD_LAMBDA) * warming

        return GenerationConfig(
            players, self.rules, self.positions, progress.opponent_pool, learning_rate, td_lambda
        )

    def evaluate(self, network: Network, rival: dict[str, Any], players: int) -> float:
        """The network's share of wins without search, in every seat at a table of the rival."""
        spec, ruleset, twelfths = spec_of(self.rules), compile_rules(self.rules, players).ruleset, 0
        deals = math.ceil(min(_EVALUATION_GAMES, self.positions / 100) / players)
        for seat in range(players):
            seats = [rival] * players
            seats[seat] = expert_fields(network.native, 1, players)
            lineup, seed = (
                core.Lineup(spec.engine, seats, core.Flag()),
                _derived_seed(self.seed, "evaluation"),
            )
            results = spec.result.array(core.play_games(ruleset, lineup, seed, 0, deals))
            twelfths += int(results["twelfths"][seat::players].sum())
        return float(round(twelfths / (WHOLE_WIN * deals * players), 3))

    def train_generation(
        self, progress: Progress, players: int, pool: Executor, advance: Callable[[float], object]
    ) -> None:
        number = progress.generations(players) + 1
        if number == 1 or progress.learner is None:
            progress.learner, progress.opponent_pool = self.first_learner(progress, players), []
        parent = progress.networks.get(players) or Network(
            to_integers(progress.learner.average), {}
        )
        seed = _derived_seed(self.seed, players, number)
        generation = Generation(progress.learner, self.config(progress, players), seed)
        generation.run(pool, advance)
        coverage = _coverage.joined(parent.coverage, generation.coverage)
        child = progress.networks[players] = Network(
            to_integers(progress.learner.average), coverage
        )
        rivals = {
            "against_heuristic": spec_of(self.rules).sparring_bots[0]._native(players),
            "against_previous": expert_fields(parent.native, 1, players),
        }
        matches = {
            name: pool.submit(self.evaluate, child, bot, players) for name, bot in rivals.items()
        }
        shares = {name: result_of(match) for name, match in matches.items()}
        progress.history.append({"players": players, "generation": number} | shares)
        if number > 1 or self.start is not None:
            progress.opponent_pool = [*progress.opponent_pool, parent][-_POOL_SIZE:]


def _generations(wanted: object, counts: list[int], is_tuning: bool) -> dict[int, int]:
    if wanted is None:
        return {
            count: _TUNING_GENERATIONS if is_tuning else _GENERATIONS[count] for count in counts
        }
    return dict.fromkeys(counts, checks.whole_number("generations", wanted, 1, 10_000))


def train_expert(
    out: checks.PathLike,
    *,
    players: int | Iterable[int] = (2, 3, 4),
    start: ExpertBot | str | None = None,
    rules: Rules | None = None,
    generations: int | None = None,
    positions: int = 5_000_000,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> ExpertBot:
    """Train by self-play, and give the expert that plays with `weights.npz` in the folder `out`.

    It starts from nothing, or from the expert `start`. Two games in three follow `rules`, and the
    rest are varied. Each number of players gets `generations` of so many `positions`: by default
    2 from a `start`, and else as many as the shipped weights had. After a stop, the same call
    goes on from the last whole generation.
    """
    folder, counts = checks.file_path("out", out), sorted(checks.player_counts(players))
    parent = None if start is None else to_expert("start", start)
    schedule = _generations(generations, counts, parent is not None)
    positions = checks.whole_number("positions", positions, 1, 10**10)
    rules, chosen_seed = rules_or_official(rules), checks.seed_or_fresh(seed)
    for count in counts:
        compile_rules(rules, count)
    runner = Runner(workers, None, progress)
    with (
        folders.writing(folder, _checkpoints.KIND, _checkpoints.FILES) as manifest,
        ThreadPoolExecutor(runner.threads(), "splendor") as pool,
    ):
        if manifest is not None and seed is None:
            with folders.understanding(folder):
                chosen_seed = checks.seed_or_fresh(int(manifest["settings"]["seed"]))
        training = _Training(schedule, positions, rules, chosen_seed, parent)
        if manifest is None:
            folders.write_manifest(folder, _checkpoints.KIND, {"settings": training.settings()})
        else:
            with folders.understanding(folder):
                folders.refuse_other_settings(folder, manifest["settings"], training.settings())
        state = _checkpoints.load(folder) or Progress(
            dict(parent._loaded().networks if parent else {})
        )
        left = sum(schedule.values()) - len(state.history)
        with runner.watching(left * positions, "train", "positions") as advance:
            for count, total in schedule.items():
                while state.generations(count) < total:
                    training.train_generation(state, count, pool, advance)
                    _checkpoints.save(state, folder)
        _checkpoints.publish(state, folder)
    return ExpertBot(weights=folder / _checkpoints.WEIGHTS)
