"""Rules that apply to one seat alone."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from splendor._core import MAX_STARTING_CARDS
from splendor._pickles import public
from splendor.decks.components import MAX_ID, ORIENT_KINDS
from splendor.decks.gems import Gems, kind_named, spell, to_gems
from splendor.decks.powers import checked_power
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.frozen import changed_fields, freeze
from splendor.util.words import counted

MAX_TOKENS = 40  # of one kind, so that all six sum within a byte
MAX_TARGET = 1000
MAX_ROUNDS = 10_000
VICTORIES = ("points", "crowns", "colour")
_COUNTED = ("pearls", "privileges", "crowns", "points")


def _as_arguments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


@public
@dataclass(frozen=True, init=False)
class Handicap:
    """A head start for one seat.

    `tokens` come out of the bank, as {"red": 1}, "red gold" or `Gems`. With `wins_ties` the seat
    beats any other on equal points, whatever the tie-break. It owns the `cards`, given by id, which
    leave the deck, and has the `power`. In Duel a seat may instead start with `pearls`,
    `privileges` and `crowns`.
    """

    tokens: Gems
    points: int
    wins_ties: bool
    # With defaults, since a pickle of release 0.1.0 lacks them.
    pearls: int = 0
    privileges: int = 0
    crowns: int = 0
    cards: tuple[int, ...] = ()
    power: str = ""

    def __init__(
        self,
        *,
        tokens: Gems | Mapping[str, int] | str = "",
        points: int = 0,
        wins_ties: bool = False,
        pearls: int = 0,
        privileges: int = 0,
        crowns: int = 0,
        cards: int | Iterable[int] = (),
        power: str = "",
    ) -> None:
        values = {
            "tokens": to_gems("a handicap's tokens", tokens, MAX_TOKENS),
            "points": checks.whole_number("a handicap's points", points, 0, MAX_TARGET - 1),
            "wins_ties": checks.boolean("wins_ties", wins_ties),
            "pearls": checks.whole_number("a handicap's pearls", pearls, 0, MAX_TOKENS),
            "privileges": checks.whole_number("a handicap's privileges", privileges, 0, 7),
            "crowns": checks.whole_number("a handicap's crowns", crowns, 0, 99),
        }
        listed = checks.one_or_several("a handicap's cards", cards, MAX_STARTING_CARDS)
        ids = [getattr(card, "id", card) for card in ([cards] if hasattr(cards, "id") else listed)]
        newer = {
            "cards": tuple(checks.whole_number("a starting card", n, 0, MAX_ID) for n in ids),
            "power": checked_power(power, None, on_card=False),
        }
        # Left unset where unused, since a stored bot's version digests the rules that it carries.
        freeze(self, values | {name: value for name, value in newer.items() if value})

    def __repr__(self) -> str:
        shown = changed_fields(self) | ({"tokens": spell(self.tokens)} if any(self.tokens) else {})
        return f"Handicap({_as_arguments(shown)})"

    def __str__(self) -> str:
        parts = [
            str(self.tokens) if any(self.tokens) else "",
            *(counted(n, what[:-1]) for what in _COUNTED if (n := getattr(self, what))),
            *(f"card {card}" for card in self.cards),
            "wins ties" if self.wins_ties else "",
            self.power,
        ]
        return ", ".join(filter(None, parts)) or "none"


def _numbers(name: str, values: object, low: int, high: int) -> tuple[int, ...]:
    items = checks.one_or_several(name, values)
    return tuple(sorted({checks.whole_number(name, item, low, high) for item in items}))


def _words(name: str, values: object, options: Sequence[str]) -> tuple[str, ...]:
    items = checks.one_or_several(name, values)
    return tuple(sorted({checks.one_of(name, item, options) for item in items}))


def _span(rounds: object) -> tuple[int, int] | None:
    if rounds is None:
        return None
    is_run = isinstance(rounds, range) and rounds.step == 1
    ends = [*rounds[:1], *rounds[-1:]] if is_run else checks.one_or_several("rounds", rounds)  # type: ignore[index]
    ends = [checks.whole_number("a restriction's round", end, 1, MAX_ROUNDS) for end in ends]
    if len(ends) not in (1, 2) or ends[0] > ends[-1]:
        raise InvalidValueError(
            f"rounds must be the first and the last, as in (3, 5), not {checks.show(rounds)}"
        )
    return ends[0], ends[-1]


def _is_lasting(value: object) -> bool:
    return isinstance(value, Restriction) and value.rounds is None


@public
@dataclass(frozen=True, init=False)
class Restriction:
    """What one seat may not do. Its bot knows.

    It may not buy cards of the `tiers` or bonus `colours`; it may neither buy the `cards` nor
    reserve them face up; and the `nobles` never visit it. Cards and nobles are given by id.

    With the expansions, it gains none of the `posts`, meets none of the `cities`, acquires no card
    of the `orient_kinds`, and with `no_conquest` makes no conquest. In Duel it may be barred from
    spending privileges, from `royals` and `counterfeiters`, and from the `victories` by "points",
    "crowns" or "colour".

    With `rounds=(3, 5)` it holds only from round 3 to round 5. A tile or a victory that it withheld
    comes with the seat's first turn afterwards, if the seat still meets it. `always` is then a
    further restriction of that seat, for the whole game.
    """

    no_reserve: bool
    no_blind_reserve: bool
    no_take_two: bool
    no_nobles: bool
    tiers: tuple[int, ...]
    colours: tuple[str, ...]
    cards: tuple[int, ...]
    nobles: tuple[int, ...]
    # With defaults, since a pickle of release 0.1.0 lacks them.
    posts: tuple[int, ...] = ()
    cities: tuple[int, ...] = ()
    orient_kinds: tuple[str, ...] = ()
    no_conquest: bool = False
    no_privileges: bool = False
    royals: tuple[int, ...] = ()
    counterfeiters: tuple[int, ...] = ()
    victories: tuple[str, ...] = ()
    rounds: tuple[int, int] | None = None
    always: "Restriction | None" = None

    def __init__(
        self,
        *,
        no_reserve: bool = False,
        no_blind_reserve: bool = False,
        no_take_two: bool = False,
        no_nobles: bool = False,
        tiers: int | Iterable[int] = (),
        colours: str | Iterable[str] = (),
        cards: int | Iterable[int] = (),
        nobles: int | Iterable[int] = (),
        posts: int | Iterable[int] = (),
        cities: int | Iterable[int] = (),
        orient_kinds: str | Iterable[str] = (),
        no_conquest: bool = False,
        no_privileges: bool = False,
        royals: int | Iterable[int] = (),
        counterfeiters: int | Iterable[int] = (),
        victories: str | Iterable[str] = (),
        rounds: int | Iterable[int] | None = None,
        always: "Restriction | None" = None,
    ) -> None:
        named = checks.one_or_several("colours", colours)
        values = {
            "no_reserve": checks.boolean("no_reserve", no_reserve),
            "no_blind_reserve": checks.boolean("no_blind_reserve", no_blind_reserve),
            "no_take_two": checks.boolean("no_take_two", no_take_two),
            "no_nobles": checks.boolean("no_nobles", no_nobles),
            "tiers": _numbers("a restricted tier", tiers, 1, 3),
            "colours": tuple(sorted({kind_named(colour, gold=False) for colour in named})),
            "cards": _numbers("a restricted card", cards, 0, MAX_ID),
            "nobles": _numbers("a restricted noble", nobles, 0, MAX_ID),
            "posts": _numbers("a restricted post", posts, 0, MAX_ID),
            "cities": _numbers("a restricted city", cities, 0, MAX_ID),
            "orient_kinds": _words("kind of Orient card", orient_kinds, ORIENT_KINDS),
            "no_conquest": checks.boolean("no_conquest", no_conquest),
            "no_privileges": checks.boolean("no_privileges", no_privileges),
            "royals": _numbers("a restricted royal", royals, 0, MAX_ID),
            "counterfeiters": _numbers("a restricted counterfeiter", counterfeiters, 0, MAX_ID),
            "victories": _words("victory", victories, VICTORIES),
        }
        if always is not None and (rounds is None or not _is_lasting(always)):
            raise InvalidValueError(
                "always takes a Restriction without rounds, beside a restriction that has rounds"
            )
        if rounds is not None and not any(values.values()):
            raise InvalidValueError("a restriction with rounds must forbid something in them")
        always = None if always is None or always == Restriction() else always
        # Left unset otherwise, since a stored bot's version digests the rules that it carries.
        timing = {} if rounds is None else {"rounds": _span(rounds), "always": always}
        freeze(self, values | timing)

    @property
    def _lasting(self) -> "Restriction":
        """The part that holds in every round."""
        return self if self.rounds is None else self.always or Restriction()

    @property
    def _timed(self) -> "Restriction":
        """The part that holds in some rounds only."""
        return Restriction() if self.rounds is None else replace(self, always=None)

    def _in_round(self, number: int) -> "Restriction":
        if self.rounds is None or not self.rounds[0] <= number <= self.rounds[1]:
            return self._lasting
        return combined(self._lasting, replace(self, rounds=None, always=None))

    def __repr__(self) -> str:
        return f"Restriction({_as_arguments(changed_fields(self))})"


PerSeat = TypeVar("PerSeat", Handicap, Restriction)


def seats_affected(by_seat: Sequence[PerSeat]) -> dict[int, PerSeat]:
    """The handicaps or restrictions that do something, by seat."""
    return {seat: item for seat, item in enumerate(by_seat) if item != type(item)()}


def _merged(first: Any, second: Any) -> dict[str, Any]:
    def both(one: Any, other: Any) -> Any:
        if isinstance(one, Gems):
            return Gems._make(map(operator.add, one, other))
        if isinstance(one, str):
            return f"{one}; {other}"
        return one or other if isinstance(one, bool) else one + other

    names = {field.name for field in fields(first)} - {"rounds", "always"}
    return {name: both(getattr(first, name), getattr(second, name)) for name in names}


def combined(first: PerSeat, second: PerSeat) -> PerSeat:
    """Both handicaps at once, or both restrictions."""
    if isinstance(first, Handicap) or not (spans := {first.rounds, second.rounds} - {None}):
        return type(first)(**_merged(first, second))
    if len(spans) > 1:
        raise InvalidValueError(
            f"a seat can be restricted for one span of rounds, not for both {first.rounds} and "
            f"{second.rounds}"
        )
    lasting = combined(first._lasting, second._lasting)
    return Restriction(**_merged(first._timed, second._timed), rounds=spans.pop(), always=lasting)
