"""The command line. A command imports what it needs when it runs, so that `--help` is instant."""

import sys
import warnings
from collections.abc import Sequence

import click

from splendor._version import __version__
from splendor._words import printable
from splendor.cli import _games, _studies, _tools
from splendor.cli._options import examples
from splendor.errors import SplendorError

__all__ = ["main"]


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder,
    commands=[*_studies.COMMANDS, *_games.COMMANDS, *_tools.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "advantage --games 1000000 --plot seats.png",
        "compare --set target_points=21",
        "report --out report.html",
        "play --help",
    ),
)
@click.version_option(__version__, prog_name="splendor")
def _splendor() -> None:
    """Monte Carlo balance studies of the board game Splendor (unofficial)."""


def _complain(message: object) -> None:
    click.echo(f"splendor: {' '.join(printable(str(message)).split())}", err=True)


def _run(arguments: Sequence[str] | None) -> int:
    try:
        return int(_splendor.main(arguments, "splendor", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        _complain(error.format_message())
    except SplendorError as error:
        _complain(error)
    except click.Abort:
        _complain("interrupted")
        return 130
    return 2


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status. A mistake gets one line and status 2."""
    for stream in (sys.stdin, sys.stdout):
        if hasattr(stream, "reconfigure") and getattr(stream, "errors", None) == "strict":
            stream.reconfigure(errors="replace")
    said: set[str] = set()

    def say_once(message: object, *place: object, **more: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            _complain(f"warning: {message}")

    with warnings.catch_warnings():
        warnings.showwarning = say_once
        return _run(arguments)
