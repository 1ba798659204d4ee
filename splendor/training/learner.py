"""A network in floating point, and the optimiser that moves it."""

import dataclasses
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from splendor import _core as core
from splendor.bots.networks import Layers, Network, Shapes, completed, shapes_of, stored_shapes
from splendor.games.registry import spec_named
from splendor.games.spec import Coverage, GameSpec
from splendor.util.arrays import Array

BASE_GAME = "base"
_LAYER_RATE = 0.4  # layers learn more slowly than rows, since every position moves them
_POLICY_RATE = 4.0  # its targets are less noisy than the value head's
_ADDED_RATE = 3.0  # of the rows that a game adds to the base game's, which start from nothing
_ADAM_EPSILON = 1e-5  # large, so that one position cannot fling a rare row far
_WEIGHT_DECAY = 0.01
# By their names in a checkpoint.
_STORED = {
    "weights": "weights",
    "average": "average",
    "momentum": "momentum",
    "energy": "second_moment",
}


def _by_layer(flat: Array, shapes: Shapes) -> Layers:
    ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
    parts = zip(shapes.items(), np.split(flat, ends[:-1]), strict=True)
    return {name: part.reshape(shape) for (name, shape), part in parts}


def _size(game: str) -> int:
    return sum(map(math.prod, shapes_of(game).values()))


def _aligned_zeros(size: int) -> Array:
    """On cache lines, they are read faster."""
    memory = np.zeros(size + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][:size]


def _is_layer(name: str) -> bool:
    return name.endswith(("_layer", "scores", "merit"))


def _fraction_bits(name: str) -> int:
    return core.WEIGHT_BITS if _is_layer(name) else core.UNIT_BITS


def _flat(game: str, layers: Layers) -> Array:
    return np.concatenate([layer.ravel() for layer in completed(game, layers).values()]).astype(
        "f4"
    )


def _widened(spec: GameSpec, layers: Layers) -> Layers:
    """The base game's layers in those of a game that adds rows to them, which get zeros."""
    rows = np.concatenate(spec.base_rows)
    wide = completed(spec.name, layers)
    for name in layers.keys() & {"parts", "policy_parts"}:
        wide[name][:] = 0
        wide[name][rows] = layers[name]
    return wide


def adopted(spec: GameSpec, network: Network) -> Network:
    """A network of the base game as one of that game, to which its new features mean nothing."""
    return dataclasses.replace(
        network, game=spec.name, layers=_widened(spec, network.layers), coverage={}
    )


def _relative_rates(game: str) -> Array:
    rates = {
        name: np.full(shape, _LAYER_RATE ** _is_layer(name) * _POLICY_RATE ** ("policy" in name))
        for name, shape in shapes_of(game).items()
    }
    if (spec := spec_named(game)).base_rows:
        ones = {name: np.ones(shape) for name, shape in shapes_of(BASE_GAME).items()}
        for name, is_base in _widened(spec, ones).items():
            rates[name] *= np.where(is_base, 1, _ADDED_RATE)
    return _flat(game, rates)


def fresh_weights(spec: GameSpec, rng: np.random.Generator) -> Array:
    """Most rows start at zero, so that those that no position uses take no room in a file."""
    weights = np.zeros(_size(spec.name), np.float32)
    layers = _by_layer(weights, shapes_of(spec.name))
    for seeded in spec.seeded_rows:
        rows = layers["parts"][seeded.start : seeded.stop]
        rows[:] = rng.normal(0.02, 0.05, rows.shape)
    spreads = {"seat_layer": 0.08, "table_layer": 0.1, "scores": 0.05, "merit": 0.1}
    for name, spread in spreads.items():
        layers[name][:] = rng.normal(0, spread, layers[name].shape)
    return weights


def to_floats(network: Network) -> Array:
    scaled = {name: layer / 2 ** _fraction_bits(name) for name, layer in network.layers.items()}
    return _flat(network.game, scaled)


