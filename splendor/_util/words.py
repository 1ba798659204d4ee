"""Small pieces of English for boards, tables and verdicts."""

from collections.abc import Iterable

ORDINALS = ("1st", "2nd", "3rd", "4th")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listing(items: Iterable[object], conjunction: str = "or") -> str:
    *others, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def printable(text: str) -> str:
    """Users' text, without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
