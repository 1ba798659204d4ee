import dataclasses
import pickle

import pytest

import splendor as sp
from splendor.cli import main

ALL_FOUR = "cities+trading-posts+orient+strongholds"
DOUBLE = {"tier": 1, "kind": "double", "bonus": "white"}


def test_base_is_the_official_game():
    assert sp.preset("base") == sp.Rules() != sp.preset("extra-nobles")
    assert [tile.id for tile in sp.preset("extra-nobles").noble_tiles][-3:] == [9, 101, 102]


def test_modules_join_in_any_order_and_spelling():
    rules = sp.preset(" Orient + STRONGHOLDS+trading_posts+cities+orient")
    assert rules == sp.preset(ALL_FOUR)
    assert repr(rules.replace(gold=4)) == f"Rules(preset='{ALL_FOUR}', gold=4)"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cities+extra-nobles", "extra-nobles cannot be joined with cities"),
        ("cities+cities-2017", "cities-2017 cannot be joined with cities"),
        ("orient-2017+cities", "orient-2017 cannot be joined with cities"),
        ("marvel+orient", "marvel cannot be joined with orient"),
        ("duel+marvel", "marvel cannot be joined with duel"),
        ("counterfeiters", r"write duel\+counterfeiters"),
        ("citys", "did you mean 'cities'"),
        ("", "unknown preset"),
        (3, "a preset is a name"),
    ],
)
def test_a_mix_that_makes_no_sense_is_refused_by_name(name, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.preset(name)


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("duel", {"take_two_stack": 4}, "take_two_stack means nothing in the game 'duel'"),
        ("duel", {"noble_tiles": []}, "noble_tiles means nothing"),
        ("duel", {"glass": 3}, "glass means nothing"),
        ("cities", {"target_points": 21}, "target_points means nothing"),
        ("base", {"target_crowns": 8}, "target_crowns means nothing in the game 'base'"),
        ("base", {"handicaps": {1: {"privileges": 1}}}, "handicap's privileges means nothing"),
        ("duel", {"restrictions": {0: {"no_take_two": True}}}, "no_take_two means nothing"),
        ("orient", {"restrictions": {0: {"no_conquest": True}}}, "no_conquest means nothing"),
        ("cities", {"restrictions": {0: {"cities": 14}}}, "city 14 is not among the cities"),
        ("duel", {"handicaps": {0: {"privileges": 3}}}, "give out 4 privileges"),
        ("duel", {"handicaps": {0: {"crowns": 10}}}, "below target_crowns, 10"),
        ("duel", {"handicaps": {2: {"points": 1}}}, "'duel' has no seat 2"),
        ("marvel", {"noble_count": 5}, "only 4 noble tiles"),
        ("cities", {"city_tiles": {"remove": range(10)}}, "only 2 city tiles"),
        ("orient", {"orient_cards": [DOUBLE] * 120}, "258 white bonuses, and the limit is 255"),
        ("orient", {"market_width": 6, "orient_width": 3}, "may come to 8 at the most"),
    ],
)
def test_a_rule_that_does_not_fit_the_game_is_refused_by_name(name, changes, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.preset(name).replace(**changes)


@pytest.mark.parametrize(
    ("name", "rule", "value"),
    [
        ("duel", "end_after_rounds", 20),
        ("marvel", "gems", {5: 8}),
        ("base", "pearls", 2),
        ("base", "royals", ()),
        ("cities", "target_points", 15),
        ("duel", "short_takes", True),
        ("duel", "short_takes", False),
        ("duel", "noble_count", None),
        ("duel", "gems", {3: 6}),
    ],
)
def test_another_games_rule_is_refused_however_it_is_given(name, rule, value):
    for make in (
        lambda **change: sp.Rules(preset=name, **change),
        sp.preset(name).replace,
        lambda **change: dataclasses.replace(sp.preset(name), **change),
        lambda **change: sp.position({"preset": name, "rules": change}),
    ):
        with pytest.raises(sp.InvalidValueError, match=f"{rule} .*means nothing in .* '{name}'"):
            make(**{rule: value})


def test_duel_takes_two_players():
    with pytest.raises(sp.InvalidValueError, match="players must be 2 in the game 'duel', not 3"):
        sp.Game(3, rules=sp.preset("duel"))


def test_a_preset_sets_the_defaults_and_keeps_house_rules():
    marvel = sp.Rules(gold=4).replace(preset="marvel")
    assert (marvel.gold, marvel.target_points, marvel.cards[0].name) == (4, 16, "Baron Zemo")
    first, current = sp.preset("orient-2017"), sp.preset("orient")
    assert (first.double_card_counts, first.copy_of_double) == (2, 1)
    assert (current.double_card_counts, current.copy_of_double) == (1, 2)


@pytest.mark.parametrize("name", [*sp.presets(), ALL_FOUR])
def test_a_preset_is_exported_saved_and_pickled_whole(name, tmp_path):
    assert main(["export", str(tmp_path), "--preset", name]) == 0
    assert sp.Rules.load(tmp_path / "rules.toml") == sp.preset(name)
    rules = dataclasses.replace(sp.preset(name), gold=2).replace(cards={"remove": 3})
    rules.save(tmp_path / "mine.toml")
    assert sp.Rules.load(tmp_path / "mine.toml") == rules == pickle.loads(pickle.dumps(rules))
    assert rules.preset == name


def test_a_rule_file_for_another_game_is_refused(tmp_path, capsys):
    sp.preset("duel").save(tmp_path / "duel.toml")
    assert main(["simulate", "--preset", "marvel", "--rules", str(tmp_path / "duel.toml")]) == 2
    assert "is for the game 'duel', and not for 'marvel'" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "last"), [("cities", "cards"), ("duel", "royals")])
def test_a_run_prints_the_columns_that_its_game_has(name, last, capsys):
    assert main(["simulate", "--preset", name, "--bot", "greedy", "--games", "4"]) == 0
    header = next(line for line in capsys.readouterr().out.splitlines() if "win rate" in line)
    assert header.split()[-1] == last
