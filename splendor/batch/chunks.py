"""Cutting a range of games into chunks that keep a pool of workers busy."""

import functools
import operator
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from splendor import _core as core
from splendor.errors import WorkerError
from splendor.util import checks
from splendor.util.interrupts import TICK_SECONDS, deferred

Played = TypeVar("Played", covariant=True)

Timed = tuple[Any, float]  # what a chunk gave, and the seconds that it took
Pending = Future[Timed]

_CHUNKS_PER_WORKER = 3


class Job(Protocol[Played]):
    """Picklable work on any range of games. What it gives for a game depends on no other."""

    @property
    def first_chunk(self) -> int:
        """Games that are surely quick, and the fewest that are worth a chunk."""

    @property
    def largest_chunk(self) -> int: ...

    @property
    def calls_python(self) -> bool: ...

    def __call__(self, games: range, cancelled: core.Flag, /) -> Played: ...


@dataclass(frozen=True)
class Summed:
    """A job whose results add up, so that a chunk of any length fits in a worker's memory."""

    job: Job[Any]
    largest_chunk = checks.MAX_GAMES

    @property
    def first_chunk(self) -> int:
        return self.job.first_chunk

    @property
    def calls_python(self) -> bool:
        return self.job.calls_python

    def __call__(self, games: range, cancelled: core.Flag) -> Any:
        step = self.job.largest_chunk
        pieces = (games[at : at + step] for at in range(0, len(games), step))
        return functools.reduce(operator.add, (self.job(piece, cancelled) for piece in pieces))


class Pool(Protocol):
    """Workers that play the chunks of one job. Call them only while Ctrl-C is `deferred`."""

    @property
    def size(self) -> int:
        """The workers that there are now."""

    def submit(self, chunk: range) -> Pending: ...

    def wait(self, future: Pending) -> bool:
        """For a tick at most. Gives whether the chunk is done."""

    def result(self, future: Pending) -> Timed: ...

    def cancel(self, futures: Iterable[Pending]) -> None: ...


def timed(work: Callable[..., Any], *arguments: object) -> Timed:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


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


def in_order(
    pool: Pool, job: Job[Any], games: range, seconds: float
) -> Generator[tuple[range, Any], None, None]:
    """Keep a few chunks in flight for each worker, sized by the time that earlier ones took."""
    in_flight: deque[tuple[range, Pending]] = deque()
    first = size = smallest = job.first_chunk
    largest, played, spent = job.largest_chunk, 0, 1e-6
    refusal = None
    try:
        while games or in_flight:
            while games and len(in_flight) < _CHUNKS_PER_WORKER * pool.size:
                # Chunks shrink towards the end, so that the workers finish together.
                count = min(size, largest, max(smallest, len(games) // (2 * pool.size - 1)))
                chunk, games = games[:count], games[count:]
                try:
                    with deferred():
                        in_flight.append((chunk, pool.submit(chunk)))
                except WorkerError as error:  # it waits, so that finished chunks are kept
                    refusal, games = error, range(0)
            with deferred():
                if not (in_flight and pool.wait(in_flight[0][1])):
                    continue
                result, elapsed = pool.result(in_flight[0][1])
            chunk = in_flight.popleft()[0]
            played, spent = played + len(chunk), spent + elapsed
            size = max(first, min(16 * played, int(played * seconds / spent)))
            smallest = max(smallest, size // 8)
            yield chunk, result
    finally:
        with deferred():
            pool.cancel(future for _, future in in_flight)
    if refusal is not None:
        raise refusal
