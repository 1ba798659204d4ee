"""The learned bots' weights, and the file that holds them."""

import functools
import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor import _core as core
from splendor.engine.loader import engine
from splendor.errors import FileFormatError, InvalidValueError
from splendor.games.registry import GAMES, spec_named
from splendor.games.spec import Coverage, GameAdapter
from splendor.util import checks, files
from splendor.util.checks import check_version
from splendor.util.data import DATA
from splendor.util.words import listing

Layers = dict[str, NDArray[Any]]

FORMAT_VERSION = 3
_FORMAT = "splendor-weights"
MAX_BYTES = 50_000_000
_FIRST_GAME = "base"  # the only one in version 1
_DEFAULT_SHARPNESS = 1.1
# Of the policy. Weights before version 3 lack them.
NEWER_LAYERS = (
    "policy_rival_layer",
    "policy_contest_layer",
    "policy_to_groups_layer",
    "policy_to_items_layer",
    "policy_merit",
)
_LEAST_DEARNESS = 1.15  # a deck that is less dear is read as it is
_OPENING_ROUNDS = 20  # by then a position's value no longer errs by seat

Shapes = Mapping[str, tuple[int, int]]


@functools.cache
def shapes_of(game: str) -> Shapes:
    return core.layer_shapes(engine(game))


def first_shapes(game: str) -> Shapes:
    """With the rows that each layer had when the game's first weights were released."""
    rows = spec_named(game).first_rows
    return {
        name: (rows.get(name.removeprefix("policy_"), shape[0]), shape[1])
        for name, shape in shapes_of(game).items()
    }


def _marker(name: str) -> str:
    """A network has a layer if it has this one."""
    if name in NEWER_LAYERS:
        return NEWER_LAYERS[0]
    return "policy_parts" if "policy" in name else "parts"


def completed(game: str, layers: Layers) -> Layers:
    """With zeros for what an older network lacks, which leaves its values as they were."""
    whole = {
        name: np.zeros(shape, layers["parts"].dtype) for name, shape in shapes_of(game).items()
    }
    for name, layer in layers.items():
        rows = np.arange(len(whole[name]))
        if name.endswith("parts") and len(layer) < len(rows):
            rows = np.delete(rows, spec_named(game).newer_parts)
        whole[name][rows[: len(layer)]] = layer
    return whole


def to_native(game: str, layers: Layers, price_scale: int, sees_rivals: bool) -> core.Buffer:
    def arranged(name: str, layer: NDArray[Any]) -> NDArray[Any]:
        is_paired = name.endswith("_layer")
        return layer.reshape(-1, 2, layer.shape[1]).transpose(0, 2, 1) if is_paired else layer

    pieces = (arranged(*item).astype("=i2").tobytes() for item in completed(game, layers).items())
    return core.Buffer(b"".join(pieces) + np.array([price_scale, sees_rivals], np.int16).tobytes())


@dataclass(frozen=True, eq=False)
class Network:
    """For one number of players."""

    game: str
    layers: Layers
    coverage: Coverage
    sharpness: float = _DEFAULT_SHARPNESS  # the power that calibrates the search's chances
    scales_prices: bool = False  # whether it reads a dear deck's tokens at a smaller scale
    seat_odds: tuple[float, ...] = ()  # what each seat's chance in an opening is multiplied by
    _natives: dict[int, core.Buffer] = field(default_factory=dict, init=False, repr=False)

    @property
    def has_policy(self) -> bool:
        return "policy_parts" in self.layers

    @property
    def sees_rivals(self) -> bool:
        """Whether its policy does, and so needs little help from the value head."""
        return NEWER_LAYERS[0] in self.layers

    def with_policy_of(self, other: "Network") -> "Network":
        layers = {name: layer for name, layer in self.layers.items() if "policy" not in name}
        layers |= {name: layer for name, layer in other.layers.items() if "policy" in name}
        return replace(self, layers=layers)

    def calibrated(self, chances: Sequence[float], round: int) -> list[float]:
        """A network learns from play with little search, in which a lead is less safe, and the
        seats do not fare quite as they do between experts."""
        early = max(0, 1 - (round - 1) / _OPENING_ROUNDS)
        odds = [
            math.pow(chance, self.sharpness) * math.pow(factor, early)
            for chance, factor in zip(chances, self.seat_odds or [1] * len(chances), strict=True)
        ]
        return [one / sum(odds) for one in odds]

    def native(self, adapter: GameAdapter) -> core.Buffer:
        is_scaled = self.scales_prices and adapter.dearness > _LEAST_DEARNESS
        scale = round(core.FULL_SCALE / adapter.dearness) if is_scaled else core.FULL_SCALE
        if scale not in self._natives:
            self._natives[scale] = to_native(self.game, self.layers, scale, self.sees_rivals)
        return self._natives[scale]


