"""Which rows under a header are cards and which are nobles, and what they leave unsaid."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

from splendor.decks._grids import Row
from splendor.decks._headers import Header
from splendor.decks._words import Words, is_blank, is_nothing, is_total, key, tidy, whole
from splendor.decks.gems import COLOURS, KINDS
from splendor.decks.schemas import NOBLE_POINTS, Cells, Item, Schema

_NO_BONUS = ("none", "null", "n/a", "na")
_UNMARKED = ("0", "false", "no", "n")
_BOOKKEEPING = (
    r"(\b|_)(id|idx|art|row)(\b|_)"
    "|index|image|img|picture|illustration|sprite|page|version|total|order"
)
# The official nobles need four of two colours, or three of three. No official card costs that.
_NOBLE_NEEDS = ([4, 4], [3, 3, 3])


@dataclass
class Entry:
    """A row that stands for a card or a noble."""

    row: Row
    cells: Cells
    label: object  # what its section, sheet or file says: a tier, "noble" or None
    is_noble: bool = False
    filled: tuple[str, ...] = ()  # the columns that it takes from the row above

    def cell(self, at: int) -> object:
        return self.row.cells[at] if at < len(self.row.cells) else None


def lone_text(row: Row) -> str | None:
    """The text of a title or a note. A merged one stands in several cells."""
    texts = {tidy(cell) for cell in row.cells if not is_blank(cell)}
    is_text = all(isinstance(cell, str | None) for cell in row.cells)
    return text if len(texts) == 1 and is_text and whole(text := texts.pop()) is None else None


def label_in(title: object, words: Words) -> object:
    return "noble" if words.is_noble(title) else words.tier_in_title(title)


class Table:
    """`label` is what the table's title says, and `notes` are the rows of text that are skipped."""

    def __init__(
        self,
        schema: Schema[Any],
        source: str,
        header: Header,
        rows: list[Row],
        label: object,
        words: Words,
    ) -> None:
        self._is_mixed = schema.shares_tables
        self.source, self.header, self.words, self.label = source, header, words, label
        self.columns = dict(header.columns)
        self.notes: list[Row] = []
        self.entries: list[Entry] = []
        for row in rows:
            self._take(row)
        if self._is_mixed or "bonus" in schema.required:
            self._find_bonus_column()
        for entry in self.entries:
            entry.cells.cells = {field: entry.cell(at) for field, at in self.columns.items()}
        self.entries = [entry for entry in self.entries if self._has_content(entry)]
        self._fills = {field: self._is_filled_down(field) for field in ("tier", "bonus")}
        self._fills["bonus"] &= self._is_mixed  # elsewhere a card may have no bonus
        last = itertools.takewhile(lambda entry: not self._has_bonus(entry), self.entries[::-1])
        self._after_the_cards = {entry.row.number for entry in last}
        for above, entry in zip([None, *self.entries], self.entries, strict=False):
            self._complete(entry, above)

    def _take(self, row: Row) -> None:
        text = lone_text(row)
        if not re.search(r"\w", "".join(map(tidy, row.cells))):
            return  # a ruled line, or a code fence
        if text is None or self.words.colour(text) or self._is_cost(row):
            place = f"{self.source}, row {row.number}"
            self.entries.append(Entry(row, Cells(place, {}), self.label))
        elif label := label_in(text, self.words):
            self.label = label
        else:
            self.notes.append(row)

    def _is_cost(self, row: Row) -> bool:
        """A card may give only its cost, and take the rest from the row above."""
        filled = [at for at, cell in enumerate(row.cells) if not is_blank(cell)]
        return self.header.has_cost_text and filled == [self.columns["cost"]]

    def values(self, at: int) -> list[object]:
        return [entry.cell(at) for entry in self.entries if not is_nothing(entry.cell(at))]

    def unread(self) -> list[int]:
        read = {*self.columns.values(), *self.header.set_aside}
        read |= set() if "bonus" in self.columns else set(self.header.marks.values())
        return [at for at in range(len(self.header.cells)) if at not in read]

    def _find_bonus_column(self) -> None:
        """Under any heading, a column of colours is the bonus. A noble's `reward` is none."""
        words = self.words
        if "bonus" in self.columns:
            values = self.values(self.columns["bonus"])
            if "tier" not in self.columns and values and {whole(one) for one in values} == {3}:
                self.columns.setdefault("points", self.columns.pop("bonus"))
        elif not self.header.marks:
            found = [
                at
                for at in self.unread()
                if 2 * sum(bool(words.colour(one)) for one in self.values(at))
                > len(self.values(at))
            ]
            self.columns |= {"bonus": found[0]} if len(found) == 1 else {}

    def marked(self, entry: Entry) -> list[str]:
        """The colours whose bonus column has a mark."""
        cells = {colour: entry.cell(at) for colour, at in self.header.marks.items()}
        return [
            c for c, cell in cells.items() if not is_nothing(cell) and key(cell) not in _UNMARKED
        ]

    def _has_bonus(self, entry: Entry) -> bool:
        if "bonus" not in self.columns:
            return bool(self.marked(entry))
        bonus = entry.cells.cells["bonus"]
        return not (is_nothing(bonus) or key(bonus) in _NO_BONUS or self.words.is_noble(bonus))

    def _has_content(self, entry: Entry) -> bool:
        cells = entry.cells.cells
        first = next(cell for cell in entry.row.cells if not is_blank(cell))
        if any(map(is_total, [first, *cells.values()])):
            return bool(self.words.colour(cells.get("bonus"))) or len(self.marked(entry)) == 1
        return not cells or not all(map(is_blank, cells.values()))

    def _is_filled_down(self, field: str) -> bool:
        """Whether the column states each value once, and leaves it blank in the rows below.

        Where it does not, a blank is a mistake.
        """
        if field not in self.columns:
            return False
        runs: set[object] = set()
        last = None
        tier = above = ""
        for entry in self.entries:
            tier = key(entry.cells.cells.get("tier")) or tier
            value = key(entry.cells.cells[field])
            run = (tier, entry.label, value)
            if value and not self._says_noble(entry):
                if run in runs and (above or run != last):
                    return False
                runs.add(run)
                last = run
            above = value
        return True

    def _says_noble(self, entry: Entry) -> bool:
        tier = entry.cells.cells.get("tier")
        is_off_scale = key(tier) in ("0", "4", "-1", "iv", "n") and not self.words.tier(tier)
        is_gold = self.words.colour(entry.cells.cells.get("bonus")) == "gold"
        if self.words.is_noble(tier) or (is_off_scale and is_gold):
            return True
        if self._has_bonus(entry):
            return False
        if any(map(self.words.is_noble, entry.row.cells)):
            return True
        return is_off_scale or (entry.label == "noble" and is_nothing(tier))

    def _is_noble(self, entry: Entry, above: Entry | None) -> bool:
        cells = entry.cells.cells
        if self._says_noble(entry):
            return True
        if self._has_bonus(entry):
            return False
        if self.header.missing(["bonus"]) and "bonus" not in self.columns:
            is_tier = "tier" in self.columns and self.header.headings[self.columns["tier"]].rank < 3
            return not (self.words.tier(cells["tier"]) if is_tier else entry.label)
        if not is_nothing(cells.get("tier")):
            return False
        # With no tier and no bonus, it is a noble, a card that fills down, or a mistake.
        if above is not None and above.is_noble:
            return True
        points = whole(cells.get("points"))
        needs = sorted(filter(None, (whole(cells.get(colour)) for colour in COLOURS)))
        if needs in _NOBLE_NEEDS and points in (None, NOBLE_POINTS):
            return True
        could_fill = above is not None and self._fills["bonus"] and is_blank(cells.get("bonus"))
        is_apart = above is None or entry.row.number in self._after_the_cards
        return points == NOBLE_POINTS and "tier" in self.columns and is_apart and not could_fill

    def _complete(self, entry: Entry, above: Entry | None) -> None:
        entry.is_noble = self._is_mixed and self._is_noble(entry, above)
        if entry.is_noble:
            return
        cells = entry.cells.cells
        goes_on = above is not None and not above.is_noble and above.label == entry.label
        for field in ("tier", "bonus"):
            if above is not None and goes_on and self._fills[field] and is_blank(cells[field]):
                cells[field] = above.cells.cells[field]
                entry.filled += (field,)
        if "tier" not in self.columns and isinstance(entry.label, int):
            cells["tier"] = f"tier {entry.label}"

    def entries_of(self, schema: Schema[Item]) -> list[Entry]:
        if not schema.shares_tables:
            return self.entries
        return [one for one in self.entries if one.is_noble != ("bonus" in schema.required)]

    def missing(self, schema: Schema[Item]) -> list[str]:
        entries = self.entries_of(schema)
        given = set(self.columns)
        if all(isinstance(label, int) for label in [one.label for one in entries] or [self.label]):
            given.add("tier")
        is_nobles = schema.shares_tables and "bonus" not in schema.required
        if is_nobles and not any(map(self.is_counts, self.unread())):
            given.add("points")  # no other column could be a noble's points
        return [field for field in self.header.missing(schema.required) if field not in given]

    def is_counts(self, at: int) -> bool:
        """Whether a column holds small numbers that neither number the rows nor total the cost."""
        numbers = [whole(value) for value in self.values(at)]
        if not any(numbers) or not all(one is not None and 0 <= one <= 20 for one in numbers):
            return False
        if re.search(_BOOKKEEPING, tidy(self.header.cells[at]).casefold()):
            return False
        costs = [[whole(one.cells.cells.get(kind)) or 0 for kind in KINDS] for one in self.entries]
        counting = [list(range(first, first + len(costs))) for first in (0, 1)]
        is_serial = (numbers in counting and len(numbers) > 1) or 4 < len(numbers) == len(
            set(numbers)
        )
        return not is_serial and numbers != list(map(sum, costs))
