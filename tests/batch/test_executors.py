import importlib
import multiprocessing
import os
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import cloudpickle
import pytest
from helpers import assert_same_rows, midgame

import splendor as sp
from splendor.batch import parts, remote
from splendor.util import files

QUICK = "heuristic"
STUDIES = [
    lambda **how: sp.first_player_advantage(3, bot="greedy", precision=0.02, **how),
    lambda **how: sp.tournament(
        ["random", lambda view, moves, rng: rng.choice(moves)], games=6, **how
    ),
    lambda **how: sp.sequential_test("greedy", "random", **how),
    lambda **how: sp.compare({"short": sp.Rules(target_points=9)}, bot=QUICK, games=300, **how),
    lambda **how: sp.sweep({"gold": [0, 2]}, bot=QUICK, games=100, **how),
    lambda **how: sp.card_effects(cards=[1, 50], bot=QUICK, games=100, **how),
    lambda **how: sp.restricted_play(bot=QUICK, games=40, **how),
    lambda **how: sp.usual_advice(players=2, field=QUICK, games=40, **how),
    lambda **how: sp.fair_handicap(2, bot="greedy", games=40, **how),
    lambda **how: sp.tune({"gold": [1, 5]}, {"rounds": (20, 27)}, bot=QUICK, games=300, **how),
    lambda **how: sp.play_profile(bot=QUICK, games=100, **how),
]


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(2, threads_per_worker=1, **options) as cluster, Client(cluster) as connected:
        yield connected


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.fixture(params=[pytest.param("dask", marks=pytest.mark.slow), "processes"])
def executor(request):
    if request.param == "dask":
        return request.getfixturevalue("client")
    return request.getfixturevalue("processes")


@pytest.mark.slow
def test_runs_equal_the_local_ones(executor, tmp_path):
    call = {"games": 2500, "bots": ["heuristic"] * 3, "seed": 1, "tables": "purchases"}
    local, tables = sp.simulate(**call), ("games", "seats", "purchases")
    assert_same_rows(sp.simulate(executor=executor, **call), local, tables)
    assert_same_rows(sp.simulate(executor=executor, out=tmp_path, **call), local, tables)


@pytest.fixture(scope="module")
def local_tables():
    return [study(seed=1).table for study in STUDIES]


@pytest.mark.slow
def test_every_study_equals_the_local_one(executor, local_tables):
    for study, local in zip(STUDIES, local_tables, strict=True):
        assert study(seed=1, executor=executor).table.equals(local)


def test_a_bots_error_comes_back_whole(executor):
    with pytest.raises(sp.BotError, match=r"game 0 of seed 1 .*raised ZeroDivisionError"):
        sp.simulate(4, bots=lambda *given: 1 / 0, seed=1, executor=executor)


def test_a_worker_with_another_engine_is_refused(executor, monkeypatch):
    monkeypatch.setattr(remote, "engine_identity", lambda: "splendor 0.0.1")
    with pytest.raises(
        sp.WorkerError, match=r"a worker runs .* this process runs splendor 0\.0\.1"
    ):
        sp.simulate(4, executor=executor)


def dying_once(marker):
    """A bot that kills the first worker that plays it past round 20."""
    parent = os.getpid()

    def bot(view, moves, rng):
        if os.getpid() != parent and view.round > 20 and not marker.exists():
            marker.touch()
            os._exit(1)
        return rng.choice(moves)

    return bot


@pytest.mark.slow
def test_dasks_own_executor_is_an_executor_like_any_other(client):
    call = {"games": 3000, "bots": "greedy", "seed": 1}
    assert_same_rows(sp.simulate(executor=client.get_executor(), **call), sp.simulate(**call))


@pytest.mark.slow
def test_a_killed_dask_worker_loses_nothing(client, tmp_path):
    call = {"games": 20, "bots": [dying_once(tmp_path / "died"), "greedy"], "seed": 1}
    assert_same_rows(sp.simulate(executor=client, **call), sp.simulate(**call))
    assert (tmp_path / "died").exists()


def test_a_broken_pool_is_our_error_and_the_run_resumes(tmp_path):
    call = {"games": 20, "bots": [dying_once(tmp_path / "died"), "greedy"], "seed": 1}
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(sp.WorkerError, match="lost a worker"),
    ):
        sp.simulate(executor=pool, out=tmp_path / "run", **call)
    assert_same_rows(sp.simulate(out=tmp_path / "run", **call), sp.simulate(**call))


def test_an_executor_that_is_shut_down_is_our_error():
    with ThreadPoolExecutor(1) as pool:
        pass
    with pytest.raises(sp.WorkerError, match="takes no work"):
        sp.simulate(4, executor=pool)


def test_a_worker_never_reuses_the_job_of_an_earlier_call():
    assert remote.pickled(print) != remote.pickled(print)


