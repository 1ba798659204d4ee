"""CSV, JSON and .xlsx files as rows of cells, whatever the cells mean."""

import bisect
import csv
import io
import itertools
import json
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from splendor.decks.cells import is_blank, whole
from splendor.errors import FileFormatError
from splendor.util import files
from splendor.util.export import FORMULA

MAX_UNPACKED_BYTES = 20_000_000
MAX_ROWS = 10_000
MAX_COLUMNS = 200
_TOO_LONG = f"it has more than {MAX_ROWS:,} rows"
_TOO_WIDE = f"it has more than {MAX_COLUMNS} columns"
# A filled cell beyond column GR, the 200th. Asking openpyxl would build every cell before it.
_FAR_CELL = re.compile(rb"""\br=["'](?:G[S-Z]|[H-Z][A-Z]|[A-Z]{3})[0-9]+["'][^<>/]*><(?!/)""")
_DELIMITERS = ",;\t|"
_LAST_ROW = 1_048_576  # of any spreadsheet
_END = "\uffff"  # a line added to the text; it is no character, so no file holds it


class Row(NamedTuple):
    number: Any  # as a spreadsheet or a DataFrame shows it
    cells: list[object]


class Worksheet(NamedTuple):
    """A sheet, a list in JSON, or a text split at one delimiter. Empty rows are left out."""

    name: str | None
    rows: list[Row]
    fault: str | None = None  # why it stops early
    hidden: bool = False


@dataclass(frozen=True)
class UnsavedFormula:
    """Stands for a cell whose formula no spreadsheet program has worked out."""

    cell: str

    def __str__(self) -> str:
        return (
            f"cell {self.cell} is a formula with no saved value; open the file in a spreadsheet, "
            "recalculate it and save it"
        )


def _unguarded(cell: str) -> object:
    """Without the apostrophe that tells a spreadsheet that a text is no formula."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _swallows_a_row(cell: str, delimiter: str) -> bool:
    """A stray quotation mark runs on to the next one, taking rows of numbers with it."""
    later_lines = (line.split(delimiter) for line in cell.split("\n")[1:])
    return any(sum(part.strip().isdecimal() for part in line) >= 4 for line in later_lines)


def _split(text: str, delimiter: str) -> Worksheet:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                break
            if any(_END in cell or _swallows_a_row(cell, delimiter) for cell in cells):
                return Worksheet(None, rows, f"row {number}: a quotation mark is never closed")
            if "".join(cells).strip():
                rows.append(Row(number, list(map(_unguarded, cells))))
            if len(rows) > MAX_ROWS:
                return Worksheet(None, rows, _TOO_LONG)
    except csv.Error as error:
        return Worksheet(None, rows, f"row {number + 1}: {error}")
    return Worksheet(None, rows)


def _from_csv(text: str) -> list[Worksheet]:
    """Every way to split it. The caller picks the one with its header."""
    text = re.sub(r"\Asep=.\n", "\n", text)
    return [_split(text, one) for one in [one for one in _DELIMITERS if one in text] or ", "]


def _flat(value: object) -> object:
    """A nested cost reads like a cost that is written in one cell."""
    if not isinstance(value, dict | list):
        return value
    return json.dumps(value, ensure_ascii=False) if value else "-"


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {name!r} appears twice in one object")
    return found


def _is_records(data: object) -> bool:
    return isinstance(data, list) and any(isinstance(one, dict) for one in data)


def _is_record(data: object) -> bool:
    """Whether it is one card, as opposed to a group of them."""
    values = list(data.values()) if isinstance(data, dict) else []
    return not (any(map(_is_records, values)) or all(isinstance(one, dict) for one in values))


def _lists(name: str | None, data: Any) -> Iterator[Worksheet]:
    if isinstance(data, dict) and data and all(map(_is_record, data.values())):
        column = "name" if None in map(whole, data) else "id"
        is_taken = any(column == field.lower() for one in data.values() for field in one)
        data = [{"key" if is_taken else column: label} | one for label, one in data.items()]
    if isinstance(data, dict):
        for inner, value in data.items():
            yield from _lists(inner if name is None else f"{name} {inner}", value)
    elif _is_records(data):
        objects = [one for one in data[:MAX_ROWS] if isinstance(one, dict)]
        header = list(dict.fromkeys(column for one in objects for column in one))
        if len(header) > MAX_COLUMNS:
            yield Worksheet(name, [], _TOO_WIDE)
            return
        rows = [Row(at, [_flat(one.get(k)) for k in header]) for at, one in enumerate(objects, 1)]
        fault = _TOO_LONG if len(data) > MAX_ROWS else "not everything in its list is an object"
        yield Worksheet(name, [Row(0, header), *rows], fault if len(objects) < len(data) else None)


def _from_json(text: str) -> list[Worksheet]:
    """Each list of objects is a sheet, under the name of its key. So are objects keyed by name."""
    try:
        sheets = list(_lists(None, json.loads(text, object_pairs_hook=_object)))
    except (ValueError, RecursionError) as error:
        return [Worksheet(None, [], f"it is not valid JSON: {error}")]
    example = '[{"tier": 1, "bonus": "red", ...}, ...]'
    return sheets or [Worksheet(None, [], f"it holds no list of objects, such as {example}")]


def _unpacked(path: Path, content: bytes) -> dict[str, bytes]:
    """The parts of a workbook, counted as they unpack, since its directory may understate them."""
    parts, left = {}, MAX_UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is packed in an unusual way")  # which zipfile cannot limit
            entry.file_size = 2 * MAX_UNPACKED_BYTES  # or zipfile would stop at the stated size
            with archive.open(entry) as part:
                parts[entry.filename] = part.read(left + 1)
            if (left := left - len(parts[entry.filename])) < 0:
                raise FileFormatError(
                    f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
                )
    return parts


def _cell_rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # which the file may misstate
    gap = None
    for number, cells in enumerate(sheet.iter_rows(max_row=_LAST_ROW, max_col=MAX_COLUMNS), 1):
        if cells is not gap:  # openpyxl gives one tuple for all the rows that the file leaves out
            yield number, cells
        gap = cells


def _spread_merges(xml: bytes, rows: list[Row]) -> None:
    """A merged cell stores its value in its first cell alone, but shows it in all of them."""
    from openpyxl.worksheet.cell_range import CellRange

    numbers = [row.number for row in rows]
    # From the XML, since openpyxl gives merges only in the mode that builds every cell of them.
    merges = re.finditer(rb"""<(?:\w+:)?mergeCell\s+ref=["']([\w:]+)""", xml)
    for merge in itertools.islice(merges, MAX_ROWS):
        left, top, right, bottom = CellRange(merge[1].decode()).bounds
        covered = rows[bisect.bisect_left(numbers, top) : bisect.bisect_right(numbers, bottom)]
        if covered and covered[0].number == top:
            shown = covered[0].cells[left - 1 : right]
            for row in covered:
                row.cells[left - 1 : right] = shown[:1] * len(shown)


