"""Intervals, corrections and the claims that rest on them, against SciPy and plain runs."""

import math

import numpy as np
import pytest
from helpers import card, staged
from scipy import stats

import splendor as sp
from splendor.util.statistics import student

# No win is shared, so a seat's wins are binomial.
SHORT = sp.Rules(target_points=5, tie_break="later_seat")
QUICK = {"bot": "greedy", "rules": SHORT, "workers": 1}


def wilson(rate, games, alpha):
    return tuple(stats.binomtest(round(rate * games), games).proportion_ci(1 - alpha, "wilson"))


def test_an_edge_is_claimed_only_if_it_survives_the_correction():
    cases = set()
    for seed in range(20):
        study = sp.first_player_advantage((2, 3, 4), games=300, seed=seed, **QUICK)
        firsts = study.table[study.table.seat == 0].itertuples()
        for row, line in zip(firsts, study.verdict.splitlines(), strict=False):
            # Two seats make one comparison, so there are 1 + 3 + 4.
            pointwise, adjusted = (wilson(row.win_rate, 300, 0.05 / n) for n in (1, 8))
            assert (row.low, row.high) == pytest.approx(pointwise)
            assert (row.low_adjusted, row.high_adjusted) == pytest.approx(adjusted)
            clear = [not low <= 1 / row.players <= high for low, high in (pointwise, adjusted)]
            assert ("Going first is" in line) == clear[1]
            cases.add(tuple(clear))
    assert cases == {(False, False), (True, False), (True, True)}


def test_an_effect_is_claimed_only_if_it_survives_the_correction():
    cases = set()
    for seed in range(3):
        study = sp.restricted_play(games=200, seed=seed, **QUICK)
        unclear = study.verdict.partition("no clear effect of: ")[2].split(".")[0].split(", ")
        for row in study.table.itertuples():
            clear = row.low * row.high > 0, row.low_adjusted * row.high_adjusted > 0
            assert (row.tested and row.restriction not in unclear) == clear[1]
            cases.add(clear)
    assert cases == {(False, False), (True, False), (True, True)}


def test_card_effects_are_corrected_for_every_item_at_every_table_size():
    study = sp.card_effects(players=(2, 3), cards=[3, 44], nobles=[1], games=60, seed=1, **QUICK)
    # Three items, two tiers and the cards' colours, each at two table sizes.
    colours = study.table.bonus.nunique()
    for table, comparisons in (
        (study.table, 6),
        (study.details["nobles"], 6),
        (study.details["tiers"], 2 * (2 + colours)),
    ):
        freedom = 60 // table.players - 1
        widening = stats.t.isf(0.025 / comparisons, freedom) / stats.t.isf(0.025, freedom)
        reach = (table.high_adjusted - table.effect) / (table.high - table.effect)
        assert list(reach) == pytest.approx(list(widening))


def test_duels_are_corrected_for_every_pair_at_every_table_size():
    bots = ["random", "greedy", "heuristic"]
    study = sp.tournament(bots, players=(2, 3), games=120, rules=SHORT, seed=1, workers=1)
    z, z_adjusted = stats.norm.isf([0.025, 0.025 / 6])
    duels = study.details["head_to_head"].query("above > 0")
    assert len(duels) > 6

    def scores(bound):
        """Wilson's bound is where this equals z over the root of the sample size."""
        return (duels.above - bound) / np.sqrt(bound * (1 - bound))

    ratios = scores(duels.low_adjusted) / scores(duels.low)
    assert list(ratios) == pytest.approx([z_adjusted / z] * len(duels))


@pytest.mark.slow
def test_fair_means_two_one_sided_tests_at_five_percent():
    cases = set()
    for seed in (0, 3):
        table = sp.fair_handicap(2, games=40, margin=0.165, seed=seed, **QUICK).table
        inside = [
            all(abs(bound - 0.5) <= 0.165 for bound in wilson(table.win_rate[0], 40, alpha))
            for alpha in (0.1, 0.05)
        ]
        assert list(table.fair) == [inside[0]] * 2
        cases.add(tuple(inside))
    assert cases == {(False, False), (True, False)}


@pytest.mark.parametrize(("error", "odds"), [(0.25, 3), (0.1, 9)])
def test_the_sequential_test_stops_at_walds_bounds(error, odds):
    study = sp.sequential_test("heuristic", "greedy", error=error, rules=SHORT, seed=1, workers=1)
    assert study.table.log_likelihood_ratio[0] >= study.table.bound[0]
    assert study.table.bound[0] == pytest.approx(math.log(odds))


def test_luck_that_moves_share_does_not_widen_the_gap_between_them():
    """The rival's hidden card decides the game, whatever the mover takes."""
    game = staged(
        [card(0, red=40), card(1, 15), card(2, red=40)],
        market_width=1,
        max_rounds=2,
        handicaps={1: sp.Handicap(points=1)},
        restrictions={1: sp.Restriction(no_reserve=True)},
        moves=["reserve deck 1"],
    )
    table = sp.analyse(game, bot="greedy", playouts=100, seed=1, workers=1)
    assert table.win_rate.between(0.3, 0.7).all()
    assert not table.behind.any()
    # All that is left is the allowance for two imagined deals, each a whole win apart,
    # in this seed and in another.
    reach = stats.t.isf(0.025, 99) * 2 / 100
    assert list(table.behind_high[1:]) == pytest.approx([reach] * 14)


@pytest.mark.parametrize("alpha", [0.5, 0.05, 1e-3, 1e-6])
def test_students_quantiles_equal_scipys(alpha):
    for deals in (2, 3, 4, 5, 30, 101, 1001, 1002, 10**4, 10**12):
        assert student(deals, alpha) == pytest.approx(stats.t.isf(alpha / 2, deals - 1), rel=1e-8)
