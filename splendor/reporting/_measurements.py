"""Playing the games behind a report."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from splendor.bots._base import Bot
from splendor.game._game import Game
from splendor.reporting._game_statistics import GameStatistics
from splendor.reporting._settings import Settings
from splendor.rules._rules import Rules
from splendor.studies import _wording
from splendor.studies._lab import Lab
from splendor.studies.advantage import first_player_advantage
from splendor.studies.cards import card_effects
from splendor.studies.check import check_cards
from splendor.studies.compare import compare
from splendor.studies.skill import skill_and_luck
from splendor.studies.strategies import strategies
from splendor.studies.study import Study

# Each study's games, as a share of those that its bot plays for the seats.
_BAN_SHARE, _CHECK_SHARE, _LUCK_SHARE, _PLAN_SHARE = 0.2, 0.8, 0.4, 0.2
ERRING_BOT = "strong:noise=0.1"


@dataclass(frozen=True)
class RulesResults:
    """What was found under one set of rules."""

    name: str
    seats: Study
    skill: Study
    cards: Study | None
    statistics: Sequence[GameStatistics]

    @property
    def is_endless(self) -> bool:
        return any(_wording.is_endless(one.unfinished, one.tally.deals) for one in self.statistics)


@dataclass(frozen=True)
class Measurements:
    plan: Settings
    results_by_rules: Sequence[RulesResults]  # the report's own rules first
    studies: dict[str, Study]  # the others, by their names in `Report.studies`
    example: Game


def joined(studies: Sequence[Study]) -> Study:
    """Studies of the seats, by one bot each, as one of them all."""
    return dataclasses.replace(
        studies[0],
        table=pd.concat([one.table.astype({"bot": str}) for one in studies], ignore_index=True),
        verdict="\n".join(one.verdict for one in studies),
        bots=tuple(bot for one in studies for bot in one.bots),
        bot_versions=tuple(version for one in studies for version in one.bot_versions),
        _chart=studies[0]._chart._replace(kind="ladder"),
    )


@dataclass(frozen=True)
class _Session:
    plan: Settings
    runner: dict[str, Any]  # the studies' `workers`, `progress` and `executor`
    folder: Path | None

    def _options(self, name: str, rules: Rules) -> dict[str, Any]:
        out = self.folder and self.folder / name.lower().replace(" ", "-").replace(":", "")
        return self.runner | {"seed": self.plan.seed, "rules": rules, "out": out}

    def run(
        self,
        name: str,
        study: Callable[..., Study],
        rules: Rules,
        bot: Bot,
        share: float = 1,
        **own: Any,
    ) -> Study:
        own = {
            "players": self.plan.players,
            "games": math.ceil(share * self.plan.games_for(bot)),
        } | own
        return study(bot=bot, **own | self._options(name, rules))

    def results_under(self, name: str, rules: Rules) -> RulesResults:
        plan = self.plan
        rungs = {
            str(bot): self.run(f"{name} seats {number}", first_player_advantage, rules, bot)
            for number, bot in enumerate(plan.ladder)
        }
        with Lab("report", [plan.bot], **self._options(f"{name} games", rules)) as lab:
            setups = [lab.self_play(plan.bot, count) for count in plan.players]
            statistics = [GameStatistics.of(lab, setup, plan.games) for setup in setups]
        results = RulesResults(
            name, rungs[str(plan.bot)], joined([*rungs.values()]), None, statistics
        )
        if plan.card_bot is None:
            return results
        bans = (f"{name} cards", card_effects, rules, plan.card_bot, _BAN_SHARE)
        return dataclasses.replace(results, cards=self.run(*bans, players=plan.players[0]))

    def by_strong(self) -> dict[str, Study]:
        plan, strong, first = self.plan, self.plan.strong, self.plan.players[0]
        (name, rules), *others = plan.rule_sets.items()
        base, variants = (others[0][1], {name: rules}) if others else (rules, None)
        ladder = ["greedy", ERRING_BOT, strong]
        wanted: dict[str, tuple[Callable[..., Study], Rules, float, dict[str, Any]]] = {
            "check": (check_cards, rules, _CHECK_SHARE, {"players": first}),
            "luck": (
                skill_and_luck,
                base,
                _LUCK_SHARE,
                {"players": first, "ladder": ladder, "variants": variants},
            ),
            "strategies": (strategies, rules, _PLAN_SHARE, {"players": first}),
        }
        if others:
            wanted["official strategies"] = (strategies, base, _PLAN_SHARE, {"players": first})
        if plan.needs_check:
            wanted["strong seats"] = (first_player_advantage, rules, 1, {})
        if plan.needs_check and others:
            wanted["strong changes"] = (compare, base, 1, {"variants": variants})
        return {
            key: self.run(key, study, under, strong, share, **own)
            for key, (study, under, share, own) in wanted.items()
        }


def measure(plan: Settings, runner: dict[str, Any], folder: Path | None) -> Measurements:
    session, studies = _Session(plan, runner, folder), {}
    results = [session.results_under(name, rules) for name, rules in plan.rule_sets.items()]
    (name, rules), *others = plan.rule_sets.items()
    if others:
        studies["changes"] = session.run(
            "changes", compare, others[0][1], plan.bot, variants={name: rules}
        )
    if not results[0].is_endless:
        studies |= session.by_strong()
    start = Game(plan.players[0], seed=plan.seed, rules=plan.rules)
    return Measurements(plan, results, studies, start.playout(plan.bot, seed=plan.seed))
