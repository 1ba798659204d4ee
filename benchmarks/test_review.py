"""How long advice and reviews take, and whether they can be believed."""

import itertools
import time

import numpy as np
import pytest

import splendor as sp


def position_in(seed):
    game = sp.Game(2, seed=seed)
    for move in game.playout("strong", seed=seed).history:
        if game.round > 2 + seed % 16 and game.phase == "action":
            break
        game.play(move)
    return game


def cpu_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


@pytest.mark.speed
@pytest.mark.parametrize("name", ["base", "cities+trading-posts+orient+strongholds", "duel"])
def test_the_time_of_a_review(benchmark, report, name):
    game = sp.Game(2, seed=1, rules=sp.preset(name)).playout("strong", seed=1)
    seconds = benchmark.pedantic(cpu_seconds, [lambda: sp.review(game, seed=1, workers=1)])
    report(f"review, {name}", f"{seconds:.1f} s of one core, for {len(game.history)} decisions")


@pytest.mark.speed
def test_the_time_of_advice(benchmark, report):
    def seconds(game):
        return cpu_seconds(lambda: sp.analyse(game, seed=1, workers=1))

    times = benchmark.pedantic(lambda: [seconds(position_in(seed)) for seed in range(7)])
    report("analyse", f"{np.median(times):.1f} s of one core")


def test_the_advice_is_what_a_long_analysis_prefers(benchmark, report):
    def measure():
        rows = []
        for seed in range(12):
            game = position_in(seed)
            advised = sp.analyse(game, seed=1, workers=1)["move"][0]
            table = (
                sp.analyse(game, bot="expert", seed=2, workers=1).reset_index().set_index("move")
            )
            rows.append(table.loc[advised, ["index", "behind"]].tolist())
        return np.array(rows)

    ranks, behind = benchmark.pedantic(measure).T
    text = f"ranks {sorted((ranks + 1).astype(int).tolist())}, {100 * behind.mean():.1f} behind"
    report("the move of analyse, by bot='expert'", text)


def test_the_intervals_cover_other_seeds(benchmark, report):
    def measure():
        best, every = [], []
        for game in map(position_in, range(1, 21, 2)):
            tables = [sp.analyse(game, seed=seed, workers=1).set_index("move") for seed in range(4)]
            for one, other in itertools.permutations(tables, 2):
                covered = other["win_rate"][one.index].between(one["low"], one["high"])
                best.append(covered.iloc[0])
                every.extend(covered)
        return np.mean(best), np.mean(every)

    best, every = benchmark.pedantic(measure)
    report("other seeds within an interval", f"{best:.1%} for the best move, {every:.1%} for all")


def test_planted_blunders_come_first(benchmark, report):
    """In a game between experts, one move is the worst of a position in which that matters."""

    def ranks():
        found = []
        for seed in range(12):
            game, planted = sp.Game(2, seed=seed), None
            while game.outcome is None:
                move = game.suggest("expert", seed=seed)
                if planted is None and game.round > 3 + seed:
                    worst = sp.analyse(game, bot="expert:budget=100", playouts=4, seed=7).iloc[-1]
                    if worst["behind"] > 0.2:
                        planted, move = len(game.history), worst["move"]
                game.play(move)
            if planted is not None:
                losses = sp.review(game, seed=1, workers=1).table["loss"]
                found.append(int(losses.rank(ascending=False)[planted]))
        return found

    report("rank of a planted blunder", str(benchmark.pedantic(ranks)))


def test_luck_averages_zero(benchmark, report):
    def reviews():
        games = (
            sp.Game(2, seed=1, number=number).playout("strong", seed=1) for number in range(600)
        )
        return [
            sp.review(game, bot="expert:budget=1", seed=game.number, workers=1) for game in games
        ]

    seats = [review.details["seats"] for review in benchmark.pedantic(reviews)]
    for name, values in (
        ("the 1st seat's luck in a game", [one["luck"][0] for one in seats]),
        ("the movers' luck in a game", [one["own_luck"].sum() for one in seats]),
    ):
        reach = 1.96 * np.std(values, ddof=1) / np.sqrt(len(values))
        report(
            name, f"{100 * np.mean(values):+.1f} ± {100 * reach:.1f} points, in {len(values)} games"
        )