class Replay(NamedTuple):
    """The memory that self-play writes its samples to."""

    features: Array
    targets: Array
    tags: Array  # the siblings of a decision's first sample, and the seat of the first features
    decisions: Array


class Batch(NamedTuple):
    """Rows of a Replay. A row of `values` stands for its siblings too."""

    values: Array
    policies: Array


class Learner:
    """AdamW (Loshchilov and Hutter, 2019). A running average of the weights does the playing."""

    def __init__(self, game: str, weights: Array, *, scales_prices: bool) -> None:
        self.game, self._rates, self.scales_prices = game, _relative_rates(game), scales_prices
        self.weights = _aligned_zeros(len(weights))
        self.weights[:] = weights
        self.average = weights.copy()
        self.momentum = np.zeros_like(weights)
        self.second_moment = np.zeros_like(weights)
        self.steps = 0
        self._gradient, self._scratch = _aligned_zeros(len(weights)), np.zeros_like(weights)

    def state(self) -> dict[str, Array]:
        arrays = {key: getattr(self, name) for key, name in _STORED.items()}
        return arrays | {
            name: np.asarray(getattr(self, name)) for name in ("steps", "scales_prices")
        }

    @classmethod
    def restored(cls, game: str, state: Mapping[str, Array]) -> "Learner":
        scales_prices = bool(state.get("scales_prices", False))
        learner = cls(game, np.zeros(_size(game), np.float32), scales_prices=scales_prices)
        shapes = stored_shapes(game)[len(state["weights"]) != _size(game)]
        for key, name in _STORED.items():
            getattr(learner, name)[:] = _flat(game, _by_layer(state[key], shapes))
        learner.steps = int(state["steps"])
        return learner

    def network(self, coverage: Coverage) -> Network:
        layers = {
            name: np.rint(layer * 2 ** _fraction_bits(name)).clip(-32767, 32767).astype(np.int16)
            for name, layer in _by_layer(self.average, shapes_of(self.game)).items()
        }
        return Network(self.game, layers, coverage, scales_prices=self.scales_prices)

    @property
    def has_policy(self) -> bool:
        return bool(_by_layer(self.weights, shapes_of(self.game))["policy_item_layer"].any())

    def add_policy(self, rng: np.random.Generator) -> None:
        """Its encoder starts as the value head's, which already tells good cards from bad."""
        layers = _by_layer(self.weights, shapes_of(self.game))
        for name in ("parts", "traits", "seat_layer"):
            layers[f"policy_{name}"][:] = layers[name]
        for name in ("policy_context_layer", "policy_item_layer", "policy_group_layer"):
            layers[name][:] = rng.normal(0, 0.03, layers[name].shape)
        self.average[:] = self.weights
        self.steps = 0  # the rate warms up again, while Adam learns the new gradients' scale

    def step(
        self,
        engine: core.Engine,
        replay: Replay,
        batch: Batch,
        learning_rate: float,
        centring: float,
    ) -> None:
        gradient, scratch = self._gradient, self._scratch
        gradient[:] = 0
        if len(batch.values):
            samples = replay.features, replay.targets, replay.tags
            core.value_gradient(engine, self.weights, *samples, batch.values, centring, gradient)
        if len(batch.policies):
            core.policy_gradient(engine, self.weights, replay.decisions, batch.policies, gradient)
        self.steps += 1
        gradient *= 1 / max(1, len(batch.values))
        # The tiny terms keep unused rows clear of subnormal numbers, which are slow.
        _blend(
            self.second_moment, np.add(np.square(gradient, out=scratch), 1e-20, out=scratch), 0.002
        )
        _blend(self.momentum, np.add(gradient, 1e-15, out=gradient), 0.1)
        np.sqrt(self.second_moment, out=scratch)
        scratch += _ADAM_EPSILON
        np.divide(self.momentum, scratch, out=scratch)
        scratch *= self._rates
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
