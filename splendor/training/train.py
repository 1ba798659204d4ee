"""Training the learned bots from nothing, or fine-tuning them for house rules."""

import dataclasses
import hashlib
import math
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import WHOLE_WIN
from splendor._native.loader import core
from splendor._util import checks, files
from splendor.batch._dispatch import Runner, result_of
from splendor.batch._storage import folder as folders
from splendor.bots import _coverage
from splendor.bots._learned import ExpertBot, LearnedBot, StrongBot, strong_fields
from splendor.bots._networks import Network, shipped
from splendor.bots._seating import to_bot
from splendor.errors import InvalidValueError, UntrainedRulesWarning
from splendor.game._registry import compile_rules, spec_of
from splendor.rules import _files as rule_files
from splendor.rules._rules import Rules, rules_or_official
from splendor.studies.tournament import tournament
from splendor.training import _checkpoints
from splendor.training._calibration import fitted_sharpness
from splendor.training._checkpoints import Progress
from splendor.training._learner import Learner, fresh_weights, to_floats
from splendor.training._self_play import Generation, GenerationConfig

__all__ = ["train_expert"]

_GENERATIONS = {2: 15, 3: 5, 4: 4}  # from nothing
_TUNING_GENERATIONS = 2
_POOL_SIZE = 4
_EVALUATION_GAMES = 1000
_FIRST_RATE, _TUNING_RATE, _LAST_RATE = 1.5e-3, 6e-4, 4e-5
_FIRST_TD_LAMBDA, _ROUND_TD_LAMBDA = 0.95, 0.5  # the second is over a round of turns
_POLICY_WARM_UP = 1_500_000  # positions, in which a new policy is taught but not followed
_CALIBRATION_GAMES, _CALIBRATION_BUDGET = 1500, 200
_VERDICT_GAMES = 20_000
_FIRST_SHIPPED = "9db297e8"  # the digest of release 0.1.0's weights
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
    start: LearnedBot | None

    def settings(self) -> dict[str, Any]:
        return {
            "generations": {str(players): count for players, count in self.generations.items()},
            "positions": self.positions,
            "rules": rule_files.changes(self.rules),
            "seed": self.seed,
            "start": self.start and self.start._loaded().digest,
        }

    def first_learner(self, progress: Progress, players: int) -> Learner:
        """From the network for the nearest number of players, if there is any."""
        spec = spec_of(self.rules)
        if not progress.networks:
            rng = np.random.default_rng(_derived_seed(self.seed))
            return Learner(spec.name, fresh_weights(spec, rng))
        nearest = min(progress.networks, key=lambda count: abs(count - players))
        return Learner(spec.name, to_floats(progress.networks[nearest]))

    def config(self, progress: Progress, players: int, *, is_policy_new: bool) -> GenerationConfig:
        before, total = progress.generations(players), self.generations[players]
        is_new = self.start is None and players == min(self.generations)
        first_rate = _FIRST_RATE if self.start is None else _TUNING_RATE

        def learning_rate(done: float) -> float:
            left = 1 - (before + done) / total
            return _LAST_RATE + (first_rate - _LAST_RATE) * math.pow(left, 1.5)

        def td_lambda(done: float) -> float:
            warming = max(0.0, 1 - (before + done) * self.positions / _WARM_UP) * is_new
            usual = math.pow(_ROUND_TD_LAMBDA, 1 / players)
            return usual + (_FIRST_TD_LAMBDA - usual) * warming

        def full_width(done: float) -> bool:
            return is_policy_new and done * self.positions < _POLICY_WARM_UP

        return GenerationConfig(
            players,
            self.rules,
            self.positions,
            progress.opponent_pool,
            learning_rate,
            td_lambda,
            full_width,
        )

    def evaluate(self, network: Network, rival: dict[str, Any], players: int) -> float:
        """The network's share of wins as `strong`, in every seat at a table of the rival."""
        spec, ruleset, twelfths = spec_of(self.rules), compile_rules(self.rules, players).ruleset, 0
        deals = math.ceil(min(_EVALUATION_GAMES, self.positions / 100) / players)
        for seat in range(players):
            seats = [rival] * players
            seats[seat] = strong_fields(network, players)
            lineup, seed = (
                core.Lineup(spec.engine, seats, core.Flag()),
                _derived_seed(self.seed, "evaluation"),
            )
            results = spec.result.array(core.play_games(ruleset, lineup, seed, 0, deals))
            twelfths += int(results["twelfths"][seat::players].sum())
        return float(round(twelfths / (WHOLE_WIN * deals * players), 3))

    def calibrated(self, network: Network, players: int, pool: Executor) -> Network:
        games = min(_CALIBRATION_GAMES, self.positions // 1000)
        if games < _CALIBRATION_GAMES // 10:  # too few to do better than the figure that it has
            return network
        sharpness = fitted_sharpness(
            compile_rules(self.rules, players),
            network,
            games=games,
            budget=_CALIBRATION_BUDGET,
            seed=_derived_seed(self.seed, "calibration"),
            pool=pool,
        )
        return dataclasses.replace(network, sharpness=sharpness)

    def verdict(self, trained: LearnedBot, workers: int | None) -> list[str]:
        """On deals that neither has met. `expert` searches with the same network as `strong`."""
        rival = spec_of(self.rules).sparring_bots[0] if self.start is None else self.start
        name, lines = "its start" if self.start else str(rival), []
        for players in self.generations:
            if isinstance(rival, LearnedBot) and players not in rival._loaded().networks:
                continue
            with warnings.catch_warnings(action="ignore", category=UntrainedRulesWarning):
                study = tournament(
                    [StrongBot._sharing(trained)],
                    field=StrongBot._sharing(rival) if isinstance(rival, LearnedBot) else rival,
                    players=players,
                    games=min(_VERDICT_GAMES, self.positions // 50 + 10),
                    rules=self.rules,
                    seed=_derived_seed(self.seed, "verdict"),
                    workers=workers,
                    progress=False,
                )
            row = study.table.set_index("bot").loc[study.bots[0]]
            is_better, is_worse = row["low"] > 1 / players, row["high"] < 1 / players
            finding = "beats" if is_better else "loses to" if is_worse else "does not clearly beat"
            lines.append(
                f"With {players} players the trained network {finding} {name}: it wins "
                f"{row['win_rate']:.1%} ({row['low']:.1%} to {row['high']:.1%}) of "
                f"{int(row['games']):,} games, against an even share of {1 / players:.1%}."
            )
        return lines

    def train_generation(
        self, progress: Progress, players: int, pool: Executor, advance: Callable[[float], object]
    ) -> None:
        number = progress.generations(players) + 1
        if number == 1 or progress.learner is None:
            progress.learner, progress.opponent_pool = self.first_learner(progress, players), []
        seed = _derived_seed(self.seed, players, number)
        if is_policy_new := not progress.learner.has_policy:
            progress.learner.add_policy(np.random.default_rng(seed))
        parent = progress.networks.get(players) or progress.learner.network({})
        config = self.config(progress, players, is_policy_new=is_policy_new)
        generation = Generation(progress.learner, config, seed)
        generation.run(pool, advance)
        coverage = _coverage.joined(parent.coverage, generation.coverage)
        child = dataclasses.replace(progress.learner.network(coverage), sharpness=parent.sharpness)
        if number == self.generations[players]:
            child = self.calibrated(child, players, pool)
        progress.networks[players] = child
        rivals = {
            "against_heuristic": spec_of(self.rules).sparring_bots[0]._native(players),
            "against_previous": strong_fields(parent, players),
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


def _learned(start: object) -> LearnedBot:
    bot = to_bot(start)
    if not isinstance(bot, LearnedBot):
        raise InvalidValueError(f"start must be an expert or strong, with any weights, not {bot}")
    return bot


def _migrated(manifest: Mapping[str, Any], wanted: Mapping[str, Any]) -> dict[str, Any]:
    """The stored settings. Version 1 names its start by a bot's version, and not by its digest."""
    settings = dict(manifest["settings"])
    if manifest["format_version"] == 1 and settings["start"] is not None:
        digest = settings["start"].removeprefix("1-")
        # The same call now starts from other weights, but the checkpoint has the old ones.
        is_shipped = digest == _FIRST_SHIPPED and wanted["start"] == shipped().digest
        settings["start"] = wanted["start"] if is_shipped else digest
    return settings


def train_expert(
    out: checks.PathLike,
    *,
    players: int | Iterable[int] = (2, 3, 4),
    start: ExpertBot | StrongBot | str | None = None,
    rules: Rules | None = None,
    generations: int | None = None,
    positions: int = 5_000_000,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> ExpertBot:
    """Train by self-play, and give the expert that plays with `weights.npz` in the folder `out`.

    `StrongBot(weights=bot.weights)` plays with them too. Training starts from nothing, or from the
    weights of the bot `start`. Seven games in ten follow `rules`, and the rest are varied. Each
    number of players gets `generations` of so many `positions`: by default 2 from a `start`, and
    else 15, 5 and 4. After a stop, the same call goes on from the last whole generation.

    At the end it prints whether the result beats its start, and keeps that in `verdict.txt`.
    """
    folder, counts = checks.file_path("out", out), sorted(checks.player_counts(players))
    parent = None if start is None else _learned(start)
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
        settings = training.settings()
        if manifest is not None:
            with folders.understanding(folder):
                folders.refuse_other_settings(folder, _migrated(manifest, settings), settings)
        folders.write_manifest(folder, _checkpoints.KIND, {"settings": settings})
        state = _checkpoints.load(folder, spec_of(rules).name) or Progress(
            dict(parent._loaded().networks if parent else {})
        )
        left = sum(schedule.values()) - len(state.history)
        with runner.watching(left * positions, "train", "positions") as advance:
            for count, total in schedule.items():
                while state.generations(count) < total:
                    training.train_generation(state, count, pool, advance)
                    _checkpoints.save(state, folder)
        _checkpoints.publish(state, folder)
        trained = ExpertBot(weights=folder / _checkpoints.WEIGHTS)
        verdict = "".join(f"{line}\n" for line in training.verdict(trained, workers))
        files.write_text(folder / _checkpoints.VERDICT, verdict)
    if progress is not False:
        print(verdict, end="", file=sys.stderr)
    return trained
