"""The official cards and nobles, users' own, and both as tables."""

import functools
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from splendor._util import checks
from splendor._util.data import BASE_DATA
from splendor.decks._components import Card, Noble
from splendor.decks._gems import COLOURS, KINDS, to_gems
from splendor.decks._rows import CARDS, NOBLES, Item, Schema, from_file, from_rows
from splendor.decks._sheets import Row
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["cards", "nobles", "read_cards", "read_nobles"]


class Checked(tuple[Item, ...]):
    """Items that have passed the checks, so that variants of one `Rules` share them."""

    __slots__ = ()


@functools.cache
def official(schema: Schema[Item]) -> tuple[Item, ...]:
    return Checked(from_file(schema, BASE_DATA / f"{schema.what}.csv"))


def as_row(item: Card | Noble) -> dict[str, Any]:
    if isinstance(item, Card):
        row, gems = {"id": item.id, "tier": item.tier, "bonus": item.bonus}, item.cost
    else:
        row, gems = {"id": item.id}, item.needs
    counts = zip(KINDS, to_gems("cost", gems, 255), strict=True)
    row |= {"points": item.points} | {kind: n for kind, n in counts if n or kind in COLOURS}
    return row | {"name": item.name} if item.name else row


def as_frame(schema: Schema[Item], items: Iterable[Item]) -> "pd.DataFrame":
    import pandas as pd

    rows = [{"name": ""} | as_row(item) for item in items]
    named: list[str] = ["name"] if any(row["name"] for row in rows) else []
    return pd.DataFrame(rows, columns=["id", *schema.required, *named])


def _from_frame(schema: Schema[Item], field: str, frame: "pd.DataFrame") -> tuple[Item, ...]:
    if len(frame) > 10 * schema.most:
        raise InvalidValueError(f"{field} has {len(frame):,} rows; the limit is {schema.most}")
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [Row(number, row) for number, row in zip(frame.index, cells, strict=True)]
    return from_rows(schema, field, list(frame.columns), rows)


def _from_items(schema: Schema[Item], field: str, items: list[object]) -> tuple[Item, ...]:
    rows = [as_row(item) if isinstance(item, Card | Noble) else item for item in items]
    mappings = [row for row in rows if isinstance(row, Mapping)]
    if len(mappings) < len(rows):
        raise InvalidValueError(
            f"{field} must be a DataFrame, the path of a CSV or .xlsx file, or a list of "
            f"{schema.what}, not {checks.show(items[0] if len(items) == 1 else items)}"
        )
    header = list(dict.fromkeys(column for row in mappings for column in row))
    for column in header:  # a colour may be left out here, so a misspelt one must not pass
        if schema.column_named(column) is None:
            checks.one_of(f"field of {field}", column, ("id", *schema.required, "name"))
    header += [name for name in schema.missing(header) if name in COLOURS or not mappings]
    cells = [Row(at, [row.get(column) for column in header]) for at, row in enumerate(mappings, 1)]
    return from_rows(schema, field, header, cells)


def checked_items(schema: Schema[Item], field: str, value: Any) -> tuple[Item, ...]:
    """From None for the official ones, a path, a DataFrame, or a list of items or mappings."""
    if value is None:
        return official(schema)
    if isinstance(value, Checked) and value and type(value[0]) is type(official(schema)[0]):
        return value
    if isinstance(value, str | os.PathLike):
        return Checked(from_file(schema, checks.file_path(field, value)))
    if hasattr(value, "columns") and hasattr(value, "notna"):
        return Checked(_from_frame(schema, field, value))
    return Checked(_from_items(schema, field, checks.one_or_several(field, value, schema.most)))


def cards() -> "pd.DataFrame":
    """The 90 official cards: id, tier, bonus, points and the cost in each colour."""
    return as_frame(CARDS, official(CARDS))


def nobles() -> "pd.DataFrame":
    """The 10 official nobles: id, points and the bonuses needed in each colour."""
    return as_frame(NOBLES, official(NOBLES))


def read_cards(path: checks.PathLike, *, sheet: str | None = None) -> "pd.DataFrame":
    """Cards from a CSV or .xlsx file, with the columns of `cards()` and any `name`."""
    return as_frame(CARDS, from_file(CARDS, checks.file_path("path", path), sheet))


def read_nobles(path: checks.PathLike, *, sheet: str | None = None) -> "pd.DataFrame":
    """Nobles from a CSV or .xlsx file, with the columns of `nobles()` and any `name`."""
    return as_frame(NOBLES, from_file(NOBLES, checks.file_path("path", path), sheet))
