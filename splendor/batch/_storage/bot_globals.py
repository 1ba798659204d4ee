"""The part of a manifest that keeps an edited bot from going on with the old bot's games."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from splendor._util.words import listing, printable
from splendor.batch._storage import folder as folders
from splendor.bots._base import Bot
from splendor.bots._globals import digests_of
from splendor.bots._python import PythonBot
from splendor.errors import StorageError

KEY = "bot_globals"
_MOST_NAMED = 5
_PLAY_PER_CHECK = 50  # in time, since a global may be a large model


class BotGlobals:
    """For each bot with a default version, the digests of what it reads and its play leaves be."""

    def __init__(self, bots: Iterable[Bot]) -> None:
        self._bots = {
            bot._stored_name(): bot
            for bot in bots
            if isinstance(bot, PythonBot) and bot._has_default_version
        }
        self._digests = self._read()

    def _read(self) -> dict[str, dict[str, str]]:
        began = time.monotonic()
        digests = {name: digests_of(bot.choose) for name, bot in self._bots.items()}
        self._next_check = time.monotonic() + _PLAY_PER_CHECK * (time.monotonic() - began)
        return digests

    def resume(self, folder: Path, manifest: Mapping[str, Any]) -> None:
        for name, now in self._digests.items():
            with folders.understanding(folder):
                stored = dict(manifest.get(KEY, {}).get(name, now))
            if changed := [one for one in now if stored.get(one, now[one]) != now[one]]:
                raise StorageError(
                    f"{folder} was made before a change to "
                    f"{printable(listing(changed[:_MOST_NAMED], 'and'))}, which the bot {name!r} "
                    "uses; undo the change, or use another folder. If it plays as before, give it "
                    f"as PythonBot(..., version={self._bots[name].version!r})"
                )
            self._digests[name] = stored

    def for_manifest(self, *, is_last: bool = False) -> dict[str, Any]:
        """What has changed during play is a cache or a counter, and is dropped for good."""
        if is_last or time.monotonic() >= self._next_check:
            for name, now in self._read().items():
                before = self._digests[name].items()
                self._digests[name] = {one: old for one, old in before if now.get(one) == old}
        return {KEY: self._digests} if self._digests else {}
