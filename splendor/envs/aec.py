"""One game as a PettingZoo environment, in which the agents act in turn."""

from typing import Any, ClassVar

import numpy as np

from splendor import _core as core
from splendor._pickles import public
from splendor.envs.encoding import VERSION, encoding_for, encoding_of
from splendor.errors import IllegalMoveError, missing_extra
from splendor.play.game import Game
from splendor.play.moves import Move
from splendor.rules.rules import Rules
from splendor.util import checks

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise missing_extra("splendor.envs.env needs PettingZoo", "rl", error) from error


@public
class SplendorEnv(AECEnv):  # type: ignore[misc]
    """`game` is the whole game, hidden cards included, for saving or reviewing it."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": f"splendor_v{VERSION}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, players: int, rules: Rules | None, render_mode: str | None) -> None:
        super().__init__()
        encoding = encoding_for(players, rules)
        self.layout, self.rules = encoding.layout, encoding.adapter.rules
        modes = self.metadata["render_modes"]
        self.render_mode = render_mode and checks.one_of("render_mode", render_mode, modes)
        self.possible_agents = [f"player_{seat}" for seat in range(encoding.adapter.players)]
        features, actions = len(self.layout.features), len(self.layout.actions)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 255, (features,), np.uint8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self._seed, self._games = checks.seed_or_fresh(None), 0

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, deal its game 0; without one, the next game."""
        if seed is not None:
            self._seed, self._games = checks.seed_or_fresh(seed), 0
        self.agents = list(self.possible_agents)
        self.game = Game(len(self.agents), seed=self._seed, rules=self.rules, number=self._games)
        self._games += 1
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.game.seat]

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        observation, mask = encoding_of(self.game._adapter).observe(self.game._position, seat)
        return {"observation": observation, "action_mask": mask.astype(np.int8)}

    def move_of(self, action: int) -> Move:
        """The move that a legal action stands for now."""
        return encoding_of(self.game._adapter).move(self.game._position, action)

    def action_of(self, move: Move | str) -> int:
        """The action that stands for one of `game.legal_moves()`."""
        wanted = move if isinstance(move, Move) else Move(move, rules=self.rules)
        for action in np.flatnonzero(
            self.observe(self.possible_agents[self.game.seat])["action_mask"]
        ):
            if self.move_of(int(action)) == wanted:
                return int(action)
        raise IllegalMoveError(f"{wanted} is not among the legal moves")

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.game.play(self.move_of(action))  # type: ignore[arg-type]
        self.agent_selection = self.possible_agents[self.game.seat]
        if (outcome := self.game.outcome) is not None:
            self._settle(is_cut_short=outcome.ending == "round_limit")
        if self.render_mode == "human":
            self.render()

    def _settle(self, *, is_cut_short: bool) -> None:
        players = len(self.agents)
        for agent, win_parts in zip(self.agents, self.game._position.shares(), strict=True):
            reward = (win_parts * players / core.whole_win(players) - 1) / (players - 1)
            self.rewards[agent] = 0.0 if is_cut_short else reward
            self.terminations[agent], self.truncations[agent] = not is_cut_short, is_cut_short
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The board, as the seat to move sees it."""
        text = str(self.game.view(self.game.seat))
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        pass


@public
def env(players: int = 2, rules: Rules | None = None, *, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment, whose observations hold `observation` and `action_mask`.

    The agents are "player_0" and so on, by seat. An illegal action raises `IllegalMoveError`. At
    the end a sole winner gets 1 and the others share -1; the round limit is a truncation, with no
    reward.
    """
    return OrderEnforcingWrapper(SplendorEnv(players, rules, render_mode))
