"""A review as a web page, and in a notebook."""

from typing import TYPE_CHECKING, Any

from splendor._display import review_text, story
from splendor._display.pages import render
from splendor._display.palette import SERIES
from splendor._display.summary import Grid, as_html
from splendor._util.words import ORDINALS
from splendor.game._moves import Move
from splendor.studies.review import positions_of

if TYPE_CHECKING:
    from splendor.studies.review import Review

_DASHES = ("none", "7 4", "2 3", "10 3 2 3")


def _seats(review: "Review") -> Grid:
    rows = [
        [
            *(ORDINALS[row.seat], f"{row.start:z.0%}", f"{100 * row.skill:+z.0f}"),
            *(f"{100 * row.luck:+z.0f}", f"{row.result:z.0%}", f"{100 * row.loss:z.0f}"),
        ]
        for row in review.details["seats"].itertuples()
    ]
    return Grid(("player", "start", "skill", "luck", "result", "errors"), rows)


def _steps(review: "Review") -> list[dict[str, Any]]:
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


def _lines(review: "Review") -> list[dict[str, Any]]:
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


def page(review: "Review") -> str:
    return render(
        "review.html",
        summary=review_text.summary(review),
        seats=_seats(review),
        steps=_steps(review),
        lines=_lines(review),
        turning_points=list(review.details["turning_points"].itertuples()),
        decisions=review_text.grid(review.table.reset_index(names="decision")),
        points=review_text.points,
    )


def for_notebook(review: "Review") -> str:
    boards = [
        (caption, board._repr_svg_()) for caption, board in review_text.turning_points(review)
    ]
    return as_html(review._summary()) + render("review_boards.html", boards=boards)
