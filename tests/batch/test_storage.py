import json
import os
import shutil
import signal
import sys
import time

import pandas as pd
import pytest
from helpers import SAMPLES, assert_same_rows, buyer, python, random_rules

import splendor as sp
from splendor.batch import run_folders
from splendor.batch.jobs import Contest

CALL = {"games": 12_000, "bots": "greedy", "seed": 1}
ALL_TABLES = ("games", "seats", "turns", "purchases")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(run_folders, "PART_ROWS", 2000)


@pytest.fixture
def played(monkeypatch):
    """The numbers of the games played from now on."""
    numbers, play = [], Contest.play

    def spy(contest, seed, games, *others, **options):
        numbers.extend(games)
        return play(contest, seed, games, *others, **options)

    monkeypatch.setattr(Contest, "play", spy)
    return numbers


def parts(folder):
    path = folder / "manifest.json"
    return json.loads(path.read_text())["parts"] if path.exists() else []


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_stored_run_equals_one_in_memory_and_replays(tmp_path):
    call = {"bots": ["random", "heuristic", "random"], "rules": random_rules(3), "first_game": 9}
    in_memory = sp.simulate(1500, seed=2**64 - 1, tables=ALL_TABLES, **call)
    written = sp.simulate(1500, seed=2**64 - 1, tables=ALL_TABLES, out=tmp_path, **call)
    for run in (written, sp.load(tmp_path)):
        assert_same_rows(run, in_memory, ALL_TABLES)
        assert repr(run) == repr(in_memory)
        assert run.replay(700).history == in_memory.replay(700).history


@pytest.mark.slow
def test_other_tools_read_the_files_directly(tmp_path):
    import duckdb
    import polars

    seats = sp.simulate(out=tmp_path, **CALL).seats
    files = str(tmp_path / "seats" / "*.parquet")
    assert len(parts(tmp_path)) > 2
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "seats"), seats)
    assert polars.read_parquet(files)["points"].to_list() == list(seats.points)
    assert duckdb.sql(f"select bot, sum(win) from '{files}' group by bot").fetchall() == [
        ("greedy", 12_000)
    ]


def test_tables_are_read_only_when_asked_for(tmp_path):
    sp.simulate(out=tmp_path, **CALL)
    run = sp.load(tmp_path)
    shutil.rmtree(tmp_path / "seats")
    assert len(run.games) == 12_000
    with pytest.raises(sp.StorageError, match="cannot be read"):
        _ = run.seats


def test_the_same_call_plays_nothing_and_a_larger_one_only_the_rest(tmp_path, played):
    seed = sp.simulate(3000, bots="greedy", out=tmp_path).seed
    played.clear()
    assert sp.simulate(3000, bots="greedy", out=tmp_path).seed == seed
    extended = sp.simulate(5000, bots="greedy", out=tmp_path)
    assert sorted(played) == list(range(3000, 5000))
    assert_same_rows(extended, sp.simulate(5000, bots="greedy", seed=seed))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 2}, "seed = 1, not 2"),
        ({"players": 3}, "players = 2, not 3"),
        ({"bots": "random"}, "bots = "),
        ({"bots": sp.PythonBot(buyer, name="greedy", version="1")}, "not .'my greedy'"),
        ({"rules": sp.Rules(gold=4)}, "rules.gold = 5, not 4"),
        ({"rules": sp.Rules(cards=sp.cards().head(80))}, "rules.cards = "),
        ({"first_game": 1}, "first_game = 0, not 1"),
        ({"tables": "turns"}, "tables = "),
        ({"games": 100}, "already holds 12,000 games"),
    ],
)
def test_other_settings_are_refused_by_name_with_nothing_overwritten(tmp_path, changes, cause):
    sp.simulate(out=tmp_path, **CALL)
    before = contents(tmp_path)
    with pytest.raises(sp.StorageError, match=cause):
        sp.simulate(out=tmp_path, **CALL | changes)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["thesis.docx", "manifest.json"])
def test_somebody_elses_folder_is_refused_and_left_alone(tmp_path, name):
    (tmp_path / name).write_text("{}")
    for call in (
        lambda out: sp.simulate(5, out=out),
        lambda out: sp.compare({"x": sp.Rules()}, out=out),
    ):
        with pytest.raises(sp.StorageError, match=name):
            call(tmp_path)
    with pytest.raises(sp.StorageError, match=r"manifest\.json"):
        sp.load(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"{}"}


