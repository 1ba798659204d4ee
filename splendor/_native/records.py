"""The engine's enums and structs, as Python reads them. The engine alone declares them."""

import collections
import struct
import sys
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from splendor._native.loader import core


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
        form = "="
        for _, offset, width in self._fields:
            form += f"{offset - struct.calcsize(form)}x" + {1: "B", 2: "H", 4: "I", 8: "Q"}[width]
        self._struct = struct.Struct(f"{form}{size - struct.calcsize(form)}x")

    def tuples(self, content: bytes) -> list[Any]:
        return list(map(self._record._make, self._struct.iter_unpack(content)))

    def array(self, content: bytes) -> Any:
        import numpy as np

        names, offsets, widths = zip(*self._fields, strict=True)
        formats = [f"u{width}" for width in widths]
        dtype: Any = {"names": names, "offsets": offsets, "formats": formats, "itemsize": self.size}
        return np.frombuffer(content, np.dtype(dtype))
