"""A result, worded for reading, and shown alike in a notebook, on a terminal and as text."""

import io
import re
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from splendor._util.words import printable
from splendor.rules._rules import Rules, preset

if TYPE_CHECKING:
    from rich.console import Console

WIDTH = 96
_FIGURE = re.compile(r"[-+]?[0-9][-+0-9.,% ±to()]*|-|")


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def alignments(self) -> list[str]:
        return [
            "right" if all(_FIGURE.fullmatch(row[column]) for row in self.rows) else "left"
            for column in range(len(self.header))
        ]


class Summary(NamedTuple):
    title: str
    grid: Grid
    lines: Sequence[str]
    origin: str


def origin_of(
    seed: int,
    rules: Rules,
    bots: Sequence[str],
    versions: Sequence[str],
    version: str,
    level: int = 95,
) -> str:
    pairs = dict.fromkeys(zip(bots, versions, strict=True))
    named = ", ".join(f"{bot} (version {number})" for bot, number in pairs)
    played = repr(rules)
    if rules == preset(rules.preset):
        played = "official rules" + f" of {rules.preset}" * (rules != Rules())
    return printable(f"{level}% intervals. Seed {seed}; {played}; {named}; splendor {version}.")


def as_html(summary: Summary) -> str:
    from splendor._display.pages import render

    return render("notebook.html", summary=summary)


def _print_grid(grid: Grid, console: "Console") -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    ruled = box.Box("    \n" * 2 + " -- \n" + "    \n" * 5, ascii=True)  # only under the header
    table = Table(box=ruled, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, side in zip(grid.header, grid.alignments, strict=True):
        table.add_column(Text(printable(name)), justify="right" if side == "right" else "left")
    for row in grid.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console.print(table)


def as_text(summary: Summary, *, width: int = WIDTH, styled: bool = False) -> str:
    """A table is as wide as it needs, so that no figure is cut; prose wraps at `width`."""
    from rich.console import Console
    from rich.text import Text

    console = Console(
        file=io.StringIO(),
        width=100_000,
        color_system="standard" if styled else None,
        force_terminal=styled,
        force_jupyter=False,
    )

    def wrapped(line: str) -> str:
        if line.startswith("splendor "):  # a command, to be copied whole
            return printable(line)
        return textwrap.fill(printable(line), min(width, WIDTH), break_on_hyphens=False)

    with console.capture() as capture:
        console.print(Text(printable(summary.title), "bold"), end="\n\n")
        if summary.grid.rows:
            _print_grid(summary.grid, console)
            console.print()
        if summary.lines:
            console.print(Text("\n".join(map(wrapped, summary.lines))))
            console.print()
        console.print(Text(wrapped(summary.origin), "dim"))
    return "\n".join(line.rstrip() for line in capture.get().rstrip().split("\n"))
