"""Refusing work that cannot fit in memory, before it starts."""

from splendor.errors import InvalidValueError

_SURELY_FITS = 2**26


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
