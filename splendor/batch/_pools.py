"""Chunks on a `concurrent.futures.Executor`."""

from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, CancelledError, wait
from dataclasses import dataclass

from splendor.batch._chunks import TICK_SECONDS, Pending, Timed
from splendor.errors import WorkerError


def _lost(error: BrokenExecutor) -> WorkerError:
    return WorkerError(f"the executor lost a worker: {error}")


@dataclass(frozen=True)
class ExecutorPool:
    start: Callable[[range], Pending]
    size: int

    def submit(self, chunk: range) -> Pending:
        try:
            return self.start(chunk)
        except BrokenExecutor as error:
            raise _lost(error) from error
        except Exception as error:
            raise WorkerError(f"the executor takes no work: {error}") from error

    def wait(self, future: Pending) -> bool:
        wait([future], timeout=TICK_SECONDS)
        return future.done()

    def result(self, future: Pending) -> Timed:
        try:
            return future.result()
        except BrokenExecutor as error:
            raise _lost(error) from error
        except CancelledError:
            raise WorkerError("the executor cancelled the work, or was shut down") from None

    def cancel(self, futures: Iterable[Pending]) -> None:
        for future in futures:
            future.cancel()
