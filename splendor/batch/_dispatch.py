"""Running a range of games in chunks: on our own threads, or on a user's Executor."""

import contextlib
import functools
import os
import pickle
import secrets
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from typing import Any, Protocol, TypeVar

from splendor._native.loader import core
from splendor._util import checks, data
from splendor._version import ENGINE_VERSION, __version__
from splendor.errors import InvalidValueError, WorkerError

Played = TypeVar("Played", covariant=True)
Value = TypeVar("Value")

Pending = Future[tuple[Any, float]]  # what a chunk gave, and the seconds that it took

MAX_WORKERS = 100_000
# Long enough to hide the cost of a hand-over, short enough for progress and for Ctrl-C.
_LOCAL_SECONDS = 0.1
_REMOTE_SECONDS = 0.5
_CHUNKS_PER_WORKER = 3


class Job(Protocol[Played]):
    """Picklable work on any range of games. What it gives for a game depends on no other."""

    @property
    def first_chunk(self) -> int: ...

    @property
    def largest_chunk(self) -> int: ...

    @property
    def calls_python(self) -> bool: ...

    def __call__(self, games: range, cancelled: core.Flag, /) -> Played: ...


class AbandonedError(Exception):
    """A chunk was cancelled, and nobody is waiting for it."""


@functools.cache
def engine_identity() -> str:
    """The same in two installations only if they play the same games."""
    return f"splendor {__version__}, engine {ENGINE_VERSION}, data {data.digest()}"


def _timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


_unpickle_job = functools.lru_cache(maxsize=4)(pickle.loads)


def run_remotely(identity: str, pickled_job: bytes, games: range) -> tuple[Any, float]:
    """What a worker runs. Keep its name and arguments, or other versions cannot refuse politely."""
    if identity != engine_identity():
        raise WorkerError(
            f"a worker runs {engine_identity()}, but this process runs {identity}; "
            "install the same version on every worker"
        )
    try:
        _, job = _unpickle_job(pickled_job)
    except (ImportError, AttributeError) as error:
        raise WorkerError(f"a worker cannot import one of the bots: {error}") from None
    return _timed(job, games, core.Flag())


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _has_audience() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or (sys.stderr is not None and sys.stderr.isatty())


class Runner:
    """Who plays the games of one call, and whether the user watches."""

    def __init__(self, workers: object, executor: Any, progress: object) -> None:
        self._workers = (
            None if workers is None else checks.whole_number("workers", workers, 1, MAX_WORKERS)
        )
        self._progress = None if progress is None else checks.boolean("progress", progress)
        if isinstance(executor, type):
            raise InvalidValueError(f"executor must be an instance, as in {executor.__name__}()")
        if hasattr(executor, "get_executor"):  # a Dask client
            executor = executor.get_executor(pure=False)
        if executor is not None and not callable(getattr(executor, "submit", None)):
            raise InvalidValueError(
                "executor must be a concurrent.futures.Executor or a Dask Client, "
                f"not {checks.show(executor)}"
            )
        self._executor = executor

    def threads(self, *, calls_python: bool = False) -> int:
        # Python bots hold the GIL, so more threads would only slow them.
        return min(self._workers or (1 if calls_python else usable_cores()), 1024)

    def _size(self, job: Job[Any]) -> int:
        if self._executor is None:
            return self.threads(calls_python=job.calls_python)
        if self._workers is not None:
            return self._workers
        if (client := getattr(self._executor, "_client", None)) is not None:
            return max(1, sum(client.nthreads().values()))
        return getattr(self._executor, "_max_workers", None) or usable_cores()

    @contextlib.contextmanager
    def watching(
        self, total: int, label: str, unit: str = "games"
    ) -> Iterator[Callable[[float], object]]:
        """A function to call with each number of games played."""
        if not (_has_audience() if self._progress is None else self._progress):
            yield lambda played: None
            return
        from tqdm import tqdm

        delay = 1.0 if self._progress is None else 0.0
        with tqdm(
            total=total, desc=label, unit=f" {unit}", unit_scale=True, delay=delay, leave=False
        ) as bar:
            yield bar.update

    @contextlib.contextmanager
    def playing(
        self,
        job: Job[Any],
        games: range,
        digest: Callable[[range, Any], Any] = lambda games, played: played,
    ) -> Iterator[Iterator[tuple[range, Any]]]:
        """Chunks in order, each with `digest` of what it gave. Leaving cancels the rest.

        On threads `digest` runs in the worker, so it must be safe for disjoint chunks.
        """
        size = self._size(job)
        with contextlib.ExitStack() as stack:
            if self._executor is None or isinstance(self._executor, ThreadPoolExecutor):
                cancelled, pool = core.Flag(), self._executor
                if pool is None:
                    pool = ThreadPoolExecutor(size, "splendor")
                    stack.callback(pool.shutdown, wait=False, cancel_futures=True)
                stack.callback(cancelled.set)
                submit = functools.partial(
                    pool.submit, _timed, lambda chunk: digest(chunk, job(chunk, cancelled))
                )
                chunks = _in_order(submit, job, games, size, _LOCAL_SECONDS)
                yield stack.enter_context(contextlib.closing(chunks))
            else:
                submit = functools.partial(
                    self._executor.submit, run_remotely, engine_identity(), _pickled(job)
                )
                chunks = _in_order(submit, job, games, size, _REMOTE_SECONDS)
                stack.enter_context(contextlib.closing(chunks))
                yield ((chunk, digest(chunk, played)) for chunk, played in chunks)


def _pickled(job: Job[Any]) -> bytes:
    import cloudpickle  # so that lambdas, and functions from a notebook, can travel

    try:
        # The token keeps a worker from reusing its copy of a bot that has since been edited.
        return bytes(cloudpickle.dumps((secrets.token_hex(8), job)))
    except Exception as error:
        raise InvalidValueError(
            f"a bot cannot be sent to the executor's workers: {error}"
        ) from None


def _submitted(submit: Callable[[range], Pending], chunk: range) -> Pending:
    try:
        return submit(chunk)
    except BrokenExecutor:
        raise
    except Exception as error:
        raise WorkerError(f"the executor takes no work: {error}") from error


def result_of(future: Future[Value]) -> Value:
    while not future.done():
        wait([future], timeout=0.2)  # an endless wait is deaf to Ctrl-C on Windows
    return future.result()


def _in_order(
    submit: Callable[[range], Pending],
    job: Job[Any],
    games: range,
    workers: int,
    seconds: float,
) -> Generator[tuple[range, Any], None, None]:
    """Keep a few chunks in flight for each worker, sized by the time that earlier ones took."""
    in_flight: deque[tuple[range, Pending]] = deque()
    size = job.first_chunk
    try:
        while games or in_flight:
            while games and len(in_flight) < _CHUNKS_PER_WORKER * workers:
                # Chunks shrink towards the end, so that the workers finish together.
                share = max(job.first_chunk, len(games) // (2 * workers - 1))
                count = min(size, share, job.largest_chunk)
                chunk, games = games[:count], games[count:]
                in_flight.append((chunk, _submitted(submit, chunk)))
            played, elapsed = result_of(in_flight[0][1])
            chunk = in_flight.popleft()[0]
            size = max(1, min(16 * len(chunk), int(len(chunk) * seconds / max(elapsed, 1e-6))))
            yield chunk, played
    except BrokenExecutor as error:
        raise WorkerError(f"the executor lost a worker: {error}") from error
    finally:
        for _, future in in_flight:
            future.cancel()
