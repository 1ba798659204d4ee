"""What a report is to play."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from splendor.bots.base import Bot, players_among
from splendor.bots.builtin import FAMILIES, GreedyBot, RandomBot
from splendor.bots.learned import LearnedBot
from splendor.bots.python import python_bots
from splendor.rules.rules import Rules, preset
from splendor.studies.lab import is_quick

TURN_SECONDS = 20


def default_games(bot: Bot) -> int:
    return 100_000 if is_quick(bot) else 500 if bot._is_slow() else 20_000


@dataclass(frozen=True)
class Settings:
    players: Sequence[int]
    bot: Bot
    skill: Sequence[Bot]
    games: int
    rules: Rules
    seed: int
    turn_seconds: float

    def minutes(self, rounds: float, players: int) -> float:
        return rounds * players * self.turn_seconds / 60

    def games_for(self, bot: Bot) -> int:
        """On the ladder, a slower bot plays fewer games and a quicker one more."""
        scaled = math.ceil(self.games * default_games(bot) / default_games(self.bot))
        return min(scaled, default_games(bot)) if scaled > self.games else scaled

    @property
    def erring_bot(self) -> Bot | None:
        """The bot with one move in ten at random, if it has a network that can tell luck."""
        if not isinstance(self.bot, LearnedBot):
            return None
        return self.bot._with_noise(0.1) if self.bot.noise < 0.1 else None

    @property
    def ladder(self) -> list[Bot]:
        """Native bots from weak to strong, then users' own."""
        families = list(FAMILIES)
        bots = {str(bot): bot for bot in (RandomBot(), GreedyBot(), *self.skill, self.bot)}

        def rank(bot: Bot) -> tuple[int, int]:
            parts = players_among([bot])
            kinds = (
                len(families) if python_bots([one]) else families.index(one._family)
                for one in parts
            )
            return max(kinds), bot._effort()

        return sorted(bots.values(), key=rank)

    @property
    def is_house(self) -> bool:
        return self.rules != preset(self.rules.preset)

    @property
    def game(self) -> str:
        """As a title calls it."""
        if self.rules.preset == Rules().preset:
            return "Splendor"
        parts = (part.replace("-", " ").title() for part in self.rules.preset.split("+"))
        return f"Splendor: {' + '.join(parts)}"

    @property
    def rule_sets(self) -> dict[str, Rules]:
        """These rules, then any that they are set beside: their preset's, or the base game."""
        if self.is_house:
            return {"House rules": self.rules, "Official game": preset(self.rules.preset)}
        return {self.game: self.rules} | ({"Base game": Rules()} if self.rules != Rules() else {})
