"""Finding the cards or nobles in a file: its format, its sheets and their tables."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from splendor._util import checks, files
from splendor._util.words import listing
from splendor.decks._drafts import drafts_in, reads_as_item
from splendor.decks._grids import Grid, from_csv, from_json
from splendor.decks._headers import Section, sections
from splendor.decks._tables import Table, label_in, lone_text
from splendor.decks._words import Words
from splendor.decks._workbooks import from_workbook
from splendor.decks.gems import Theme
from splendor.decks.schemas import Draft, Item, Schema
from splendor.errors import FileFormatError, InvalidValueError


class Options(NamedTuple):
    words: Words
    sheets: Sequence[str]  # if empty, they are found
    encoding: str | None


def checked_options(
    schema: Schema[Item], theme: Theme, sheet: object, names: object, encoding: object
) -> Options:
    if encoding is not None:
        try:
            "".encode(encoding)  # type: ignore[arg-type]
        except (LookupError, TypeError, ValueError):
            raise InvalidValueError(
                f"unknown encoding {checks.show(encoding)}; give one such as 'utf-8' or 'cp1251'"
            ) from None
    sheets = [] if sheet is None else [str(one) for one in checks.at_least_one("sheet", sheet)]
    return Options(
        Words(names, schema.columns, theme), sheets, None if encoding is None else str(encoding)
    )


def _grids(path: Path, encoding: str | None) -> list[Grid]:
    content = files.read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        return from_workbook(path, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileFormatError(f"{path} is an .xls or a locked workbook; save it as .xlsx or CSV")
    text = files.decode(path, content, encoding)
    is_json = path.suffix.lower() == ".json" or re.match(r'\s*(\[\s*\{|\{\s*")', text)
    return from_json(text) if is_json else from_csv(text)


class _Sheet:
    """The tables of one grid."""

    def __init__(self, schema: Schema[Item], path: Path, grid: Grid, words: Words) -> None:
        self.grid, self.words = grid, words
        self.source = str(path) if grid.sheet is None else f"{path}, sheet {grid.sheet!r}"
        self.own_label = label_in(grid.sheet, words)
        self.sections: list[Section] = sections(grid.rows, words)
        self.tables: list[Table] = []
        label = self.own_label or label_in(path.stem, words)
        for header, rows, above in self.sections:
            titles = [label_in(lone_text(row), words) for row in above]
            label = next(filter(None, reversed(titles)), label)
            self.tables.append(Table(schema, self.source, header, rows, label, words))
            label = self.tables[-1].label

    @property
    def rank(self) -> tuple[int, int]:
        return min((table.header.rank for table in self.tables), default=(99, 0))

    def tables_of(self, schema: Schema[Item]) -> list[Table]:
        return [table for table in self.tables if table.entries_of(schema)]

    def holds(self, schema: Schema[Item]) -> bool:
        return any(not table.missing(schema) for table in self.tables_of(schema))

    def tiers(self, schema: Schema[Item]) -> set[int | None]:
        entries = [entry for table in self.tables for entry in table.entries_of(schema)]
        return {self.words.tier(entry.cells.cells.get("tier")) for entry in entries}

    def _check(self, schema: Schema[Item]) -> None:
        if self.grid.fault or not self.grid.rows:
            raise InvalidValueError(f"{self.source}: {self.grid.fault or 'it holds no table'}")
        first = self.sections[0] if self.sections else None
        if first is None or (len(first.header.headings) < 3 and self._starts_with_data(first)):
            raise InvalidValueError(
                f"{self.source}: it has no header row, so its columns could be in any order; add "
                f"a first row that names them, such as {','.join(schema.required)}"
            )
        for row in first.above:
            if reads_as_item(schema, Table(schema, "", first.header, [row], None, self.words)):
                raise InvalidValueError(
                    f"{self.source}, row {row.number}: it is above the header, but reads as one "
                    f"of the {schema.what}; move it below, or remove it"
                )

    @staticmethod
    def _starts_with_data(section: Section) -> bool:
        cells = [str(cell).strip() for cell in section.header.cells if cell]
        return any(map(str.isdecimal, cells)) or (
            len(cells) == 1 and "cost" not in section.header.columns
        )

    def drafts(self, schema: Schema[Item]) -> list[Draft[Item]]:
        self._check(schema)
        tables = self.tables_of(schema)
        return [draft for table in tables or self.tables[:1] for draft in drafts_in(schema, table)]


def _warn_of_others(schema: Schema[Item], chosen: list[_Sheet], others: list[_Sheet]) -> None:
    """A sheet that may be a part of the deck is not passed over in silence."""
    tiers = {tier for sheet in chosen for tier in sheet.tiers(schema)}
    for sheet in others:
        is_lacking = isinstance(sheet.own_label, int) and sheet.own_label not in tiers
        is_near = any(len(table.missing(schema)) <= 2 for table in sheet.tables_of(schema))
        if sheet.grid.hidden:
            if sheet.holds(schema) and not sheet.tiers(schema) <= tiers:
                warnings.warn(f"{sheet.source} is hidden, so it is left out", stacklevel=2)
        elif is_lacking and sheet.grid.rows and "tier" in schema.required:
            sheet.drafts(schema)  # which says what is wrong with it
        elif is_near:
            missing = listing(map(repr, sheet.tables_of(schema)[0].missing(schema)))
            fault = f"it has no column {missing if missing != 'none' else repr('points')}"
            warnings.warn(f"{sheet.source} is left out, since {fault}", stacklevel=2)


def _find_sheets(schema: Schema[Item], path: Path, sheets: list[_Sheet]) -> list[_Sheet]:
    visible = [sheet for sheet in sheets if not sheet.grid.hidden]
    found = [sheet for sheet in visible if sheet.holds(schema)]
    found = [
        sheet
        for sheet in found
        if sheet.own_label == "noble" or any("points" in one.columns for one in sheet.tables)
    ] or found
    if not found:
        likeliest = min(
            visible, key=lambda one: (not one.tables_of(schema), one.rank), default=None
        )
        hidden = [sheet for sheet in sheets if sheet.grid.hidden and sheet.holds(schema)]
        if hidden and not (likeliest and likeliest.tables_of(schema)):
            raise InvalidValueError(
                f"{hidden[0].source} holds {schema.what} but is hidden; unhide it, or choose it "
                f"with sheet={hidden[0].grid.sheet!r}"
            )
        return [likeliest or _Sheet(schema, path, Grid(None, []), Words())]
    tiers = [tier for sheet in found for tier in sheet.tiers(schema)]
    if len(found) > 1 and (len(set(tiers)) < len(tiers) or "tier" not in schema.required):
        names = [sheet.grid.sheet for sheet in found]
        rule = "cards" if "tier" in schema.required else "noble_tiles"
        raise InvalidValueError(
            f"{path}: the sheets {listing(map(repr, names), 'and')} each hold {schema.what}; "
            f'choose one with sheet={names[0]!r} (--set "{rule}.sheet={names[0]}"), or join '
            f"them with sheet={names!r}"
        )
    _warn_of_others(schema, found, [sheet for sheet in sheets if sheet not in found])
    return found


def drafts_in_file(schema: Schema[Item], path: Path, options: Options) -> list[Draft[Item]]:
    grids = _grids(path, options.encoding)
    named = {grid.sheet: grid for grid in grids if grid.sheet is not None}
    if absent := [name for name in options.sheets if name not in named]:
        present = listing(map(repr, named), "and")
        raise InvalidValueError(f"{path} has no sheet {absent[0]!r}; it has {present}")
    wanted = [named[name] for name in dict.fromkeys(options.sheets)]
    sheets = [_Sheet(schema, path, grid, options.words) for grid in wanted or grids]
    if not wanted:
        is_text = sheets and not named
        sheets = (
            [min(sheets, key=lambda one: one.rank)]
            if is_text
            else _find_sheets(schema, path, sheets)
        )
    drafts = [draft for sheet in sheets for draft in sheet.drafts(schema)]
    if len(drafts) < schema.fewest:
        raise InvalidValueError(f"{path}: it holds no {schema.what}")
    return drafts
