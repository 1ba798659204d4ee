"""A network in floating point, and the optimiser that moves it."""

import math
from collections.abc import Mapping

import numpy as np

from splendor import _learning
from splendor._native.loader import core
from splendor._util.arrays import Array
from splendor.bots._networks import Layers, to_native

_SIZE = sum(math.prod(shape) for shape in _learning.SHAPES.values())
_ROWS = sum(math.prod(_learning.SHAPES[name]) for name in ("parts", "traits"))
_LAYER_PACE = 0.4  # layers learn more slowly than rows, since every position moves them
_SMOOTHING = 1e-5  # Adam's epsilon; large, so that one position cannot fling a rare row far
_DECAY = 0.01


def _by_layer(flat: Array) -> Layers:
    ends = np.cumsum([math.prod(shape) for shape in _learning.SHAPES.values()])
    parts = zip(_learning.SHAPES.items(), np.split(flat, ends[:-1]), strict=True)
    return {name: part.reshape(shape) for (name, shape), part in parts}


def _aligned_zeros(rows: int) -> Array:
    """Rows of a model's size. On cache lines, they are read faster."""
    memory = np.zeros(rows * _SIZE + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * _SIZE].reshape(rows, _SIZE)


def _fraction_bits(name: str) -> int:
    is_layer = name in ("seat_layer", "table_layer", "scores", "merit")
    return _learning.WEIGHT_BITS if is_layer else _learning.UNIT_BITS


def fresh_weights(rng: np.random.Generator) -> Array:
    """Most rows start at zero, so that those that no position uses take no room in a file."""
    weights = np.zeros(_SIZE, np.float32)
    layers = _by_layer(weights)
    for table in (_learning.FIRST_CARD_TABLE, _learning.FIRST_COLOUR_TABLE):
        rows = layers["parts"][table * _learning.TABLE_ROWS :][: _learning.TABLE_ROWS]
        rows[:] = rng.normal(0.02, 0.05, rows.shape)
    for name, spread in (
        ("seat_layer", 0.08),
        ("table_layer", 0.1),
        ("scores", 0.05),
        ("merit", 0.1),
    ):
        layers[name][:] = rng.normal(0, spread, layers[name].shape)
    return weights


def to_floats(layers: Layers) -> Array:
    scaled = [layers[name].ravel() / 2 ** _fraction_bits(name) for name in _learning.SHAPES]
    return np.concatenate(scaled).astype(np.float32)


def to_integers(weights: Array) -> Layers:
    return {
        name: np.rint(layer * 2 ** _fraction_bits(name)).clip(-32767, 32767).astype(np.int16)
        for name, layer in _by_layer(weights).items()
    }


class Learner:
    """AdamW (Loshchilov and Hutter, 2019). A running average of the weights does the playing."""

    def __init__(self, weights: Array) -> None:
        self.weights = _aligned_zeros(1)[0]
        self.weights[:] = weights
        self.average = weights.copy()
        self.momentum = np.zeros_like(weights)
        self.energy = np.zeros_like(weights)
        self.steps = 0
        self._slope, self._scratch = _aligned_zeros(2)

    def state(self) -> dict[str, Array]:
        names = ("weights", "average", "momentum", "energy", "steps")
        return {name: np.asarray(getattr(self, name)) for name in names}

    @classmethod
    def restored(cls, state: Mapping[str, Array]) -> "Learner":
        learner = cls(np.zeros(_SIZE, np.float32))
        for name in ("weights", "average", "momentum", "energy"):
            getattr(learner, name)[:] = state[name]
        learner.steps = int(state["steps"])
        return learner

    def network(self) -> core.Network:
        return to_native(to_integers(self.average))

    def step(self, outlooks: Array, targets: Array, chosen: Array, pace: float) -> None:
        """Learn from the chosen positions."""
        slope, scratch = self._slope, self._scratch
        _learning.learn(self.weights, outlooks, targets, chosen, slope)
        self.steps += 1
        slope *= 1 / len(chosen)
        # The tiny terms keep unused rows clear of subnormal numbers, which are slow.
        _blend(self.energy, np.add(np.square(slope, out=scratch), 1e-20, out=scratch), 0.002)
        _blend(self.momentum, np.add(slope, 1e-15, out=slope), 0.1)
        np.sqrt(self.energy, out=scratch)
        scratch += _SMOOTHING
        np.divide(self.momentum, scratch, out=scratch)
        scratch[_ROWS:] *= _LAYER_PACE
        scratch *= pace * min(1, self.steps / 500)
        self.weights *= 1 - pace * _DECAY
        self.weights -= scratch
        scratch[:] = self.weights
        _blend(self.average, scratch, max(0.01, 1 / self.steps))


def _blend(mean: Array, sample: Array, share: float) -> None:
    """In place, and it spoils the sample: new arrays would cost more than the sums."""
    sample -= mean
    sample *= share
    mean += sample
