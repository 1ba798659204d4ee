"""What a report is to play."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from splendor.bots._base import Bot
from splendor.bots._builtin import FAMILIES, GreedyBot, HeuristicBot, RandomBot
from splendor.bots._learned import LearnedBot, StrongBot
from splendor.bots._python import PythonBot
from splendor.game._defaults import USUAL_BOT, bot_for
from splendor.rules._rules import Rules, preset

_QUICK_GAMES = 100_000


def _cost(bot: Bot) -> int:
    """It plays one game for so many of a quick bot's."""
    return 200 if bot._is_slow() else 10 if isinstance(bot, LearnedBot) else 1


def usual_games(bot: Bot) -> int:
    return _QUICK_GAMES // _cost(bot)


@dataclass(frozen=True)
class Settings:
    players: Sequence[int]
    bot: Bot
    skill: Sequence[Bot]
    games: int
    rules: Rules
    seed: int

    def games_for(self, bot: Bot) -> int:
        scaled = math.ceil(self.games * _cost(self.bot) / _cost(bot))
        if _cost(bot) < _cost(self.bot):
            return min(scaled, usual_games(bot))
        # A small report would otherwise leave `strong` too few games to check anything.
        return scaled if bot._is_slow() else max(scaled, min(self.games, usual_games(bot)))

    @property
    def strong(self) -> Bot:
        """Who judges the cards, the plans and luck, and checks another bot's findings."""
        return StrongBot._sharing(self.bot) if isinstance(self.bot, LearnedBot) else StrongBot()

    @property
    def needs_check(self) -> bool:
        return not isinstance(self.bot, LearnedBot)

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
    def card_bot(self) -> Bot | None:
        """Who bans each card in turn, if the game has a bot that is quick enough for it."""
        if bot_for(USUAL_BOT, self.rules) != USUAL_BOT:
            return None
        return self.bot if _cost(self.bot) == 1 else HeuristicBot()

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
