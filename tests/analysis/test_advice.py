"""What `analyse` gives when it is told nothing but the position."""

import itertools
import json
import pickle
import tomllib

import numpy as np
import pytest
from helpers import card, lopsided_rules, midgame, play, staged

import splendor as sp
from splendor.analysis import analyse
from splendor.cli import main

COLUMNS = ["move", "win_rate", "low", "high", "behind", "behind_low", "behind_high", "playouts"]
COLUMNS += ["why"]


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    stages = analyse._STAGES
    monkeypatch.setattr(
        "splendor.analysis.analyse._STAGES", [s._replace(effort=s.effort / 10) for s in stages]
    )


def test_the_expert_ranks_every_move_from_what_the_mover_knows():
    game = midgame(2, 4, 20)
    table = sp.analyse(game, seed=1, workers=1)
    assert list(table.columns) == COLUMNS
    assert sorted(table["move"]) == sorted(map(str, game.legal_moves()))
    assert table["win_rate"].is_monotonic_decreasing
    assert (table["low"] <= table["win_rate"]).all()
    assert (table["win_rate"] <= table["high"]).all()
    assert table["playouts"][0] > table["playouts"].iloc[-1]
    assert table.attrs["bots"] == ("expert", "expert")
    twin = sp.analyse(game.view(game.seat).sample(9), seed=1, workers=2)
    assert table.equals(twin)
    assert twin.attrs == table.attrs
    slow = sp.analyse(game, bot="expert:budget=400", playouts=8, seed=2)
    assert slow.set_index("move").loc[table["move"][0], "behind"] < 0.02


def test_the_plan_names_the_card_that_the_best_move_works_towards():
    dear = [card(at, 0, "black", black=9) for at in range(2, 8)]
    game = staged(
        [card(1, 15, "red", white=2, blue=1), *dear],
        moves=["take white blue red", "take green red black"],
    )
    with pytest.warns(sp.UntrainedRulesWarning):
        table = analyse.with_plan(game.view(0), sp.analyse(game, bot="expert:budget=40", seed=1))
    assert table.attrs["plan"][0] == 1
    assert "card 1 (tier 1 red, 15 points)" in table.attrs["plan_text"]
    assert str(table).endswith(table.attrs["plan_text"])
    assert "15 points" in table._repr_html_()
    assert pickle.loads(pickle.dumps(table)).equals(table)


def test_more_effort_never_changes_the_judge():
    game = midgame(2, 4, 20)
    few, many = (sp.analyse(game, playouts=count, seed=1) for count in (4, 40))
    assert few.attrs["bots"] == many.attrs["bots"] == ("expert", "expert")
    assert (few["playouts"][0], many["playouts"][0]) == (4, 40)
    assert many["high"][0] - many["low"][0] < few["high"][0] - few["low"][0]


# A game whose last turns are forced.
FORCED = """
take blue green red, take blue green red, take blue green red, take blue green red, buy 33, take
white green red, take white green black, reserve 29, reserve 15, buy 10, take blue red black, buy
18, buy 25, take white red black, take white blue red, take white green red, buy 12, buy 26, take
white green black, take white green black, buy 17, buy 2, buy 5, buy 30, take blue green red, take
white green black, buy 15, buy 29, reserve 63, buy 42, buy 38, buy 53, buy 19, buy 22, buy 7, take
white blue black, buy 9, buy 14, take white green red, reserve 80, buy 64, buy 13, reserve 89, take
black black, take white red black, take white red black, buy 72, buy 82, reserve 87, take white blue
black, take white green black, reserve deck 2, take white green black, buy 80
"""


def before_the_end(decisions):
    return play(sp.Game(2, seed=3), *" ".join(FORCED.split()).split(", ")[:-decisions])


@pytest.mark.parametrize(
    "how", [{}, {"playouts": 4}, {"bot": "random", "playouts": 9}, {"bot": "expert:budget=1"}]
)
def test_a_forced_result_is_exact_whoever_judges(how):
    table = sp.analyse(before_the_end(4), seed=1, **how)
    assert not table[["win_rate", "low", "high"]].to_numpy().any()
    best = sp.analyse(before_the_end(3), seed=1, **how).iloc[0]
    assert (best["win_rate"], best["low"]) == (1, 1)


