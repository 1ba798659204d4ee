"""The statistics, tested by seeded simulation."""

import numpy as np
import pytest

import splendor as sp
from splendor.util.statistics import Tally

REPEATS = 300
SHORT = sp.Rules(target_points=5)
VARIANT = {"head start": SHORT.replace(handicaps={0: sp.Handicap(points=1)})}
STUDIES = {
    "win_rate": lambda **size: sp.first_player_advantage(3, bot="greedy", rules=SHORT, **size),
    "difference": lambda **size: sp.compare(VARIANT, bot="greedy", rules=SHORT, **size),
    "effect": lambda **size: sp.restricted_play(
        {"x": sp.Restriction(colours="red")}, bot="greedy", rules=SHORT, **size
    ),
}


def assert_about_95_percent(covered):
    assert np.mean(covered) == pytest.approx(0.95, abs=3 * (0.95 * 0.05 / len(covered)) ** 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("column", STUDIES)
def test_intervals_from_real_games_cover_95_percent_of_the_time(column):
    truth = STUDIES[column](games=150_000, seed=10**6).table[column][0]
    rows = [STUDIES[column](games=300, seed=n, workers=1).table.iloc[0] for n in range(REPEATS)]
    assert_about_95_percent([row.low <= truth <= row.high for row in rows])


@pytest.mark.slow
def test_a_tournaments_intervals_treat_the_deal_as_the_unit():
    bots = ["heuristic", "heuristic:noise=0.03"]

    def row(**size):
        return sp.tournament(bots, rules=SHORT, **size).table.set_index("bot").loc[bots[0]]

    truth = row(games=100_000, seed=10**6).win_rate
    rows = [row(games=300, seed=seed, workers=1) for seed in range(REPEATS)]
    assert_about_95_percent([one.low <= truth <= one.high for one in rows])


@pytest.mark.parametrize(("chance", "deals"), [(0.5, 10), (0.02, 50), (0.001, 500), (0.99, 200)])
def test_small_samples_and_rare_events_are_still_covered(chance, deals):
    samples = np.random.default_rng(1).random((2000, 1, deals)) < chance
    estimates = [Tally.of(sample).estimate(0) for sample in samples]
    for bounds in ([one.share_bounds() for one in estimates], [one.bounds() for one in estimates]):
        assert np.mean([low <= chance <= high for low, high in bounds]) > 0.9


def test_tallies_add_exactly_in_any_split():
    values = np.random.default_rng(1).integers(-10_000, 10_000, (3, 100))
    whole = Tally.of(values, products=True)
    assert (
        Tally.of(values[:, :37], products=True) + Tally.of(values[:, 37:], products=True) == whole
    )
    assert whole.covariances() == pytest.approx(np.cov(values))
    assert whole.estimate(1, 2)[:2] == pytest.approx(
        (values[1].mean() / 2, values[1].var(ddof=1) / 4)
    )


def test_the_sequential_test_rarely_accepts_an_equal_bot():
    # Noise of 1 puts `random` on another stream. With no returns to choose, the two are equal.
    options = {"gain": 0.08, "rules": SHORT.replace(token_limit=99), "workers": 1}
    tests = [
        sp.sequential_test("heuristic:noise=1", "random", seed=n, **options) for n in range(100)
    ]
    decisions = [test.table.decision[0] for test in tests]
    assert decisions.count("reject") >= 90
    assert max(test.table.games[0] for test in tests) > 128
