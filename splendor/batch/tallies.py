"""A study's tallies on disk, so that a stopped study goes on from where it was."""

import hashlib
import json
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from splendor.batch import folders
from splendor.batch.bot_globals import Definitions
from splendor.bots.base import Bot
from splendor.rules import files as rule_files
from splendor.rules.rules import rules_from_data
from splendor.util import checks

KIND = "study"
SAVE_SECONDS = 2.0

Totals = tuple[list[int], list[int]]  # sums, and sums of squares or products


def _digest(tallies: object) -> str:
    return hashlib.sha256(json.dumps(tallies).encode()).hexdigest()


class TallyStore:
    """For each experiment, by its fingerprint, the totals over its first so many deals."""

    def __init__(
        self,
        folder: Path,
        manifest: Mapping[str, Any] | None,
        settings: dict[str, Any],
        bots: Iterable[Bot],
    ) -> None:
        self._folder, self._settings = folder, settings
        self._totals: dict[str, dict[int, Totals]] = {}
        self._passing: tuple[str, int] | None = None
        if manifest is not None and manifest.get("tallies") != {}:
            with folders.understanding(folder):
                # Through Rules, so that a rule added since then gets its official value.
                made_with = rules_from_data(manifest["settings"]["rules"])
                is_same = made_with == rules_from_data(settings["rules"])
                rules = settings["rules"] if is_same else rule_files.to_data(made_with)
                folders.refuse_other_settings(
                    folder, manifest["settings"] | {"rules": rules}, settings
                )
                if manifest["sha256"] != _digest(manifest["tallies"]):
                    raise ValueError("the tallies do not match their checksum")
                for key, stored in manifest["tallies"].items():
                    self._totals[key] = {
                        checks.whole_number("deals", int(deals), 1, checks.MAX_GAMES): (
                            [int(value) for value in sums.split()],
                            [int(value) for value in squares.split()],
                        )
                        for deals, (sums, squares) in stored.items()
                    }
        self.definitions = Definitions(bots, folder, manifest if manifest and self._totals else {})
        self.save()

    def furthest(self, key: str, most: int) -> tuple[int, Totals] | None:
        within = [entry for entry in self._totals.get(key, {}).items() if entry[0] <= most]
        return max(within, default=None)

    def record(self, key: str, deals: int, totals: Totals, *, milestone: bool) -> None:
        """A milestone is a size that the study asked for, and stays; the next replaces others."""
        if self._passing is not None:
            del self._totals[self._passing[0]][self._passing[1]]
        known = self._totals.setdefault(key, {})
        self._passing = None if milestone or deals in known else (key, deals)
        known[deals] = totals
        if time.monotonic() - self._saved >= SAVE_SECONDS:
            self.save()

    def save(self, *, is_last: bool = False) -> None:
        tallies = {
            key: {n: [" ".join(map(str, part)) for part in totals] for n, totals in known.items()}
            for key, known in self._totals.items()
        }
        content = {"settings": self._settings, "tallies": tallies, "sha256": _digest(tallies)}
        content |= self.definitions.for_manifest(is_last=is_last)
        folders.write_manifest(self._folder, KIND, content)
        self._saved = time.monotonic()
