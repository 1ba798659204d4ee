"""Checks on arguments, each with an error that names the value and what is allowed."""

import difflib
import numbers
import os
import reprlib
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from splendor.errors import InvalidValueError
from splendor.util.words import listing

MAX_SEED = 2**64 - 1
MAX_GAMES = 10**15
PLAYER_COUNTS = (2, 3, 4, 5, 6)
OFFICIAL_COUNTS = (2, 3, 4)

PathLike = str | os.PathLike[str]

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80


def show(value: object) -> str:
    """A repr that is short, whatever it is given."""
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()  # type: ignore[attr-defined]
    try:
        return _brief.repr(value)
    except ValueError:  # an integer with too many digits to print
        return "a huge number"


def _is_real(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Takes NumPy's integers and floats such as 1e6, but not True or False."""
    is_whole = isinstance(value, numbers.Integral) or (
        _is_real(value) and abs(value) <= 2**53 and float(value).is_integer()
    )
    if isinstance(value, bool) or not is_whole or not low <= int(value) <= high:
        raise InvalidValueError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {show(value)}"
        )
    return int(value)


def number(name: str, value: Any, low: float, high: float) -> float:
    if not _is_real(value) or not low <= value <= high:
        raise InvalidValueError(
            f"{name} must be a number from {low:g} to {high:g}, not {show(value)}"
        )
    return float(value)


def boolean(name: str, value: object) -> bool:
    if type(value).__name__ not in ("bool", "bool_"):  # NumPy's too
        raise InvalidValueError(f"{name} must be True or False, not {show(value)}")
    return bool(value)


def one_of(what: str, value: object, options: Iterable[str]) -> str:
    """The option that the value names, in any letter case."""
    options = list(options)
    text = value.strip().lower() if isinstance(value, str) else None
    if text is not None and text in options:
        return text
    nearest = difflib.get_close_matches(text[:80], options, n=1) if text else []
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    raise InvalidValueError(f"unknown {what} {show(value)}{hint}; choose from {listing(options)}")


def is_collection(value: object) -> bool:
    return (
        isinstance(value, Iterable)
        and not isinstance(value, str | bytes | Mapping)
        and getattr(value, "ndim", 1) > 0
    )


def by_label(name: str, value: Any) -> Any:
    """For counts by position: a pandas Series goes by its labels, and a set has no order."""
    if isinstance(value, set | frozenset):
        raise InvalidValueError(f"{name} must be in order, so a list and not {show(value)}")
    is_series = getattr(value, "ndim", None) == 1 and hasattr(value, "to_dict")
    return value.to_dict() if is_series and list(value.index) != list(range(len(value))) else value


def one_or_several(name: str, value: Any, most: int = 1000) -> list[Any]:
    if not is_collection(value):
        return [value]
    items = [item for item, _ in zip(value, range(most + 1), strict=False)]
    if len(items) > most:
        raise InvalidValueError(f"{name} may hold at most {most:,} values")
    return items


def at_least_one(name: str, value: Any, most: int = 1000) -> list[Any]:
    items = one_or_several(name, value, most)
    if not items:
        raise InvalidValueError(f"{name} is empty; give at least one")
    return items


def player_count(value: object) -> int:
    try:
        return whole_number("players", value, 2, max(PLAYER_COUNTS))
    except InvalidValueError:
        raise InvalidValueError(f"players must be from 2 to 6, not {show(value)}") from None


def player_counts(value: object) -> list[int]:
    return list(dict.fromkeys(player_count(count) for count in at_least_one("players", value)))


def seed_or_fresh(seed: object) -> int:
    # A drawn seed has 48 bits, so that it survives a spreadsheet or a float column.
    return secrets.randbits(48) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def file_path(name: str, value: object) -> Path:
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        raise InvalidValueError(f"{name} must be a path, not {show(value)}")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:  # a locale such as ASCII, beside files that are named in UTF-8
        text = os.fsdecode(text.encode(errors="surrogatepass"))
    return Path(os.path.expanduser(text))


def check_version(found: object, known: int) -> None:
    if whole_number("format_version", found, 1, 10**6) > known:
        raise InvalidValueError(
            f"it has format version {found}, and this release reads up to {known}; upgrade splendor"
        )
