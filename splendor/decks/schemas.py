"""Each kind of card and tile: its columns, the checks on a row, and the official ones."""

import csv
import functools
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from splendor import _core as core
from splendor.decks import components as parts
from splendor.decks.cells import NO_ID, Cells, key
from splendor.decks.components import MAX_COST, MAX_ID, Card, Noble, Piece, gems_of
from splendor.decks.gems import COLOURS
from splendor.errors import InvalidValueError
from splendor.util.data import DATA
from splendor.util.words import printable

Item = TypeVar("Item", bound=Piece)

WILD_WORDS = (parts.WILD, "joker", "copy")
NOBLE_POINTS = 3


def _bonus(row: Cells) -> Any:
    """A wild card needs no colour."""
    is_wild = key(row.get("bonus")) in WILD_WORDS or not row.has("bonus")
    return None if is_wild and "wild" in key(row.get("power")) else row.colour("bonus")


def _with_power(build: Callable[[Cells], Item]) -> Callable[[Cells], Item]:
    def powered(row: Cells) -> Item:
        item = build(row)
        if not row.has("power"):
            return item
        try:
            return parts.with_power(item, row.cells["power"])  # type: ignore[arg-type]
        except InvalidValueError as error:
            what = "card" if hasattr(item, "tier") else "noble"
            known = printable(item.name) or (f"{what} {item.id}" if item.id != NO_ID else "")
            raise row.error("power", f"{known}: {error}" if known else error) from None

    return powered


def card_in(row: Cells) -> Card:
    tier, points = row.whole("tier", 1, 3), row.points()
    return Card(row.id(), tier, _bonus(row), points, row.gems(), row.name())


def noble_in(row: Cells) -> Noble:
    points = row.points() if "points" in row.cells else NOBLE_POINTS
    return Noble(row.id(), points, row.gems(), row.name())


@dataclass(frozen=True)
class Schema(Generic[Item]):
    """One kind of card or tile, in one edition."""

    what: str
    required: tuple[str, ...]  # the columns of its table, beside id and name
    fewest: int
    most: int
    build: Callable[[Cells], Item]
    files: tuple[str, ...]  # of the official ones, in the package's data
    optional: tuple[str, ...] = ()  # further columns
    # Whether it is told from the nobles or the cards in a table of both. If not, every row is one.
    shares_tables: bool = True
    taken_ids: Container[int] = ()  # by other cards of its game
    colour_words: tuple[str, ...] = ()  # further names of the five colours in its game

    @property
    def columns(self) -> tuple[str, ...]:
        return *self.required, *self.optional


CARDS = Schema(
    "cards",
    ("tier", "bonus", "points", *COLOURS),
    1,
    core.MAX_CARDS,
    _with_power(card_in),
    ("base/data/cards.csv",),
    ("power",),
)
NOBLES = Schema(
    *("nobles", ("points", *COLOURS), 0, core.MAX_NOBLE_TILES),
    build=_with_power(noble_in),
    files=("base/data/nobles.csv",),
    optional=("power",),
)


class Checked(tuple[Item, ...]):
    """Items that have passed the checks, so that variants of one `Rules` share them."""

    # By id, the cells of the user's columns that are not played, for writing the deck out again.
    own_cells: Mapping[int, Mapping[str, object]] = MappingProxyType({})

    def __reduce_ex__(self, protocol: object) -> tuple[type, tuple[tuple[Item, ...]]]:
        return tuple, (tuple(self),)


# What a user's column may work out from the points and the gems of its row.
FORMULAS: dict[str, Callable[[int, Sequence[int]], float]] = {
    "price": lambda points, gems: sum(gems),
    "price per point": lambda points, gems: sum(gems) / points,
    "points per gem": lambda points, gems: points / sum(gems),
    "colours": lambda points, gems: sum(map(bool, gems)),
    "largest": lambda points, gems: max(gems),
    "points": lambda points, gems: points,
}


