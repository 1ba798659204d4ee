"""Each bot's speed beside release 0.1.0's. Both run in processes of their own, on one core."""

import statistics

import pytest

GAMES = {"random": 20_000, "greedy": 20_000, "heuristic": 5000, "search": 1, "expert": 1}
ROUNDS = 21
# By CPU time, which other work on the machine disturbs less than it does the clock.
TIMING = """
import sys, time
import splendor as sp
for line in sys.stdin:
    bot, players, games = line.split()
    started = time.process_time()
    sp.simulate(int(games), players=int(players), bots=bot, seed=1, workers=1)
    print(time.process_time() - started, flush=True)
"""


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("bot", GAMES)
def test_speed(report, benchmark, one_core, serve, released_python, bot, players):
    old, new = serve(TIMING, released_python), serve(TIMING)
    order = f"{bot} {players} {GAMES[bot]}"
    ratios = benchmark.pedantic(
        lambda: [float(old(order)) / float(new(order)) for _ in range(ROUNDS + 1)][1:]
    )
    low, median, high = statistics.quantiles(ratios)
    report(f"{bot}, {players} players / 0.1.0", f"{median:.3f} (quartiles {low:.3f}, {high:.3f})")
