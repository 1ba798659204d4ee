"""Chunks on a Dask cluster, which may grow, shrink or be lost while they are played.

Dask's own executor never ends its futures once the scheduler has gone, and its blocking calls can
wait for ever. So each request runs on the client's event loop, and we watch it from outside.
"""

import asyncio
import contextlib
import pickle
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import CancelledError, Future, wait
from typing import Any

from splendor.batch.chunks import Pending, Timed
from splendor.errors import WorkerError
from splendor.util.interrupts import TICK_SECONDS

_CENSUS_SECONDS = 1.0
_SILENT_SECONDS = 30.0  # after which a scheduler counts as lost
_EMPTY_SECONDS = 3.0  # after which the user is told why nothing happens


def is_dask_client(executor: object) -> bool:
    return hasattr(executor, "get_executor") and hasattr(executor, "nthreads")


class DaskPool:
    def __init__(self, client: Any, order: Callable[[range], bytes], workers: int | None) -> None:
        self._client, self._order, self._workers = client, order, workers
        self._tasks: dict[Pending, Any] = {}
        self._threads = 0
        self._silent = self._empty = 0.0  # in ticks, so that a pause of our own does not count
        self._has_warned = False
        self._take_census()

    @property
    def size(self) -> int:
        """An empty cluster gets chunks too, since waiting work makes an adaptive one grow."""
        return self._workers or max(1, self._threads)

    def _require_connection(self) -> None:
        if self._client.status == "connecting":
            raise WorkerError("the connection to the Dask scheduler was lost")
        if self._client.status != "running":
            raise WorkerError("the Dask client is closed, or has lost its scheduler")

    def _ask(self, method: Callable[..., Any], *arguments: object) -> Future[Any]:
        async def answer() -> Any:
            return await method(*arguments, asynchronous=True)

        return asyncio.run_coroutine_threadsafe(answer(), self._client.loop.asyncio_loop)

    def _take_census(self) -> None:
        self._require_connection()
        self._census: Future[Mapping[str, int]] = self._ask(self._client.nthreads)
        self._census_time = time.monotonic()

    def _check_cluster(self, waited: float) -> None:
        self._require_connection()
        if self._census.done() and not self._census.cancelled() and not self._census.exception():
            self._threads, self._silent = sum(self._census.result().values()), 0.0
            self._empty = 0.0 if self._threads else self._empty + waited
        else:
            self._silent += waited
        if self._silent >= _SILENT_SECONDS:
            raise WorkerError(f"the Dask scheduler has not answered for {_SILENT_SECONDS:g} s")
        if self._empty >= _EMPTY_SECONDS:
            self._explain_idleness()
        if self._census.done() and time.monotonic() - self._census_time >= _CENSUS_SECONDS:
            self._take_census()

    def _explain_idleness(self) -> None:
        for future in filter(Future.done, list(self._tasks)):
            self._outcome(future)  # a failed chunk must not wait behind one that nobody plays
        if not self._has_warned:
            self._has_warned = True
            warnings.warn("the Dask cluster has no workers; waiting for one to join", stacklevel=1)

    def submit(self, chunk: range) -> Pending:
        self._require_connection()
        try:
            # As bytes, since a Dask worker that cannot unpickle its task exits without a word.
            task = self._client.submit(pickle.loads, self._order(chunk), pure=False)
            future = self._ask(self._client.gather, task)
        except Exception as error:
            raise WorkerError(f"the Dask client takes no work: {error}") from error
        self._tasks[future] = task
        return future

    def wait(self, future: Pending) -> bool:
        if future.done() and self._client.status != "running":
            return True  # what has arrived is kept
        wait([future], timeout=TICK_SECONDS)
        self._check_cluster(0.0 if future.done() else TICK_SECONDS)
        return future.done()

    def _outcome(self, future: Pending) -> Timed:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker as error:
            raise WorkerError(
                "Dask gave up on some games because the workers that played them died, the last "
                f"being {error.last_worker.address}; its log may say why"
            ) from error
        except (CancelledError, asyncio.CancelledError, OSError) as error:
            self._require_connection()
            raise WorkerError(f"the Dask scheduler dropped the work: {error}") from error

    def result(self, future: Pending) -> Timed:
        outcome = self._outcome(future)
        del self._tasks[future]
        return outcome

    def cancel(self, futures: Iterable[Pending]) -> None:
        if tasks := [self._tasks.pop(future) for future in futures if future in self._tasks]:
            with contextlib.suppress(WorkerError):
                self._require_connection()
                wait([self._ask(self._client.cancel, tasks)], timeout=1.0)
