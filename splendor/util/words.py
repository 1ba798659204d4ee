"""Small pieces of English for boards, tables and verdicts."""

import itertools
import re
import unicodedata
from collections.abc import Iterable

ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_UNREAD = re.compile("[\udc80-\udcff]+")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listing(items: Iterable[object], conjunction: str = "or") -> str:
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with "#2", "#3" and so on after those that repeat."""
    taken: dict[str, None] = {}
    for name in names:
        candidates = itertools.chain([name], (f"{name} #{copy}" for copy in itertools.count(2)))
        taken[next(one for one in candidates if one not in taken)] = None
    return list(taken)


def decoded(text: str) -> str:
    """An argument or a file's name, with any bytes that the locale could not read as UTF-8."""
    return _UNREAD.sub(
        lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), text
    )


def printable(text: str) -> str:
    """Users' text, without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in decoded(text))


def tidy(cell: object) -> str:
    """As text, without the differences that nobody can see."""
    plain = unicodedata.normalize("NFKC", "" if cell is None else str(cell))
    return " ".join(re.sub("[\0\u200b-\u200f\u2060\ufeff\ufe0f]", "", plain).split())
