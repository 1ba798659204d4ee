"""Write the table of rules in docs/house-rules.md from the fields' declarations."""

import re
from pathlib import Path

from splendor.rules.fields import FIELDS

PAGE = Path(__file__).parents[1] / "docs" / "house-rules.md"


def others(field):
    return "".join(f"; {game}: `{value!r}`" for game, value in field.defaults.items())


def games(field):
    named = ", ".join(game for game in field.only or field.not_in if not game.endswith("2017"))
    return named if field.only else f"not {named}" if named else "all"


def updated(page):
    rows = [
        f"| `{name}` | `{field.default!r}`{others(field)} | {field.domain.range()} "
        f"| {games(field)} | {field.help} |\n"
        for name, field in FIELDS.items()
    ]
    header = "| Field | Default | Range | Games | Meaning |\n|---|---|---|---|---|\n"
    return re.sub(r"(?m)^\| Field \|.*\n(\|.*\n)*", header + "".join(rows), page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text()))
