"""From a table's rows to checked cards or nobles, with a warning for what is passed over."""

import contextlib
import dataclasses
import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from splendor._util import checks
from splendor._util.words import listing
from splendor.decks import _costs
from splendor.decks._advice import advice, as_argument, is_several_gems
from splendor.decks._summaries import check_summaries
from splendor.decks._tables import Entry, Table
from splendor.decks._words import (
    BLUE_OR_BLACK,
    IGNORE,
    as_number,
    is_blank,
    is_nothing,
    key,
    settle,
    tidy,
    whole,
    words_of,
)
from splendor.decks.components import gems_of
from splendor.decks.gems import COLOURS, KINDS, DuelGems, kind_named
from splendor.decks.schemas import NO_ID, Cells, Draft, Item, Schema, UnsavedFormula
from splendor.errors import InvalidValueError

Meaning = TypeVar("Meaning")

_RULE_WORDS = (
    "abilit|power|effect|special|action|skill|perk|rule|trigger|crown|pearl|wild|joker|privilege"
    "|cost|price|requir|discount|bonus|reward|point|copies"
)
_MARKS = ("1", "x", "true", "yes", "y", "✓", "✔")
_NO_EFFECT = ("0", "none", "no", "false", "n/a")


def _check_header(schema: Schema[Item], table: Table) -> None:
    cells = table.header.cells
    if "bonus" not in schema.required and table.entries and not table.entries_of(schema):
        raise InvalidValueError(
            f"{table.source}: its rows have tiers or bonuses, so it holds no nobles; read it as "
            "cards, or write 'noble' as the tier of each noble"
        )
    for field, first, second in table.header.clashes:
        if field in ("id", "name", *schema.columns) or (
            field == "cost" and table.header.has_cost_text
        ):
            both = f"{tidy(cells[first])!r} and {tidy(cells[second])!r}"
            other = as_argument({**table.words.names, tidy(cells[second]): IGNORE})
            way_out = "rename one" if key(cells[first]) == key(cells[second]) else f"add {other}"
            raise InvalidValueError(
                f"{table.source}: columns {both} both stand for {field!r}; keep one, or {way_out}"
            )
    if missing := table.missing(schema):
        found = [checks.show(cell) for cell in cells if not is_blank(cell)][:20]
        way_out = advice(schema, table) or "; add a column, or rename one"
        if "tier" in missing and "'tier'" not in way_out:
            way_out += ". A sheet or file that holds one tier may instead be named as in 'tier 1'"
        absent, needed = (map(table.words.theme.word, one) for one in (missing, schema.required))
        raise InvalidValueError(
            f"{table.source}: no column {listing(map(repr, absent))}; {schema.what} need "
            f"{listing(needed, 'and')}, and it has {listing(found, 'and')}{way_out}"
        )


