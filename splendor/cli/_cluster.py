"""From --scheduler to a Dask client."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

from splendor._util.extras import missing_extra
from splendor.errors import InvalidValueError, WorkerError

_CONNECTING_SECONDS = 10
_CLOSING_SECONDS = 3


@contextlib.contextmanager
def connected(address: str) -> Iterator[Any]:
    if not address.strip():  # Dask would start a cluster of its own
        raise InvalidValueError("--scheduler needs an address, such as tcp://host:8786")
    try:
        from distributed import Client
    except ImportError as error:
        raise missing_extra("--scheduler needs Dask", "dask", error) from error
    for logger in ("distributed", "distributed.client"):  # each has a level of its own
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call, unused-ignore]
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkerError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        yield client
    finally:
        with contextlib.suppress(OSError):  # a lost scheduler must not hide the result or the cause
            client.close(timeout=_CLOSING_SECONDS)  # type: ignore[no-untyped-call, unused-ignore]
