"""Running a range of games in chunks: on our own threads, or on a user's Executor."""

import contextlib
import functools
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any

from splendor import _core as core
from splendor.batch import remote
from splendor.batch.chunks import ExecutorPool, Job, Pool, Summed, in_order, timed
from splendor.batch.dask import DaskPool, is_dask_client
from splendor.batch.progress import Forecast, progress_bar
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.interrupts import deferred
from splendor.util.memory import usable_cores

MAX_WORKERS = 100_000
# A chunk is long enough to hide the cost of a hand-over, and short enough for progress and Ctrl-C.
_THREAD_SECONDS = 0.1
_PROCESS_SECONDS = 0.5
_CLUSTER_SECONDS = 4.0


class Runner:
    """Who plays the games of one call, and whether the user watches."""

    def __init__(self, workers: object, executor: Any, progress: object) -> None:
        self._workers = (
            None if workers is None else checks.whole_number("workers", workers, 1, MAX_WORKERS)
        )
        self._progress = None if progress is None else checks.boolean("progress", progress)
        if isinstance(executor, type):
            raise InvalidValueError(f"executor must be an instance, as in {executor.__name__}()")
        if executor is not None and not callable(getattr(executor, "submit", None)):
            raise InvalidValueError(
                "executor must be a concurrent.futures.Executor or a Dask Client, "
                f"not {checks.show(executor)}"
            )
        if is_dask_client(executor) and executor.asynchronous:
            raise InvalidValueError("executor must be a Dask Client without asynchronous=True")
        self._executor = executor
        self.uses_threads = executor is None or isinstance(executor, ThreadPoolExecutor)
        self._forewarned: set[str] = set()

    def threads(self, *, calls_python: bool = False) -> int:
        # Python bots hold the GIL, so more threads would only slow them.
        return min(self._workers or (1 if calls_python else usable_cores()), 1024)

    def _size(self, job: Job[Any]) -> int:
        if self._executor is None:
            return self.threads(calls_python=job.calls_python)
        return self._workers or getattr(self._executor, "_max_workers", None) or usable_cores()

    @property
    def _chunk_seconds(self) -> float:
        if self.uses_threads:
            return _THREAD_SECONDS
        is_nearby = isinstance(self._executor, ProcessPoolExecutor)
        return _PROCESS_SECONDS if is_nearby else _CLUSTER_SECONDS

    @contextlib.contextmanager
    def watching(
        self,
        total: int,
        label: str,
        unit: str = "games",
        *,
        beyond: Callable[[], float] = lambda: 0,
    ) -> Iterator[Callable[[float], object]]:
        """A function to call with each number of games played.

        `beyond` estimates the games that will be needed after these.
        """
        patience = max(2.0, 2 * self._chunk_seconds)
        forecast = Forecast(label, unit, lambda done: total - done + beyond(), patience)
        with progress_bar(self._progress, total, label, unit) as update:

            def advance(played: float) -> None:
                update(played)
                if label not in self._forewarned and forecast.warns(played):
                    self._forewarned.add(label)

            yield advance

    @contextlib.contextmanager
    def _threads(self, size: int, work: Callable[[range, core.Flag], Any]) -> Iterator[Pool]:
        cancelled, pools = core.Flag(), [self._executor or ThreadPoolExecutor(size, "splendor")]
        try:
            yield ExecutorPool(lambda chunk: pools[0].submit(timed, work, chunk, cancelled), size)
        finally:
            cancelled.set()
            if self._executor is None:
                with deferred():  # the pool dies here, since its finalisers would swallow a Ctrl-C
                    pools.pop().shutdown(wait=False)

    def _elsewhere(self, job: Job[Any]) -> Pool:
        executor, order = self._executor, functools.partial(remote.order, remote.pickled(job))
        if is_dask_client(executor):
            return DaskPool(executor, order, self._workers)
        size = self._size(job)
        return ExecutorPool(lambda chunk: executor.submit(pickle.loads, order(chunk)), size)

    @contextlib.contextmanager
    def playing(
        self,
        job: Job[Any],
        games: range,
        digest: Callable[[range, Any], Any] = lambda games, played: played,
        *,
        adds_up: bool = False,
        seconds: float | None = None,
    ) -> Iterator[Iterator[tuple[range, Any]]]:
        """Chunks in order, each with `digest` of what it gave. Leaving cancels the rest.

        On threads `digest` runs in the worker, so it must be safe for disjoint chunks. If what the
        job gives `adds_up` with `+`, a worker elsewhere sums many pieces before it answers, and
        `seconds` replaces the time that its chunks should take.
        """
        if self.uses_threads:

            def work(chunk: range, cancelled: core.Flag) -> Any:
                return digest(chunk, job(chunk, cancelled))

            with (
                self._threads(self._size(job), work) as pool,
                contextlib.closing(in_order(pool, job, games, self._chunk_seconds)) as chunks,
            ):
                yield chunks
        else:
            job = Summed(job) if adds_up else job
            chunks = in_order(self._elsewhere(job), job, games, seconds or self._chunk_seconds)
            with contextlib.closing(chunks):
                yield ((chunk, digest(chunk, played)) for chunk, played in remote.checked(chunks))
