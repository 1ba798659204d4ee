"""From a table's rows to checked cards or tiles."""

import itertools
import statistics
from collections.abc import Callable, Sequence
from typing import Any

from splendor.decks.cells import NO_ID, Cells, as_number, is_blank, is_nothing, key, whole
from splendor.decks.components import WILD
from splendor.decks.files.sheets import UnsavedFormula
from splendor.decks.files.tables import Line, Table, is_marked
from splendor.decks.files.unknown import derived, refuse_unknown
from splendor.decks.files.words import DOUBLE
from splendor.decks.gems import COLOURS
from splendor.decks.schemas import NOBLE_POINTS, WILD_WORDS, Draft
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import listing, tidy

_MARKS = ("1", "x", "true", "yes", "y", "✓", "✔")
_NOBLE_NEEDS = ([4, 4], [3, 3, 3])  # the official ones, and no official card costs that
_STATISTICS: tuple[tuple[str, Callable[[Sequence[int]], float]], ...] = (
    ("count", lambda column: sum(map(bool, column))),
    ("count", len),
    ("maximum", max),
    ("minimum", min),
    ("average", statistics.fmean),
    ("median", statistics.median),
)
_SUMMARY_ROWS = (1, 2, 3, 4)  # at one end
_MANY = 5  # rows; the maximum or the average of fewer is often a fair noble


def _check_shape(table: Table, line: Line) -> None:
    cells = line.row.cells
    if not all(map(is_blank, cells[len(table.header.cells) :])):
        raise InvalidValueError(
            f"{line.place}: it has more cells than the header has columns; give each column a "
            "heading, and put any text with commas in quotation marks"
        )
    for field, at in [*table.columns.items(), *table.marks.items()]:
        if isinstance(line.cell(at), UnsavedFormula):
            raise line.error(field, line.cell(at))
    for field in (*table.schema.required, "cost"):
        if table.columns.get(field, -1) >= len(cells):
            raise line.error(field, "the row stops before it; is the file cut short?")
    has_no_cost = all(is_blank(line.get(field)) for field in (*COLOURS, "cost"))
    if has_no_cost and (line.is_noble or line.takes_bonus):
        raise InvalidValueError(
            f"{line.place}: it gives no gems; remove the row, or write 0 if it needs none"
        )


def _refuse_blanks(table: Table) -> None:
    """Those that could be a slip, or stand for the value above them."""
    own, is_base = table.own, table.schema.shares_tables
    # Nobles with no points, or with one 3 above blanks, have the usual worth.
    is_usual = len(own) > 2 and whole(own[0].get("points")) == NOBLE_POINTS
    if is_base and not table.is_cards and all(is_nothing(n.get("points")) for n in own[is_usual:]):
        for line in own:
            line.cells.pop("points", None)
    for field in ("tier", "bonus") if table.is_cards else ("points",):
        lines = table.blanks(field)
        if field == "bonus" and not is_base:  # where a blank is no bonus, unless most are blank
            lines = [
                one for one in lines if table.words.traits and WILD not in _effects(table, one)
            ]
            lines *= len(own) < 2 * len(lines) < 2 * len(own) and table.states_once(field)
        if lines:
            rows = listing([line.row.number for line in lines[:10]], "and")
            where = f"in each of the rows {rows}" if len(lines) > 1 else "there"
            none = ", or 'none'" * (field == "bonus" and not is_base)
            raise lines[0].error(field, f"it is empty; write it {where}{none}")


def _effects(table: Table, line: Line) -> list[str]:
    """The kinds, powers or abilities that a row names, in words or by marks in their columns."""
    marked = [trait for trait in table.words.traits if is_marked(line.get(trait))]
    for trait in marked:
        if key(line.get(trait)) not in _MARKS:
            raise line.error(trait, f"write yes or no, not {checks.show(line.get(trait))}")
    named = table.words.effects_in(line.get(table.words.effect_field or "")).values()
    return list(dict.fromkeys([*named, *marked]))


def _bonus(table: Table, line: Line, effects: list[str]) -> dict[str, object]:
    """A row may state its bonus, and how many it gives, in several places that must agree."""
    cell, words = line.get("bonus"), table.words
    said: dict[object, int] = {}  # by colour, with 0 where no number is stated
    if (colour := table.colour(cell)) in COLOURS:
        said[colour] = 0
    elif not words.is_colourless(cell):
        said.update((+table.cost(cell)).items())
    elif is_marked(meaning := words.meaning(cell)):
        said[WILD if key(meaning) in WILD_WORDS else meaning] = 0
    for colour, mark in table.marked(line).items():
        said[colour] = (
            0 if key(mark) in _MARKS else checks.whole_number("a mark", as_number(mark), 1, 3)
        )
    said |= {WILD: 0} if WILD in effects else {}
    counts: set[object] = {
        *filter(None, said.values()),
        *[2] * (DOUBLE in effects and bool(words.traits)),
    }
    counts |= set() if is_nothing(line.get("bonus_count")) else {as_number(line.get("bonus_count"))}
    if len(said) > 1 or not (words.traits or counts <= {1, 1 + (DOUBLE in effects)}):
        raise InvalidValueError("a card has one bonus, so give one colour")
    if len(counts) > 1 or not (said or counts <= {0, 1}):
        raise InvalidValueError("the row does not agree on how many bonuses the card gives")
    is_like_noble = sorted(table.gems(line).values()) in _NOBLE_NEEDS
    if line.takes_bonus and is_like_noble and whole(line.get("points")) == NOBLE_POINTS:
        raise InvalidValueError("it is empty; write it, or write 'noble' if this is a noble")
    return {"bonus": next(iter(said), None), "bonus_count": next(iter(counts), None)}


