"""One game, whole or as one seat knows it."""

import functools
import random
from collections.abc import Iterable, Sequence
from typing import Any

from splendor import _core as core
from splendor._util import checks
from splendor._util.words import listing
from splendor.bots._python import PythonBot
from splendor.bots._seating import BotLike, lineup, to_bot, to_seats
from splendor.errors import IllegalMoveError, InvalidValueError, SplendorError
from splendor.game import _playing, _positions, _records
from splendor.game._board import Board
from splendor.game._defaults import bot_for
from splendor.game._moves import Move
from splendor.game._players import Player
from splendor.game._registry import compile_rules
from splendor.game._spec import Compiled
from splendor.rules._rules import Rules, rules_or_official

__all__ = ["Game", "View"]

_MAX_GUESSES = 20_000


class Game(Board):
    """A game of Splendor, with nothing hidden. `view` gives what one seat may know.

    The deal is that of game `number` in `simulate` with the same seed.
    """

    __slots__ = ("_number", "_seed")

    def __init__(
        self,
        players: int = 2,
        *,
        seed: int | None = None,
        rules: Rules | None = None,
        number: int = 0,
    ) -> None:
        self._compiled = compile_rules(rules_or_official(rules), checks.player_count(players))
        self._number = checks.whole_number("number", number, 0, 2 * checks.MAX_GAMES)
        self._seed: int | None = checks.seed_or_fresh(seed)
        self._position = core.Position(self._compiled.ruleset, self._seed, self._number)

    @classmethod
    def from_deal(
        cls,
        players: int,
        decks: Sequence[Iterable[int]],
        nobles: Iterable[int],
        *,
        rules: Rules | None = None,
        **more: Any,
    ) -> "Game":
        """Start from three whole decks of card ids, in the order of drawing, and noble ids.

        The expansions and sequels take `more`, under the names that their records use.
        """
        compiled = compile_rules(rules_or_official(rules), checks.player_count(players))
        for name in more.keys() - {*compiled.deal_keys, "start"}:
            parts = listing(("decks", "nobles", *compiled.deal_keys), "and")
            raise InvalidValueError(f"this game's deal has {parts}, but no {name!r}")
        if "start" in more:  # it began from a typed position
            return cls._at(compiled, _positions.resume(compiled, decks, nobles, **more))
        return cls._at(compiled, compiled.stacked(decks, nobles, **more))

    @classmethod
    def _at(
        cls, compiled: Compiled, position: core.Position, seed: int | None = None, number: int = 0
    ) -> "Game":
        game = cls.__new__(cls)
        game._compiled, game._position, game._seed, game._number = compiled, position, seed, number
        return game

    @property
    def seed(self) -> int | None:
        """The seed of the deal, or None if it was given card by card."""
        return self._seed

    @property
    def number(self) -> int:
        """Which of the seed's deals it is."""
        return self._number

    def play(self, move: Move | str) -> None:
        """Make a move. One that is refused says why, and changes nothing."""
        text = move._text if type(move) is Move else move
        code = self._compiled.codes.get(text) if type(text) is str else None
        if code is not None and self._position.play(code):
            return
        move = move if isinstance(move, Move) else Move(move, rules=self.rules)
        if reason := _playing.make_move(self._compiled, self._position, move):
            raise IllegalMoveError(f"cannot {self._compiled.shown(move)}: {reason}")

    def view(self, seat: int) -> "View":
        """This position as that seat knows it."""
        seat = checks.whole_number("seat", seat, 0, self._compiled.players - 1)
        return View(self._compiled, self._position, seat)

    def suggest(self, bot: BotLike | None = None, seed: int | None = None) -> Move:
        """The move that a bot would make, knowing only what the seat to move may know."""
        chooser = to_bot(bot_for(bot, self.rules, self._compiled.players))
        position, bot_seed = self._position.copy(), checks.seed_or_fresh(seed)
        if position.is_over:
            raise IllegalMoveError("there is no move to suggest: the game is over")
        if isinstance(chooser, PythonBot):
            rng = _playing.generator(bot_seed, 0, position.seat)
            place = f"a suggestion with seed {bot_seed}"
            return _playing.play_python_move(
                chooser, self._at(self._compiled, position), rng, place
            )
        chooser._prepare_for(self._compiled)
        bots = [chooser] * self._compiled.players
        move: Move = _playing.interruptibly(
            chooser._effort(),
            lambda cancelled: position.suggest(lineup(self._compiled, bots, cancelled), bot_seed),
        )
        return self._compiled.shown(move)

    def playout(
        self, bots: BotLike | Sequence[BotLike] | None = None, *, seed: int | None = None
    ) -> "Game":
        """A copy, played to the end by one bot for all seats or one for each."""
        players = self._compiled.players
        seats = to_seats(bot_for(bots, self.rules, players), players)
        bot_seed = checks.seed_or_fresh(seed)
        for bot in seats:
            bot._prepare_for(self._compiled)
        return _playing.interruptibly(
            self.rules.max_rounds * sum(bot._effort() for bot in seats),
            functools.partial(_playing.play_out, self, seats, bot_seed, self._number),
        )

    def save(self, path: checks.PathLike) -> None:
        """Write a JSON record of the rules, the whole deal and the moves so far.

        It replaces a record only of a game that this one continues.
        """
        _records.save(self.copy(), checks.file_path("path", path))

    @staticmethod
    def load(path: checks.PathLike, *, encoding: str | None = None) -> "Game":
        """Replay a record that `save` wrote."""
        return _records.load(Game, checks.file_path("path", path), encoding)

    def copy(self) -> "Game":
        return self._at(self._compiled, self._position.copy(), self._seed, self._number)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def _deal(self) -> dict[str, Any]:
        """The arguments of `from_deal`: the cards drawn so far, then those to come."""
        decks, nobles = self._compiled.deal_of(self._position)
        deal = {"decks": decks, "nobles": nobles} | self._compiled.more_of_deal(self._position)
        start = self._position.start
        return deal if start is None else deal | {"start": start.data}

    def _rebuilding(self, moves: list[str]) -> tuple[Any, ...]:
        """The arguments of `_rebuild`."""
        more = self._deal()
        start = self.rules, self._compiled.players, more.pop("decks"), more.pop("nobles")
        return *start, moves, self._seed, self._number, more

    def _opening(self) -> "Game":
        """Before the first move."""
        return _rebuild(*self._rebuilding([]))

    def _replayed(self) -> "Game":
        rebuild, arguments = self.__reduce__()
        game: Game = rebuild(*arguments)
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        now = self.copy()
        return _rebuild, now._rebuilding([move._text for move in now.history])


