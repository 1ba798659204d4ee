"""From a CSV or .xlsx file to grids of cells, whatever the cells mean."""

import bisect
import csv
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from splendor._util import files
from splendor.errors import FileFormatError

MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 20_000_000
DELIMITERS = ",;\t|"
_END = "\uffff"  # a line added to the text; it is no character, so no file holds it


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[object]


class Grid(NamedTuple):
    """One sheet of a workbook, or a text file split at one delimiter. Empty rows are left out."""

    sheet: str | None
    rows: list[Row]
    fault: str | None = None  # why it stops early


class UnsavedFormula:
    """Stands for a cell whose formula no spreadsheet program has worked out."""

    def __repr__(self) -> str:
        return "a formula with no saved value (open the file in a spreadsheet and save it)"


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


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
                return Grid(None, rows, f"it has more than {MAX_ROWS:,} rows")
    except csv.Error as error:
        return Grid(None, rows, f"row {number + 1}: {error}")
    return Grid(None, rows)


def _spread_merged_cells(sheet: Any, rows: list[Row]) -> list[Row]:
    """A merged cell stores its value in its first cell alone, but shows it in all of them."""
    from openpyxl.utils import range_boundaries

    # openpyxl gives merges only when it loads every cell, which a huge merge would never finish.
    with sheet._get_source() as source:
        merges = re.findall(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"', source.read())
    numbers = [row.number for row in rows]
    for merge in merges[:MAX_ROWS]:
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(merge.decode()))
        covered = rows[bisect.bisect_left(numbers, top) : bisect.bisect_right(numbers, bottom)]
        if covered and covered[0].number == top and left <= MAX_COLUMNS:
            width = min(right, MAX_COLUMNS) - left + 1
            for row in covered:
                row.cells[left - 1 : left - 1 + width] = [covered[0].cells[left - 1]] * width
    return rows


def _sheet_rows(values: Any, formulas: Any) -> list[Row]:
    window = {"max_row": MAX_ROWS + 1, "max_col": MAX_COLUMNS}
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs record a wrong size
    both = zip(values.iter_rows(**window), formulas.iter_rows(**window), strict=False)
    rows = []
    for number, (saved, written) in enumerate(both, 1):
        cells = [
            UnsavedFormula()
            if cell.value is None and cell.data_type == "n" and source.data_type == "f"
            else cell.value
            for cell, source in zip(saved, written, strict=False)
        ]
        if not all(is_blank(cell) for cell in cells):
            rows.append(Row(number, cells))
    return _spread_merged_cells(values, rows)


def _workbook(path: Path, content: bytes) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise FileFormatError(
                    f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
                )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
                for data_only in (True, False)
            )
            grids = [
                Grid(sheet.title, _sheet_rows(sheet, formulas[sheet.title]))
                for sheet in values.worksheets
            ]
    except FileFormatError:
        raise
    except Exception as error:  # a damaged archive raises almost anything
        raise FileFormatError(f"{path} is not a readable .xlsx workbook: {error}") from None
    too_long = f"it has more than {MAX_ROWS:,} rows"
    return [
        grid._replace(fault=too_long) if grid.rows and grid.rows[-1].number > MAX_ROWS else grid
        for grid in grids
    ]


def read_grids(path: Path) -> list[Grid]:
    """Every way to see the file as a table. The caller picks the one with its header."""
    content = files.read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        return _workbook(path, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileFormatError(f"{path} is an .xls or a locked workbook; save it as .xlsx or CSV")
    text = re.sub(r"\Asep=.\n", "\n", files.decode(path, content))
    return [_split(text, delimiter) for delimiter in DELIMITERS if delimiter in text]
