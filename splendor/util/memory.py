"""The cores and the memory that this process may use."""

import math
import os

from splendor.errors import InvalidValueError

_SURELY_FITS = 2**26


def usable_cores() -> int:
    """Within the process's affinity, and the quotas of its container and of those around that."""
    import proclimits

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, math.ceil(proclimits.get_cpu_limit() or cores or 1))


def available_bytes() -> int:
    """The least that the machine, a container and a limit on address space leave free."""
    import proclimits
    import psutil

    room, process = [psutil.virtual_memory().available], psutil.Process()
    if container := proclimits.get_memory_budget():
        room.append(container.available)
    if hasattr(psutil, "RLIMIT_AS") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(limit - process.memory_info().vms)
    return int(min(room))


def require_room(needed: int, what: str, remedy: str) -> None:
    if needed > _SURELY_FITS and needed > (available := available_bytes()):
        raise InvalidValueError(
            f"{what} need about {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB "
            f"is free; {remedy}"
        )
