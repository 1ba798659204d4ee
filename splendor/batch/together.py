"""Many games side by side, with bots that may be Python's."""

import functools
import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from splendor import _core as core
from splendor.bots.base import Bot
from splendor.bots.python import BatchBot, PythonBot, python_bots
from splendor.bots.seating import lineup
from splendor.errors import BotError, InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.play.game import Game, play_python_move
from splendor.play.playing import generator, raised
from splendor.util.arrays import Array


def as_array(content: bytearray, dtype: str, *shape: int) -> Array:
    return np.frombuffer(content, dtype, int(np.prod(shape))).reshape(shape)


def require_array_bots(bots: Sequence[Bot], what: str) -> None:
    for bot in python_bots(bots):
        if not isinstance(bot, BatchBot):
            raise InvalidValueError(
                f"{what} must be native bots, such as 'greedy' or 'strong', or a PolicyBot; "
                f"{bot} decides for one game at a time"
            )


class Together:
    """A native batch, as arrays. Row r is game `first` + r of the seed, which errors name."""

    def __init__(self, adapter: GameAdapter, batch: core.Batch, seed: int, first: int = 0) -> None:
        self.adapter, self.batch, self.seed, self.first = adapter, batch, seed, first
        self.rows = np.arange(batch.count, dtype="i8")

    def progress(self, rows: Array) -> Array:
        """The seats to move, the rounds, and whether the games are over."""
        return as_array(self.batch.progress(rows), "i8", len(rows), 3).T

    def observe(self, rows: Array) -> Array:
        return as_array(self.batch.observe(rows), "u1", len(rows), self.adapter.encoder.size)

    def masks(self, rows: Array) -> Array:
        return as_array(self.batch.masks(rows), "?", len(rows), self.adapter.encoder.action_count)

    def place(self, row: int) -> str:
        return f"game {self.first + row} of seed {self.seed}"

    def by_bot(self, bots: Sequence[Bot], rows: Array) -> Iterator[tuple[Bot, Array]]:
        """The rows whose games go on, by the bot that is to move."""
        (seats, rounds, is_over), numbers = self.progress(rows), np.full(len(rows), -1)
        parts: dict[int, tuple[int, Bot]] = {}
        for seat, bot in enumerate(bots):
            for first, part in bot._stages().items():
                number, _ = parts.setdefault(id(part), (len(parts), part))
                numbers[(seats == seat) & (rounds >= first) & (is_over == 0)] = number
        for number, part in parts.values():
            if len(own := rows[numbers == number]):
                yield part, own

    def actions(self, bot: BatchBot, rows: Array) -> Array:
        """Legal ones."""
        observations, masks = self.observe(rows), self.masks(rows)
        shape = (
            f". Here a row has {observations.shape[1]} numbers and {masks.shape[1]} actions; "
            "was the policy made for other rules, or another number of players?"
        )
        try:
            actions = bot._actions(observations, masks)
        except Exception as error:
            who = f"the bot {bot.name!r}, in {self.place(rows[0])},"
            hint = shape * isinstance(error, ValueError | IndexError | RuntimeError)
            raise BotError(f"{who} {raised(error)}{hint}") from error
        exists = actions.view("u8") < masks.shape[1]
        if not (is_legal := exists & masks[np.arange(len(rows)), actions * exists]).all():
            at = is_legal.argmin()
            seat, number, _ = self.progress(rows)[:, at]
            who = (
                f"the bot {bot.name!r} in seat {seat}, in round {number} of {self.place(rows[at])}"
            )
            hint = shape * (not exists[at])
            raise BotError(f"{who}: {self.adapter.why_not_action(int(actions[at]))}{hint}")
        return actions

    def answer(
        self, bots: Sequence[Bot], rows: Array, rng: Callable[[int, int], random.Random] | None
    ) -> Array:
        """Make one move in each of these games, for Python's bots. Gives the rows that had one."""
        asked = [rows[:0]]
        for bot, own in list(self.by_bot(bots, rows)):
            if isinstance(bot, BatchBot):
                self.batch.step(own, self.actions(bot, own))
            else:
                assert isinstance(bot, PythonBot)
                assert rng is not None
                for row in own.tolist():
                    game = Game._at(self.adapter, self.batch.position(row))
                    play_python_move(bot, game, rng(row, game.seat), self.place(row))
                    self.batch.put(row, game._position)
            asked.append(own)
        return np.sort(np.concatenate(asked))

    def finish(self, bots: Sequence[Bot], cancelled: core.Flag) -> None:
        """The same games as `play_out` gives one at a time."""
        native, rows = lineup(self.adapter, bots, cancelled), self.rows
        rng = functools.cache(lambda row, seat: generator(self.seed, self.first + row, seat))
        while len(rows):
            self.batch.play_on(rows, native)
            rows = rows[:0] if cancelled.is_set else self.answer(bots, rows, rng)
