"""Searching rules, head starts and prices for stated goals."""

import math
from concurrent.futures import Executor

import matplotlib.pyplot as plt
import numpy as np
import pytest

import splendor as sp
from splendor.cli import main
from splendor.studies.confirmation import confirm
from splendor.studies.goals import Bench, Goal
from splendor.studies.lab import Lab
from splendor.studies.surrogate import Surrogate

QUICK = {"bot": "heuristic", "seed": 1, "games": 4000}
TARGETS = {"target_points": range(9, 19)}


class NoGames(Executor):
    def submit(self, *arguments, **options):
        pytest.fail("the study played a game")


def rounds(rules, players=2):
    run = sp.simulate(4000, players=players, bots="heuristic", rules=rules, seed=9)
    return run.games.rounds.mean()


@pytest.fixture(scope="module")
def study():
    vary = TARGETS | {"gold": [3, 4, 5], "tie_break": True}
    return sp.tune(vary, {"rounds": (21, 24), "comebacks": (0.1, None)}, **QUICK)


def test_it_finds_the_smallest_change_that_meets_the_goals(study):
    assert rounds(sp.Rules(target_points=12)) < 24 < rounds(sp.Rules(target_points=13))
    assert study.found == {2: sp.Rules(target_points=12)}
    assert "meet every goal is: target_points=12." in study.verdict
    best = study.table.query("candidate == 1").set_index("goal")
    assert (list(best.index), best.met.all()) == (["rounds", "comebacks"], True)
    assert 21 <= best.low["rounds"] < rounds(study.found[2]) < best.high["rounds"] <= 24
    unchanged = study.table.query("change == 'your rules as they are' and goal == 'rounds'")
    assert list(unchanged.verdict) == ["missed"]


def test_poor_designs_get_few_games_and_most_get_none(study):
    tried = study.details["tried"].query("goal == 'rounds'")
    assert len(tried) < 150 / 5
    assert tried[tried.value > 26].games.max() <= 250
    assert study.details["games"].games[0] == tried.games.sum()


def test_it_prints_draws_and_is_saved(study, tmp_path):
    study.save(tmp_path / "study.json")
    loaded = sp.Study.load(tmp_path / "study.json")
    assert (str(loaded), loaded.found) == (str(study), study.found)
    ax = loaded.plot(metric="comebacks")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("rounds, 2 players", "comebacks, 2 players")
    assert len(ax.lines[0].get_xdata()) == study.details["tried"].design.max()
    plt.close("all")


def test_rules_that_already_meet_the_goals_are_left_alone():
    study = sp.tune(TARGETS | {"gems": [3, 4, 5]}, {"rounds": (20, 30)}, **QUICK)
    assert (study.found, "need no change" in study.verdict) == ({2: sp.Rules()}, True)


def test_head_starts_go_on_top_of_the_rules_own():
    uneven = sp.Rules(target_points=8, handicaps={0: sp.Handicap(points=3)})
    study = sp.tune({"handicaps": True}, {"seat_gap": (0, 0.1)}, rules=uneven, **QUICK)
    assert study.found[2].handicaps[0].points >= 3
    again = sp.first_player_advantage(2, rules=study.found[2], **QUICK | {"seed": 2})
    assert np.ptp(again.table.win_rate) < 0.12


def test_a_gap_may_be_wanted_to_be_large():
    study = sp.tune({"handicaps": True}, {"seat_gap": (0.3, 0.6)}, **QUICK)
    again = sp.first_player_advantage(2, rules=study.found[2], **QUICK | {"seed": 2})
    assert 0.28 < np.ptp(again.table.win_rate) < 0.62


def test_one_set_of_rules_serves_every_number_of_players():
    want = {"rounds": {2: (21, 26), 4: (18, 21)}, "third_seat_win_rate": (0.1, 0.4)}
    study = sp.tune(TARGETS, want, players=(2, 4), **QUICK)
    assert study.found[2] == study.found[4] == sp.Rules(target_points=11)
    assert rounds(study.found[4], 4) < 21 < rounds(sp.Rules(target_points=12), 4)
    assert set(study.table.query("goal == 'third_seat_win_rate'").players) == {4}


def test_goals_that_conflict_are_named_and_one_that_does_not_is_left_out():
    want = {"rounds": (20, 24), "shared_wins": (0, 0.2), "nobles": (0.9, None)}
    study = sp.tune(TARGETS, want, **QUICK)
    assert (study.found, list(study.details["conflicts"].goal)) == ({}, ["rounds", "nobles"])
    assert "These goals conflict: rounds (20 to 24) and nobles (0.9 or more)" in study.verdict
    for given_up, candidate in study.details["conflicts"][["goal", "candidate"]].to_numpy():
        rows = study.table[study.table.candidate == candidate]
        assert list(rows.goal[~rows.met]) == [given_up]


def test_a_goal_that_is_out_of_reach_is_named_with_the_nearest_design():
    study = sp.tune(TARGETS, {"rounds": (5, 10), "shared_wins": (0, 0.2)}, **QUICK)
    assert (study.found, study.table.change[0]) == ({}, "target_points=9")
    assert "The goal rounds (5 to 10) is out of reach even on its own" in study.verdict


