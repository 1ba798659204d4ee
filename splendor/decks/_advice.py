"""The `names` that would mend a table which uses words of its own."""

import difflib
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from splendor.decks import _costs
from splendor.decks._tables import Table
from splendor.decks._words import (
    BLUE_OR_BLACK,
    Words,
    as_number,
    is_nothing,
    key,
    tidy,
    whole,
    words_of,
)
from splendor.decks.gems import COLOURS, KIND_BY_NAME
from splendor.decks.schemas import Item, Schema

_MOST_WORDS = 6  # in a column of bonuses or tiers
# These only make a suggestion likelier to be right. Nothing is read by them.
_GLOSSARY = {
    "white": "blanc weiss weiß blanco bianco branco wit белый 白 clear diamant diamante",
    "blue": "bleu blau azul blu blauw синий 蓝 青 saphir zafiro b bl",
    "green": "vert grün gruen verde groen зелёный зеленый 绿 緑 émeraude smaragd esmeralda",
    "red": "rouge rot rojo rosso vermelho rood красный 红 赤 rubis rubin rubí",
    "black": "noir schwarz negro nero preto zwart чёрный черный 黑 黒 brown chocolate b bl",
    "tier": "niveau stufe nivel nível livello уровень 等级",
    "bonus": "couleur farbe colore cor kleur цвет 颜色",
    "points": "punkte siegpunkte puntos punti pontos punten очки 分数",
    "cost": "coût prix kosten preis coste costo precio custo цена",
}


def _likely(cell: object, options: Iterable[str]) -> str | None:
    """By a translation, or else by a slip of the pen."""
    words, options = words_of(tidy(cell)[:100]), list(options)
    for option in options:
        if set(words) & set(_GLOSSARY.get(option, "").casefold().split()):
            return option
    spellings = {word: kind for word, kind in KIND_BY_NAME.items() if kind in options}
    spellings |= {option: option for option in options}
    near = difflib.get_close_matches("".join(words), spellings, n=1, cutoff=0.82)
    return spellings[near[0]] if near else None


def _colours_in(cell: object, words: Words) -> list[str]:
    """The parts of a text that are colours, as in `red+blue`, `redblue` or `R/G`."""
    text = tidy(cell)[:100]
    name = "|".join(sorted(KIND_BY_NAME, key=len, reverse=True))
    if re.fullmatch(f"(?:{name})+", text.casefold()):
        return re.findall(name, text.casefold())
    parts = list(text) if re.fullmatch("[WUBGRK]{2}", text) else words_of(text)
    foreign = " ".join(_GLOSSARY[colour] for colour in COLOURS).casefold().split()
    found = [one for one in parts if not one.isdecimal() and (words.colour(one) or one in foreign)]
    # Beside other words, a letter is as likely to be a label, as in `type b`.
    is_bare = all(one in found or one.isdecimal() for one in parts)
    return [one for one in found if is_bare or not (one.isascii() and len(one) == 1)]


def is_several_gems(cell: object, words: Words) -> bool:
    """As in `red+blue` or `2 red`. No one colour could be its meaning."""
    colours = _colours_in(cell, words)
    is_counted = any((whole(word) or 0) > 1 for word in words_of(tidy(cell)[:100]))
    return len(colours) > 1 or (bool(colours) and is_counted)


def _distinct(cells: Iterable[object]) -> list[str]:
    return list({key(one): tidy(as_number(one)) for one in cells if not is_nothing(one)}.values())


def _mentions(heading: object, word: str) -> bool:
    return key(word) == key(heading) or key(word) in words_of(tidy(heading))


