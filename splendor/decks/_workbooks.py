"""From an .xlsx workbook to grids of cells."""

import bisect
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from splendor.decks._grids import MAX_COLUMNS, MAX_ROWS, TOO_LONG, Grid, Row
from splendor.decks._words import is_blank
from splendor.decks.schemas import UnsavedFormula
from splendor.errors import FileFormatError

MAX_UNPACKED_BYTES = 20_000_000


def _parser(sheet: Any, source: Any, *, data_only: bool) -> Any:
    """It gives only the cells that exist, where openpyxl's public readers fill in every gap."""
    from openpyxl.worksheet._reader import WorkSheetParser

    dates = sheet.parent._date_formats
    return WorkSheetParser(source, sheet._shared_strings, data_only, date_formats=dates)


def _cells(parser: Any) -> Iterator[dict[str, Any]]:
    return (cell for _, row in parser.parse() for cell in row)


def _spread(merges: Any, rows: list[Row]) -> None:
    """A merged cell stores its value in its first cell alone, but shows it in all of them."""
    numbers = [row.number for row in rows]
    for merge in merges.mergeCell[:MAX_ROWS] if merges else ():
        left, top, right, bottom = merge.bounds
        covered = rows[bisect.bisect_left(numbers, top) : bisect.bisect_right(numbers, bottom)]
        if covered and covered[0].number == top:
            shown = covered[0].cells[left - 1 : right]
            for row in covered:
                row.cells[left - 1 : right] = shown[:1] * len(shown)


def _grid(sheet: Any, *, uncalculated: bool) -> Grid:
    from openpyxl.utils import get_column_letter

    found: dict[int, dict[int, object]] = {}
    fault = None
    with sheet._get_source() as first, sheet._get_source() as second:
        saved, written = (
            _parser(sheet, first, data_only=True),
            _parser(sheet, second, data_only=False),
        )
        for cell, source in zip(_cells(saved), _cells(written), strict=True):
            value, row, column = cell["value"], cell["row"], cell["column"]
            is_unsaved = value is None or (uncalculated and value == 0)
            if source["data_type"] == "f" and cell["data_type"] == "n" and is_unsaved:
                value = UnsavedFormula(f"{get_column_letter(column)}{row}")
            if is_blank(value):
                continue
            if row > MAX_ROWS:
                fault = f"{TOO_LONG}; move row {row} up, or remove it"
                break
            if column <= MAX_COLUMNS:
                found.setdefault(row, {})[column] = value
    columns = range(1, 1 + max(map(max, found.values()), default=0))
    rows = [Row(number, list(map(found[number].get, columns))) for number in sorted(found)]
    _spread(saved.merged_cells, rows)
    return Grid(sheet.title, rows, fault, hidden=sheet.sheet_state != "visible")


def _is_uncalculated(archive: zipfile.ZipFile) -> bool:
    """A program that cannot calculate saves 0 for each formula, and asks for this on loading."""
    # From the XML, since openpyxl reports the flag as set wherever it is absent.
    parts = [name for name in archive.namelist() if name.endswith("workbook.xml")]
    return any(re.search(rb"""fullCalcOnLoad=["'](1|true)""", archive.read(one)) for one in parts)


def from_workbook(path: Path, content: bytes) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise FileFormatError(
                    f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
                )
            uncalculated = _is_uncalculated(archive)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
            return [_grid(sheet, uncalculated=uncalculated) for sheet in book.worksheets]
    except FileFormatError:
        raise
    except Exception as error:  # a damaged archive raises almost anything
        raise FileFormatError(
            f"{path} is not a readable .xlsx workbook ({error}); save it as .xlsx or CSV"
        ) from None
