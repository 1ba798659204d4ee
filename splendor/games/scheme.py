"""Helpers with which each game names its actions and the numbers of its observations."""

from collections.abc import Iterable, Mapping, Sequence

from splendor import _core as core


def named(prefix: str, parts: Iterable[object]) -> list[str]:
    return [f"{prefix}.{part}" for part in parts]


def repeated(prefix: str, places: Iterable[object], parts: Sequence[str]) -> list[str]:
    return [name for place in named(prefix, places) for name in named(place, parts)]


def numbered(names: Mapping[int, Sequence[str]]) -> dict[str, int]:
    """From the names of each kind of move, by their indexes. An index without a name is unused."""
    return {name: kind << 8 | at for kind in names for at, name in enumerate(names[kind]) if name}


def one_hot(value: object, options: Iterable[object]) -> list[int]:
    return [value == option for option in options]


def table_of(rows: Iterable[Sequence[int]]) -> bytes:
    """A row for each of the engine's indexes. That of NOTHING is all zeros."""
    content = b"".join(bytes(row).ljust(core.ROW_BYTES, b"\0") for row in rows)
    return content.ljust((core.NOTHING + 1) * core.ROW_BYTES, b"\0")


def places(widths: Sequence[int], prefix: str = "") -> list[str]:
    return [f"{prefix}{tier}.{at}" for tier, width in enumerate(widths, 1) for at in range(width)]