class Derived(NamedTuple):
    """Stands for a cell that follows from its row, so that it stays true when the price changes."""

    formula: str  # one of FORMULAS, or "cost" for the cost in words

    def value(self, item: Piece) -> object:
        if self.formula == "cost":
            return str(gems_of(item))
        try:
            return FORMULAS[self.formula](getattr(item, "points", 0), gems_of(item))
        except ZeroDivisionError:
            return None


@functools.cache
def official(schema: Schema[Item]) -> tuple[Item, ...]:
    tables = [(DATA / name).read_text(encoding="utf-8").splitlines() for name in schema.files]
    rows = [row for lines in tables for row in csv.DictReader(lines)]
    return Checked(schema.build(Cells(schema.what, row)) for row in rows)


@dataclass(frozen=True)
class Draft(Generic[Item]):
    """A checked card or noble that may still lack its id, and where it was written."""

    source: str
    row: object
    item: Item
    own_cells: Mapping[str, object]

    @property
    def place(self) -> str:
        return f"{self.source}, row {self.row}"


MAX_CROWNS = 10
MAX_TAGS = 2
MAX_ROYALS = MAX_COUNTERFEITERS = 32
_STONES = ("mind", "space", "soul", "reality", "power")
_ORIENT_IDS = range(101, 131)
_WITHOUT_BONUS = ("gold", "copy", "copy_free")


def _orient_card(row: Cells) -> parts.OrientCard:
    kind, tier = row.word("kind", parts.ORIENT_KINDS), row.whole("tier", 1, 3)
    if kind in _WITHOUT_BONUS and row.get("bonus") in COLOURS:
        raise row.error("bonus", f"a {kind} card has no colour of its own; leave it empty")
    if kind in ("free", "copy_free") and tier == 1:
        raise row.error("tier", f"a {kind} card gives one of the tier below, so it cannot be 1")
    if kind != "sacrifice" and row.has("discard"):
        raise row.error("discard", "only a sacrifice card is paid with cards; leave it empty")
    if kind == "sacrifice" and any(row.gems()):
        raise row.error("kind", "a sacrifice card costs no gems; set them to 0")
    bonus = None if kind in _WITHOUT_BONUS else _bonus(row)
    discard = row.colour("discard") if kind == "sacrifice" else None
    price = row.points(), row.gems()
    return parts.OrientCard(row.id(), tier, bonus, *price, row.name(), kind, discard)


def _tile(row: Cells) -> int | None:
    return None if row.whole("tile", 0, MAX_ID, blank=-1) < 0 else row.whole("tile", 0, MAX_ID)


def _city(row: Cells) -> parts.City:
    other = row.whole("other_colour", 0, MAX_COST, blank=0)
    if other and all(row.gems()[: len(COLOURS)]):
        raise row.error("other_colour", "the city names all five colours, so none is left for it")
    return parts.City(
        row.id(), row.whole("points", 0, 250), row.gems(), row.name(), _tile(row), other
    )


def _post(row: Cells) -> parts.Post:
    power, nobles = row.word("power", parts.POST_POWERS), row.whole("nobles", 0, 5, blank=0)
    return parts.Post(row.id(), power, row.gems(), row.name(), nobles)


def _marvel_card(row: Cells) -> parts.MarvelCard:
    return parts.MarvelCard(*card_in(row), row.whole("tags", 0, MAX_TAGS, blank=0))


def _location(row: Cells) -> parts.Location:
    return parts.Location(*noble_in(row), _tile(row))


def _duel_card(row: Cells) -> parts.DuelCard:
    is_wild = key(row.get("bonus")) in WILD_WORDS
    bonus = parts.WILD if is_wild else row.colour("bonus") if row.has("bonus") else None
    count = row.whole("bonus_count", int(bool(bonus)), 1 if is_wild else 3, blank=1)
    ability = row.word("ability", parts.CARD_ABILITIES) if row.has("ability") else None
    if ability == "take_token" and bonus is None:
        raise row.error("ability", "take_token needs the card to have a colour")
    return parts.DuelCard(
        *(row.id(), row.whole("tier", 1, 3), bonus, row.points(), row.duel_gems("pearl")),
        name=row.name(),
        bonus_count=count if bonus else 0,
        crowns=row.whole("crowns", 0, MAX_CROWNS, blank=0),
        ability=ability,
    )


