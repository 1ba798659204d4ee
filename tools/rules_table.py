"""Write the table of rules in docs/house-rules.md from the fields' declarations."""

import re
from pathlib import Path

from splendor.rules._fields import FIELDS

PAGE = Path(__file__).parents[1] / "docs" / "house-rules.md"


def updated(page):
    rows = [
        f"| `{name}` | `{field.default!r}` | {field.domain.range()} | {field.help} |\n"
        for name, field in FIELDS.items()
    ]
    header = "| Field | Default | Range | Meaning |\n|---|---|---|---|\n"
    return re.sub(r"(?m)^\| Field \|.*\n(\|.*\n)*", header + "".join(rows), page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text()))