def _guess_columns(table: Table, missing: Sequence[str]) -> dict[str, int]:
    cells = table.header.cells
    free = [at for at in table.unread() if tidy(cells[at]) and at not in table.header.headings]
    repeats = Counter(map(key, cells))  # which `names` cannot tell apart
    free = [at for at in free if repeats[key(cells[at])] == 1]
    found: dict[str, int] = {}

    def assign(fields: Iterable[str], columns: Iterable[int]) -> None:
        wanted = [field for field in fields if field in (*missing, "cost") and field not in found]
        for field, at in zip(wanted, list(columns), strict=False):
            found[field] = at
            free.remove(at)

    def is_numbers(at: int) -> bool:
        return all(whole(value) is not None for value in table.values(at))

    for at in list(free):
        if field := _likely(cells[at], [field for field in missing if field not in found]):
            assign([field], [at])
    if set(COLOURS) <= set(missing) - set(found):
        assign(["cost"], [at for at in free if _likely(cells[at], ["cost"]) and not is_numbers(at)])
    texts = [at for at in free if not is_numbers(at)]
    assign(["tier"], [at for at in texts if all(map(table.words.tier, table.values(at)))])
    texts = [at for at in texts if at in free and len(_distinct(table.values(at))) <= _MOST_WORDS]
    texts.sort(
        key=lambda at: -sum(_mentions(c, v) for c in cells for v in _distinct(table.values(at)))
    )
    assign(["bonus"], texts)
    bonus = found.get("bonus", table.columns.get("bonus"))
    bonuses = [] if bonus is None else _distinct(table.values(bonus))[:_MOST_WORDS]
    numeric = [at for at in free if is_numbers(at)]
    # The columns that the bonuses name are colours, and so are those that stand nearest to them.
    named = [at for at in numeric if any(_mentions(cells[at], word) for word in bonuses)]
    beside = [*named, *(at for field, at in (table.columns | found).items() if field in COLOURS)]
    numeric.sort(key=lambda at: (min((abs(at - other) for other in beside), default=0), -at))
    colours = [field for field in missing if field in COLOURS and field not in found]
    assign(colours, [] if "cost" in found else sorted(numeric[: len(colours)]))
    full = [at for at in free if at in numeric and table.values(at)]
    assign(["tier"], [at for at in full if {whole(one) for one in table.values(at)} <= {1, 2, 3}])
    assign(["points"], [at for at in free if table.is_counts(at)])
    return found


def _guess_colours(table: Table, columns: dict[str, int], used: list[str]) -> dict[str, object]:
    words, cells = table.words, table.header.cells
    unknown = [word for word in used if words.colour(word) in (None, BLUE_OR_BLACK)]
    unknown = [word for word in unknown if not is_several_gems(word, words)]
    order = sorted((field for field in columns if field in COLOURS), key=columns.__getitem__)
    if len(unknown) > _MOST_WORDS:
        return {}
    if order and all(whole(word) is not None for word in unknown):
        by_number = dict(enumerate(order, 0 if "0" in unknown else 1))
        return {word: by_number[int(word)] for word in sorted(unknown) if int(word) in by_number}
    found: dict[str, object] = {}
    known = set(map(words.colour, used))
    for word in unknown:
        heading = [colour for colour in order if _mentions(cells[columns[colour]], word)]
        options = sorted(COLOURS, key=known.__contains__)
        if colour := next(iter(heading), None) or _likely(word, options):
            found[word] = colour
    spare = [colour for colour in COLOURS if colour not in (*known, *found.values())]
    strange = [word for word in unknown if word not in found and not _colours_in(word, words)]
    return found | dict(zip(strange, spare, strict=False))


def _guess_tiers(table: Table, used: list[str]) -> dict[str, object]:
    if sorted(used) in (["0", "1", "2"], ["0", "1"], ["0"]):
        return {f"tier {word}": int(word) + 1 for word in sorted(used)}
    if len(used) > 3 or any(whole(word) is not None or table.words.tier(word) for word in used):
        return {}
    digits = [[word for word in words_of(text) if word in ("1", "2", "3")] for text in used]
    return {word: int(digits[at][0]) if digits[at] else at + 1 for at, word in enumerate(used)}


def guess(schema: Schema[Item], table: Table) -> dict[str, object]:
    found = _guess_columns(table, table.missing(schema))
    names: dict[str, object] = {
        tidy(table.header.cells[at]): field
        for field, at in sorted(found.items(), key=lambda p: p[1])
    }
    columns = table.columns | found
    entries = table.entries if "bonus" in found else table.entries_of(schema)

    def used(field: str) -> list[str]:
        at = columns.get(field) if field in ("cost", *schema.required) else None
        cells = [] if at is None else [entry.cell(at) for entry in entries]
        return _distinct(cell for cell in cells if not table.words.is_noble(cell))

    texts = used("cost") if table.header.has_cost_text or "cost" in found else []
    in_costs: list[str] = [word for text in texts for word in _costs.words_in(text, table.words)]
    colours = _distinct([*used("bonus"), *(word for word in in_costs if word.isalpha())])
    names |= _guess_colours(table, columns, colours) | _guess_tiers(table, used("tier"))
    return {word: ours for word, ours in names.items() if table.words.names.get(word) != ours}


def as_argument(names: Mapping[Any, object]) -> str:
    """For Python and for the command line."""
    pairs = ",".join(f"{word}={ours}" for word, ours in names.items())
    return f"names={names!r} (--names {shlex.quote(pairs)})"


def advice(schema: Schema[Item], table: Table) -> str:
    """The end of a message, or nothing if no word is to blame."""
    names = guess(schema, table)
    if not names:
        return ""
    whole_argument = as_argument({**table.words.names, **names})
    return f"; if this is what your words mean, add {whole_argument}"
