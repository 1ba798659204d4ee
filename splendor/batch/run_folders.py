"""Writing, resuming and opening a run's folder."""

import dataclasses
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from splendor.batch import folders
from splendor.batch import parts as part_files
from splendor.batch.bot_globals import Definitions
from splendor.batch.dispatch import Runner
from splendor.batch.jobs import Contest, GamesJob, Played
from splendor.batch.parts import Part
from splendor.batch.run import Origin, Run
from splendor.batch.tables import BASIC_TABLES, Tables, joined, table_names
from splendor.bots.base import Bot
from splendor.errors import StorageError
from splendor.rules import files as rule_files
from splendor.rules.rules import rules_from_data
from splendor.util import checks, files, interrupts

KIND = "run"
# A part is closed when either is reached: the first bounds memory, the second what a kill loses.
PART_ROWS = 750_000
PART_SECONDS = 5.0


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


class _Writer:
    """Gathers chunks into parts. A part counts once the manifest lists it."""

    def __init__(
        self,
        folder: Path,
        origin: Origin,
        contest: Contest,
        parts: list[Part],
        definitions: Definitions,
    ) -> None:
        self.definitions = definitions
        self.folder, self.origin, self.contest, self.parts = folder, origin, contest, parts
        self.pending: list[tuple[range, Played]] = []
        self.rows = 0
        self.opened = time.monotonic()

    def commit(self, parts: list[Part], *, is_last: bool = False) -> None:
        ordered = sorted(parts, key=lambda part: part.first_game)
        listed = {"games": len(self.origin.games), "parts": [part._asdict() for part in ordered]}
        began = {"package_version": self.origin.version}
        settings = _settings(self.origin) | self.definitions.for_manifest(is_last=is_last)
        folders.write_manifest(self.folder, KIND, began | settings | listed)
        self.parts = ordered

    def add(self, games: range, played: Played) -> None:
        self.pending.append((games, played))
        self.rows += played.results.size + 2 * len(played.events)
        if self.rows >= PART_ROWS or time.monotonic() - self.opened >= PART_SECONDS:
            self.flush()

    # Ctrl-C would drop these chunks, or be swallowed by the finaliser of pyarrow's writer.
    @interrupts.deferred()
    def flush(self, *, is_last: bool = False) -> None:
        chunks, self.pending, self.rows, self.opened = self.pending, [], 0, time.monotonic()
        if not chunks:
            if is_last and self.definitions.for_manifest():
                self.commit(self.parts, is_last=True)
            return
        games = range(chunks[0][0].start, chunks[-1][0].stop)
        layout = Tables(self.origin.rules, self.origin.bots)
        tables = layout.blank_basic(len(games))
        for chunk, played in chunks:
            layout.fill_basic(tables, chunk, played.results, chunk.start - games.start)
        for name in set(self.origin.tables) - set(tables):
            tables[name] = joined([layout.logged(name, *chunk) for chunk in chunks])
        part = part_files.write_part(self.folder, games, tables, layout)
        self.commit([*self.parts, part], is_last=is_last)

    def play(self, gap: range, runner: Runner, advance: Callable[[int], object]) -> None:
        log = self.origin.tables != BASIC_TABLES
        try:
            with runner.playing(GamesJob(self.contest, self.origin.seed, log), gap) as chunks:
                for games, played in chunks:
                    self.add(games, played)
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
                path.unlink()


def _refuse_strangers(folder: Path, tables: Sequence[str]) -> None:
    for table in tables:
        for path in (folder / table).glob("*"):
            if not part_files.FILE_NAME.fullmatch(path.name) and not folders.is_ignorable(path):
                raise StorageError(f"{path} is not one of this run's files; move it elsewhere")


def _resumed(
    folder: Path, manifest: dict[str, Any], wanted: Origin, *, keep_seed: bool
) -> tuple[Origin, list[Part]]:
    stored, parts = _understand(folder, manifest)
    if not keep_seed:
        wanted = dataclasses.replace(wanted, seed=stored.seed)
    if parts:  # with none, a corrected call has nothing to overwrite
        if stored.rules == wanted.rules:  # however they are spelt
            wanted = dataclasses.replace(wanted, rules=stored.rules)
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
    with folders.writing(folder, KIND, Tables(origin.rules, origin.bots).schemas) as manifest:
        parts: list[Part] = []
        if manifest is not None:
            numbered = tuple(bot._stored_name() for bot in contest.bots)
            if _understand(folder, manifest)[0].bots == numbered:  # namesakes, without their files
                origin = dataclasses.replace(origin, bots=numbered)
            origin, parts = _resumed(folder, manifest, origin, keep_seed=keep_seed)
        stored = manifest if manifest and manifest["parts"] else {}
        definitions = Definitions(contest.bots, folder, stored)
        writer = _Writer(folder, origin, contest, parts, definitions)
        writer.commit(parts)
        for table in origin.tables:
            (folder / table).mkdir(exist_ok=True)
        _remove_unlisted(folder, origin.tables, parts)
        gaps = list(_gaps(origin.games, parts))
        try:
            with runner.watching(sum(map(len, gaps)), "simulate") as advance:
                for gap in gaps:
                    writer.play(gap, runner, advance)
        except BaseException:
            # The manifest on disk decides, since Ctrl-C can come between any two lines.
            committed = folders.read_manifest(folder, KIND)
            if committed is not None:
                _remove_unlisted(folder, origin.tables, _understand(folder, committed)[1])
            raise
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
    return _as_run(folder, origin, parts, None)
