"""One study played by several bots, and where they disagree."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from splendor.bots.base import Bot
from splendor.bots.seating import to_bots
from splendor.rules.rules import Rules
from splendor.studies import wording
from splendor.studies.lab import bot_or_default
from splendor.util import checks
from splendor.util.words import listing

_MOST_LISTED = 8
_UNFINISHED = ("unfinished", "base_unfinished")


class BotList(NamedTuple):
    """The bots that each play a whole study."""

    bots: Sequence[Bot]
    is_list: bool

    @classmethod
    def of(
        cls, bot: object, sides: Sequence[Rules | None], counts: Sequence[int], out: object
    ) -> "BotList":
        listed = checks.at_least_one("bot", bot_or_default(bot, sides, counts, out))
        return cls(to_bots(listed), checks.is_collection(bot))

    def each(self) -> Iterator[tuple[str, Bot, dict[str, str]]]:
        """Each bot's name, the bot, and its column of a table if there is one."""
        for name, bot in zip(wording.distinct_names(self.bots), self.bots, strict=True):
            yield name, bot, {"bot": name} if self.is_list else {}


def _reach(row: Any) -> float:
    return float(row["high_adjusted"] - row["low_adjusted"]) / 2


def differ(first: Any, second: Any, column: str) -> bool:
    """As if the two were independent, which errs on the side of caution where deals are shared."""
    return bool(abs(first[column] - second[column]) > math.hypot(_reach(first), _reach(second)))


def disagreements(
    table: pd.DataFrame,
    keys: Sequence[str],
    column: str,
    subject: Callable[[Any], str],
    figure: Callable[[Any], str],
) -> list[str]:
    """Lines on the rows that share their `keys` and differ by more than chance, reversals first."""
    if "bot" not in table or table["bot"].nunique() < 2:
        return []
    groups: dict[object, list[Any]] = {}
    for row in table.to_dict("records"):
        never_ends = max(row.get(side, 0) for side in _UNFINISHED) >= row["games"]
        if row.get("tested", True) and not never_ends:
            groups.setdefault(tuple(row[key] for key in ("players", *keys)), []).append(row)
    if all(len(rows) < 2 for rows in groups.values()):
        return []
    found = []
    for rows in groups.values():
        pairs = [pair for pair in itertools.combinations(rows, 2) if differ(*pair, column)]
        if pairs:
            directions = {wording.direction(row) for pair in pairs for row in pair}
            how = "the direction of" if {1, -1} <= directions else "the size of"
            figures = "; ".join(f"{row['bot']} {figure(row)}" for row in rows)
            line = f"- With {rows[0]['players']} players, on {how} {subject(rows[0])}: {figures}."
            found.append((how != "the direction of", line))
    names = listing(dict.fromkeys(table["bot"]), "and")
    if not found:
        return [f"The bots {names} agree, as far as these games can show."]
    lines = [line for _, line in sorted(found, key=lambda pair: pair[0])]
    more = [f"- And on {len(lines) - _MOST_LISTED} more."] * (len(lines) > _MOST_LISTED)
    return [f"The bots {names} disagree:", *lines[:_MOST_LISTED], *more]
