"""Bradley-Terry ratings on the Elo scale, from who finished above whom."""

import math
from collections.abc import Sequence

import numpy as np

from splendor._util.arrays import Array

_ELO = 400 / math.log(10)


def ratings(
    pairs: Sequence[tuple[int, int]], shares: Array, covariance: Array, meetings: Array
) -> tuple[Array, Array]:
    """Ratings that average zero, and their standard errors by the delta method.

    For each pair of bots, `shares` is how often the first finished above the second in so many
    `meetings`; `covariance` is that of the shares.
    """
    signs = np.zeros((len(pairs), 1 + max(map(max, pairs))))
    for row, (first, second) in enumerate(pairs):
        signs[row, first], signs[row, second] = 1, -1
    # One pseudo-observation, a draw, for each pair keeps an unbeaten bot's rating finite.
    weights = meetings + 1
    shares = (shares.clip(0, 1) * meetings + 0.5) / weights
    strength = np.zeros(signs.shape[1])
    for _ in range(200):  # Newton's method, with a short step so that it cannot overshoot
        expected = 1 / (1 + np.exp(-signs @ strength))
        information = signs.T * (weights * expected * (1 - expected)) @ signs
        sensitivity = np.linalg.pinv(information, 1e-12, hermitian=True) @ signs.T * weights
        step = sensitivity @ (shares - expected)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    return _ELO * strength, _ELO * np.sqrt(np.diag(sensitivity @ covariance @ sensitivity.T))
