"""Playing the games behind a report."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from splendor.bots.base import players_among
from splendor.bots.learned import LearnedBot
from splendor.reporting.game_statistics import GameStatistics
from splendor.reporting.settings import Settings
from splendor.rules.rules import Rules
from splendor.studies import wording
from splendor.studies.advantage import first_player_advantage
from splendor.studies.check import DEFAULT_GAMES, check_cards
from splendor.studies.compare import compare
from splendor.studies.lab import Lab, on_one_network
from splendor.studies.skill import skill_and_luck
from splendor.studies.strategies import strategies
from splendor.studies.study import Study

# Each study's games, as a share of those that its bot plays for the seats.
_CHECK_SHARE, _LUCK_SHARE, _PLAN_SHARE = 0.4, 0.2, 0.1


@dataclass(frozen=True)
class RulesResults:
    """What was found under one set of rules."""

    name: str
    seats: Study
    skill: Study
    statistics: Sequence[GameStatistics]

    @property
    def is_endless(self) -> bool:
        return any(wording.is_endless(one.unfinished, one.tally.deals) for one in self.statistics)


@dataclass(frozen=True)
class Measurements:
    plan: Settings
    results_by_rules: Sequence[RulesResults]  # the report's own rules first
    studies: dict[str, Study]  # the others, by their names in `Report.studies`

    @property
    def names(self) -> list[str]:
        return [results.name for results in self.results_by_rules]

    @property
    def by_players(self) -> dict[str, Sequence[GameStatistics]]:
        """For each table, its games under each set of rules."""
        tables = zip(*(results.statistics for results in self.results_by_rules), strict=True)
        return {f"{own[0].players} players": own for own in tables}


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


def _as_played(plan: Settings) -> list[tuple[str, Rules]]:
    """The official game is played by the network of the report's own."""
    _, *others = on_one_network([*plan.rule_sets.values()], [plan.bot])
    return list(zip(plan.rule_sets, [plan.rules, *others], strict=True))


@dataclass(frozen=True)
class _Session:
    plan: Settings
    runner: dict[str, Any]  # the studies' `workers`, `progress` and `executor`
    folder: Path | None

    def _options(self, name: str, rules: Rules) -> dict[str, Any]:
        out = self.folder and self.folder / name.lower().replace(" ", "-").replace(":", "")
        return self.runner | {"seed": self.plan.seed, "rules": rules, "out": out}

    def run(self, name: str, study: Callable[..., Study], rules: Rules, **own: Any) -> Study:
        default = {"bot": self.plan.bot, "players": self.plan.players, "games": self.plan.games}
        return study(**default | own | self._options(name, rules))

    def results_under(self, name: str, rules: Rules) -> RulesResults:
        plan = self.plan
        rungs = {
            str(bot): self.run(
                f"{name} seats {number}",
                first_player_advantage,
                rules,
                bot=bot,
                games=plan.games_for(bot),
            )
            for number, bot in enumerate(plan.ladder)
        }
        with Lab("report", [plan.bot], **self._options(f"{name} games", rules)) as lab:
            contests = [lab.self_play(plan.bot, count) for count in plan.players]
            statistics = [GameStatistics.of(lab, contest, plan.games) for contest in contests]
        return RulesResults(name, rungs[str(plan.bot)], joined([*rungs.values()]), statistics)

    def check(self) -> Study:
        """At every table. Only at its own default size does it look again at unclear cards."""
        games = math.ceil(_CHECK_SHARE * self.plan.games)
        own = None if games == DEFAULT_GAMES else games
        return self.run("check", check_cards, self.plan.rules, games=own)

    def at_first_table(self) -> dict[str, Study]:
        """The studies that take too many games to be run for every number of players."""
        plan, studies = self.plan, {}
        (name, rules), *others = _as_played(plan)
        base, variants = (others[0][1], {name: rules}) if others else (rules, None)

        def run(
            key: str, study: Callable[..., Study], under: Rules, share: float, **own: Any
        ) -> None:
            games = math.ceil(share * plan.games)
            studies[key] = self.run(key, study, under, players=plan.players[0], games=games, **own)

        if plan.erring_bot:
            ladder = ["greedy", plan.erring_bot, plan.bot]
            run("luck", skill_and_luck, base, _LUCK_SHARE, ladder=ladder, variants=variants)
        if all(isinstance(one, LearnedBot) for one in players_among([plan.bot])):
            run("strategies", strategies, rules, _PLAN_SHARE)
            if others:
                run("official strategies", strategies, base, _PLAN_SHARE)
        return studies


def measure(plan: Settings, runner: dict[str, Any], folder: Path | None) -> Measurements:
    session, studies = _Session(plan, runner, folder), {}
    results = [session.results_under(name, rules) for name, rules in _as_played(plan)]
    (name, rules), *others = plan.rule_sets.items()
    if others:
        studies["changes"] = session.run("changes", compare, others[0][1], variants={name: rules})
    if not results[0].is_endless:
        studies |= {"check": session.check()} | session.at_first_table()
    return Measurements(plan, results, studies)
