"""A trained policy as a bot."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._pickles import public
from splendor.bots.python import BatchBot
from splendor.envs.encoding import Layout, encoding_of, observe
from splendor.errors import InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.play.game import View
from splendor.play.moves import Move
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.frozen import freeze

Policy = Callable[[Array, Array], Any]


@dataclass(frozen=True)
class _Asker:
    policy: Policy

    def for_arrays(self, observations: Array, masks: Array) -> Array:
        actions = np.asarray(self.policy(observations, masks.copy()))
        if actions.shape == masks.shape:
            scores = np.where(masks, np.nan_to_num(actions.astype(float)), -np.inf)
            return np.asarray(scores.argmax(axis=1), np.int64)
        if actions.shape != masks.shape[:1]:
            raise InvalidValueError(
                f"a policy must give an array of the shape {masks.shape[:1]}, with actions, or "
                f"{masks.shape}, with scores; not {actions.shape}"
            )
        if actions.dtype.kind not in "iu":
            actions = np.array(
                [checks.whole_number("an action", one, -(2**62), 2**62) for one in actions.tolist()]
            )
        return actions.astype(np.int64)

    def actions(self, views: Sequence[View]) -> Array:
        observations, masks = zip(*map(observe, views), strict=True)
        return self.for_arrays(np.array(observations), np.array(masks))

    def __call__(self, view: View, moves: list[Move], rng: random.Random) -> Move:
        return encoding_of(view._adapter).move(view._position, self.actions([view])[0])

    # A default version holds a digest of this code, and stored runs have it with these names.
    __code__ = __call__.__code__.replace(
        co_names=("encoding_of", "_compiled", "move", "_position", "actions")
    )


@public
class PolicyBot(BatchBot):
    """A function `policy(observations, masks)` as a bot, asked about many games at a time.

    Both arrays have a row for each game, as in `VectorEnv`. It returns an action for each row, or a
    score for each action, of which the best legal one is played. Games repeat if it gives the same
    answer for the same row. `name` and `version` are as for `PythonBot`. Give the `layout` that it
    was made for, and it refuses any rules whose observations or actions are laid out otherwise.
    """

    _layout: Layout | None = None

    def __init__(
        self, policy: Policy, *, name: str = "", version: str = "", layout: Layout | None = None
    ) -> None:
        if not isinstance(layout, Layout | None):
            raise InvalidValueError(f"layout must come from envs.layout, not {checks.show(layout)}")
        freeze(self, {"_layout": layout})
        if not callable(policy):
            raise InvalidValueError(f"a policy must be callable, not {checks.show(policy)}")
        name = name or getattr(policy, "__name__", type(policy).__name__)
        super().__init__(_Asker(policy), name=name, version=version)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        state["policy"] = state.pop("choose").policy
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "policy" in state:
            state["choose"] = _Asker(state.pop("policy"))
        vars(self).update(state)

    def _prepare_for(self, adapter: GameAdapter) -> None:
        if self._layout not in (None, here := encoding_of(adapter).layout):
            raise InvalidValueError(
                f"the bot {self.name!r} was made for {self._layout!r}, but these rules with "
                f"{adapter.players} players have another: {here!r}"
            )

    def _actions(self, observations: Array, masks: Array) -> Array:
        assert isinstance(self.choose, _Asker)
        return self.choose.for_arrays(observations, masks)
