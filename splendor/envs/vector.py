"""Many games as a Gymnasium vector environment, stepped natively."""

import copy
import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from splendor import _core as core
from splendor._pickles import public
from splendor._version import __version__
from splendor.batch.game_batch import whole_numbers
from splendor.batch.jobs import Contest
from splendor.batch.together import Together, require_array_bots
from splendor.bots.python import python_bots
from splendor.bots.seating import BotLike, lineup, to_seats
from splendor.envs.encoding import encoding_for
from splendor.errors import FileFormatError, IllegalMoveError, InvalidValueError, missing_extra
from splendor.play.starts import Starts, starts_of
from splendor.rules.rules import Rules
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.memory import require_room

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise missing_extra("splendor.envs.VectorEnv needs Gymnasium", "rl", error) from error


_MODES = {"nextstep": AutoresetMode.NEXT_STEP, "samestep": AutoresetMode.SAME_STEP}
_NATIVE = ("_encoding", "_games")
_WORLDS = 4096  # of a start that needs a guess at more than the hidden cards


@public
class VectorEnv(gymnasium.vector.VectorEnv[Array, Any, Array]):
    """`num_envs` games side by side. `info["action_mask"]` has each game's legal actions.

    With `opponents`, a native bot or a `PolicyBot` plays the other seats, and the learner sits in
    `seat`, or by default in each seat in turn. With None the learner plays all. `info["seat"]` says
    whose observation each row is. A reward is for the seat that just acted, and `info["rewards"]`
    has every seat's: at the end a sole winner gets 1 and the others share -1. The round limit is a
    truncation, with no reward. An illegal action raises `IllegalMoveError`, and changes no game.

    `autoreset_mode` is Gymnasium's "NextStep", in which the step after a game's end ignores its
    action and deals again, or "SameStep".

    A copy or a pickle goes on from the same positions, apart from the original.
    """

    def __init__(
        self,
        num_envs: int,
        players: int = 2,
        opponents: BotLike | None = None,
        rules: Rules | None = None,
        *,
        seat: int | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.num_envs = checks.whole_number("num_envs", num_envs, 1, 10**7)
        self._encoding = encoding = encoding_for(players, rules)
        self.layout, self.rules, self.players = (
            encoding.layout,
            encoding.adapter.rules,
            encoding.adapter.players,
        )
        name = str(getattr(autoreset_mode, "value", autoreset_mode)).replace("_", "")
        mode = _MODES[checks.one_of("autoreset_mode", name, _MODES)]
        self.metadata = {"autoreset_mode": mode, "render_modes": []}
        self.single_observation_space = gymnasium.spaces.Box(
            0, 255, (len(self.layout.features),), np.uint8
        )
        self.single_action_space = gymnasium.spaces.Discrete(len(self.layout.actions))
        size = self.num_envs * (core.Batch.bytes_each(encoding.native) + 8 * encoding.native.size)
        require_room(size, f"{self.num_envs:,} games", "use fewer")
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        if seat is not None and opponents is None:
            raise InvalidValueError(
                "without opponents the learner plays every seat, so give no seat"
            )
        self._seat = -1 if seat is None else checks.whole_number("seat", seat, 0, self.players - 1)
        self._opponents = None if opponents is None else to_seats(opponents, self.players)
        if self._opponents:
            require_array_bots(Contest(self.rules, self._opponents).bots, "opponents")
        self._starts: Starts | None = None
        self._seed = 0
        self._games = self._new_games()
        self._seats: Array | None = None
        self._firsts = np.arange(self.num_envs) * self.players  # of each game's rewards

    def _new_games(self) -> core.Episodes:
        encoding, bots = self._encoding, self._opponents
        opponents = None if bots is None else lineup(encoding.adapter, bots, core.Flag())
        return core.Episodes(encoding.native, self.num_envs, opponents, self._seat)

    def _native_starts(self) -> core.Starts | None:
        if self._starts is None:
            return None
        count = len(self._starts.views)
        games = range(count * math.ceil(_WORLDS / count))
        return self._starts.native(self._encoding.adapter, self._seed, games)

    def _let_policies_move(self) -> None:
        games = Together(self._encoding.adapter, self._games.batch, self._seed)
        seats, self._seats = self._seats, None  # so that after an error it must be reset
        while rows := self._games.waiting():
            games.answer(self._opponents or (), np.array(rows, "i8"), None)
        self._seats = seats

    @property
    def _ask(self) -> Callable[[], None] | None:
        return self._let_policies_move if python_bots(self._opponents or ()) else None

    def __getstate__(self) -> tuple[str, dict[str, Any], object]:
        fields = {name: one for name, one in vars(self).items() if name not in _NATIVE}
        fields["_starts"] = self._starts and self._starts.__getstate__()
        return __version__, fields, None if self._seats is None else self._games.snapshot()

    def __setstate__(self, state: tuple[str, dict[str, Any], object]) -> None:
        version, fields, snapshot = state
        if snapshot is not None and version != __version__:  # it is the engine's own memory
            raise FileFormatError(
                f"this VectorEnv has games in progress under splendor {version}, which only that "
                f"version can continue, and this is {__version__}"
            )
        vars(self).update(fields, _starts=fields["_starts"] and Starts(**fields["_starts"]))
        self._encoding = encoding_for(self.players, self.rules)
        self._games = self._new_games()
        if snapshot is not None:
            self._games.restore(snapshot, self._native_starts())

    def __copy__(self) -> Self:
        """Sharing the generator of seeds or the spaces would tie the two together."""
        return copy.deepcopy(self)

    def _blank_observations(self) -> Array:
        return np.empty((self.num_envs, len(self.layout.features)), np.uint8)

    def _info(self, seats: Array, **more: Array) -> dict[str, Any]:
        """As Gymnasium has it, `_key` says which games have a value under `key`."""
        self._seats = seats
        info = {"action_mask": self.action_masks(), "seat": seats.copy(), **more}
        return info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}

    def _require_reset(self) -> Array:
        if self._seats is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._seats

    def action_masks(self) -> Array:
        """The latest `info["action_mask"]`. A game that has just ended takes any action."""
        self._require_reset()
        return np.frombuffer(self._games.action_masks(), bool).reshape(self.num_envs, -1)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Row i plays the games i, i + num_envs and so on of `simulate` with that seed.

        With `options={"start": view}`, or a list of views, all games until the next reset begin
        there, as with `simulate(start=)`. The learner then has the seat to move, unless it was
        given a `seat`.
        """
        if set(options or ()) - {"start"}:
            raise InvalidValueError(
                f'reset\'s one option is "start", so not {checks.show(options)}'
            )
        starts = starts_of(options["start"], None, self.rules, self.players) if options else None
        if seed is None:
            seed = int(self.np_random.integers(2**48))
        else:
            super().reset(seed=(seed := checks.seed_or_fresh(seed)))
        observations, seats = self._blank_observations(), np.empty(self.num_envs, np.int64)
        self._starts, self._seed = starts, seed
        self._games.reset(seed, self._native_starts(), observations, seats, self._ask)
        return observations, self._info(seats)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        actors, chosen, count = (
            self._require_reset(),
            whole_numbers("actions", actions, self.num_envs),
            self.num_envs,
        )
        observations, seats = self._blank_observations(), np.empty(count, np.int64)
        rewards = np.zeros((count, self.players), np.float32)
        terminated, truncated = np.zeros((2, count), bool)
        is_same_step = self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
        final = self._blank_observations() if is_same_step else None
        at = self._games.step(
            chosen, observations, seats, rewards, terminated, truncated, final, self._ask
        )
        if at is not None:
            reason = self._encoding.adapter.why_not_action(int(chosen[at]))
            raise IllegalMoveError(f"in game {at}, {reason}")
        info = self._info(seats, rewards=rewards)
        if final is not None and (ended := terminated | truncated).any():
            last = np.full(count, None, object)
            for row in np.flatnonzero(ended):
                last[row] = final[row].copy()
            info |= {
                "final_obs": last,
                "_final_obs": ended,
                "final_info": {},
                "_final_info": ended.copy(),
            }
        return observations, rewards.take(self._firsts + actors), terminated, truncated, info
