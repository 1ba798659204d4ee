"""The names of the games, and which of them can be joined."""

import functools
import re
from typing import Any, NamedTuple

from splendor.errors import InvalidValueError
from splendor.util import checks

BASE = "base"
MODULES = ("cities", "trading-posts", "orient", "strongholds")
FIRST_EDITIONS = tuple(f"{module}-2017" for module in MODULES)
_PARTS = (BASE, *MODULES, *FIRST_EDITIONS, "extra-nobles", "marvel", "duel", "counterfeiters")
PRESETS = (
    *(BASE, *MODULES, "extra-nobles", *FIRST_EDITIONS),
    *("marvel", "duel", "duel+counterfeiters"),
)


class Variant(NamedTuple):
    """What a preset holds. A module is 0 if it is off, 1 if current and 2 if of 2017."""

    parts: tuple[str, ...]
    cities: int
    trading_posts: int
    orient: int
    strongholds: int
    marvel: bool
    counterfeiters: bool
    game: str  # the folder of the engine that plays its official rules
    players: tuple[int, ...]


def _refuse_mix(parts: list[str]) -> None:
    def refuse(first: str, second: str, reason: str) -> None:
        raise InvalidValueError(f"{first} cannot be joined with {second}: {reason}")

    if "counterfeiters" in parts and "duel" not in parts:
        raise InvalidValueError("counterfeiters is an expansion of duel; write duel+counterfeiters")
    for part in parts:
        for other in (one for one in parts if one != part):
            if part in ("marvel", "duel") and (part, other) != ("duel", "counterfeiters"):
                refuse(part, other, f"{part} is a game of its own")
            if part == "extra-nobles" and other.startswith("cities"):
                refuse(part, other, "cities take the place of the nobles")
            if part in FIRST_EDITIONS and other.removesuffix("-2017") in MODULES:
                refuse(part, other, "each module of 2017 is played alone; the current ones mix")


def checked_preset(value: object) -> str:
    """The standard spelling."""
    if not isinstance(value, str) or len(value) > 500:
        raise InvalidValueError(
            f"a preset is a name such as 'cities' or 'cities+orient', not {checks.show(value)}"
        )
    named = (re.sub(r"[\s_]+", "-", part.strip()) for part in value.split("+"))
    chosen = {checks.one_of("preset", part, _PARTS) for part in named}
    parts = [part for part in _PARTS if part in chosen]
    _refuse_mix(parts)
    return "+".join(part for part in parts if part != BASE) or BASE


@functools.cache
def _variant(preset: str) -> Variant:
    parts = tuple(preset.split("+"))
    editions = [(module in parts) + 2 * (f"{module}-2017" in parts) for module in MODULES]
    is_marvel, is_duel = "marvel" in parts, "duel" in parts
    game = "duel" if is_duel else "expansions" if is_marvel or any(editions) else "base"
    players = (2,) if is_duel else checks.OFFICIAL_COUNTS if is_marvel else checks.PLAYER_COUNTS
    return Variant._make([parts, *editions, is_marvel, "counterfeiters" in parts, game, players])


def variant_of(rules: Any) -> Variant:
    return _variant(rules.preset)
