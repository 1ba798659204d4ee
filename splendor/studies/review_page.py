"""A review as text, as a web page and in a notebook."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from splendor.display.pages import render
from splendor.display.palette import SERIES
from splendor.display.summary import Grid, Summary, as_html, origin_of
from splendor.play import story
from splendor.play.moves import Move
from splendor.play.story import positions_of
from splendor.util.words import ORDINALS

AnyReview = Any  # a Review, whose module imports this one


def percentage_points(value: float, sign: str = "") -> str:
    """In percentage points, and blank for none."""
    return f"{100 * value:{sign}z.1f}" if round(100 * value, 1) else ""


def grid(decisions: pd.DataFrame) -> Grid:
    rows = [
        [
            *(str(row.decision), str(row.round), ORDINALS[row.seat], row.move),
            *(row.best if row.best != row.move else "", f"{row.chance:z.0%}"),
            *(percentage_points(row.loss), percentage_points(row.luck, "+")),
        ]
        for row in decisions.itertuples()
    ]
    return Grid(("decision", "round", "seat", "move", "better", "chance", "loss", "luck"), rows)


def summary(review: AnyReview, *, every_decision: bool = False) -> Summary:
    origin = origin_of(review.seed, review.rules, review.bots, review.bot_versions, review.version)
    shown = (
        review.table.reset_index(names="decision")
        if every_decision
        else review.details["turning_points"]
    )
    title = review.title + (": the turning points" if len(shown) and not every_decision else "")
    origin = origin.removeprefix("95% intervals. ")
    return Summary(title, grid(shown), review.verdict.split("\n"), origin)


def reasons(point: Any) -> str:
    """Of a turning point. A review that was stored without them has none."""
    if not hasattr(point, "why"):
        return ""
    made, best = (
        line.replace("after this", f"After '{move}'", 1)
        for move, line in ((point.move, point.why), (point.best, point.best_why))
    )
    return f"{point.threats} {made}. {best}.".strip()


def turning_points(review: AnyReview) -> Iterator[tuple[str, Any]]:
    """A caption for each, and its board."""
    for row in review.details["turning_points"].itertuples():
        caption = (
            f"Decision {row.decision}: the {ORDINALS[row.seat]} player chose '{row.move}' "
            f"({row.chance - row.loss:z.0%}). Better was '{row.best}' ({row.chance:z.0%})."
        )
        yield f"{caption} {reasons(row)}".strip(), review.position(row.decision)


_DASHES = ("none", "7 4", "2 3", "10 3 2 3")


def _seats(review: AnyReview) -> Grid:
    rows = [
        [
            *(ORDINALS[row.seat], f"{row.start:z.0%}", f"{100 * row.skill:+z.0f}"),
            *(f"{100 * row.luck:+z.0f}", f"{row.result:z.0%}", f"{100 * row.loss:z.0f}"),
        ]
        for row in review.details["seats"].itertuples()
    ]
    return Grid(("player", "start", "skill", "luck", "result", "errors"), rows)


def _steps(review: AnyReview) -> list[dict[str, Any]]:
    *views, last = positions_of(review._game)
    options, steps = review.details["options"].groupby("decision"), []
    for number, (view, row) in enumerate(zip(views, review.table.itertuples(), strict=True)):
        choices = [
            (
                one.move,
                story.in_words(view, Move(one.move, rules=review.rules), is_secret=False),
                one.chance,
            )
            for one in options.get_group(number).itertuples()
        ]
        steps.append({"board": view._repr_svg_(), "row": row, "options": choices})
    return [
        *steps,
        {"board": (last if last.outcome is None else review._game)._repr_svg_(), "row": None},
    ]


def _lines(review: AnyReview) -> list[dict[str, Any]]:
    by_seat = review.details["chances"].groupby("seat")["chance"]
    return [
        {
            "name": ORDINALS[seat],
            "colour": SERIES[seat],
            "dashes": _DASHES[seat],
            "chances": list(own),
        }
        for seat, own in by_seat
    ]


def page(review: AnyReview) -> str:
    return render(
        "studies/review.html",
        summary=summary(review),
        seats=_seats(review),
        steps=_steps(review),
        lines=_lines(review),
        turning_points=list(review.details["turning_points"].itertuples()),
        decisions=grid(review.table.reset_index(names="decision")),
        points=percentage_points,
        reasons=reasons,
    )


def for_notebook(review: AnyReview) -> str:
    boards = [(caption, board._repr_svg_()) for caption, board in turning_points(review)]
    return as_html(review._summary()) + render("studies/review_boards.html", boards=boards)
