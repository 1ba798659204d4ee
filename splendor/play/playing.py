"""Making moves on the engine's positions, and the plumbing around users' bots."""

import hashlib
import os
import random
import traceback
from collections.abc import Callable
from typing import TypeVar

from splendor import _core as core
from splendor.decks.gems import STANDARD
from splendor.games.spec import GameAdapter
from splendor.games.types import in_theme
from splendor.play.moves import Move
from splendor.util.interrupts import Threads, result_of

Result = TypeVar("Result")

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_QUICK_EFFORT = 2000  # playouts that take well under a second


def interruptibly(effort: int, work: Callable[[core.Flag], Result]) -> Result:
    """Native code cannot hear Ctrl-C, so long work runs in a thread while this one listens."""
    cancelled = core.Flag()
    if effort <= _QUICK_EFFORT:
        return work(cancelled)
    with Threads(1) as pool:
        try:
            return result_of(pool.submit(work, cancelled))
        finally:
            cancelled.set()


def make_move(adapter: GameAdapter, position: core.Position, move: Move) -> str:
    """Gives the reason if the move is illegal, and then nothing has changed."""
    standard = move if move._theme is STANDARD else in_theme(Move, move._text, STANDARD)
    code, detail = adapter.encode(standard)
    while not position.play(code, detail):
        # On a copy, and once more if it is legal there, since another thread may have moved.
        if (now := position.copy()).why_illegal(code, detail):
            return adapter.theme.text(adapter.why_not(now, standard))
    return ""


def generator(seed: int, game: int, seat: int) -> random.Random:
    """Hashed, so that a bot cannot work back from its generator to the deal."""
    return random.Random(hashlib.sha256(f"{seed} {game} {seat}".encode()).digest())


def raised(error: Exception) -> str:
    """With the innermost line outside this package, for when no traceback is shown."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith((_PACKAGE, "<frozen"))]
    place = f" (line {own[-1].lineno} of {os.path.basename(own[-1].filename)})" if own else ""
    return f"raised {type(error).__name__}: {error}{place}"
