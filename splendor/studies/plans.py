"""Ways to play for a whole game, and learned bots that are held to them."""

from dataclasses import dataclass
from typing import Any

from splendor.bots.base import Bot
from splendor.bots.learned import LearnedBot
from splendor.bots.seating import Switch
from splendor.errors import InvalidValueError
from splendor.games.spec import GameAdapter

# In the order of engine/bots.pxd.
PLANS = {
    "engine": "buys and reserves only from tier 1 until it owns seven cards",
    "rush": "after its third card, buys only cards that score",
    "nobles": "until it has a noble, location, city or royal, buys only cards that lead to one",
    "few colours": "buys a card of a fourth colour only if the card scores",
    "hoarding": "buys only when it has no room for three more tokens",
}


@dataclass(frozen=True)
class HeldBot(Bot):
    """Chooses among the actions that a plan allows. It may always win, or stop a rival's win."""

    bot: LearnedBot
    plan: str

    _first_chunk = 64

    def __str__(self) -> str:
        return f"{self.bot} held to {self.plan}"

    @property
    def version(self) -> str:
        return f"{self.bot.version}-plans-{self._version}"

    def _version_in(self, adapter: GameAdapter) -> str:
        return f"{self.bot._version_in(adapter)}-plans-{self._version}"

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        return self.bot._native(adapter) | {"plan": 1 + list(PLANS).index(self.plan)}

    def _effort(self) -> int:
        return self.bot._effort()

    def _prepare_for(self, adapter: GameAdapter) -> None:
        self.bot._prepare_for(adapter)


def held_to(bot: Bot, plan: str) -> Bot:
    if isinstance(bot, Switch):
        return Switch(held_to(bot.first, plan), held_to(bot.then, plan), bot.round)
    if not isinstance(bot, LearnedBot):
        raise InvalidValueError(f"only strong and expert can be held to a plan, not {bot}")
    return HeldBot(bot, plan)