@dataclass(frozen=True, eq=False)
class Weights:
    networks: Mapping[int, Network]

    @property
    def game(self) -> str:
        return next(iter(self.networks.values())).game

    def for_players(self, players: int) -> Network:
        if players not in self.networks:
            raise InvalidValueError(
                f"these weights were trained for {listing(self.networks, 'and')} players, "
                f"not for {players}"
            )
        return self.networks[players]

    @functools.cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for players, network in sorted(self.networks.items()):
            digest.update(bytes([players]) + b"scaled" * network.scales_prices)
            for layer in network.layers.values():
                digest.update(layer.astype("<i2").tobytes())
        return digest.hexdigest()[:8]


def write_arrays(path: Path, about: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    """A NumPy archive, with a description in JSON beside the arrays."""
    with files.replacing(path, files.WORK) as file:
        np.savez_compressed(file, about=np.array(json.dumps(about).encode()), **arrays)


@contextmanager
def reading_arrays(content: bytes, name: object) -> Iterator[tuple[Any, Mapping[str, Any]]]:
    """What `write_arrays` wrote. Whatever goes wrong in taking it apart is the file's fault."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(item.file_size for item in archive.infolist()) > MAX_BYTES:
                raise InvalidValueError("it is far too large")
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            yield json.loads(arrays["about"].item()), arrays
    except InvalidValueError as error:
        raise FileFormatError(f"cannot use {name}: {error}") from None
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, MemoryError, RuntimeError),
        *(LookupError, TypeError, ValueError, AttributeError),
    ) as error:
        raise FileFormatError(
            f"{name} is damaged, or is not a file that train_expert wrote: {error}"
        ) from None


def pack(networks: Mapping[Any, Network], prefix: str = "") -> tuple[dict[str, Any], Layers]:
    """Each network's coverage and layers, named for a file."""
    coverages = {str(key): network.coverage for key, network in networks.items()}
    arrays: Layers = {}
    for key, network in networks.items():
        own: Layers = {name: layer.astype("<i2") for name, layer in network.layers.items()}
        for name in ("sharpness", "scales_prices", "seat_odds"):
            own[name] = np.array(getattr(network, name))
        arrays |= {f"{prefix}{key}_{name}": array for name, array in own.items()}
    return coverages, arrays


def unpack(
    game: str, coverages: Any, arrays: Mapping[str, Any], prefix: str = ""
) -> dict[int, Network]:
    networks, shapes, first = {}, shapes_of(game), first_shapes(game)
    for key, stored in coverages.items():
        layers = {
            name: arrays[f"{prefix}{key}_{name}"]
            for name in shapes
            if _marker(name) == "parts" or f"{prefix}{key}_{_marker(name)}" in arrays
        }
        for name, layer in layers.items():
            if layer.shape not in (shapes[name], first[name]) or layer.dtype != "<i2":
                raise InvalidValueError(f"its layer {name} has the wrong shape or type")
        coverage = {
            name: [checks.number(name, end, 0, math.inf) for end in (low, high)]
            for name, (low, high) in stored.items()
        }
        sharpness = np.asarray(arrays.get(f"{prefix}{key}_sharpness", _DEFAULT_SHARPNESS)).item()
        scales_prices = bool(arrays.get(f"{prefix}{key}_scales_prices", False))
        seat_odds = np.asarray(arrays.get(f"{prefix}{key}_seat_odds", ())).tolist()
        if not prefix and len(seat_odds) not in (0, int(key)):
            raise InvalidValueError(f"its {key}_seat_odds are not one for each seat")
        networks[int(key)] = Network(
            game,
            layers,
            coverage,
            checks.number("sharpness", sharpness, 0.1, 10),
            scales_prices,
            tuple(checks.number("seat_odds", odds, 0.01, 100) for odds in seat_odds),
        )
    return networks


def save(weights: Weights, path: Path) -> None:
    coverages, arrays = pack(weights.networks)
    about = {
        "format": _FORMAT,
        "format_version": FORMAT_VERSION,
        "game": spec_named(weights.game).stored_name,
        "coverage": coverages,
    }
    write_arrays(path, about, arrays)


@functools.lru_cache(maxsize=8)
def parse(content: bytes, name: str) -> Weights:
    with reading_arrays(content, name) as (about, arrays):
        if about["format"] != _FORMAT:
            raise InvalidValueError(f"it holds {checks.show(about['format'])}, not weights")
        check_version(about["format_version"], FORMAT_VERSION)
        names = {spec.stored_name: spec.name for spec in GAMES}
        game = (
            names[checks.one_of("game", about["game"], names)] if "game" in about else _FIRST_GAME
        )
        networks = unpack(game, about["coverage"], arrays)
        return Weights({count: networks[count] for count in checks.player_counts(list(networks))})


@functools.cache
def shipped(game: str = _FIRST_GAME) -> Weights:
    path = DATA / game / "data" / "expert.npz"
    return parse(files.read_bytes(path), str(path))
