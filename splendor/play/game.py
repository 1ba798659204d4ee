"""One game, whole or as one seat knows it."""

import functools
import operator
import random
from collections.abc import Iterable, Sequence
from typing import Any

from splendor import _core as core
from splendor._pickles import public
from splendor.bots.base import Bot
from splendor.bots.python import PythonBot, python_bots
from splendor.bots.seating import BotLike, lineup, to_bot, to_seats
from splendor.decks.components import MAX_ID, AnyCard, Counterfeiter
from splendor.decks.gems import STANDARD, AnyGems
from splendor.errors import BotError, IllegalMoveError, InvalidValueError, SplendorError
from splendor.games.board import Board
from splendor.games.positions import format as position_format
from splendor.games.spec import GameAdapter
from splendor.games.types import Player
from splendor.play import playing, records
from splendor.play.defaults import bot_for
from splendor.play.moves import Move, adapter_for
from splendor.rules.rules import Rules, rules_or_official
from splendor.util import checks
from splendor.util.words import listing

_MAX_GUESSES = 20_000


class _Played(Board):
    """What a game and a seat's view of it have in common."""

    __slots__ = ()

    @property
    def history(self) -> tuple[Move, ...]:
        """Every decision so far. Playing them on the same deal gives this position."""
        moves, start = self._adapter.history(self._position), self._position.start
        return tuple(map(self._adapter.shown, moves if start is None else moves[start.skipped :]))

    def legal_moves(self) -> list[Move]:
        """Each purchase is listed once, with the payment that spends the least gold."""
        moves = self._position.legal_moves()
        return moves if self._adapter.theme is STANDARD else list(map(self._adapter.shown, moves))

    def payments(self, card: AnyCard | Counterfeiter | int) -> list[AnyGems]:
        """Every way for the seat to move to pay for a card now, the least gold first.

        The list is empty if that seat cannot buy the card now.
        """
        if (ways := self._adapter.other_payments(self._position, card)) is not None:
            return list(ways)
        card_id = checks.whole_number("a card's id", getattr(card, "id", card), 0, MAX_ID)
        if not any(move.kind == "buy" and move.card == card_id for move in self.legal_moves()):
            if card_id not in (card.id for card in self._adapter.cards):
                raise InvalidValueError(f"there is no card {card_id} in these rules")
            return []
        return list(self._adapter.payments(self._position, card_id))


@public
class Game(_Played):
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
        self._adapter = adapter_for(rules_or_official(rules), checks.player_count(players))
        self._number = checks.whole_number("number", number, 0, 2 * checks.MAX_GAMES)
        self._seed: int | None = checks.seed_or_fresh(seed)
        self._position = core.Position(self._adapter.ruleset, self._seed, self._number)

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
        adapter = adapter_for(rules_or_official(rules), checks.player_count(players))
        for name in more.keys() - {*adapter.deal_keys, "start"}:
            parts = listing(("decks", "nobles", *adapter.deal_keys), "and")
            raise InvalidValueError(f"this game's deal has {parts}, but no {name!r}")
        if "start" in more:  # it began from a typed position
            return cls._at(adapter, position_format.resume(adapter, decks, nobles, **more))
        return cls._at(adapter, adapter.stacked(decks, nobles, **more))

    @classmethod
    def _at(
        cls, adapter: GameAdapter, position: core.Position, seed: int | None = None, number: int = 0
    ) -> "Game":
        game = cls.__new__(cls)
        game._adapter, game._position, game._seed, game._number = adapter, position, seed, number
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
        code = self._adapter.codes.get(text) if type(text) is str else None
        if code is not None and self._position.play(code):
            return
        move = move if isinstance(move, Move) else Move(move, rules=self.rules)
        if reason := playing.make_move(self._adapter, self._position, move):
            raise IllegalMoveError(f"cannot {self._adapter.shown(move)}: {reason}")

    def view(self, seat: int) -> "View":
        """This position as that seat knows it."""
        seat = checks.whole_number("seat", seat, 0, self._adapter.players - 1)
        return View(self._adapter, self._position, seat)

    def suggest(self, bot: BotLike | None = None, seed: int | None = None) -> Move:
        """The move that a bot would make, knowing only what the seat to move may know."""
        chooser = to_bot(bot_for(bot, self.rules, self._adapter.players))._in_round(self.round)
        position, bot_seed = self._position.copy(), checks.seed_or_fresh(seed)
        if position.is_over:
            raise IllegalMoveError("there is no move to suggest: the game is over")
        chooser._prepare_for(self._adapter)
        if isinstance(chooser, PythonBot):
            rng = playing.generator(bot_seed, 0, position.seat)
            place = f"a suggestion with seed {bot_seed}"
            return play_python_move(chooser, self._at(self._adapter, position), rng, place)
        bots = [chooser] * self._adapter.players
        move: Move = playing.interruptibly(
            chooser._effort(),
            lambda cancelled: position.suggest(lineup(self._adapter, bots, cancelled), bot_seed),
        )
        return self._adapter.shown(move)

    def playout(
        self, bots: BotLike | Sequence[BotLike] | None = None, *, seed: int | None = None
    ) -> "Game":
        """A copy, played to the end by one bot for all seats or one for each.

        The decks keep their order, and `seed` is only the bots', so many seeds may give one game.
        To ask how a position tends to end, use `simulate(n, start=view)`, which deals afresh.
        """
        players = self._adapter.players
        seats = to_seats(bot_for(bots, self.rules, players), players)
        bot_seed = checks.seed_or_fresh(seed)
        for bot in seats:
            bot._prepare_for(self._adapter)
        return playing.interruptibly(
            self.rules.max_rounds * sum(bot._effort() for bot in seats),
            functools.partial(play_out, self, seats, bot_seed, self._number),
        )

    def save(self, path: checks.PathLike) -> None:
        """Write a JSON record of the rules, the whole deal and the moves so far.

        It replaces a record only of a game that this one continues.
        """
        records.save(self.copy(), checks.file_path("path", path))

    @staticmethod
    def load(path: checks.PathLike, *, encoding: str | None = None) -> "Game":
        """Replay a record that `save` wrote."""
        game: Game = records.load(Game, checks.file_path("path", path), encoding)
        return game

    def copy(self) -> "Game":
        return self._at(self._adapter, self._position.copy(), self._seed, self._number)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def _deal(self) -> dict[str, Any]:
        """The arguments of `from_deal`: the cards drawn so far, then those to come."""
        decks, nobles = self._adapter.deal_of(self._position)
        deal = {"decks": decks, "nobles": nobles} | self._adapter.more_of_deal(self._position)
        start = self._position.start
        return deal if start is None else deal | {"start": start.data}

    def _rebuilding(self, moves: list[str]) -> tuple[Any, ...]:
        """The arguments of `rebuild`."""
        more = self._deal()
        start = self.rules, self._adapter.players, more.pop("decks"), more.pop("nobles")
        return *start, moves, self._seed, self._number, more

    def _opening(self) -> "Game":
        """Before the first move."""
        return rebuild(*self._rebuilding([]))

    def _replayed(self) -> "Game":
        return rebuild(*self.__getstate__())

    def __getstate__(self) -> tuple[Any, ...]:
        now = self.copy()
        return now._rebuilding([move._text for move in now.history])

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        game = rebuild(*state)
        self._adapter, self._position = game._adapter, game._position
        self._seed, self._number = game._seed, game._number


