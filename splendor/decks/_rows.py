"""From rows of cells, in a file or a DataFrame, to checked cards and nobles."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from splendor._native.loader import core
from splendor._util import checks
from splendor._util.words import listing
from splendor.decks._components import MAX_COST, MAX_ID, MAX_NAME, MAX_POINTS, Card, Noble
from splendor.decks._gems import COLOURS, KIND_BY_NAME, Gems, kind_named
from splendor.decks._sheets import Grid, Row, UnsavedFormula, is_blank, read_grids
from splendor.errors import FileFormatError, InvalidValueError

Item = TypeVar("Item", Card, Noble)

_SYNONYMS = {
    "level": "tier",
    "colour": "bonus",
    "color": "bonus",
    "prestige": "points",
    "prestige points": "points",
    "card id": "id",
    "noble id": "id",
}
_NUMBER = re.compile(r"'?\+?([0-9]{1,18})(?:[.,](0*))?")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]{1,15})?[eE]\+?[0-9]{1,2}")


def _tidy(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text)
    return " ".join(re.sub("[\u200b-\u200f\u2060\ufeff]", "", plain).split())


class Cells:
    """One row's cells by column. Its errors say where the cell is."""

    def __init__(self, place: str, cells: Mapping[str, object], position: int) -> None:
        self.place = place
        self.cells = cells
        self.position = position

    def error(self, column: str, problem: object) -> InvalidValueError:
        return InvalidValueError(f"{self.place}, column {column!r}: {problem}")

    def whole(self, column: str, low: int, high: int, *, blank: int | None = None) -> int:
        value = self.cells.get(column)
        if is_blank(value):
            if blank is None:
                raise self.error(column, "it is empty")
            return blank
        if isinstance(value, str) and (match := _NUMBER.fullmatch(_tidy(value))):
            if match[2] == "000" and 0 < int(match[1]) * 1000 <= high:
                raise self.error(column, f"{value!r} could mean {match[1]} or {match[1]}000")
            value = int(match[1])
        elif isinstance(value, str) and _SCIENTIFIC.fullmatch(_tidy(value)):
            value = float(_tidy(value).replace(",", "."))
        try:
            return checks.whole_number("it", value, low, high)
        except InvalidValueError as error:
            raise self.error(column, error) from None

    def id(self) -> int:
        return self.whole("id", 0, MAX_ID) if "id" in self.cells else self.position

    def gems(self) -> Gems:
        if self.whole("gold", 0, MAX_COST, blank=0):
            raise self.error("gold", "nothing can require gold")
        return Gems(*(self.whole(colour, 0, MAX_COST, blank=0) for colour in COLOURS))

    def colour(self, column: str) -> str:
        value = self.cells.get(column)
        if is_blank(value):
            raise self.error(column, "it is empty")
        try:
            return kind_named(_tidy(value) if isinstance(value, str) else value, gold=False)
        except InvalidValueError as error:
            raise self.error(column, error) from None

    def name(self) -> str:
        value = self.cells.get("name")
        if isinstance(value, UnsavedFormula):
            raise self.error("name", f"it is {value!r}")
        name = "" if is_blank(value) else str(value).strip().encode(errors="replace").decode()
        if len(name) > MAX_NAME:
            raise self.error("name", f"it is longer than {MAX_NAME} characters")
        return name


def _card(row: Cells) -> Card:
    points = row.whole("points", 0, MAX_POINTS, blank=0)
    tier = row.whole("tier", 1, 3)
    return Card(row.id(), tier, row.colour("bonus"), points, row.gems(), row.name())


def _noble(row: Cells) -> Noble:
    return Noble(row.id(), row.whole("points", 0, MAX_POINTS, blank=0), row.gems(), row.name())


@dataclass(frozen=True)
class Schema(Generic[Item]):
    what: str
    required: tuple[str, ...]
    fewest: int
    most: int
    build: Callable[[Cells], Item]

    def column_named(self, cell: object) -> str | None:
        name = _tidy(cell.replace("_", " ")).lower() if isinstance(cell, str) else ""
        name = _SYNONYMS.get(name, name)
        name = KIND_BY_NAME.get(name.removeprefix("cost ").removesuffix(" cost"), name)
        return name if name in ("id", "name", "gold", *self.required) else None

    def missing(self, header: Iterable[object]) -> list[str]:
        present = {self.column_named(cell) for cell in header}
        return [column for column in self.required if column not in present]


CARDS = Schema("cards", ("tier", "bonus", "points", *COLOURS), 1, core.MAX_CARDS, _card)
NOBLES = Schema("nobles", ("points", *COLOURS), 0, core.MAX_NOBLE_TILES, _noble)


