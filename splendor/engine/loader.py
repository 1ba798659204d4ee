"""Loads the compiled engines, and picks the kernel for this CPU."""

import importlib
import importlib.util
import os
from pathlib import Path

from splendor._pickles import public
from splendor.errors import InvalidValueError
from splendor.util import checks

try:
    import splendor._core as core
except ModuleNotFoundError as error:
    raise ImportError(
        "splendor's Cython core is not built for this Python. Build it with: "
        f'python -m pip install -e "{Path(__file__).parents[2]}"'
    ) from error


# The extensions of a game that give each kernel its play, and its network's arithmetic.
_EXTENSIONS = {
    "avx512": ("avx2", "avx512"),
    "avx2": ("avx2", "avx2"),
    "baseline": ("bindings", "bindings"),
}

_current = ""
_engines: dict[str, core.Engine] = {}


def _modules(game: str, kernel: str) -> list[str]:
    return [f"splendor.games.{game}.{name}" for name in _EXTENSIONS[kernel]]


def _capsules(game: str, kernel: str) -> tuple[object, object]:
    play, network = map(importlib.import_module, _modules(game, kernel))
    return play.game_capsule, network.network_capsule


@public
def kernels() -> tuple[str, ...]:
    """The kernels that this build can run on this CPU, the preferred one first."""
    return tuple(
        name
        for name in core.cpu_kernels()
        if all(map(importlib.util.find_spec, _modules("base", name)))
    )


@public
def kernel() -> str:
    """The name of the kernel in use."""
    return _current


@public
def use_kernel(name: str) -> None:
    """Play all further games of this process on one of `kernels()`. Only the speed changes."""
    global _current
    name = checks.one_of("kernel for this CPU", name, kernels())
    for game, loaded in list(_engines.items()):
        loaded.use_kernel(*_capsules(game, name))
    _current = name


def engine(game: str) -> core.Engine:
    """A game's engine, which is loaded on first use and follows `use_kernel`."""
    if game not in _engines:
        _engines.setdefault(game, core.Engine(*_capsules(game, _current)))
    return _engines[game]


try:
    use_kernel(os.environ.get("SPLENDOR_KERNEL") or kernels()[0])
except InvalidValueError as error:
    raise InvalidValueError(f"SPLENDOR_KERNEL: {error}") from None
