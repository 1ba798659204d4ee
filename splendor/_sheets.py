"""From a CSV or .xlsx file to grids of cells, whatever the cells mean."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from splendor import _files
from splendor.errors import FileFormatError

MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 20_000_000
DELIMITERS = ",;\t|"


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


def _split(text: str, delimiter: str) -> Grid:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cell.count("\n") and cell.count(delimiter) > 5 for cell in cells):
                return Grid(None, rows, f"row {number}: a quotation mark is never closed")
            if "".join(cells).strip():
                rows.append(Row(number, list(cells)))
            if len(rows) > MAX_ROWS:
                return Grid(None, rows, f"it has more than {MAX_ROWS:,} rows")
    except csv.Error as error:
        return Grid(None, rows, f"row {number + 1}: {error}")
    return Grid(None, rows)


def _sheet_rows(values: Any, formulas: Any) -> Iterator[Row]:
    window = {"max_row": MAX_ROWS + 1, "max_col": MAX_COLUMNS}
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs record a wrong size
    both = zip(values.iter_rows(**window), formulas.iter_rows(**window), strict=False)
    for number, (saved, written) in enumerate(both, 1):
        cells = [
            UnsavedFormula()
            if cell.value is None and cell.data_type == "n" and source.data_type == "f"
            else cell.value
            for cell, source in zip(saved, written, strict=False)
        ]
        if not all(is_blank(cell) for cell in cells):
            yield Row(number, cells)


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
                Grid(sheet.title, list(_sheet_rows(sheet, formulas[sheet.title])))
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
    content = _files.read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        return _workbook(path, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileFormatError(f"{path} is an .xls or a locked workbook; save it as .xlsx or CSV")
    text = re.sub(r"\Asep=.\n", "\n", _files.decode(path, content))
    return [_split(text, delimiter) for delimiter in DELIMITERS if delimiter in text]