def rebuild(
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


@public
class View(_Played):
    """What one seat may know, from `Game.view`. It reads like a `Game`, and never changes.

    A rival's blind reserve is a `HiddenCard`. The view holds neither those cards, nor the order
    of the decks, nor the seed, even in private.
    """

    __slots__ = ("_has_passes", "_viewer")

    def __init__(self, adapter: GameAdapter, position: core.Position, viewer: int) -> None:
        self._adapter = adapter
        self._position = position.determinized(viewer, 0, 0)
        self._viewer = viewer
        kinds = adapter.spec.event.column(position.events(), "kind")
        # A rival who passed could not afford its blind reserves then, which rules some cards out.
        self._has_passes = adapter.codes["pass"] >> 8 in kinds and any(
            card.id is None for player in self.players for card in player.reserved
        )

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

    @property
    def key(self) -> int:
        """A hash of 64 bits of all that the viewer knows of this position, whatever led to it.

        It is for caches and transposition tables under one set of rules, and is what
        `GameBatch.keys` gives. It tells apart the places in which nobles and cities were dealt.
        Another release may give other keys.
        """
        return self._adapter.encoder.key(self._position, self._viewer)

    def suggest(self, bot: BotLike | None = None, seed: int | None = None) -> Move:
        """The move that a bot would make in the viewer's place."""
        if self.seat != self._viewer and not self._position.is_over:
            raise IllegalMoveError("there is no move to suggest: it is not the viewer's turn")
        return Game._at(self._adapter, self._position).suggest(bot, seed)

    def to_toml(self) -> str:
        """This position as text that `position` reads. It holds only what the viewer knows."""
        return position_format.to_toml(self._adapter, self._position, self._viewer)

    def sample(self, seed: int | random.Random | None = None) -> Game:
        """A whole game that agrees with all that the viewer knows, the rest drawn at random."""
        if isinstance(seed, random.Random):
            seed = seed.getrandbits(64)
        first = checks.seed_or_fresh(seed)
        for guess in range(_MAX_GUESSES):
            position = self._position.determinized(self._viewer, first, guess)
            game = Game._at(self._adapter, position)
            try:
                if self._has_passes:
                    game._replayed()
            except IllegalMoveError:
                continue
            return game
        raise SplendorError("found no hidden cards that agree with the rivals' passes")

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.methodcaller("view", self._viewer), (self.sample(0),)


def play_python_move(bot: PythonBot, game: Game, rng: random.Random, place: str) -> Move:
    """Ask a user's bot, and make its move. `place` names the game and the seed."""
    view = game.view(game.seat)
    who = f"the bot {bot.name!r} in seat {view.seat}, in round {view.round} of {place},"
    try:
        choice = bot.choose(view, game.legal_moves(), rng)
    except Exception as error:
        raise BotError(f"{who} {playing.raised(error)}") from error
    try:
        move = choice if isinstance(choice, Move) else Move(choice, rules=game.rules)
    except InvalidValueError as error:
        raise BotError(f"{who} returned no move: {error}") from None
    if reason := playing.make_move(game._adapter, game._position, move):
        raise BotError(f"{who} chose the illegal move '{move}': {reason}")
    return move


def play_out(
    start: Game,
    bots: Sequence[Bot],
    seed: int,
    game: int,
    cancelled: core.Flag,
    place: str = "",
) -> Game:
    """A finished copy, with the bots on the streams of that game of that seed."""
    native = lineup(start._adapter, bots, cancelled)
    generators = {
        seat: playing.generator(seed, game, seat)
        for seat, bot in enumerate(bots)
        if python_bots([bot])
    }
    place = place or f"game {game} of seed {seed}"
    place += f" (seats: {', '.join(map(str, bots))}; {start._adapter.description})"
    played = start.copy()
    played._position.seed_bots(seed, game)
    while True:
        played._position = played._position.played_on(native)
        if played._position.is_over or cancelled.is_set:
            return played
        bot = bots[played.seat]._in_round(played.round)
        assert isinstance(bot, PythonBot)
        play_python_move(bot, played, generators[played.seat], place)
