"""Beside the last release, which runs in a process of its own: each bot's speed."""

import statistics

import pytest

ALL_EXPANSIONS = "cities+trading-posts+orient+strongholds"
TABLES = [("base", 2), ("base", 3), ("base", 4), (ALL_EXPANSIONS, 2), ("marvel", 3)]
TABLES += [("duel", 2), ("duel+counterfeiters", 2)]
GAMES = {"random": 20_000, "greedy": 20_000, "heuristic": 5000, "strong": 200}
GAMES |= {"search:budget=100": 1, "expert:budget=400": 1}
ROUNDS = 31
# By CPU time, which other work on the machine disturbs less than it does the clock.
TIMING = """
import sys, time
import splendor as sp
for line in sys.stdin:
    name, players, bot, games = line.split()
    rules = sp.preset(name)
    started = time.process_time()
    sp.simulate(int(games), players=int(players), bots=bot, rules=rules, seed=1, workers=1)
    print(time.process_time() - started, flush=True)
"""


@pytest.mark.speed
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_speed(report, benchmark, one_core, serve, released, name, players):
    old, new = serve(TIMING, released), serve(TIMING)

    def measure():
        for bot, games in GAMES.items():
            if bot != "heuristic" or name == "base":
                order = f"{name} {players} {bot} {games}"
                ratios = [float(old(order)) / float(new(order)) for _ in range(ROUNDS + 1)]
                low, median, high = statistics.quantiles(ratios[1:])
                report(
                    f"{bot}, {name[:20]}, {players} players / release",
                    f"{median:.3f} (quartiles {low:.3f}, {high:.3f})",
                )

    benchmark.pedantic(measure)
