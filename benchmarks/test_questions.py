"""What starts, switches, policies, samples and states cost. All are by processor time."""

import time

import numpy as np
import pytest

import splendor as sp

pytestmark = pytest.mark.speed

GAMES = {"greedy": 60_000, "heuristic": 12_000, "strong": 400}
ONE_THREAD = {"seed": 1, "workers": 1}


@pytest.fixture
def rate_of():
    def rate(work):
        started = time.process_time()
        return work() / (time.process_time() - started)

    return rate


def midgame(name, bot):
    """With the second seat to move, in round 13."""
    game = sp.Game(2, seed=1, rules=sp.preset(name))
    for move in game.playout(bot, seed=1).history:
        if (game.round, game.seat) == (13, 1):
            break
        game.play(move)
    return game.view(1)


@pytest.mark.parametrize(
    ("name", "bot"), [*(("base", bot) for bot in GAMES), ("orient", "greedy"), ("duel", "greedy")]
)
@pytest.mark.parametrize("way", ["simulate", "GameBatch.playout"])
def test_turns_from_a_position(against, rate_of, name, bot, way):
    games, view = GAMES[bot] // (1 if name == "base" else 3), midgame(name, bot)
    dealt = {"rules": view.rules, "bots": bot, **ONE_THREAD}
    turns_dealt, turns_after = (
        len(sp.simulate(300, tables="turns", **dealt, **start).turns) / 300
        for start in ({}, {"start": view})
    )
    batch = sp.GameBatch(view, min(games, 1024), seed=1)

    def from_there():
        if way == "simulate":
            return turns_after * len(sp.simulate(2 * games, start=view, **dealt))
        return turns_after * sum(len(batch.playout(bot)) for _ in range(2 * games // len(batch)))

    def from_deals():
        return turns_dealt * len(sp.simulate(games, **dealt))

    label = f"turns from a position by {way} / from the deal, {name}, {bot}"
    against(label, from_there, lambda: rate_of(from_deals), 5)


@pytest.mark.parametrize("bot", GAMES)
def test_switch(against, rate_of, bot):
    """To the same bot, so that both sides play the same games."""

    def games(bots):
        return len(sp.simulate(GAMES[bot], bots=bots, **ONE_THREAD))

    switch = sp.Switch(bot, bot, round=12)
    against(f"Switch / {bot} alone", lambda: games(switch), lambda: rate_of(lambda: games(bot)), 7)


@pytest.mark.parametrize("name", ["base", "duel"])
def test_policy(against, rate_of, name):
    """The policy is the cheapest there is, so that only our own costs are compared."""
    rules, decisions = sp.preset(name), []
    order = np.argsort(
        [not one.startswith("buy") for one in sp.envs.layout(2, rules).actions], kind="stable"
    )

    def policy(observations, masks):
        decisions.append(len(masks))
        return order[masks[:, order].argmax(axis=1)]

    def in_simulate():
        decisions.clear()
        sp.simulate(2000, bots=sp.envs.PolicyBot(policy), rules=rules, **ONE_THREAD)
        return sum(decisions)

    def in_environment():
        env = sp.envs.VectorEnv(1024, rules=rules, autoreset_mode="NextStep")
        observations, info = env.reset(seed=1)
        for _ in range(150):
            observations, *_, info = env.step(policy(observations, info["action_mask"]))
        return 150 * 1024

    label = f"a PolicyBot's decisions in simulate / through VectorEnv, {name}"
    against(label, in_simulate, lambda: rate_of(in_environment), 5)


def test_sample(against, rate_of):
    view = midgame("base", "heuristic")
    game, seeds = view.sample(0), range(2000)

    def playouts():
        return len([game.playout("heuristic", seed=seed) for seed in seeds])

    def samples():
        return len([view.sample(seed) for seed in seeds])

    against("view.sample / heuristic playouts", samples, lambda: rate_of(playouts), 5)


@pytest.mark.parametrize("table", ["states", "turns"])
@pytest.mark.parametrize(("name", "games"), [("base", 30_000), ("duel", 6000)])
def test_tables(against, rate_of, name, games, table):
    """The frame is built too."""
    options = {"bots": "greedy", "rules": sp.preset(name), **ONE_THREAD}

    def with_table():
        return getattr(sp.simulate(games, tables=table, **options), table)["game"].iloc[-1] + 1

    def without():
        return len(sp.simulate(2 * games, **options))

    against(f"greedy with {table} / without, {name}", with_table, lambda: rate_of(without), 7)
