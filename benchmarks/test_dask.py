"""Two Dask workers on this machine, and what each chunk costs their scheduler."""

import functools
import time

import pytest
from distributed import Client, LocalCluster

import splendor as sp
from splendor.batch import dask, dispatch

pytestmark = pytest.mark.speed

VARIANTS = {f"to {points}": sp.Rules(target_points=points) for points in range(5, 45)}
LINEUP = ["random", "greedy", "heuristic"]
QUICK = "heuristic"  # the quicker the games, the harder the scheduler works
JOBS = {
    "first_player_advantage": functools.partial(sp.first_player_advantage, 2, bot=QUICK),
    "tournament of 3 bots": functools.partial(sp.tournament, LINEUP),
    "compare of 40 variants": functools.partial(sp.compare, VARIANTS, bot=QUICK),
    "card_effects": functools.partial(sp.card_effects, bot=QUICK),
    "simulate": functools.partial(sp.simulate, bots=QUICK),
    "simulate with turns": functools.partial(sp.simulate, bots=QUICK, tables="turns"),
    "simulate to a folder": functools.partial(sp.simulate, bots=QUICK),
    "simulate with turns to a folder": functools.partial(sp.simulate, bots=QUICK, tables="turns"),
}
CHUNKS = 150
GROWING_CHUNKS, FULL_CHUNKS = 12, 2


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(2, **options) as cluster, Client(cluster) as connected:
        yield connected


def games_tallied(games, **options):
    sp.first_player_advantage(2, bot=QUICK, games=games, seed=1, progress=False, **options)
    return games


def test_two_workers_beside_two_threads(against, rate_of, client):
    work = functools.partial(games_tallied, 400_000, workers=2)
    name = "a study on two Dask workers / on two threads"
    against(name, lambda: work(executor=client), lambda: rate_of(work), 5)


class EnoughError(Exception):
    """The chunks that were wanted have come."""


def chunks_of(call, client, is_enough, shortened):
    """For each chunk: its games, its seconds on a worker, and this process's CPU time so far."""
    seen, result, submit = [], dask.DaskPool.result, dask.DaskPool.submit
    sizes = {}

    def submitting(pool, chunk):
        future = submit(pool, chunk[:1] if shortened else chunk)
        sizes[future] = len(chunk)
        return future

    def receiving(pool, future):
        outcome = result(pool, future)
        seen.append((sizes.pop(future), outcome[1], time.process_time()))
        if is_enough(seen):
            raise EnoughError
        return outcome

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dask.DaskPool, "submit", submitting)
        patch.setattr(dask.DaskPool, "result", receiving)
        if shortened:
            patch.setattr(dispatch, "_CLUSTER_SECONDS", 1e-9)
        with pytest.raises(EnoughError):
            call(executor=client, seed=1, progress=False)
    return seen


@pytest.mark.filterwarnings("ignore:.*at this speed")
@pytest.mark.parametrize("name", JOBS)
def test_cores_that_one_scheduler_feeds(benchmark, report, client, name, tmp_path):
    """A chunk's time on a worker, over the CPU time that it costs the scheduler and the client.

    Those two share this process. A tally's size does not depend on its games, so a study's cost
    comes from many chunks of one deal, which leave the process no time to idle.
    """
    is_study = not name.startswith("simulate")
    games = 10**10 if is_study else 200_000 if "turns" in name else 10**6
    call = functools.partial(JOBS[name], games=games)
    if "folder" in name:
        call = functools.partial(call, games=10**9, out=tmp_path)
    if is_study:
        full = chunks_of(
            call, client, lambda seen: len(seen) >= GROWING_CHUNKS + FULL_CHUNKS, False
        )
        client.gather(client.map(time.sleep, [0.1] * 6, pure=False))  # until the workers are free
    count = CHUNKS if is_study else 24 if "folder" in name else 40
    arguments = call, client, lambda seen: len(seen) >= count, is_study
    costly = benchmark.pedantic(chunks_of, arguments)[10:]
    cost = (costly[-1][2] - costly[0][2]) / (len(costly) - 1)
    lasting = full[-FULL_CHUNKS:] if is_study else costly
    seconds = sum(chunk[1] for chunk in lasting) / len(lasting)
    report(name, f"{seconds:.2f} s a chunk, {cost * 1e3:.1f} ms of CPU: {seconds / cost:.1f} cores")
