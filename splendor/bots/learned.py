"""The bots that play by a network."""

import math
import sys
import warnings
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Self

from splendor import _core as core
from splendor._pickles import public
from splendor.bots import networks
from splendor.bots.base import Bot, noise_level
from splendor.bots.networks import Network, Weights
from splendor.errors import InvalidValueError, UntrainedRulesWarning
from splendor.games.base.heuristic import policy_params
from splendor.games.spec import Coverage, GameAdapter
from splendor.rules.rules import preset
from splendor.util import checks, files
from splendor.util.frozen import freeze
from splendor.util.words import listing


def joined(first: Coverage, second: Coverage) -> Coverage:
    ends = {name: [*first.get(name, ()), *second.get(name, ())] for name in {**first, **second}}
    return {name: (min(values), max(values)) for name, values in ends.items()}


def _depth_of_the_users_call() -> int:
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("splendor."):
        frame, depth = frame.f_back, depth + 1
    return depth


def untrained(trained: Coverage, adapter: GameAdapter) -> list[str]:
    """Training older than a rule played its official value, and knows no other."""
    spec, players, causes = adapter.spec, adapter.players, []
    known = {**spec.coverage(preset(adapter.rules.preset), players), **trained}
    for name, (least, most) in spec.coverage(adapter.rules, players).items():
        if " == " in name:  # one choice of a rule, as 1 if it is chosen
            if most > known.get(name, (0, 0))[1]:
                causes.append(f"{name.replace(' == ', ' is ')} (never trained on)")
        elif name not in known:
            causes.append(f"{name} is {most:g} (never trained on)")
        elif least < known[name][0] or most > known[name][1]:
            low, high = known[name]
            value = least if least < low else most
            causes.append(f"{name} is {value:g} (trained on {low:g} to {high:g})")
    return causes


def warn_of(causes: Sequence[str], players: int, bot: str) -> None:
    if causes:
        warnings.warn(
            f"{bot} may play these rules badly with {players} players: "
            f"{listing(causes, 'and')}; train_expert can fine-tune it for them",
            UntrainedRulesWarning,
            stacklevel=_depth_of_the_users_call(),
        )


# All but the last two come from tools/tune_search.py, at budgets of 300 to 2,000.
SEARCH_PARAMS = {
    "prior_sharpness": 12.0,
    "exploration": 0.58,
    "gap_weight": 0.36,
    "first_play_reduction": 0.03,
    "own_weight": 1.2,
    "backup_sharpness": 3.0,
    "widening": 9.2,
    "root_exploration": 2.0,
    "caution": 0.095,
    "prior_caution": 0.5,
    "root_policy_share": 0.54,
    "afterstate_weight": 8.0,
    "policy_weight": 1.0,
    "beaten_chance": 0.01,
}
# By the number of players, the most moves that `strong` evaluates, and how far they may trail in
# the policy's logits. They trade its strength for its speed.
_CLOSE_MOVES = {2: (2, 0.2), 3: (3, 0.4), 4: (4, 0.35), 5: (4, 0.35), 6: (4, 0.35)}
# A policy that does not see the rivals is far weaker, so both bots lean more on the value head.
_WARY_PARAMS = SEARCH_PARAMS | {
    "prior_sharpness": 6.2,
    "exploration": 0.65,
    "gap_weight": 0.18,
    "own_weight": 1.3,
    "backup_sharpness": 4.4,
    "prior_caution": 0.0,
    "root_policy_share": 0.0,
    "policy_weight": 0.5,
}
_WARY_MOVES = {2: (4, 0.9), 3: (4, 1.5), 4: (4, 1.2), 5: (4, 1.2), 6: (4, 1.2)}


def strong_fields(network: Network, adapter: GameAdapter) -> dict[str, Any]:
    """The heuristic is for breaking a deadlock."""
    if network.sees_rivals:
        search, (most, margin) = SEARCH_PARAMS, adapter.close_moves or _CLOSE_MOVES[adapter.players]
    else:
        search, (most, margin) = _WARY_PARAMS, _WARY_MOVES[adapter.players]
    return {
        "kind": core.BotKind.STRONG,
        "network": network.native(adapter),
        "has_policy": network.has_policy,
        "budget": most,
        "params": policy_params(adapter),
        "search": search | {"close_margin": margin},
    }


