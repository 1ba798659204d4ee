"""Results to stdout, in the chosen format, and pictures to files."""

import contextlib
import itertools
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splendor.cli.options import Flags
from splendor.display.summary import WIDTH, Summary, as_text
from splendor.errors import InvalidValueError, StorageError
from splendor.rules import files as rule_files
from splendor.util import checks, files
from splendor.util.words import listing

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from splendor.batch.run import Run
    from splendor.games.board import Board
    from splendor.studies.study import Review, Study

_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
PAGES = (".html", ".htm")
_GEM_COLOURS = {"blue": 94, "green": 32, "red": 31, "gold": 33}  # ANSI codes


def is_styled() -> bool:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_plain


def write(pieces: Iterable[str]) -> None:
    try:
        for piece in pieces:
            sys.stdout.write(piece)
        sys.stdout.flush()
    except OSError as error:
        with contextlib.suppress(OSError, ValueError):  # or Python complains again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise StorageError(f"cannot write the results: {error.strerror}") from None


def say(text: str = "") -> None:
    write([text, "\n"])


def note(text: str) -> None:
    if sys.stderr is not None:
        print(text, file=sys.stderr)


def show_summary(summary: Summary) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else WIDTH
    say(as_text(summary, width=width, styled=is_styled()))


def show_board(board: "Board") -> None:
    text = str(board)
    if is_styled():
        text = re.sub(r"(?m)^\S.*?(?=  |$)", "\x1b[1m\\g<0>\x1b[22m", text)  # bold
        for kind, code in _GEM_COLOURS.items():
            text = re.sub(rf"\b{kind}\b", f"\x1b[{code}m{kind}\x1b[39m", text)
    say(text)


def show_rows(
    form: str, table: "pd.DataFrame", about: dict[str, Any], notes: Iterable[str]
) -> None:
    """CSV has no room for words, so the `notes` go to stderr."""
    from splendor.util import export

    if form == "json":
        write(export.json_pieces(about, table))
    else:
        write(export.csv_pieces(table))
        for line in notes:
            note(line)


def what_made(result: "Study | Run") -> dict[str, Any]:
    names = ("seed", "bots", "bot_versions", "version")
    return {name: getattr(result, name) for name in names} | {
        "rules": rule_files.changes(result.rules)
    }


def path_to_write(what: str, file: str, suffixes: Sequence[str], kind: str | None = None) -> Path:
    path = checks.file_path(what, file)
    if path.suffix.lower() not in suffixes:
        raise InvalidValueError(f"{what} must end in {listing(suffixes)}, not {path}")
    files.require_writable(path, kind)
    return path


def check_files(flags: Flags) -> None:
    """Of --plot and a study's --save: once the inputs are read, and before any game is played."""
    if flags["plot"] is not None:
        path_to_write("--plot", flags["plot"], _PICTURES)
    if flags.get("save") is not None:
        from splendor.studies.saving import KIND

        path_to_write("--save", flags["save"], [".json"], KIND)


def save_plot(flags: Flags, draw: Callable[[], "Axes"]) -> None:
    if flags["plot"] is None:
        return
    import matplotlib

    matplotlib.use("agg")
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    path, figure = checks.file_path("--plot", flags["plot"]), draw().figure
    assert isinstance(figure, Figure)
    with files.replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=160)
    plt.close(figure)


def show_study(study: "Study", flags: Flags) -> None:
    """Files are saved even if the pipe has closed, and the table printed even if they fail."""
    from splendor.util.export import records

    summary = study._summary()
    try:
        if flags["format"] == "table":
            show_summary(summary)
        else:
            about = {"title": study.title, "verdict": study.verdict} | what_made(study)
            about["details"] = {name: records(table) for name, table in study.details.items()}
            show_rows(flags["format"], study.table, about, [*summary.lines, summary.origin])
    finally:
        if flags.get("save") is not None:
            study.save(flags["save"])
        save_plot(flags, lambda: study.plot(metric=flags.get("metric")))


def show_review(review: "Review", *, boards: int, every_decision: bool = False) -> None:
    from splendor.studies import review_page

    for caption, board in itertools.islice(review_page.turning_points(review), boards):
        say(caption)
        show_board(board)
        say()
    show_summary(review_page.summary(review, every_decision=every_decision))
