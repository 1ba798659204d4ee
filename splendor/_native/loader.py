"""Loads the compiled engine, and picks the kernel for this CPU."""

import importlib
import importlib.util
import os
import pkgutil
from pathlib import Path

from splendor import _kernels
from splendor._util import checks
from splendor.errors import InvalidValueError

try:
    from splendor import _core as core
except ModuleNotFoundError as error:
    raise ImportError(
        "splendor's Cython core is not built for this Python. Build it with: "
        f'python -m pip install -e "{Path(__file__).parents[2]}"'
    ) from error

__all__ = ["core", "engine", "games", "kernel", "kernels", "use_kernel"]

_current = ""
_engines: dict[str, core.Engine] = {}


def _module(game: str, name: str) -> str:
    return f"splendor._kernels.{game}_{name}"


def kernels() -> tuple[str, ...]:
    """The kernels that this build can run on this CPU, the preferred one first."""
    names = core.cpu_kernels()
    return tuple(name for name in names if importlib.util.find_spec(_module("classic", name)))


def kernel() -> str:
    """The name of the kernel in use."""
    return _current


def use_kernel(name: str) -> None:
    """Play all further games of this process on one of `kernels()`. Only the speed changes."""
    global _current
    name = checks.one_of("kernel for this CPU", name, kernels())
    for game, loaded in list(_engines.items()):
        loaded.use_kernel(importlib.import_module(_module(game, name)).capsule)
    _current = name


def games() -> list[str]:
    """Those that this build has an engine for."""
    modules = pkgutil.iter_modules(_kernels.__path__)
    return sorted({module.name.rpartition("_")[0] for module in modules} - {""})


def engine(game: str) -> core.Engine:
    """A game's engine, which is loaded on first use and follows `use_kernel`."""
    if game not in _engines:
        capsule = importlib.import_module(_module(game, _current)).capsule
        _engines.setdefault(game, core.Engine(capsule))
    return _engines[game]


try:
    use_kernel(os.environ.get("SPLENDOR_KERNEL") or kernels()[0])
except InvalidValueError as error:
    raise InvalidValueError(f"SPLENDOR_KERNEL: {error}") from None