def test_a_goal_that_is_not_clearly_missed_is_not_said_to_be_out_of_reach():
    study = sp.tune({"target_points": [9, 10]}, {"rounds": (5, 19.5)}, **QUICK | {"games": 400})
    assert study.table.verdict[0] == "unclear"
    assert "may be out of reach even on its own. These games are too few" in study.verdict


def test_too_few_games_claim_nothing_and_blame_no_goal():
    study = sp.tune({"gold": [4, 5]}, {"seat_gap": (0, 0.15)}, **QUICK | {"games": 200})
    assert (study.found, len(study.details["conflicts"])) == ({}, 0)
    assert "Give more games" in study.verdict


def test_games_that_never_end_do_not_pass_as_fair():
    study = sp.tune({"gems": [0, 4]}, {"seat_gap": (0, 0.01)}, rules=sp.Rules(gold=0), **QUICK)
    assert not study.found
    stalled = sp.tune({"gems": [0]}, {"seat_gap": (0, 0.5)}, rules=sp.Rules(gold=0), **QUICK)
    assert (stalled.found, stalled.verdict[:25]) == ({}, "Warning: no game finished")


@pytest.mark.slow
def test_rules_on_the_edge_of_a_goal_are_hardly_ever_confirmed():
    """A tiny target makes each look cheap."""
    rules, bot = sp.Rules(target_points=1), sp.GreedyBot()
    truth = sp.simulate(200_000, bots=bot, rules=rules, seed=0).games.rounds.mean()
    ends = {"edge": (truth, 100), "inside": (truth - 0.3, 100)}
    with Lab("test", [bot], rules, 1, 1, False, None, None) as lab:
        passed = {
            name: sum(confirm(bench, rules, 4000, bench.goals).passes for _ in range(30))
            for name, wanted in ends.items()
            for bench in [Bench(lab, bot, [Goal("rounds", 2, *wanted)], {})]
        }
    assert (passed["edge"] <= 1, passed["inside"]) == (True, 30)


def test_a_metric_of_ones_own_is_a_goal():
    metrics = {"Long games": lambda run: run.games.rounds > 26}
    want = {"Long games": (0, 0.03)}
    study = sp.tune(TARGETS, want, metrics=metrics, **QUICK | {"games": 2000})
    run = sp.simulate(2000, bots="heuristic", rules=study.found[2], seed=2)
    assert (run.games.rounds > 26).mean() < 0.03
    assert study.found[2].target_points in (10, 11)


def test_a_metric_may_go_by_seat_or_have_gaps():
    metrics = {
        "cards": lambda run: run.seats.cards,
        "long": lambda run: run.games.rounds.where(run.games.rounds > 27),
    }
    want = {"cards": (1, 99), "second_seat_cards": (1, 99), "long": (1, 99)}
    table = sp.tune({"gold": [5]}, want, metrics=metrics, **QUICK | {"games": 2000}).table
    run = sp.simulate(4000, bots="heuristic", seed=2)
    truths = [run.seats.cards.mean(), run.seats.cards[1::2].mean(), metrics["long"](run).mean()]
    assert list((table.low < truths) & (truths < table.high)) == [True] * 3


def test_a_plan_is_a_goal():
    study = sp.tune({"target_points": [7, 15]}, {"engine plan": (0, 0.2)}, games=400, seed=1)
    assert study.found == {2: sp.Rules(target_points=7)}
    plans = sp.strategies(["engine", "rush"], rules=study.found[2], games=400, seed=2)
    assert plans.table.query("plan == 'engine' and opponent == 'free play'").win_rate.item() < 0.2


def test_contradictory_designs_are_skipped():
    rules = sp.Rules(handicaps={0: sp.Handicap(tokens="gold gold")})
    vary = {"gold": [0, 1, 2, 3], "reserve_limit": [1, 2]}
    study = sp.tune(vary, {"rounds": (1, 99)}, rules=rules, **QUICK)
    assert (study.found[2].gold, study.found[2].reserve_limit) == (3, 2)
    with pytest.raises(sp.InvalidValueError, match="the handicaps take 2 gold"):
        sp.tune({"gold": [0, 1]}, {"rounds": (1, 99)}, rules=rules, executor=NoGames(), **QUICK)


def test_another_game_is_tuned():
    vary, duel = {"target_crowns": [6, 10], "handicaps": True}, sp.preset("duel")
    study = sp.tune(vary, {"crown_wins": (0.5, 1)}, rules=duel, **QUICK | {"bot": "greedy"})
    assert study.found[2].target_crowns == 6


def test_named_prices_move_in_all_colours_alike():
    options = QUICK | {"games": 20_000}
    study = sp.tune({"prices": [7, 45]}, {"rounds": (1, 25.9)}, keep=[51], **options)
    changed = sorted(set(study.found[2].cards) - set(sp.Rules().cards))
    assert (
        [card.id for card in changed] == list(study.details["prices"].card) == [7, 15, 23, 31, 39]
    )
    assert len({sum(card.cost) for card in changed}) == 1


