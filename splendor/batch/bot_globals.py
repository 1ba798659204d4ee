"""The part of a manifest that keeps edited bots and metrics apart from their former results."""

import itertools
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from splendor.batch import folders
from splendor.bots.base import Bot
from splendor.bots.globals import digests_of
from splendor.bots.python import python_bots
from splendor.bots.versions import default_version
from splendor.errors import StorageError
from splendor.util.words import listing, printable

KEY = "bot_globals"
_MOST_NAMED = 5
_PLAY_PER_CHECK = 50  # in time, since a global may be a large model


class Definitions:
    """For each of the user's functions, the digests of what it reads and leaves unchanged."""

    def __init__(self, bots: Iterable[Bot], folder: Path, manifest: Mapping[str, Any]) -> None:
        """`manifest` is empty if the folder holds no results."""
        with folders.understanding(folder):
            self._digests = {entry: dict(own) for entry, own in manifest.get(KEY, {}).items()}
        self._watched: dict[str, Callable[..., Any]] = {}
        self._next_check = 0.0
        for bot in {bot._stored_name(): bot for bot in python_bots(bots)}.values():
            if not bot._has_default_version:
                continue
            if changed := self._watch(bot._stored_name(), bot.choose):
                raise StorageError(
                    f"{folder} was made before a change to "
                    f"{printable(listing(changed[:_MOST_NAMED], 'and'))}, which the bot "
                    f"{bot._stored_name()!r} uses; undo the change, or use another folder. If it "
                    f"plays as before, give it as PythonBot(..., version={bot.version!r})"
                )

    def _watch(self, entry: str, function: Callable[..., Any]) -> list[str]:
        """Gives the names whose values differ from the entry's. If none do, it is watched."""
        now = digests_of(function)
        stored = self._digests.setdefault(entry, now)
        if not (changed := [name for name in now if stored.get(name, now[name]) != now[name]]):
            self._watched[entry] = function
        return changed

    def version_of(self, name: str, metric: Callable[..., Any]) -> str:
        """Each definition of a metric has its own, and so its own tallies."""
        self.for_manifest(is_last=True)
        version = default_version(metric)
        if digests_of(metric).keys() <= {getattr(metric, "__name__", "")}:
            return version  # it reads nothing else, so tallies stored without digests serve too
        versions = (f"{version} #{number}" for number in itertools.count(1))
        return next(one for one in versions if not self._watch(f"metric {name} {one}", metric))

    def for_manifest(self, *, is_last: bool = False) -> dict[str, Any]:
        """What has changed during play is a cache or a counter, and is dropped for good."""
        if is_last or time.monotonic() >= self._next_check:
            began = time.monotonic()
            for entry, function in self._watched.items():
                now, before = digests_of(function), self._digests[entry].items()
                self._digests[entry] = {name: old for name, old in before if now.get(name) == old}
            self._next_check = time.monotonic() + _PLAY_PER_CHECK * (time.monotonic() - began)
        return {KEY: self._digests} if self._digests else {}
