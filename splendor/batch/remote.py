"""What passes between the caller and a worker in another process.

A pickle usually names a function, and a worker would then run whatever it once imported. So the
user's own modules travel by value, as they are here and now.
"""

import contextlib
import functools
import io
import pickle
import pkgutil
import secrets
import sys
import threading
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from splendor import _core as core
from splendor._version import ENGINE_VERSION, __version__
from splendor.batch.chunks import Job, Timed, timed
from splendor.bots.globals import is_installed
from splendor.errors import InvalidValueError, WorkerError
from splendor.util import data

_CACHED = type(functools.cache(abs))
_REGISTRY_LOCK = threading.Lock()  # cloudpickle has one registry for the whole process
_PROTOCOL = 4  # changes with the classes that a pickled job or its result names


@functools.cache
def engine_identity() -> str:
    """The same in two installations only if they read each other's jobs and play the same games."""
    engine = f"engine {ENGINE_VERSION}, data {data.digest()}"
    return f"splendor {__version__}, {engine}, protocol {_PROTOCOL}"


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


def pickled(job: Job[Any]) -> bytes:
    modules, file = _own_modules(), io.BytesIO()
    pickler = _Pickler(file, {module.__name__ for module in modules}, {})
    try:
        with _registered(modules):
            # The token keeps a worker from reusing a copy of a bot that has played, and so changed.
            pickler.dump((secrets.token_hex(8), job))
    except Exception as error:
        raise InvalidValueError(
            f"a bot cannot be sent to the executor's workers: {error}"
        ) from None
    return file.getvalue()


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return pkgutil.resolve_name(name)


@functools.lru_cache(maxsize=4)
def _unpickle_job(pickled_job: bytes) -> Any:
    return _Unpickler(io.BytesIO(pickled_job)).load()


def run_remotely(identity: str, pickled_job: bytes, games: range) -> Timed:
    """What a worker runs."""
    if identity != engine_identity():
        raise WorkerError(
            f"a worker runs {engine_identity()}, but this process runs {identity}; "
            "install the same version on every worker"
        )
    try:
        _, job = _unpickle_job(pickled_job)
    except (ImportError, AttributeError) as error:
        raise WorkerError(f"a worker cannot import one of the bots: {error}") from None
    return timed(job, games, core.Flag())


@dataclass(frozen=True)
class _Call:
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return run_remotely, self.arguments


def order(pickled_job: bytes, games: range) -> bytes:
    """Unpickling this plays the games.

    So a task needs only `pickle.loads`: a scheduler passes it on without our package, and a worker
    without it fails in the task, where the error comes back.
    """
    return pickle.dumps(_Call((engine_identity(), pickled_job, games)))


def checked(chunks: Iterator[tuple[range, Any]]) -> Iterator[tuple[range, Any]]:
    """Only a worker that never reached `run_remotely` lets an ImportError out."""
    try:
        yield from chunks
    except ImportError as error:
        raise WorkerError(
            f"a worker cannot import the package splendor, or has another version ({error}); "
            f"install splendor {__version__} on every worker"
        ) from None
