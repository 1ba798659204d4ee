"""Many games as arrays, for searches and learners of one's own."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from splendor import _core as core
from splendor._pickles import public
from splendor.batch.jobs import Contest
from splendor.batch.together import Together, as_array, require_array_bots
from splendor.bots.base import Bot
from splendor.bots.learned import LearnedBot
from splendor.bots.python import BatchBot, python_bots
from splendor.bots.seating import BotLike, lineup, to_bot, to_seats
from splendor.errors import IllegalMoveError, InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.play.defaults import bot_for, require_network
from splendor.play.game import Game
from splendor.play.moves import Move
from splendor.play.playing import generator, interruptibly
from splendor.play.starts import StartLike, starts_of
from splendor.rules.rules import Rules
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.memory import require_room
from splendor.util.words import counted

MAX_ROWS = 10**7
_LOG_EVENTS = 400  # room for which a row's log comes to take, in a game of ordinary length
_TURNS_PER_EFFORT = 10  # of a quick bot


def whole_numbers(name: str, given: Any, count: int) -> Array:
    values = np.asarray(given)
    if values.shape != (count,) or (values.size and values.dtype.kind not in "iu"):
        raise InvalidValueError(
            f"{name} must be {count:,} whole numbers, one for each game, not an array "
            f"of {values.dtype} with the shape {values.shape}"
        )
    return values.astype(np.int64)


def _require_room(adapter: GameAdapter, count: int) -> None:
    each = core.Batch.bytes_each(adapter.encoder) + _LOG_EVENTS * adapter.spec.event.size
    require_room(count * each, f"{count:,} games", "use fewer at a time")


@public
class GameBatch:
    """`n` games that agree with a view, with what the viewer cannot see drawn afresh in each.

    Each method works on all the games at once, and gives an array with a row for each. Actions and
    observations are those of `envs.layout`. Row i begins as game i of `simulate(start=view)` with
    the same seed, so `view` may be a list too. `batch[i]` is a copy of one row, as a `Game`.

    A bot may be native or a `PolicyBot`: one for all seats or one for each, by default `strong`.
    """

    def __init__(self, view: StartLike, n: int, *, seed: int | None = None) -> None:
        starts, count = starts_of(view), checks.whole_number("n", n, 1, MAX_ROWS)
        adapter, seed = starts.adapter, checks.seed_or_fresh(seed)
        _require_room(adapter, count)
        batch = core.Batch(adapter.encoder, count, True)
        batch.begin(seed, 0, starts.native(adapter, seed, range(count)))
        self._begin(Together(adapter, batch, seed))

    def _begin(self, games: Together) -> None:
        self._games, self._batch, self._adapter = games, games.batch, games.adapter
        self._seeds_drawn = 0
        self._lock = threading.RLock()  # native play runs without the GIL

    def _next_seed(self) -> int:
        self._seeds_drawn += 1
        return generator(self._games.seed, self._seeds_drawn, -1).getrandbits(64)

    def _bots(self, bot: object) -> Sequence[Bot]:
        players = self._adapter.players
        bots = Contest(self.rules, to_seats(bot_for(bot, self.rules, players), players)).bots
        require_array_bots(bots, "the bots of a GameBatch")
        return bots

    def _row(self, row: object) -> int:
        if isinstance(row, int | np.integer) and not -len(self) <= row < len(self):
            raise IndexError(f"there is no row {row} among {len(self):,}")
        return checks.whole_number("a row", row, -len(self), len(self) - 1) % len(self)

    @property
    def rules(self) -> Rules:
        return self._adapter.rules

    @property
    def seats(self) -> Array:
        """The seat to move in each game."""
        return self._progress(0)

    @property
    def rounds(self) -> Array:
        return self._progress(1)

    @property
    def over(self) -> Array:
        """Whether each game has ended."""
        return self._progress(2).astype(bool)

    def _progress(self, column: int) -> Array:
        with self._lock:
            return np.array(self._games.progress(self._games.rows)[column])

    def __len__(self) -> int:
        return self._batch.count

    def __getitem__(self, row: int) -> Game:
        with self._lock:
            return Game._at(self._adapter, self._batch.position(self._row(row)))

    def __repr__(self) -> str:
        return f"<GameBatch: {counted(len(self), 'game')}, of which {self.over.sum():,} over>"

    def move_of(self, action: int, row: int = 0) -> Move:
        """The move that a legal action stands for in that game."""
        action = checks.whole_number("an action", action, -(2**62), 2**62)
        move: Move | None = self._adapter.encoder.move(self[row]._position, action)
        if move is None:
            raise IllegalMoveError(self._adapter.why_not_action(action))
        return self._adapter.shown(move)

    def masks(self) -> Array:
        """Whether each action is legal. A game that is over has none."""
        with self._lock:
            return self._games.masks(self._games.rows)

    def observe(self) -> Array:
        """What the seat to move sees."""
        with self._lock:
            return self._games.observe(self._games.rows)

    def keys(self) -> Array:
        """The `View.key` of the seat to move."""
        with self._lock:
            return as_array(self._batch.keys(), "u8", len(self))

    def step(self, actions: Any) -> None:
        """Make one action in each game, or the same in all. A game that is over ignores its own.

        An illegal action raises `IllegalMoveError`, and changes no game.
        """
        given = np.full(len(self), actions) if np.ndim(actions) == 0 else actions
        chosen = whole_numbers("actions", given, len(self))
        with self._lock:
            if (at := self._batch.step(self._games.rows, chosen)) is not None:
                reason = self._adapter.why_not_action(int(chosen[at]))
                raise IllegalMoveError(f"in game {at}, {reason}")

    def take(self, rows: Any) -> "GameBatch":
        """A new batch of copies of these rows: numbers, which may repeat, or a mask or a slice."""
        try:
            chosen = self._games.rows[rows if isinstance(rows, slice) or len(rows) else slice(0)]
            if chosen.ndim != 1:
                raise TypeError("give a flat list")
        except (IndexError, TypeError) as error:
            raise InvalidValueError(f"cannot take the rows {checks.show(rows)}: {error}") from None
        _require_room(self._adapter, len(chosen))
        taken = GameBatch.__new__(GameBatch)
        with self._lock:
            batch = self._batch.take(np.ascontiguousarray(chosen))
            taken._begin(Together(self._adapter, batch, self._next_seed()))
        return taken

    def __copy__(self) -> "GameBatch":
        return self.take(slice(None))

    def __deepcopy__(self, memo: object) -> "GameBatch":
        return self.__copy__()

    def _effort(self, bots: Sequence[Bot], turns: int) -> int:
        return (
            len(self)
            * turns
            * (1 + _TURNS_PER_EFFORT * max(bot._effort() for bot in bots))
            // _TURNS_PER_EFFORT
        )

    def suggest(self, bot: BotLike | Sequence[BotLike] | None = None) -> Array:
        """The action that the bot would make, or -1 in a game that is over."""
        bots, games = self._bots(bot), self._games

        def work(cancelled: core.Flag) -> Array:
            actions = np.full(len(self), -1)
            for part, rows in games.by_bot(bots, games.rows):
                if isinstance(part, BatchBot):
                    actions[rows] = games.actions(part, rows)
                else:
                    native = lineup(self._adapter, [part], cancelled)
                    actions[rows] = as_array(self._batch.suggest(rows, native), "i8", len(rows))
            return actions

        with self._lock:
            return interruptibly(self._effort(bots, 1), work)

    def evaluate(self, bot: LearnedBot | str | None = None) -> tuple[Array, Array]:
        """The network's `(policy, chances)`, from what the seat to move knows.

        The policy gives each legal action a probability, and the chances are each seat's of
        winning. A game that is over has a policy of zeros, and its result as the chances. `bot`
        lends its weights, as in "strong:weights=tuned/weights.npz".
        """
        adapter, players = self._adapter, self._adapter.players
        judge = require_network([self.rules], [players], "evaluate") if bot is None else to_bot(bot)
        if not isinstance(judge, LearnedBot):
            raise InvalidValueError(f"only strong and expert have a network, not {judge}")
        judge._prepare_for(adapter)
        logits = np.full((len(self), adapter.encoder.action_count), -np.inf, "f4")
        chances = np.empty((len(self), players), "i4")
        with self._lock:
            self._batch.judge(lineup(adapter, [judge], core.Flag()), logits, chances)
        best = logits.max(axis=1, keepdims=True, initial=np.finfo("f4").min)
        weights = np.exp2((logits - best) / 2**core.UNIT_BITS)
        policy = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)
        return policy, chances / chances.sum(axis=1, keepdims=True)

    def playout(
        self, bot: BotLike | Sequence[BotLike] | None = None, *, seed: int | None = None
    ) -> Array:
        """Each seat's share of the win, when copies of the games are played to the end.

        The cards still to come are drawn afresh for each row and each call. The games stay as they
        are.
        """
        bots, adapter = self._bots(bot), self._adapter

        def work(cancelled: core.Flag) -> bytes:
            if not python_bots(bots):
                return self._batch.playout(lineup(adapter, bots, cancelled), future)
            copies = Together(adapter, self._batch.take(self._games.rows), future)
            copies.batch.reshuffle(future)
            copies.finish(bots, cancelled)
            return copies.batch.records()[0]

        with self._lock:
            future = self._next_seed() if seed is None else checks.seed_or_fresh(seed)
            results = interruptibly(self._effort(bots, 50), work)
        win_parts = adapter.spec.result.array(results)["win_parts"]
        shares: Array = win_parts.reshape(len(self), adapter.players) / core.whole_win(
            adapter.players
        )
        return shares
