"""Counts of tokens, by kind."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from splendor._util import checks
from splendor.errors import InvalidValueError

__all__ = ["DuelGems", "Gems"]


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
