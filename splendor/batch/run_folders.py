"""Writing, resuming and opening a run's folder."""

import contextlib
import dataclasses
import hashlib
import json
import secrets
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from splendor import _core as core
from splendor.batch import folders
from splendor.batch import parts as part_files
from splendor.batch.bot_globals import Definitions
from splendor.batch.dispatch import Runner
from splendor.batch.jobs import Contest
from splendor.batch.parts import Part
from splendor.batch.run import Origin, Run
from splendor.batch.tables import (
    STATE_TABLES,
    Chunk,
    Tables,
    TablesJob,
    table_names,
)
from splendor.bots.base import Bot
from splendor.errors import StorageError
from splendor.play.starts import Starts
from splendor.rules import files as rule_files
from splendor.rules.rules import rules_from_data
from splendor.util import checks, files, interrupts

KIND = "run"
STARTS = "starts.json"
_MAX_STARTS_BYTES = 2_000_000_000
# A part is closed when either is reached: the first bounds memory, the second what a kill loses.
PART_ROWS = 750_000
PART_SECONDS = 5.0
_ROWS_PER_GAME = {"turns": 100, "purchases": 50, "states": 100, "offers": 1400}  # roughly


def _settings(origin: Origin) -> dict[str, Any]:
    return {
        "players": len(origin.bots),
        "bots": list(origin.bots),
        "bot_versions": list(origin.bot_versions),
        "seed": origin.seed,
        "first_game": origin.games.start,
        "tables": list(origin.tables),
        "rules": rule_files.to_data(origin.rules),
    }


def _starts_text(origin: Origin) -> str:
    return "" if origin.starts is None else json.dumps(origin.starts.to_data()) + "\n"


def _digest(text: str) -> str | None:
    return hashlib.sha256(text.encode()).hexdigest() if text else None


def _with_starts(folder: Path, manifest: dict[str, Any], origin: Origin) -> Origin:
    if manifest.get("starts") is None:
        return origin
    text = files.read_text(folder / STARTS, _MAX_STARTS_BYTES, "utf-8", files.WORK)
    if _digest(text) != manifest["starts"]:
        raise StorageError(f"{folder / STARTS} is damaged; repeat the call to simulate to mend it")
    starts = Starts.from_data(json.loads(text), origin.rules, len(origin.bots))
    return dataclasses.replace(origin, starts=starts)


def _understand(folder: Path, manifest: dict[str, Any]) -> tuple[Origin, list[Part]]:
    def count(name: str, value: object, least: int) -> int:
        return checks.whole_number(name, value, least, 2 * checks.MAX_GAMES)

    with folders.understanding(folder):
        first = count("first_game", manifest["first_game"], 0)
        players = range(checks.player_count(manifest["players"]))
        rules = rules_from_data(manifest["rules"])
        origin = Origin(
            version=str(manifest["package_version"]),
            rules=rules,
            bots=tuple(str(manifest["bots"][seat]) for seat in players),
            bot_versions=tuple(str(manifest["bot_versions"][seat]) for seat in players),
            seed=checks.whole_number("seed", manifest["seed"], 0, checks.MAX_SEED),
            games=range(first, first + count("games", manifest["games"], 1)),
            tables=table_names(rules, manifest["tables"]),
        )
        parts = [
            Part(
                count("a part's first_game", part["first_game"], first),
                count("a part's games", part["games"], 1),
                {table: str(part["sha256"][table]) for table in origin.tables},
            )
            for part in manifest["parts"]
        ]
        reached = first
        for part in parts:
            if part.first_game < reached or part.numbers.stop > origin.games.stop:
                raise ValueError(f"the part from game {part.first_game} is out of place")
            reached = part.numbers.stop
    return origin, parts


def _gaps(games: range, parts: Sequence[Part]) -> Iterator[range]:
    reached = games.start
    for part in parts:
        if part.first_game > reached:
            yield range(reached, part.first_game)
        reached = part.numbers.stop
    if reached < games.stop:
        yield range(reached, games.stop)


