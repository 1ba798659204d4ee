"""Results to stdout, in the chosen format, and pictures to files."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from splendor._display.summary import WIDTH, Summary, as_text
from splendor._util import checks, files
from splendor._util.words import listing
from splendor.cli._options import Flags
from splendor.cli._streams import discard_stdout
from splendor.errors import InvalidValueError, StorageError
from splendor.rules import _files as rule_files

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from splendor.batch._run import Run
    from splendor.game._board import Board
    from splendor.studies.study import Study

_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_GEM_STYLES = {"blue": "bright_blue", "green": "green", "red": "red", "gold": "yellow"}


def is_styled() -> bool:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_plain


def write(pieces: Iterable[str]) -> None:
    try:
        for piece in pieces:
            sys.stdout.write(piece)
        sys.stdout.flush()
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        discard_stdout()
        raise StorageError(f"cannot write the results: {error.strerror}") from None


def say(text: str = "") -> None:
    write([text, "\n"])


def show_summary(summary: Summary) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else WIDTH
    say(as_text(summary, width=width, styled=is_styled()))


def show_board(board: "Board") -> None:
    text = str(board)
    if is_styled():
        from rich.console import Console
        from rich.text import Text

        styled, console = Text(text), Console(force_terminal=True, soft_wrap=True)
        for kind, style in _GEM_STYLES.items():
            styled.highlight_regex(rf"\b{kind}\b", style)
        styled.highlight_regex(r"(?m)^\S.*?(?=  |$)", "bold")
        with console.capture() as capture:
            console.print(styled, end="")
        text = capture.get()
    say(text)


def show_rows(
    form: str, table: "pd.DataFrame", about: dict[str, Any], notes: Iterable[str]
) -> None:
    """CSV has no room for words, so the `notes` go to stderr."""
    from splendor._util import export

    if form == "json":
        write(export.json_pieces(about, table))
    else:
        write(export.csv_pieces(table))
        for note in notes:
            click.echo(note, err=True)


def what_made(result: "Study | Run") -> dict[str, Any]:
    names = ("seed", "bots", "bot_versions", "version")
    return {name: getattr(result, name) for name in names} | {
        "rules": rule_files.changes(result.rules)
    }


def check_plot(flags: Flags) -> None:
    """Before any game is played."""
    if flags["plot"] is not None:
        path = checks.file_path("--plot", flags["plot"])
        if path.suffix.lower() not in _PICTURES:
            raise InvalidValueError(f"--plot must end in {listing(_PICTURES)}, not {path}")
        files.require_writable(path)


def check_save(flags: Flags) -> None:
    if flags["save"] is not None:
        path = checks.file_path("--save", flags["save"])
        if path.suffix.lower() != ".json":
            raise InvalidValueError(
                f"a study is saved as JSON, so --save must end in .json, not {path}"
            )
        files.require_writable(path, "study-result")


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


def show_study(study: "Study", flags: Flags, metric: str | None = None) -> None:
    """Files are saved even if the pipe has closed, and the table printed even if they fail."""
    from splendor._util.export import records

    summary = study._summary()
    try:
        if flags["form"] == "table":
            show_summary(summary)
        else:
            about = {"title": study.title, "verdict": study.verdict} | what_made(study)
            about["details"] = {name: records(table) for name, table in study.details.items()}
            show_rows(flags["form"], study.table, about, [*summary.lines, summary.origin])
    finally:
        if flags.get("save") is not None:
            study.save(flags["save"])
        save_plot(flags, lambda: study.plot(metric=metric))
