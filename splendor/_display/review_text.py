"""A review, worded for reading."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from splendor._display.summary import Grid, Summary, origin_of
from splendor._util.words import ORDINALS

if TYPE_CHECKING:
    from splendor.studies.review import Review


def points(value: float, sign: str = "") -> str:
    """In percentage points, and blank for none."""
    return f"{100 * value:{sign}z.1f}" if round(100 * value, 1) else ""


def grid(decisions: pd.DataFrame) -> Grid:
    rows = [
        [
            *(str(row.decision), str(row.round), ORDINALS[row.seat], row.move),
            *(row.best if row.best != row.move else "", f"{row.chance:z.0%}"),
            *(points(row.loss), points(row.luck, "+")),
        ]
        for row in decisions.itertuples()
    ]
    return Grid(("decision", "round", "seat", "move", "better", "chance", "loss", "luck"), rows)


def summary(review: "Review", *, every_decision: bool = False) -> Summary:
    origin = origin_of(review.seed, review.rules, review.bots, review.bot_versions, review.version)
    shown = (
        review.table.reset_index(names="decision")
        if every_decision
        else review.details["turning_points"]
    )
    title = review.title + (": the turning points" if len(shown) and not every_decision else "")
    origin = origin.removeprefix("95% intervals. ")
    return Summary(title, grid(shown), review.verdict.split("\n"), origin)


def turning_points(review: "Review") -> Iterator[tuple[str, Any]]:
    """A caption for each, and its board."""
    for row in review.details["turning_points"].itertuples():
        caption = (
            f"Decision {row.decision}: the {ORDINALS[row.seat]} player chose '{row.move}' "
            f"({row.chance - row.loss:z.0%}). Better was '{row.best}' ({row.chance:z.0%})."
        )
        yield caption, review.position(row.decision)