def _item(table: Table, line: Line) -> Any:
    words, effects, row = table.words, _effects(table, line), Cells(line.place, line.cells)
    field = "cost"
    try:
        for kind, count in table.cost(line.get("cost")).items():
            row.cells[checks.one_of("colour", kind, words.tokens)] = count
        field = "bonus"
        if table.is_cards:
            row.cells |= _bonus(table, line, effects)
            row.cells["tier"] = words.tier(line.get("tier")) or line.get("tier")
        elif table.colour(line.get("bonus")) in COLOURS or table.marked(line):
            raise InvalidValueError("a noble gives no bonus; leave it empty")
    except InvalidValueError as error:
        raise row.error(field, error) from None
    if words.effect_field:
        effects = [one for one in effects if not (words.traits and one in (WILD, DOUBLE))]
        if len(effects) > 1:
            raise row.error("ability", f"a card has one ability, not {listing(effects, 'and')}")
        row.cells[words.effect_field] = next(iter(effects), None)
    row.cells["discard"] = table.colour(line.get("discard")) or line.get("discard")
    row.cells["power"] = words.power(row.get("power"))
    return table.schema.build(row)


def _summary(row: Sequence[int], others: list[list[int]], *, is_alone: bool) -> str | None:
    """What a row of points and gems is of the others, where that can hardly be chance."""
    (points, *gems), (all_points, *columns) = row, zip(*others, strict=True)
    if gems == list(map(sum, columns)):
        # A fair noble may need all that two others need, or be the next step in one colour.
        adds_up = 3 <= sum(map(bool, gems)) < sum(bool(n) for one in columns for n in one)
        is_enough = len(others) >= (3 if is_alone else _MANY)
        if (adds_up and is_enough) or (is_alone and any(gems) and points == sum(all_points)):
            return "sum"
    if len(others) >= _MANY and all(one[1:] != gems for one in others):
        for name, of in _STATISTICS:
            pairs = [*zip(columns, gems, strict=True), *[(all_points, points)] * bool(points)]
            if all(abs(of(column) - own) <= 0.5 for column, own in pairs):
                return name
    return None


def _refuse_summaries(table: Table) -> None:
    """A total or an average has no bonus or id of its own, and stands at an end of its rows."""
    suspects = {n for n in table.own if is_blank(n.get("id")) and (n.is_noble or n.takes_bonus)}
    figures = {
        line: [whole(line.get("points")) or 0, *map(table.gems(line).__getitem__, COLOURS)]
        for line in (table.lines if suspects else ())
    }
    tiers = [list(tier) for _, tier in itertools.groupby(table.own, lambda n: key(n.get("tier")))]
    for lines, size in itertools.product([table.own, table.lines, *tiers], _SUMMARY_ROWS):
        for ends, rest in (lines[-size:], lines[:-size]), (lines[:size], lines[size:]):
            if len(rest) < 2 or not suspects.issuperset(ends):
                continue
            others, is_alone = [figures[line] for line in rest], lines is table.own and size == 1
            names = {line: _summary(figures[line], others, is_alone=is_alone) for line in ends}
            if all(names.values()) or "sum" in names.values():
                line = next(filter(names.get, ends))
                raise InvalidValueError(
                    f"{line.place}: it is the {names[line]} of the other rows; remove it if it "
                    "only sums them up, or else move it to their middle"
                )


def _own_cells(table: Table) -> dict[Line, dict[str, object]]:
    """The cells that are not played."""
    own: dict[Line, dict[str, object]] = {line: {} for line in table.own}
    titles = list(map(tidy, table.header.cells))
    for at in sorted([*table.unread(), *table.header.set_aside]):
        if any(not is_blank(line.cell(at)) for line in own):
            is_unique = titles[at] and titles.index(titles[at]) == at
            title = titles[at] if is_unique else f"{titles[at] or 'unnamed'} {at + 1}"
            formula = derived(table, at)
            for line, cells in own.items():
                is_unsaved = isinstance(line.cell(at), UnsavedFormula)
                cells[title] = None if is_unsaved else formula or line.cell(at)
    return own


def drafts_in(table: Table) -> list[Draft[Any]]:
    schema, drafts = table.schema, list[Draft[Any]]()
    if not table.is_cards and table.lines and not table.own:
        raise InvalidValueError(
            f"{table.source}: its rows have tiers or bonuses, so it holds no nobles; read it as "
            "cards, or write 'noble' as the tier of each noble"
        )
    if table.missing and not table.own:
        table.own = table.lines  # which only look like nobles, for want of a tier and a bonus
    if len(table.own) > 10 * schema.most:
        raise InvalidValueError(f"{table.source}: the limit is {schema.most} {schema.what}")
    for line in table.own if not table.missing else ():
        _check_shape(table, line)
    refuse_unknown(table)
    _refuse_summaries(table)
    _refuse_blanks(table)
    for line, own in _own_cells(table).items():
        item, copies = _item(table, line), line.whole("copies", 0, schema.most, blank=1)
        items = [item, *[item._replace(id=NO_ID)] * copies][:copies]
        drafts += [Draft(table.source, line.row.number, one, own) for one in items]
        if len(drafts) > schema.most:
            raise InvalidValueError(f"{line.place}: the limit is {schema.most} {schema.what}")
    return drafts
