"""The bot and the numbers of players for a game, where the user gave none."""

from typing import Any

from splendor._util import checks
from splendor._util.usual import EVERY_COUNT, USUAL_BOT, EveryCount, UsualBot
from splendor.rules._presets import BASE, variant_of
from splendor.rules._rules import Rules, rules_or_official

__all__ = ["EVERY_COUNT", "USUAL_BOT", "bot_for", "counts_for"]


def bot_for(bot: Any, *rules: Rules | None) -> Any:
    """The bot that was given, or else the usual one for all these rules."""
    if not isinstance(bot, UsualBot):
        return bot
    is_base = all(rules_or_official(one).preset == BASE for one in rules)
    return "heuristic" if is_base else "strong"


def counts_for(players: object, *rules: Rules | None) -> list[int]:
    """The numbers of players that were given, or else those that all these rules allow."""
    counts = checks.player_counts(players)
    if not isinstance(players, EveryCount):
        return counts
    allowed = [variant_of(rules_or_official(one)).players for one in rules]
    return [count for count in counts if all(count in some for some in allowed)]
