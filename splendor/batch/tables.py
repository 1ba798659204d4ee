"""From the engine's raw records to the columns of a run's tables."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from splendor import _core as core
from splendor.batch.jobs import Played
from splendor.engine.records import ENDINGS
from splendor.games.registry import spec_of
from splendor.games.spec import ABSENT, Column
from splendor.play.moves import adapter_for
from splendor.rules.rules import Rules
from splendor.util import checks
from splendor.util.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Array]

BASIC_TABLES = ("games", "seats")
_BLOCK_ROWS = 8192  # records that stay in the CPU's cache while each field is copied out
_MARGIN = 1.2  # on a guess at the rows to come
# Integers are 64 bits wide, because narrower ones overflow silently in users' arithmetic.
_DTYPES = {
    Column.WHOLE: "i8",
    Column.OPTIONAL: "i8",
    Column.NAME: "i1",
    Column.FLAG: "?",
    Column.SHARE: "f8",
}
_OF_ANY_GAME = {"ending": Column.NAME, "rounds": Column.WHOLE, "winners": Column.WHOLE}
_OF_ANY_SEAT = {"seat": Column.WHOLE, "bot": Column.NAME, "win": Column.SHARE}


def table_names(rules: Rules, wanted: object) -> tuple[str, ...]:
    logged = spec_of(rules).tables_for(rules).logged
    items = checks.one_or_several("tables", wanted)
    names = {checks.one_of("table", name, (*BASIC_TABLES, *logged)) for name in items}
    return (*BASIC_TABLES, *(name for name in logged if name in names))


def joined(chunks: list[Columns]) -> Columns:
    """Empties the chunks as it goes, so that the table is never in memory twice."""
    return {name: np.concatenate([chunk.pop(name) for chunk in chunks]) for name in [*chunks[0]]}


class Tables:
    """Those of a run of these rules, with bots of these names."""

    def __init__(self, rules: Rules, bots: Sequence[str]) -> None:
        self._rules, self._bots, self._spec = rules, bots, spec_of(rules).tables_for(rules)
        self.schemas = {
            "games": {"game": Column.WHOLE, **_OF_ANY_GAME, **self._spec.of_game},
            "seats": {"game": Column.WHOLE, **_OF_ANY_SEAT, **self._spec.of_seat},
        } | {name: dict(table.columns) for name, table in self._spec.logged.items()}
        names = tuple(dict.fromkeys(bots))
        self.categories = {"ending": ENDINGS, "bot": names, **self._spec.categories}

    def row_bytes(self, table: str) -> int:
        return sum(np.dtype(_DTYPES[kind]).itemsize for kind in self.schemas[table].values())

    def blank(self, table: str, rows: int) -> Columns:
        return {name: np.empty(rows, _DTYPES[kind]) for name, kind in self.schemas[table].items()}

    def blank_basic(self, games: int) -> dict[str, Columns]:
        rows = {"games": games, "seats": games * len(self._bots)}
        return {table: self.blank(table, count) for table, count in rows.items()}

    def fill_basic(self, tables: dict[str, Columns], games: range, results: Array, at: int) -> None:
        """Write a chunk into the columns of `games` and `seats`, from game position `at`."""
        (count, players), by_game, by_seat = results.shape, tables["games"], tables["seats"]
        numbers = by_game["game"][at : at + count]
        numbers[:] = np.arange(games.start, games.stop)
        for name in (*_OF_ANY_GAME, *self._spec.of_game):
            by_game[name][at : at + count] = results[name][:, 0]
        rows, flat = slice(at * players, (at + count) * players), results.reshape(-1)
        for name in self._spec.of_seat:
            by_seat[name][rows] = flat[name]
        np.divide(flat["twelfths"], core.WHOLE_WIN, out=by_seat["win"][rows], dtype="f8")
        for seat, name in enumerate(self._bots):
            by_seat["game"][rows][seat::players] = numbers
            by_seat["seat"][rows][seat::players] = seat
            by_seat["bot"][rows][seat::players] = self.categories["bot"].index(name)

    def narrow(self, names: Sequence[str], games: range, played: Played) -> dict[str, Columns]:
        """A chunk's rows of these logged tables, in whatever types the game makes them."""
        if not names:
            return {}
        adapter = adapter_for(self._rules, len(self._bots))
        lengths = np.diff(played.event_ends, prepend=0)
        numbers = np.repeat(np.arange(games.start, games.stop, dtype="i8"), lengths)
        builders = {name: self._spec.logged[name].build for name in names}
        return {k: dict(build(adapter, played.events, numbers)) for k, build in builders.items()}

    def logged(self, table: str, games: range, played: Played) -> Columns:
        columns = self.narrow([table], games, played)[table]
        return {name: columns[name].astype(_DTYPES[k]) for name, k in self.schemas[table].items()}

    def to_frame(self, table: str, columns: Columns) -> "pd.DataFrame":
        import pandas as pd

        series: dict[str, Any] = {}
        for name, kind in self.schemas[table].items():
            series[name] = values = columns[name]
            if kind == Column.NAME:
                names = list(self.categories[name])
                series[name] = pd.Categorical.from_codes(values, names, validate=False)
            elif kind == Column.OPTIONAL:
                series[name] = pd.arrays.IntegerArray(values, values == ABSENT)
        return pd.DataFrame(series, copy=False)


class GrowingTables:
    """The logged tables of a run in memory. Each value is written once, where it will stay.

    Only games can show how long they will be, so `require_room` hears the size in bytes whenever
    they grow. Memory that is set aside and never written costs nothing.
    """

    def __init__(self, layout: Tables, games: int, require_room: Callable[[int], None]) -> None:
        self._layout, self._games, self._require_room = layout, games, require_room
        self._columns: dict[str, Columns] = {}
        self._rows: dict[str, int] = {}
        self._played = 0

    def _grow(self, needed: dict[str, int]) -> None:
        scale = self._games / self._played
        rooms = {name: max(rows, round(_MARGIN * rows * scale)) for name, rows in needed.items()}
        unwritten = {name: room - self._rows.get(name, 0) for name, room in rooms.items()}
        self._require_room(sum(self._layout.row_bytes(k) * rows for k, rows in unwritten.items()))
        for table, room in rooms.items():
            old, rows = self._columns.get(table, {}), self._rows.setdefault(table, 0)
            self._columns[table] = self._layout.blank(table, room)
            while old:
                name, values = old.popitem()
                self._columns[table][name][:rows] = values[:rows]

    def append(self, games: range, chunk: dict[str, Columns]) -> None:
        """What `Tables.narrow` gave for the next games."""
        self._played += len(games)
        ends = {name: self._rows.get(name, 0) + len(part["game"]) for name, part in chunk.items()}
        if not self._columns or any(ends[k] > len(self._columns[k]["game"]) for k in ends):
            self._grow(ends)
        for table, end in ends.items():
            first = self._rows[table]
            pairs = [(to[first:end], chunk[table][k]) for k, to in self._columns[table].items()]
            for at in range(0, end - first, _BLOCK_ROWS):
                block = slice(at, at + _BLOCK_ROWS)
                for column, values in pairs:
                    column[block] = values[block]
        self._rows = ends

    def finished(self) -> dict[str, Columns]:
        for table, columns in self._columns.items():
            for column in columns.values():
                column.resize(self._rows[table], refcheck=False)  # in place; nothing views it yet
        return self._columns