def _rebuild(
    rules: Rules,
    players: int,
    decks: list[list[int]],
    nobles: list[int],
    moves: list[str],
    seed: int | None,
    number: int,
    more: dict[str, Any] | None = None,
) -> Game:
    game = Game.from_deal(players, decks, nobles, rules=rules, **more or {})
    game._seed, game._number = seed, number
    for move in moves:
        game.play(move)
    return game


class View(Board):
    """What one seat may know, from `Game.view`. It reads like a `Game`, and never changes.

    A rival's blind reserve is a `HiddenCard`. The view holds neither those cards, nor the order
    of the decks, nor the seed, even in private.
    """

    __slots__ = ("_viewer",)

    def __init__(self, compiled: Compiled, position: core.Position, viewer: int) -> None:
        self._compiled = compiled
        self._position = position.determinized(viewer, 0, 0)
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

    def to_toml(self) -> str:
        """This position as text that `position` reads. It holds only what the viewer knows."""
        return _positions.to_toml(self._compiled, self._position, self._viewer)

    def sample(self, seed: int | random.Random | None = None) -> Game:
        """A whole game that agrees with all that the viewer knows, the rest drawn at random."""
        if isinstance(seed, random.Random):
            seed = seed.getrandbits(64)
        first = checks.seed_or_fresh(seed)
        # A rival who passed could not afford its blind reserves then, which rules some cards out.
        passed = any(move.kind == "pass" for move in self.history)
        for guess in range(_MAX_GUESSES):
            position = self._position.determinized(self._viewer, first, guess)
            game = Game._at(self._compiled, position)
            try:
                return game._replayed() if passed else game
            except IllegalMoveError:
                continue
        raise SplendorError("found no hidden cards that agree with the rivals' passes")

    def __reduce__(self) -> tuple[Any, ...]:
        game = self.sample(0)
        return type(game).view, (game, self._viewer)
