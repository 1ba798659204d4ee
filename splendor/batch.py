"""Playing many games."""

import functools
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from splendor import _checks, _tables
from splendor._dispatch import Crew
from splendor._jobs import GamesJob, Played, Setup
from splendor._memory import require_room
from splendor._version import __version__
from splendor.bots import BotLike, to_seats
from splendor.results import Origin, Run
from splendor.rules import Rules, rules_or_official

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["load", "simulate"]


def simulate(
    games: int,
    *,
    players: int | None = None,
    bots: BotLike | Sequence[BotLike] = "heuristic",
    rules: Rules | None = None,
    seed: int | None = None,
    first_game: int = 0,
    tables: str | Sequence[str] = (),
    workers: int | None = None,
    progress: bool | None = None,
    out: _checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Run:
    """Play games numbered from `first_game`. Each depends only on the seed and its number.

    `bots` is one for all seats or one for each; `players` defaults to their number, or 2.
    `tables` adds "turns" or "purchases" to `games` and `seats`. `workers` defaults to all cores.
    `progress` defaults to a bar for long runs on a terminal or in a notebook. With `out`, the
    tables go to that folder as Parquet, and the same call resumes or extends the run.
    `executor` is a `concurrent.futures.Executor` or a Dask client to play on.
    """
    count = _checks.whole_number("games", games, 1, _checks.MAX_GAMES)
    first = _checks.whole_number("first_game", first_game, 0, _checks.MAX_GAMES)
    listed = _checks.one_or_several("bots", bots) if _checks.is_collection(bots) else None
    if players is None:
        players = 2 if listed is None else len(listed)
    seats = to_seats(bots if listed is None else listed, _checks.player_count(players))
    setup = Setup(rules_or_official(rules), seats)
    crew = Crew(workers, executor, progress)
    origin = Origin(
        version=__version__,
        rules=setup.rules,
        bots=tuple(map(str, seats)),
        bot_versions=tuple(bot.version for bot in seats),
        seed=_checks.seed_or_fresh(seed),
        games=range(first, first + count),
        tables=_tables.table_names(tables),
    )
    if out is None:
        return _play_in_memory(origin, setup, crew)
    from splendor._storage.runs import play_to_folder

    folder = _checks.file_path("out", out)
    return play_to_folder(folder, origin, setup, crew, keep_seed=seed is not None)


def load(folder: _checks.PathLike) -> Run:
    """The run that `simulate(out=folder)` wrote. Its tables are read when first asked for."""
    from splendor._storage.runs import open_run

    return open_run(_checks.file_path("folder", folder))


def _require_room(size: int, games: int) -> None:
    remedy = "write them to disk with out=folder, or use a study, which keeps only tallies"
    require_room(size, f"the tables of {games:,} games", remedy)


def _play_in_memory(origin: Origin, setup: Setup, crew: Crew) -> Run:
    count = len(origin.games)
    basic = count * (_tables.row_bytes("games") + setup.players * _tables.row_bytes("seats"))
    _require_room(basic, count)
    columns = {
        "games": _tables.blank("games", count),
        "seats": _tables.blank("seats", count * setup.players),
    }
    finer = [name for name in origin.tables if name in _tables.FINER_TABLES]

    def digest(games: range, played: Played) -> dict[str, _tables.Columns]:
        at = games.start - origin.games.start
        _tables.fill_basic(setup, games, played.results, columns["games"], columns["seats"], at)
        return {name: _tables.finer(name, setup, games, played) for name in finer}

    pieces: list[dict[str, _tables.Columns]] = []
    job = GamesJob(setup, origin.seed, log=bool(finer))
    with (
        crew.watching(count, "simulate") as advance,
        crew.playing(job, origin.games, digest) as chunks,
    ):
        for games, piece in chunks:
            if finer and not pieces:  # only games can show how long these tables will be
                size = sum(column.nbytes for table in piece.values() for column in table.values())
                _require_room(basic + round(1.2 * size * count / len(games)), count)
            pieces.append(piece)
            advance(len(games))
    joined = {name: _tables.joined(name, [piece[name] for piece in pieces]) for name in finer}
    return Run(origin, functools.partial(_frame, columns | joined, origin.bots), setup.bots)


def _frame(
    columns: dict[str, _tables.Columns], bots: tuple[str, ...], table: str
) -> "pd.DataFrame":
    return _tables.to_frame(table, columns[table], _tables.categories(bots))
