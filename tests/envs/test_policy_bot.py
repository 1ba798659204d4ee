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
