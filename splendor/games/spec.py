"""What Python needs of a game. Batches, storage, studies and training know games only by this."""

import functools
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, ClassVar, NamedTuple, Protocol

from splendor import _core as core
from splendor.decks.components import AnyCard, AnyNoble
from splendor.decks.gems import KINDS, STANDARD, AnyGems, Theme
from splendor.engine import loader
from splendor.engine.records import Layout
from splendor.games.types import Decision, Parse, Player, SomeDecision, in_theme
from splendor.rules.domains import theme_of
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules
from splendor.rules.seats import VICTORIES, Handicap, Restriction
from splendor.util.arrays import Array

ABSENT = -1  # in an OPTIONAL column, until it reaches pandas or Parquet
SHARE = " percentage points"  # the unit of a Metric that is a fraction of games
FAR_LIMIT = 60  # rounds; a network cannot see a limit, and from here on it need not

Coverage = Mapping[str, Sequence[float]]  # the least and the most of each quantity of some rules


class Column(Enum):
    WHOLE = "whole"
    COUNT = "count"  # of pieces, points or turns, so never large
    OPTIONAL = "optional"
    NAME = "name"
    FLAG = "flag"
    SHARE = "share"


class LoggedTable(NamedTuple):
    columns: Mapping[str, Column]
    # From the rules, the events and the number of each event's game.
    build: Callable[[Any, Array, Array], Mapping[str, Array]]


class TableSpec(NamedTuple):
    """A run's columns, beyond those of the results' common header."""

    of_game: Mapping[str, Column]  # fields of a Result
    of_seat: Mapping[str, Column]  # likewise
    logged: Mapping[str, LoggedTable]
    categories: Mapping[str, tuple[str, ...]]  # for each NAME column
    tokens: Sequence[str] = KINDS  # in the engine's order; "" for a kind that is not in play
    of_state: Sequence[str] = ()  # further fields of a StateRow


class Metric(NamedTuple):
    subject: str  # as a verdict calls it
    unit: str
    of_game: Callable[[Array], Any]  # from Results by game and seat
    most: Callable[[Rules, int], float] | None = None  # that is possible, with so many players


class Usage(NamedTuple):
    """For each event, the index of the item that it shows, reserves or gives, or NOTHING.

    An array may have a second axis, where one event concerns several items.
    """

    seen: Array  # turned face up, the opening included; never what is always on offer
    reserved: Array
    gained: Array  # bought, taken free, or received


class Component(NamedTuple):
    """A kind of card or tile that some rules use."""

    field: str  # of Rules
    noun: str
    ban: Callable[[Sequence[int]], Restriction]  # from ids, of which a seat may then have none
    # By the index that `usage` gives. Two fields may share one list, as cards and Orient cards do.
    items: Callable[["GameAdapter"], Sequence[Any]]
    usage: Callable[[Array], Usage]  # from events
    points_are_needed: bool = False  # as by a city, which more points make harder


class Measures(NamedTuple):
    """What studies measure and try. Stored studies depend on the order within each."""

    metrics: Mapping[str, Metric]  # of `compare`, between the rounds and the unfinished games
    of_player: Sequence[str]  # fields of a Result, for `play_profile`
    of_winner: Sequence[str]
    actions: Mapping[str, Sequence[str]]  # the fields that count each kind
    traits: Mapping[str, Callable[[Array], Array]]  # by which a report tells winners apart
    card_groups: Mapping[str, Sequence[object]]  # the values of some of a card's fields
    restrictions: Mapping[str, Restriction]
    advice: Mapping[str, tuple[str, str]]  # a bot that follows it, and one that does otherwise
    handicap_limits: Sequence[float]  # the most of each unit of handicap
    handicap: Callable[[Sequence[int], int], Handicap]  # of so many of each unit, for a seat
    components: Sequence[Component]  # the cards first, then any nobles
    is_opening: Callable[[Array], Array]  # for each event, whether it belongs to the deal


class Scheme(NamedTuple):
    """How positions and moves become numbers, for the environments."""

    actions: Mapping[str, int]  # the engine's move, by the name of each action
    features: Sequence[str]  # the name of each number in an observation
    rows: bytes  # tables of what is printed on the components


