"""How soon Ctrl-C gives control back."""

import os
import signal
import sys
import threading
import time

import pytest

import splendor as sp

pytestmark = pytest.mark.speed

CALLS = {
    "a study": lambda out: sp.first_player_advantage(games=10**12),
    "greedy to disk": lambda out: sp.simulate(10**10, bots="greedy", out=out),
    "search to disk": lambda out: sp.simulate(10**6, players=4, bots="search", out=out),
    "the largest search budget": lambda out: sp.simulate(9, bots="search:budget=100000000"),
}


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job ignores it, and these calls would then run for days."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c(benchmark, report, tmp_path, name):
    sent, delays = [], []

    def interrupt():
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    def run():
        threading.Timer(1.5, interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            CALLS[name](tmp_path)
        delays.append(time.perf_counter() - sent[-1])

    sp.first_player_advantage(2, games=1)  # so that the signal does not land in an import
    benchmark.pedantic(run, rounds=3)
    report(f"Ctrl-C, {name}", f"{max(delays):.2f} s at the most")
