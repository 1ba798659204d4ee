"""The bots that play natively."""

from dataclasses import dataclass
from typing import Any

from splendor import _core as core
from splendor._pickles import public
from splendor.bots.base import Bot, noise_level
from splendor.bots.learned import ExpertBot, StrongBot
from splendor.errors import InvalidValueError
from splendor.games.base.heuristic import HABITS, STYLES, Tweaks, policy_params, rival_params
from splendor.games.spec import GameAdapter
from splendor.rules.presets import variant_of
from splendor.util import checks
from splendor.util.frozen import freeze

# A search leaves its style's move only for a gain of a point, or it would wash the style out.
_STYLE_BONUS = 16
EXTERNAL_SEAT = {"kind": core.BotKind.EXTERNAL}


def _require_base_game(bot: str, adapter: GameAdapter) -> None:
    if variant_of(adapter.rules).game != "base":
        raise InvalidValueError(
            f"the bot {bot} knows only the base game, not {adapter.rules.preset!r}; use strong"
        )


@public
@dataclass(frozen=True)
class RandomBot(Bot):
    """Uniform over the legal moves."""

    _family = "random"

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        return {"kind": core.BotKind.RANDOM}


@public
@dataclass(frozen=True)
class GreedyBot(Bot):
    """Buys an affordable card with the most points; else takes; else reserves."""

    _family = "greedy"

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        return {"kind": core.BotKind.GREEDY}


@dataclass(frozen=True, kw_only=True)
class _Styled(Bot):
    style: str = "balanced"
    noise: float = 0.0

    def __post_init__(self) -> None:
        style = checks.one_of("style", self.style, STYLES)
        freeze(self, {"style": style, "noise": checks.number("noise", self.noise, 0, 1)})

    def _tweaks(self) -> Tweaks:
        return STYLES[self.style]

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        params = policy_params(adapter, self._tweaks())
        return {
            "kind": core.BotKind.HEURISTIC,
            "params": params,
            "noise": noise_level(self.noise),
        }


@public
@dataclass(frozen=True, kw_only=True)
class HeuristicBot(_Styled):
    """Plans without search.

    It scores every card in reach by its points and its bonus, less its price and the wait for the
    gems. It aims at the best card that it cannot yet afford, and weighs the best purchase, take and
    reservation. Near the end it finishes if nobody can pass it, and takes away a card that would
    let a rival finish. `tools/tune_heuristic.py` tunes its weights in self-play.

    `style` is "balanced", "engine", "rusher", "nobles", "specialist" or "denier". `noise` is the
    chance of a random action in the place of its own. `habit` is one of the quirks by which
    `usual_advice` follows or ignores a piece of advice.
    """

    _family = "heuristic"

    habit: str = "none"

    def __post_init__(self) -> None:
        super().__post_init__()
        freeze(self, {"habit": checks.one_of("habit", self.habit, HABITS)})

    def _tweaks(self) -> Tweaks:
        return super()._tweaks() + HABITS[self.habit]

    def _prepare_for(self, adapter: GameAdapter) -> None:
        _require_base_game("heuristic", adapter)


@public
@dataclass(frozen=True, kw_only=True)
class SearchBot(_Styled):
    """Looks ahead with playouts of the heuristic, at most `budget` of them for each turn.

    It checks the end exactly, and plays each move of a shortlist on for twelve rounds, in the same
    guesses at the hidden cards. Rivals in these playouts use eight variations of the heuristic's
    weights, since it would learn to exploit a single one.

    `style` and `noise` are as for `HeuristicBot`.
    """

    _family = "search"

    budget: int = 200

    def __post_init__(self) -> None:
        super().__post_init__()
        freeze(self, {"budget": checks.whole_number("budget", self.budget, 1, 10**8)})

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        return super()._native(adapter) | {
            "kind": core.BotKind.SEARCH,
            "budget": self.budget,
            "rival_params": rival_params(adapter),
            "style_bonus": 0 if self.style == "balanced" else _STYLE_BONUS,
        }

    def _effort(self) -> int:
        return self.budget

    def _prepare_for(self, adapter: GameAdapter) -> None:
        if self.style != "balanced":
            _require_base_game(f"search with the style {self.style!r}", adapter)


FAMILIES: dict[str, type[Bot]] = {
    kind._family: kind
    for kind in (RandomBot, GreedyBot, HeuristicBot, SearchBot, StrongBot, ExpertBot)
}
