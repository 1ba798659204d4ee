"""Telling the user how far a call has come, and if it has very far to go."""

import contextlib
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

_LONG_SECONDS = 600  # for one stage; most studies have several
_UNITS = (("years", 365 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60))


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def has_audience() -> bool:
    return _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


class _NotebookLine:
    """One output of a cell, which each write replaces. A stream would keep every line."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        content = {"text/plain": text.strip()}
        if self._handle is not None:
            self._handle.update(content, raw=True)
        elif text.strip():
            display = sys.modules["IPython"].display.display
            self._handle = display(content, raw=True, display_id=True)

    def flush(self) -> None:
        pass


class _SharedBar:
    """It appears with the first stage that wants a bar, and each further stage lengthens it."""

    def __init__(self) -> None:
        self.bar: Any = None

    def begin(self, total: int, label: str, unit: str, delay: float) -> Callable[[float], object]:
        if self.bar is None:
            from tqdm import tqdm

            place: dict[str, Any] = (
                {"file": _NotebookLine(), "ncols": 100} if _in_notebook() else {}
            )
            looks: dict[str, Any] = {"unit": f" {unit}", "unit_scale": True, "miniters": 0}
            self.bar = tqdm(total=total, desc=label, delay=delay, leave=False, **looks | place)
        else:
            self.bar.total = self.bar.n + total
            self.bar.set_description_str(label, refresh=False)
        return self.bar.update  # type: ignore[no-any-return]


_SHARED: ContextVar[_SharedBar | None] = ContextVar("bar", default=None)


@contextlib.contextmanager
def one_bar() -> Iterator[_SharedBar]:
    """All the stages within share a bar."""
    if (shared := _SHARED.get()) is not None:
        yield shared
        return
    token = _SHARED.set(shared := _SharedBar())
    try:
        yield shared
    finally:
        _SHARED.reset(token)
        if shared.bar is not None:
            shared.bar.close()


@contextlib.contextmanager
def progress_bar(
    wanted: bool | None, total: int, label: str, unit: str
) -> Iterator[Callable[[float], object]]:
    """A function to call with the work done. Unasked, a bar shows only for long work."""
    if not (has_audience() if wanted is None else wanted):
        yield lambda done: None
        return
    with one_bar() as shared:
        yield shared.begin(total, label, unit, delay=1.0 if wanted is None else 0.0)


def _roughly(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"


def _duration(seconds: float) -> str:
    unit, length = next(unit for unit in _UNITS if seconds >= 2 * unit[1])
    return f"{_roughly(seconds / length)} {unit}"


class Forecast:
    """Warns if what is left would take long at the speed so far."""

    def __init__(
        self, label: str, unit: str, left: Callable[[float], float], patience: float
    ) -> None:
        """`left` gives the work still to do, from the work done. It is asked every `patience` s."""
        self._label, self._unit, self._left, self._patience = label, unit, left, patience
        self._started: float | None = None
        self._done = self._before = self._next_look = 0.0

    def warns(self, work: float) -> bool:
        """Count some more work as done. Gives whether that led to a warning."""
        now = time.monotonic()
        self._done += work
        if self._started is None:  # the wait for the first chunk may be a wait for workers
            self._started, self._before, self._next_look = now, work, now + self._patience
        if now < self._next_look or self._done == self._before:
            return False
        self._next_look, left = now + self._patience, self._left(self._done)
        seconds = left * (now - self._started) / (self._done - self._before)
        if seconds >= _LONG_SECONDS:
            warnings.warn(
                f"{self._label}: about {_roughly(left)} more {self._unit} will take about "
                f"{_duration(seconds)} at this speed; Ctrl-C stops it",
                stacklevel=1,
            )
        return seconds >= _LONG_SECONDS
