"""The columns of a run's logged tables, from the rows that each game's <game>_tables fills."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from splendor._native.loader import core
from splendor._native.records import Layout
from splendor._util.arrays import Array


class Rows:
    """`fill` gives the structs of `probe`, whose `gems` has a signed byte for each of `kinds`."""

    def __init__(self, fill: Callable[..., Any], probe: Any, kinds: Sequence[str]) -> None:
        self._fill, self._layout, self._kinds = fill, Layout(*probe), kinds

    def __call__(self, log: Array, games: Array, *facts: Iterable[int]) -> dict[str, Array]:
        """Each fact has a value for each of the engine's indexes. NOTHING gives -1."""
        tables = np.full((len(facts), core.NOTHING + 1), -1, "i4")
        for table, values in zip(tables, map(list, facts), strict=True):
            table[: len(values)] = values
        content, first, count = self._fill(log.view("u1"), games, tables)
        rows = self._layout.array(content)[first : first + count]
        columns = {name: rows[name] for name in rows.dtype.names}
        gems = columns.pop("gems")[:, None].view("i1")
        signed = {
            name: one.view(f"i{one.itemsize}") for name, one in columns.items() if one.itemsize > 2
        }
        return columns | signed | {kind: gems[:, at] for at, kind in enumerate(self._kinds)}
