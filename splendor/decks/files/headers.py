"""Finding the header rows of a sheet, and which column holds what."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from splendor.decks.cells import is_blank, whole
from splendor.decks.files.sheets import MAX_COLUMNS, Row
from splendor.decks.files.words import BLUE_OR_BLACK, FIELDS, IGNORE, Heading, Vocabulary, settle
from splendor.decks.gems import COLOURS
from splendor.util.words import tidy

_LOWEST = 100  # the rows in which the first header is looked for
_SAMPLE = 300  # the rows under a faulty header that are enough to say what is wrong


class Header:
    """`columns` gives the position of each field, and `marks` that of each colour's bonus mark."""

    def __init__(self, cells: Sequence[object], words: Vocabulary) -> None:
        self.cells = list(cells)
        is_optional = "power" in words.schema.optional
        self._special = [one for one in words.special_fields if one != "power" or not is_optional]
        self.columns: dict[str, int] = {}
        self.marks: dict[str, int] = {}
        self._clashes = 0
        found = {
            at: one for at, cell in enumerate(cells[:MAX_COLUMNS]) if (one := words.heading(cell))
        }
        taken = {one.field for at, one in found.items() if not words.may_be_power(cells[at])}
        for at, one in found.items():
            if words.may_be_power(cells[at]) and one.field in taken & {"black", "kind"}:
                found[at] = Heading("power")
        self.set_aside = {at for at, one in found.items() if one.field == IGNORE}
        self.headings = _believed(found)
        has_costs = any(
            one.field in (*COLOURS, "cost") and not one.marks_bonus
            for one in self.headings.values()
        )
        for at, one in sorted(self.headings.items(), key=lambda pair: pair[1].rank):
            # A noble's only colours count bonuses, and they are what it needs.
            places = self.marks if one.marks_bonus and has_costs else self.columns
            first = places.setdefault(one.field, at)
            self._clashes += first != at and self.headings[first].rank == one.rank

    @property
    def has_cost_text(self) -> bool:
        return "cost" in self.columns and sum(one in self.columns for one in COLOURS) < 2

    @property
    def order(self) -> tuple[str, ...]:
        """The colours of a cost that is a list of numbers."""
        return self.headings[self.columns["cost"]].order if "cost" in self.columns else ()

    @property
    def gives_costs(self) -> bool:
        """The word `cost` alone may be a title."""
        return not self.missing(COLOURS) and (len(self.columns) > 1 or bool(self.order))

    def missing(self, fields: Sequence[str]) -> list[str]:
        present = {*self.columns, *COLOURS * self.has_cost_text, *["bonus"] * bool(self.marks)}
        return [field for field in fields if field not in present]

    @property
    def faults(self) -> int:
        wanted = ("tier", "bonus", "points", *COLOURS, *self._special)
        return len(self.missing(wanted)) + self._clashes

    @property
    def rank(self) -> tuple[int, int]:
        """The likeliest header has the lowest."""
        return self.faults, -sum(not is_blank(cell) for cell in self.cells)


def _believed(found: dict[int, Heading]) -> dict[int, Heading]:
    """A colour beside an unknown word counts only if all five colours have that word."""
    family = Counter(one.affix for one in found.values() if one.field not in FIELDS)
    kept = {
        at: one
        for at, one in found.items()
        if one.field != IGNORE and (one.field in FIELDS or one.rank < 3 or family[one.affix] >= 5)
    }
    for at, one in kept.items():
        if one.field == BLUE_OR_BLACK:
            others = [
                other.field for other in kept.values() if other.marks_bonus == one.marks_bonus
            ]
            kept[at] = one._replace(field=settle(one.field, others))
        elif one.order:
            order = tuple(settle(colour, one.order) for colour in one.order)
            kept[at] = one._replace(order=() if BLUE_OR_BLACK in order else order)
    return {at: one for at, one in kept.items() if one.field != BLUE_OR_BLACK}


class Section(NamedTuple):
    """A header, the rows under it, and any row between it and the section before."""

    header: Header
    rows: list[Row]
    above: list[Row]


def _colour_groups(cells: Sequence[object], words: Vocabulary) -> Iterator[list[int]]:
    """The runs of neighbouring columns that each name another colour."""
    run: dict[str, int] = {}
    for at, cell in enumerate([*cells, None]):
        found = words.heading(cell)
        colour = found.field if found and found.field not in FIELDS else None
        if run and (colour is None or colour in run):
            yield list(run.values())
            run = {}
        if colour:
            run[colour] = at


def _joined(upper: Row, lower: Row, words: Vocabulary) -> Header:
    """A header of two rows. The upper names each group of colours, above any one of them."""
    pairs = list(itertools.zip_longest(upper.cells[:MAX_COLUMNS], lower.cells[:MAX_COLUMNS]))
    cells = [top if is_blank(bottom) else bottom for top, bottom in pairs]
    for group in _colour_groups([bottom for _, bottom in pairs], words):
        title = " ".join(dict.fromkeys(tidy(pairs[at][0]) for at in group))
        for at in group:
            cells[at] = tidy(f"{title} {cells[at]}")
    return Header(cells, words)


def _is_wordy(row: Row) -> bool:
    cells = [cell for cell in row.cells[:MAX_COLUMNS] if not is_blank(cell)]
    return 2 * sum(whole(cell) is not None for cell in cells) < len(cells)


def _candidates(rows: Sequence[Row], words: Vocabulary) -> Iterator[tuple[range, Header]]:
    """Each row that could be a header, with the row above it where the two read better as one."""
    for at, row in enumerate(rows):
        if _is_wordy(row):
            header = Header(row.cells, words)
            if at and header.faults and len(header.headings) > 2 and _is_wordy(rows[at - 1]):
                joined = _joined(rows[at - 1], row, words)
                if joined.faults < header.faults:
                    yield range(at - 1, at + 1), joined
                    continue
            yield range(at, at + 1), header


def sections(rows: Sequence[Row], words: Vocabulary) -> list[Section]:
    """One for each header that gives the costs. With none, one for the likeliest header."""
    found = list(_candidates(rows[:_LOWEST], words))
    if any(header.gives_costs for _, header in found):
        heads = [
            (span, header)
            for span, header in _candidates(rows, words)
            if header.gives_costs or len(header.missing(COLOURS)) == 1  # with a slip in it
        ]
    else:
        heads, rows = sorted(found, key=lambda pair: pair[1].rank)[:1], rows[: _LOWEST + _SAMPLE]
    by_start = {span.start: (span, header) for span, header in heads}  # a joined one comes later
    ends = [*list(by_start)[1:], len(rows)]
    return [
        Section(header, list(rows[span.stop : end]), list(rows[: span.start * (not order)]))
        for order, ((span, header), end) in enumerate(zip(by_start.values(), ends, strict=False))
    ]
