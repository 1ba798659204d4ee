"""Playing a game on with bots: natively, but for the decisions of users' own."""

import hashlib
import os
import random
import traceback
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from splendor import _core as core
from splendor._util.interrupts import Threads, result_of
from splendor.bots._base import Bot
from splendor.bots._python import PythonBot
from splendor.bots._seating import lineup
from splendor.decks.gems import STANDARD
from splendor.errors import BotError, InvalidValueError
from splendor.game._moves import Move, in_theme
from splendor.game._spec import Compiled

if TYPE_CHECKING:
    from splendor.game._game import Game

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


def make_move(compiled: Compiled, position: core.Position, move: Move) -> str:
    """Gives the reason if the move is illegal, and then nothing has changed."""
    standard = move if move._theme is STANDARD else in_theme(move._text, STANDARD)
    code, detail = compiled.encode(standard)
    while not position.play(code, detail):
        # On a copy, and once more if it is legal there, since another thread may have moved.
        if (now := position.copy()).why_illegal(code, detail):
            return compiled.theme.text(compiled.why_not(now, standard))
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


def play_python_move(bot: PythonBot, game: "Game", rng: random.Random, place: str) -> Move:
    """Ask a user's bot, and make its move. `place` names the game and the seed."""
    view = game.view(game.seat)
    who = f"the bot {bot.name!r} in seat {view.seat}, in round {view.round} of {place},"
    try:
        choice = bot.choose(view, game.legal_moves(), rng)
    except Exception as error:
        raise BotError(f"{who} {raised(error)}") from error
    try:
        move = choice if isinstance(choice, Move) else Move(choice, rules=game.rules)
    except InvalidValueError as error:
        raise BotError(f"{who} returned no move: {error}") from None
    if reason := make_move(game._compiled, game._position, move):
        raise BotError(f"{who} chose the illegal move '{move}': {reason}")
    return move


def play_out(
    start: "Game",
    bots: Sequence[Bot],
    seed: int,
    game: int,
    cancelled: core.Flag,
    place: str = "",
) -> "Game":
    """A finished copy, with the bots on the streams of that game of that seed."""
    native = lineup(start._compiled, bots, cancelled)
    generators = {
        seat: generator(seed, game, seat)
        for seat, bot in enumerate(bots)
        if isinstance(bot, PythonBot)
    }
    place = place or f"game {game} of seed {seed}"
    place += f" (seats: {', '.join(map(str, bots))}; {start._compiled.description})"
    played = start.copy()
    played._position.seed_bots(seed, game)
    while True:
        played._position = played._position.played_on(native)
        if played._position.is_over or cancelled.is_set:
            return played
        bot = bots[played.seat]
        assert isinstance(bot, PythonBot)
        play_python_move(bot, played, generators[played.seat], place)