class Notation(Protocol):
    def forms(self, rules: Rules) -> dict[str, object]:
        """Whether these rules have each kind of move, by an example and any remark after ", "."""

    def parse(self, words: list[str]) -> tuple[str, dict[str, Any]] | None:
        """The standard text and the fields, or None for another game's move."""


class PositionFormat(Protocol):
    def read(self, parser: Any) -> core.Position:
        """Check what a PositionParser holds, and set it up."""

    def write(
        self, adapter: Any, position: core.Position, viewer: int | None
    ) -> dict[str, Any]: ...


class Display(Protocol):
    """Each takes a Board."""

    def status(self, board: Any) -> str: ...

    def describe(self, board: Any) -> str: ...

    def draw(self, board: Any) -> str: ...


class Encoding(Protocol):
    def scheme(self, adapter: Any) -> Scheme: ...


class GameSpec(ABC):
    """It holds no state, so it pickles."""

    name: ClassVar[str]  # of its folder
    stored_name: ClassVar[str]  # in files of weights
    notation: Notation
    position: PositionFormat
    display: Display
    env: Encoding
    result: ClassVar[Layout]
    event: ClassVar[Layout]  # has at least `round` and `seat`
    sparring_bots: ClassVar[Sequence[str]]  # for training; it is measured against the first
    seeded_rows: ClassVar[Sequence[range]]  # of a new network, those that start at random
    # Where a network of the base game lies among this one's parts, if it can start one.
    base_rows: ClassVar[Sequence[range]] = ()
    # The rows of each layer in its first release, where they were fewer, and those of the parts
    # that have been put in since. The other layers have grown at their ends.
    first_rows: ClassVar[Mapping[str, int]] = {}
    newer_parts: ClassVar[range] = range(0)

    @property
    def engine(self) -> core.Engine:
        return loader.engine(self.name)

    @abstractmethod
    def tables_for(self, rules: Rules) -> TableSpec:
        """Without the columns that these rules have no use for."""

    @abstractmethod
    def measures_for(self, rules: Rules) -> Measures: ...

    def policy_params(self, players: int) -> bytes | None:
        """The game's HeuristicParams, or None if they are those of the base game's heuristic."""
        return None

    @abstractmethod
    def adapt(self, rules: Rules, players: int, parse: Parse) -> "GameAdapter": ...

    @abstractmethod
    def varied_rules(self, rng: random.Random, players: int, base: Rules | None = None) -> Rules:
        """House rules for self-play, on top of the official ones of the game of `base`."""

    @abstractmethod
    def ample_rounds(self, rules: Rules) -> int:
        """More than a game between sensible players lasts."""

    @abstractmethod
    def coverage(self, rules: Rules | None, players: int) -> Coverage:
        """The quantities that a network must have met to play these rules, or the official ones."""