def test_a_bot_that_cannot_travel_is_refused(processes):
    lock = threading.Lock()
    with pytest.raises(sp.InvalidValueError, match="cannot be sent"):
        sp.simulate(4, bots=lambda *given: lock, executor=processes)


def test_few_chunks_are_in_flight_and_studies_get_back_tallies():
    futures, waiting = [], []

    class Counting(ThreadPoolExecutor):
        def submit(self, *call):
            waiting.append(sum(not future.done() for future in futures))
            futures.append(super().submit(*call))
            return futures[-1]

    with Counting(1) as pool:
        sp.first_player_advantage(2, bot="greedy", games=200_000, executor=pool)
    assert len(futures) > 10
    assert max(waiting) <= 3
    # Each seat's wins and place, the unfinished games, and the rounds.
    assert {len(future.result()[0].sums) for future in futures} == {6}


def test_a_bot_that_was_edited_and_reloaded_plays_as_edited(executor, tmp_path, monkeypatch):
    """The edit is in a neighbour's cached function, and the bot's lock cannot be pickled."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    name, paths = f"edited_{tmp_path.name}", list(sys.path)
    (tmp_path / f"{name}.py").write_text(
        f"import threading, {name}_taste as taste\n"
        "LOCKS = [threading.Lock()]\n"
        "def bot(view, moves, rng):\n"
        "    with LOCKS[0]: return moves[taste.index()]"
    )
    if isinstance(executor, ProcessPoolExecutor):  # new workers inherit the path
        executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    else:
        executor.wait_for_workers(2)  # an earlier test may have ended one
        executor.run(lambda: sys.path.extend(paths))
    for index in (0, -1):
        (tmp_path / f"{name}_taste.py").write_text(
            f"import functools\n@functools.cache\ndef index(): return {index}"
        )
        importlib.invalidate_caches()
        importlib.reload(importlib.import_module(f"{name}_taste"))
        call = {"games": 6, "bots": [importlib.import_module(name).bot, "greedy"], "seed": 1}
        assert_same_rows(sp.simulate(executor=executor, **call), sp.simulate(**call))
    if isinstance(executor, ProcessPoolExecutor):
        executor.shutdown()


def test_a_bot_travels_from_a_file_that_the_workers_lack(executor, tmp_path, monkeypatch):
    name = f"only_here_{tmp_path.name}"
    (tmp_path / f"{name}.py").write_text("def bot(view, moves, rng): return moves[-1]")
    sp.simulate(
        4000, bots="greedy", executor=executor
    )  # the workers start before the path is known
    monkeypatch.syspath_prepend(tmp_path)
    call = {"games": 2, "bots": importlib.import_module(name).bot, "seed": 1}
    assert_same_rows(sp.simulate(executor=executor, **call), sp.simulate(**call))
    assert not cloudpickle.list_registry_pickle_by_value()


def test_a_package_that_is_installed_in_any_folder_travels_by_name(tmp_path, monkeypatch):
    for folder in ("a_library", "a_library-1.0.dist-info"):
        (tmp_path / folder).mkdir()
    (tmp_path / "a_library" / "__init__.py").write_text("def work(): return 'its code'")
    monkeypatch.syspath_prepend(tmp_path)
    assert b"its code" not in remote.pickled(importlib.import_module("a_library").work)


def test_chunks_that_finished_are_kept_when_the_executor_takes_no_more(tmp_path):
    class Closing(ThreadPoolExecutor):
        left = 4

        def submit(self, *call):
            self.left -= 1
            if self.left < 0:
                self.shutdown()
            return super().submit(*call)

    with Closing(2) as pool, pytest.raises(sp.WorkerError, match="takes no work"):
        sp.simulate(10**6, bots="greedy", executor=pool, out=tmp_path)
    with pytest.warns(UserWarning):  # noqa: PT030 - that it is unfinished
        assert len(sp.load(tmp_path)) == 4 * 1024


@pytest.mark.parametrize("is_reachable", [True, False])
def test_workers_write_their_own_parts_if_they_can(executor, is_reachable, tmp_path, monkeypatch):
    view = midgame(2, 1, 11).view(1)
    call = {"games": 1500, "bots": "greedy", "seed": 1, "tables": "states", "start": view}
    written, write = [], parts.write_part
    monkeypatch.setattr(parts, "write_part", lambda *a: written.append(a[1]) or write(*a))
    if not is_reachable:  # as on another machine, where this folder is not the same
        monkeypatch.setattr("pathlib.Path.touch", lambda path: None)
    run = sp.simulate(executor=executor, out=tmp_path, **call)
    assert sum(map(len, written)) == (0 if is_reachable else 1500)
    assert_same_rows(sp.load(tmp_path), sp.simulate(**call), ("games", "seats", "states"))
    assert (len(run), list(tmp_path.rglob(f"*{files.TEMPORARY}"))) == (1500, [])
