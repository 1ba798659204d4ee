"""A bot that hands its seat to another."""

import pickle

import pytest
from helpers import SOME_GAMES, assert_same_rows, buyer

import splendor as sp


def turns_before(run, number):
    return run.turns[run.turns["round"] < number].reset_index(drop=True)


@pytest.mark.parametrize("name", SOME_GAMES)
@pytest.mark.parametrize("bots", [("greedy", "random"), ("random", "search:budget=1")])
def test_it_changes_bots_at_its_round_in_a_batch_as_alone(name, bots):
    call = {"games": 150, "rules": sp.preset(name), "seed": 1}
    switch = [sp.Switch(*bots, round=6), bots[0]]
    run, alone = (sp.simulate(bots=one, tables="turns", **call) for one in (switch, bots[0]))
    assert turns_before(run, 6).equals(turns_before(alone, 6))
    assert not turns_before(run, 7).equals(turns_before(alone, 7))
    assert_same_rows(run, sp.simulate(bots=switch, **call))


def test_it_may_hold_a_function_or_another_switch():
    asked = []

    def noting(view, moves, rng):
        asked.append(view.round)
        return buyer(view, moves, rng)

    bot = sp.Switch(sp.Switch("greedy", noting, 3), sp.Switch("random", "heuristic", 2), round=5)
    assert str(bot) == "greedy then noting from round 3 then heuristic from round 5"
    run = sp.simulate(3, bots=bot, seed=1)
    assert set(asked) == {3, 4}
    assert run.replay(2).outcome.points == tuple(run.seats["points"][-2:])
    assert sp.Game(2, seed=1).suggest(bot, 1) == sp.Game(2, seed=1).suggest("greedy", 1)


def test_its_name_makes_it_again_so_a_stored_run_replays(tmp_path):
    bot = sp.Switch(sp.Switch("random", "heuristic:style=rusher,noise=0.1", 3), "strong", round=9)
    run = sp.simulate(4, bots=bot, seed=1, out=tmp_path)
    assert sp.load(tmp_path).replay(3).history == run.replay(3).history
    assert pickle.loads(pickle.dumps(bot)) == bot


def test_studies_take_it():
    late = sp.Switch("random", "heuristic", round=8)
    table = sp.tournament([late, "heuristic", "random"], games=300, seed=1).table
    assert list(table["bot"]) == ["heuristic", str(late), "random"]
    plans = sp.strategies(
        ["rush", "engine"], bot=sp.Switch("strong", "strong", 4), games=20, seed=1
    )
    same = sp.strategies(["rush", "engine"], bot="strong", games=20, seed=1)
    assert list(plans.table["win_rate"]) == list(same.table["win_rate"])


@pytest.mark.parametrize(
    "arguments", [("greedy", "random", 0), ("greedy", "clever", 3), (1, "random", 3)]
)
def test_bad_parts_are_refused(arguments):
    with pytest.raises(sp.InvalidValueError):
        sp.Switch(*arguments)
