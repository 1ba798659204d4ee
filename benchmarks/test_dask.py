"""Two Dask workers on this machine, and what each chunk costs their scheduler."""

import functools
import time

import pytest
from distributed import Client, LocalCluster

import splendor as sp
from splendor.batch import _dispatch
from splendor.studies import _lab


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(2, **options) as cluster, Client(cluster) as connected:
        yield connected


def games_tallied(games, **options):
    sp.first_player_advantage(2, games=games, seed=1, progress=False, **options)
    return games


def test_two_workers_beside_two_threads(against, rate_of, client):
    work = functools.partial(games_tallied, 400_000, workers=2)
    name = "a study on two Dask workers / on two threads"
    against(name, lambda: work(executor=client), lambda: rate_of(work), 5)


def test_cost_of_a_chunk(benchmark, report, client, monkeypatch):
    """The scheduler and the client share this process, so its CPU time is the sum of theirs."""
    chunks = 1000
    monkeypatch.setattr(_lab._TallyJob, "largest_chunk", 1)
    games_tallied(10, executor=client)
    started = time.process_time()
    benchmark.pedantic(games_tallied, (chunks,), {"executor": client})
    cost = (time.process_time() - started) / chunks
    report("scheduler's and client's CPU time for a chunk", f"{cost * 1e3:.1f} ms")
    report("cores that this could feed (an estimate)", f"{_dispatch._REMOTE_SECONDS / cost:.0f}")
