"""Taking out luck changes the width of an interval, and not what it estimates."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import buyer, random_rules

import splendor as sp
from splendor import _core as core
from splendor.batch.jobs import Contest
from splendor.bots.seating import to_seats
from splendor.studies.luck import luck_of
from splendor.util.statistics import Estimate

SHORT = sp.Rules(target_points=6)  # few cards are turned up, so many games are cheap


def played_with_luck(bots, players, games, rules):
    contest, numbers = Contest(rules, to_seats(bots, players)), range(games)
    played = contest.play(1, numbers, core.Flag(), log=True)
    return played._replace(luck=luck_of(sp.StrongBot(), contest, 1, numbers, played))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "players"), [("heuristic", 2), (["heuristic", "greedy", "heuristic"], 3)]
)
def test_luck_averages_zero_whoever_plays(bots, players):
    luck = played_with_luck(bots, players, 2000, SHORT).luck
    assert (luck.sum(axis=1) == 0).all()
    assert (luck.std(axis=0) > 0.6).all()
    assert (abs(luck.mean(axis=0)) < 3 * luck.std(axis=0) / len(luck) ** 0.5).all()


@pytest.mark.parametrize("seed", range(8))
def test_any_rules(seed):
    played = played_with_luck("heuristic:noise=0.3", 2 + seed % 3, 5, random_rules(seed))
    assert (played.wins().sum(axis=1) == core.whole_win(played.results.shape[1])).all()


@pytest.mark.slow
@pytest.mark.parametrize("bots", ["heuristic", ["heuristic", "random"]])
def test_intervals_cover(bots):
    """Also where one bot nearly always wins, so that Wilson's interval would not."""
    truth = sp.simulate(200_000, bots=bots, rules=SHORT, seed=2).seats.win[::2].mean()
    wins = played_with_luck(bots, 2, 9000, SHORT).wins()[:, 0].reshape(300, -1) / core.whole_win(2)
    bounds = [Estimate(row.mean(), row.var(ddof=1), len(row), True).share_bounds() for row in wins]
    assert np.mean([low <= truth <= high for low, high in bounds]) >= 0.925


@pytest.mark.slow
def test_each_study_narrows_its_intervals_and_keeps_its_answer():
    def studies(**options):
        options |= {"games": 500, "seed": 1}
        variant = {"head start": sp.Rules(handicaps={0: sp.Handicap(points=1)})}
        seats = sp.first_player_advantage(2, bot="strong", **options)
        match = sp.tournament(["strong", "expert:budget=1"], **options)
        duel = match.details["head_to_head"].iloc[0]
        change = sp.compare(variant, bot="strong", **options).table.iloc[0]
        rates = match.table.set_index("bot").win_rate
        assert duel.above == pytest.approx(rates[duel.bot])
        assert ("luck" in seats.verdict) == ("adjust_luck" in options)
        return [seats.table.iloc[0], match.table.set_index("bot").loc["strong"], duel, change]

    for plain, adjusted in zip(studies(), studies(adjust_luck=True), strict=True):
        assert adjusted.high - adjusted.low < 0.95 * (plain.high - plain.low)
        assert plain.low < (adjusted.low + adjusted.high) / 2 < plain.high


def test_it_is_the_same_on_any_workers_and_is_stored_apart(tmp_path):
    options = {"bot": buyer, "games": 12, "rules": SHORT, "seed": 1}
    plain = sp.first_player_advantage(2, out=tmp_path, **options).table
    adjusted = sp.first_player_advantage(2, adjust_luck=True, out=tmp_path, **options).table
    with ThreadPoolExecutor(3) as pool:
        again = sp.first_player_advantage(2, adjust_luck=True, executor=pool, **options).table
    assert adjusted.equals(again)
    assert not adjusted.equals(plain)
