"""From the shared flags to the arguments of a run or a study."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from splendor.cli._bot_flags import bots_speaking
from splendor.cli._cluster import connected
from splendor.cli._options import Flags
from splendor.cli._rule_flags import house_rules
from splendor.errors import InvalidValueError


def given(flags: Flags, *names: str) -> list[str]:
    return [name for name in names if flags[name] not in (None, ())]


@contextlib.contextmanager
def playing(flags: Flags) -> Iterator[dict[str, Any]]:
    """The arguments that `simulate` and the studies share."""
    options = {name: flags[name] for name in ("seed", "workers", "progress")}
    options["rules"] = house_rules(flags)
    with contextlib.ExitStack() as stack:
        stack.enter_context(bots_speaking())
        if flags["scheduler"] is not None:
            options["executor"] = stack.enter_context(connected(flags["scheduler"]))
        yield options


def folder(flags: Flags) -> str | None:
    out: str | None = flags["out"]
    if out is not None and Path(out).suffix.lower() in (".csv", ".json", ".html", ".png", ".xlsx"):
        raise InvalidValueError(
            f"--out is a folder for resuming, so not {out}; for a file, use --plot, or --format "
            "csv with > FILE"
        )
    return out
