"""Refusing work that cannot fit in memory, before it starts."""

import contextlib
from pathlib import Path

from splendor.errors import InvalidValueError

_SURELY_FITS = 2**26
# A container's limit is lower than the machine's memory, which is all that psutil reports.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_bytes() -> int:
    import psutil

    room = [psutil.virtual_memory().available]
    process = psutil.Process()
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            room.append(int(Path(path).read_text()) - process.memory_info().rss)
    if hasattr(psutil, "RLIMIT_AS") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(limit - process.memory_info().vms)
    return int(min(room))


def require_room(needed: int, what: str, remedy: str) -> None:
    if needed > _SURELY_FITS and needed > (available := available_bytes()):
        raise InvalidValueError(
            f"{what} need about {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB "
            f"is free; {remedy}"
        )
