"""What takes many games, and so is not repeated under the sanitizers."""

import numpy as np
import pytest

import splendor as sp
from splendor.games.base.training import scaled_prices

QUICK = "expert:budget=1"


@pytest.mark.slow
@pytest.mark.parametrize(("players", "least"), [(2, 0.9), (3, 0.7), (4, 0.45)])
@pytest.mark.parametrize("bot", ["strong", QUICK])
def test_even_without_search_it_beats_the_heuristic(bot, players, least):
    table = sp.tournament([bot], field="heuristic", players=players, games=1800, seed=1).table
    assert table.set_index("bot").low[bot] > least


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
@pytest.mark.parametrize("factor", [0.5, 1.4, 2])
def test_strong_beats_the_heuristic_at_other_prices(factor):
    rules = sp.Rules(**scaled_prices(sp.Rules(), 2, factor, factor))
    table = sp.tournament(["strong", "heuristic"], games=4000, rules=rules, seed=1).table
    assert table.set_index("bot").win_rate["strong"] > 0.7


@pytest.mark.slow
def test_search_makes_it_stronger():
    table = sp.tournament(["expert:budget=400", QUICK], games=160, seed=1).table
    assert (table.bot[0], table.low[0] > 0.5) == ("expert:budget=400", True)


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("bot", ["strong", QUICK])
def test_it_finishes_promptly(bot, players):
    # About one two-player game in 10,000 is a longer stand-off, in which both hoard gems.
    games = sp.simulate(300, players=players, bots=bot, seed=2).games
    assert (games.ending == "target").all()
    assert games.rounds.max() <= 45


@pytest.mark.slow
def test_chances_are_calibrated():
    said, won = [], []
    for number in range(400):
        game = sp.Game(2, seed=1, number=number)
        finished = game.playout(QUICK, seed=1)
        for move in finished.history[: 20 + number % 30]:
            game.play(move)
        said.append(sp.win_chances(game, bot=QUICK, seed=1))
        won.append([(seat in finished.outcome.winners) for seat in (0, 1)])
    said, won = np.array(said), np.array(won)
    likely = (said > 0.6) & (said < 0.8)
    assert likely.sum() > 100
    assert won[likely].mean() == pytest.approx(said[likely].mean(), abs=0.1)
    assert won[said > 0.9].mean() > 0.85


@pytest.mark.parametrize("bot", ["strong:", f"{QUICK},"])
def test_noise_weakens_it(bot):
    table = sp.tournament([f"{bot}noise=0.2", bot], games=200, seed=1).table
    assert ("noise" in table.bot[0], table.low[0] > 0.7) == (False, True)


def test_strong_keeps_to_a_restriction_and_still_plays_well():
    rules = sp.Rules(restrictions={0: sp.Restriction(no_reserve=True, colours="red")})
    run = sp.simulate(1200, bots=["strong", "random"], rules=rules, seed=1, tables="purchases")
    bought = run.purchases.query("seat == 0")
    assert not (bought.reserved | (bought.bonus == "red")).any()
    assert run.seats.win[::2].mean() > 0.9
