"""Phrases that several verdicts share."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from splendor.bots.base import Bot
from splendor.errors import InvalidValueError
from splendor.rules.rules import Rules, rules_or_official
from splendor.util.words import counted, decoded, listing, numbered

_NAME_COLUMNS = ("bot", "variant", "metric", "restriction", "advice", "plan")
ADJUSTED = ("low_adjusted", "high_adjusted")
_LEAST_PRINTED = 0.001  # of a rate; fewer unfinished games than this move no figure in a verdict
_LEAST_MATERIAL = 0.005  # of an effect that is not yet clear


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


def checked_variants(variants: object) -> dict[str, Rules]:
    by_name = named("variants", variants, "{'to 21': Rules(target_points=21)}")
    return {name: rules_or_official(one, f"the variant {name!r}") for name, one in by_name.items()}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def points(fraction: float) -> str:
    """A difference between rates, in percentage points."""
    return f"{100 * fraction:+z.1f}"


def margin(fraction: float) -> str:
    return f"{100 * fraction:g} percentage point" + ("" if fraction == 0.01 else "s")


def small_share(fraction: float) -> str:
    return f"{fraction:z.2%}" if fraction < 0.02 else f"{fraction:z.1%}"


def enough_digits(ends: Iterable[float], usual: int) -> int:
    """More decimals where an interval's end would round to zero, and hide which side it is on."""
    nearest = min((abs(end) for end in ends if end), default=1)
    return next((n for n in (usual, usual + 1) if round(nearest, n)), usual + 2)


def with_interval(row: Any, column: str) -> str:
    """The interval is the one that verdicts rest on."""
    value, low, high = (100 * row[name] for name in (column, *ADJUSTED))
    style = f"+z.{enough_digits([low, high], 1)}f"
    return f"{value:{style}} percentage points ({low:{style}} to {high:{style}})"


def share_with_interval(row: Any, column: str) -> str:
    return f"{row[column]:z.1%} ({row['low_adjusted']:z.1%} to {row['high_adjusted']:z.1%})"


def edges(firsts: Iterable[Any]) -> str:
    """The 1st seat's advantage by bot, from rows of `first_player_advantage`."""
    return ", ".join(
        f"{row['bot']} {points(row['advantage'])} ± "
        f"{50 * (row['high_adjusted'] - row['low_adjusted']):.1f}"
        for row in firsts
    )


def direction(row: Any) -> int:
    """The sign of an effect, or 0 if it is unclear after the correction for many comparisons."""
    return int(row["low_adjusted"] > 0) - int(row["high_adjusted"] < 0)


def correction(comparisons: int) -> str:
    if comparisons == 1:
        return ""
    return f"The ranges allow for checking {comparisons:,} things at once."


def is_endless(unfinished: int, games: int) -> bool:
    return 2 * unfinished > games


def endless(who: str, unfinished: int, games: int) -> str:
    """All that there is to say when most games do not finish, and otherwise nothing."""
    if unfinished == games:
        return (
            f"Warning: no game finished. With {who}, all {games:,} ended without reaching the "
            "target. Nothing else can be judged until games can finish."
        )
    return (
        f"Warning: most games did not finish. With {who}, {unfinished:,} of {games:,} ended "
        "without reaching the target, which is enough to change any verdict, so none is given."
    ) * is_endless(unfinished, games)


def could_change(unfinished: int, games: int, clearance: float) -> bool:
    """Were they all to go one way. `clearance` is how far a claim is from changing."""
    return unfinished / games >= max(clearance, _LEAST_PRINTED)


def clearance_of(row: Any) -> float:
    """How far an effect is from being clear, or from no longer being so."""
    if not row.get("tested", True):  # both sides played the same games, finished or not
        return math.inf
    nearest = float(min(abs(row[end]) for end in ADJUSTED))
    return nearest if direction(row) else max(nearest, _LEAST_MATERIAL)


def unfinished_note(
    unfinished: int, games: int, clearance: float = math.inf, claim: str = "this verdict"
) -> str:
    if not unfinished:
        return ""
    note = (
        f"{counted(unfinished, 'game')} of {games:,} ended without reaching the "
        "target (scored as things stood)"
    )
    if could_change(unfinished, games, clearance):
        return f"Warning: {note}, which is enough to change {claim}."
    return f"{note}."


def unfinished_among(rows: pd.DataFrame, label: str) -> str:
    """For a table of effects with columns `games` and `unfinished`, whose rows `label` names."""
    at_risk = [
        row[label]
        for row in rows.to_dict("records")
        if could_change(row["unfinished"], row["games"], clearance_of(row))
    ]
    total, games = int(rows["unfinished"].sum()), int(rows["games"].sum())
    note = unfinished_note(total, games)
    if not at_risk:
        return note
    names = [*dict.fromkeys(at_risk)]
    names = [*names[:5], f"{len(names) - 5} more"] if len(names) > 6 else names
    return (
        f"Warning: {note[:-1]}, which is enough to change the verdict on {listing(names, 'and')}."
    )


def endless_among(rows: pd.DataFrame, who: str) -> str:
    """A change that stops games is a finding, so the best row stands for the rules themselves."""
    best = rows.loc[(rows["unfinished"] / rows["games"]).idxmin()]
    return endless(who, int(best["unfinished"]), int(best["games"]))
