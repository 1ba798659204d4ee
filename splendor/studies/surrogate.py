"""A Gaussian process that predicts one quantity for designs that have not been played.

As in NTBEA (Lucas, Liu and Perez-Liebana, 2018), a design is judged by its settings one at a time,
in pairs, and as a whole. Here the three are terms of a kernel, whose sizes are learnt from the
games by MacKay's updates. So it knows which settings matter, and how far to trust itself.

It must weigh each result by its number of games, and the libraries that can need PyTorch or SciPy.
"""

import numpy as np

from splendor.util.arrays import Array

# What is expected before any games, in variances of one game's value.
_USUAL_SETTING, _USUAL_PAIRS, _USUAL_WHOLE = 0.015**2, 0.01**2, 0.004**2
_LIKE_THE_OTHERS = 0.03  # no setting is expected to matter much less than this share of the mean
_FIRST_UPDATES, _UPDATES = 12, 2


class Surrogate:
    def __init__(self, groups: Array) -> None:
        """`groups` numbers the features, of which those with one number share a variance."""
        self._groups, self._count = groups, int(groups.max(initial=-1)) + 1
        self._variances, self._pairs, self._whole = np.full(self._count, 0.1), 1e-3, 1e-4
        self._updates = _FIRST_UPDATES

    def _by_group(self, values: Array) -> Array:
        return np.bincount(self._groups, values, self._count)

    def _kernels(self, features: Array) -> tuple[Array, Array]:
        """Against the played designs: the term for single settings, and the one for pairs."""
        singles = (features * self._variances[self._groups]) @ self._features.T
        return singles, np.square((features * self._relevance) @ self._features.T)

    def fit(self, features: Array, values: Array, errors: Array, unit: float) -> None:
        """`errors` are the values' variances, and `unit` is that of one game's value."""
        self._features, self._unit = features, unit
        self._mean = float(np.average(values, weights=1 / errors))
        values, errors = (values - self._mean) / unit**0.5, errors / unit
        self._constant = 1 + float(np.square(values).mean())
        spreads = self._by_group(np.square(features).mean(axis=0)) + 1e-3
        for update in range(self._updates + 1):
            # Settings that matter alone are the likeliest to matter together.
            sizes = np.sqrt(self._variances * spreads)
            self._relevance = (sizes / sizes.sum() / spreads)[self._groups]
            singles, pairs = self._kernels(features)
            noise = np.diag(errors + self._whole)
            self._inverse = np.linalg.inv(self._constant + singles + self._pairs * pairs + noise)
            self._weights = self._inverse @ values
            if update < self._updates:
                self._update(pairs)
        self._updates = _UPDATES

    def _update(self, pairs: Array) -> None:
        def updated(variance: Array | float, fit: Array, freedom: Array, usual: float) -> Array:
            return (variance**2 * fit + usual) / (variance * freedom + 1)

        features, inverse, weights = self._features, self._inverse, self._weights
        self._variances = updated(
            self._variances,
            self._by_group(np.square(weights @ features)),
            self._by_group(((inverse @ features) * features).sum(axis=0)),
            _USUAL_SETTING + _LIKE_THE_OTHERS * self._variances.sum() / max(1, self._count),
        )
        fit, freedom = weights @ pairs @ weights, (inverse * pairs).sum()
        self._pairs = float(updated(self._pairs, fit, freedom, _USUAL_PAIRS))
        self._whole = float(updated(self._whole, weights @ weights, inverse.trace(), _USUAL_WHOLE))

    def predict(self, features: Array, played: Array) -> tuple[Array, Array]:
        """Means and variances. `played` gives each fitted design's place among these, or -1."""
        singles, pairs = self._kernels(features)
        shared = self._constant + singles + self._pairs * pairs
        shared[played[played >= 0], np.flatnonzero(played >= 0)] += self._whole
        squares = np.square(features)
        prior = self._constant + self._whole + squares @ self._variances[self._groups]
        prior += self._pairs * np.square(squares @ self._relevance)
        variances = prior - np.einsum("ij,ij->i", shared @ self._inverse, shared)
        means = self._mean + shared @ self._weights * self._unit**0.5
        return means, np.maximum(variances, 1e-9) * self._unit
