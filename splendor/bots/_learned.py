"""The bots that play by a network."""

import math
from abc import abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from splendor import _core as core
from splendor._util import checks, files
from splendor._util.frozen import freeze
from splendor.bots._base import Bot, noise_level
from splendor.bots._coverage import untrained, warn_of
from splendor.bots._eval_weights import policy_params
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.bots._networks import Network, Weights
    from splendor.game._spec import Compiled

# By the number of players, the most moves that `strong` evaluates, and how far they may trail in
# the policy's logits. They trade its strength for its speed.
_CLOSE_MOVES = {2: (4, 1.2), 3: (4, 1.5), 4: (4, 1.2)}
# All but the last come from tools/tune_search.py, at budgets of 400 and then 2,000.
SEARCH_PARAMS = {
    "prior_sharpness": 6.2,
    "exploration": 0.65,
    "gap_weight": 0.18,
    "first_play_reduction": 0.03,
    "own_weight": 1.3,
    "backup_sharpness": 4.4,
    "widening": 9.2,
    "root_exploration": 2.0,
    "caution": 0.095,
    "policy_weight": 0.5,
}


def strong_fields(network: "Network", compiled: "Compiled") -> dict[str, Any]:
    """The heuristic is for breaking a deadlock."""
    most, margin = compiled.close_moves or _CLOSE_MOVES[compiled.players]
    return {
        "kind": core.BotKind.STRONG,
        "network": network.native,
        "has_policy": network.has_policy,
        "budget": most,
        "params": policy_params(compiled),
        "search": SEARCH_PARAMS | {"close_margin": margin},
    }


def expert_fields(network: "Network", budget: int, compiled: "Compiled") -> dict[str, Any]:
    evaluations = math.ceil(2 * budget / compiled.players)
    return strong_fields(network, compiled) | {"kind": core.BotKind.EXPERT, "budget": evaluations}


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

    def _version_in(self, compiled: "Compiled") -> str:
        return f"{self._version}-{self._loaded(compiled).digest}"

    def _loaded(self, compiled: "Compiled | None" = None) -> "Weights":
        """Its own weights, or else the shipped ones: of that game, or of the base game."""
        from splendor.bots import _networks

        if self.weights is None:
            return _networks.shipped(compiled)
        return _networks.parse(self._file, str(self.weights))

    def _network(self, compiled: "Compiled") -> "Network":
        weights = self._loaded(compiled)
        if weights.game != compiled.spec.name:
            raise InvalidValueError(
                f"the weights {self.weights} were trained for another game than "
                f"{compiled.rules.preset!r}; train_expert can make some for it"
            )
        return weights.for_players(compiled.players)

    @abstractmethod
    def _fields(self, network: "Network", compiled: "Compiled") -> dict[str, Any]: ...

    def _native(self, compiled: "Compiled") -> dict[str, Any]:
        return self._fields(self._network(compiled), compiled) | {"noise": noise_level(self.noise)}

    def _untrained(self, compiled: "Compiled") -> list[str]:
        return untrained(self._network(compiled).coverage, compiled)

    def _prepare_for(self, compiled: "Compiled") -> None:
        if not self._reason:  # or else it has proved itself in a match
            warn_of(self._untrained(compiled), compiled.players, str(self))


@dataclass(frozen=True, kw_only=True)
class StrongBot(LearnedBot):
    """Follows a learned policy, and evaluates a few moves where the best are close.

    It is fast enough for a million games. `weights` is a file from `train_expert`, in the place of
    the shipped one; it is read at once, and travels with the bot. `noise` is the chance of a random
    action in the place of its own.
    """

    _family = "strong"
    _first_chunk = 64

    weights: checks.PathLike | None = None
    noise: float = 0.0
    _file: bytes = field(default=b"", init=False, repr=False)

    def _fields(self, network: "Network", compiled: "Compiled") -> dict[str, Any]:
        return strong_fields(network, compiled)


@dataclass(frozen=True, kw_only=True)
class ExpertBot(LearnedBot):
    """Searches with the network of `StrongBot`, whose `weights` and `noise` it shares.

    `budget` is how many positions it evaluates each turn, at the most. An evaluation costs more
    with more players, so it counts as 1.5 with three and 2 with four.
    """

    _family = "expert"
    _version = "2"

    budget: int = 4000
    weights: checks.PathLike | None = None
    noise: float = 0.0
    _file: bytes = field(default=b"", init=False, repr=False)

    def __post_init__(self) -> None:
        budget = checks.whole_number("budget", self.budget, 1, core.MAX_EXPERT_BUDGET)
        freeze(self, {"budget": budget})
        super().__post_init__()

    def _fields(self, network: "Network", compiled: "Compiled") -> dict[str, Any]:
        return expert_fields(network, self.budget, compiled)

    def _effort(self) -> int:
        return 1 + self.budget // 10
