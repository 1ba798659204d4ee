"""A set of rules' cards and tiles, written for a spreadsheet."""

import io
import os
import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from splendor.decks.components import Piece
from splendor.decks.schemas import Derived
from splendor.errors import InvalidValueError, StorageError
from splendor.rules.fields import schemas_of
from splendor.rules.rules import Rules, preset
from splendor.util import files
from splendor.util.export import csv_pieces, without_controls
from splendor.util.words import listing

_SUFFIXES = (".csv", ".xlsx", ".toml")


def as_csv(table: pd.DataFrame) -> bytes:
    return "".join(csv_pieces(table)).encode("utf-8-sig")  # so Excel knows UTF-8


def _as_workbook(table: pd.DataFrame) -> bytes:
    import openpyxl

    book, content = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]:
        sheet.append([without_controls(cell) if isinstance(cell, str) else cell for cell in row])
    for cell in (cell for row in sheet.iter_rows() for cell in row):
        if isinstance(cell.value, str):
            cell.data_type = "s"  # or a name that starts with = would be a formula
    book.save(content)
    return content.getvalue()


def _written(cell: object, item: Piece) -> object:
    if isinstance(cell, Derived):
        cell = cell.value(item)
        return round(cell, 2) if isinstance(cell, float) else cell
    if isinstance(cell, str) and re.fullmatch("0|-?[1-9][0-9]{0,14}", cell):
        return int(cell)
    return cell if isinstance(cell, int | float | None) else str(cell)


def _table(rules: Rules, field: str) -> pd.DataFrame:
    """With the user's own columns after those that are played."""
    table, deck = rules.table(field), getattr(rules, field)
    own = [deck.own_cells.get(item.id, {}) for item in deck]
    for title in dict.fromkeys(title for cells in own for title in cells):
        column = [_written(cells.get(title), item) for cells, item in zip(own, deck, strict=True)]
        table[f"your {title}" if title in table else title] = pd.Series(column, dtype=object)
    return table


def _kinds(rules: Rules, also: Collection[str] = ()) -> dict[str, str]:
    """By field, a word for a file's name: for the cards, and each kind that is not official."""
    official = preset(rules.preset)
    return {
        field: schema.what.lower().replace(" ", "-")
        for field, schema in schemas_of(rules).items()
        if field in ("cards", *also) or getattr(rules, field) != getattr(official, field)
    }


def deck_tables(rules: Rules) -> dict[str, pd.DataFrame]:
    return {what: _table(rules, field) for field, what in _kinds(rules).items()}


def _beside(path: Path, what: str) -> Path:
    return path if what == "cards" else path.with_stem(f"{path.stem}-{what}")


def check_deck_path(path: Path, rules: Rules | None = None, fields: Collection[str] = ()) -> None:
    """And the paths beside it that the tiles of `rules` take, with any further `fields` of them."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InvalidValueError(f"the deck's file must end in {listing(_SUFFIXES)}, not {path}")
    files.require_writable(path)
    for what in _kinds(rules, fields).values() if rules and path.suffix.lower() != ".toml" else ():
        if (side := _beside(path, what)) != path and os.path.lexists(side):
            raise StorageError(
                f"cannot write {path}: its {what} would replace {side}; choose another name"
            )


def write_deck(rules: Rules, path: Path) -> list[Path]:
    check_deck_path(path, rules)
    if path.suffix.lower() == ".toml":
        rules.save(path)
        return [path]
    encode = as_csv if path.suffix.lower() == ".csv" else _as_workbook
    contents = {_beside(path, what): encode(table) for what, table in deck_tables(rules).items()}
    for target, content in contents.items():
        with files.replacing(target) as file:
            file.write(content)
    return list(contents)
