"""The native side of training."""

import dataclasses
from typing import NamedTuple

import numpy as np
import pytest
from helpers import random_rules

import splendor as sp
from splendor import _core as core
from splendor.bots import networks
from splendor.bots.builtin import EXTERNAL_SEAT
from splendor.bots.learned import expert_fields
from splendor.play.moves import adapter_for
from splendor.training.learner import to_floats, transposed

DECISION = np.dtype(
    [
        *[("keys", "u8", 2), ("number", "u2"), ("played", "u2"), ("count", "u1")],
        *[("siblings", "u1"), ("face_up", "u1"), ("is_searched", "u1"), ("price_scale", "i4")],
        *[("moves", "u2", 10), ("policy", "f4", 10), ("outlook", "f4"), ("values", "f4", (4, 6))],
    ],
    align=True,
)
VALUE, POLICY = False, True


class Played(NamedTuple):
    adapter: object
    network: networks.Network
    decisions: np.ndarray

    def loss(self, head, rows, setting=0.0, weights=None):
        """And its gradient."""
        weights = to_floats(self.network) if weights is None else weights
        back = transposed(self.network.game, weights, np.zeros_like(weights))
        gradient, rulesets = np.zeros_like(weights), [self.adapter.ruleset] * len(rows)
        memory = self.decisions.view("u1").reshape(-1, core.DECISION_BYTES)
        total = core.loss(head, weights, back, gradient, memory, list(rows), rulesets, setting)
        return total, gradient


def with_every_layer(network):
    rng, layers = np.random.default_rng(0), networks.completed(network.game, network.layers)
    for name in layers.keys() - network.layers.keys():
        layers[name] = rng.integers(-30, 31, layers[name].shape, np.int16)
    return dataclasses.replace(network, layers=layers)


def played(rules, players, td_lambda=0.5, searches=True):
    adapter = adapter_for(rules, players)
    network = with_every_layer(sp.ExpertBot()._network(adapter))
    decisions = np.zeros(core.MAX_DECISIONS + 1, DECISION)
    count = core.self_play(
        adapter.ruleset,
        core.Lineup(adapter.spec.engine, [expert_fields(network, 80, adapter)], core.Flag()),
        core.Lineup(adapter.spec.engine, [EXTERNAL_SEAT] * players, core.Flag()),
        {"td_lambda": td_lambda, "epsilon": 0, "searches": searches, "luck_kept": 0.5},
        1,
        1,
        decisions,
    )
    return Played(adapter, network, decisions[:count])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players"),
    [*((random_rules(n), n) for n in (2, 3, 4)), (sp.preset("duel"), 2), (sp.preset("orient"), 5)],
)
def test_the_gradients_are_those_of_the_losses(each_kernel, rules, players):
    game = played(rules, players)
    values = game.decisions["values"][..., :players]
    values[:] = np.roll(values, 1, axis=-1)
    rows, model, start = range(0, len(game.decisions), 4), to_floats(game.network), 0
    gradients = {VALUE: game.loss(VALUE, rows)[1], POLICY: game.loss(POLICY, rows, 0.3)[1]}
    for name, (height, width) in networks.shapes_of(game.network.game).items():
        layer, head = slice(start, start := start + height * width), "policy" in name
        step = np.zeros_like(model)
        step[layer] = 3e-4 * gradients[head][layer] / np.linalg.norm(gradients[head][layer])
        up, down = (game.loss(head, rows, 0.3 * head, model + sign * step)[0] for sign in (1, -1))
        assert (up - down) / 2 == pytest.approx(step @ gradients[head], rel=0.03), name
        assert not gradients[not head][layer].any()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_integers_that_play_agree_with_the_floats_that_learn(players):
    """With a lambda of 0, a decision's target is the integer value of the next one's afterstate."""
    game = played(sp.Rules(), players, td_lambda=0, searches=False)
    rows = np.flatnonzero(game.decisions["siblings"])[:40]
    integers = game.decisions["values"][rows, np.log2(game.decisions["siblings"][rows]).astype(int)]
    game.decisions["values"], game.decisions["face_up"] = np.eye(6)[0], False
    floats = [2 ** -game.loss(VALUE, [row])[0] for row in rows[1:]]
    assert np.median(abs(floats - integers[:-1, 0])) < 0.004


@pytest.mark.parametrize(("preset", "players"), [("base", 2), ("base", 4), ("duel", 2)])
def test_the_policy_that_plays_agrees_with_the_one_that_learns(preset, players, tmp_path):
    """The first decision, with each candidate in turn as the one to be learnt."""
    game = played(sp.preset(preset), players)
    networks.save(networks.Weights({players: game.network}), tmp_path / "weights.npz")
    first, chances = game.decisions[0], []
    for one in np.eye(10):
        first["policy"] = one
        chances.append(2 ** -game.loss(POLICY, [0])[0])
    view = sp.Game(players, seed=1, rules=sp.preset(preset)).view(0)
    policy, _ = sp.GameBatch(view, 1, seed=1).evaluate(
        sp.StrongBot(weights=tmp_path / "weights.npz")
    )
    likeliest = np.sort(policy[0])[::-1][:4]
    assert likeliest / likeliest[0] == pytest.approx(
        np.sort(chances)[::-1][:4] / max(chances), 0.05
    )


@pytest.mark.parametrize("players", [2, 4])
def test_full_centring_ignores_only_the_errors_that_siblings_share(players):
    game = played(sp.Rules(), players)
    rows = np.flatnonzero(game.decisions["siblings"] == 0b1111)
    assert len(rows) > 0.75 * len(game.decisions)
    assert game.decisions["values"][rows].sum(axis=-1) == pytest.approx(1, abs=0.001)

    def change(siblings, centring):
        moved = game._replace(decisions=game.decisions.copy())
        moved.decisions["values"][:, siblings, :players] += 0.1 * (np.eye(players)[0] - 1 / players)
        plain, other = (one.loss(VALUE, rows, centring)[1] for one in (game, moved))
        return np.linalg.norm(other - plain) / np.linalg.norm(plain)

    assert change(slice(None), 1) < 0.001 < 0.1 < change(slice(None), 0)
    assert change(0, 1) > 0.1
