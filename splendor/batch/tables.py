"""From the engine's raw records to the columns of a run's tables."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from splendor import _core as core
from splendor.batch import jobs
from splendor.batch.jobs import Contest, Played
from splendor.decks.gems import COLOURS
from splendor.engine.records import ENDINGS, Layout
from splendor.games.registry import spec_of
from splendor.games.spec import ABSENT, Column, TableSpec
from splendor.rules.rules import Rules
from splendor.util import checks
from splendor.util.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Array]

BASIC_TABLES = ("games", "seats")
STATE_TABLES = ("states", "offers")
_MARGIN = 1.2  # on a guess at the rows to come
# Integers are wider than their values need, since they overflow silently in users' arithmetic.
_DTYPES = {
    Column.WHOLE: "i8",
    Column.COUNT: "i4",
    Column.OPTIONAL: "i8",
    Column.NAME: "i1",
    Column.FLAG: "?",
    Column.SHARE: "f8",
}
_OF_ANY_GAME = {"ending": Column.NAME, "rounds": Column.WHOLE, "winners": Column.WHOLE}
_OF_ANY_SEAT = {"seat": Column.WHOLE, "bot": Column.NAME, "win": Column.SHARE}
_BEFORE_A_TURN = {"game": Column.WHOLE} | dict.fromkeys(("turn", "round", "seat"), Column.COUNT)
_OFFER = {"card": Column.WHOLE, "tier": Column.COUNT} | dict.fromkeys(
    ("reserved", "affordable"), Column.FLAG
)
_STATE_ROW, _OFFER_ROW = Layout(*core.STATE_PROBE), Layout(*core.OFFER_PROBE)


def _gem_columns(spec: TableSpec) -> dict[str, tuple[str, int]]:
    """For each column of `states` that counts gems, its field and its byte."""
    kinds = {"bank": spec.tokens, "tokens": spec.tokens, "bonuses": COLOURS}
    return {
        f"{field}_{kind}": (field, at)
        for field in kinds
        for at, kind in enumerate(kinds[field])
        if kind
    }


def _state_columns(
    contest: Contest, seed: int, games: range, played: Played, table: str
) -> Columns:
    adapter, of_offers = contest.adapter, table == "offers"
    logs = played.events.view("u1"), played.event_ends
    starts = contest.native_starts(seed, games)
    content, count = core.state_rows(adapter.ruleset, seed, games.start, starts, *logs, of_offers)
    rows = (_OFFER_ROW if of_offers else _STATE_ROW).array(content)[:count]
    columns = {name: rows[name] for name in rows.dtype.names}
    if of_offers:
        ids, tiers = np.array([(card.id, card.tier) for card in adapter.cards], "i4").T
        return columns | {"card": ids[rows["card"]], "tier": tiers[rows["card"]].astype("i1")}
    gems = _gem_columns(adapter.spec.tables_for(contest.rules))
    columns |= {name: rows[field][:, None].view("u1")[:, at] for name, (field, at) in gems.items()}
    return columns | {"lead": rows["lead"].view("i4")}


def logged_columns(
    contest: Contest, seed: int, games: range, played: Played, table: str
) -> Columns:
    """A chunk's rows of a table, in the narrow types that the engine makes them."""
    if table in STATE_TABLES:
        columns = _state_columns(contest, seed, games, played, table)
        return {name: columns[name] for name in Tables(contest.rules, ()).schemas[table]}
    lengths = np.diff(played.event_ends, prepend=0)
    numbers = np.repeat(np.arange(games.start, games.stop, dtype="i8"), lengths)
    build = contest.adapter.spec.tables_for(contest.rules).logged[table].build
    return dict(build(contest.adapter, played.events, numbers))


class Chunk(NamedTuple):
    results: Array  # by game and seat
    logged: dict[str, Columns]

    @property
    def rows(self) -> int:
        return self.results.size + sum(len(table["game"]) for table in self.logged.values())


