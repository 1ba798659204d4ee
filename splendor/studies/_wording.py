"""Phrases that several verdicts share."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from splendor._util.words import counted, decoded, numbered
from splendor.bots._base import Bot
from splendor.errors import InvalidValueError

_NAME_COLUMNS = ("bot", "variant", "metric", "restriction", "advice")


def tidy(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(list(rows))
    for column in set(_NAME_COLUMNS) & set(table):
        table[column] = pd.Categorical(table[column], list(dict.fromkeys(table[column])))
    return table


def distinct_names(bots: Iterable[Bot]) -> list[str]:
    return numbered(map(str, bots))


def named(what: str, value: object, example: str) -> dict[str, Any]:
    if not isinstance(value, Mapping) or not value:
        raise InvalidValueError(f"{what} must be a mapping with at least one name, as in {example}")
    by_name = {decoded(str(name)): item for name, item in value.items()}
    if len(by_name) < len(value):
        raise InvalidValueError(f"two of the {what} have the same name")
    return by_name


def points(fraction: float) -> str:
    """A difference between rates, in percentage points."""
    return f"{100 * fraction:+z.1f}"


def margin(fraction: float) -> str:
    return f"{100 * fraction:g} point" + ("" if fraction == 0.01 else "s")


def with_interval(row: Any, column: str) -> str:
    return f"{points(row[column])} points ({points(row['low'])} to {points(row['high'])})"


def edges(firsts: Iterable[Any]) -> str:
    """The 1st seat's advantage by bot, from rows of `first_player_advantage`."""
    return ", ".join(
        f"{row['bot']} {points(row['advantage'])} ± {50 * (row['high'] - row['low']):.1f}"
        for row in firsts
    )


def direction(row: Any) -> int:
    """The sign of an effect, or 0 if it is unclear after the correction for many comparisons."""
    return int(row["low_adjusted"] > 0) - int(row["high_adjusted"] < 0)


def correction(comparisons: int) -> str:
    if comparisons == 1:
        return ""
    return f"Claims are corrected for {comparisons:,} comparisons (Bonferroni)."


def unfinished_note(unfinished: int, games: int, clearance: float = math.inf) -> str:
    """`clearance` is how far, as a rate, the nearest claim is from changing."""
    if not unfinished:
        return ""
    note = (
        f"{counted(unfinished, 'game')} of {games:,} ended without reaching the "
        "target (scored as things stood)"
    )
    if unfinished / games >= clearance:
        return f"Warning: {note}, which is enough to change this verdict."
    return f"{note}."


def unfinished_among(rows: pd.DataFrame) -> str:
    """For a table of effects with columns `games` and `unfinished`."""
    clearance = rows[["low_adjusted", "high_adjusted"]].abs().min(axis=1)
    at_risk = (rows["unfinished"] / rows["games"] >= clearance).any()
    total, games = int(rows["unfinished"].sum()), int(rows["games"].sum())
    return unfinished_note(total, games, 0.0 if at_risk else math.inf)
