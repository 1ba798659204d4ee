"""Columns that are not played, and the refusal of words that may stand for a rule."""

import difflib
import itertools
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from splendor.decks.cells import as_number, identifier, is_nothing, is_unstated, key, whole
from splendor.decks.files.sheets import UnsavedFormula
from splendor.decks.files.tables import Line, Table, lone_text
from splendor.decks.files.words import BLUE_OR_BLACK, EFFECTS, IGNORE, NOBLE, UNSAID, is_bookkeeping
from splendor.decks.gems import COLOURS, KINDS
from splendor.decks.powers import reads_as_power
from splendor.decks.schemas import FORMULAS, Derived
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import listing, tidy

_NUMBERING = r"(card_|noble_|row_)?(|n|no|nr|num|number|row)"
_DERIVING = r"cost|price|total|sum|ratio|per\b|/|gems|tokens|colou?rs|max"
_PICTURE = r"https?://\S+|.*\.(png|jpe?g|gif|svg|webp|bmp|tiff?|pdf|psd)|#[0-9a-f]{6}"
_SORT_OF_ROW = "(normal|regular|standard|base|basic|dev|development|jewel)?(cards?)?"
_MOST_SHOWN = 20


class _Unknown(NamedTuple):
    word: str  # as `names` takes it
    fault: str
    meanings: Sequence[object]  # those that it could have
    only: object = UNSAID  # the one that the cells leave


def _follows(table: Table, line: Line, at: int, formula: str) -> bool | None:
    """None where the formula divides by zero, since the cell may then hold anything."""
    gems, text = table.gems(line), tidy(line.cell(at)).replace(",", ".")
    try:
        if formula == "cost":
            return +table.cost(line.cell(at)) == gems
        figure = FORMULAS[formula](whole(line.get("points")) or 0, [0, *gems.values()])
        decimals = len(text.partition(".")[2])
        return abs(float(text) - figure) <= (max(0.51 / 10**decimals, 1e-6) if decimals else 0)
    except ZeroDivisionError:
        return None
    except (ValueError, OverflowError):
        return False


def derived(table: Table, at: int) -> Derived | None:
    """How a column follows from the points and gems, if it does so in every row."""
    lines = [line for line in table.own if not is_nothing(line.cell(at))]
    heading = table.header.headings.get(at)
    # In a few rows, a rule could agree with a formula by chance.
    is_sure = len(lines) > 4 or re.search(_DERIVING, key(table.header.cells[at]))
    formulas = [one for one in FORMULAS if one != "points"] if is_sure else []
    formulas += ["cost", *["price"] * (len(lines) > 2)]
    formulas += ["points"] if heading and heading.field == "points" else []
    for formula in formulas if any(map(table.gems, lines)) else ():
        fits = (_follows(table, line, at, formula) for line in lines)
        if next((one for one in fits if one is not None), False) and False not in fits:
            return Derived(formula)
    return None


def _is_no_rule(table: Table, at: int) -> bool:
    words, title = table.words, table.header.cells[at]
    lines = [line for line in table.own if not is_unstated(line.cell(at))]
    values = [line.cell(at) for line in lines]
    numbers = {one for one in map(whole, values) if one is not None}
    is_run = len(numbers) > 4 and max(numbers) - min(numbers) == len(numbers) - 1

    def repeats(field: str, meaning: Callable[[object], object]) -> bool:
        is_titled = at in table.header.headings and table.header.headings[at].field == field
        said = [(meaning(line.cell(at)), meaning(line.get(field))) for line in lines]
        return (is_titled or not numbers) and all(again and again == first for again, first in said)

    if any(map(reads_as_power, values)):
        return False
    return (EFFECTS - {"gold"}).isdisjoint(map(identifier, values)) and bool(
        is_bookkeeping(title)
        or (len(numbers) == len(values) and (is_run or re.fullmatch(_NUMBERING, identifier(title))))
        or all(re.fullmatch(_PICTURE, tidy(one).casefold()) for one in values)
        or all(words.is_noble(one) or re.fullmatch(_SORT_OF_ROW, key(one)) for one in values)
        or repeats("tier", words.tier)
        or repeats("bonus", words.colour)
        or derived(table, at)
    )


