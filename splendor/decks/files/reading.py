"""Finding one kind of card or tile in a file, a DataFrame or a mapping."""

import contextlib
import json
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splendor.decks.cells import Cells, is_blank, key, whole
from splendor.decks.files.headers import Header, sections
from splendor.decks.files.rows import drafts_in
from splendor.decks.files.sheets import Row, Worksheet, read_sheets
from splendor.decks.files.tables import Table, lone_text
from splendor.decks.files.words import NOBLE, Heading, Vocabulary, kind_in_title
from splendor.decks.schemas import NOBLE_POINTS, Draft
from splendor.errors import FileFormatError, InvalidValueError
from splendor.util import checks
from splendor.util.words import listing

if TYPE_CHECKING:
    import pandas as pd


class _SheetTables:
    """The tables of one sheet, as they are read for one schema."""

    def __init__(self, path: Path, sheet: Worksheet, words: Vocabulary) -> None:
        schema = words.schema
        self.schema, self.sheet, self.words = schema, sheet, words
        self.source = str(path) if sheet.name is None else f"{path}, sheet {sheet.name!r}"
        self.label, self.kind = words.label(sheet.name), kind_in_title(sheet.name)
        self.sections = sections(sheet.rows, words)
        self.tables: list[Table] = []
        label = self.label or words.label(path.stem)
        for header, rows, above in self.sections:
            titles = [words.label(lone_text(row)) for row in above]
            label = next(filter(None, reversed(titles)), label)
            self.tables.append(Table(self.source, header, rows, label, words))
            label = self.tables[-1].label
        self.rank = min((table.header.rank for table in self.tables), default=(99, 0))
        self.own = [table for table in self.tables if table.own]
        self.lines = [line for table in self.own for line in table.own]
        self.tiers = {words.tier(line.get("tier")) for line in self.lines}
        self.is_mixed = any(len(table.own) < len(table.lines) for table in self.tables)
        self.has_points = any("points" in table.columns for table in self.own)
        self.holds = any(not table.missing for table in self.own)

    @property
    def is_named(self) -> bool:
        """Whether its name or its rows say that it holds this kind of tile."""
        if self.schema.shares_tables:
            return self.label == NOBLE or any(line.says_noble for line in self.lines)
        return self.kind == self.schema.what

    def is_like(self, deck: "_SheetTables") -> bool:
        """Whether it may be a part of the deck with a slip in its header."""
        if not self.sheet.rows or (self.label == NOBLE and not self.lines):
            return False
        last = self.sheet.rows[-1].cells
        is_numbers = sum(whole(cell) is not None for cell in last) > 4
        goes_on = is_numbers and len(last) == len(deck.sheet.rows[-1].cells)
        return (
            (isinstance(self.label, int) if "tier" in self.schema.required else self.is_named)
            or any(len(t.missing) < 3 or {"bonus", "points"} <= {*t.columns} for t in self.own)
            or (goes_on and not any(table.header.gives_costs for table in self.tables))
        )

    def drafts(self) -> list[Draft[Any]]:
        schema, first = self.schema, next(iter(self.sections), None)
        if self.sheet.fault or not self.sheet.rows:
            raise InvalidValueError(f"{self.source}: {self.sheet.fault or 'it holds no table'}")
        cells = [cell for cell in first.header.cells if not is_blank(cell)] if first else []
        is_data = any(whole(cell) is not None for cell in cells) or len(cells) == 1
        if not first or (is_data and len(first.header.headings) < 3 and not self.holds):
            raise InvalidValueError(
                f"{self.source}: it has no header row, so its columns could be in any order; add "
                f"a first row that names them, such as {','.join(schema.required)}"
            )
        for row in first.above:
            stray = None
            with contextlib.suppress(InvalidValueError):
                stray = drafts_in(Table("", first.header, [row], None, self.words))
            if stray:
                raise InvalidValueError(
                    f"{self.source}, row {row.number}: it is above the header, but reads as one "
                    f"of the {schema.what}; move it below, or remove it"
                )
        return [draft for table in self.own or self.tables[:1] for draft in drafts_in(table)]


def _choice(field: str, sheets: Sequence[_SheetTables]) -> str:
    names = [one.sheet.name for one in sheets]
    value, text = (names, json.dumps(names, ensure_ascii=False)) if names[1:] else names * 2
    return f"sheet={value!r} (--set {shlex.quote(f'{field}.sheet={text}')})"


