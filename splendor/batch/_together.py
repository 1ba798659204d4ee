"""Playing games side by side, for a bot that takes its decisions in batches."""

from abc import abstractmethod
from collections.abc import Sequence

from splendor import _core as core
from splendor.batch._dispatch import AbandonedError
from splendor.bots._base import Bot
from splendor.bots._python import PythonBot
from splendor.bots._seating import lineup
from splendor.game._game import Game
from splendor.game._moves import Move
from splendor.game._playing import generator, make_move, play_python_move
from splendor.game._spec import Compiled


class BatchBot(PythonBot):
    """Its `choose` must give the same moves, for games that are played alone."""

    _first_chunk = 256

    def _is_slow(self) -> bool:
        return False  # a call for one game may take as long as a call for hundreds

    @abstractmethod
    def _choose_together(self, games: Sequence[Game], places: Sequence[str]) -> list[Move]:
        """A legal move in each game. `places` name the games, for errors."""


def finished_together(
    compiled: Compiled, bots: Sequence[Bot], seed: int, numbers: range, cancelled: core.Flag
) -> list[core.Position]:
    """The same games as `play_out` gives one at a time."""
    native = lineup(compiled, bots, cancelled)
    games = {n: Game._at(compiled, core.Position(compiled.ruleset, seed, n)) for n in numbers}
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
                    make_move(compiled, games[number]._position, move)
            else:
                for number in asked:
                    play_python_move(bot, games[number], generators[number, seat], places[number])
        live = sorted(number for asked in waiting.values() for number in asked)
    return [game._position for game in games.values()]
