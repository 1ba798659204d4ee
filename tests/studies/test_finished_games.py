"""Length, margin and the like are those of the games that finished."""

import numpy as np
import pytest

import splendor as sp

NO_RESERVING = sp.Rules(reserve_limit=0)


def finished(rules, count, **options):
    games = sp.simulate(count, rules=rules, **options).games
    return games[games.ending == "target"]


def test_stalled_games_do_not_make_a_longer_game_look_shorter():
    study = sp.compare({"x": NO_RESERVING}, players=4, bot="heuristic", games=3000, seed=1)
    options = {"players": 4, "bots": "heuristic", "seed": 1}
    base, variant = (finished(rules, 3000, **options) for rules in (None, NO_RESERVING))
    assert sp.simulate(3000, rules=NO_RESERVING, **options).games.rounds.mean() < base.rounds.mean()
    table = study.table.set_index("metric")
    for name in ("rounds", "margin"):
        assert (table.base[name], table.value[name]) == pytest.approx(
            (base[name].mean(), variant[name].mean())
        )
    assert "raises the length of a game" in study.verdict
    for side, column in ((base, "base"), (variant, "value")):
        assert table[column]["unfinished"] == pytest.approx(1 - len(side) / 3000)
    assert f"{3000 - len(variant)} of 3,000 games ended without" in study.verdict
    assert f"and {3000 - len(base)} under the base rules" in study.verdict
    seats = sp.first_player_advantage(4, bot="heuristic", games=3000, rules=NO_RESERVING, seed=1)
    assert seats.table.rounds[0] == pytest.approx(variant.rounds.mean())


def test_the_interval_of_a_change_in_length_is_as_wide_as_the_seeds_differ():
    base = sp.Rules(target_points=5, max_rounds=19)
    variants = {"x": base.replace(target_points=6)}
    rows = [
        sp.compare(variants, bot="greedy", games=400, rules=base, seed=seed, workers=1)
        .table.set_index("metric")
        .loc[["rounds", "unfinished"]]
        for seed in range(60)
    ]
    assert all(0.03 < one.base["unfinished"] < one.value["unfinished"] for one in rows)
    changes, lows, highs = np.array(
        [one.loc["rounds", ["difference", "low", "high"]] for one in rows], float
    ).T
    assert np.mean(highs - lows) / 2 == pytest.approx(1.96 * changes.std(ddof=1), rel=0.25)
    assert np.mean((lows < changes.mean()) & (changes.mean() < highs)) >= 0.88


def test_a_side_that_never_finishes_has_no_length_and_still_draws():
    study = sp.compare({"x": sp.Rules(max_rounds=3)}, bot="greedy", games=20, seed=1)
    rounds = study.table.set_index("metric").loc["rounds"]
    assert (rounds.base > 20, np.isnan(rounds.value), np.isnan(rounds.difference)) == (True,) * 3
    assert "nan" not in str(study)
    study.plot(metric="rounds").figure.canvas.draw()
