"""From one row's cells to a checked card or tile."""

import csv
import functools
import re
import unicodedata
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from splendor._native.loader import core
from splendor._util import checks
from splendor._util.data import DATA
from splendor.decks._components import (
    MAX_COST,
    MAX_ID,
    MAX_NAME,
    MAX_POINTS,
    Card,
    Component,
    Noble,
)
from splendor.decks._gems import COLOURS, DuelGems, Gems, kind_named
from splendor.decks._words import as_number, is_blank, is_nothing, is_unstated, tidy, words_of
from splendor.errors import InvalidValueError

Item = TypeVar("Item", bound=Component)

NO_ID = -1  # until the whole deck is numbered
NOBLE_POINTS = 3


@dataclass(frozen=True)
class UnsavedFormula:
    """Stands for a cell whose formula no spreadsheet program has worked out."""

    cell: str

    def __str__(self) -> str:
        return (
            f"cell {self.cell} is a formula with no saved value; open the file in a spreadsheet, "
            "recalculate it and save it"
        )


class Cells:
    """One row's cells by column. Its errors say where the cell is."""

    def __init__(self, place: str, cells: Mapping[str, object]) -> None:
        self.place = place
        self.cells = dict(cells)

    def error(self, column: str, problem: object) -> InvalidValueError:
        return InvalidValueError(f"{self.place}, column {column!r}: {problem}")

    def whole(self, column: str, low: int, high: int, *, blank: int | None = None) -> int:
        cell = self.cells.get(column)
        if is_nothing(cell):
            if blank is None:
                raise self.error(column, "it is empty")
            return blank
        value = as_number(cell)
        is_grouped = isinstance(cell, str) and re.search("[.,]000$", tidy(cell))
        if is_grouped and isinstance(value, int) and 0 < value * 1000 <= high:
            raise self.error(column, f"{cell!r} could mean {value} or {value}000")
        try:
            return checks.whole_number("it", value, low, high)
        except InvalidValueError as error:
            raise self.error(column, error) from None

    def id(self) -> int:
        return self.whole("id", 0, MAX_ID, blank=NO_ID)

    def gems(self) -> Gems:
        if self.whole("gold", 0, MAX_COST, blank=0):
            raise self.error("gold", "nothing can require gold")
        return Gems(*(self.whole(colour, 0, MAX_COST, blank=0) for colour in COLOURS))

    def duel_gems(self, *others: str) -> DuelGems:
        """`others` are the kinds that it may cost beside the colours."""
        for kind in DuelGems._fields:
            if kind not in (*COLOURS, *others) and self.whole(kind, 0, MAX_COST, blank=0):
                raise self.error(kind, f"a card cannot cost {kind}")
        return DuelGems(*(self.whole(kind, 0, MAX_COST, blank=0) for kind in DuelGems._fields))

    def has(self, column: str) -> bool:
        return not is_unstated(self.cells.get(column))

    def word(self, column: str, options: Sequence[str]) -> str:
        """`Extra turn` reads as `extra_turn`."""
        if is_nothing(self.cells.get(column)):
            raise self.error(column, "it is empty")
        text = "_".join(words_of(tidy(self.cells[column])[:100])).replace("color", "colour")
        try:
            return text if text in options else checks.one_of(column, self.cells[column], options)
        except InvalidValueError as error:
            raise self.error(column, error) from None

    def points(self) -> int:
        return self.whole("points", 0, MAX_POINTS, blank=0)

    def colour(self, column: str) -> str:
        value = self.cells.get(column)
        if is_nothing(value):
            raise self.error(column, "it is empty")
        try:
            return kind_named(tidy(value), gold=False)
        except InvalidValueError as error:
            raise self.error(column, error) from None

    def name(self) -> str:
        value = self.cells.get("name")
        name = "" if is_blank(value) else str(value).strip().encode(errors="replace").decode()
        name = unicodedata.normalize("NFC", name).replace("\u00a0", " ")  # which look the same
        if len(name) > MAX_NAME:
            raise self.error("name", f"it is longer than {MAX_NAME} characters")
        return name


def card_in(row: Cells) -> Card:
    tier, points = row.whole("tier", 1, 3), row.points()
    return Card(row.id(), tier, row.colour("bonus"), points, row.gems(), row.name())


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

    @property
    def columns(self) -> tuple[str, ...]:
        return *self.required, *self.optional


CARDS = Schema(
    "cards", ("tier", "bonus", "points", *COLOURS), 1, core.MAX_CARDS, card_in, ("base/cards.csv",)
)
NOBLES = Schema(
    "nobles", ("points", *COLOURS), 0, core.MAX_NOBLE_TILES, noble_in, ("base/nobles.csv",)
)


class Checked(tuple[Item, ...]):
    """Items that have passed the checks, so that variants of one `Rules` share them."""

    __slots__ = ()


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

    @property
    def place(self) -> str:
        return f"{self.source}, row {self.row}"
