"""The values in a row of cells, however they are typed."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from splendor.decks.components import MAX_COST, MAX_ID, MAX_NAME, MAX_POINTS
from splendor.decks.gems import COLOURS, DuelGems, Gems, kind_named
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import tidy

NO_ID = -1  # until the whole deck is numbered
_NUMBER = re.compile(r"'?\+?([0-9]{1,18})(?:[.,](0*))?")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]{1,15})?[eE]\+?[0-9]{1,2}")


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_nothing(cell: object) -> bool:
    """A blank, or a dash that stands for one."""
    return is_blank(cell) or (isinstance(cell, str) and not cell.strip().strip("-‐–—−"))  # noqa: RUF001


def is_unstated(cell: object) -> bool:
    """Of a cell that may hold a word."""
    return is_nothing(cell) or key(cell) in ("none", "null", "n/a", "na", "no", "false", "0")


def as_number(cell: object) -> object:
    """The number that a text spells. Any other cell comes back as it is."""
    if isinstance(cell, str):
        text = tidy(cell)
        if match := _NUMBER.fullmatch(text):
            return int(match[1])
        if _SCIENTIFIC.fullmatch(text):
            cell = float(text.replace(",", "."))
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def whole(cell: object) -> int | None:
    number = as_number(cell)
    return number if type(number) is int else None


def key(cell: object) -> str:
    """The same for two spellings of one word."""
    return re.sub(r"[\s_]+", "", tidy(as_number(cell)).casefold())


def identifier(cell: object) -> str:
    """`Extra turn` and `extraTurn` are `extra_turn`."""
    parted = re.sub("(?<=[a-z])(?=[A-Z])", " ", tidy(cell)[:100]).casefold()
    return "_".join(re.findall(r"[^\W\d_]+|\d+", parted)).replace("color", "colour")


class Cells:
    """One row's cells by column. Its errors say where the cell is."""

    def __init__(self, place: str, cells: Mapping[str, object]) -> None:
        self.place = place
        self.cells = dict(cells)

    def get(self, column: str) -> object:
        return self.cells.get(column)

    def error(self, column: str, problem: object) -> InvalidValueError:
        return InvalidValueError(f"{self.place}, column {column!r}: {problem}")

    def whole(self, column: str, low: int, high: int, *, blank: int | None = None) -> int:
        cell = self.get(column)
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
        return not is_unstated(self.get(column))

    def word(self, column: str, options: Sequence[str]) -> str:
        if is_nothing(self.get(column)):
            raise self.error(column, "it is empty")
        text = identifier(self.cells[column])
        try:
            return text if text in options else checks.one_of(column, self.cells[column], options)
        except InvalidValueError as error:
            raise self.error(column, error) from None

    def points(self) -> int:
        return self.whole("points", 0, MAX_POINTS, blank=0)

    def colour(self, column: str) -> str:
        value = self.get(column)
        if is_nothing(value):
            raise self.error(column, "it is empty")
        try:
            return kind_named(tidy(value), gold=False)
        except InvalidValueError as error:
            raise self.error(column, error) from None

    def name(self) -> str:
        value = self.get("name")
        name = "" if is_blank(value) else str(value).strip().encode(errors="replace").decode()
        name = unicodedata.normalize("NFC", name).replace("\u00a0", " ")  # which look the same
        if len(name) > MAX_NAME:
            raise self.error("name", f"it is longer than {MAX_NAME} characters")
        return name
