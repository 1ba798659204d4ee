"""A game as one seat knows it."""

import random
from typing import TYPE_CHECKING, Any

from splendor import _checks, _layout
from splendor._compiled import Compiled
from splendor._engine_loader import core
from splendor.board import Board, Player
from splendor.errors import IllegalMoveError, SplendorError
from splendor.moves import Move

if TYPE_CHECKING:
    from splendor.game import Game

__all__ = ["View"]

_MAX_GUESSES = 20_000


class View(Board):
    """What one seat may know, from `Game.view`. It reads like a `Game`, and never changes.

    A rival's blind reserve is a `HiddenCard`. The view holds neither those cards, nor the order
    of the decks, nor the seed, even in private.
    """

    __slots__ = ("_viewer",)

    def __init__(self, compiled: Compiled, position: core.Position, viewer: int) -> None:
        self._compiled = compiled
        self._position = position.imagined(viewer, 0, 0)
        self._viewer = viewer

    def _sees_hand_of(self, seat: int) -> bool:
        return seat == self._viewer

    @property
    def viewer(self) -> int:
        """The seat whose view this is. `seat` is the seat to move."""
        return self._viewer

    @property
    def me(self) -> Player:
        return self._player(self._viewer)

    def legal_moves(self) -> list[Move]:
        """The viewer's moves: none while another seat is to move."""
        return super().legal_moves() if self.seat == self._viewer else []

    def sample(self, seed: int | random.Random | None = None) -> "Game":
        """A whole game that agrees with all that the viewer knows, the rest drawn at random."""
        from splendor.game import Game

        if isinstance(seed, random.Random):
            seed = seed.getrandbits(64)
        first = _checks.seed_or_fresh(seed)
        # A rival who passed could not afford its blind reserves then, which rules some cards out.
        passed = any(e.kind == _layout.PASS and e.seat != self._viewer for e in self._events())
        for guess in range(_MAX_GUESSES):
            position = self._position.imagined(self._viewer, first, guess)
            game = Game._at(self._compiled, position)
            try:
                return game._replayed() if passed else game
            except IllegalMoveError:
                continue
        raise SplendorError("found no hidden cards that agree with the rivals' passes")

    def __reduce__(self) -> tuple[Any, ...]:
        game = self.sample(0)
        return type(game).view, (game, self._viewer)
