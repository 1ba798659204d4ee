"""The command line. A command imports what it needs when it runs, so that `--help` is instant."""

import contextlib
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence

import click

from splendor._util import files
from splendor._version import __version__
from splendor.cli import _analysis, _games, _studies, _tools
from splendor.cli._options import examples
from splendor.cli._streams import complain, discard_stdout, use_utf8
from splendor.errors import SplendorError

__all__ = ["main"]


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each summary is wrapped, where Click would cut it short."""
        with formatter.section("Commands"):
            formatter.write_dl([(k, v.get_short_help_str(200)) for k, v in self.commands.items()])


@click.group(
    cls=_InOrder,
    commands=[*_studies.COMMANDS, *_games.COMMANDS, *_analysis.COMMANDS, *_tools.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "advantage --games 1000000 --plot seats.png",
        "compare --preset cities",
        "check --cards my-cards.xlsx",
        "report --out report.html",
        "play --help",
    ),
)
@click.version_option(__version__, prog_name="splendor")
def _splendor() -> None:
    """Monte Carlo balance studies of the board game Splendor (unofficial)."""


def _run(arguments: Sequence[str] | None) -> int:
    try:
        with _splendor.make_context("splendor", list(arguments or ["--help"])) as context:
            _splendor.invoke(context)
    except click.exceptions.Exit as end:
        return end.exit_code
    except (click.ClickException, SplendorError) as error:
        complain(error.format_message() if isinstance(error, click.ClickException) else error)
        return 2
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    except BrokenPipeError:
        discard_stdout()
        return 141  # what a shell reports for SIGPIPE
    return 0


@contextlib.contextmanager
def _without_plot_backend() -> Iterator[None]:
    """Commands draw only to files, and Jupyter names a backend that may not be installed here."""
    backend = os.environ.pop("MPLBACKEND", None)
    try:
        yield
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status. A mistake gets one line and status 2."""
    said: set[str] = set()

    def say_once(message: object, *place: object, **more: object) -> None:
        text = re.sub(
            r"^Glyph .*", "the plot's font lacks some letters of your names", str(message)
        )
        if text not in said:
            said.add(text)
            complain(f"warning: {text}")

    use_utf8()
    with warnings.catch_warnings(), _without_plot_backend(), files.own_inputs():
        warnings.showwarning = say_once
        return _run(sys.argv[1:] if arguments is None else arguments)
