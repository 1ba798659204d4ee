"""A policy as a bot."""

import numpy as np
import pytest
from helpers import assert_same_rows, first_move

import splendor as sp


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def test_a_tournament_asks_in_batches():
    sizes = []

    def scores(observations, masks):
        sizes.append(len(masks))
        return np.broadcast_to(np.arange(masks.shape[1]), masks.shape)

    bots = [sp.envs.PolicyBot(policy, name="mine", version="1") for policy in (scores, last_legal)]
    by_scores, by_actions = (sp.tournament([bot, "random"], games=200, seed=1) for bot in bots)
    assert by_scores.table.equals(by_actions.table)
    assert max(sizes) == 100
    assert sum(sizes) / len(sizes) > 15


@pytest.mark.parametrize(
    ("name", "rival"), [("base", first_move), ("orient", "greedy"), ("duel", "random")]
)
def test_games_in_batches_are_those_played_alone(name, rival):
    bot = sp.envs.PolicyBot(last_legal)
    options = {"rules": sp.preset(name).replace(max_rounds=30), "seed": 1, "tables": "turns"}
    together = sp.simulate(6, bots=[bot, rival], **options)
    alone = sp.simulate(6, bots=[sp.PythonBot(bot.choose, name=bot.name), rival], **options)
    assert_same_rows(together, alone, ("games", "seats", "turns"))
    assert together.replay(4).round == together.games["rounds"][4]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda seen, masks: masks.argmin(axis=1), r"seat 0, in round 1 of game 0 .*not legal"),
        (lambda seen, masks: 0, r"must give an array of the shape \(3,\)"),
        (lambda seen, masks: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_policy_is_named(policy, message):
    with pytest.raises(sp.BotError, match=f"'mine'.*{message}"):
        sp.simulate(3, bots=sp.envs.PolicyBot(policy, name="mine"), seed=1)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("name", ["base", "duel"])
def test_as_an_opponent_it_plays_the_games_of_simulate(name, mode):
    bot, rules = sp.envs.PolicyBot(last_legal), sp.preset(name).replace(max_rounds=30)
    env = sp.envs.VectorEnv(4, opponents=bot, rules=rules, autoreset_mode=mode)
    (observations, info), ends = env.reset(seed=1), [[] for _ in range(4)]
    everyone = sp.envs.VectorEnv(4, rules=rules, autoreset_mode="SameStep")
    (own, own_info), expected = everyone.reset(seed=1), [[] for _ in range(4)]
    for _ in range(400):
        for row in range(4):
            ends[row].append((info["seat"][row], observations[row].tobytes()))
            expected[row].append((own_info["seat"][row], own[row].tobytes()))
        observations, *_, info = env.step(last_legal(observations, info["action_mask"]))
        own, *_, own_info = everyone.step(last_legal(own, own_info["action_mask"]))
    for seen, all_seats in zip(ends, expected, strict=True):
        to_move = env.layout.features.index("to_move")
        asked = [one for one in seen[:100] if one[1][to_move]]
        assert {seat for seat, _ in asked} == {0, 1}
        assert set(asked) <= set(all_seats)


def test_after_an_opponents_error_the_games_must_be_reset():
    calls = []

    def tiring(observations, masks):
        calls.append(1)
        return last_legal(observations, masks) + 999 * (len(calls) == 2)

    env = sp.envs.VectorEnv(2, opponents=sp.envs.PolicyBot(tiring), seat=1)
    env.reset(seed=1)
    with pytest.raises(sp.BotError, match="there is no action"):
        env.step([0, 0])
    with pytest.raises(Exception, match="reset"):
        env.step([0, 0])


def test_rules_of_another_shape_are_named():
    weights = np.ones((395, 70))
    with pytest.raises(sp.BotError, match=r"Here a row has \d+ numbers.*another number of players"):
        sp.simulate(2, players=3, bots=sp.envs.PolicyBot(lambda seen, masks: seen @ weights))
    bot = sp.envs.PolicyBot(last_legal, layout=sp.envs.layout(2))
    assert len(sp.simulate(2, bots=bot, rules=sp.Rules(target_points=5))) == 2
    for call in (lambda: sp.envs.VectorEnv(2, 3, bot), lambda: sp.Game(3).suggest(bot)):
        with pytest.raises(sp.InvalidValueError, match=r"made for <Layout: .* 395 features"):
            call()