def test_a_damaged_part_is_named_on_loading_and_played_again_on_resuming(tmp_path, played):
    sp.simulate(out=tmp_path, **CALL)
    part, path = parts(tmp_path)[1], sorted((tmp_path / "seats").iterdir())[1]
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(sp.StorageError, match=f"{path.name} is damaged"):
        sp.load(tmp_path)
    played.clear()
    mended = sp.simulate(out=tmp_path, **CALL)
    assert sorted(played) == list(range(part["first_game"], part["first_game"] + part["games"]))
    assert_same_rows(mended, sp.simulate(**CALL))


@pytest.mark.parametrize("failing_write", range(1, 8))
def test_a_full_disk_gives_a_clear_error_and_a_folder_that_resumes(tmp_path, failing_write):
    writes, fsync = [], os.fsync

    def filling(descriptor):
        writes.append(descriptor)
        if len(writes) >= failing_write:
            raise OSError(28, "No space left on device")
        fsync(descriptor)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", filling)
        with pytest.raises(sp.StorageError, match=r"cannot write .*No space left on device"):
            sp.simulate(out=tmp_path, **CALL)
    assert len(list(tmp_path.glob("*/*"))) == 2 * len(parts(tmp_path))
    assert_same_rows(sp.simulate(out=tmp_path, **CALL), sp.simulate(**CALL))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_keeps_its_parts_and_resumes(tmp_path, played, stop):
    process = python(f"""
        from splendor.batch import run_folders as runs
        runs.PART_ROWS = 2000
        sp.simulate(10**9, bots="greedy", seed=1, out={str(tmp_path)!r})
    """)
    try:
        wait_for(lambda: len(parts(tmp_path)) >= 2)
        with pytest.raises(sp.StorageError, match="another writer"):
            sp.simulate(10**9, bots="greedy", seed=1, out=tmp_path)
        process.send_signal(getattr(signal, stop))
        process.communicate(timeout=20)
    finally:
        process.kill()
    with pytest.warns(UserWarning, match="unfinished"):
        kept = len(sp.load(tmp_path))
    call = CALL | {"games": kept + 3000}
    resumed = sp.simulate(out=tmp_path, **call)
    assert sorted(played) == list(range(kept, kept + 3000))
    assert_same_rows(resumed, sp.simulate(**call))
    assert len(pd.read_parquet(tmp_path / "games")) == kept + 3000


def test_ctrl_c_in_a_finaliser_stops_the_run_and_keeps_the_part(tmp_path):
    process = python(f"""
        import pyarrow.parquet as pq
        from splendor.batch import run_folders as runs
        runs.PART_ROWS = 2000
        pq.ParquetWriter.__del__ = lambda self: signal.raise_signal(signal.SIGINT)
        sp.simulate(10**6, bots="greedy", seed=1, out={str(tmp_path)!r})
    """)
    assert process.communicate(timeout=60)[1].endswith("KeyboardInterrupt\n")
    with pytest.warns(UserWarning, match="unfinished"):
        assert len(sp.load(tmp_path)) >= 1000


def test_a_loaded_run_replays_only_with_the_bots_that_played_it(tmp_path):
    run = sp.simulate(3, bots=[buyer, "greedy"], seed=1, out=tmp_path)
    loaded = sp.load(tmp_path)
    assert loaded.replay(1, bots=[buyer, "greedy"]).history == run.replay(1).history
    with pytest.raises(sp.InvalidValueError, match="give your own bots again"):
        loaded.replay(1)
    with pytest.raises(sp.SplendorError, match="version 2 would play other games"):
        loaded.replay(1, bots=[sp.PythonBot(buyer, version="2"), "greedy"])


