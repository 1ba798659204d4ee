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


def samples(rules, players, td_lambda=0.5, searches=True):
    rows, adapter = (core.MAX_DECISIONS * core.SIBLINGS + 1, players), adapter_for(rules, players)
    features = np.zeros((*rows, core.feature_bytes(ENGINE)), np.uint8)
    targets, tags = np.zeros(rows, np.float32), np.zeros((rows[0], 2), np.uint8)
    decisions = np.zeros((rows[0], core.decision_bytes(ENGINE)), np.uint8)
    values, policies = core.self_play(
        adapter.ruleset,
        lineup(adapter, [sp.ExpertBot(budget=80)] * players, core.Flag()),
        core.Lineup(ENGINE, [EXTERNAL_SEAT] * players, core.Flag()),
        {"td_lambda": td_lambda, "epsilon": 0, "searches": searches, "luck_kept": 0.5},
        1,
        features,
        targets,
        tags,
        decisions,
    )
    return features[:values], targets[:values], tags[:values], decisions[:policies]


def firsts(tags):
    return np.flatnonzero(tags[:, 0]).astype(np.uint32)


def shipped_model(players):
    return to_floats(networks.shipped().for_players(players))


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_gradients_are_those_of_the_losses(each_kernel, players):
    features, targets, tags, decisions = samples(random_rules(players), players)
    targets = np.ascontiguousarray(np.roll(targets, 1, axis=1))

    def loss(model, gradients):
        policies = np.arange(0, len(decisions), 2, dtype=np.uint32)
        return core.value_gradient(
            ENGINE, model, features, targets, tags, firsts(tags)[::4].copy(), 0, gradients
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
    features, targets, tags, _ = samples(sp.Rules(), players, td_lambda=0, searches=False)
    model, certain = shipped_model(players), np.zeros_like(targets)
    certain[:, -1] = 1
    floats = [
        2
        ** -core.value_gradient(
            ENGINE, model, features, certain, tags, np.uint32([row]), 0, np.zeros_like(model)
        )
        for row in range(1, len(targets))
    ]
    assert np.median(abs(floats - targets[:-1, 0])) < 0.004


@pytest.mark.parametrize("players", [2, 4])
def test_full_centring_ignores_only_the_errors_that_siblings_share(players):
    features, targets, tags, _ = samples(sp.Rules(), players)
    model = shipped_model(players)
    assert tags[:, 0].sum() == len(tags) > 3 * len(firsts(tags))
    assert targets.sum(axis=1) == pytest.approx(1, abs=0.001)

    def change(shift, centring):
        plain, moved = np.zeros((2, len(model)), np.float32)
        for wanted, out in ((targets, plain), (targets + np.float32(shift), moved)):
            core.value_gradient(ENGINE, model, features, wanted, tags, firsts(tags), centring, out)
        return np.linalg.norm(moved - plain) / np.linalg.norm(plain)

    seats = (tags[:, 1:] + np.arange(players)) % players
    shared = 0.1 * ((seats == 0) - 1 / players)
    assert change(shared, 1) < 0.001 < 0.1 < change(shared, 0)
    assert change(shared * (tags[:, :1] > 0), 1) > 0.1
