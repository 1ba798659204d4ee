"""Who plays, and at which tables, where the user did not say."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from splendor import _core as core
from splendor.bots.base import Bot
from splendor.bots.builtin import GreedyBot, HeuristicBot, SearchBot
from splendor.bots.learned import ExpertBot, StrongBot
from splendor.bots.networks import Network
from splendor.bots.seating import lineup
from splendor.errors import InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.play.moves import adapter_for
from splendor.rules import files as rule_files
from splendor.rules.presets import BASE, variant_of
from splendor.rules.rules import Rules, preset, rules_or_official
from splendor.util import checks
from splendor.util.words import listing

# The same for every study, so that the choice depends on the rules alone.
_MATCH_SEED = 0x5EED_0F_DEFA017
_DEALS_IN_A_STEP, _MOST_DEALS = 16, 256
_CLEAR = 3.0  # standard errors
_MOST_CAUSES = 2


class _ValueHead(ExpertBot):
    """With a budget of one, it plays by its evaluations alone."""

    def _fields(self, network: Network, adapter: GameAdapter) -> dict[str, Any]:
        fields = super()._fields(network, adapter)
        return fields | {"search": fields["search"] | {"root_policy_share": 0.0}}


class _Match(NamedTuple):
    """One bot alone at a table of another, in each seat in turn."""

    rules: Rules
    players: int
    rival: Bot
    games: int
    share: float

    @property
    def lead(self) -> float:
        """Over an even share, in standard errors."""
        even = 1 / self.players
        return (self.share - even) * math.sqrt(self.games / (even * (1 - even)))

    def __str__(self) -> str:
        return (
            f"it won {self.share:.0%} of {self.games:,} trial games against {self.rival} with "
            f"{self.players} players, where {1 / self.players:.0%} is even"
        )


@functools.lru_cache(maxsize=2048)
def _match(rules: Rules, players: int, bot: Bot, rival: Bot) -> _Match:
    adapter, win_parts = adapter_for(rules, players), 0
    tables = [
        lineup(adapter, [bot if at == seat else rival for at in range(players)], core.Flag())
        for seat in range(players)
    ]
    for first in range(0, _MOST_DEALS, _DEALS_IN_A_STEP):
        for seat, table in enumerate(tables):
            played = core.play_games(adapter.ruleset, table, _MATCH_SEED, first, _DEALS_IN_A_STEP)
            results = adapter.spec.result.tuples(played)
            win_parts += sum(result.win_parts for result in results[seat::players])
        games = (first + _DEALS_IN_A_STEP) * players
        match = _Match(rules, players, rival, games, win_parts / core.whole_win(players) / games)
        if abs(match.lead) > _CLEAR:
            break
    return match


def _untrained(match: _Match) -> list[str]:
    return StrongBot()._untrained(adapter_for(match.rules, match.players))


def _why(match: _Match) -> str:
    if not (causes := _untrained(match)):
        return f"strong plays these rules badly: {match}"
    return (
        f"strong was not trained on such rules, in which {listing(causes[:_MOST_CAUSES], 'and')}, "
        f"{'but' if match.lead >= 0 else 'and'} {match}"
    )


def _training_advice(match: _Match, counts: Sequence[int]) -> str:
    saving = f"save them as {rule_files.RULE_FILE} and " * rule_files.needs_file(match.rules)
    words = ("train", "--out", "tuned", "--start", "expert", "--players", *counts)
    return (
        f"To train it for these rules, {saving}run this, and then name the bot "
        f"strong:weights=tuned/weights.npz:\n{rule_files.command(match.rules, *words)}"
    )


def _chosen(sides: Sequence[Rules | None], counts: Sequence[int]) -> tuple[Bot, _Match | None]:
    """The best quick bot for all these rules, and any match that is worth telling of.

    Familiar values can make an unfamiliar game, so all house rules get a match. Within the range of
    its training, `strong` gives way only if it clearly loses.
    """
    games = [rules_or_official(one) for one in sides]
    tables = [(one, count) for one in games if one != preset(one.preset) for count in counts]
    # With a budget of one, `search` is the policy of its playouts, which every game has.
    quick = HeuristicBot() if all(one.preset == BASE for one in games) else SearchBot(budget=1)
    matches = [
        _match(*table, StrongBot(), rival) for table in tables for rival in (quick, GreedyBot())
    ]
    lost = [one for one in matches if one.lead < 0 and (one.lead < -_CLEAR or _untrained(one))]
    if not lost:
        closest = min(filter(_untrained, matches), key=lambda one: one.lead, default=None)
        return StrongBot(), closest
    worst = min(lost, key=lambda one: one.share * one.players)
    is_beaten = _match(worst.rules, worst.players, quick, GreedyBot()).lead < -_CLEAR
    return GreedyBot() if is_beaten else quick, worst


def default_bot(sides: Sequence[Rules | None], counts: Sequence[int]) -> Bot:
    """`strong`, unless it loses a short match under any of these rules. It carries the reason."""
    bot, match = _chosen(sides, counts)
    if match is None:
        return bot
    if isinstance(bot, StrongBot):
        return bot._because(f"Who played: {_why(match)}.")
    advice = _training_advice(match, counts)
    return bot._because(f"Who played: {bot}, because {_why(match)}. {advice}")


def require_network(sides: Sequence[Rules | None], counts: Sequence[int], what: str) -> Bot:
    """`strong`, for work that no other bot can take over."""
    bot, match = _chosen(sides, counts)
    if match is not None and not isinstance(bot, StrongBot):
        raise InvalidValueError(
            f"{what} needs a network that plays these rules well, but {_why(match)}. "
            + _training_advice(match, counts)
        )
    # The policy can carry `strong` through rules in which the value head, and so `expert`, is lost.
    if match is not None:
        judge = _match(match.rules, match.players, _ValueHead(budget=1), match.rival)
        if judge.lead < -_CLEAR:
            raise InvalidValueError(
                f"{what} needs a network that judges these rules well, but by its evaluations "
                f"alone {judge}. {_training_advice(match, counts)}"
            )
    return default_bot(sides, counts)


def bot_for(bot: Any, rules: Rules | None, players: int) -> Any:
    """The bot that was given, or else the default."""
    return default_bot([rules], [players]) if bot is None else bot


def counts_for(players: object, *rules: Rules | None) -> list[int]:
    """The numbers of players that were given, or else the official ones that all rules allow."""
    if players is not None:
        return checks.player_counts(players)
    allowed = [variant_of(rules_or_official(one)).players for one in rules]
    return [count for count in checks.OFFICIAL_COUNTS if all(count in some for some in allowed)]
