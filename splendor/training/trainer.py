"""One generation of training: its schedule, its matches, and the verdict after the last."""

import dataclasses
import hashlib
import itertools
import math
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from splendor import _core as core
from splendor._core import whole_win
from splendor.bots import learned
from splendor.bots.learned import LearnedBot, StrongBot, expert_fields, strong_fields
from splendor.bots.networks import Network, Weights, shipped
from splendor.bots.seating import to_bot
from splendor.errors import UntrainedRulesWarning
from splendor.games.registry import spec_of
from splendor.games.spec import GameAdapter, GameSpec
from splendor.play.moves import adapter_for
from splendor.rules import files as rule_files
from splendor.rules.rules import Rules
from splendor.studies.tournament import tournament
from splendor.studies.wording import correction
from splendor.training.calibration import calibrated
from splendor.training.checkpoints import Progress
from splendor.training.learner import Learner, adopted, fresh_weights, to_floats
from splendor.training.self_play import Generation, GenerationConfig
from splendor.util.interrupts import result_of
from splendor.util.statistics import ALPHA, Estimate, half_width, student

_POOL_SIZE = 4
_HEURISTIC_GAMES, _STRONG_GAMES, _EXPERT_GAMES = 1000, 8000, 2000  # after each generation
_MATCH_BUDGET = 100
_FEWEST_MATCH_GAMES = 200  # on which a generation is turned down
_FIRST_RATE, _TUNING_RATE, _LAST_RATE = 1.5e-3, 4e-4, 2e-5
_FIRST_TD_LAMBDA, _ROUND_TD_LAMBDA = 0.95, 0.5  # the second is over a round of turns
_POLICY_WARM_UP = 1_500_000  # positions, in which a new policy is taught but not followed
_CALIBRATION_GAMES = 1500
_VERDICT_GAMES = 20_000
_WARM_UP = 4_000_000  # positions, while a new network's own expectations are worth little

Fields = Callable[[GameAdapter], dict[str, Any]]  # a bot, as the engine takes it