def test_another_version_of_a_bot_is_refused_and_namesakes_are_told_apart(tmp_path):
    sp.simulate(2, bots=lambda view, moves, rng: moves[-1], seed=1, out=tmp_path / "run")
    sp.simulate(3, bots=lambda view, moves, rng: moves[-1], seed=1, out=tmp_path / "run")
    with pytest.raises(sp.StorageError, match="bot_versions = "):
        sp.simulate(4, bots=lambda view, moves, rng: moves[0], seed=1, out=tmp_path / "run")
    bots = [lambda view, moves, rng, at=at: moves[at] for at in (0, -1)]
    assert sp.simulate(1, bots=bots).bots == ("<lambda>", "<lambda> #2")
    call = {"bot": bots, "games": 4, "seed": 1}
    stored = sp.first_player_advantage(2, out=tmp_path / "study", **call)
    assert stored.table.equals(sp.first_player_advantage(2, **call).table)


def test_a_call_that_played_nothing_does_not_claim_its_folder(tmp_path):
    impossible = sp.Rules(handicaps={1: sp.Handicap(tokens={"red": 5})})
    with pytest.raises(sp.InvalidValueError):
        sp.first_player_advantage(2, rules=impossible, out=tmp_path / "study")
    with pytest.raises(sp.BotError):
        sp.simulate(5, bots=lambda *given: None, out=tmp_path / "run")
    assert sp.first_player_advantage(2, games=5, out=tmp_path / "study").table.games[0] == 5
    assert len(sp.simulate(5, out=tmp_path / "run")) == 5


def test_a_strangers_file_in_a_run_stops_it_from_resuming(tmp_path):
    sp.simulate(5, out=tmp_path)
    for stranger in (tmp_path / "notes.txt", tmp_path / "games" / "mine.parquet"):
        stranger.touch()
        with pytest.raises(sp.StorageError, match=stranger.name):
            sp.simulate(9, out=tmp_path)
        stranger.unlink()


def test_a_study_resumes_its_tallies(tmp_path, played):
    budget = [900]

    def tiring(view, moves, rng):
        budget[0] -= 1
        if budget[0] < 0:
            raise RuntimeError("power cut")
        return buyer(view, moves, rng)

    def study(**options):
        return sp.first_player_advantage(2, bot=["greedy", tiring], **{"games": 40} | options)

    with pytest.raises(sp.BotError):
        study(seed=1, out=tmp_path)
    budget[0] = 10**9
    played.clear()
    resumed = study(out=tmp_path)
    assert 0 < min(played) <= max(played) == 39
    assert resumed.table.equals(study(seed=1).table)
    played.clear()
    assert study(games=45, out=tmp_path).table.games[0] == 45
    assert sorted(played) == sorted([*range(40, 45)] * 2)
    with pytest.raises(sp.StorageError, match="seed = 1, not 2"):
        study(seed=2, out=tmp_path)
    manifest = tmp_path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"45":', '"46":'))
    with pytest.raises(sp.StorageError, match="do not match their checksum"):
        study(out=tmp_path)


def test_version_1_runs_open_and_extend(tmp_path):
    run = sp.load(SAMPLES / "run-v1")
    assert (len(run), run.bots, run.rules) == (4, ("greedy", "random"), sp.Rules(target_points=12))
    assert list(run.seats.points) == [13, 3, 15, 1, 12, 7, 16, 5]
    assert run.replay(3).outcome.points == tuple(run.seats.points[6:])
    assert (len(run.turns), len(run.purchases)) == (
        2 * run.games.rounds.sum(),
        run.seats.cards.sum(),
    )
    call = {"bots": run.bots, "rules": run.rules, "seed": 1, "tables": ALL_TABLES}
    folder = shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"0.1.0"', '"0.0.9"'))
    assert_same_rows(sp.simulate(9, out=folder, **call), sp.simulate(9, **call), ALL_TABLES)
    assert sp.load(folder).version == "0.0.9"


def test_version_1_study_folders_resume(tmp_path, played):
    folder = shutil.copytree(SAMPLES / "study-v1", tmp_path / "study")
    study = sp.first_player_advantage(2, bot="greedy", games=1000, out=folder)
    assert played == []
    fresh = sp.first_player_advantage(2, bot="greedy", games=1000, seed=1).table
    assert study.table.equals(fresh.drop(columns=["place", "place_low", "place_high"]))


def test_a_missing_extra_says_how_to_install_it(tmp_path):
    process = python(f"import sys; sys.modules['pyarrow'] = None; sp.load({str(tmp_path)!r})")
    assert "MissingExtraError: runs on disk need pyarrow" in process.communicate()[1]