@dataclasses.dataclass(frozen=True)
class _PartJob:
    """For a worker elsewhere. It writes its games as a part, if it can reach the folder.

    The file of the `token` shows that it is the same folder, and that the caller still waits.
    """

    job: TablesJob
    bots: Sequence[str]
    folder: Path
    token: str

    @property
    def first_chunk(self) -> int:
        return self.job.first_chunk

    @property
    def largest_chunk(self) -> int:
        rows = len(self.bots) + sum(_ROWS_PER_GAME.get(table, 0) for table in self.job.tables)
        return max(self.job.largest_chunk, PART_ROWS // rows)

    @property
    def calls_python(self) -> bool:
        return self.job.calls_python

    @property
    def sign(self) -> Path:
        return self.folder / f".{self.token}{files.TEMPORARY}"

    def __call__(self, games: range, cancelled: core.Flag) -> Part | list[tuple[range, Chunk]]:
        step = self.job.largest_chunk
        pieces = [games[at : at + step] for at in range(0, len(games), step)]
        chunks = [(piece, self.job(piece, cancelled)) for piece in pieces]
        with contextlib.suppress(OSError):  # the caller writes what a worker cannot
            if self.sign.exists():
                return self.write(chunks)
        return chunks

    def write(self, chunks: Sequence[tuple[range, Chunk]]) -> Part:
        games = range(chunks[0][0].start, chunks[-1][0].stop)
        layout = Tables(self.job.contest.rules, self.bots)
        return part_files.write_part(self.folder, games, layout.whole(chunks), layout, self.token)


class _Writer:
    """Gathers chunks into parts. A part counts once the manifest lists it."""

    def __init__(
        self, job: _PartJob, origin: Origin, parts: list[Part], settings: Callable[..., Any]
    ) -> None:
        self.job, self.origin, self.parts, self.settings = job, origin, parts, settings
        self.pending: list[tuple[range, Chunk]] = []
        self.drafts: list[Part] = []
        self.rows, self.opened = 0, time.monotonic()

    def commit(self, *, is_last: bool = False) -> None:
        drafts, self.drafts = self.drafts, []
        for part in drafts:
            part_files.publish(self.job.folder, part, self.job.token)
        ordered = sorted([*self.parts, *drafts], key=lambda part: part.first_game)
        listed = {"games": len(self.origin.games), "parts": [part._asdict() for part in ordered]}
        folders.write_manifest(self.job.folder, KIND, self.settings(is_last=is_last) | listed)
        self.parts = ordered

    def add(self, chunks: Part | list[tuple[range, Chunk]]) -> None:
        if isinstance(chunks, Part):
            self.close_part()
            self.drafts.append(chunks)
        else:
            self.pending += chunks
            self.rows += sum(chunk.rows for _, chunk in chunks)
        if self.rows >= PART_ROWS or time.monotonic() - self.opened >= PART_SECONDS:
            self.flush()

    # Ctrl-C would drop these chunks, or be swallowed by the finaliser of pyarrow's writer.
    @interrupts.deferred()
    def close_part(self) -> None:
        chunks, self.pending, self.rows = self.pending, [], 0
        if chunks:
            self.drafts.append(self.job.write(chunks))

    @interrupts.deferred()
    def flush(self, *, is_last: bool = False) -> None:
        self.opened = time.monotonic()
        self.close_part()
        self.commit(is_last=is_last)

    def play(self, gap: range, runner: Runner, advance: Callable[[int], object]) -> None:
        if runner.uses_threads:
            playing = runner.playing(self.job.job, gap, lambda *chunk: [chunk])
        else:
            playing = runner.playing(self.job, gap, seconds=PART_SECONDS)
        try:
            with playing as chunks:
                for games, played in chunks:
                    self.add(played)
                    advance(len(games))
        finally:
            self.flush(is_last=True)  # after Ctrl-C or a bot's error too


def _remove_unlisted(folder: Path, tables: Sequence[str], parts: Sequence[Part]) -> None:
    """So that a tool that reads the files directly sees each game once, in every table."""
    for table in tables:
        listed = {part.path(folder, table) for part in parts}
        for path in (folder / table).glob("*"):
            is_part = part_files.FILE_NAME.fullmatch(path.name)
            if (is_part and path not in listed) or path.name.endswith(files.TEMPORARY):
                path.unlink(missing_ok=True)


def _refuse_strangers(folder: Path, tables: Sequence[str]) -> None:
    for table in tables:
        for path in (folder / table).glob("*"):
            if not part_files.FILE_NAME.fullmatch(path.name) and not folders.is_ignorable(path):
                raise StorageError(f"{path} is not one of this run's files; move it elsewhere")


def _resumed(
    folder: Path, manifest: dict[str, Any], wanted: Origin, starts: str | None, *, keep_seed: bool
) -> tuple[Origin, list[Part]]:
    stored, parts = _understand(folder, manifest)
    if not keep_seed:
        wanted = dataclasses.replace(wanted, seed=stored.seed)
    if parts:  # with none, a corrected call has nothing to overwrite
        if stored.rules == wanted.rules:  # however they are spelt
            wanted = dataclasses.replace(wanted, rules=stored.rules)
        if manifest.get("starts") != starts:
            raise StorageError(
                f"{folder} was made with another start or first_move; use the same settings, or "
                "another folder"
            )
        folders.refuse_other_settings(folder, _settings(stored), _settings(wanted))
        wanted = dataclasses.replace(wanted, version=stored.version)
    played = parts[-1].numbers.stop - stored.games.start if parts else 0
    if len(wanted.games) < played:
        raise StorageError(
            f"{folder} already holds {played:,} games, so games={len(wanted.games):,} would drop "
            "some; ask for at least as many, or open it with load"
        )
    _refuse_strangers(folder, wanted.tables)
    return wanted, [part for part in parts if not part_files.damage(folder, part, wanted.tables)]


def play_to_folder(
    folder: Path, origin: Origin, contest: Contest, runner: Runner, *, keep_seed: bool
) -> Run:
    own, starts = [*Tables(origin.rules, origin.bots).schemas, STARTS], _starts_text(origin)
    with folders.writing(folder, KIND, own) as manifest:
        parts: list[Part] = []
        if manifest is not None:
            numbered = tuple(bot._stored_name() for bot in contest.bots)
            if _understand(folder, manifest)[0].bots == numbered:  # namesakes, without their files
                origin = dataclasses.replace(origin, bots=numbered)
            origin, parts = _resumed(folder, manifest, origin, _digest(starts), keep_seed=keep_seed)
        stored = manifest if manifest and manifest["parts"] else {}
        definitions = Definitions(contest.bots, folder, stored)
        settings = {"package_version": origin.version} | _settings(origin)
        if starts:
            settings["starts"] = _digest(starts)
        elif not set(origin.tables) & set(STATE_TABLES):
            settings["format_version"] = 1  # so that earlier releases read it
        job = _PartJob(
            TablesJob(contest, origin.seed, origin.tables),
            origin.bots,
            folder.absolute(),
            secrets.token_hex(6),
        )
        writer = _Writer(
            job, origin, parts, lambda **when: settings | definitions.for_manifest(**when)
        )
        writer.commit()
        if starts:
            files.write_text(folder / STARTS, starts, files.WORK)
        for table in origin.tables:
            (folder / table).mkdir(exist_ok=True)
        _remove_unlisted(folder, origin.tables, parts)
        gaps = list(_gaps(origin.games, parts))
        try:
            job.sign.touch()
            with runner.watching(sum(map(len, gaps)), "simulate") as advance:
                for gap in gaps:
                    writer.play(gap, runner, advance)
        finally:
            job.sign.unlink(missing_ok=True)
            # The manifest on disk decides, since Ctrl-C can come between any two lines.
            committed = folders.read_manifest(folder, KIND)
            if committed is not None:
                _remove_unlisted(folder, origin.tables, _understand(folder, committed)[1])
    return _as_run(folder, origin, writer.parts, contest.bots)


def _as_run(folder: Path, origin: Origin, parts: list[Part], seats: Sequence[Bot] | None) -> Run:
    return Run(origin, (folder.absolute(), [*map(tuple, parts)]), seats)


def open_run(folder: Path) -> Run:
    manifest = folders.read_manifest(folder, KIND)
    if manifest is None:
        raise StorageError(f"{folder} holds no run: there is no {folders.MANIFEST} in it")
    origin, parts = _understand(folder, manifest)
    part_files.require_intact(folder, parts, origin.tables)
    gap = next(_gaps(origin.games, parts), None)
    if gap is not None:
        news = f"the run in {folder} is unfinished; repeat the call to simulate to finish it"
        if gap.start == origin.games.start or gap.stop < origin.games.stop:
            raise StorageError(f"{news} (games {gap.start:,} to {gap.stop - 1:,} are missing)")
        planned, games = len(origin.games), range(origin.games.start, gap.start)
        warnings.warn(f"{news}. Loaded {len(games):,} of {planned:,} games.", stacklevel=3)
        origin = dataclasses.replace(origin, games=games)
    return _as_run(folder, _with_starts(folder, manifest, origin), parts, None)
