"""The native side of training."""

import numpy as np
import pytest
from helpers import random_rules

import splendor as sp
from splendor import _core as core
from splendor.bots import networks
from splendor.bots.builtin import EXTERNAL_SEAT
from splendor.bots.seating import lineup
from splendor.engine.loader import engine
from splendor.play.moves import adapter_for
from splendor.training.learner import to_floats

ENGINE = engine("base")


def samples(rules, players, td_lambda=0.5):
    rows, adapter = (core.MAX_SAMPLES + 1, players), adapter_for(rules, players)
    features = np.zeros((*rows, core.feature_bytes(ENGINE)), np.uint8)
    targets = np.zeros(rows, np.float32)
    decisions = np.zeros((rows[0], core.decision_bytes(ENGINE)), np.uint8)
    values, policies = core.self_play(
        adapter.ruleset,
        lineup(adapter, [sp.StrongBot()] * players, core.Flag()),
        core.Lineup(ENGINE, [EXTERNAL_SEAT] * players, core.Flag()),
        {"td_lambda": td_lambda, "epsilon": 0, "full_width": False},
        1,
        features,
        targets,
        decisions,
    )
    return features[:values], targets[:values], decisions[:policies]


def shipped_model(players):
    return to_floats(networks.shipped().for_players(players))


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_gradients_are_those_of_the_losses(each_kernel, players):
    features, targets, decisions = samples(random_rules(players), players)
    targets = np.ascontiguousarray(np.roll(targets, 1, axis=1))

    def loss(model, gradients):
        values, policies = (np.arange(len(rows), dtype=np.uint32) for rows in (targets, decisions))
        return core.value_gradient(
            ENGINE, model, features, targets, values, gradients
        ) + core.policy_gradient(ENGINE, model, decisions, policies, gradients)

    model, start = shipped_model(players), 0
    loss(model, gradients := np.zeros_like(model))
    for name, (rows, width) in networks.shapes_of("base").items():
        layer = slice(start, start := start + rows * width)
        step = np.zeros_like(model)
        step[layer] = 1e-3 * gradients[layer] / np.linalg.norm(gradients[layer])
        up, down = (loss(model + sign * step, np.zeros_like(model)) for sign in (1, -1))
        assert (up - down) / 2 == pytest.approx(step @ gradients, rel=0.03), name


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_integers_that_play_agree_with_the_floats_that_learn(players):
    """With a lambda of 0, a sample's target is the integer value of the next sample's position."""
    features, targets, _ = samples(sp.Rules(), players, td_lambda=0)
    model, certain = shipped_model(players), np.zeros_like(targets)
    certain[:, -1] = 1
    floats = [
        2
        ** -core.value_gradient(
            ENGINE, model, features, certain, np.array([row], np.uint32), np.zeros_like(model)
        )
        for row in range(1, len(targets))
    ]
    assert np.median(abs(floats - targets[:-1, 0])) < 0.004
