"""Counts of tokens by kind, and a theme's words for the kinds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from splendor._pickles import public
from splendor.errors import InvalidValueError
from splendor.util import checks


@public
class Gems(NamedTuple):
    """How many there are of each kind."""

    white: int = 0
    blue: int = 0
    green: int = 0
    red: int = 0
    black: int = 0
    gold: int = 0

    def __str__(self) -> str:
        return in_words(self._asdict())


@public
class DuelGems(NamedTuple):
    """How many there are of each kind of Splendor Duel's tokens."""

    white: int = 0
    blue: int = 0
    green: int = 0
    red: int = 0
    black: int = 0
    pearl: int = 0
    glass: int = 0
    gold: int = 0

    def __str__(self) -> str:
        return in_words(self._asdict())


def in_words(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in counts.items() if count) or "nothing"


AnyGems = Gems | DuelGems
KINDS = Gems._fields
COLOURS = KINDS[:5]
GEM_NAMES = ("diamond", "sapphire", "emerald", "ruby", "onyx")
KIND_BY_NAME = (
    dict(zip(KINDS, KINDS, strict=True))
    | dict(zip(GEM_NAMES, COLOURS, strict=True))
    | dict(zip(("diamonds", "sapphires", "emeralds", "rubies", "onyxes"), COLOURS, strict=True))
)


def kind_named(name: object, *, gold: bool = True) -> str:
    """The colour that a colour's or a gem's name stands for, in any letter case."""
    kind = KIND_BY_NAME.get(name.strip().lower()) if isinstance(name, str) else None
    if kind is not None and (gold or kind != "gold"):
        return kind
    return checks.one_of("colour", name, (*(KINDS if gold else COLOURS), *GEM_NAMES))


def to_gems(name: str, value: object, most: int) -> Gems:
    """From counts in order, a mapping such as {"red": 1}, or text such as "red red gold"."""
    if isinstance(value, str):
        value = Counter(value.replace(",", " ").split())
    value, counts = checks.by_label(name, value), dict.fromkeys(KINDS, 0)
    if isinstance(value, Mapping):
        pairs = [(kind_named(kind), count) for kind, count in value.items()]
    elif len(items := checks.one_or_several(name, value)) in (5, 6):
        pairs = list(zip(KINDS, items, strict=False))
    else:
        raise InvalidValueError(
            f"{name} must be gem counts such as {{'red': 1}} or 'red gold', "
            f"not {checks.show(value)}"
        )
    for kind, count in pairs:
        counts[kind] += checks.whole_number(f"{name} ({kind})", count, 0, most - counts[kind])
    return Gems(**counts)


def spell(gems: AnyGems) -> str:
    """One word for each token, in the standard order."""
    return " ".join(kind for kind, count in gems._asdict().items() for _ in range(count))


def pack(gems: AnyGems) -> int:
    return int.from_bytes(bytes(gems), "little")


def unpack(word: int) -> Gems:
    return Gems._make(word.to_bytes(6, "little"))


_LONGEST = 20
# In a move or a table these mean something else.
_TAKEN = (
    *("take", "reserve", "buy", "return", "noble", "pass", "deck", "with", "nothing", "and"),
    *("orient", "keep", "first", "second", "third", "discard", "copy", "free", "gem", "place"),
    *("lift", "remove", "decline", "post", "city", "privilege", "replenish", "counterfeiter"),
    *("colour", "steal", "royal", "use", "look", "bury", "done", "claim", "pearl", "glass", "wild"),
    *("none", "id", "name", "tier", "bonus", "points", "cost", "copies", "kind", "tile"),
    *("power", "nobles", "tags", "crowns", "ability"),
)


@dataclass(frozen=True)
class Theme:
    """The standard words always keep their meaning beside a theme's."""

    names: tuple[str, ...] = KINDS

    @property
    def changes(self) -> dict[str, str]:
        """The theme's word for each standard one that it replaces."""
        return {kind: name for kind, name in zip(KINDS, self.names, strict=True) if kind != name}

    @property
    def meanings(self) -> dict[str, str]:
        return {name: kind for kind, name in self.changes.items()}

    def word(self, kind: str) -> str:
        return self.changes.get(kind, kind)

    def gems(self, gems: AnyGems) -> str:
        return in_words({self.word(kind): count for kind, count in gems._asdict().items()})

    def text(self, standard: str) -> str:
        """For our own text, and never for a user's."""
        return _replaced(standard, self.changes)

    def standard(self, text: str) -> str:
        return _replaced(text.lower(), self.meanings) if self.names != KINDS else text


STANDARD = Theme()
MARVEL = Theme(("yellow", "blue", "orange", "red", "purple", "grey"))


def _replaced(text: str, words: dict[str, str]) -> str:
    if not words:
        return text
    return re.sub(rf"(?<![^\W\d])({'|'.join(words)})(?!\w)", lambda found: words[found[1]], text)


def checked_name(field: str, value: object, kind: str) -> str:
    name = unicodedata.normalize("NFC", value.strip().lower()) if isinstance(value, str) else ""
    if not re.fullmatch(rf"[^\W\d_]{{1,{_LONGEST}}}", name):
        raise InvalidValueError(
            f"{field} takes single words of at most {_LONGEST} letters, not {checks.show(value)}"
        )
    if name in _TAKEN:
        raise InvalidValueError(f"{field} cannot use {name!r}, which moves and card files need")
    if name in KINDS and name != kind:
        raise InvalidValueError(
            f"{field} has {name!r} in the place of {kind}, so it would mean two things; the "
            f"places are {', '.join(KINDS)}, and each of those words may stand only in its own"
        )
    return name


def checked_theme(names: Sequence[object], gold: object) -> Theme:
    if len(names) != 5:
        raise InvalidValueError(f"colour_names must be five words, not {checks.show(names)}")
    pairs = zip([*names, gold], KINDS, strict=True)
    words = tuple(checked_name("colour_names", name, kind) for name, kind in pairs)
    if repeated := [word for word in words if words.count(word) > 1]:
        raise InvalidValueError(f"{repeated[0]!r} names two kinds of token; each needs its own")
    return Theme(words)
