"""Playing the games behind a report."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from splendor.batch._jobs import Setup
from splendor.bots._base import Bot
from splendor.bots._builtin import FAMILIES, GreedyBot, HeuristicBot, RandomBot
from splendor.bots._learned import LearnedBot
from splendor.bots._python import PythonBot
from splendor.game._game import Game
from splendor.reporting._game_statistics import GameStatistics
from splendor.rules._rules import Rules
from splendor.studies._lab import Lab
from splendor.studies.advantage import first_player_advantage
from splendor.studies.cards import card_effects
from splendor.studies.compare import compare
from splendor.studies.study import Study

HOUSE, OFFICIAL = "House rules", "Official game"
_CARD_SHARE = 5  # each card gets one game in so many
_SLOW_SHARE = 200  # and so does a slow bot beside a quick one


def usual_games(bot: Bot) -> int:
    return 100_000 // (_SLOW_SHARE if bot._is_slow() else 1)


@dataclass(frozen=True)
class Plan:
    players: Sequence[int]
    bot: Bot
    skill: Sequence[Bot]
    games: int
    rules: Rules
    seed: int

    def games_for(self, bot: Bot) -> int:
        if bot._is_slow() == self.bot._is_slow():
            return self.games
        if bot._is_slow():
            return math.ceil(self.games / _SLOW_SHARE)
        return min(self.games * _SLOW_SHARE, usual_games(bot))

    @property
    def ladder(self) -> list[Bot]:
        """Native bots from weak to strong, then users' own."""
        families = list(FAMILIES)
        bots = {str(bot): bot for bot in (RandomBot(), GreedyBot(), self.bot, *self.skill)}

        def rank(bot: Bot) -> tuple[int, int]:
            is_own = isinstance(bot, PythonBot)
            return len(families) if is_own else families.index(bot._family), bot._effort()

        return sorted(bots.values(), key=rank)

    @property
    def card_bot(self) -> Bot:
        """A hundred cards and nobles would take a slow bot days, and `strong` an hour."""
        return (
            HeuristicBot() if self.bot._is_slow() or isinstance(self.bot, LearnedBot) else self.bot
        )

    @property
    def rule_sets(self) -> dict[str, Rules]:
        return ({HOUSE: self.rules} if self.rules != Rules() else {}) | {OFFICIAL: Rules()}


@dataclass(frozen=True)
class RulesResults:
    """What was found under one set of rules."""

    name: str
    seats: Study
    skill: Study
    cards: Study
    statistics: Sequence[GameStatistics]


@dataclass(frozen=True)
class Measurements:
    plan: Plan
    results_by_rules: Sequence[RulesResults]  # the house rules first, if there are any
    changes: Study | None
    example: Game


def _joined(rungs: Sequence[Study]) -> Study:
    return dataclasses.replace(
        rungs[0],
        table=pd.concat([rung.table.astype({"bot": str}) for rung in rungs], ignore_index=True),
        verdict="\n".join(rung.verdict for rung in rungs),
        bots=tuple(rung.bots[0] for rung in rungs),
        bot_versions=tuple(rung.bot_versions[0] for rung in rungs),
        _chart=rungs[0]._chart._replace(kind="ladder"),
    )


def _results_under(name: str, plan: Plan, options: dict[str, Any]) -> RulesResults:
    rungs = {
        str(bot): first_player_advantage(
            plan.players, bot=bot, games=plan.games_for(bot), **options
        )
        for bot in plan.ladder
    }
    with Lab("report", [plan.bot], out=None, **options) as lab:
        statistics = [
            GameStatistics.of(lab, lab.self_play(plan.bot, n), plan.games) for n in plan.players
        ]
    each = math.ceil(plan.games_for(plan.card_bot) / _CARD_SHARE)
    cards = card_effects(players=plan.players[0], bot=plan.card_bot, games=each, **options)
    return RulesResults(
        name, rungs[str(plan.bot)], _joined(list(rungs.values())), cards, statistics
    )


def measure(plan: Plan, runner: dict[str, Any]) -> Measurements:
    """`runner` holds the studies' `workers`, `progress` and `executor`."""
    for players in plan.players:  # any refusal comes before the long work
        for bot in plan.ladder:
            Setup(plan.rules, (bot,) * players)
    options: dict[str, Any] = runner | {"seed": plan.seed}
    results_by_rules = [
        _results_under(name, plan, options | {"rules": rules})
        for name, rules in plan.rule_sets.items()
    ]
    changes = None
    if HOUSE in plan.rule_sets:
        variant = {HOUSE: plan.rules}
        changes = compare(variant, players=plan.players, bot=plan.bot, games=plan.games, **options)
    start = Game(plan.players[0], seed=plan.seed, rules=plan.rules)
    return Measurements(plan, results_by_rules, changes, start.playout(plan.bot, seed=plan.seed))