@dataclass(frozen=True)
class TablesJob:
    contest: Contest
    seed: int
    tables: Sequence[str]

    @property
    def _logged(self) -> list[str]:
        return [name for name in self.tables if name not in BASIC_TABLES]

    @property
    def first_chunk(self) -> int:
        return jobs.first_chunk([self.contest])

    @property
    def largest_chunk(self) -> int:
        most = jobs.largest_chunk(self.contest, log=bool(self._logged))
        return max(1, most // 8) if "offers" in self.tables else most

    @property
    def calls_python(self) -> bool:
        return self.contest.calls_python

    def __call__(self, games: range, cancelled: core.Flag) -> Chunk:
        played = self.contest.play(self.seed, games, cancelled, log=bool(self._logged))
        origin = self.contest, self.seed, games, played
        return Chunk(played.results, {name: logged_columns(*origin, name) for name in self._logged})


def table_names(rules: Rules, wanted: object) -> tuple[str, ...]:
    logged = [*spec_of(rules).tables_for(rules).logged, *STATE_TABLES]
    items = checks.one_or_several("tables", wanted)
    names = {checks.one_of("table", name, (*BASIC_TABLES, *logged)) for name in items}
    return (*BASIC_TABLES, *(name for name in logged if name in names))


def _widen(piece: Columns, columns: Columns, first: int) -> None:
    rows = slice(first, first + len(piece["game"]))
    core.widen([piece[name] for name in columns], [column[rows] for column in columns.values()])


class Tables:
    """Those of a run of these rules, with bots of these names."""

    def __init__(self, rules: Rules, bots: Sequence[str]) -> None:
        self._bots, self._spec = bots, spec_of(rules, len(bots)).tables_for(rules)
        self.schemas = {
            "games": {"game": Column.WHOLE, **_OF_ANY_GAME, **self._spec.of_game},
            "seats": {"game": Column.WHOLE, **_OF_ANY_SEAT, **self._spec.of_seat},
        } | {name: dict(table.columns) for name, table in self._spec.logged.items()}
        counts = (
            "lead",
            "points",
            *self._spec.of_state,
            "cards",
            "hand",
            *_gem_columns(self._spec),
        )
        self.schemas["states"] = _BEFORE_A_TURN | dict.fromkeys(counts, Column.COUNT)
        self.schemas["offers"] = _BEFORE_A_TURN | _OFFER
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
        np.divide(flat["win_parts"], core.whole_win(players), out=by_seat["win"][rows], dtype="f8")
        for seat, name in enumerate(self._bots):
            by_seat["game"][rows][seat::players] = numbers
            by_seat["seat"][rows][seat::players] = seat
            by_seat["bot"][rows][seat::players] = self.categories["bot"].index(name)

    def widened(self, table: str, pieces: Sequence[Columns]) -> Columns:
        *firsts, rows = itertools.accumulate((len(piece["game"]) for piece in pieces), initial=0)
        columns = self.blank(table, rows)
        for piece, first in zip(pieces, firsts, strict=True):
            _widen(piece, columns, first)
        return columns

    def whole(self, chunks: Sequence[tuple[range, Chunk]]) -> dict[str, Columns]:
        """All the tables of some chunks that follow each other."""
        tables, first = self.blank_basic(sum(len(games) for games, _ in chunks)), chunks[0][0].start
        for games, chunk in chunks:
            self.fill_basic(tables, games, chunk.results, games.start - first)
        for name in chunks[0][1].logged:
            tables[name] = self.widened(name, [chunk.logged[name] for _, chunk in chunks])
        return tables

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
        """What `logged_columns` gave for the next games."""
        self._played += len(games)
        ends = {name: self._rows.get(name, 0) + len(part["game"]) for name, part in chunk.items()}
        if not self._columns or any(ends[k] > len(self._columns[k]["game"]) for k in ends):
            self._grow(ends)
        for table in ends:
            _widen(chunk[table], self._columns[table], self._rows[table])
        self._rows = ends

    def finished(self) -> dict[str, Columns]:
        for table, columns in self._columns.items():
            for column in columns.values():
                column.resize(self._rows[table], refcheck=False)  # in place; nothing views it yet
        return self._columns