def _royal(row: Cells) -> parts.Royal:
    ability = row.word("ability", parts.ROYAL_ABILITIES) if row.has("ability") else None
    return parts.Royal(row.id(), row.points(), ability, row.name())


def _counterfeiter(row: Cells) -> parts.Counterfeiter:
    ability = row.word("ability", parts.COUNTERFEITER_ABILITIES)
    crowns = row.whole("crowns", 0, MAX_CROWNS, blank=2 * (ability == "two_crowns"))
    cost = row.duel_gems("pearl", "glass", "gold")
    return parts.Counterfeiter(row.id(), ability, crowns, cost, row.name())


EXTRA_NOBLES = replace(NOBLES, files=(*NOBLES.files, "base/data/extra_nobles.csv"))
CARDS_BESIDE_ORIENT = replace(CARDS, taken_ids=_ORIENT_IDS)
ORIENT_CARDS = Schema(
    *("Orient cards", ("tier", "kind", "bonus", "points", *COLOURS), 1, core.MAX_CARDS),
    build=_with_power(_orient_card),
    files=("expansions/data/orient.csv",),
    optional=("discard", "power"),
    shares_tables=False,
    taken_ids=range(1001),  # added cards of the base game get the low ones
)
CITIES = Schema(
    *("cities", ("points", *COLOURS), 1, core.MAX_NOBLE_TILES),
    build=_city,
    files=("expansions/data/cities.csv",),
    optional=("other_colour", "tile"),
    shares_tables=False,
)
POSTS = Schema(
    *("posts", ("power", *COLOURS), 1, core.MAX_POSTS),
    build=_post,
    files=("expansions/data/posts.csv",),
    optional=("nobles",),
    shares_tables=False,
)
ORIENT_CARDS_2017 = replace(ORIENT_CARDS, files=("expansions/data/orient_2017.csv",))
CITIES_2017 = replace(CITIES, files=("expansions/data/cities_2017.csv",))
POSTS_2017 = replace(POSTS, files=("expansions/data/posts_2017.csv",))

_ANY_CARDS: Schema[Any] = CARDS
_ANY_NOBLES: Schema[Any] = NOBLES
MARVEL_CARDS = replace(
    _ANY_CARDS,
    build=_with_power(_marvel_card),
    files=("expansions/data/marvel_cards.csv",),
    optional=("tags", "power"),
    colour_words=_STONES,
)
LOCATIONS = replace(
    _ANY_NOBLES,
    what="locations",
    build=_with_power(_location),
    files=("expansions/data/marvel_locations.csv",),
    optional=("tile", "power"),
    colour_words=_STONES,
)

DUEL_CARDS = replace(
    _ANY_CARDS,
    build=_duel_card,
    files=("duel/data/cards.csv",),
    optional=("pearl", "bonus_count", "crowns", "ability"),
    shares_tables=False,
)
ROYALS = Schema(
    *("royals", ("points", "ability"), 0, MAX_ROYALS),
    build=_royal,
    files=("duel/data/royals.csv",),
    shares_tables=False,
)
ALL_ROYALS = replace(ROYALS, files=(*ROYALS.files, "duel/data/counterfeiters_royals.csv"))
COUNTERFEITERS = Schema(
    *("counterfeiters", ("ability", *COLOURS), 0, MAX_COUNTERFEITERS),
    build=_counterfeiter,
    files=("duel/data/counterfeiters.csv",),
    optional=("pearl", "glass", "gold", "crowns"),
    shares_tables=False,
)
