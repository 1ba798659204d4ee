"""The mix of plans that no plan does better against."""

import itertools

import numpy as np

from splendor._util.arrays import Array

_SLACK = 1e-9
_DRAWS = 200


def equilibrium(payoffs: Array) -> Array:
    """A symmetric Nash equilibrium, by support enumeration. `payoffs` is by own plan and rivals'.

    Of several it gives one with the fewest plans, and then the one that rivals do worst against.
    """
    plans = len(payoffs)
    for size in range(1, plans + 1):
        found = []
        for support in map(list, itertools.combinations(range(plans), size)):
            # The plans in the mix all earn the same, and their shares add up to one.
            system = np.block(
                [[payoffs[np.ix_(support, support)], -np.ones((size, 1))], [np.ones(size), 0]]
            )
            *shares, value = np.linalg.lstsq(system, np.eye(size + 1)[-1], rcond=None)[0]
            mix = np.zeros(plans)
            mix[support] = shares
            is_mix = mix.min() >= -_SLACK and abs(mix.sum() - 1) <= _SLACK
            if is_mix and (payoffs @ mix).max() <= value + _SLACK:
                found.append(mix.clip(0, 1))
        if found:
            best: Array = min(found, key=lambda mix: (payoffs @ mix).sum())
            return best
    raise AssertionError("every symmetric game has a symmetric equilibrium")


def share_bounds(payoffs: Array, errors: Array, seed: int, *, is_zero_sum: bool) -> Array:
    """The 2.5th and 97.5th percentiles of each plan's share, when the payoffs are drawn again."""
    noise = np.random.default_rng(seed).normal(size=(_DRAWS, *payoffs.shape)) * errors
    if is_zero_sum:
        noise = np.triu(noise, 1) - np.triu(noise, 1).transpose(0, 2, 1)
    mixes = [equilibrium(payoffs + one) for one in noise]
    bounds: Array = np.quantile(mixes, [0.025, 0.975], axis=0)
    return bounds