def test_a_stopped_search_goes_on_and_any_workers_give_the_same(study, tmp_path, monkeypatch):
    def call(**options):
        vary = TARGETS | {"gold": [3, 4, 5], "tie_break": True}
        want = {"rounds": (21, 24), "comebacks": (0.1, None)}
        return sp.tune(vary, want, out=tmp_path, **QUICK | options)

    def stop(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("splendor.studies.tune.confirm", stop)
        with pytest.raises(KeyboardInterrupt):
            call(workers=3)
    assert str(call(workers=1)) == str(call(executor=NoGames(), seed=None)) == str(study)


def test_the_surrogate_finds_which_settings_matter_and_how_sure_it_is():
    rng = np.random.default_rng(1)
    features = rng.integers(-1, 2, (260, 6)).astype(float)
    truth = 3 * features[:, 0] - features[:, 1] + 0.5 * features[:, 0] * features[:, 1]
    surrogate = Surrogate(np.arange(6))
    surrogate.fit(features[:60], truth[:60] + rng.normal(0, 0.1, 60), np.full(60, 0.01), 4)
    means, variances = surrogate.predict(features[60:], np.full(60, -1))
    assert math.sqrt(np.mean((means - truth[60:]) ** 2)) < 0.1
    assert np.mean(np.abs(means - truth[60:]) < 2 * np.sqrt(variances)) > 0.9
    assert np.sqrt(variances).mean() < 0.15


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"vary": {"target_pionts": [12]}}, "did you mean 'target_points'"),
        ({"vary": {"preset": ["duel"]}}, "unknown rule 'preset'"),
        ({"vary": {"pearls": [1]}}, "means nothing in the game"),
        ({"vary": {"gold": range(5, 3)}}, "gold is empty"),
        ({"vary": {"gold": [3, 99]}}, "from 0 to 40, not 99"),
        ({"vary": {"max_rounds": range(1, 10**9)}}, "at most 200 values"),
        ({"vary": {"gold": [3], "Gold": [4]}}, "twice"),
        ({"vary": {"prices": [90]}}, "the id 90"),
        ({"vary": {"prices": [7]}, "keep": 15}, "every card in prices is kept"),
        ({"vary": {"prices": False}}, "must allow 1 to"),
        ({"vary": {}}, "vary must be a mapping"),
        ({"want": None}, "want must be a mapping"),
        ({"want": {"round": (22, 24)}}, "did you mean 'rounds'"),
        ({"want": {"third_seat_win_rate": (0, 1)}}, "unknown goal"),
        ({"want": {"rounds": (24, 22)}}, "has nothing in it"),
        ({"want": {"rounds": range(24, 24)}}, "has nothing in it"),
        ({"want": {"rounds": (23, 23)}}, "needs some room"),
        ({"want": {"rounds": 23}}, "the least and the most"),
        ({"want": {"rounds": {}}}, "the least and the most"),
        ({"want": {"rounds": (math.nan, 3)}}, "must be a number"),
        ({"want": {"rounds": {3: (22, 24)}}}, "for 3 players, who do not play"),
        ({"want": {"comebacks": (30, 40)}}, "a fraction from 0 to 1"),
        ({"want": {"engine_plan": (0.3, 1)}}, "only strong and expert"),
        ({"metrics": {"seat_gap": len}}, "rename your metric"),
        ({"keep": [90]}, "keep has the id 90"),
        ({"budget": 0}, "budget must be"),
    ],
)
def test_a_mistake_is_refused_before_any_game(options, cause, tmp_path):
    call = {"vary": TARGETS, "want": {"rounds": (22, 24)}} | options
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.tune(out=tmp_path / "work", executor=NoGames(), **call | QUICK)
    assert not list(tmp_path.iterdir())


def test_the_command_writes_the_rules_that_it_finds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    line = "tune target_points=9..13,15 gold --bot heuristic --games 4000 --seed 1 --found a.toml"
    assert main([*line.split(), "--want", "rounds@2=21..24", "comebacks=10..90%"]) == 0
    assert sp.Rules.load("a.toml") == sp.Rules(target_points=12)
    assert "10% to 90%" in capsys.readouterr().out
    assert main([*line.replace("a.toml", "b.toml").split(), "--want", "rounds=..5"]) == 0
    assert "Nothing was found for b.toml" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["a.toml"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gold=3,4", "and then the goals"),
        ("gold=5..3 --want rounds=1..9", "gold=5..3 is empty"),
        ("gold= --want rounds=1..9", "gold is empty"),
        ("gold gold=3 --want rounds=1..9", "appears 2 times"),
        ("gold --want rounds=22", "GOAL=LEAST..MOST"),
        ("gold --want rounds=1..9 rounds@2=1..9", "not both"),
        ("gold --want rounds=1..9 --metric margin", "unknown goal to plot"),
        ("gold --want rounds=1..9 --found a.csv", "must end in .toml"),
    ],
)
def test_the_command_refuses_a_mistake(line, cause, capsys):
    assert (main(["tune", *line.split()]), cause in capsys.readouterr().err) == (2, True)
