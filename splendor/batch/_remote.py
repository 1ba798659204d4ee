"""What passes between the caller and a worker in another process."""

import functools
import pickle
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from splendor import _core as core
from splendor._util import data
from splendor._version import ENGINE_VERSION, __version__
from splendor.batch._chunks import Job, Timed, timed
from splendor.errors import InvalidValueError, WorkerError

_PROTOCOL = 2  # changes with the classes that a pickled job or its result names


@functools.cache
def engine_identity() -> str:
    """The same in two installations only if they read each other's jobs and play the same games."""
    engine = f"engine {ENGINE_VERSION}, data {data.digest()}"
    return f"splendor {__version__}, {engine}, protocol {_PROTOCOL}"


def pickled(job: Job[Any]) -> bytes:
    from splendor._util import by_value

    try:
        # The token keeps a worker from reusing a copy of a bot that has played, and so changed.
        return by_value.dumps((secrets.token_hex(8), job))
    except Exception as error:
        raise InvalidValueError(
            f"a bot cannot be sent to the executor's workers: {error}"
        ) from None


@functools.lru_cache(maxsize=4)
def _unpickle_job(pickled_job: bytes) -> Any:
    from splendor._util import by_value

    return by_value.loads(pickled_job)


def run_remotely(identity: str, pickled_job: bytes, games: range) -> Timed:
    """What a worker runs. Keep its path and arguments, or other versions cannot refuse politely."""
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


run_remotely.__module__ = "splendor._dispatch"  # where every release looks for it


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
            f"a worker cannot import the package splendor ({error}); "
            f"install splendor {__version__} on every worker"
        ) from None
