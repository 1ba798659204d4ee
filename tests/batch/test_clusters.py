"""Real Dask schedulers and workers, on the loopback address, that come and go."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time

import dask
import pytest
from distributed import Client, Future, LocalCluster
from helpers import assert_same_rows, first_move

import splendor as sp
from splendor.batch import dask as _dask
from splendor.batch.dispatch import Runner

pytestmark = pytest.mark.slow

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "silence_logs": 50}
WITHOUT_PACKAGE = "import sys; sys.modules['splendor'] = None\n"
ONLY_A_HANG = 120  # seconds


def wait_for(condition):
    deadline = time.monotonic() + ONLY_A_HANG
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextlib.contextmanager
def process(program, *arguments, prelude=""):
    code = f"{prelude}from distributed.cli.dask_{program} import main; main()"
    where = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-c", code, *where, *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as started:
        try:
            yield started
        finally:
            started.kill()


@contextlib.contextmanager
def threaded(workers):
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, processes=False, **LOOPBACK) as made,
        Client(made) as client,
    ):
        yield client


def worker(address, **options):
    return process("worker", address, "--no-nanny", "--nthreads", 1, **options)


def after_first_chunks(monkeypatch, action):
    """Do something to the cluster once a run has received two chunks."""
    received, result = [], _dask.DaskPool.result

    def counting(pool, future):
        received.append(result(pool, future))
        if len(received) == 2:
            action()
        return received[-1]

    monkeypatch.setattr(_dask.DaskPool, "result", counting)


def assert_lost_but_kept(client, folder, cause):
    with pytest.raises(sp.WorkerError, match=cause):
        sp.simulate(10**9, bots="greedy", seed=1, executor=client, out=folder)
    with pytest.warns(UserWarning):  # noqa: PT030 - that it is unfinished
        kept = sp.load(folder)
    assert len(kept) >= 2048
    assert_same_rows(kept, sp.simulate(len(kept), bots="greedy", seed=1))


def test_a_scheduler_needs_no_package_and_is_missed_if_it_stalls_or_dies(tmp_path, monkeypatch):
    file = tmp_path / "scheduler.json"
    with contextlib.ExitStack() as stack:
        scheduler = stack.enter_context(
            process("scheduler", "--port", 0, "--scheduler-file", file, prelude=WITHOUT_PACKAGE)
        )
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        stack.enter_context(worker(address))
        client = stack.enter_context(Client(address))
        client.wait_for_workers(1)
        assert_same_rows(sp.simulate(9, seed=1, executor=client), sp.simulate(9, seed=1))
        with pytest.raises(sp.BotError):
            sp.simulate(1, bots=lambda *given: None, executor=client)

        def stall():
            scheduler.send_signal(signal.SIGSTOP)
            patch.setattr(_dask, "_SILENT_SECONDS", 0.5)

        with monkeypatch.context() as patch:
            after_first_chunks(patch, stall)
            assert_lost_but_kept(client, tmp_path / "stalled", "scheduler has not answered")
        scheduler.send_signal(signal.SIGCONT)
        client._timeout = 1  # or closing it would wait for it to reconnect
        after_first_chunks(monkeypatch, scheduler.kill)
        assert_lost_but_kept(client, tmp_path / "died", "scheduler")


def test_a_closed_client_is_our_error(tmp_path, monkeypatch):
    with threaded(1) as client:
        after_first_chunks(monkeypatch, client.close)
        assert_lost_but_kept(client, tmp_path, "client is closed")
        with pytest.raises(sp.WorkerError, match="client is closed"):
            sp.first_player_advantage(executor=client)


def test_chunks_that_somebody_else_cancels_are_our_error(monkeypatch):
    submit = _dask.DaskPool.submit

    def cancelled(pool, chunk):
        future = submit(pool, chunk)
        client.cancel([Future(key, client) for key in list(client.futures)], force=True)
        return future

    monkeypatch.setattr(_dask.DaskPool, "submit", cancelled)
    with threaded(0) as client, pytest.raises(sp.WorkerError, match="dropped the work"):
        sp.simulate(4, bots="greedy", executor=client)


def test_a_worker_that_dask_gives_up_on_is_our_error():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        threaded(0) as client,
        worker(client.scheduler.address),
    ):
        client.wait_for_workers(1)
        with pytest.raises(sp.WorkerError, match=r"workers that played them died.*127\.0\.0\.1"):
            sp.simulate(4, bots=lambda *given: os._exit(1), executor=client)


def test_a_worker_without_the_package_says_so_and_lives():
    with threaded(0) as client, worker(client.scheduler.address, prelude=WITHOUT_PACKAGE):
        client.wait_for_workers(1)
        with pytest.raises(sp.WorkerError, match="a worker cannot import the package splendor"):
            sp.simulate(4, executor=client)
        assert client.submit(abs, -1).result() == 1


class Meeting:
    """A job whose chunks end only once so many of them run at the same time."""

    first_chunk = largest_chunk = 1
    calls_python = False

    def __init__(self, folder, chunks):
        self.folder, self.chunks = folder, chunks

    def __call__(self, games, cancelled):
        (self.folder / str(games.start)).touch()
        wait_for(lambda: len(list(self.folder.iterdir())) >= self.chunks)
        return threading.get_ident()


def test_a_cluster_that_starts_empty_is_used_in_full(tmp_path, monkeypatch):
    monkeypatch.setattr(_dask, "_EMPTY_SECONDS", 0.1)
    warned = []

    def grow(message, **options):
        warned.append(message)
        client.cluster.scale(6)

    with threaded(0) as client:
        monkeypatch.setattr(_dask, "warnings", type("Warnings", (), {"warn": grow}))
        with Runner(None, client, False).playing(Meeting(tmp_path, 6), range(30)) as chunks:
            assert len({thread for _, thread in chunks}) == 6
    assert warned == ["the Dask cluster has no workers; waiting for one to join"]


def test_leaving_cancels_every_chunk_in_one_call(monkeypatch):
    calls, cancel = [], Client.cancel

    def counting(client, futures, **options):
        calls.append(len(futures))
        return cancel(client, futures, **options)

    def interrupt(pool, future):
        wait_for(lambda: len(client.cluster.scheduler.tasks) == 30)
        raise KeyboardInterrupt

    monkeypatch.setattr(Client, "cancel", counting)
    monkeypatch.setattr(_dask.DaskPool, "wait", interrupt)
    with threaded(0) as client:
        with pytest.raises(KeyboardInterrupt):
            sp.simulate(100, bots=first_move, executor=client, workers=10)
        wait_for(lambda: not client.cluster.scheduler.tasks)
    assert calls == [30]