def _deck(field: str, sheets: list[_SheetTables]) -> list[Draft[Any]]:
    """From the sheets that hold it. None that may belong to it is passed over."""
    what, is_cards = sheets[0].schema.what, "tier" in sheets[0].schema.required
    sheets = [one for one in sheets if one.kind in (None, what)] or sheets
    visible = [one for one in sheets if not one.sheet.hidden]
    visible = [one for one in visible if what != "cards" and one.is_named] or visible
    found = [one for one in visible if one.holds]
    # A sheet of statistics has colours too, but no points.
    found = [one for one in found if one.has_points] or found
    tiers = [tier for one in found for tier in one.tiers]
    if len(found) > 1 and (len(set(tiers)) < len(tiers) or not is_cards):
        raise InvalidValueError(
            f"{found[0].source}: it holds {what}, and so does the sheet {found[1].sheet.name!r}; "
            f"choose one, as in {_choice(field, found[:1])}, or join them in a list"
        )
    for one in sheets:
        if one.sheet.hidden and one.holds and (not found or (is_cards and one.tiers - {*tiers})):
            raise InvalidValueError(
                f"{one.source} holds {what} but is hidden; play it with "
                f"{_choice(field, [*found, one])}, or list only the sheets to play"
            )
    if not found:
        return min(visible or sheets, key=lambda one: (not one.own, one.rank)).drafts()
    try:
        for one in visible:
            if not one.holds and one.is_like(found[0]):
                one.drafts()  # which says what is wrong with it
    except InvalidValueError as error:
        advice = "If that sheet is no part of the deck, hide it, or list the others in `sheet`"
        raise InvalidValueError(f"{error}. {advice}") from None
    return [draft for one in found for draft in one.drafts()]


class CardFile:
    """A file that is opened once, and may hold several kinds of card or tile."""

    def __init__(self, path: Path, chosen: Sequence[str], encoding: str | None) -> None:
        """`chosen` are the names of the sheets to read. If there are none, they are found."""
        self.path, self._chosen = path, chosen
        self._sheets = read_sheets(path, encoding) or [Worksheet(None, [])]
        names = [sheet.name for sheet in self._sheets if sheet.name is not None]
        if absent := [name for name in chosen if name not in names]:
            present = listing(map(repr, names), "and")
            raise FileFormatError(f"{path} has no sheet {absent[0]!r}; it has {present}")

    def _read_with(self, words: Vocabulary) -> list[_SheetTables]:
        found = [_SheetTables(self.path, sheet, words) for sheet in self._sheets]
        # Those of a text are the ways to split it, of which one finds its header.
        return [min(found, key=lambda one: one.rank)] if self._sheets[0].name is None else found

    def drafts(self, field: str, words: Vocabulary) -> list[Draft[Any]]:
        sheets = self._read_with(words)
        by_name = {one.sheet.name: one for one in sheets}
        chosen = [one for name in dict.fromkeys(self._chosen) for one in by_name[name].drafts()]
        drafts = chosen if self._chosen else _deck(field, sheets)
        if len(drafts) < words.schema.fewest:
            raise InvalidValueError(f"{self.path}: it holds no {words.schema.what}")
        return drafts

    def drafts_beside(self, field: str, words: Vocabulary) -> list[Draft[Any]]:
        """Any of another kind that a file of cards also holds."""
        what, sheets = words.schema.what, self._read_with(words)
        visible = [one for one in sheets if one.sheet.rows[1:] and not one.sheet.hidden]
        used = [one for one in sheets if one.sheet.name in self._chosen] or visible
        titled = [one for one in visible if one.is_named and not one.is_mixed]
        named = [one for one in used if one.is_named and one.is_mixed and one.lines] + titled
        others = [one for one in used if words.schema.shares_tables and not one.kind]
        others = [one for one in others if any(len(table.missing) < 3 for table in one.own)]
        others = [one for one in others if one not in named and (one.has_points or not named)]
        drafts = [draft for one in named + others for draft in one.drafts()]
        is_sure = all(one.has_points for one in others) and (
            not others or all(draft.item.points == NOBLE_POINTS for draft in drafts)
        )
        if not is_sure or sum(not one.is_mixed for one in named + others) > 1:
            flag = "--nobles " if field == "noble_tiles" else f"--set {field}="
            raise InvalidValueError(
                f"{(named + others)[-1].source}: it has rows with no tier or bonus, which are no "
                f"cards. If they are the {what}, add {field}={str(self.path)!r} "
                f"({flag}{shlex.quote(str(self.path))}); if not, remove them"
            )
        return drafts


def drafts_in_frame(
    field: str, frame: "pd.DataFrame", words: Vocabulary, *, beside: bool = False
) -> list[Draft[Any]]:
    """`beside` asks for any nobles among a table of cards."""
    most = words.schema.most
    if not beside and len(frame) > 10 * most:
        raise InvalidValueError(f"{field} has {len(frame):,} rows; the limit is {most}")
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [Row(number, row) for number, row in zip(frame.index, cells, strict=True)]
    table = Table(field, Header(list(frame.columns), words), rows, None, words)
    return [] if beside and not any(line.is_noble for line in table.own) else drafts_in(table)


def draft_of(
    field: str, number: int, written: Mapping[Any, object], words: Vocabulary
) -> Draft[Any]:
    schema = words.schema
    row = Cells(f"{field}, row {number}", {})
    fields = ("id", *schema.columns, "name")
    for column, cell in written.items():
        # A colour may be left out here, so a misspelt one must not pass.
        heading = words.heading(column)
        if heading and key(column) == "power" and whole(cell) is None:  # no count of Marvel's stone
            heading = Heading("power")
        if heading is None or heading.rank > 0 or heading.field not in (*fields, "gold"):
            name = checks.one_of(f"field of {field}", column, fields)
        elif (name := heading.field) in row.cells:
            raise row.error(name, "it is given twice")
        row.cells[name] = words.meaning(cell) if name in ("bonus", "discard") else cell
    row.cells["power"] = words.power(row.get("power"))
    return Draft(field, number, schema.build(row), {})
