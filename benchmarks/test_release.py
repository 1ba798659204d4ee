"""Beside the last release, which runs in a process of its own: each bot's speed, and the expert."""

import statistics
import time

import numpy as np
import pytest

import splendor as sp
from splendor.util.statistics import Estimate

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


# A line is a new game or nothing, then the moves made since. The answer is its move and its time.
PLAYING = """
import sys, time
import splendor as sp
for line in sys.stdin:
    start, *moves = line.strip().split("|")
    if start:
        players, seed, number = map(int, start.split())
        game = sp.Game(players, seed=seed, number=number)
    for move in moves:
        game.play(move)
    started = time.process_time()
    move = game.suggest("expert", seed=1000 * number + game.round)
    print(move, time.process_time() - started, sep="|", flush=True)
    game.play(move)
"""


def game_among_old_experts(ask, players, number, seat, seconds):
    """The new expert's share. Each side's time is added to `seconds`."""
    game, message = sp.Game(players, seed=101, number=number), [f"{players} 101 {number}"]
    while game.outcome is None:
        if game.seat == seat:
            started = time.process_time()
            move = game.suggest("expert", seed=1000 * number + game.round)
            seconds["new"] += time.process_time() - started
            message.append(str(move))
        else:
            move, taken = ask("|".join(message)).split("|")
            seconds["old"] += float(taken) / (players - 1)
            message = [""]
        game.play(move)
    return (seat in game.outcome.winners) / len(game.outcome.winners)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_expert_among_old_experts(report, benchmark, serve, released, players):
    ask, seconds, games = serve(PLAYING, released), {"new": 0, "old": 0}, 600

    def deal(number):
        seats = range(players)
        return np.mean([game_among_old_experts(ask, players, number, s, seconds) for s in seats])

    shares = np.array(benchmark.pedantic(lambda: list(map(deal, range(games // players)))))
    low, high = Estimate(shares.mean(), shares.var(ddof=1), len(shares)).share_bounds()
    report(
        f"expert at a table of the release's, {players} players, {games} games",
        f"{shares.mean():.1%} ({low:.1%} to {high:.1%}), "
        f"in {seconds['new'] / seconds['old']:.2f} of the time a turn",
    )
