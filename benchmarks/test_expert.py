"""The expert against `search` at equal time and under house rules, and its calibration."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import splendor as sp
from splendor.decks._gems import COLOURS
from splendor.studies._statistics import Estimate

RIVAL = "search:budget=1200"  # as slow as the expert or slower, which the first test shows


def perturbed_deck():
    """Each price in a colour goes up by one, goes down by one or stays, with equal chances."""
    rng, deck = random.Random(1), sp.cards()
    for colour in COLOURS:
        deck[colour] = [price and max(1, price + rng.choice((-1, 0, 1))) for price in deck[colour]]
    return deck


def test_time(against, rate_of, one_core):
    def turns_of(bot):
        return lambda: 2 * sp.simulate(4, bots=bot, seed=1, workers=1).games.rounds.sum()

    against(
        f"expert's turns against {RIVAL}'s", turns_of("expert"), lambda: rate_of(turns_of(RIVAL)), 7
    )


@pytest.mark.parametrize(
    ("name", "changes", "games"),
    [
        ("official rules", {}, 2000),
        ("a target of 21", {"target_points": 21}, 400),
        ("perturbed costs", {"cards": perturbed_deck()}, 400),
    ],
)
def test_strength(report, benchmark, name, changes, games):
    options = {"games": games, "rules": sp.Rules(**changes), "seed": 1, "progress": False}
    study = benchmark.pedantic(sp.tournament, (["expert", RIVAL],), options)
    row = study.table.set_index("bot").loc["expert"]
    report(
        f"expert against {RIVAL}, {name}", f"{row.win_rate:.1%} ({row.low:.1%} to {row.high:.1%})"
    )


def forecasts(players, number):
    """Each seat's chance and its share of the win, at every seventh decision of a game."""
    game = sp.Game(players, seed=1, number=number)
    finished, pairs = game.playout("expert", seed=1), []
    winners = finished.outcome.winners
    for at, move in enumerate(finished.history):
        if at % 7 == number % 7:
            chances = enumerate(sp.win_chances(game, seed=number))
            pairs += [(chance, (seat in winners) / len(winners)) for seat, chance in chances]
        game.play(move)
    return np.array(pairs)


@pytest.mark.parametrize(("players", "games"), [(2, 3000), (3, 1200), (4, 1000)])
def test_calibration(report, benchmark, players, games):
    with ThreadPoolExecutor(2) as pool:
        by_game = benchmark.pedantic(
            lambda: list(pool.map(forecasts, [players] * games, range(games)))
        )
    for tenth in range(11):
        near = [pairs[np.rint(pairs[:, 0] * 10) == tenth] for pairs in by_game]
        counts = np.array([len(pairs) for pairs in near])
        said, won = np.array([pairs.sum(axis=0) for pairs in near]).T
        rate = won.sum() / counts.sum()
        # Positions of one game share its result, so the game is the sampling unit.
        spread = ((won - rate * counts) / counts.mean()).var(ddof=1)
        low, high = Estimate(rate, spread, games).bounds(step=0)
        report(
            f"{players} players, {counts.sum():,} chances of about {said.sum() / counts.sum():.1%}",
            f"{rate:.1%} won ({low:.1%} to {high:.1%})",
        )
