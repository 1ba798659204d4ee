"""Write docs/commands.md and the summaries in docs/reference.md from the code.

It is also a hook of MkDocs, which adds each name's signature and docstring to the built manual.
"""

import inspect
import operator
import re
from pathlib import Path

import splendor as sp
from splendor.cli import COMMANDS
from splendor.cli.options import STUDY

DOCS = Path(__file__).parents[1] / "docs"
NAME_ROW = re.compile(r"^\| `([\w.]+)` \|.*$", re.MULTILINE)


def cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def with_summaries(page):
    """The page itself has the names and their order. A constant keeps the text that it has."""

    def row(found):
        value = operator.attrgetter(found[1])(sp)
        if not callable(value):
            return found[0]
        summary = inspect.getdoc(value).partition("\n\n")[0]
        return f"| `{found[1]}` | {cell(summary)} |"

    return NAME_ROW.sub(row, page)


def section(command):
    lines = [f"## {command.name}", "", command.description, "", "```sh"]
    lines += [*(f"splendor {example}" for example in command.examples), "```", ""]
    if own := [flag for flag in command.flags if flag not in STUDY]:
        lines += ["| Flag | Meaning |", "|---|---|"]
        for name, flag in own:
            usage = f"{name} {flag.get('metavar') or ''}{'...' * (flag.get('nargs') == '+')}"
            lines.append(f"| `{cell(usage)}` | {cell(flag['help'].replace('%%', '%'))} |")
        lines.append("")
    shared = [f"`{name}`" for name, flag in STUDY if (name, flag) in command.flags]
    lacking = [f"`{name}`" for name, flag in STUDY if (name, flag) not in command.flags]
    if len(shared) > len(lacking):
        lines += [
            f"It takes the common flags{', except ' * bool(lacking)}{', '.join(lacking)}.",
            "",
        ]
    elif shared:
        lines += [f"Of the common flags it takes {', '.join(shared)}.", ""]
    return "\n".join(lines)


def with_commands(page):
    common = ", ".join(f"`{name}`" for name, _ in STUDY)
    opening = f"{page.partition('The common flags are')[0]}The common flags are {common}.\n"
    return "\n".join([opening, *map(section, COMMANDS.values())])


PAGES = {DOCS / "commands.md": with_commands, DOCS / "reference.md": with_summaries}


def on_page_markdown(markdown, page, **others):
    def with_details(table):
        return table[0] + "".join(f"\n::: splendor.{name}\n" for name in NAME_ROW.findall(table[0]))

    if page.file.src_uri == "reference.md":
        return re.sub(r"(?m)(^\|.*\n)+", with_details, markdown + "\n")
    return markdown


if __name__ == "__main__":
    for path, updated in PAGES.items():
        path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
