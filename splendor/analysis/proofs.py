"""Forced wins and losses near the end of a game, which no judge's estimate may overrule."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from splendor import _core as core
from splendor._core import whole_win
from splendor.bots.learned import StrongBot
from splendor.bots.seating import lineup
from splendor.play.game import View
from splendor.play.moves import Move
from splendor.play.position import world_of
from splendor.util.arrays import Array

Worlds = Sequence[core.Position]
Proofs = dict[Move | None, bool]

_WORLDS = 256  # enough for every card of a deck to turn up
_ROUNDS = 2  # how far ahead a proof looks
_SCOUTS = 2  # playouts that tell whether the end is near
_POSITIONS_PER_MOVE = 5000


class _OutOfPositionsError(Exception):
    pass


def _worth_trying(moves: Iterable[Move], *, is_last_turn: bool) -> list[Move]:
    """Purchases first. In a seat's last turn, it does not matter which tokens it ends with."""
    moves = sorted(moves, key=lambda move: move.kind != "buy")
    idle = {move.kind: move for move in moves if is_last_turn and move.kind in ("take", "return")}
    return [move for move in moves if idle.get(move.kind, move) == move]


class _Search:
    """An AND/OR search of many worlds at once.

    The prover must make the same move in all of them, so it cannot rely on a hidden card. The
    other seats may make any move that is legal in any.
    """

    def __init__(self, view: View, seed: int, positions: int) -> None:
        self._view, self._seed, self._positions_left = view, seed, positions
        self._codes, self._players = view._adapter.codes, view._adapter.players
        self._strong = lineup(view._adapter, [StrongBot()] * self._players, core.Flag())
        self._worlds: list[core.Position] = []
        self._has_powers = view.rules._has_powers  # by which tokens can be spent in the same turn

    def _after(self, worlds: Worlds, move: Move | None) -> Worlds:
        if move is None:
            return worlds
        self._positions_left -= len(worlds)
        if self._positions_left < 0:
            raise _OutOfPositionsError
        code, copies = self._codes[move._text], [world.copy() for world in worlds]
        return [world for world in copies if world.play(code)]

    def _start(self, move: Move | None, count: int) -> Worlds:
        numbers = range(len(self._worlds), count)
        self._worlds += [world_of(self._view, self._seed, number) for number in numbers]
        return self._after(self._worlds[:count], move)

    def is_near_the_end(self, move: Move | None) -> bool:
        ends = (world.played_on(self._strong) for world in self._start(move, _SCOUTS))
        return min(map(self._view._adapter.round, ends)) <= self._view.round + _ROUNDS + 1

    def _replies(self, worlds: Worlds, *, is_last_turn: bool) -> Iterator[Worlds]:
        """What each move of a seat other than the prover's leads to."""
        legal: dict[Move, list[core.Position]] = {}
        for world in worlds:
            for move in world.legal_moves():
                legal.setdefault(move, []).append(world)
        # In Duel a take can deny a purchase. Only larger tables need the saving.
        moves = _worth_trying(
            legal, is_last_turn=is_last_turn and self._players > 2 and not self._has_powers
        )
        if not is_last_turn:
            yield from (self._after(legal[move], move) for move in moves)
            return
        # A move that ends a seat's last turn cannot use what it turns up, so such moves share the
        # worlds out among them.
        for at, move in enumerate(moves):
            (first,) = self._after(legal[move][:1], move)
            is_shared = len(legal[move]) == len(worlds) and (
                first.is_over or first.seat != worlds[0].seat
            )
            rest = legal[move][1 + at :: len(moves)] if is_shared else legal[move][1:]
            yield [first, *self._after(rest, move)]

    def _forces(
        self, prover: int, goal: Callable[[int], bool], worlds: Worlds, mover: int, turns: int
    ) -> bool:
        """Whether the viewer's share meets the goal within so many turns after the mover's."""
        by_seat: dict[int, list[core.Position]] = {}
        for world in worlds:
            if not world.is_over:
                by_seat.setdefault(world.seat, []).append(world)
            elif not goal(world.shares()[self._view.viewer]):
                return False
        return all(
            self._forces_at(prover, goal, group, seat, turns - (seat != mover))
            for seat, group in by_seat.items()
        )

    def _forces_at(
        self, prover: int, goal: Callable[[int], bool], worlds: Worlds, seat: int, turns: int
    ) -> bool:
        if turns < 0:
            return False
        if seat != prover:
            replies = self._replies(worlds, is_last_turn=turns < self._players)
            return all(self._forces(prover, goal, after, seat, turns) for after in replies)

        def works(move: Move, some: Worlds) -> bool:
            after = self._after(some, move)
            return len(after) == len(some) and self._forces(prover, goal, after, seat, turns)

        moves = _worth_trying(
            worlds[0].legal_moves(), is_last_turn=turns < self._players and not self._has_powers
        )
        # One world refutes most moves.
        return any(
            works(move, worlds[:1]) and (len(worlds) == 1 or works(move, worlds)) for move in moves
        )

    def result(self, move: Move | None, turns: int) -> bool | None:
        """True if the viewer can force an outright win, False if a rival can force it to lose."""
        for prover in range(self._players):
            is_own = prover == self._view.viewer
            goal = (whole_win(self._players) if is_own else 0).__eq__
            if all(
                self._forces(prover, goal, self._start(move, count), self._view.seat, turns)
                for count in (1, _WORLDS)
            ):
                return is_own
        return None


def proven(view: View, moves: Iterable[Move | None], seed: int) -> Proofs:
    """Whether the viewer wins, for the moves where that is forced; the quickest ends come first.

    None stands for the position as it is.
    """
    moves = list(moves)
    search, results = _Search(view, seed, _POSITIONS_PER_MOVE * max(len(moves), 5)), Proofs()
    try:
        open_moves = list(filter(search.is_near_the_end, moves))
        for turns in range(_ROUNDS * view._adapter.players):
            for move in open_moves:
                if move not in results and (result := search.result(move, turns)) is not None:
                    results[move] = result
    except _OutOfPositionsError:
        pass  # the judge estimates the rest
    return results


def settled(chances: Array, seat: int, wins: bool | None) -> Array:
    """Each seat's chance, given what is proven about one."""
    if wins is None:
        return chances
    is_own = np.arange(len(chances)) == seat
    # A judge may have given the rivals no chance at all.
    weights = is_own if wins else np.where(is_own, 0, np.maximum(chances, 1e-12))
    shares: Array = weights / weights.sum()
    return shares
