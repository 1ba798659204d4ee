"""The standard streams, whatever state they are in."""

import contextlib
import os
import sys

import click

from splendor._util.words import printable


def forgive_encodings() -> None:
    """A name that the terminal cannot spell should not cost the user a result."""
    for stream in (sys.stdin, sys.stdout):
        if hasattr(stream, "reconfigure") and getattr(stream, "errors", None) == "strict":
            stream.reconfigure(errors="replace")


def discard_stdout() -> None:
    """After a failed write, or Python would complain again as it exits."""
    with contextlib.suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: object) -> None:
    click.echo(f"splendor: {' '.join(printable(str(message)).split())}", err=True)
