"""A set of rules' cards and tiles, written for a spreadsheet."""

import io
from pathlib import Path

import pandas as pd

from splendor._util import files
from splendor._util.export import csv_pieces
from splendor._util.words import listing, printable
from splendor.errors import InvalidValueError
from splendor.rules._fields import schemas_of
from splendor.rules._rules import Rules, preset

SUFFIXES = (".csv", ".xlsx", ".toml")


def check_deck_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InvalidValueError(f"the deck's file must end in {listing(SUFFIXES)}, not {path}")
    files.require_writable(path)


def as_csv(table: pd.DataFrame) -> bytes:
    return "".join(csv_pieces(table)).encode("utf-8-sig")  # so Excel knows UTF-8


def _as_workbook(table: pd.DataFrame) -> bytes:
    import openpyxl

    book, content = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]:
        sheet.append([printable(cell) if isinstance(cell, str) else cell for cell in row])
    for cell in (cell for row in sheet.iter_rows() for cell in row):
        if isinstance(cell.value, str):
            cell.data_type = "s"  # or a name that starts with = would be a formula
    book.save(content)
    return content.getvalue()


def deck_tables(rules: Rules) -> dict[str, pd.DataFrame]:
    """The cards, and each other kind that is not the official one, by a word for a file's name."""
    return {
        schema.what.lower().replace(" ", "-"): rules.table(field)
        for field, schema in schemas_of(rules).items()
        if field == "cards" or getattr(rules, field) != getattr(preset(rules.preset), field)
    }


def write_deck(rules: Rules, path: Path) -> list[Path]:
    check_deck_path(path)
    if path.suffix.lower() == ".toml":
        rules.save(path)
        return [path]
    encode = as_csv if path.suffix.lower() == ".csv" else _as_workbook
    contents = {
        path if what == "cards" else path.with_stem(f"{path.stem}-{what}"): encode(table)
        for what, table in deck_tables(rules).items()
    }
    for target, content in contents.items():
        with files.replacing(target) as file:
            file.write(content)
    return list(contents)
