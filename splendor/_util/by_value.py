"""Pickles that carry the user's own code, so that another process runs it as it is here and now.

A pickle usually names a function, and a worker would then run whatever it once imported.
"""

import contextlib
import functools
import io
import pickle
import pkgutil
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Set
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

_CACHED = type(functools.cache(abs))
_REGISTRY_LOCK = threading.Lock()  # cloudpickle has one registry for the whole process


@functools.cache
def is_installed(name: str, file: str) -> bool:
    """Whether it lies where an installer put it, which may be any folder on the path."""
    path = Path(file)
    if {"site-packages", "dist-packages"} & set(path.parts):
        return True
    root = path.joinpath(*[".."] * (1 + name.count(".") + (path.stem == "__init__"))).resolve()
    return file.startswith(sysconfig.get_path("stdlib")) or any(root.glob("*.dist-info"))


def _own_modules() -> list[ModuleType]:
    """Those that are not installed, and whose packages are all Python source."""
    own, others = [], {"splendor", "cloudpickle", *sys.stdlib_module_names}
    for name, module in sys.modules.copy().items():
        package = name.partition(".")[0]
        if package in others or type(module) is not ModuleType or module.__name__ != name:
            continue
        if file := vars(module).get("__file__"):
            if not file.endswith(".py") or is_installed(name, file):
                others.add(package)
            else:
                own.append((package, module))
    return [module for package, module in own if package not in others]


@contextlib.contextmanager
def _registered(modules: list[ModuleType]) -> Iterator[None]:
    with _REGISTRY_LOCK, contextlib.ExitStack() as stack:
        already = cloudpickle.list_registry_pickle_by_value()
        for module in modules:
            if module.__name__ not in already:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> object:
    return functools.lru_cache(**options)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A global that cannot travel, such as a lock or a connection, is the worker's own."""

    def __init__(self, file: io.BytesIO, modules: Set[str], travels: dict[int, bool]) -> None:
        super().__init__(file)
        self._modules, self._travels = modules, travels
        self._unread = set(modules) - {"__main__"}
        self._globals: dict[int, str] = {}  # of the modules whose code has been met

    def _meet(self, names: dict[str, Any]) -> None:
        if (module := names.get("__name__")) in self._unread:
            self._unread.remove(module)
            for name, value in names.copy().items():
                if not isinstance(value, FunctionType | ModuleType | type):
                    self._globals[id(value)] = f"{module}:{name}"

    def persistent_id(self, value: object) -> str | None:
        if isinstance(value, FunctionType | ModuleType):
            self._meet(value.__globals__ if isinstance(value, FunctionType) else vars(value))
        elif id(value) in self._globals and not self._can_travel(value):
            return self._globals[id(value)]
        return None

    def _can_travel(self, value: object) -> bool:
        if id(value) not in self._travels:
            self._travels[id(value)] = True  # for the trial itself
            try:
                _Pickler(io.BytesIO(), self._modules, self._travels).dump(value)
            except Exception:
                self._travels[id(value)] = False
        return self._travels[id(value)]

    def reducer_override(self, value: Any) -> Any:
        if type(value) is _CACHED and value.__module__ in self._modules:  # else it goes by name
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return pkgutil.resolve_name(name)


def loads(content: bytes) -> Any:
    return _Unpickler(io.BytesIO(content)).load()


def dumps(value: object) -> bytes:
    modules, file = _own_modules(), io.BytesIO()
    with _registered(modules):
        _Pickler(file, {module.__name__ for module in modules}, {}).dump(value)
    return file.getvalue()