def expert_fields(network: Network, budget: int, adapter: GameAdapter) -> dict[str, Any]:
    evaluations = math.ceil(2 * budget / adapter.players)
    return strong_fields(network, adapter) | {"kind": core.BotKind.EXPERT, "budget": evaluations}


class LearnedBot(Bot):
    """Each subclass declares these as fields, in the order of its own signature."""

    weights: checks.PathLike | None
    noise: float
    _file: bytes

    def __post_init__(self) -> None:
        freeze(self, {"noise": checks.number("noise", self.noise, 0, 1)})
        if self.weights is not None:
            path = checks.file_path("weights", self.weights)
            freeze(self, {"weights": str(path), "_file": files.read_bytes(path)})
            self._loaded()

    @classmethod
    def _sharing(cls, other: "LearnedBot") -> Self:
        return cls()._like(other)

    def _with_noise(self, noise: float) -> Self:
        bot = self._like(self)
        freeze(bot, {"noise": noise})
        return bot

    def _like(self, other: "LearnedBot") -> Self:
        """With the weights that another bot has read, whatever has become of their file."""
        bot = self._because(other._reason)
        freeze(bot, {"weights": other.weights, "_file": other._file})
        return bot

    @property
    def version(self) -> str:
        return f"{self._version}-{self._loaded().digest}"

    def _version_in(self, adapter: GameAdapter) -> str:
        return f"{self._version}-{self._loaded(adapter).digest}"

    def _loaded(self, adapter: GameAdapter | None = None) -> Weights:
        """Its own weights, or else the shipped ones: of that game, or of the base game."""
        if self.weights is None:
            return networks.shipped(adapter.spec.name) if adapter else networks.shipped()
        return networks.parse(self._file, str(self.weights))

    def _network(self, adapter: GameAdapter) -> Network:
        weights = self._loaded(adapter)
        if weights.game != adapter.spec.name:
            raise InvalidValueError(
                f"the weights {self.weights} were trained for another game than "
                f"{adapter.title}; train_expert can make some for it"
            )
        return weights.for_players(adapter.players)

    @abstractmethod
    def _fields(self, network: Network, adapter: GameAdapter) -> dict[str, Any]: ...

    def _native(self, adapter: GameAdapter) -> dict[str, Any]:
        return self._fields(self._network(adapter), adapter) | {"noise": noise_level(self.noise)}

    def _untrained(self, adapter: GameAdapter) -> list[str]:
        return untrained(self._network(adapter).coverage, adapter)

    def _prepare_for(self, adapter: GameAdapter) -> None:
        if not self._reason:  # or else it has proved itself in a match
            warn_of(self._untrained(adapter), adapter.players, str(self))


@public
@dataclass(frozen=True, kw_only=True)
class StrongBot(LearnedBot):
    """Follows a learned policy, and evaluates a few moves where the best are close.

    It is fast enough for a million games. `weights` is a file from `train_expert`, in the place of
    the shipped one; it is read at once, and travels with the bot. `noise` is the chance of a random
    action in the place of its own.
    """

    _family = "strong"
    _version = "2"
    _first_chunk = 64

    weights: checks.PathLike | None = None
    noise: float = 0.0
    _file: bytes = field(default=b"", init=False, repr=False)

    def _fields(self, network: Network, adapter: GameAdapter) -> dict[str, Any]:
        return strong_fields(network, adapter)


@public
@dataclass(frozen=True, kw_only=True)
class ExpertBot(LearnedBot):
    """Searches with the network of `StrongBot`, whose `weights` and `noise` it shares.

    `budget` is how many positions it evaluates each turn, at the most. An evaluation costs more
    with more players, so it counts as 1.5 with three and 2 with four.
    """

    _family = "expert"
    _version = "3"

    budget: int = 4000
    weights: checks.PathLike | None = None
    noise: float = 0.0
    _file: bytes = field(default=b"", init=False, repr=False)

    def __post_init__(self) -> None:
        budget = checks.whole_number("budget", self.budget, 1, core.MAX_EXPERT_BUDGET)
        freeze(self, {"budget": budget})
        super().__post_init__()

    def _fields(self, network: Network, adapter: GameAdapter) -> dict[str, Any]:
        return expert_fields(network, self.budget, adapter)

    def _effort(self) -> int:
        return 1 + self.budget // 10
