"""A network in floating point, and the optimiser that moves it."""

import dataclasses
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from splendor import _core as core
from splendor.bots.networks import (
    NEWER_LAYERS,
    Layers,
    Network,
    Shapes,
    completed,
    first_shapes,
    shapes_of,
)
from splendor.games.registry import spec_named
from splendor.games.spec import Coverage, GameSpec
from splendor.util.arrays import Array

BASE_GAME = "base"
_LAYER_RATE = 0.4  # layers learn more slowly than rows, since every position moves them
_ADDED_RATE = 3.0  # of the rows that a game adds to the base game's, which start from nothing
_ADAM_EPSILON = 1e-5  # large, so that one position cannot fling a rare row far
_WEIGHT_DECAY = 0.01
_WARM_UP_STEPS = 200
# A layer that has a matrix for each seat or kind of part: the rows of one.
_BLOCK_ROWS = {"table_layer": 64, "policy_rival_layer": 64, "policy_contest_layer": 32}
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


def _size(shapes: Shapes) -> int:
    return sum(map(math.prod, shapes.values()))


def _stored_shapes(game: str, size: int) -> Shapes:
    """A checkpoint holds its weights in one row, whose length tells which layers it has."""
    older = [
        {name: shape for name, shape in shapes.items() if name not in NEWER_LAYERS and wanted(name)}
        for shapes in (shapes_of(game), first_shapes(game))
        for wanted in (bool, lambda name: "policy" not in name)
    ]
    return {_size(shapes): shapes for shapes in (*older, shapes_of(game))}[size]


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
        name: np.full(shape, _LAYER_RATE ** _is_layer(name))
        for name, shape in shapes_of(game).items()
    }
    if (spec := spec_named(game)).base_rows:
        ones = {name: np.ones(shape) for name, shape in shapes_of(BASE_GAME).items()}
        for name, is_base in _widened(spec, ones).items():
            rates[name] *= np.where(is_base, 1, _ADDED_RATE)
    return _flat(game, rates)


def fresh_weights(spec: GameSpec, rng: np.random.Generator) -> Array:
    """Most rows start at zero, so that those that no position uses take no room in a file."""
    weights = np.zeros(_size(shapes_of(spec.name)), np.float32)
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


def transposed(game: str, weights: Array, out: Array) -> Array:
    """Only the matrices are written, since the gradient reads no more of it."""
    matrices = _by_layer(out, shapes_of(game))
    for name, layer in _by_layer(weights, shapes_of(game)).items():
        if name.endswith("_layer"):
            rows = _BLOCK_ROWS.get(name, len(layer))
            blocks = layer.reshape(-1, rows, layer.shape[1]).transpose(0, 2, 1)
            matrices[name].reshape(blocks.shape)[:] = blocks
    return out


class Batch(NamedTuple):
    """Some rows of the decisions that self-play wrote, each with its rules."""

    decisions: Array
    rows: list[int]
    rulesets: list[core.Ruleset]


class Learner:
    """AdamW (Loshchilov and Hutter, 2019). A running average of the weights does the playing."""

    def __init__(self, game: str, weights: Array, *, scales_prices: bool) -> None:
        self.game, self._rates, self.scales_prices = game, _relative_rates(game), scales_prices
        self.weights = _aligned_zeros(len(weights))
        self.weights[:] = weights
        self.average = weights.copy()
        self.momentum = np.zeros_like(weights)
        self.second_moment = np.zeros_like(weights)
        self.steps = np.zeros(2, np.int64)  # of the value head, then of the policy
        self._gradient, self._scratch = _aligned_zeros(len(weights)), np.zeros_like(weights)
        self._transposed = [_aligned_zeros(len(weights)) for _ in self.steps]
        values = _size(
            {name: shape for name, shape in shapes_of(game).items() if "policy" not in name}
        )
        self._heads = slice(values), slice(values, None)

    def state(self) -> dict[str, Array]:
        arrays = {key: getattr(self, name) for key, name in _STORED.items()}
        return arrays | {
            name: np.asarray(getattr(self, name)) for name in ("steps", "scales_prices")
        }

    @classmethod
    def restored(cls, game: str, state: Mapping[str, Array]) -> "Learner":
        scales_prices = bool(state.get("scales_prices", False))
        learner = cls(
            game, np.zeros(_size(shapes_of(game)), np.float32), scales_prices=scales_prices
        )
        shapes = _stored_shapes(game, len(state["weights"]))
        for key, name in _STORED.items():
            getattr(learner, name)[:] = _flat(game, _by_layer(state[key], shapes))
        learner.steps[:] = state["steps"]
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
        self.steps[1] = 0  # the rate warms up again, while Adam learns the new gradients' scale

    def step(self, of_policy: bool, batch: Batch, learning_rate: float, setting: float) -> None:
        """The heads share no weights, so two threads may each teach one."""
        which = int(of_policy)
        self.steps[which] += 1
        head, steps = self._heads[which], int(self.steps[which])
        weights, gradient, scratch = self.weights[head], self._gradient[head], self._scratch[head]
        momentum, second_moment = self.momentum[head], self.second_moment[head]
        back = transposed(self.game, self.weights, self._transposed[which])
        gradient[:] = 0
        core.loss(of_policy, self.weights, back, self._gradient, *batch, setting)
        gradient *= 1 / len(batch.rows)
        # The tiny terms keep unused rows clear of subnormal numbers, which are slow.
        _blend(second_moment, np.add(np.square(gradient, out=scratch), 1e-20, out=scratch), 0.002)
        _blend(momentum, np.add(gradient, 1e-15, out=gradient), 0.1)
        np.sqrt(second_moment, out=scratch)
        unbiased = math.sqrt(1 - 0.998**steps)
        scratch += _ADAM_EPSILON * unbiased
        np.divide(momentum, scratch, out=scratch)
        scratch *= self._rates[head]
        scratch *= learning_rate * unbiased * min(1, steps / _WARM_UP_STEPS)
        weights *= 1 - learning_rate * _WEIGHT_DECAY
        weights -= scratch
        scratch[:] = weights
        _blend(self.average[head], scratch, max(0.01, 1 / steps))


def _blend(mean: Array, sample: Array, share: float) -> None:
    """In place, and it spoils the sample: new arrays would cost more than the sums."""
    sample -= mean
    sample *= share
    mean += sample
