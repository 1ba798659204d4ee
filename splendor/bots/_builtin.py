"""The bots that play natively."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from splendor._native.loader import core
from splendor._util import checks, files
from splendor._util.frozen import freeze
from splendor.bots._base import Bot
from splendor.bots._coverage import warn_outside
from splendor.bots._eval_weights import HABITS, STYLES, Tweaks, rival_params, tuned_params

if TYPE_CHECKING:
    from splendor.bots._networks import Weights
    from splendor.game._spec import Compiled

# A search leaves its style's move only for a gain of a point, or it would wash the style out.
_STYLE_BONUS = 16
EXTERNAL_SEAT = {"kind": core.BotKind.EXTERNAL}


@dataclass(frozen=True)
class RandomBot(Bot):
    """Uniform over the legal moves."""

    _family = "random"

    def _native(self, players: int) -> dict[str, Any]:
        return {"kind": core.BotKind.RANDOM}


@dataclass(frozen=True)
class GreedyBot(Bot):
    """Buys an affordable card with the most points; else takes; else reserves."""

    _family = "greedy"

    def _native(self, players: int) -> dict[str, Any]:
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

    def _native(self, players: int) -> dict[str, Any]:
        params = tuned_params(players, self._tweaks())
        return {
            "kind": core.BotKind.HEURISTIC,
            "params": params,
            "noise": round(self.noise * 2**16),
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

    def _native(self, players: int) -> dict[str, Any]:
        return super()._native(players) | {
            "kind": core.BotKind.SEARCH,
            "budget": self.budget,
            "rival_params": rival_params(players),
            "style_bonus": 0 if self.style == "balanced" else _STYLE_BONUS,
        }

    def _effort(self) -> int:
        return self.budget


def expert_fields(network: core.Buffer, budget: int, players: int) -> dict[str, Any]:
    """The heuristic is for breaking a deadlock."""
    params = tuned_params(players, STYLES["balanced"])
    return {"kind": core.BotKind.EXPERT, "network": network, "budget": budget, "params": params}


@dataclass(frozen=True, kw_only=True)
class ExpertBot(Bot):
    """Searches with a learned evaluation, about `budget` positions at most for each turn.

    A position of three or four seats takes longer, so it counts as 1.5 or 2.
    `weights` is a file from `train_expert`, in the place of the shipped one. It is read at once,
    and travels with the bot.
    """

    _family = "expert"

    budget: int = 4000
    weights: checks.PathLike | None = None
    _file: bytes = field(default=b"", init=False, repr=False)

    def __post_init__(self) -> None:
        budget = checks.whole_number("budget", self.budget, 1, core.MAX_EXPERT_BUDGET)
        freeze(self, {"budget": budget})
        if self.weights is not None:
            path = checks.file_path("weights", self.weights)
            freeze(self, {"weights": str(path), "_file": files.read_bytes(path)})
            self._loaded()

    @property
    def version(self) -> str:
        return f"{self._version}-{self._loaded().digest}"

    def _loaded(self) -> "Weights":
        from splendor.bots import _networks

        if self.weights is None:
            return _networks.shipped()
        return _networks.parse(self._file, str(self.weights))

    def _native(self, players: int) -> dict[str, Any]:
        evaluations = math.ceil(2 * self.budget / players)
        return expert_fields(self._loaded().for_players(players).native, evaluations, players)

    def _effort(self) -> int:
        return 1 + self.budget // 10

    def _prepare_for(self, compiled: "Compiled") -> None:
        warn_outside(self._loaded().for_players(compiled.players).coverage, compiled, str(self))


FAMILIES: dict[str, type[Bot]] = {
    kind._family: kind for kind in (RandomBot, GreedyBot, HeuristicBot, SearchBot, ExpertBot)
}