class _Reader(Generic[Item]):
    """Puts one table's rows into our words."""

    def __init__(self, schema: Schema[Item], table: Table) -> None:
        self.schema: Schema[Item] = schema
        self.table, self.words = table, table.words
        self.entries = table.entries_of(schema)
        self.is_cards = "bonus" in schema.required
        self.beside_b = self._colours_beside_b()
        ids = [tidy(one) for one in self._column("id") if not is_nothing(one)]
        self.has_text_ids = not any(
            re.fullmatch(r"[-+']?[\d.,]+(e\+?\d+)?", one, re.I) for one in ids
        )
        self.has_points = self.is_cards or not all(map(is_nothing, self._column("points")))
        self.tokens = (*KINDS, *(kind for kind in DuelGems._fields if kind in schema.optional))

    def _column(self, field: str) -> list[object]:
        return [entry.cells.cells.get(field) for entry in self.entries]

    def _colours_beside_b(self) -> set[str | None]:
        """Those that are written as briefly as `b`, anywhere in the table."""
        used = [word for cell in self.table.header.cells for word in words_of(tidy(cell))]
        used += [word for cell in self._column("bonus") for word in words_of(tidy(cell))]
        costs = [entry.cells.cells.get("cost") for entry in self.table.entries]
        used += [word for cell in costs for word in _costs.words_in(cell, self.words)]
        return {self.words.colour(word) for word in set(used) if len(word) <= 3}

    def _token(self, word: str) -> str:
        heading = self.words.heading(word)
        if heading and heading.field in self.tokens and heading.field not in KINDS:
            return heading.field
        return self._colour(word, KINDS)

    def _colour(self, word: object, allowed: Sequence[str]) -> str:
        colour = settle(self.words.colour(word) or tidy(word), self.beside_b)
        if colour == BLUE_OR_BLACK:
            raise InvalidValueError(f"{tidy(word)!r} could be blue or black")
        if colour not in allowed and self.words.theme.changes:
            checks.one_of("colour", colour, map(self.words.theme.word, COLOURS))
        return colour if colour in allowed else kind_named(colour, gold=False)

    def _bonus(self, cell: object) -> object:
        if not self.schema.shares_tables and self.words.is_colourless(cell):
            return self.words.meaning(cell)  # which its schema checks
        if not self.words.colour(cell) and is_several_gems(cell, self.words):
            raise InvalidValueError(
                f"unknown colour {checks.show(cell)}; a card has one bonus, so give one colour"
            )
        return self._colour(cell, COLOURS)

    def _cost(self, cell: object) -> Counter[str]:
        return _costs.parse(cell, self.table.header.order, self.words, self._token)

    def _tier(self, cell: object) -> int:
        return self.words.tier(cell) or checks.whole_number("it", as_number(cell), 1, 3)

    def _translated(self, row: Cells, column: str, meaning: Callable[[object], Meaning]) -> Meaning:
        try:
            return meaning(row.cells[column])
        except InvalidValueError as error:
            raise row.error(column, f"{error}{advice(self.schema, self.table)}") from None

    def _marked_bonus(self, entry: Entry) -> str:
        marked = self.table.marked(entry)
        if len(marked) != 1 or key(entry.cell(self.table.header.marks[marked[0]])) not in _MARKS:
            raise entry.cells.error("bonus", "a card has one bonus, so mark one colour with 1 or x")
        return marked[0]

    def _check_shape(self, entry: Entry) -> None:
        table: Table = self.table
        row, cells = entry.cells, entry.row.cells
        if not all(is_blank(cell) for cell in cells[len(table.header.cells) :]):
            raise InvalidValueError(
                f"{row.place}: it has more cells than the header has columns; give each column a "
                "heading, and put any text with commas in quotation marks"
            )
        for field, at in [*table.columns.items(), *table.header.marks.items()]:
            if isinstance(entry.cell(at), UnsavedFormula):
                raise row.error(field, entry.cell(at))
        for field in (*self.schema.required, *["cost"] * table.header.has_cost_text):
            if table.columns.get(field, -1) >= len(cells):
                raise row.error(field, "the row stops before it; is the file cut short?")
        has_no_cost = all(is_blank(row.cells.get(field)) for field in (*COLOURS, "cost"))
        if has_no_cost and self.schema.shares_tables and (entry.is_noble or entry.filled):
            raise InvalidValueError(
                f"{row.place}: it gives no gems; remove the row, or write 0 if it needs none"
            )

    def item(self, entry: Entry) -> Item:
        self._check_shape(entry)
        row = Cells(entry.cells.place, entry.cells.cells)
        cells = row.cells
        if self.has_text_ids:
            cells.pop("id", None)
        if not self.has_points:
            cells.pop("points", None)
        if self.is_cards:
            if not is_nothing(cells["tier"]):
                cells["tier"] = self._translated(row, "tier", self._tier)
            if "bonus" not in cells:
                cells["bonus"] = self._marked_bonus(entry)
            elif not is_nothing(cells["bonus"]):
                cells["bonus"] = self._translated(row, "bonus", self._bonus)
        for field in self.words.special:
            if field == "discard" and row.has(field):
                cells[field] = self._translated(row, field, self._bonus)
            elif field in ("kind", "power", "ability"):
                cells[field] = self.words.meaning(cells.get(field))
        if self.table.header.has_cost_text:
            cells |= dict.fromkeys(COLOURS, 0) | self._translated(row, "cost", self._cost)
        return self.schema.build(row)

    def repeats_the_cost(self, at: int) -> bool:
        """Whether a column only says again what the five colours say."""
        with contextlib.suppress(InvalidValueError):
            for entry in self.entries:
                gems, cell = entry.cells.gems(), entry.cell(at)
                if whole(cell) != sum(gems) and self._cost(cell) != Counter(gems._asdict()):
                    return False
            return True
        return False


