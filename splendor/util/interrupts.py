"""Holding Ctrl-C back while a lock is in play.

Futures and thread pools take their locks in Python code. An interrupt there can leave one held,
and then a worker never ends and the process never exits. So the main thread touches them only
within `deferred`, and waits a tick at a time.
"""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

Value = TypeVar("Value")

TICK_SECONDS = 0.05
_PATIENCE_SECONDS = 2.0  # after which a second signal is obeyed at once
_STOPPING = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if hasattr(signal, name)
]


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    """Signals whose handlers may raise are handled when the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Python runs no handler here
        return
    handlers = {int(one): own for one in _STOPPING if callable(own := signal.getsignal(one))}
    held: dict[int, float] = {}
    holder: int | None = os.getpid()  # a pool may fork its workers within the block

    def hold(number: int, frame: Any) -> None:
        now = time.monotonic()
        if holder != os.getpid() or now - held.setdefault(number, now) > _PATIENCE_SECONDS:
            held.pop(number, None)
            handlers[number](number, frame)

    try:
        for number in handlers:
            signal.signal(number, hold)
        yield
    finally:
        try:
            for number in reversed(handlers):  # Ctrl-C last, so that it cannot cut this short
                signal.signal(number, handlers[number])
        finally:
            holder = None
        for number in held:
            handlers[number](number, None)


class Threads(ThreadPoolExecutor):
    """A pool that is safe from Ctrl-C, if its results are taken with `result_of`."""

    def submit(self, work: Callable[..., Value], /, *given: Any, **named: Any) -> Future[Value]:
        with deferred():
            return super().submit(work, *given, **named)


def result_of(future: Future[Value]) -> Value:
    while True:
        with deferred():
            wait([future], timeout=TICK_SECONDS)
            if future.done():
                return future.result()
