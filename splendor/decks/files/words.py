"""What the words in a table of cards mean: its headings, colours, tiers and costs."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.decks import components as parts
from splendor.decks.cells import as_number, identifier, is_nothing, is_unstated, key
from splendor.decks.gems import COLOURS, KIND_BY_NAME, KINDS, Theme
from splendor.decks.powers import reads_as_power
from splendor.decks.schemas import WILD_WORDS, Schema
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import tidy

BLUE_OR_BLACK = "blue or black"
IGNORE = "ignore"
NOBLE = "noble"
DOUBLE = "double"
UNSAID = "?"  # in a hint, where only the user knows the meaning
# What a card of Duel may have, as a word among its abilities or as a column of marks.
TRAITS = (*parts.CARD_ABILITIES, parts.WILD, DOUBLE)
_OPTIONS = {
    "Orient cards": ("kind", parts.ORIENT_KINDS),
    "posts": ("power", parts.POST_POWERS),
    "cards": ("ability", TRAITS),
    "royals": ("ability", parts.ROYAL_ABILITIES),
    "counterfeiters": ("ability", parts.COUNTERFEITER_ABILITIES),
}
EFFECTS = {word for _, words in _OPTIONS.values() for word in words}
_LONGEST_COST = 500
_FILLERS = ("x", "×", "*", ":", "=", "of", "gem", "gems", "token", "tokens")  # noqa: RUF001

LETTERS = {"w": "white", "u": "blue", "g": "green", "r": "red", "k": "black", "b": BLUE_OR_BLACK}
_SHORT = LETTERS | {
    **dict.fromkeys(("wh", "wht", "whi", "dia"), "white"),
    **dict.fromkeys(("bu", "blu", "sap", "saphire"), "blue"),
    **dict.fromkeys(("gr", "gn", "grn", "gre", "eme"), "green"),
    **dict.fromkeys(("rd", "rub"), "red"),
    **dict.fromkeys(("bk", "blk", "bla", "ony", "onix"), "black"),
    "bl": BLUE_OR_BLACK,
}
_COLOUR_WORDS = KIND_BY_NAME | _SHORT

# Patterns for headings in lower case, without their spaces and punctuation.
_THING = "gem(?:stone)?s?|stones?|jewels?|tokens?|chips?|coins?|colou?rs?|resources?|cards?"
_COSTING = "costs?|prices?|req(?:s|d|uire[sd]?|uirements?)?|need(?:s|ed)?|pay(?:ment)?"
_GIVING = (
    "bonus(?:es)?|rewards?|discounts?|produc(?:es?|ed|tion)|provide[sd]?|gives?|grants?|gains?"
    "|yields?|benefits?|output|permanent"
)
_COUNTING = "num(?:ber)?|count|amount|qty|of|in"
_COUNT = f"(?:{_COUNTING})*"
_AFFIX = f"(?:{_THING}|{_COSTING}|{_GIVING}|{_COUNTING})"
_OWNER = "(?:card|noble|dev|development|tile)*"
_TIER = "tier|level|lvl|lev|lv"
_PLAIN = {
    **{field: field for field in ("id", "name", "tier", "bonus", "points")},
    **{"level": "tier", "colour": "bonus", "color": "bonus", "cardid": "id", "nobleid": "id"},
    **{"prestige": "points", "prestigepoints": "points"},
}
_SYNONYMS = [
    ("tier", 1, f"(?:deck)?(?:{_TIER})(?:no|num|number|id)?"),
    ("tier", 3, "(?:deck|row|rank|stage|era|age|pile)(?:no|num|number)?"),
    ("points", 1, "(?:num|n)?(?:victory|prestige|win)?(?:points?|pts?|vps?|pvs?|pp)(?:value)?"),
    ("points", 2, "(?:prestige|victory|score)(?:value|score)?"),
    ("points", 2, "(?:points|prestige)(?:needed|required)"),
    ("points", 3, "value|worth"),
    ("cost", 1, f"(?:{_THING}|total|bonus(?:es)?)?(?:{_COSTING})(?:{_THING}|text|bonus(?:es)?)?"),
    ("bonus", 1, f"(?:{_THING})*(?:{_GIVING})+(?:{_THING}|type)*"),
    ("bonus", 2, "(?:gem(?:stone)?|jewel|stone|token|resource|colou?r|suit)+(?:type|kind)?"),
    ("copies", 1, "(?:(?:num|number|no|n)(?:of)?)?cop(?:y|ies)|quantity|qty"),
    ("copies", 2, "count|amount|(?:num|number)(?:of)?cards"),
    ("name", 1, "name|title"),
    ("id", 1, "id"),
]
_EFFECT = "(?:special)?(?:abilit(?:y|ies)|effects?|powers?)|special"
# The headings of the columns that only some games have. They count only in those games' tables.
_SPECIAL = {
    "kind": f"kind|type|{_EFFECT}",
    "discard": "(?:discards?|sacrifices?)(?:colou?r)?",
    "other_colour": "(?:any|other|another|same)(?:one)?(?:colou?r)?",
    "tile": "tile(?:no|number)?",
    "power": _EFFECT,
    "nobles": "nobles?(?:needed|required)?",
    "tags": f"{_COUNT}(?:(?:avengers?)?tags?|avengers?){_COUNT}",
    "pearl": f"(?:{_THING}|{_COSTING}|{_COUNTING})*pearls?(?:{_THING}|{_COSTING}|{_COUNTING})*",
    "glass": f"(?:{_THING}|{_COSTING})*glass(?:ware)?(?:{_THING}|{_COSTING}|{_COUNTING})*",
    "bonus_count": "bonus(?:count|amount|number|size)|(?:num|number)(?:of)?bonuses",
    "crowns": f"{_COUNT}crowns?{_COUNT}",
    "ability": _EFFECT,
}
_TRAIT_HEADINGS = {trait: trait.replace("_", "") for trait in TRAITS} | {
    parts.WILD: "(?:is)?(?:wild|joker)",
    DOUBLE: "(?:is)?double(?:bonus)?",
}
COMMON_FIELDS = ("id", "name", "tier", "bonus", "points", "cost", "copies")
FIELDS = (*COMMON_FIELDS, *_SPECIAL, *TRAITS)
_TIER_NUMBERS = {
    word: tier
    for tier, spellings in enumerate(
        ("1 01 i one first 1st", "2 02 ii two second 2nd", "3 03 iii three third 3rd"), 1
    )
    for word in spellings.split()
}
_TIER_NUMBER = "|".join(sorted(_TIER_NUMBERS, key=len, reverse=True))
_NOBLE = "(?:noble|aristocrat|patron|location)s?(?:tiles?|cards?)?"
# The names of sheets that hold another kind than cards or nobles.
_TITLES = {
    "Orient cards": "orient(?:cards?)?",
    "cities": "cit(?:y|ies)(?:tiles?)?",
    "posts": "(?:trading)?posts?",
    "royals": "royals?(?:cards?)?",
    "counterfeiters": "counterfeiters?(?:cards?)?",
}
# A heading with one of these words is that of bookkeeping, a picture, a note or a statistic.
_NO_RULE = (
    r"\b(id|idx|uuid|key|index|code|serial|page|version|edition|expansion|source|date|status|author"
    "|designer|artist|illustrator|art|artwork|image|img|picture|photo|illustration|sprite|background"
    "|file|filename|path|url|link|hex|name|title|label|note|comment|remark|todo|flavou?r|lore"
    r"|total|sum|ratio|efficiency|average|avg|mean|percent)s?\b"
    "|^(card|noble|character|person|building|location|theme|set|(sort )?order|unnamed [0-9]+)$"
)
_RULE = r"\b(point|prestige|vp|crown|pearl|tag|abilit(y|ie)|effect|rule|power)s?\b"
_TOTAL = r"(grand |sub ?)?(totals?|sums?|averages?|avg|mean)( of| for)?( all)?( nobles| cards)?\W*"


class Heading(NamedTuple):
    """What a column holds. Of two columns for one field, that of the lower `rank` is read."""

    field: str  # one of FIELDS, IGNORE, or a colour
    rank: int = 0
    affix: str = ""  # the words beside a colour
    order: tuple[str, ...] = ()  # the colours of a cost that is a list of numbers

    @property
    def marks_bonus(self) -> bool:
        """Whether it is one of five columns in which a mark gives the bonus."""
        giving = re.search(f"{_GIVING}|^is$", self.affix)
        return bool(giving) and not re.search(_COSTING, self.affix)


def words_of(text: str) -> list[str]:
    """Parts `reqWhite` and `cost_white`, and joins `bl(u)e`."""
    text = re.sub(r"[(\[](\w)[)\]](?=[a-zA-Z])|(?<=[a-zA-Z]{3})[(\[]([kK])[)\]]", r"\1\2", text)
    if text.lower() not in _COLOUR_WORDS:  # as in blacK
        text = re.sub("(?<=[a-z])(?=[A-Z][a-z]|[A-Z]$)", " ", text)
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def _colour_heading(words: list[str]) -> Heading | None:
    found = [word for word in words if word in KIND_BY_NAME]
    found = found or [word for word in words if word in _SHORT]
    affix = "".join(word for word in words if word not in found)
    if not found:
        glued = re.fullmatch(f"({_AFFIX}*)({'|'.join(_COLOUR_WORDS)})({_AFFIX}*)", affix)
        run = re.fullmatch(f"({_AFFIX}*)([wubgrk]{{5}})", affix)
        run = run if run and len(set(run[2])) == 5 else None
        if not (match := glued or run):
            return None
        found, affix = ([glued[2]], glued[1] + glued[3]) if glued else (list(match[2]), match[1])
    colours = tuple(dict.fromkeys(_COLOUR_WORDS[word] for word in found))
    is_known = re.fullmatch(f"{_AFFIX}*|c|n|is|[wubgrk]", affix)
    if len(colours) > 1:
        is_list = len(colours) >= 5 and is_known and re.search(_COSTING, affix)
        return Heading("cost", order=colours) if is_list else None
    is_plain = found[0] in KIND_BY_NAME and affix in ("", "cost")
    return Heading(colours[0], 0 if is_plain else 1 if is_known else 3, affix)


@functools.lru_cache(maxsize=4096)
def heading_of(text: str) -> Heading | None:
    if len(text) > 100 or text.startswith("/"):  # as in /VP, which is a ratio
        return None
    words = words_of(text)
    joined = "".join(words)
    if joined in _PLAIN:
        return Heading(
            _PLAIN[joined], int("".join(text.lower().replace("_", " ").split()) != joined)
        )
    if joined == IGNORE:
        return Heading(IGNORE)
    for field, rank, pattern in _SYNONYMS:
        if re.fullmatch(f"{_OWNER}(?:{pattern})", joined):
            return Heading(field, rank)
    if colour := _colour_heading(words):
        return colour
    bare = re.sub(r"\s*[(\[].*[)\]]$", "", text)  # as in "Tier (1-3)"
    found = heading_of(bare) if bare != text else None
    return found and found._replace(rank=found.rank + 2)


@functools.lru_cache(maxsize=4096)
def _colour_of(text: str) -> str | None:
    words = words_of(text[:100])
    found = _colour_heading(words) if len(set(words)) == len(words) else None
    return found.field if found and found.rank < 3 and not found.order else None


def _tier_of(text: str) -> int | None:
    if 1 <= len(marks := text.replace(" ", "")) <= 3 and set(marks) <= set("*•●○★☆◆♦"):
        return len(marks)
    label = f"(?:(?:{_TIER}|deck|row|rank|stage|era|age|[tl])[ _.:#-]*)?"
    match = re.fullmatch(f"{label}({_TIER_NUMBER})[ _.-]*{label}(?:cards)?", text.casefold())
    return _TIER_NUMBERS[match[1]] if match else None


def settle(colour: str, others: Collection[object]) -> str:
    """`b` is blue beside a word for black, and black beside a word for blue."""
    if colour != BLUE_OR_BLACK or ("blue" in others) == ("black" in others):
        return colour
    return "black" if "blue" in others else "blue"


def is_bookkeeping(heading: object) -> bool:
    title = " ".join(words_of(tidy(heading)[:100]))
    return bool(re.search(_NO_RULE, title)) and not re.search(_RULE, title)


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and bool(re.fullmatch(_TOTAL, tidy(cell).casefold()))


def kind_in_title(title: object) -> str | None:
    joined = "".join(words_of(tidy(title)))
    return next((what for what, pattern in _TITLES.items() if re.fullmatch(pattern, joined)), None)


def _checked_names(names: object, colour_words: Collection[str]) -> dict[Any, object]:
    if not isinstance(names, Mapping | None):
        raise InvalidValueError(
            f"names must map your words to ours, as in {{'Feuer': 'red'}}, not {checks.show(names)}"
        )
    given = {word: IGNORE if ours is None else ours for word, ours in (names or {}).items()}
    if len({(key(word), tidy(ours)) for word, ours in given.items()}) > len(set(map(key, given))):
        raise InvalidValueError("names gives two meanings to one word; letter case is ignored")
    for word, ours in given.items():
        text = tidy(ours)
        if text == UNSAID:
            raise InvalidValueError(f"in names, write what {checks.show(word)} means for the ?")
        is_ours = heading_of(text) or _tier_of(text) or re.fullmatch(_NOBLE, text.lower())
        is_ours = is_ours or ("point" in text and "-" in text) or reads_as_power(text)
        if not (is_ours or identifier(text) in (*_SPECIAL, *EFFECTS, *colour_words, "none")):
            raise InvalidValueError(
                f"names says that {checks.show(word)} means {checks.show(ours)}, which is no word "
                "of ours; yours comes first, and ours is a column, a colour, a tier from 1 to 3, "
                f"a power, an ability, {NOBLE} or {IGNORE}"
            )
    return given


class Vocabulary:
    """The words for one kind of card or tile: ours, its theme's, and those explained by `names`."""

    def __init__(self, schema: Schema[Any], theme: Theme, names: object = None) -> None:
        self.schema, self.theme = schema, theme
        self.tokens = (*KINDS, *(kind for kind in ("pearl", "glass") if kind in schema.columns))
        field, self.effects = _OPTIONS.get(schema.what, ("", ()))
        self.effect_field = field if field in schema.columns else None
        self.traits = TRAITS if "bonus_count" in schema.columns else ()
        self._special = {name: one for name, one in _SPECIAL.items() if name in schema.columns}
        self.special_fields = list(self._special)
        self._special |= _TRAIT_HEADINGS if self.traits else {}
        colours = dict(zip(schema.colour_words, COLOURS, strict=False)) | theme.meanings
        self.names = _checked_names(names, [*colours, *theme.names])
        self._meanings = colours | {
            key(word): colours.get(key(ours)) or theme.standard(tidy(ours))
            for word, ours in self.names.items()
        }

    def meaning(self, cell: object) -> object:
        return self._meanings.get(key(cell), cell)

    def power(self, cell: object) -> object:
        """With the standard colours, or as `names` explains it."""
        if not isinstance(cell, str) or "power" not in self.schema.optional:
            return cell

        def standard(found: re.Match[str]) -> str:
            word = found[0].casefold()
            stems = (word, word.removesuffix("s"), word.removesuffix("es"))
            meanings = (self._meanings.get(stem) for stem in stems)
            return next((one for one in meanings if one in KINDS), word)

        phrases = [self._meanings.get(key(one), one) for one in cell.split(";")]
        text = self._meanings.get(key(cell)) or ";".join(phrases)
        return re.sub(r"[^\W\d_]+", standard, tidy(text))

    def may_be_power(self, heading: object) -> bool:
        """Of a heading that may also be Marvel's Power stone, or the kind of an Orient card."""
        return "power" in self.schema.optional and bool(re.fullmatch(_EFFECT, key(heading)))

    def is_colourless(self, bonus: object) -> bool:
        """Of a word that stands for a bonus, in the games that have such cards."""
        return is_unstated(self.meaning(bonus)) or key(self.meaning(bonus)) in (*WILD_WORDS, "gold")

    def effects_in(self, cell: object) -> dict[str, str]:
        """Each kind, power or ability that a cell names: as it is written, and in our spelling."""
        is_list = self.traits and key(cell) not in self._meanings
        written = re.split(r"""[+,;/&|\[\]"]|\band\b""", tidy(cell)) if is_list else [tidy(cell)]
        meant = {one.strip(): self.meaning(one) for one in written}
        return {
            one: parts.WILD if self.traits and key(ours) in WILD_WORDS else identifier(ours)
            for one, ours in meant.items()
            if not is_unstated(ours)
        }

    def _special_heading(self, text: str) -> Heading | None:
        joined = "".join(words_of(text[:100]))
        for field, pattern in self._special.items():
            if re.fullmatch(f"(?:card)?(?:{pattern})", joined):
                return Heading(field, int(joined != field.replace("_", "")))
        return None

    def _readings(self, cell: object, column: str = "") -> list[str]:
        """The user's meanings come first. A word may mean one thing in each column."""
        text = tidy(as_number(cell))
        if not self._meanings or not text:
            return [text]
        found = [self._meanings.get(column + key(cell)), self._meanings.get(key(cell))]
        words = words_of(text)
        ours = [word if word.isdecimal() else self._meanings.get(key(word), word) for word in words]
        return [*filter(None, found), *[" ".join(ours)] * (ours != words), text]

    def heading(self, cell: object) -> Heading | None:
        readings = self._readings(cell)
        headings = (self._special_heading(text) or heading_of(text) for text in readings)
        found = next(filter(None, headings), None)
        meaning = self._meanings.get(key(cell), "")
        is_explained = self._special_heading(meaning) or heading_of(meaning)
        return found._replace(rank=-1) if found and is_explained else found

    def colour(self, cell: object) -> str | None:
        return next(filter(None, map(_colour_of, self._readings(cell, "bonus"))), None)

    def tier(self, cell: object) -> int | None:
        return next(filter(None, map(_tier_of, self._readings(cell, "tier"))), None)

    def is_noble(self, cell: object) -> bool:
        return any(re.fullmatch(_NOBLE, key(text)) for text in self._readings(cell, "tier"))

    def tier_in_title(self, title: object) -> int | None:
        """Of a sheet, file or section. `Sheet1`, `deck 2` and `tiers 1 to 3` name none."""
        for text in self._readings(title):
            spaced = " ".join(words_of(re.sub("(?<=[123])(st|nd|rd)", "", text)))
            number = rf"({_TIER_NUMBER})(?:\b|(?=cards))"
            if len(re.findall(rf"(?<!v )\b{number}", spaced)) > 1:
                continue
            match = (
                re.search(rf"(?:{_TIER}|\b[tl](?= \d)) ?{number}", spaced)
                or re.search(rf"\b{number} (?:{_TIER})\b", spaced)
                or re.fullmatch(f"(?:row )?{number}", spaced)
            )
            if match:
                return _TIER_NUMBERS[match[1]]
        return None

    def label(self, title: object) -> int | str | None:
        """What the name of a sheet, file or section says of its rows: a tier, or NOBLE."""
        return NOBLE if self.is_noble(title) else self.tier_in_title(title)

    def token(self, word: object) -> str | None:
        """A colour, or any other kind of token of this game."""
        others = (
            one for one in self.tokens[len(KINDS) :] if key(self.meaning(word)) in (one, f"{one}s")
        )
        return self.colour(word) or next(others, None)

    def _spelt_out(self, word: str) -> list[str]:
        """`WWG` is a letter for each gem, and so is `GR`, though it could be short for green."""
        is_run = all(map(self.colour, word)) and word not in map(key, [*COLOURS, *self.names])
        return list(word) if is_run else [word]

    def words_in_cost(self, cell: object) -> list[str]:
        tokens = [token for part in _parts(cell) for token in part if not token.isdecimal()]
        worded = [token for token in tokens if token.isalpha() or not token.isascii()]
        return [word for token in worded for word in self._spelt_out(token)]

    def cost(
        self, cell: object, order: Sequence[str], kind_of: Callable[[str], str]
    ) -> Counter[str]:
        """From `1w+2g`, `white: 1, green: 2` or `WGG`, or from numbers in the given `order`."""
        tokens = [token for part in _parts(cell) for token in part]
        if len(tidy(cell)) > _LONGEST_COST:
            raise _unclear(cell)
        if tokens and all(map(str.isdecimal, tokens)):
            return _listed(cell, tokens, order)
        counts: Counter[str] = Counter()
        for part in _parts(cell):
            shape = "".join("n" if token.isdecimal() else "w" for token in part)
            if re.fullmatch("w+", shape):
                counts.update(kind_of(word) for token in part for word in self._spelt_out(token))
            elif re.fullmatch("(nw)+|(wn)+", shape):
                kinds, numbers = part[shape.index("w") :: 2], part[shape.index("n") :: 2]
                for word, number in zip(kinds, numbers, strict=True):
                    counts[kind_of(word)] += int(number)
            else:
                raise _unclear(cell)
        return counts