def _unknown_columns(table: Table) -> Iterator[_Unknown]:
    word, missing, headings = table.words.theme.word, table.missing, table.header.headings
    titles = list(map(tidy, table.header.cells))
    suspects = [at for at in table.unread() if not _is_no_rule(table, at)]
    colours = [at for at in table.unread() if at in headings and headings[at].field in COLOURS]
    if len(colours) >= len(COLOURS) and {*colours} & {*suspects}:
        raise InvalidValueError(
            f"{table.source}: it has the five colours twice. If {table.schema.what} stand side by "
            "side, give each a row of its own; if one set is the bonus, write 'bonus' above it"
        )
    optional = [*table.words.special_fields, *table.words.traits, "points", "name", "copies"]
    if "power" in table.schema.optional:
        optional.sort(key="power".__eq__)  # the least likely meaning comes last
    free = [*missing, *["cost"] * (set(COLOURS) <= set(missing))]
    free += [one for one in optional if one not in (*table.columns, *missing)]
    for at in suspects:
        line = next(line for line in table.own if not is_unstated(line.cell(at)))
        if isinstance(line.cell(at), UnsavedFormula):
            raise line.error(titles[at], line.cell(at))
        shown = f"may hold a rule (row {line.row.number} has {checks.show(line.cell(at))})"
        if not titles[at] or list(map(key, titles)).count(key(titles[at])) > 1:
            raise InvalidValueError(
                f"{table.source}: column number {at + 1} {shown}; give it a heading of its own"
            )
        fault, only = f"the column {checks.show(titles[at])} {shown}", UNSAID
        if at in headings and (field := headings[at].field) in table.columns:
            both = f"{titles[table.columns[field]]!r} and {titles[at]!r}"
            fault = f"the columns {both} both stand for {word(field)!r}"
        elif len(missing) == len(suspects) == 1 and at not in headings:
            is_bonus = key(titles[at]) in (key(line.get("bonus")) for line in table.own)
            is_misspelt = difflib.get_close_matches(key(titles[at]), [word(missing[0])], 1, 0.75)
            only = word(missing[0]) if is_misspelt or (is_bonus and missing[0] in COLOURS) else only
        yield _Unknown(titles[at], fault, [*map(word, free), IGNORE], only)
    at = table.columns.get("copies", -1)
    if at >= 0 and headings[at].rank >= 0 and "cop" not in key(titles[at]):
        same = [line for line in table.own if whole(line.cell(at)) == table.gems(line).total() > 1]
        if 2 * len(same) > len(table.own):
            fault = f"the column {titles[at]!r} may be the number of copies, or the total price"
            yield _Unknown(titles[at], fault, ["copies", IGNORE])


def _unknown_in(table: Table, field: str, cell: object) -> tuple[str, list[str], Sequence[object]]:
    """What a cell should name, its words that name none, and the choices."""
    words, colours = table.words, [*map(table.words.theme.word, COLOURS)]
    if field == words.effect_field:
        named = words.effects_in(cell)
        return field, [one for one in named if named[one] not in words.effects], words.effects
    if field == "tier" and table.is_cards and whole(cell) is None and not words.tier(cell):
        return field, [tidy(cell)], (1, 2, 3, *[NOBLE] * table.schema.shares_tables)
    is_colour = field == "discard" or (field == "bonus" and table.is_cards)
    if field != "cost" and (
        not is_colour or words.is_colourless(cell) or table.colour(cell) in COLOURS
    ):
        return field, [], ()
    parts = [one for one in words.words_in_cost(cell) if table.colour(one) not in words.tokens]
    if field == "cost":
        return "colour", parts, [*colours, *words.tokens[len(KINDS) :]]
    is_whole = whole(cell) is not None or (parts and not re.search(r"[0-9+,;/&{]", tidy(cell)))
    colours += ["wild", "none"] if words.traits else []
    return "colour", [tidy(as_number(cell))] if is_whole else parts, colours


def _unknown_cells(table: Table) -> Iterator[_Unknown]:
    for line in table.own:
        for field, cell in line.cells.items():
            what, strange, meanings = _unknown_in(table, field, cell)
            for word in [] if is_nothing(cell) else strange:
                place = f"row {line.row.number}, column {field!r}"
                if table.words.colour(word) == BLUE_OR_BLACK:
                    fault = f"{place}: {word!r} could be blue or black"
                    yield _Unknown(word, fault, ("blue", "black"))
                yield _Unknown(word, f"{place}: unknown {what} {checks.show(word)}", meanings)
    if {key(line.get("tier")) for line in table.own} == {*"012"} and not table.words.tier("0"):
        yield from (_Unknown(f"tier {n}", "its tiers count from 0", (), n + 1) for n in range(3))
    for row in table.unclear_titles:
        text = lone_text(row) or ""
        fault = f"row {row.number}: {checks.show(text)} may be the title of the rows below it"
        yield _Unknown(text, fault, (1, 2, 3, NOBLE, IGNORE))


def refuse_unknown(table: Table) -> None:
    """With every word that is in the way, so that one `names` mends the table."""
    found: dict[str, _Unknown] = {}
    for one in (*_unknown_columns(table), *_unknown_cells(table)):
        found.setdefault(key(one.word), one)
    unknown, word = list(found.values())[:_MOST_SHOWN], table.words.theme.word
    message = "; ".join(dict.fromkeys(one.fault for one in unknown[:3]))
    if missing := table.missing:
        present = [checks.show(cell) for cell in table.header.cells if tidy(cell)][:_MOST_SHOWN]
        message = (
            f"no column {listing(repr(word(one)) for one in missing)}; {table.schema.what} need "
            f"{listing(map(word, table.schema.required), 'and')}, and it has "
            f"{listing(present, 'and')}"
        ) + ". A sheet or file of one tier may be named as in 'tier 1'" * ("tier" in missing)
    if unknown:
        names = table.words.names | {one.word: one.only for one in unknown}
        flag = shlex.quote(",".join(f"{yours}={ours}" for yours, ours in names.items()))
        message += f". Say what your words mean with names={names!r} (--names {flag})"
    unsaid = [one for one in unknown if one.only == UNSAID]
    for meanings, group in itertools.groupby(unsaid, lambda one: listing(one.meanings)):
        message += f". For {listing((repr(one.word) for one in group), 'and')}, write {meanings}"
    if message:
        joint = "," if message.startswith("row ") else ":"
        raise InvalidValueError(f"{table.source}{joint} {message}")
