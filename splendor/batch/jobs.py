"""Playing a range of games, as raw records."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splendor import _core as core
from splendor.batch.together import Together
from splendor.bots.base import Bot, players_among
from splendor.bots.python import BatchBot, python_bots
from splendor.bots.seating import lineup
from splendor.games.spec import GameAdapter
from splendor.play.game import Game, play_out
from splendor.play.moves import adapter_for
from splendor.play.starts import Starts
from splendor.rules.rules import Rules
from splendor.util.arrays import Array


class AbandonedError(Exception):
    """A chunk was cancelled, and nobody is waiting for it."""


class Played(NamedTuple):
    results: Array  # of the game's Results, by game and seat
    events: Array  # of all the games in order; empty unless they were logged
    event_ends: Array  # by game
    luck: Array | None = None  # in parts of a win, by game and seat, if it was measured

    def wins(self) -> Array:
        """Each seat's parts of the win, less any luck."""
        win_parts = self.results["win_parts"]
        return win_parts if self.luck is None else win_parts - self.luck

    def game_of_each_event(self) -> Array:
        """As positions in the chunk."""
        return np.repeat(np.arange(len(self.event_ends)), np.diff(self.event_ends, prepend=0))


@dataclass(frozen=True)
class Contest:
    """Rules, a bot in each seat, and where the games begin if they are not dealt."""

    rules: Rules
    bots: tuple[Bot, ...]
    starts: Starts | None = None

    def __post_init__(self) -> None:
        """Any refusal or warning comes before the first game, and in the user's own process."""
        adapter = self.adapter
        for bot in self.bots:
            bot._prepare_for(adapter)

    @property
    def players(self) -> int:
        return len(self.bots)

    @functools.cached_property
    def adapter(self) -> GameAdapter:
        """Kept here, since a study may have more rules than the shared cache holds."""
        return adapter_for(self.rules, self.players)

    def __getstate__(self) -> dict[str, object]:
        return {"rules": self.rules, "bots": self.bots, "starts": self.starts}

    @property
    def calls_python(self) -> bool:
        return bool(python_bots(self.bots))

    def with_bot(self, seat: int, bot: Bot) -> "Contest":
        return Contest(self.rules, (*self.bots[:seat], bot, *self.bots[seat + 1 :]))

    def native_starts(self, seed: int, games: range) -> core.Starts | None:
        return None if self.starts is None else self.starts.native(self.adapter, seed, games)

    def begun(self, seed: int, games: range, *, log: bool = True) -> core.Batch:
        batch = core.Batch(self.adapter.encoder, len(games), log)
        batch.begin(seed, games.start, self.native_starts(seed, games))
        return batch

    def _with_python(
        self, seed: int, games: range, cancelled: core.Flag, log: bool
    ) -> tuple[bytes, bytes, bytes]:
        takes_arrays = [isinstance(bot, BatchBot) for bot in python_bots(self.bots)]
        batch = self.begun(seed, games, log=log or not all(takes_arrays))
        if any(takes_arrays):
            Together(self.adapter, batch, seed, games.start).finish(self.bots, cancelled)
            return batch.records()
        for row, number in enumerate(games):  # a function may count on one game at a time
            start = Game._at(self.adapter, batch.position(row))
            batch.put(row, play_out(start, self.bots, seed, number, cancelled)._position)
            if cancelled.is_set:
                break
        return batch.records()

    def play(self, seed: int, games: range, cancelled: core.Flag, *, log: bool = False) -> Played:
        spec, events, ends = self.adapter.spec, b"", b""
        if self.calls_python:
            results, *logs = self._with_python(seed, games, cancelled, log)
            events, ends = logs if log else (events, ends)
        else:
            bots, starts = (
                lineup(self.adapter, self.bots, cancelled),
                self.native_starts(seed, games),
            )
            order = self.adapter.ruleset, bots, seed, games.start, len(games), starts
            if log:
                results, events, ends = core.play_logged_games(*order)
            else:
                results = core.play_games(*order)
        if cancelled.is_set:
            raise AbandonedError
        by_seat = spec.result.array(results).reshape(len(games), self.players)
        return Played(by_seat, spec.event.array(events), np.frombuffer(ends, "i8"))


def first_chunk(contests: Iterable[Contest]) -> int:
    """Games that are surely quick, before any have been timed."""
    bots = players_among(bot for contest in contests for bot in contest.bots)
    is_slow = any(bot._is_slow() for bot in bots)
    if any(isinstance(bot, BatchBot) for bot in bots):  # whole batches, even beside a slow rival
        return 32 if is_slow else BatchBot._first_chunk
    return 1 if is_slow else min(bot._first_chunk for bot in bots)


def largest_chunk(contest: Contest, *, log: bool) -> int:
    """Small enough for the records to stay in the CPU's cache, and for logs to stay small."""
    if log or contest.calls_python:
        return max(1, 200_000 // contest.rules.max_rounds)
    return 16_384 if contest.starts is None or contest.starts._is_plain else 1024
