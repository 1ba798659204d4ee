"""The Parquet files of a run. A part is a range of games, with one file in each table's folder."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from splendor.batch.tables import Columns, Tables
from splendor.errors import StorageError, missing_extra
from splendor.games.spec import ABSENT, Column
from splendor.util import files
from splendor.util.memory import require_room

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as error:
    raise missing_extra("runs on disk need pyarrow", "parquet", error) from error

FILE_NAME = re.compile(r"part-\d{16}\.parquet")


class Part(NamedTuple):
    first_game: int
    games: int
    sha256: Mapping[str, str]  # by table

    @property
    def numbers(self) -> range:
        return range(self.first_game, self.first_game + self.games)

    def path(self, folder: Path, table: str) -> Path:
        return folder / table / f"part-{self.first_game:016d}.parquet"


def _draft(folder: Path, first_game: int, token: str) -> Path:
    return folder / f".{token}-{first_game}{files.TEMPORARY}"


def _to_arrow(table: str, columns: Columns, layout: Tables) -> Any:
    arrays = {}
    for name, kind in layout.schemas[table].items():
        values = columns[name]
        if kind == Column.NAME:
            arrays[name] = pa.DictionaryArray.from_arrays(values, list(layout.categories[name]))
        else:
            absent = values == ABSENT if kind == Column.OPTIONAL else None
            arrays[name] = pa.array(values, mask=absent)
    return pa.table(arrays)


def _encode(table: str, columns: Columns, layout: Tables) -> Any:
    sink = pa.BufferOutputStream()
    pq.write_table(
        _to_arrow(table, columns, layout),
        sink,
        compression="zstd",
        use_dictionary=[name for name in columns if name != "game"],
        column_encoding={"game": "DELTA_BINARY_PACKED"},
        write_statistics=["game"],
    )
    return sink.getvalue()


def write_part(
    folder: Path, games: range, tables: Mapping[str, Columns], layout: Tables, token: str
) -> Part:
    """As drafts, which no reader of the folder sees. `token` tells one writer's from another's."""
    digests = {}
    for table, columns in tables.items():
        content = _encode(table, columns, layout)
        digests[table] = hashlib.sha256(content).hexdigest()
        with _draft(folder / table, games.start, token).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    return Part(games.start, len(games), digests)


def publish(folder: Path, part: Part, token: str) -> None:
    for table in part.sha256:
        os.replace(_draft(folder / table, part.first_game, token), part.path(folder, table))


def damage(folder: Path, part: Part, tables: Iterable[str]) -> str | None:
    """What is wrong with the part's files, if anything."""
    for table in tables:
        path = part.path(folder, table)
        try:
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != part.sha256[table]:
                    return f"{path} is damaged"
        except OSError as error:
            return f"{path} cannot be read ({error.strerror})"
    return None


def require_intact(folder: Path, parts: Iterable[Part], tables: Sequence[str]) -> None:
    for part in parts:
        if problem := damage(folder, part, tables):
            raise StorageError(f"{problem}; repeat the call to simulate to play that part again")


def count_rows(folder: Path, parts: Iterable[Part], table: str) -> int:
    return sum(pq.read_metadata(part.path(folder, table)).num_rows for part in parts)


def _from_arrow(column: Any, kind: Column, categories: tuple[str, ...]) -> Any:
    if kind == Column.NAME:
        codes = np.array([categories.index(name) for name in column.dictionary.to_pylist()], "i1")
        return codes[column.indices.to_numpy()]
    if kind == Column.OPTIONAL:
        column = column.fill_null(ABSENT)
    return column.to_numpy(zero_copy_only=False)


def read_columns(folder: Path, parts: Sequence[Part], table: str, layout: Tables) -> Columns:
    columns = layout.blank(table, count_rows(folder, parts, table))
    at = 0
    for part in parts:
        with pq.ParquetFile(part.path(folder, table)) as file:
            for batch in file.iter_batches(2**18):
                for name, kind in layout.schemas[table].items():
                    values = _from_arrow(batch[name], kind, layout.categories.get(name, ()))
                    columns[name][at : at + len(batch)] = values
                at += len(batch)
    return columns


def read_table(
    folder: Path, listed: Sequence[tuple[Any, ...]], table: str, layout: Tables
) -> Columns:
    parts = [Part(*part) for part in listed]
    require_intact(folder, parts, [table])
    require_room(
        count_rows(folder, parts, table) * layout.row_bytes(table),
        f"the rows of {table}",
        f"query the files in {folder / table} with DuckDB or Polars",
    )
    return read_columns(folder, parts, table, layout)
