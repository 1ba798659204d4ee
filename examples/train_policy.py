"""Train a policy with masked PPO until it beats `greedy`. Usage: python train_policy.py [STEPS]

It needs the extra `rl`, and `pip install sb3-contrib`.
"""

import sys

import numpy as np
import torch
from gymnasium.spaces import Box
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

import splendor as sp

GAMES, STEPS_EACH = 256, 32
LOOK_EVERY = 25 * GAMES * STEPS_EACH
SCALE = 4  # most counts are below this


class Games(VecEnv):
    """Stable-Baselines3 has vector environments of its own, which reset in the same step."""

    def __init__(self):
        self.env = sp.envs.VectorEnv(GAMES, opponents="greedy", autoreset_mode="SameStep")
        self.points = self.env.layout.features.index("players.0.points")
        observations = Box(0, 255 / SCALE, self.env.single_observation_space.shape)
        super().__init__(GAMES, observations, self.env.single_action_space)

    def reset(self):
        self.seen, _ = self.env.reset(seed=1)
        return self.seen / np.float32(SCALE)

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        before = self.seen[:, self.points].astype(np.float32)
        self.seen, wins, terminated, truncated, _ = self.env.step(self.actions)
        ended = terminated | truncated
        # A little reward for each point shows the way to the first wins.
        scored = np.where(ended, 0, self.seen[:, self.points] - before)
        return self.seen / np.float32(SCALE), wins + 0.1 * scored, ended, [{}] * GAMES

    def env_method(self, name, *args, indices=None, **options):
        return getattr(self.env, name)(*args, **options)

    def get_attr(self, name, indices=None):
        return [getattr(self.env, name)] * GAMES

    def set_attr(self, name, value, indices=None):
        setattr(self.env, name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * GAMES

    def close(self):
        self.env.close()


torch.distributions.Distribution.set_default_validate_args(False)
model = MaskablePPO(
    "MlpPolicy",
    Games(),
    n_steps=STEPS_EACH,
    batch_size=512,
    n_epochs=2,
    learning_rate=1e-3,
    gamma=0.97,
    gae_lambda=0.8,
    policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
    seed=1,
    device="cpu",
)


def policy(observations, masks):
    return model.predict(observations / SCALE, action_masks=masks, deterministic=True)[0]


most = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000
while model.num_timesteps < most:
    model.learn(min(LOOK_EVERY, most), reset_num_timesteps=False)
    bot = sp.envs.PolicyBot(policy, name="ppo", version=str(model.num_timesteps))
    match = sp.tournament([bot, "greedy"], players=2, games=1000, seed=model.num_timesteps)
    row = match.table.set_index("bot").loc["ppo"]
    print(f"After {model.num_timesteps:,} steps it wins {row.win_rate:.1%} against greedy.")
    if row.low > 0.55:
        break
model.save("ppo.zip")
