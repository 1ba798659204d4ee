"""The standard streams, whatever state they are in."""

import contextlib
import io
import os
import sys

import click

from splendor._util.words import printable


def use_utf8() -> None:
    """Whatever the locale, since no other encoding can spell every name."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(ValueError):  # it is closed, or was already read from
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def discard_stdout() -> None:
    """After a failed write, or Python would complain again as it exits."""
    with contextlib.suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: object) -> None:
    click.echo(f"splendor: {' '.join(printable(str(message)).split())}", err=True)
