"""Telling the user how far a call has come, and if it has very far to go."""

import sys
import time
import warnings
from collections.abc import Callable

_LONG_SECONDS = 600  # for one stage; most studies have several
_UNITS = (("years", 365 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60))


def has_audience() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or (sys.stderr is not None and sys.stderr.isatty())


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
