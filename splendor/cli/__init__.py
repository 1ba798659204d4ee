"""The command line. A command imports what it needs when it runs, so that `--help` is instant."""

import argparse
import contextlib
import difflib
import inspect
import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NoReturn

from splendor._version import __version__
from splendor.cli import games, studies, tools
from splendor.cli.options import Command
from splendor.errors import InvalidValueError, SplendorError
from splendor.util import checks, files
from splendor.util.words import printable

COMMANDS = {one.name: one for one in (*studies.COMMANDS, *games.COMMANDS, *tools.COMMANDS)}
_EXAMPLES = (
    "advantage --seed 1 --plot seats.png",
    "compare --preset cities",
    "check --cards my-cards.xlsx",
    "report --out report.html",
    "play --help",
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, usage: str, description: str, examples: Iterable[str]) -> None:
        super().__init__(
            usage=f"splendor {usage}".strip(),
            description=description,
            epilog="Examples:\n" + "\n".join(f"  splendor {line}" for line in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            add_help=False,
            allow_abbrev=False,
        )
        self.options = self.add_argument_group("Options")
        self.options.add_argument("-h", "--help", action="help", help="Show this page.")

    def error(self, message: str) -> NoReturn:
        raise InvalidValueError(message)


def parser_of(command: Command) -> _Parser:
    usage = f"{command.name} [OPTIONS] {command.arguments}"
    parser = _Parser(usage, command.description, command.examples)
    for name, settings in command.flags:
        parser.options.add_argument(name, **settings)
    parser.add_argument("words", nargs="*", action="extend", help=argparse.SUPPRESS)
    return parser


def _overview() -> _Parser:
    lines = ["Monte Carlo balance studies of the board game Splendor (unofficial).\n\nCommands:"]
    lines += [f"  {k:<10}  {one.description.splitlines()[0]}" for k, one in COMMANDS.items()]
    parser = _Parser("[OPTIONS] COMMAND [ARGS]...", "\n".join(lines), _EXAMPLES)
    version = f"splendor, version {__version__}"
    parser.options.add_argument("--version", action="version", version=version)
    return parser


def parse(arguments: Sequence[str]) -> tuple[Command, dict[str, Any], list[str]]:
    """The command, its flags and its other words. After a page of help it raises SystemExit."""
    name, *rest = arguments or ["--help"]
    if name.startswith("-"):
        _overview().parse_args([name])
    command = COMMANDS[checks.one_of("command", name, COMMANDS)]
    start = argparse.Namespace(command=command, given={}, words=[])
    found, others = parser_of(command).parse_known_args(rest, start)
    for word in (word for word in others if word.startswith("-")):
        nearest = difflib.get_close_matches(word.partition("=")[0], dict(command.flags), n=1)
        hint = f"; did you mean {nearest[0]}?" if nearest else ""
        raise InvalidValueError(f"{name} has no flag {word}{hint}")
    words = [*found.words, *others]
    try:
        inspect.signature(command.run).bind(found, *words)
    except TypeError:
        takes, given = command.arguments or "flags alone", " ".join(words) or "nothing"
        raise InvalidValueError(f"{name} takes {takes}, but was given {given}") from None
    return command, vars(found), words


def _complain(message: object) -> None:
    if sys.stderr is not None:
        print(f"splendor: {' '.join(printable(str(message)).split())}", file=sys.stderr)


def _run(arguments: Sequence[str]) -> int:
    try:
        try:
            command, flags, words = parse(arguments)
        except SystemExit:
            return 0
        command.run(flags, *words)
    except (argparse.ArgumentTypeError, SplendorError) as error:
        _complain(error)
        return 2
    except KeyboardInterrupt:
        _complain("interrupted")
        return 130
    except BrokenPipeError:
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
            _complain(f"warning: {text}")

    # Whatever the locale, since no other encoding can spell every name.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(ValueError):  # it is closed, or was already read from
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    with warnings.catch_warnings(), _without_plot_backend(), files.own_inputs():
        warnings.showwarning = say_once
        return _run(sys.argv[1:] if arguments is None else arguments)
