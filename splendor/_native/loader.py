"""Loads the compiled engine, and picks the kernel for this CPU."""

import importlib
import importlib.util
import os
from pathlib import Path

from splendor._util import checks
from splendor.errors import InvalidValueError

if importlib.util.find_spec("splendor._core") is None:
    raise ImportError(
        "splendor's Cython core is not built for this Python. Build it with: "
        f'python -m pip install -e "{Path(__file__).parents[2]}"'
    )

from splendor import _core as core

__all__ = ["core", "kernel", "kernels", "use_kernel"]

_current = ""


def kernels() -> tuple[str, ...]:
    """The kernels that this build can run on this CPU, the preferred one first."""
    names = ["avx2", "baseline"] if core.cpu_has_avx2() else ["baseline"]
    return tuple(name for name in names if importlib.util.find_spec(f"splendor._kernels.{name}"))


def kernel() -> str:
    """The name of the kernel in use."""
    return _current


def use_kernel(name: str) -> None:
    """Play all further games of this process on one of `kernels()`. Only the speed changes."""
    global _current
    name = checks.one_of("kernel for this CPU", name, kernels())
    core.use_kernel(importlib.import_module(f"splendor._kernels.{name}").capsule)
    _current = name


try:
    use_kernel(os.environ.get("SPLENDOR_KERNEL") or kernels()[0])
except InvalidValueError as error:
    raise InvalidValueError(f"SPLENDOR_KERNEL: {error}") from None
