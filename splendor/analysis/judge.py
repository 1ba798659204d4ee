"""The expert's judgement of moves, from only what the mover knows."""

import copy
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from splendor import _core as core
from splendor.bots.builtin import EXTERNAL_SEAT
from splendor.bots.learned import ExpertBot
from splendor.games.spec import GameAdapter
from splendor.play.defaults import require_network
from splendor.play.game import View
from splendor.play.moves import Move
from splendor.play.playing import make_move
from splendor.play.position import world_of
from splendor.rules.rules import Rules
from splendor.util.arrays import Array
from splendor.util.frozen import freeze

_TYPICAL_MOVES = 30


def default_expert(rules: Rules, players: int, what: str) -> ExpertBot:
    """The shipped expert, unless its network plays these rules badly."""
    return ExpertBot()._because(require_network([rules], [players], what)._reason)


class Stage(NamedTuple):
    """One round of successive halving (Karnin, Koren and Somekh, 2013)."""

    moves: int  # the best of the stage before; the first stage has all
    worlds: int  # guesses at the hidden cards and the draws to come
    effort: float  # of each search, as a share of the expert's budget


class Judge:
    """For one thread. It searches with a share of the expert's budget."""

    def __init__(
        self, adapter: GameAdapter, expert: ExpertBot, effort: float, cancelled: core.Flag
    ) -> None:
        self._adapter, self._expert, self._cancelled = adapter, copy.copy(expert), cancelled
        freeze(self._expert, {"budget": max(1, round(effort * expert.budget)), "noise": 0.0})
        self._fields = self._expert._native(adapter)
        self._everyone = self._lineup(lambda seat: True)

    def _lineup(self, plays: Callable[[int], bool]) -> core.Lineup:
        seats = range(self._adapter.players)
        fields = [self._fields if plays(seat) else EXTERNAL_SEAT for seat in seats]
        return core.Lineup(self._adapter.spec.engine, fields, self._cancelled)

    def chances(
        self,
        view: View,
        move: Move | None,
        seed: int,
        worlds: range,
        *,
        until_next_turn: bool = False,
    ) -> Array:
        """By world and seat, after any move and the rest of the viewer's turn.

        So every move is judged with a rival to move, and a search's optimism favours none. That
        rival does not know the viewer's secrets, unless play goes on `until_next_turn`.
        """
        stretches = [self._lineup(lambda seat: seat == view.viewer)]
        stretches += [self._lineup(lambda seat: seat != view.viewer)] if until_next_turn else []
        network, rows = self._expert._network(self._adapter), []
        for number in worlds:
            world = world_of(view, seed, number)
            if move is not None:
                make_move(self._adapter, world, move)
            for bots in stretches:
                world = world.played_on(bots)
            rows.append(network.calibrated(world.chances(self._everyone, seed, number), view.round))
        return np.array(rows)


Trial = Callable[[list[Move], range, float], Sequence[float]]


def halving(
    view: View, stages: Sequence[Stage], trial: Trial, kept: Move | None = None
) -> list[Move]:
    """The moves of the last stage, the best first.

    `trial` scores some moves in some worlds. The move `kept` is in every stage, and wins ties.
    """
    moves, own, first = view.legal_moves(), [kept] if kept else [], 0
    for at, stage in enumerate(stages):
        moves = list(dict.fromkeys(own + (moves[: stage.moves] if at else moves)))
        if at + 1 < len(stages) and len(moves) <= stages[at + 1].moves:
            continue
        # Many moves share the time of the typical number, down to a quarter of the worlds.
        count = math.ceil(stage.worlds * min(1, max(0.25, _TYPICAL_MOVES / len(moves))))
        scores = trial(moves, range(first, first + count), stage.effort)
        moves = [moves[at] for at in sorted(range(len(moves)), key=lambda at: -scores[at])]
        first += count
    return moves
