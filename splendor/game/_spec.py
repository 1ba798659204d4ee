"""What Python needs of a game. Batches, storage, studies and training know games only by this."""

import functools
import importlib
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from splendor._native import loader
from splendor._native.loader import core
from splendor._native.records import Layout
from splendor.bots._base import Bot
from splendor.bots._coverage import Coverage
from splendor.decks._components import Card, Noble
from splendor.decks._gems import Gems
from splendor.game._moves import Move
from splendor.game._players import Player
from splendor.rules._rules import Rules
from splendor.rules._seats import Handicap, Restriction

if TYPE_CHECKING:
    from splendor._util.arrays import Array

ABSENT = -1  # in an OPTIONAL column, until it reaches pandas or Parquet


class Column(Enum):
    WHOLE = "whole"
    OPTIONAL = "optional"
    NAME = "name"
    FLAG = "flag"
    SHARE = "share"


class LoggedTable(NamedTuple):
    columns: Mapping[str, Column]
    # From the rules, the events and the number of each event's game.
    build: Callable[[Any, "Array", "Array"], Mapping[str, "Array"]]


class TableSpec(NamedTuple):
    """A run's columns, beyond those of the results' common header."""

    of_game: Mapping[str, Column]  # fields of a Result
    of_seat: Mapping[str, Column]  # likewise
    logged: Mapping[str, LoggedTable]
    categories: Mapping[str, tuple[str, ...]]  # for each NAME column


class Metric(NamedTuple):
    subject: str  # as a verdict calls it
    unit: str
    of_game: Callable[["Array"], Any]  # from Results by game and seat


class Usage(NamedTuple):
    """For each event, the index of the card that it shows, reserves or gives, or NOTHING."""

    seen: "Array"
    reserved: "Array"
    gained: "Array"


class Measures(NamedTuple):
    """What studies measure and try. Stored studies depend on the order within each."""

    metrics: Mapping[str, Metric]  # of `compare`, between the rounds and the unfinished games
    of_player: Sequence[str]  # fields of a Result, for `play_profile`
    of_winner: Sequence[str]
    actions: Mapping[str, Sequence[str]]  # the fields that count each kind
    traits: Mapping[str, Callable[["Array"], "Array"]]  # by which a report tells winners apart
    card_groups: Mapping[str, Sequence[object]]  # the values of some of a card's fields
    usage: Callable[["Array"], tuple[Usage, Usage]]  # of cards and of nobles, from events
    restrictions: Mapping[str, Restriction]
    advice: Mapping[str, tuple[Bot, Bot]]  # a bot that follows it, and one that does otherwise
    handicap_limits: Sequence[float]  # the most of each unit of handicap
    handicap: Callable[[Sequence[int], int], Handicap]  # of so many of each unit, for a seat


class GameSpec(ABC):
    """It holds no state, so it pickles. Its larger parts are imported on first use."""

    name: ClassVar[str]  # of its kernels, and of its package in _display
    rule_fields: ClassVar[Sequence[str]]
    result: ClassVar[Layout]
    event: ClassVar[Layout]  # has at least `round` and `seat`
    sparring_bots: ClassVar[Sequence[Bot]]  # for training; it is measured against the first
    seeded_rows: ClassVar[Sequence[range]]  # of a new network, those that start at random

    @property
    def engine(self) -> core.Engine:
        return loader.engine(self.name)

    def display(self, form: str) -> ModuleType:
        """The module that shows a board as "text" or as a "picture"."""
        return importlib.import_module(f"splendor._display.{self.name}.{form}")

    @property
    @abstractmethod
    def tables(self) -> TableSpec: ...

    @property
    @abstractmethod
    def measures(self) -> Measures: ...

    @abstractmethod
    def compile(self, rules: Rules, players: int) -> "Compiled": ...

    @abstractmethod
    def varied_rules(self, rng: random.Random, players: int) -> Rules:
        """House rules for self-play."""

    @abstractmethod
    def ample_rounds(self, rules: Rules) -> int:
        """More than a game between sensible players lasts."""

    @abstractmethod
    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        """The quantities that a network must have met to play these rules, or the official ones."""


class Compiled(ABC):
    """One set of rules for one number of players, and how to read a position of it."""

    spec: GameSpec
    rules: Rules
    players: int
    ruleset: core.Ruleset
    codes: Mapping[str, int]  # by the text of each move that needs no detail
    cards: Sequence[Card]  # by the engine's index
    nobles: Sequence[Noble]

    @functools.cached_property
    def description(self) -> str:
        return repr(self.rules)

    @abstractmethod
    def encode(self, move: Move) -> tuple[int, int | None]:
        """The code and the detail of any move, legal or not."""

    @abstractmethod
    def why_not(self, position: core.Position, move: Move) -> str:
        """The engine's reason, in words."""

    @abstractmethod
    def history(self, position: core.Position) -> tuple[Move, ...]: ...

    @abstractmethod
    def stacked(self, decks: object, nobles: object) -> core.Position:
        """The start of a game whose deal is given."""

    @abstractmethod
    def deal_of(self, position: core.Position) -> tuple[list[list[int]], list[int]]:
        """The arguments of `stacked`: the cards drawn so far, then those to come."""

    @abstractmethod
    def phase(self, position: core.Position) -> str: ...

    @abstractmethod
    def round(self, position: core.Position) -> int: ...

    @abstractmethod
    def ending(self, position: core.Position) -> str: ...

    @abstractmethod
    def bank(self, position: core.Position) -> Gems: ...

    @abstractmethod
    def market(self, position: core.Position) -> tuple[tuple[Card | None, ...], ...]: ...

    @abstractmethod
    def deck_sizes(self, position: core.Position) -> tuple[int, ...]: ...

    @abstractmethod
    def nobles_left(self, position: core.Position) -> tuple[Noble, ...]: ...

    @abstractmethod
    def points(self, position: core.Position, seat: int) -> int: ...

    @abstractmethod
    def player(self, position: core.Position, seat: int, *, sees_hand: bool) -> Player: ...

    @abstractmethod
    def payments(self, position: core.Position, card_id: int) -> list[Gems]: ...
