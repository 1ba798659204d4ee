"""A result, worded for reading, and shown alike in a notebook, on a terminal and as text."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from splendor.display.pages import render
from splendor.rules.rules import Rules, preset
from splendor.util.words import printable

WIDTH = 96
_BOLD, _DIM = "\x1b[1m{}\x1b[0m", "\x1b[2m{}\x1b[0m"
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
    return render("display/notebook.html", summary=summary)


def _grid_lines(grid: Grid) -> list[str]:
    rows = [list(map(printable, row)) for row in (grid.header, *grid.rows)]
    widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        gap = " " * (width - _columns(cell))
        return gap + cell if side == "right" else cell + gap

    sides = grid.alignments
    header, *body = ("  ".join(map(padded, row, widths, sides)).rstrip() for row in rows)
    return [header, "-" * (sum(widths) + 2 * len(widths) - 2), *body]


def _columns(text: str) -> int:
    """On a terminal, where an accent takes none and a Chinese character takes two."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def as_text(summary: Summary, *, width: int = WIDTH, styled: bool = False) -> str:
    """A table is as wide as it needs, so that no figure is cut; prose wraps at `width`."""

    def wrapped(line: str) -> str:
        if line.startswith("splendor "):  # a command, to be copied whole
            return printable(line)
        return textwrap.fill(printable(line), min(width, WIDTH), break_on_hyphens=False)

    title, origin = printable(summary.title), wrapped(summary.origin)
    if styled:
        title, origin = _BOLD.format(title), _DIM.format(origin)
    table = _grid_lines(summary.grid) if summary.grid.rows else []
    blocks = [[title], table, list(map(wrapped, summary.lines)), [origin]]
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)
