"""A trained policy as a bot."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._pickles import public
from splendor.batch.jobs import BatchBot
from splendor.envs.encoding import encoding_of
from splendor.errors import BotError, InvalidValueError
from splendor.games.board import Board
from splendor.play.game import Game, View
from splendor.play.moves import Move
from splendor.play.playing import raised
from splendor.util import checks
from splendor.util.arrays import Array

Policy = Callable[[Array, Array], Any]


@dataclass(frozen=True)
class _Asker:
    policy: Policy

    def actions(self, boards: Sequence[Board]) -> Any:
        native = encoding_of(boards[0]._adapter).native
        seen = bytearray().join(native.observation(b._position, b._position.seat) for b in boards)
        legal = bytearray().join(native.mask(board._position) for board in boards)
        observations = np.frombuffer(seen, np.uint8).reshape(len(boards), -1)
        masks = np.frombuffer(legal, bool).reshape(len(boards), -1)
        actions = np.asarray(self.policy(observations, masks.copy()))
        if actions.shape == masks.shape:
            return (
                np.where(masks, np.nan_to_num(actions.astype(float)), -np.inf)
                .argmax(axis=1)
                .tolist()
            )
        if actions.shape != (len(boards),):
            raise InvalidValueError(
                f"a policy must give an array of the shape {masks.shape[:1]}, with actions, or "
                f"{masks.shape}, with scores; not {actions.shape}"
            )
        return actions.tolist()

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
    answer for the same row. `name` and `version` are as for `PythonBot`.
    """

    def __init__(self, policy: Policy, *, name: str = "", version: str = "") -> None:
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

    def _choose_together(self, games: Sequence[Game], places: Sequence[str]) -> list[Move]:
        assert isinstance(self.choose, _Asker)
        encoding, moves = encoding_of(games[0]._adapter), []
        try:
            actions = self.choose.actions(games)
        except Exception as error:
            raise BotError(f"the bot {self.name!r}, in {places[0]}, {raised(error)}") from error
        for game, place, action in zip(games, places, actions, strict=True):
            try:
                moves.append(encoding.move(game._position, action))
            except InvalidValueError as error:
                who = f"the bot {self.name!r} in seat {game.seat}, in round {game.round} of {place}"
                raise BotError(f"{who}: {error}") from None
        return moves