def _parts(cell: object) -> Iterator[list[str]]:
    if is_nothing(cell) or key(cell) in ("0", "free", "nothing"):
        return
    text = re.sub(r"""[()\[\]{}"']""", " ", tidy(cell)[:_LONGEST_COST].casefold())
    text = re.sub(r"(?<=[0-9])\.0+\b", "", text)
    for part in re.split(r"[+,;/|&]|\band\b", text):
        tokens = re.findall(r"[0-9]+|[^\W\d_]+|\S", part)
        if tokens := [token for token in tokens if token not in _FILLERS]:
            yield tokens


def _unclear(cell: object) -> InvalidValueError:
    return InvalidValueError(
        f"{checks.show(cell)} is no cost that can be read; write it as in '2 white + 1 red'"
    )


def _listed(cell: object, numbers: list[str], order: Sequence[str]) -> Counter[str]:
    if len(numbers) == 1 and len(numbers[0]) == len(order):
        numbers = list(numbers[0])
    if not order and (len(numbers) >= 5 or len(numbers[0]) == 5):
        raise InvalidValueError(
            f"{checks.show(cell)} does not say which colour each number is; give their order in "
            f"the header, as in 'cost ({' '.join(COLOURS)})'"
        )
    if len(numbers) != len(order):
        raise _unclear(cell)
    return Counter(dict(zip(order, map(int, numbers), strict=True)))
