"""What the words in a table of cards mean: its headings, colours and tiers."""

import functools
import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import NamedTuple

from splendor._util import checks
from splendor._util.words import listing
from splendor.decks import components as parts
from splendor.decks.gems import COLOURS, KIND_BY_NAME, STANDARD, Theme
from splendor.errors import InvalidValueError

COMMON_FIELDS = ("id", "name", "tier", "bonus", "points", "cost", "copies")
# The headings of the columns that only some games have. They count only in those games' tables.
_SPECIAL = {
    "kind": "kind|type|effect|ability|power",
    "discard": "(?:discards?|sacrifices?)(?:colou?r)?",
    "other_colour": "(?:any|other|another|same)(?:one)?(?:colou?r)?",
    "tile": "tile(?:no|number)?",
    "power": "power|effect|ability",
    "nobles": "nobles?(?:needed|required)?",
    "tags": "(?:avengers?)?tags?|avengers?",
    "pearl": "(?:cost)?pearls?(?:cost)?",
    "glass": "(?:cost)?glass(?:ware)?(?:cost)?",
    "bonus_count": "bonus(?:count|amount|number|size)|(?:num|number)(?:of)?bonuses",
    "crowns": "crowns?",
    "ability": "abilit(?:y|ies)|effect|power",
}
FIELDS = (*COMMON_FIELDS, *_SPECIAL)
_SPECIAL_VALUES = (
    *parts.ORIENT_KINDS,
    *parts.POST_POWERS,
    *parts.CARD_ABILITIES,
    *parts.ROYAL_ABILITIES,
    *parts.COUNTERFEITER_ABILITIES,
    parts.WILD,
    "none",
)
BLUE_OR_BLACK = "blue or black"
IGNORE = "ignore"
WILD_WORDS = (parts.WILD, "joker", "copy")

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
_THING = "gem(?:stone)?s?|jewels?|tokens?|chips?|coins?|colou?rs?|resources?|cards?"
_COSTING = "costs?|prices?|req(?:s|d|uire[sd]?|uirements?)?|need(?:s|ed)?|pay(?:ment)?"
_GIVING = (
    "bonus(?:es)?|rewards?|discounts?|produc(?:es?|ed|tion)|provide[sd]?|gives?|grants?|gains?"
    "|yields?|benefits?|output|permanent"
)
_AFFIX = f"(?:{_THING}|{_COSTING}|{_GIVING}|num(?:ber)?|count|amount|qty|of|in)"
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
_TIER_NUMBERS = {
    word: tier
    for tier, spellings in enumerate(
        ("1 01 i one first 1st", "2 02 ii two second 2nd", "3 03 iii three third 3rd"), 1
    )
    for word in spellings.split()
}
_TIER_NUMBER = "|".join(sorted(_TIER_NUMBERS, key=len, reverse=True))
_NOBLE = "(?:noble|aristocrat|patron)s?(?:tiles?|cards?)?"
_TOTAL = r"(grand |sub ?)?(totals?|sums?|averages?|avg|mean)( of| for)?( all)?( nobles| cards)?\W*"
_NUMBER = re.compile(r"'?\+?([0-9]{1,18})(?:[.,](0*))?")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]{1,15})?[eE]\+?[0-9]{1,2}")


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


def tidy(cell: object) -> str:
    """As text, without the differences that nobody can see."""
    plain = unicodedata.normalize("NFKC", "" if cell is None else str(cell))
    return " ".join(re.sub("[\0\u200b-\u200f\u2060\ufeff\ufe0f]", "", plain).split())


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_nothing(cell: object) -> bool:
    """A blank, or a dash that stands for one."""
    return is_blank(cell) or (isinstance(cell, str) and not cell.strip().strip("-‐–—−"))  # noqa: RUF001


def is_unstated(cell: object) -> bool:
    """Of a cell that may hold a word."""
    return is_nothing(cell) or key(cell) in ("none", "null", "n/a", "na", "no", "0")


def as_number(cell: object) -> object:
    """The number that a text spells. Any other cell comes back as it is."""
    if isinstance(cell, str):
        text = tidy(cell)
        if match := _NUMBER.fullmatch(text):
            return int(match[1])
        if _SCIENTIFIC.fullmatch(text):
            cell = float(text.replace(",", "."))
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def whole(cell: object) -> int | None:
    number = as_number(cell)
    return number if type(number) is int else None


def words_of(text: str) -> list[str]:
    """Parts `reqWhite` and `cost_white`, and joins `bl(u)e`."""
    text = re.sub(r"[(\[](\w)[)\]](?=[a-zA-Z])|(?<=[a-zA-Z]{3})[(\[]([kK])[)\]]", r"\1\2", text)
    if text.lower() not in _COLOUR_WORDS:  # as in blacK
        text = re.sub("(?<=[a-z])(?=[A-Z][a-z]|[A-Z]$)", " ", text)
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def key(cell: object) -> str:
    """The same for two spellings of one word."""
    return re.sub(r"[\s_]+", "", tidy(as_number(cell)).casefold())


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
    if len(text) > 100:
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


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and bool(re.fullmatch(_TOTAL, tidy(cell).casefold()))


class Words:
    """Our words, and those that a user has explained with `names`.

    `columns` are those of the table that is sought, and `theme` has its game's words for colours.
    """

    def __init__(
        self, names: object = None, columns: Collection[str] = (), theme: Theme = STANDARD
    ) -> None:
        self.theme = theme
        self.special = [field for field in _SPECIAL if field in columns]
        if not isinstance(names, Mapping | None):
            raise InvalidValueError(
                "names must map your words to ours, as in {'Feuer': 'red'}, "
                f"not {checks.show(names)}"
            )
        self.names = {
            word: IGNORE if ours is None else ours for word, ours in (names or {}).items()
        }
        self._meanings = {key(word): tidy(ours) for word, ours in self.names.items()}
        if len({(key(word), tidy(ours)) for word, ours in self.names.items()}) > len(
            self._meanings
        ):
            raise InvalidValueError("names gives two meanings to one word; letter case is ignored")
        known = *COMMON_FIELDS, *self.special, *COLOURS, 1, 2, 3, "noble", IGNORE
        for word, ours in self.names.items():
            text = tidy(ours)
            is_ours = heading_of(text) or _tier_of(text) or re.fullmatch(_NOBLE, text.lower())
            if not (is_ours or text in (*_SPECIAL, *_SPECIAL_VALUES, *theme.names)):
                raise InvalidValueError(
                    f"names says that {checks.show(word)} means {checks.show(ours)}, which is no "
                    f"word of ours; yours comes first, and ours is "
                    f"{listing(known)}"
                )
        self._meanings = theme.meanings | {k: theme.standard(v) for k, v in self._meanings.items()}

    def meaning(self, cell: object) -> object:
        return self._meanings.get(key(cell), cell)

    def is_colourless(self, bonus: object) -> bool:
        """Of a word that stands for a bonus, in the games that have such cards."""
        return is_unstated(self.meaning(bonus)) or key(self.meaning(bonus)) in (*WILD_WORDS, "gold")

    def _special_heading(self, text: str) -> Heading | None:
        joined = "".join(words_of(text[:100]))
        for field in self.special:
            if re.fullmatch(_SPECIAL[field], joined):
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
