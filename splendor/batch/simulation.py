"""Playing many games."""

from collections.abc import Sequence
from concurrent.futures import Executor

from splendor._pickles import public
from splendor._version import __version__
from splendor.batch.dispatch import Runner
from splendor.batch.folders import bot_or_default
from splendor.batch.jobs import Contest
from splendor.batch.run import Origin, Run
from splendor.batch.tables import Chunk, Columns, GrowingTables, Tables, TablesJob, table_names
from splendor.bots.seating import BotLike, resumable, to_seats
from splendor.errors import InvalidValueError
from splendor.play.starts import MoveLike, StartLike, starts_of
from splendor.rules.rules import Rules, rules_or_official
from splendor.util import checks
from splendor.util.memory import require_room


@public
def simulate(
    games: int,
    *,
    players: int | None = None,
    bots: BotLike | Sequence[BotLike] | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    first_game: int = 0,
    start: StartLike | None = None,
    first_move: MoveLike | Sequence[MoveLike] = None,
    tables: str | Sequence[str] = (),
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Run:
    """Play games numbered from `first_game`. Each depends only on the seed and its number.

    `bots` is one for all seats or one for each; `players` defaults to their number, or 2.
    The default bot is `strong`, unless it loses a short match under these `rules`.

    With a view as `start`, the games begin there, and what the viewer cannot see is dealt afresh in
    each. A game or a typed position is taken as its seat to move knows it. `first_move` is then
    forced. Either may be a list: game i takes item `i % len(list)`.

    `tables` adds "turns", "purchases", "states" or "offers" to `games` and `seats`.
    `workers` defaults to all cores.
    `progress` defaults to a bar for long runs on a terminal or in a notebook. With `out`, the
    tables go to that folder as Parquet, and the same call resumes or extends the run.
    `executor` is a `concurrent.futures.Executor` or a Dask client to play on.
    """
    count = checks.whole_number("games", games, 1, checks.MAX_GAMES)
    first = checks.whole_number("first_game", first_game, 0, checks.MAX_GAMES)
    listed = checks.one_or_several("bots", bots) if checks.is_collection(bots) else None
    starts = None if start is None else starts_of(start, first_move, rules, players)
    if starts is not None:
        rules, players = starts.adapter.rules, starts.adapter.players
    elif first_move is not None:
        raise InvalidValueError("first_move needs a position to be made in; give start too")
    if players is None:
        players = 2 if listed is None else len(listed)
    players = checks.player_count(players)
    seats = to_seats(
        bot_or_default(bots if listed is None else listed, [rules], [players], out), players
    )
    contest = Contest(rules_or_official(rules), seats, starts)
    runner = Runner(workers, executor, progress)
    origin = Origin(
        version=__version__,
        rules=contest.rules,
        bots=tuple(map(str, seats)),
        bot_versions=tuple(bot._version_in(contest.adapter) for bot in seats),
        seed=checks.seed_or_fresh(seed),
        games=range(first, first + count),
        tables=table_names(contest.rules, tables),
        starts=starts,
    )
    if out is None:
        return _play_in_memory(origin, contest, runner)
    from splendor.batch.run_folders import play_to_folder

    folder = checks.file_path("out", out)
    with resumable(seats):
        return play_to_folder(folder, origin, contest, runner, keep_seed=seed is not None)


@public
def load(folder: checks.PathLike) -> Run:
    """The run that `simulate(out=folder)` wrote. Its tables are read when first asked for."""
    from splendor.batch.run_folders import open_run

    return open_run(checks.file_path("folder", folder))


def _require_room(size: int, games: int) -> None:
    remedy = "write them to disk with out=folder, or use a study, which keeps only tallies"
    require_room(size, f"the tables of {games:,} games", remedy)


def _play_in_memory(origin: Origin, contest: Contest, runner: Runner) -> Run:
    count, tables = len(origin.games), Tables(origin.rules, origin.bots)
    basic = count * (tables.row_bytes("games") + contest.players * tables.row_bytes("seats"))
    _require_room(basic, count)
    columns = tables.blank_basic(count)

    def digest(games: range, chunk: Chunk) -> dict[str, Columns]:
        tables.fill_basic(columns, games, chunk.results, games.start - origin.games.start)
        return chunk.logged

    logged = GrowingTables(tables, count, lambda size: _require_room(basic + size, count))
    job = TablesJob(contest, origin.seed, origin.tables)
    with (
        runner.watching(count, "simulate") as advance,
        runner.playing(job, origin.games, digest) as chunks,
    ):
        for games, piece in chunks:
            logged.append(games, piece)
            advance(len(games))
    return Run(origin, columns | logged.finished(), contest.bots)
