"""Grids of cells, whatever the cells mean, and how CSV and JSON text become them."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

MAX_ROWS = 10_000
MAX_COLUMNS = 200
TOO_LONG = f"it has more than {MAX_ROWS:,} rows"
DELIMITERS = ",;\t|"
_END = "\uffff"  # a line added to the text; it is no character, so no file holds it


class Row(NamedTuple):
    number: Any  # as a spreadsheet or a DataFrame shows it
    cells: list[object]


class Grid(NamedTuple):
    """A sheet, a list in JSON, or a text split at one delimiter. Empty rows are left out."""

    sheet: str | None
    rows: list[Row]
    fault: str | None = None  # why it stops early
    hidden: bool = False


def _swallows_a_row(cell: str, delimiter: str) -> bool:
    """A stray quotation mark runs on to the next one, taking rows of numbers with it."""
    later_lines = (line.split(delimiter) for line in cell.split("\n")[1:])
    return any(sum(part.strip().isdecimal() for part in line) >= 4 for line in later_lines)


def _split(text: str, delimiter: str) -> Grid:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                break
            if any(_END in cell or _swallows_a_row(cell, delimiter) for cell in cells):
                return Grid(None, rows, f"row {number}: a quotation mark is never closed")
            if "".join(cells).strip():
                rows.append(Row(number, list(cells)))
            if len(rows) > MAX_ROWS:
                return Grid(None, rows, TOO_LONG)
    except csv.Error as error:
        return Grid(None, rows, f"row {number + 1}: {error}")
    return Grid(None, rows)


def from_csv(text: str) -> list[Grid]:
    """Every way to split it. The caller picks the one with its header."""
    text = re.sub(r"\Asep=.\n", "\n", text)
    return [_split(text, one) for one in [one for one in DELIMITERS if one in text] or ", "]


def _flat(value: object) -> object:
    """A nested cost reads like a cost that is written in one cell."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def _lists(name: str | None, data: object) -> Iterator[Grid]:
    if isinstance(data, dict):
        for inner, value in data.items():
            yield from _lists(inner if name is None else f"{name} {inner}", value)
    elif isinstance(data, list) and any(isinstance(one, dict) for one in data):
        objects = [one for one in data[:MAX_ROWS] if isinstance(one, dict)]
        header = list(dict.fromkeys(column for one in objects for column in one))[:MAX_COLUMNS]
        rows = [Row(at, [_flat(one.get(k)) for k in header]) for at, one in enumerate(objects, 1)]
        fault = TOO_LONG if len(data) > MAX_ROWS else "not everything in its list is an object"
        yield Grid(name, [Row(0, header), *rows], fault if len(objects) < len(data) else None)


def from_json(text: str) -> list[Grid]:
    """Each list of objects is a sheet, under the name of its key."""
    try:
        grids = list(_lists(None, json.loads(text)))
    except (ValueError, RecursionError) as error:
        return [Grid(None, [], f"it is not valid JSON: {error}")]
    example = '[{"tier": 1, "bonus": "red", ...}, ...]'
    return grids or [Grid(None, [], f"it holds no list of objects, such as {example}")]
