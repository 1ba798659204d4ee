"""Ways to play for a whole game, and learned bots that are held to them."""

from dataclasses import dataclass
from typing import Any

from splendor.bots._base import Bot
from splendor.bots._learned import LearnedBot
from splendor.errors import InvalidValueError
from splendor.game._spec import Compiled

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

    def _version_in(self, compiled: Compiled) -> str:
        return f"{self.bot._version_in(compiled)}-plans-{self._version}"

    def _native(self, compiled: Compiled) -> dict[str, Any]:
        return self.bot._native(compiled) | {"plan": 1 + list(PLANS).index(self.plan)}

    def _effort(self) -> int:
        return self.bot._effort()

    def _prepare_for(self, compiled: Compiled) -> None:
        self.bot._prepare_for(compiled)


def held_to(bot: Bot, plan: str) -> HeldBot:
    if not isinstance(bot, LearnedBot):
        raise InvalidValueError(f"only strong and expert can be held to a plan, not {bot}")
    return HeldBot(bot, plan)
