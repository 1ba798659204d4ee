"""The folder from which a stopped report goes on."""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from splendor._util import checks
from splendor.bots._base import Bot
from splendor.rules import _files as rule_files
from splendor.rules._rules import Rules
from splendor.studies._lab import Lab


@contextlib.contextmanager
def work_folder(
    work: Path | None, page: Path | None, rules: Rules, bots: Sequence[Bot], seed: int | None
) -> Iterator[tuple[Path | None, int]]:
    """The folder and the seed. Unless it is named, it lies beside the page until that is made."""
    is_passing = work is None
    if work is None and page is not None and (page.is_file() or not page.exists()):
        work = page.with_name(f"{page.name}.work")
    if work is None:
        yield None, checks.seed_or_fresh(seed)
        return
    # Other settings get another folder, so that a change of mind neither fails nor loses work.
    settings = [
        rule_files.changes(rules),
        [(bot._stored_name(), bot.version) for bot in bots],
        seed,
    ]
    own = work / hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:12]
    with Lab("report", [], rules, seed, None, None, own / "seed", None) as lab:
        yield own, lab.seed
    if is_passing:
        shutil.rmtree(own, ignore_errors=True)
        with contextlib.suppress(OSError):
            work.rmdir()
