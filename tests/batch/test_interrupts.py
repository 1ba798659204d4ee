"""Ctrl-C and kills, at the worst moments."""

import contextlib
import os
import signal
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from helpers import assert_same_rows, python

import splendor as sp
from splendor.util import interrupts


@pytest.fixture(params=[signal.SIGINT, signal.SIGTERM])
def interrupt(request):
    before = signal.signal(request.param, signal.default_int_handler)
    yield lambda: signal.raise_signal(request.param)
    assert signal.signal(request.param, before) is signal.default_int_handler


def on_a_pool(kind):
    with kind(1) as pool:
        sp.simulate(2, bots="greedy", seed=1, executor=pool)


@pytest.mark.parametrize(
    "call",
    [
        lambda: sp.simulate(2, bots="greedy", seed=1),
        lambda: sp.Game(2, seed=1).suggest("search:budget=2500"),
        lambda: on_a_pool(ThreadPoolExecutor),
        lambda: on_a_pool(ProcessPoolExecutor),
    ],
    ids=["threads", "one thread", "thread pool", "process pool"],
)
def test_an_interrupt_just_as_a_lock_is_taken_never_leaves_it_held(call, interrupt, monkeypatch):
    """At each place in turn where the main thread takes the lock of a future or a pool."""
    enter, left_held = threading.Condition.__enter__, []
    caller = os.getpid(), threading.get_ident()

    def entering(condition):
        nonlocal countdown
        taken = enter(condition)
        if (os.getpid(), threading.get_ident()) == caller:
            countdown -= 1
            try:
                if countdown == 0:
                    interrupt()
            except KeyboardInterrupt:
                left_held.append(condition)
                condition.release()  # so that a failure is no hang
                raise
        return taken

    monkeypatch.setattr(threading.Condition, "__enter__", entering)
    for place in range(1, 10):
        countdown, stopped = place, False
        try:
            call()
        except KeyboardInterrupt:
            stopped = True
        assert stopped == (countdown <= 0)
        assert stopped or place > 1
    assert not left_held


def test_a_second_interrupt_ends_a_wait_that_has_lasted_too_long(interrupt, monkeypatch):
    monkeypatch.setattr(interrupts, "_PATIENCE_SECONDS", 0.001)
    steps = []

    @interrupts.deferred()
    def stuck():
        for step in range(3):
            interrupt()
            steps.append(step)
            time.sleep(0.05)

    with pytest.raises(KeyboardInterrupt):
        stuck()
    assert steps == [0]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_work_that_would_take_hours():
    process = python("""
        import os, threading
        sp.first_player_advantage(2, games=1)
        endless = "search:budget=100000000"
        for call in (
            lambda: sp.first_player_advantage(games=10**12),
            lambda: sp.simulate(1000, bots=endless),
            lambda: sp.Game(2).suggest(endless),
            lambda: sp.Game(2).playout(endless),
        ):
            try:
                threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
                call()
            except KeyboardInterrupt:
                print("stopped")
    """)
    try:
        assert process.communicate(timeout=60)[0].split() == ["stopped"] * 4
    finally:
        process.kill()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="forks")
def test_a_killed_run_resumes_while_its_forked_workers_live_on(tmp_path):
    code = f"""
        import concurrent.futures, multiprocessing, os
        caller = os.getpid()
        def kill(view, moves, rng):
            if os.getppid() == caller: os.kill(caller, signal.SIGKILL)
            return moves[0]
        pool = concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
        sp.simulate(4, bots=kill, executor=pool, out={str(tmp_path)!r})
    """
    process = python(code, start_new_session=True)
    try:
        assert process.wait(60) == -signal.SIGKILL
        call = {"games": 4, "bots": "greedy", "seed": 1}
        assert_same_rows(sp.simulate(out=tmp_path, **call), sp.simulate(**call))
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
