"""Run the examples of some pages, and put what they print into the text blocks that follow them.

Usage: python tools/refresh_outputs.py docs/questions.md README.md

A block with a line "..." is an excerpt. It is left alone, and the whole output is printed instead.
"""

import contextlib
import io
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from splendor.cli import main

_CARDS = Path(__file__).resolve().parents[1] / "docs" / "expansion.csv"  # which examples read
_BLOCK = re.compile(r"```(\w+)\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)


def _output(kind: str, source: str, names: dict[str, object]) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        if file := re.match(r"# (\w+\.\w+)\n", source):
            Path(file[1]).write_text(source)
        elif kind == "python":
            exec(source, names)
        elif kind == "console":
            for line in re.findall(r"^\$ splendor (.*)", source, re.MULTILINE):
                main(shlex.split(line, comments=True))
    return "".join(f"{line.rstrip()}\n" for line in printed.getvalue().splitlines())


def refreshed(text: str) -> str:
    names: dict[str, object] = {}

    def replace(block: re.Match[str]) -> str:
        kind, source, shown = block.groups()
        output = _output(kind, source, names)
        if shown is None or "...\n" in shown or not output:
            print(output, end="")
            return block[0]
        return f"```{kind}\n{source}```\n\n```text\n{output}```"

    return _BLOCK.sub(replace, text)


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            shutil.copy(_CARDS, ".")
            page.write_text(refreshed(page.read_text()))