def _worksheet(saved: Any, written: Any, xml: bytes, *, uncalculated: bool) -> Worksheet:
    rows, fault, width = [], _TOO_WIDE if _FAR_CELL.search(xml) else None, 0
    for (number, cells), (_, sources) in zip(_cell_rows(saved), _cell_rows(written), strict=True):
        values = [cell.value for cell in cells]
        for at in [at for at, source in enumerate(sources) if source.data_type == "f"]:
            if cells[at].data_type == "n" and values[at] in (None, *[0] * uncalculated):
                values[at] = UnsavedFormula(sources[at].coordinate)
        filled = [at for at, one in enumerate(values, 1) if one is not None and not is_blank(one)]
        if filled and number > MAX_ROWS:
            fault = f"{_TOO_LONG}; move row {number} up, or remove it"
            break
        if filled:
            rows.append(Row(number, values))
            width = max(width, filled[-1])
    rows = [Row(row.number, row.cells[:width]) for row in rows]
    _spread_merges(xml, rows)
    return Worksheet(saved.title, rows, fault, hidden=saved.sheet_state != "visible")


def _from_workbook(parts: dict[str, bytes]) -> list[Worksheet]:
    from openpyxl.reader.excel import ExcelReader

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    saved, written = (ExcelReader(packed, read_only=True, data_only=one) for one in (True, False))
    saved.read()
    written.read()
    xml = {sheet.name: parts.get(link.target, b"") for sheet, link in saved.parser.find_sheets()}
    if sum(map(len, xml.values())) > MAX_UNPACKED_BYTES:
        raise ValueError("several sheets share their cells")
    # A program that cannot calculate saves 0 for each formula, and sets this flag. It is taken from
    # the XML, since openpyxl reports it as set wherever it is absent.
    book = b"".join(part for name, part in parts.items() if name.endswith("workbook.xml"))
    uncalculated = bool(re.search(rb"""fullCalcOnLoad=["'](1|true)""", book))
    return [
        _worksheet(sheet, written.wb[sheet.title], xml[sheet.title], uncalculated=uncalculated)
        for sheet in saved.wb.worksheets
    ]


def read_sheets(path: Path, encoding: str | None) -> list[Worksheet]:
    content = files.read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileFormatError(f"{path} is an .xls or a locked workbook; save it as .xlsx or CSV")
    if not content.startswith(b"PK\x03\x04"):
        text = files.decode(path, content, encoding)
        is_json = path.suffix.lower() == ".json" or re.match(r'\s*(\[\s*\{|\{\s*")', text)
        return _from_json(text) if is_json else _from_csv(text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            return _from_workbook(_unpacked(path, content))
    except FileFormatError:
        raise
    except Exception as error:  # a damaged archive raises almost anything
        raise FileFormatError(
            f"{path} is not a readable .xlsx workbook ({error}); save it as .xlsx or CSV"
        ) from None
