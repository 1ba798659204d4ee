"""Tables for spreadsheets and for other programs."""

import csv
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")
# With any apostrophes before it, so that a reader can take one away and have the text back.
FORMULA = re.compile("'*(\t|\\s*[-=+@\uff0d\uff1d\uff0b\uff20])")
_ROWS_AT_ONCE = 100_000


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text.encode(errors="replace").decode())


def _as_text(cell: object) -> object:
    """An apostrophe tells a spreadsheet that what follows is no formula."""
    if not isinstance(cell, str):
        return cell
    text = without_controls(cell)
    return f"'{text}" if FORMULA.match(text) else text


def _slices(table: "pd.DataFrame") -> Iterator["pd.DataFrame"]:
    for start in range(0, max(1, len(table)), _ROWS_AT_ONCE):
        yield table.iloc[start : start + _ROWS_AT_ONCE]


def csv_pieces(table: "pd.DataFrame") -> Iterator[str]:
    """Text is quoted, or a spreadsheet that splits at semicolons would find a formula in it."""
    import numpy as np

    worded = [name for name, kind in table.dtypes.items() if kind.kind not in "biuf"]
    texts = [*table.columns, *(value for name in worded for value in table[name].unique())]
    has_separator = any(re.search("[;\t]", str(text)) for text in texts)
    quoting = csv.QUOTE_NONNUMERIC if has_separator else csv.QUOTE_MINIMAL
    for number, rows in enumerate(_slices(table)):
        safe = rows.astype(dict.fromkeys(worded, object))
        for name in worded:  # not by `map`, which would turn whole numbers beside a gap into floats
            safe[name] = np.array([_as_text(cell) for cell in safe[name]], dtype=object)
        safe = safe.rename(columns=_as_text)
        yield safe.to_csv(index=False, header=not number, lineterminator="\n", quoting=quoting)


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """With None for what is missing, since JSON has no NaN."""
    finite = table.replace([float("inf"), float("-inf")], float("nan"))
    return list(finite.astype(object).where(finite.notna(), None).to_dict("records"))


def json_pieces(about: dict[str, Any], table: "pd.DataFrame") -> Iterator[str]:
    """One object: what `about` holds, then the `table` as a list of rows."""
    yield json.dumps({"format_version": 1} | about, default=str)[:-1] + ', "table": ['
    for number, rows in enumerate(_slices(table)):
        lines = (json.dumps(row, default=str) for row in records(rows))
        yield ("," if number else "") + "\n" + ",\n".join(lines)
    yield "\n]}\n"
