"""The rows under a header: what each column holds, and which rows are cards and which nobles."""

import contextlib
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable

from splendor.decks.cells import Cells, is_blank, is_nothing, is_unstated, key, whole
from splendor.decks.files.headers import Header
from splendor.decks.files.sheets import Row
from splendor.decks.files.words import (
    BLUE_OR_BLACK,
    IGNORE,
    NOBLE,
    TRAITS,
    Vocabulary,
    is_bookkeeping,
    is_total,
    settle,
    words_of,
)
from splendor.decks.gems import COLOURS
from splendor.decks.schemas import NOBLE_POINTS
from splendor.errors import InvalidValueError
from splendor.util.words import tidy


class Line(Cells):
    """A row that stands for a card or a tile."""

    is_noble = False
    says_noble = False  # as opposed to merely lacking a tier and a bonus
    takes_bonus = False  # from the row above

    def __init__(self, source: str, row: Row, label: int | str | None) -> None:
        """`label` is what its section, sheet or file says: a tier, or NOBLE."""
        super().__init__(f"{source}, row {row.number}", {})
        self.row, self.label = row, label

    def cell(self, at: int) -> object:
        return self.row.cells[at] if at < len(self.row.cells) else None


def lone_text(row: Row) -> str | None:
    """The text of a title or a note. A merged one stands in several cells."""
    texts = {tidy(cell) for cell in row.cells if not is_blank(cell)}
    is_text = all(isinstance(cell, str | None) for cell in row.cells)
    return text if len(texts) == 1 and is_text and whole(text := texts.pop()) is None else None


def is_marked(cell: object) -> bool:
    return not is_unstated(cell) and key(cell) != "n"