def _derived_seed(*parts: object) -> int:
    """Unrelated to the small seeds of users' studies."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8], "little")


def _nearest(networks: Mapping[int, Network], players: int) -> Network:
    return networks[min(networks, key=lambda count: abs(count - players))]


@dataclass(frozen=True)
class Trainer:
    generations: Mapping[int, int]  # by number of players
    positions: int
    rules: Sequence[Rules]  # of one engine
    seed: int
    start: Weights | None  # of that engine, or of the base game

    @property
    def spec(self) -> GameSpec:
        return spec_of(self.rules[0], min(self.generations))

    def first_networks(self) -> dict[int, Network]:
        if self.start is None or self.start.game == self.spec.name:
            return dict(self.start.networks if self.start else {})
        return {count: adopted(self.spec, one) for count, one in self.start.networks.items()}

    def share_out(self, games: int) -> list[tuple[Rules, int]]:
        """Each of the rules gets its part of so many games."""
        counts = Counter(self.rules).items()
        return [(rules, math.ceil(games * count / len(self.rules))) for rules, count in counts]

    def settings(self) -> dict[str, Any]:
        changes = [rule_files.lasting_changes(rules) for rules in self.rules]
        return {
            "generations": {str(players): count for players, count in self.generations.items()},
            "positions": self.positions,
            "rules": changes if len(changes) > 1 else changes[0],
            "seed": self.seed,
            "start": self.start and self.start.digest,
        }

    def first_learner(self, progress: Progress, players: int) -> Learner:
        """From the network for the nearest number of players, if there is any."""
        spec = self.spec
        if not progress.networks:
            rng = np.random.default_rng(_derived_seed(self.seed))
            return Learner(spec.name, fresh_weights(spec, rng), scales_prices=True)
        network = _nearest(progress.networks, players)
        if spec.base_rows and network.has_policy and not network.sees_rivals:
            # The base game's policy is already as good at most modules, and has far more to gain.
            lenders = {count: adopted(spec, one) for count, one in shipped().networks.items()}
            lenders |= {count: one for count, one in progress.networks.items() if one.sees_rivals}
            network = network.with_policy_of(_nearest(lenders, players))
        return Learner(spec.name, to_floats(network), scales_prices=network.scales_prices)

    def is_familiar(self, players: int) -> bool:
        """Whether the start was trained on most of the rules, for so many players."""
        network = self.first_networks().get(players)
        return network is not None and len(self.rules) > 2 * sum(
            bool(learned.untrained(network.coverage, adapter_for(rules, players)))
            for rules in self.rules
        )

    def config(self, progress: Progress, players: int, parent: Network | None) -> GenerationConfig:
        """There is no parent to teach while the policy is new."""
        before, total = progress.generations(players), self.generations[players]
        is_new = self.start is None and players == min(self.generations)
        first_rate = _FIRST_RATE if self.start is None else _TUNING_RATE

        # Rules that are new to a network are learnt sooner from many quick games.
        searches = self.is_familiar(players) or before >= total // 2

        def learning_rate(done: float) -> float:
            left = 1 - (before + done) / total
            return _LAST_RATE + (first_rate - _LAST_RATE) * math.pow(left, 1.5)

        def td_lambda(done: float) -> float:
            warming = max(0.0, 1 - (before + done) * self.positions / _WARM_UP) * is_new
            usual = math.pow(_ROUND_TD_LAMBDA, 1 / players)
            return usual + (_FIRST_TD_LAMBDA - usual) * warming

        def trusts_policy(done: float) -> bool:
            return parent is not None or done * self.positions >= _POLICY_WARM_UP

        return GenerationConfig(
            players,
            self.rules,
            self.positions,
            progress.opponent_pool,
            learning_rate,
            td_lambda,
            trusts_policy,
            teacher=parent if searches else None,
            # A value head that is new to the rules would spoil a policy that learnt from search.
            teaches_policy=searches or not (self.start and parent and parent.sees_rivals),
        )

    def evaluate(self, own: Fields, rival: Fields, players: int, games: int) -> float:
        """A bot's share of wins, in every seat at a table of the rival."""
        spec, seed, shares = self.spec, _derived_seed(self.seed, "evaluation"), []
        wanted = math.ceil(games / players)
        for (rules, deals), seat in itertools.product(self.share_out(wanted), range(players)):
            adapter = adapter_for(rules, players)
            seats = [(own if at == seat else rival)(adapter) for at in range(players)]
            lineup = core.Lineup(spec.engine, seats, core.Flag())
            results = spec.result.array(core.play_games(adapter.ruleset, lineup, seed, 0, deals))
            shares.append(results["win_parts"][seat::players])
        return round(float(np.concatenate(shares).mean()) / whole_win(players), 3)

    def calibrated(self, network: Network, players: int, pool: Executor) -> Network:
        games = min(_CALIBRATION_GAMES, self.positions // 1000)
        if games < _CALIBRATION_GAMES // 10:  # too few to do better than the figure that it has
            return network
        adapters = [adapter_for(rules, players) for rules in self.rules]
        return calibrated(network, adapters, games, _derived_seed(self.seed, "calibration"), pool)

    def verdict(
        self, trained: LearnedBot, start: LearnedBot | None, workers: int | None
    ) -> list[str]:
        """On deals that neither has met. `expert` searches with the same network as `strong`."""
        rival, name, counts = to_bot(self.spec.sparring_bots[0]), None, list(self.generations)
        if start and self.start and self.start.game == self.spec.name:
            rival, name = StrongBot._sharing(start), "its start"
            counts = [count for count in counts if count in self.start.networks]
        parts, lines = self.share_out(min(_VERDICT_GAMES, self.positions // 50 + 10)), []
        matches = list(itertools.product(counts, enumerate(parts, 1)))
        for players, (number, (rules, games)) in matches:
            with warnings.catch_warnings(action="ignore", category=UntrainedRulesWarning):
                study = tournament(
                    [StrongBot._sharing(trained)],
                    field=rival,
                    players=players,
                    games=max(games, 10),
                    rules=rules,
                    seed=_derived_seed(self.seed, "verdict"),
                    workers=workers,
                    progress=False,
                )
            row = study.table.set_index("bot").loc[study.bots[0]]
            error = half_width((row["low"], row["high"])) / student(row["deals"], ALPHA)
            share = Estimate(row["win_rate"], error**2 * row["deals"], row["deals"])
            low, high = share.share_bounds(ALPHA / len(matches))
            is_better, is_worse = low > 1 / players, high < 1 / players
            finding = "beats" if is_better else "loses to" if is_worse else "does not clearly beat"
            which = f" under rules {number} ({rules.preset})" if len(parts) > 1 else ""
            lines.append(
                f"With {players} players{which} the trained network {finding} {name or rival}: it "
                f"wins {row['win_rate']:.1%} ({low:.1%} to {high:.1%}) of "
                f"{int(row['games']):,} games, against an even share of {1 / players:.1%}."
            )
        return [*lines, correction(len(lines))] if len(lines) > 1 else lines

    def matches(
        self, child: Network, parent: Network, players: int, pool: Executor
    ) -> dict[str, float]:
        """The child's shares. In the last, the experts differ only in their value heads."""
        strong, most = partial(strong_fields, child), math.ceil(self.positions / 100)
        heuristic = to_bot(self.spec.sparring_bots[0])._native
        experts = [
            partial(expert_fields, network, _MATCH_BUDGET)
            for network in (child, parent.with_policy_of(child))
        ]
        pairs: dict[str, tuple[Fields, Fields, int]] = {
            "against_heuristic": (strong, heuristic, _HEURISTIC_GAMES),
            "against_previous": (strong, partial(strong_fields, parent), _STRONG_GAMES),
            "as_expert": (experts[0], experts[1], _EXPERT_GAMES),
        }
        matches = {
            name: pool.submit(self.evaluate, own, rival, players, min(games, most))
            for name, (own, rival, games) in pairs.items()
        }
        return {name: result_of(match) for name, match in matches.items()}

    def train_generation(
        self, progress: Progress, players: int, pool: Executor, advance: Callable[[float], object]
    ) -> None:
        number = progress.generations(players) + 1
        if number == 1 or progress.learner is None:
            progress.learner, progress.opponent_pool = self.first_learner(progress, players), []
        seed = _derived_seed(self.seed, players, number)
        parent = progress.networks.get(players) or progress.learner.network({})
        if is_policy_new := not progress.learner.has_policy:
            progress.learner.add_policy(np.random.default_rng(seed))
        config = self.config(progress, players, None if is_policy_new else parent)
        generation = Generation(progress.learner, config, seed)
        generation.run(pool, advance)
        coverage = learned.joined(parent.coverage, generation.coverage)
        child = dataclasses.replace(
            progress.learner.network(coverage),
            sharpness=parent.sharpness,
            seat_odds=parent.seat_odds,
        )
        shares = self.matches(child, parent, players, pool)
        progress.history.append({"players": players, "generation": number} | shares)
        if players in progress.networks and self.positions >= 100 * _FEWEST_MATCH_GAMES:
            # A head that does not beat its parent's goes on learning, but is not handed out.
            values = child if shares["as_expert"] > 1 / players else parent
            policy = child if shares["against_previous"] > 1 / players else parent
            if child in (values, policy):
                values = dataclasses.replace(values, coverage=coverage)
            child = values.with_policy_of(policy)
        progress.networks[players] = child
        if number == self.generations[players]:
            progress.networks[players] = self.calibrated(progress.networks[players], players, pool)
        if number > 1 or self.start is not None:
            progress.opponent_pool = [*progress.opponent_pool, parent][-_POOL_SIZE:]