def _warn_of_copies(table: Table, prices: list[tuple[Entry, int]]) -> None:
    """A heading such as `count` may as well count a card's gems."""
    at = table.columns.get("copies")
    if at is None or table.header.headings[at].rank < 0 or "cop" in key(table.header.cells[at]):
        return
    is_price = all(whole(entry.cell(at)) == price for entry, price in prices)
    if is_price and any(price != 1 for _, price in prices):
        title, names = tidy(table.header.cells[at]), table.words.names
        warnings.warn(
            f"{table.source}: the column {title!r} is read as the number of copies, but in every "
            f"row it equals the total of the gems; if it is that total, add "
            f"{as_argument({**names, title: IGNORE})}, or else "
            f"{as_argument({**names, title: 'copies'})}",
            stacklevel=2,
        )


def _warn_of_columns(reader: _Reader[Item]) -> None:
    table = reader.table
    suspects = table.unread()
    if "cost" in table.columns and not table.header.has_cost_text:
        suspects.append(table.columns["cost"])
    found = []
    for at in sorted(suspects):
        title, values = tidy(table.header.cells[at]), [entry.cell(at) for entry in reader.entries]
        if all(is_nothing(value) or key(value) in _NO_EFFECT for value in values):
            continue
        is_named = re.search(_RULE_WORDS, title.casefold()) and "total" not in title.casefold()
        if (is_named or table.is_counts(at)) and not reader.repeats_the_cost(at):
            found.append((title, repr(title) if title else f"number {at + 1}"))
    if found:
        quiet = {**table.words.names, **{title: IGNORE for title, _ in found if title}}
        way_out = f"; if that is intended, add {as_argument(quiet)}" if quiet else ""
        warnings.warn(
            f"{table.source}: the game is played without the column{'s' * (len(found) > 1)} "
            f"{listing((shown for _, shown in found), 'and')}, which may hold a rule{way_out}",
            stacklevel=2,
        )


def _warn_of_rows(table: Table, entries: list[Entry]) -> None:
    read = table.columns.values()
    notes = [
        row.number
        for row in table.notes
        if any(not is_blank(cell) for at, cell in enumerate(row.cells) if at in read)
    ]
    if notes:
        rows = f"row{'s' * (len(notes) > 1)} {listing(notes[:10], 'and')}"
        warnings.warn(f"{table.source}, {rows}: skipped, as text with no numbers", stacklevel=2)
    pointless = [one for one in entries if one.is_noble and is_blank(one.cells.cells.get("points"))]
    if 0 < len(pointless) < len(entries):
        problem = "it is empty, so this noble is worth 0"
        warnings.warn(str(pointless[0].cells.error("points", problem)), stacklevel=2)
    filled = [(entry, field) for entry in entries for field in entry.filled]
    if len(filled) == 1:  # too few to tell a layout from a slip
        entry, field = filled[0]
        problem = "it is empty, so it is taken from the row above"
        warnings.warn(str(entry.cells.error(field, problem)), stacklevel=2)


def drafts_in(schema: Schema[Item], table: Table) -> list[Draft[Item]]:
    _check_header(schema, table)
    reader = _Reader(schema, table)
    drafts: list[Draft[Item]] = []
    items = [(entry, reader.item(entry)) for entry in reader.entries]
    gems = [(entry, gems_of(item)) for entry, item in items]
    _warn_of_copies(table, [(entry, sum(counts)) for entry, counts in gems])
    for entry, item in items:
        draft = Draft(table.source, entry.row.number, item)
        copies = entry.cells.whole("copies", 0, schema.most, blank=1)
        drafts += [draft] * min(copies, 1)
        drafts += [dataclasses.replace(draft, item=draft.item._replace(id=NO_ID))] * (copies - 1)
        if len(drafts) > schema.most:
            raise InvalidValueError(f"{draft.place}: the limit is {schema.most} {schema.what}")
    if schema.shares_tables:
        check_summaries(table, gems)
    _warn_of_columns(reader)
    _warn_of_rows(table, reader.entries)
    return drafts


def reads_as_item(schema: Schema[Item], table: Table) -> bool:
    reader = _Reader(schema, table)
    try:
        return not table.missing(schema) and bool([reader.item(one) for one in reader.entries])
    except InvalidValueError:
        return False