class GameAdapter(ABC):
    """One set of rules for one number of players, and how to read a position of it."""

    spec: GameSpec
    rules: Rules
    players: int
    parse: Parse
    ruleset: core.Ruleset
    codes: Mapping[str, int]  # by the text of each move that needs no detail
    cards: Sequence[AnyCard]  # by the engine's index
    nobles: Sequence[AnyNoble]
    deal_keys: Sequence[str] = ()  # what a deal holds beside the decks and the nobles
    close_moves: tuple[int, float] | None = None  # if `strong` should evaluate more or fewer

    @property
    def dearness(self) -> float:
        """The cards' prices as a multiple of the official ones, if a network can allow for it."""
        return 1

    @functools.cached_property
    def theme(self) -> Theme:
        return STANDARD if theme_of(self.rules) == STANDARD else theme_of(self.rules)

    def shown(self, move: SomeDecision) -> SomeDecision:
        """An engine's move, in these rules' words."""
        return move if self.theme is STANDARD else in_theme(self.parse, move._text, self.theme)

    @functools.cached_property
    def description(self) -> str:
        return repr(self.rules)

    @property
    def title(self) -> str:
        """The game, with what takes it to another engine."""
        is_moved = self.spec.name != variant_of(self.rules).game
        return repr(self.rules.preset) + " with powers or over four players" * is_moved

    @functools.cached_property
    def scheme(self) -> Scheme:
        return self.spec.env.scheme(self)

    @functools.cached_property
    def encoder(self) -> core.Encoder:
        native = core.Encoder(self.ruleset, list(self.scheme.actions.values()), self.scheme.rows)
        assert native.size == len(self.scheme.features), "each feature has a name"
        return native

    def why_not_action(self, action: int) -> str:
        names = list(self.scheme.actions)
        if not 0 <= action < len(names):
            return f"there is no action {action}; they run from 0 to {len(names) - 1}"
        return f"action {action} ({names[action]}) is not legal now; see the action mask"

    @abstractmethod
    def _withheld(self, restriction: Restriction) -> Iterable[tuple[int, int]]:
        """The index of each card or tile that it names, with a TimedBan."""

    def _window(self, restriction: Restriction) -> dict[str, Any]:
        bans = [0] * (core.NOTHING + 1)
        for at, ban in self._withheld(restriction):
            bans[at] |= ban
        first, last = restriction.rounds or (0, 0)
        return vars(restriction) | {
            "first_round": first,
            "last_round": last,
            "no_blind_gain": bool(restriction.counterfeiters),
            "victories": sum(1 << VICTORIES.index(way) for way in restriction.victories),
            "bans": bans,
        }

    def _ruleset(
        self, native: Any, packed: tuple[bytes, bytes], moves: tuple[Any, ...]
    ) -> core.Ruleset:
        """`packed` has the lasting restrictions. This adds those for some rounds."""
        rules, initial = packed
        if any(one.rounds for one in self.rules.restrictions[: self.players]):
            timed = [one._timed for one in self.rules.restrictions[: self.players]]
            rules = native.with_windows(rules, list(map(self._window, timed)))
        return core.Ruleset(self.spec.engine, self.players, rules, initial, moves)

    @abstractmethod
    def encode(self, move: Decision) -> tuple[int, int | None]:
        """The code and the detail of any move, legal or not."""

    @abstractmethod
    def why_not(self, position: core.Position, move: Decision) -> str:
        """The engine's reason, in words."""

    @abstractmethod
    def history(self, position: core.Position) -> tuple[Any, ...]: ...

    @abstractmethod
    def stacked(self, decks: object, nobles: object, **more: Any) -> core.Position:
        """The start of a game whose deal is given."""

    @abstractmethod
    def deal_of(self, position: core.Position) -> tuple[list[list[int]], list[int]]:
        """The arguments of `stacked`: the cards drawn so far, then those to come."""

    def more_of_deal(self, position: core.Position) -> dict[str, Any]:
        """The further arguments of `stacked`, as JSON data."""
        return {}

    def check_replay(self, position: core.Position, more: Mapping[str, Any]) -> None:  # noqa: B027
        """Refuse a record whose moves have been played, but disagree with the rest of its deal."""

    def extras(self, position: core.Position, sees_hand_of: Callable[[int], bool]) -> Any:
        """What is on the table or with the seats, beyond what the base game has."""
        return None

    @abstractmethod
    def phase(self, position: core.Position) -> str: ...

    @abstractmethod
    def round(self, position: core.Position) -> int: ...

    @abstractmethod
    def ending(self, position: core.Position) -> str: ...

    @abstractmethod
    def bank(self, position: core.Position) -> AnyGems: ...

    @abstractmethod
    def market(self, position: core.Position) -> tuple[tuple[AnyCard | None, ...], ...]: ...

    @abstractmethod
    def deck_sizes(self, position: core.Position) -> tuple[int, ...]: ...

    @abstractmethod
    def nobles_left(self, position: core.Position) -> tuple[AnyNoble, ...]: ...

    @abstractmethod
    def points(self, position: core.Position, seat: int) -> int: ...

    @abstractmethod
    def player(self, position: core.Position, seat: int, *, sees_hand: bool) -> Player: ...

    @abstractmethod
    def payments(self, position: core.Position, card_id: int) -> Sequence[AnyGems]: ...

    def other_payments(self, position: core.Position, item: object) -> Sequence[AnyGems] | None:
        """For a kind of card whose ids are apart from those of `cards`; None for any other."""
        return None
