"""Fitting what turns the search's figures into true chances.

Each is raised to a power, and multiplied by a factor for its seat that fades over 20 rounds.
"""

import bisect
import dataclasses
import itertools
from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from splendor import _core as core
from splendor.bots.learned import expert_fields
from splendor.bots.networks import Network
from splendor.games.spec import GameAdapter
from splendor.util.arrays import Array
from splendor.util.interrupts import result_of

_STRIDE = 5  # decisions between forecasts
_CHUNK = 20  # games
_BUDGET = 200
_PRIOR_GAMES = 1500  # the former odds of the seats count as so many


def _forecasts(adapter: GameAdapter, network: Network, seed: int, games: range) -> list[Array]:
    """For each game, at its first decision and some others: each seat's chance by the search, and
    its share of the win."""
    fields, by_game = expert_fields(network, _BUDGET, adapter), []
    experts = core.Lineup(adapter.spec.engine, [fields], core.Flag())
    for game in games:
        position = core.Position(adapter.ruleset, seed, game)
        finished, pairs = position.played_on(experts), []
        for at, move in enumerate(adapter.history(finished)):
            if at == 0 or at % _STRIDE == game % _STRIDE:
                pairs.append((position.chances(experts, seed, game), finished.shares()))
            position.play(*adapter.encode(move))
        by_game.append(np.reshape(pairs, (-1, 2, adapter.players)))
    return by_game


def _sharpness(chances: Array, shares: Array) -> float:
    """By maximum likelihood."""
    logs = np.log(chances / core.CERTAIN + 1e-4)

    def is_past_the_best(thousandths: int) -> bool:
        """The log-likelihood is concave in the power, so the sign of its slope tells."""
        forecasts = np.exp((thousandths + 0.5) / 1000 * logs)
        forecasts *= shares.sum(axis=1, keepdims=True) / forecasts.sum(axis=1, keepdims=True)
        return bool(((shares - forecasts) * logs).sum() < 0)

    return bisect.bisect_left(range(2000), True, lo=500, key=is_past_the_best) / 1000


def calibrated(
    network: Network, adapters: Sequence[GameAdapter], games: int, seed: int, pool: Executor
) -> Network:
    """From so many games of the expert against itself, in all the rules."""
    starts = zip(itertools.cycle(adapters), range(0, games, _CHUNK))
    tasks = [
        pool.submit(_forecasts, one, network, seed, range(games)[at : at + _CHUNK])
        for one, at in starts
    ]
    try:
        by_game = [pairs for task in tasks for pairs in result_of(task)]
    finally:
        for task in tasks:
            task.cancel()
    sharpness = _sharpness(*np.concatenate(by_game).transpose(1, 0, 2))
    network = dataclasses.replace(network, sharpness=sharpness)
    chances, shares = np.concatenate([pairs[:1] for pairs in by_game]).transpose(1, 0, 2)
    said = np.mean([network.calibrated(opening, 1) for opening in chances], axis=0)
    trust = games / (games + _PRIOR_GAMES)
    errors = (shares.sum(axis=0) / shares.sum() + 1 / games) / (said + 1 / games)
    odds = np.clip(np.multiply(network.seat_odds or 1, errors**trust), 0.01, 100)
    return dataclasses.replace(network, seat_odds=tuple(odds.round(3).tolist()))
