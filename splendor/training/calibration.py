"""Fitting the power that turns the search's figures into true chances."""

import bisect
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


def _forecasts(
    adapter: GameAdapter, network: Network, budget: int, seed: int, games: range
) -> Array:
    """At some decisions, each seat's chance by the search, and its share of the win."""
    fields, pairs = expert_fields(network, budget, adapter), []
    experts = core.Lineup(adapter.spec.engine, [fields], core.Flag())
    for game in games:
        position = core.Position(adapter.ruleset, seed, game)
        finished = position.played_on(experts)
        for at, move in enumerate(adapter.history(finished)):
            if at % _STRIDE == game % _STRIDE:
                pairs.append((position.chances(experts, seed, game), finished.shares()))
            position.play(*adapter.encode(move))
    return np.reshape(pairs, (-1, 2, adapter.players))


def fitted_sharpness(
    adapter: Sequence[GameAdapter],
    network: Network,
    *,
    games: int,
    budget: int,
    seed: int,
    pool: Executor,
) -> float:
    """By maximum likelihood, over so many games of the expert against itself, in all the rules."""
    starts = zip(itertools.cycle(adapter), range(0, games, _CHUNK))
    tasks = [
        pool.submit(_forecasts, one, network, budget, seed, range(games)[at : at + _CHUNK])
        for one, at in starts
    ]
    try:
        chances, shares = np.concatenate(list(map(result_of, tasks))).transpose(1, 0, 2)
    finally:
        for task in tasks:
            task.cancel()
    logs = np.log(chances / core.CERTAIN + 1e-4)

    def is_past_the_best(thousandths: int) -> bool:
        """The log-likelihood is concave in the power, so the sign of its slope tells."""
        forecasts = np.exp((thousandths + 0.5) / 1000 * logs)
        forecasts *= shares.sum(axis=1, keepdims=True) / forecasts.sum(axis=1, keepdims=True)
        return bool(((shares - forecasts) * logs).sum() < 0)

    return bisect.bisect_left(range(2000), True, lo=500, key=is_past_the_best) / 1000
