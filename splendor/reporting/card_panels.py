"""The report's tables of cards and tiles."""

from typing import Any, NamedTuple

import pandas as pd

from splendor.display.summary import Grid
from splendor.studies import wording
from splendor.util.words import printable


class Fault(NamedTuple):
    title: str
    description: str
    verdict: str
    evidence: str
    remedy: str


def _title(row: Any) -> str:
    return wording.capital(f"{row['kind']} {row['card']}") + f" ({printable(row['name'])})" * bool(
        row["name"]
    )


def _taken(row: Any) -> str:
    return "-" if pd.isna(row["demand"]) else wording.small_share(row["demand"])


def _limits(row: Any) -> str:
    ends = [row["least_demand"], row["most_demand"]]
    return "-" if pd.isna(ends[0]) else " to ".join(map(wording.small_share, ends))


def _evidence(row: Any) -> str:
    if row["demand_low"] > row["most_demand"] or row["demand_high"] < row["least_demand"]:
        mended = f" Mended: {wording.small_share(row['mended_demand'])}." * bool(row["suggestion"])
        return f"Taken on {_taken(row)} of its turns on offer; the range is {_limits(row)}.{mended}"
    least, most = (wording.points(row[f"{end}_effect"]) for end in ("least", "most"))
    return f"Worth {wording.with_interval(row, 'effect')}; the range is {least} to {most}."


def to_mend(table: pd.DataFrame) -> list[Fault]:
    return [
        Fault(
            _title(row),
            row["description"],
            row["verdict"],
            _evidence(row),
            wording.capital(row["suggestion"] or "no change of price or points alone mends it")
            + ".",
        )
        for row in table[table["verdict"].str.startswith("too")].to_dict("records")
    ]


def _effect(row: Any) -> str:
    reach = 50 * (row["high_adjusted"] - row["low_adjusted"])
    return "-" if pd.isna(row["effect"]) else f"{wording.points(row['effect'])} ± {reach:.1f}"


def every_card(table: pd.DataFrame) -> Grid:
    rows = [
        [
            f"{_title(row)}: {row['description']}",
            _taken(row),
            _limits(row),
            _effect(row),
            row["verdict"],
        ]
        for row in table.to_dict("records")
    ]
    return Grid(("", "Taken", "In range", "Worth", "Verdict"), rows)
