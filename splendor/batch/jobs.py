"""Playing a range of games, as raw records."""

import functools
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splendor import _core as core
from splendor.bots.base import Bot
from splendor.bots.python import PythonBot
from splendor.bots.seating import lineup
from splendor.games.spec import GameAdapter
from splendor.play.game import Game, play_out, play_python_move
from splendor.play.moves import Move, adapter_for
from splendor.play.playing import generator, make_move
from splendor.rules.rules import Rules
from splendor.util.arrays import Array


class AbandonedError(Exception):
    """A chunk was cancelled, and nobody is waiting for it."""


class BatchBot(PythonBot):
    """It decides for many games at once. Its `choose` must give the same moves, one at a time."""

    _first_chunk = 256

    def _is_slow(self) -> bool:
        return False  # a call for one game may take as long as a call for hundreds

    @abstractmethod
    def _choose_together(self, games: Sequence[Game], places: Sequence[str]) -> list[Move]:
        """A legal move in each game. `places` name the games, for errors."""


def _finished_together(
    adapter: GameAdapter, bots: Sequence[Bot], seed: int, numbers: range, cancelled: core.Flag
) -> list[core.Position]:
    """The same games as `play_out` gives one at a time."""
    native = lineup(adapter, bots, cancelled)
    games = {n: Game._at(adapter, core.Position(adapter.ruleset, seed, n)) for n in numbers}
    places = {number: f"game {number} of seed {seed}" for number in numbers}
    alone = [
        at
        for at, bot in enumerate(bots)
        if isinstance(bot, PythonBot) and not isinstance(bot, BatchBot)
    ]
    generators = {(n, seat): generator(seed, n, seat) for n in numbers for seat in alone}
    live = list(numbers)
    while live:
        waiting: dict[int, list[int]] = {}
        for number in live:
            position = games[number]._position = games[number]._position.played_on(native)
            if not position.is_over:
                waiting.setdefault(position.seat, []).append(number)
        if cancelled.is_set:
            raise AbandonedError
        for seat, asked in waiting.items():
            bot = bots[seat]
            assert isinstance(bot, PythonBot)
            if isinstance(bot, BatchBot):
                moves = bot._choose_together([games[n] for n in asked], [places[n] for n in asked])
                for number, move in zip(asked, moves, strict=True):
                    make_move(adapter, games[number]._position, move)
            else:
                for number in asked:
                    play_python_move(bot, games[number], generators[number, seat], places[number])
        live = sorted(number for asked in waiting.values() for number in asked)
    return [game._position for game in games.values()]


class Played(NamedTuple):
    results: Array  # of the game's Results, by game and seat
    events: Array  # of all the games in order; empty unless they were logged
    event_ends: Array  # by game
    luck: Array | None = None  # in twelfths of a win, by game and seat, if it was measured

    def wins(self) -> Array:
        """Each seat's twelfths of the win, less any luck."""
        twelfths = self.results["twelfths"]
        return twelfths if self.luck is None else twelfths - self.luck

    def game_of_each_event(self) -> Array:
        """As positions in the chunk."""
        return np.repeat(np.arange(len(self.event_ends)), np.diff(self.event_ends, prepend=0))


@dataclass(frozen=True)
class Contest:
    """Rules, and a bot in each seat."""

    rules: Rules
    bots: tuple[Bot, ...]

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
        return {"rules": self.rules, "bots": self.bots}

    @property
    def calls_python(self) -> bool:
        return any(isinstance(bot, PythonBot) for bot in self.bots)

    def with_bot(self, seat: int, bot: Bot) -> "Contest":
        return Contest(self.rules, (*self.bots[:seat], bot, *self.bots[seat + 1 :]))

    def finished(self, seed: int, game: int, cancelled: core.Flag) -> core.Position:
        start = core.Position(self.adapter.ruleset, seed, game)
        played = play_out(Game._at(self.adapter, start), self.bots, seed, game, cancelled)
        if cancelled.is_set:
            raise AbandonedError
        return played._position

    def play(self, seed: int, games: range, cancelled: core.Flag, *, log: bool = False) -> Played:
        spec, events, ends = self.adapter.spec, b"", b""
        if self.calls_python:
            if any(isinstance(bot, BatchBot) for bot in self.bots):
                positions = _finished_together(self.adapter, self.bots, seed, games, cancelled)
            else:
                positions = [self.finished(seed, game, cancelled) for game in games]
            results = b"".join(position.results() for position in positions)
            if log:
                logs = [position.events() for position in positions]
                events = b"".join(logs)
                ends = np.cumsum(
                    [len(one) // spec.event.size for one in logs], dtype="i8"
                ).tobytes()
        else:
            order = (
                self.adapter.ruleset,
                lineup(self.adapter, self.bots, cancelled),
                seed,
                games.start,
            )
            if log:
                results, events, ends = core.play_logged_games(*order, len(games))
            else:
                results = core.play_games(*order, len(games))
        if cancelled.is_set:
            raise AbandonedError
        by_seat = spec.result.array(results).reshape(len(games), self.players)
        return Played(by_seat, spec.event.array(events), np.frombuffer(ends, "i8"))


def first_chunk(contests: Iterable[Contest]) -> int:
    """Games that are surely quick, before any have been timed."""
    bots = [bot for contest in contests for bot in contest.bots]
    is_slow = any(bot._is_slow() for bot in bots)
    if any(isinstance(bot, BatchBot) for bot in bots):  # whole batches, even beside a slow rival
        return 32 if is_slow else BatchBot._first_chunk
    return 1 if is_slow else min(bot._first_chunk for bot in bots)


def largest_chunk(contest: Contest, *, log: bool) -> int:
    """Small enough for the records to stay in the CPU's cache, and for logs to stay small."""
    if log or contest.calls_python:
        return max(1, 200_000 // contest.rules.max_rounds)
    return 16_384


@dataclass(frozen=True)
class GamesJob:
    contest: Contest
    seed: int
    log: bool

    @property
    def first_chunk(self) -> int:
        return first_chunk([self.contest])

    @property
    def largest_chunk(self) -> int:
        return largest_chunk(self.contest, log=self.log)

    @property
    def calls_python(self) -> bool:
        return self.contest.calls_python

    def __call__(self, games: range, cancelled: core.Flag) -> Played:
        return self.contest.play(self.seed, games, cancelled, log=self.log)
