"""The expert's weights, and the file that holds them."""

import functools
import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor._core import learning
from splendor._native.loader import core, engine
from splendor._util import checks, files
from splendor._util.checks import check_version
from splendor._util.data import BASE_DATA
from splendor._util.words import listing
from splendor.bots._coverage import Coverage
from splendor.errors import FileFormatError, InvalidValueError

Layers = dict[str, NDArray[Any]]

FORMAT_VERSION = 1
_FORMAT = "splendor-weights"
MAX_BYTES = 50_000_000
SHAPES = learning.layer_shapes(engine("classic"))  # version 1 is of the base game


def to_native(layers: Layers) -> core.Buffer:
    arranged = dict(layers)
    for name in ("seat_layer", "table_layer"):
        inputs, units = layers[name].shape
        arranged[name] = layers[name].reshape(inputs // 2, 2, units).transpose(0, 2, 1)
    return core.Buffer(b"".join(arranged[name].astype("=i2").tobytes() for name in SHAPES))


@dataclass(frozen=True, eq=False)
class Network:
    """For one number of players."""

    layers: Layers
    coverage: Coverage

    @functools.cached_property
    def native(self) -> core.Buffer:
        return to_native(self.layers)


@dataclass(frozen=True, eq=False)
class Weights:
    networks: Mapping[int, Network]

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
            digest.update(bytes([players]))
            for name in SHAPES:
                digest.update(network.layers[name].astype("<i2").tobytes())
        return digest.hexdigest()[:8]


def write_arrays(path: Path, about: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    """A NumPy archive, with a description in JSON beside the arrays."""
    with files.replacing(path) as file:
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
    return coverages, {
        f"{prefix}{key}_{name}": layer.astype("<i2")
        for key, network in networks.items()
        for name, layer in network.layers.items()
    }


def unpack(coverages: Any, arrays: Mapping[str, Any], prefix: str = "") -> dict[int, Network]:
    networks = {}
    for key, stored in coverages.items():
        layers = {name: arrays[f"{prefix}{key}_{name}"] for name in SHAPES}
        for name, layer in layers.items():
            if layer.shape != SHAPES[name] or layer.dtype != "<i2":
                raise InvalidValueError(f"its layer {name} has the wrong shape or type")
        coverage = {
            name: [checks.number(name, end, 0, math.inf) for end in (low, high)]
            for name, (low, high) in stored.items()
        }
        networks[int(key)] = Network(layers, coverage)
    return networks


def save(weights: Weights, path: Path) -> None:
    coverages, arrays = pack(weights.networks)
    about = {"format": _FORMAT, "format_version": FORMAT_VERSION, "coverage": coverages}
    write_arrays(path, about, arrays)


@functools.lru_cache(maxsize=8)
def parse(content: bytes, name: str) -> Weights:
    with reading_arrays(content, name) as (about, arrays):
        if about["format"] != _FORMAT:
            raise InvalidValueError(f"it holds {checks.show(about['format'])}, not weights")
        check_version(about["format_version"], FORMAT_VERSION)
        networks = unpack(about["coverage"], arrays)
        return Weights({count: networks[count] for count in checks.player_counts(list(networks))})


@functools.cache
def shipped() -> Weights:
    path = BASE_DATA / "expert.npz"
    return parse(files.read_bytes(path), str(path))