def _columns(schema: Schema[Item], source: str, header: Sequence[object]) -> dict[str, int]:
    if missing := schema.missing(header):
        found = [checks.show(cell) for cell in header if not is_blank(cell)][:20]
        raise InvalidValueError(
            f"{source}: no column {listing(map(repr, missing))}; {schema.what} need "
            f"{listing(schema.required, 'and')}, and it has {listing(found, 'and')}"
        )
    columns: dict[str, int] = {}
    for position, cell in enumerate(header):
        if (column := schema.column_named(cell)) is None:
            continue
        if column in columns:
            raise InvalidValueError(
                f"{source}: columns {header[columns[column]]!r} and {cell!r} both stand for "
                f"{column!r}; keep one"
            )
        columns[column] = position
    return columns


def from_rows(
    schema: Schema[Item], source: str, header: Sequence[object], rows: Iterable[Row]
) -> tuple[Item, ...]:
    """Checked items, in the order of their ids."""
    columns = _columns(schema, source, header)
    if schema.what == NOBLES.what and not CARDS.missing(header):
        raise InvalidValueError(f"{source}: it has tiers and bonuses, so it holds no nobles")
    items: dict[int, tuple[int, Item]] = {}
    for number, cells in rows:
        place = f"{source}, row {number}"
        if not all(is_blank(cell) for cell in cells[len(header) :]):
            raise InvalidValueError(f"{place}: it has more cells than the header has columns")
        if absent := [column for column in schema.required if columns[column] >= len(cells)]:
            raise InvalidValueError(
                f"{place}, column {absent[0]!r}: the row stops before it; is the file cut short?"
            )
        named = {name: cells[at] if at < len(cells) else None for name, at in columns.items()}
        if all(is_blank(cell) for cell in named.values()):
            continue
        if len(items) == schema.most:
            raise InvalidValueError(f"{place}: the limit is {schema.most} {schema.what}")
        row = Cells(place, named, len(items))
        item = schema.build(row)
        if item.id in items:
            raise row.error("id", f"{item.id} is also the id in row {items[item.id][0]}")
        items[item.id] = number, item
    if len(items) < schema.fewest:
        raise InvalidValueError(f"{source}: it holds no {schema.what}")
    return tuple(item for _, (_, item) in sorted(items.items()))


def _header_row(schema: Schema[Item], grid: Grid) -> tuple[int, int]:
    """How many columns the likeliest header lacks, and where it is."""
    gaps = [(len(schema.missing(row.cells[:500])), at) for at, row in enumerate(grid.rows[:100])]
    return min(gaps)


def _choose_grid(schema: Schema[Item], path: Path, sheet: str | None) -> Grid:
    grids = read_grids(path)
    if sheet is not None:
        names = [repr(grid.sheet) for grid in grids if grid.sheet is not None]
        grids = [grid for grid in grids if grid.sheet == sheet]
        if not grids:
            raise InvalidValueError(
                f"{path} has no sheet {sheet!r}; it has {listing(names, 'and')}"
            )
    faults = [grid.fault for grid in grids if grid.fault]
    grids = [grid for grid in grids if grid.rows]
    if not grids:
        raise InvalidValueError(f"{path}: {faults[0] if faults else 'it holds no table'}")
    fitting = [grid for grid in grids if _header_row(schema, grid)[0] == 0]
    if schema.what == NOBLES.what:  # a table of cards has all the columns of a table of nobles
        fitting = [grid for grid in fitting if _header_row(CARDS, grid)[0] > 0] or fitting[:1]
    if len(fitting) > 1 and fitting[0].sheet is not None:
        raise InvalidValueError(
            f"{path}: the sheets {listing((repr(grid.sheet) for grid in fitting), 'and')} "
            f"each hold {schema.what}; choose one with read_{schema.what}(path, sheet=...)"
        )
    return fitting[0] if fitting else min(grids, key=lambda grid: _header_row(schema, grid))


def _is_item(schema: Schema[Item], header: Sequence[object], row: Row) -> bool:
    try:
        return bool(from_rows(schema, "", header, [row]))
    except InvalidValueError:
        return False


def from_file(schema: Schema[Item], path: Path, sheet: str | None = None) -> tuple[Item, ...]:
    try:
        grid = _choose_grid(schema, path, sheet)
        source = str(path) if grid.sheet is None else f"{path}, sheet {grid.sheet!r}"
        if grid.fault:
            raise InvalidValueError(f"{source}: {grid.fault}")
        at = _header_row(schema, grid)[1]
        header = grid.rows[at].cells
        for row in grid.rows[:at]:
            if _is_item(schema, header, row):
                raise InvalidValueError(
                    f"{source}, row {row.number}: it is above the header, but reads as one of the "
                    f"{schema.what}; move it below, or remove it"
                )
        rows = [row for row in grid.rows[at + 1 :] if row.cells != header]
        return from_rows(schema, source, header, rows)
    except InvalidValueError as error:
        raise FileFormatError(str(error)) from None
