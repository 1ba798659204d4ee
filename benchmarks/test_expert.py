"""The expert's calibration, on other games than those that it was fitted to."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import splendor as sp
from splendor.util.statistics import Estimate

EXPERT = "expert:budget=400"


def forecasts(players, number):
    """Each seat's chance and its share of the win, at every seventh decision of a game."""
    game = sp.Game(players, seed=1, number=number)
    finished, pairs = game.playout(EXPERT, seed=1), []
    winners = finished.outcome.winners
    for at, move in enumerate(finished.history):
        if at % 7 == number % 7:
            chances = enumerate(sp.win_chances(game, bot=EXPERT, seed=number))
            pairs += [(chance, (seat in winners) / len(winners)) for seat, chance in chances]
        game.play(move)
    return np.array(pairs)


@pytest.mark.parametrize(("players", "games"), [(2, 2000), (3, 1500), (4, 1200)])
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
