"""The commands that judge a position or a game."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import splendor
from splendor._util import checks, files
from splendor.cli import _options as option
from splendor.cli._sources import position_in
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    import pandas as pd

    from splendor._display.summary import Summary
    from splendor.game._game import View
    from splendor.studies.review import Review

_BOARDS = 3


def _advice(view: "View", table: "pd.DataFrame", rows: int) -> "Summary":
    from splendor._display import story
    from splendor._display.summary import Grid, Summary
    from splendor._util.words import ORDINALS

    cells = [
        [
            *(row.move, f"{row.win_rate:.1%}", f"{row.low:.1%} to {row.high:.1%}"),
            story.subject_of(view, splendor.Move(row.move, rules=view.rules)),
        ]
        for row in table.head(rows).itertuples()
    ]
    lines = [table.attrs["plan_text"]]
    lines += [f"These are the best {rows} of {len(table)} moves; --all prints the rest."] * (
        len(table) > rows
    )
    bots = ", ".join(dict.fromkeys(table.attrs["bots"]))
    origin = (
        f"95% intervals. Seed {table.attrs['seed']}; {bots}; splendor {table.attrs['version']}."
    )
    title = f"The {ORDINALS[view.seat]} player's chance of winning after each move"
    return Summary(title, Grid(("move", "chance", "interval", "for"), cells), lines, origin)


@option.command(
    "analyse position.toml",
    "analyse game.json --all",
    "analyse position.toml --bot expert:budget=20000 --format csv",
)
@click.argument("file", metavar="FILE")
@option.bots("Who judges, or plays on", "the expert, for about a second")
@click.option("--playouts", type=option.NUMBER, help="For each leading move; more take longer.")
@click.option("--all", "everything", is_flag=True, help="Print every move, and not the best ten.")
@option.rules
@option.seed
@option.threads
@option.form
def analyse(file: str, playouts: int | None, everything: bool, **flags: Any) -> None:
    """Rank the moves in a position, and give the plan behind the best.

    FILE is a position in TOML, or the record of an unfinished game.
    """
    from splendor.cli import _bot_flags, _output
    from splendor.studies.analysis import with_plan

    view, options = position_in(file, flags), {k: flags[k] for k in ("seed", "workers", "progress")}
    if bots := [_bot_flags.bot_named(text) for text in flags["bot"]]:
        options["bot"] = bots if bots[1:] else bots[0]
    with _bot_flags.bots_speaking():
        table = with_plan(view, splendor.analyse(view, playouts=playouts, **options))
    summary = _advice(view, table, len(table) if everything else 10)
    if flags["form"] == "table":
        _output.show_board(view)
        _output.say()
        _output.show_summary(summary)
    else:
        _output.show_rows(
            flags["form"], table, dict(table.attrs), [summary.lines[0], summary.origin]
        )


def show_review(review: "Review", *, boards: int, every_decision: bool = False) -> None:
    import itertools

    from splendor._display import review_text
    from splendor.cli import _output

    for caption, board in itertools.islice(review_text.turning_points(review), boards):
        _output.say(caption)
        _output.show_board(board)
        _output.say()
    _output.show_summary(review_text.summary(review, every_decision=every_decision))


def page_to_write(file: str) -> Path:
    path = checks.file_path("the page", file)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InvalidValueError(f"the page's name must end in .html, so not {path}")
    files.require_writable(path)
    return path


@option.command(
    "review game.json",
    "review game.json --out review.html --plot chances.png",
    "review game.json --bot expert:budget=20000 --format csv",
)
@click.argument("record", metavar="RECORD")
@click.option("--out", metavar="FILE", help="Also write a page on which to step through the game.")
@click.option("--bot", metavar="BOT", help="The judge.  [default: expert]")
@click.option(
    "--boards",
    type=option.NUMBER,
    default=_BOARDS,
    help=f"Of turning points.  [default: {_BOARDS}]",
)
@click.option("--all", "everything", is_flag=True, help="Print every decision.")
@option.seed
@option.threads
@option.output
def review(record: str, out: str | None, boards: int, everything: bool, **flags: Any) -> None:
    """Find where a game was won and lost, and tell luck from skill."""
    from splendor.cli import _output

    _output.check_plot(flags)
    page, boards = out and page_to_write(out), checks.whole_number("--boards", boards, 0, 100)
    options = {name: flags[name] for name in ("bot", "seed", "workers", "progress")}
    result = splendor.review(record, **options)
    if page:
        result.to_html(page)
    if flags["form"] == "table":
        _output.save_plot(flags, result.plot)
        show_review(result, boards=boards, every_decision=everything)
    else:
        _output.show_study(result, flags)


COMMANDS = (analyse, review)
