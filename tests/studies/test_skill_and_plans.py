"""Skill against luck, and plans against each other."""

import numpy as np
import pytest

import splendor as sp
from splendor.studies.plans import held_to
from splendor.studies.strategies import equilibrium

SHORT = sp.Rules(target_points=8)


def test_the_ladder_is_a_tournament_against_the_bot_below():
    options = {"players": 3, "games": 60, "rules": SHORT, "seed": 1}
    table = sp.skill_and_luck(ladder=["random", "greedy", "heuristic"], **options).table
    match = sp.tournament(["heuristic"], field="greedy", **options).table.set_index("bot")
    assert list(table.metric) == [*["better_win_rate"] * 2, "luck_share", "luckiest_win_rate"]
    assert table.value[1] == pytest.approx(match.win_rate["heuristic"])


def test_a_sprint_rewards_skill_less():
    ladder = ["heuristic:noise=0.3", "heuristic"]
    study = sp.skill_and_luck(
        {"sprint": sp.Rules(target_points=5)}, ladder=ladder, games=400, seed=1
    )
    base, sprint = (rows.set_index("metric") for _, rows in study.table.groupby("variant"))
    assert '"sprint" rewards skill less' in study.verdict
    gain = (sprint.value - base.value)["better_win_rate"]
    assert sprint.difference.dropna().to_dict() == {"better_win_rate": pytest.approx(gain)}
    assert 0.15 < base.value["luck_share"] < 0.5
    assert base.low_adjusted["luckiest_win_rate"] > 0.6


@pytest.mark.parametrize(
    ("payoffs", "mix"),
    [
        ([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], [0.25, 0.5, 0.25]),
        ([[0, 1, 1], [-1, 0, 5], [-1, -5, 0]], [1, 0, 0]),
        ([[0, 3], [1, 2]], [0.5, 0.5]),  # hawk and dove
    ],
)
def test_the_equilibrium_of_known_games(payoffs, mix):
    assert list(equilibrium(np.array(payoffs, float))) == pytest.approx(mix)


def purchases_of(plan):
    bot = sp.StrongBot() if plan is None else held_to(sp.StrongBot(), plan)
    run = sp.simulate(40, bots=[bot, "strong"], seed=1, tables="purchases")
    own = run.purchases.query("seat == 0 and round < 20")  # later, it may buy to win or to block
    return own.assign(number=own.groupby("game").cumcount())


def fourth_colours(bought):
    is_new = ~bought.duplicated(["game", "bonus"])
    return is_new & (is_new.groupby(bought.game).cumsum() > 3) & (bought.points == 0)


@pytest.mark.parametrize(
    ("plan", "breaks_it"),
    [
        ("engine", lambda bought: (bought.number < 7) & (bought.tier > 1)),
        ("rush", lambda bought: (bought.number >= 3) & (bought.points == 0)),
        ("few colours", fourth_colours),
    ],
)
def test_a_bot_keeps_to_its_plan(plan, breaks_it):
    assert (breaks_it(purchases_of(plan)).sum(), breaks_it(purchases_of(None)).any()) == (0, True)


def test_each_plan_meets_each_other_and_loses_to_free_play():
    study = sp.strategies(games=100, seed=1)
    matrix = study.details["matrix"].set_index("plan").drop(columns="players")
    square = matrix.to_numpy()[:, :5]
    assert list(matrix.index) == ["engine", "rush", "nobles", "few colours", "hoarding"]
    assert square + square.T == pytest.approx(np.ones((5, 5)))
    assert matrix["against free play"].mean() < 0.45
    shares = study.details["equilibrium"].share.to_numpy()
    assert (shares.sum(), (square @ shares).max()) == pytest.approx((1, 0.5))


@pytest.mark.parametrize("players", [2, 3])
def test_a_plan_that_beats_all_is_named(players):
    plans = {
        "no cheap cards": sp.Restriction(tiers=1),
        "no blind reserves": sp.Restriction(no_blind_reserve=True),
        "few cards": sp.Restriction(colours=["red", "blue", "green"]),
    }
    study = sp.strategies(plans, players=players, bot="heuristic", games=300, seed=1)
    assert 'one plan dominates: "no blind reserves"' in study.verdict
    assert list(study.details["equilibrium"].share) == pytest.approx([0, 1, 0])
    twins = dict.fromkeys("ab", sp.Restriction(no_nobles=True))
    assert "no plan" in sp.strategies(twins, bot="greedy", games=20, seed=1).verdict


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sp.strategies(["rush"]), "2 to 8 different plans"),
        (lambda: sp.strategies(["rush", "engin"]), "did you mean 'engine'"),
        (lambda: sp.strategies({"a": 1, "b": 2}), "must be a Restriction"),
        (lambda: sp.strategies(bot="heuristic"), "only strong and expert"),
        (lambda: sp.skill_and_luck(ladder=["greedy"]), "at least two bots"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        call()
