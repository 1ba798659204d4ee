"""The engine's enums and structs, as Python reads them. The engine alone declares them."""

import collections
import struct
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

from splendor import _core as core
from splendor.engine.loader import engine


def names_of(kind: type[Enum]) -> tuple[str, ...]:
    return tuple(name.lower() for name in kind.__members__)


ENDINGS = names_of(core.Ending)


def is_unfinished(results: Any) -> Any:
    """For each game of an array of Results by game and seat."""
    return results["ending"][:, 0] != core.Ending.TARGET


def _fields(values: Mapping[str, Any]) -> Iterator[tuple[str, int, int]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _fields(value)
        else:
            content = value.to_bytes((value.bit_length() + 7) // 8, sys.byteorder)
            yield name, content[0] - 1, len(content)


class Layout:
    """A struct of unsigned numbers. Those of a struct within it count as its own.

    It is made from the fields' values when the struct's bytes count up from one, since each value
    then shows its own offset and size. Cython has no other way to say them without NumPy.
    """

    def __init__(self, size: int, values: Mapping[str, Any]) -> None:
        self.size = size
        self._fields = sorted(_fields(values), key=lambda field: field[1])
        self._record: Any = collections.namedtuple("Record", [name for name, *_ in self._fields])  # type: ignore[misc]
        self._offsets = {name: offset for name, offset, _ in self._fields}
        form = "="
        for _, offset, width in self._fields:
            form += f"{offset - struct.calcsize(form)}x" + {1: "B", 2: "H", 4: "I", 8: "Q"}[width]
        self._struct = struct.Struct(f"{form}{size - struct.calcsize(form)}x")

    def tuples(self, content: bytes) -> list[Any]:
        return list(map(self._record._make, self._struct.iter_unpack(content)))

    def column(self, content: bytes, name: str) -> bytes:
        """Of a field of one byte."""
        return content[self._offsets[name] :: self.size]

    def array(self, content: bytes) -> Any:
        import numpy as np

        names, offsets, widths = zip(*self._fields, strict=True)
        formats = [f"u{width}" for width in widths]
        dtype: Any = {"names": names, "offsets": offsets, "formats": formats, "itemsize": self.size}
        return np.frombuffer(content, np.dtype(dtype))


class Rows:
    """The columns of one of a run's logged tables.

    `fill` gives the game's structs of `probe`, whose `gems` has a signed byte for each of `kinds`.
    """

    def __init__(
        self, fill: Callable[..., tuple[bytes, int]], game: str, probe: Any, kinds: Sequence[str]
    ) -> None:
        self._fill, self._game, self._layout, self._kinds = fill, game, Layout(*probe), kinds

    def __call__(self, log: Any, games: Any, *facts: Iterable[int]) -> dict[str, Any]:
        """Each fact has a value for each of the engine's indexes. NOTHING gives -1."""
        import numpy as np

        tables = np.full((core.MAX_FACTS, core.NOTHING + 1), -1, "i4")
        for at, values in enumerate(map(list, facts)):
            tables[at, : len(values)] = values
        content, count = self._fill(engine(self._game), log.view("u1"), games, tables)
        rows = self._layout.array(content)[1 : 1 + count]
        columns = {name: rows[name] for name in rows.dtype.names}
        gems = columns.pop("gems")[:, None].view("i1")
        signed = {
            name: one.view(f"i{one.itemsize}") for name, one in columns.items() if one.itemsize > 2
        }
        return columns | signed | {kind: gems[:, at] for at, kind in enumerate(self._kinds)}