class Table:
    """As it is read for one schema.

    `own` are its lines of that kind, `columns` the position of each field that is played, and
    `marks` that of each colour's bonus mark. `label` is what its last title says.
    """

    def __init__(
        self,
        source: str,
        header: Header,
        rows: list[Row],
        label: int | str | None,
        words: Vocabulary,
    ) -> None:
        schema = words.schema
        self.schema, self.source, self.header, self.words = schema, source, header, words
        self.label, self.is_cards = label, "bonus" in schema.required
        fields = {"id", "name", "copies", "gold", *schema.columns, *TRAITS}
        fields |= {"tier", "bonus"} if schema.shares_tables else set()
        if header.has_cost_text and "white" in fields:
            fields = fields - set(COLOURS) | {"cost"}
        self.columns = {field: at for field, at in header.columns.items() if field in fields}
        self.marks = dict(header.marks) if "bonus" in fields else {}
        self.lines: list[Line] = []
        self.unclear_titles: list[Row] = []  # which may say what the rows below them are
        # Text in these columns may be a rule, even in a row of its own.
        titled = [at for at in self.unread() if at and tidy(header.cells[at])]
        self._wordy = [at for at in titled if not is_bookkeeping(header.cells[at])]
        self._take(rows)
        ids = map(tidy, self.values(self.columns["id"]) if "id" in self.columns else ())
        if not any(re.fullmatch(r"[-+']?[\d.,]+([eE]\+?\d+)?", one) for one in ids):
            self.columns.pop("id", None)  # ids such as A1 are the user's own column
        if "power" in self.columns and "power" in schema.optional:
            powers = [tidy(one) for one in self.values(self.columns["power"])]
            if powers and all(re.fullmatch(r"[\d.,]+", one) for one in powers):
                del self.columns["power"]  # a figure of the user's own
        if "bonus" in fields:
            self._find_bonus()
        if (field := words.effect_field) and field not in self.columns:
            self._find(field, self._is_effects)
        for line in self.lines:
            line.cells = {field: line.cell(at) for field, at in self.columns.items()}
        self.lines = list(filter(self._has_content, self.lines))
        if schema.shares_tables:
            self._find_nobles()
        is_nobles = schema.shares_tables and not self.is_cards
        self.own = [line for line in self.lines if line.is_noble == is_nobles]
        if self.is_cards:
            self._complete_cards()

    def _take(self, rows: list[Row]) -> None:
        # A card may give only its cost or its ability, and take the rest from the row above.
        alone = [
            [self.columns.get(field)] for field in ("cost", "power", self.words.effect_field or "")
        ]
        alone += [[at] for at in self._wordy]
        note = None
        for row in rows:
            text = lone_text(row)
            if not re.search(r"\w", "".join(map(tidy, row.cells))):
                continue  # a ruled line, or a code fence
            filled = [at for at, cell in enumerate(row.cells) if not is_blank(cell)]
            if text is None or self.words.colour(text) or filled in alone:
                if note and "tier" not in self.columns:
                    self.unclear_titles.append(note)
                self.lines.append(Line(self.source, row, self.label))
                note = None
            elif label := self.words.label(text):
                self.label, note = label, None
            elif self.lines and key(self.words.meaning(text)) != IGNORE:
                note = row
        self.label = None if note else self.label

    def values(self, at: int) -> list[object]:
        return [line.cell(at) for line in self.lines if not is_nothing(line.cell(at))]

    def unread(self) -> list[int]:
        read = {*self.columns.values(), *self.marks.values(), *self.header.set_aside}
        return [at for at in range(len(self.header.cells)) if at not in read]

    def _find(self, field: str, fits: Callable[[int], bool]) -> None:
        """Under any heading, the one column whose cells say what it is."""
        found = [at for at in self.unread() if fits(at)]
        self.columns |= {field: found[0]} if len(found) == 1 else {}

    def _is_colours(self, at: int) -> bool:
        values = [one for one in self.values(at) if not self.words.is_colourless(one)]
        return 2 * sum(bool(self.words.colour(one)) for one in values) > len(values)

    def _is_effects(self, at: int) -> bool:
        named = {ours for one in self.values(at) for ours in self.words.effects_in(one).values()}
        return bool(named) and named <= set(self.words.effects)

    def _is_counts(self, at: int) -> bool:
        values = self.values(at)
        return bool(values) and None not in map(whole, values) and not self._is_colours(at)

    def _find_bonus(self) -> None:
        headings = self.header.headings
        titled = [at for at, one in headings.items() if one.field == "bonus"]
        if counts := [at for at in titled if self._is_counts(at)]:
            # Beside a column of colours, `bonus` counts them. A noble's `reward` is its points.
            self.columns.pop("bonus")
            if named := [at for at in titled if at not in counts]:
                self.columns["bonus"] = min(named, key=lambda at: headings[at].rank)
            self._find("bonus", lambda at: "bonus" not in self.columns and self._is_colours(at))
            is_points = {whole(one) for one in self.values(counts[0])} == {NOBLE_POINTS}
            field = "points" if is_points and "tier" not in self.columns else "bonus"
            self.columns.setdefault("bonus_count" if "bonus" in self.columns else field, counts[0])
        elif not titled and not self.marks:
            self._find("bonus", self._is_colours)
        if "bonus" not in self.columns and not self.marks:
            # A second set of five colours, with at most one mark in a row.
            families = defaultdict[str, dict[str, int]](dict)
            for at in self.unread():
                if at in headings and headings[at].field in COLOURS:
                    families[headings[at].affix][headings[at].field] = at
            if len(families) == 1 and len(family := families.popitem()[1]) == len(COLOURS):
                self.marks = family
                if any(len(self.marked(line)) > 1 for line in self.lines):
                    self.marks = {}

    def marked(self, line: Line) -> dict[str, object]:
        """The marks in the five columns of a bonus, by colour."""
        cells = {colour: line.cell(at) for colour, at in self.marks.items()}
        return {colour: cell for colour, cell in cells.items() if is_marked(cell)}

    def _has_bonus(self, line: Line) -> bool:
        bonus = line.get("bonus")
        is_stated = not (is_unstated(bonus) or self.words.is_noble(bonus))
        return is_stated or bool(self.words.colour(bonus) or self.marked(line))

    def _has_content(self, line: Line) -> bool:
        cells = line.cells
        first = next(cell for cell in line.row.cells if not is_blank(cell))
        if any(map(is_total, [first, *cells.values()])):
            return bool(self.words.colour(cells.get("bonus"))) or len(self.marked(line)) == 1
        has_text = lone_text(line.row) and any(not is_blank(line.cell(at)) for at in self._wordy)
        return bool(has_text) or not cells or not all(map(is_blank, cells.values()))

    def _says_noble(self, line: Line) -> bool:
        tier = line.get("tier")
        is_off_scale = key(tier) in ("0", "4", "-1", "iv", "n") and not self.words.tier(tier)
        is_gold = self.words.colour(line.get("bonus")) == "gold"
        if self.words.is_noble(tier) or (is_off_scale and is_gold):
            return True
        if self._has_bonus(line):
            return False
        is_titled = line.label == NOBLE and is_nothing(tier)
        return is_off_scale or is_titled or any(map(self.words.is_noble, line.row.cells))

    def _find_nobles(self) -> None:
        has_bonuses = "bonus" in self.columns or bool(self.marks)
        at = self.columns.get("tier")
        has_tiers = at is not None and self.header.headings[at].rank < 3  # a `row` may be any row
        above, bare = None, list[Line]()
        for line in self.lines:
            tier = line.get("tier")
            is_bare = is_nothing(tier) and not self._has_bonus(line)
            goes_on = is_bare and above and above.says_noble and above.label == line.label
            line.is_noble = line.says_noble = bool(goes_on) or self._says_noble(line)
            if not (has_bonuses or line.is_noble):
                line.is_noble = not (self.words.tier(tier) if has_tiers else line.label)
            bare = [*bare, line] if is_bare else []
            above = line
        # After cards that each state their tier and bonus, rows that have neither are nobles.
        cards = self.lines[: len(self.lines) - len(bare)]
        is_plain = has_tiers if cards else not any(isinstance(one.label, int) for one in bare)
        if is_plain and all(map(self._has_bonus, cards)):
            for line in bare:
                line.is_noble |= not cards or whole(line.get("points")) == NOBLE_POINTS

    def blanks(self, field: str) -> list[Line]:
        lines = [line for line in self.own if is_blank(line.cells.get(field, "-"))]
        if field != "bonus":
            return lines
        lines = [line for line in lines if "wild" not in key(line.get("power"))]
        return [line for line in lines if not self.marked(line)]

    def states_once(self, field: str) -> bool:
        """Whether the column states each value once, and leaves it blank in the rows below."""
        seen, last, above = set(), None, ""
        for line in self.own:
            value = key(line.get(field))
            run = key(line.get("tier")), line.label, value
            if value and run in seen and (above or run != last):
                return False
            if value:
                seen.add(last := run)
            above = value
        return True

    def _fill_down(self, field: str, lines: set[Line]) -> None:
        for above, line in zip(self.lines, self.lines[1:], strict=False):
            if line in lines and not above.is_noble and above.label == line.label:
                line.cells[field] = above.cells[field]
                line.takes_bonus = field == "bonus"

    def _complete_cards(self) -> None:
        """Blanks take the value above them where they are plainly the layout, and no slip."""
        tierless, blanks = self.blanks("tier"), self.blanks("bonus")
        if not (self.states_once("tier") and 2 * len(tierless) >= max(4, len(self.own))):
            tierless = []
        self._fill_down("tier", {*tierless})
        if self.schema.shares_tables and self.states_once("bonus"):  # elsewhere, blank is none
            is_layout = 2 * len(blanks) > len(self.own)
            self._fill_down("bonus", {*blanks} if is_layout else {*blanks} & {*tierless})
        for line in self.own if "tier" not in self.columns else ():
            line.cells["tier"] = f"tier {line.label}" if isinstance(line.label, int) else None

    @property
    def missing(self) -> list[str]:
        given = {*self.columns, *COLOURS * ("cost" in self.columns), *["bonus"] * bool(self.marks)}
        if all(isinstance(label, int) for label in [one.label for one in self.own] or [self.label]):
            given.add("tier")
        if self.schema.shares_tables and not self.is_cards:
            given.add("points")  # any column that could hold them is refused as unknown
        return [field for field in self.schema.required if field not in given]

    @functools.cached_property
    def _beside_b(self) -> set[str | None]:
        """The colours that are written as briefly as `b`, anywhere in the table."""
        cells = [line.get(field) for line in self.lines for field in ("bonus", "cost")]
        used = {word for cell in self.header.cells for word in words_of(tidy(cell))}
        used |= {word for cell in cells for word in self.words.words_in_cost(cell)}
        return {self.words.colour(word) for word in used if len(word) <= 3}

    def colour(self, word: object) -> str | None:
        """Or any other kind of token."""
        found = self.words.token(word)
        return settle(found, self._beside_b) if found == BLUE_OR_BLACK else found

    def cost(self, cell: object) -> Counter[str]:
        return self.words.cost(cell, self.header.order, lambda word: self.colour(word) or word)

    def gems(self, line: Line) -> Counter[str]:
        """As far as they can be read."""
        counts = Counter({kind: whole(line.get(kind)) or 0 for kind in self.words.tokens})
        with contextlib.suppress(InvalidValueError):
            counts |= self.cost(line.get("cost"))
        return +counts
