"""A network in floating point, and the optimiser that moves it."""

import math
from collections.abc import Mapping

import numpy as np

from splendor._core import learning
from splendor._native.loader import core
from splendor._util.arrays import Array
from splendor.bots._networks import SHAPES, Layers, to_native
from splendor.game._spec import GameSpec

_SIZE = sum(math.prod(shape) for shape in SHAPES.values())
_ROWS = sum(math.prod(SHAPES[name]) for name in ("parts", "traits"))
_LAYER_RATE = 0.4  # layers learn more slowly than rows, since every position moves them
_ADAM_EPSILON = 1e-5  # large, so that one position cannot fling a rare row far
_WEIGHT_DECAY = 0.01
# By their names in a checkpoint.
_STORED = {
    "weights": "weights",
    "average": "average",
    "momentum": "momentum",
    "energy": "second_moment",
}


def _by_layer(flat: Array) -> Layers:
    ends = np.cumsum([math.prod(shape) for shape in SHAPES.values()])
    parts = zip(SHAPES.items(), np.split(flat, ends[:-1]), strict=True)
    return {name: part.reshape(shape) for (name, shape), part in parts}


def _aligned_zeros(rows: int) -> Array:
    """Rows of a model's size. On cache lines, they are read faster."""
    memory = np.zeros(rows * _SIZE + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * _SIZE].reshape(rows, _SIZE)


def _fraction_bits(name: str) -> int:
    is_layer = name in ("seat_layer", "table_layer", "scores", "merit")
    return learning.WEIGHT_BITS if is_layer else learning.UNIT_BITS


def fresh_weights(spec: GameSpec, rng: np.random.Generator) -> Array:
    """Most rows start at zero, so that those that no position uses take no room in a file."""
    weights = np.zeros(_SIZE, np.float32)
    layers = _by_layer(weights)
    for seeded in spec.seeded_rows:
        rows = layers["parts"][seeded.start : seeded.stop]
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
    scaled = [layers[name].ravel() / 2 ** _fraction_bits(name) for name in SHAPES]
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
        self.second_moment = np.zeros_like(weights)
        self.steps = 0
        self._gradient, self._scratch = _aligned_zeros(2)

    def state(self) -> dict[str, Array]:
        arrays = {key: getattr(self, name) for key, name in _STORED.items()}
        return arrays | {"steps": np.asarray(self.steps)}

    @classmethod
    def restored(cls, state: Mapping[str, Array]) -> "Learner":
        learner = cls(np.zeros(_SIZE, np.float32))
        for key, name in _STORED.items():
            getattr(learner, name)[:] = state[key]
        learner.steps = int(state["steps"])
        return learner

    def network(self) -> core.Buffer:
        return to_native(to_integers(self.average))

    def step(
        self,
        engine: core.Engine,
        features: Array,
        targets: Array,
        chosen: Array,
        learning_rate: float,
    ) -> None:
        """Learn from the chosen positions."""
        gradient, scratch = self._gradient, self._scratch
        learning.backpropagate(engine, self.weights, features, targets, chosen, gradient)
        self.steps += 1
        gradient *= 1 / len(chosen)
        # The tiny terms keep unused rows clear of subnormal numbers, which are slow.
        _blend(
            self.second_moment, np.add(np.square(gradient, out=scratch), 1e-20, out=scratch), 0.002
        )
        _blend(self.momentum, np.add(gradient, 1e-15, out=gradient), 0.1)
        np.sqrt(self.second_moment, out=scratch)
        scratch += _ADAM_EPSILON
        np.divide(self.momentum, scratch, out=scratch)
        scratch[_ROWS:] *= _LAYER_RATE
        scratch *= learning_rate * min(1, self.steps / 500)
        self.weights *= 1 - learning_rate * _WEIGHT_DECAY
        self.weights -= scratch
        scratch[:] = self.weights
        _blend(self.average, scratch, max(0.01, 1 / self.steps))


def _blend(mean: Array, sample: Array, share: float) -> None:
    """In place, and it spoils the sample: new arrays would cost more than the sums."""
    sample -= mean
    sample *= share
    mean += sample
