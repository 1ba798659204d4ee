"""The vector environment, against the native loop that it is made from."""

import numpy as np
import pytest

import splendor as sp

pytestmark = pytest.mark.speed

pytest.importorskip("gymnasium")

GAMES, STEPS = 1024, 150


@pytest.mark.parametrize("name", ["base", "cities+trading-posts+orient+strongholds", "duel"])
def test_steps_against_random_turns(against, rate_of, one_core, name):
    """The actions are drawn beforehand, so only the environment is timed."""
    rules, rng, actions = sp.preset(name), np.random.default_rng(1), []
    env = sp.envs.VectorEnv(GAMES, rules=rules)
    masks = env.reset(seed=1)[1]["action_mask"]
    for _ in range(STEPS):
        actions.append((rng.random(masks.shape, np.float32) * masks).argmax(axis=1))
        masks = env.step(actions[-1])[4]["action_mask"]
    options = {"bots": "random", "rules": rules, "seed": 1, "workers": 1}
    turns = len(sp.simulate(1000, tables="turns", **options).turns) / 1000

    def steps():
        env.reset(seed=1)
        for chosen in actions:
            env.step(chosen)
        return GAMES * STEPS

    def random_turns():
        return turns * len(sp.simulate(20_000, **options))

    assert (
        against(f"VectorEnv steps / random turns, {name}", steps, lambda: rate_of(random_turns), 9)
        > 0
    )
