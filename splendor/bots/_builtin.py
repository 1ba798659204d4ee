"""The bots that play natively."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from splendor import _core as core
from splendor._util import checks
from splendor._util.frozen import freeze
from splendor.bots._base import Bot, noise_level
from splendor.bots._eval_weights import HABITS, STYLES, Tweaks, policy_params, rival_params
from splendor.bots._learned import ExpertBot, StrongBot
from splendor.errors import InvalidValueError
from splendor.rules._presets import variant_of

if TYPE_CHECKING:
    from splendor.game._spec import Compiled

# A search leaves its style's move only for a gain of a point, or it would wash the style out.
_STYLE_BONUS = 16
EXTERNAL_SEAT = {"kind": core.BotKind.EXTERNAL}


def _require_base_game(bot: str, compiled: "Compiled") -> None:
    if variant_of(compiled.rules).engine != "classic":
        raise InvalidValueError(
            f"the bot {bot} knows only the base game, not {compiled.rules.preset!r}; use strong"
        )


@dataclass(frozen=True)
class RandomBot(Bot):
    """Uniform over the legal moves."""

    _family = "random"

    def _native(self, compiled: "Compiled") -> dict[str, Any]:
        return {"kind": core.BotKind.RANDOM}


@dataclass(frozen=True)
class GreedyBot(Bot):
    """Buys an affordable card with the most points; else takes; else reserves."""

    _family = "greedy"

    def _native(self, compiled: "Compiled") -> dict[str, Any]:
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

    def _native(self, compiled: "Compiled") -> dict[str, Any]:
        params = policy_params(compiled, self._tweaks())
        return {
            "kind": core.BotKind.HEURISTIC,
            "params": params,
            "noise": noise_level(self.noise),
        }


@dataclass(frozen=True, kw_only=True)
class HeuristicBot(_Styled):
    """Plans without search.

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

    def _prepare_for(self, compiled: "Compiled") -> None:
        _require_base_game("heuristic", compiled)


@dataclass(frozen=True, kw_only=True)
class SearchBot(_Styled):
    """Looks ahead with playouts of the heuristic, at most `budget` of them for each turn.

    `style` and `noise` are as for `HeuristicBot`.
    """

    _family = "search"

    budget: int = 200

    def __post_init__(self) -> None:
        super().__post_init__()
        freeze(self, {"budget": checks.whole_number("budget", self.budget, 1, 10**8)})

    def _native(self, compiled: "Compiled") -> dict[str, Any]:
        return super()._native(compiled) | {
            "kind": core.BotKind.SEARCH,
            "budget": self.budget,
            "rival_params": rival_params(compiled),
            "style_bonus": 0 if self.style == "balanced" else _STYLE_BONUS,
        }

    def _effort(self) -> int:
        return self.budget

    def _prepare_for(self, compiled: "Compiled") -> None:
        if self.style != "balanced":
            _require_base_game(f"search with the style {self.style!r}", compiled)


FAMILIES: dict[str, type[Bot]] = {
    kind._family: kind
    for kind in (RandomBot, GreedyBot, HeuristicBot, SearchBot, StrongBot, ExpertBot)
}