def test_chances_and_reviews_know_a_forced_result_too():
    game = before_the_end(4)
    assert sp.win_chances(game, bot="expert:budget=1", seed=1)[game.seat] == 0
    ending = sp.position(game.view(game.seat).to_toml()).sample(1).playout("strong", seed=1)
    assert sp.review(ending, bot="expert:budget=1", seed=1).table["chance"][0] == 0


def test_a_loss_that_hangs_on_a_hidden_card_is_not_called_forced():
    dear = [card(at, 0, "black", black=9) for at in range(1, 12)]
    game = staged([*dear, card(20, 15)], max_rounds=1)
    with pytest.warns(sp.UntrainedRulesWarning):
        table = sp.analyse(game, bot="expert:budget=20", playouts=64, seed=1).set_index("move")
    assert 0 < table["win_rate"]["reserve 1"] < table["win_rate"]["take white blue red"]


@pytest.mark.parametrize("is_typed", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_intervals_cover_what_other_seeds_give(is_typed):
    """In a typed position, each guess has its own idea of the cards that were bought."""
    view = midgame(2, 4, 30).view(0)
    if is_typed:
        typed = tomllib.loads(view.to_toml())
        for seat, player in zip(typed["players"], view.players, strict=True):
            del seat["cards"]
            seat |= {"bonuses": str(player.bonuses), "points": player.points}
        view = sp.position(typed)
    tables = [sp.analyse(view, playouts=16, seed=seed).set_index("move") for seed in range(4)]
    covered = [
        other["win_rate"][one.index].between(one["low"], one["high"]).mean()
        for one, other in itertools.permutations(tables, 2)
    ]
    assert np.mean(covered) > 0.9


def test_the_default_expert_refuses_rules_that_its_network_plays_badly():
    game = sp.Game(2, seed=1, rules=lopsided_rules())
    game.play("take white blue red")
    for judge in (sp.analyse, sp.win_chances, sp.review):
        with pytest.raises(sp.InvalidValueError, match=r"(?s)needs a network.*splendor train"):
            judge(game)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["base", "marvel", "duel"])
def test_the_command_and_the_functions_take_a_file(name, tmp_path, capsys):
    view, path = sp.Game(2, seed=1, rules=sp.preset(name)).view(0), tmp_path / "table.toml"
    path.write_text(view.to_toml())
    assert sp.win_chances(path, seed=1) == sp.win_chances(view, seed=1)
    assert main(["analyse", str(path), "--seed", "1", "--format", "json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["move"] for row in printed["table"]] == list(sp.analyse(view, seed=1)["move"])
    assert main(["analyse", str(path), "--bot", "greedy", "--playouts", "5"]) == 0
    assert "the plan" in capsys.readouterr().out


def threatened():
    """The 2nd player lacks one gem for a card that wins, and only gold is left to take."""
    dear = [card(at, 0, "black", black=9) for at in range(1, 4)]
    cards = [*dear, card(71, 15, tier=3, red=1), card(72, 0, tier=3, black=9)]
    rules = {"gems": 0, "gold": 5, "max_rounds": 9}
    only_71 = sp.Restriction(cards=[1, 2, 3, 72], no_blind_reserve=True)
    ban = {0: sp.Restriction(cards=71, rounds=(2, 9)), 1: only_71}
    return staged(cards, restrictions=ban, **rules)


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
def test_advice_names_the_threat_and_the_line_after_each_move():
    table = sp.analyse(threatened(), bot="expert:budget=50", playouts=4, seed=1)
    why = table.set_index("move")["why"]
    assert why["reserve 1"] == "after this, the 2nd player reserves card 71, buys it and wins"
    assert "71" not in why["reserve 71"]
    assert table.attrs["threats"] == [
        "The 2nd player threatens to reserve card 71 (tier 3 white, 15 points), buy it and win."
    ]
    assert sp.analyse(sp.Game(2, seed=1), bot="greedy", playouts=24, seed=1).attrs["threats"] == []


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
def test_a_review_names_them_too():
    game = play(threatened(), "reserve 1", "reserve 71", "reserve 2", "buy 71")
    review = sp.review(game, bot="expert:budget=400", seed=1)
    point = review.details["turning_points"].iloc[0]
    assert (point["move"], point["best"]) == ("reserve 1", "reserve 71")
    assert point["why"] == review.table["why"][0]
    assert "threatens to reserve card 71" in review.verdict
    assert "After 'reserve 1', the 2nd player reserves card 71, buys it and wins." in review.verdict
