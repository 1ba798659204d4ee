"""What every study gives back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from splendor._util import checks, files
from splendor._util.words import ORDINALS, printable
from splendor.rules._rules import Rules
from splendor.studies._chart import Chart, is_share

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from splendor._display.summary import Summary

__all__ = ["Study"]

_SHARES = ("win_rate", "base_win_rate", "pairing_saved", "follower_win_rate", "other_win_rate")
_DIFFERENCES = ("advantage", "effect")


def _cell(chart: Chart, row: "pd.Series[object]", column: str) -> str:
    value = row[column]
    if column == "seat":
        return ORDINALS[int(value)]
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return f"{value:,}" if column in ("games", "deals", "unfinished") else str(value)
    if pd.isna(value):
        return "-"
    meaning = chart.value if column in ("low", "high") else column
    sign = "+" if meaning in (*_DIFFERENCES, "difference") else ""
    if meaning in (*_SHARES, *_DIFFERENCES) or is_share(row.get("metric", "")):
        return f"{value:{sign}.2%}"
    return f"{value:{sign}.0f}" if column == "rating" else f"{value:{sign}.2f}"


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Study:
    """An answer: a `table`, a `verdict` in plain words and a `plot`, with what made them.

    Rates in tables are fractions. `low` and `high` bound a pointwise 95% interval;
    `low_adjusted` and `high_adjusted` hold for all the rows at once. `details` has further
    tables by name. `found` has the rules that a search confirmed, by number of players.
    """

    title: str
    table: pd.DataFrame
    verdict: str
    details: dict[str, pd.DataFrame]
    found: dict[int, Rules]
    rules: Rules
    bots: tuple[str, ...]
    bot_versions: tuple[str, ...]
    seed: int
    version: str
    _chart: Chart

    def plot(self, ax: "Axes | None" = None, *, metric: str | None = None) -> "Axes":
        """Draw on `ax`, or on a new figure. `metric` chooses one, where the table has several."""
        from splendor._display import plots

        return plots.draw(self, ax, metric)

    def to_csv(self, path: checks.PathLike) -> None:
        """Write `table` for a spreadsheet, which will read no name in it as a formula."""
        from splendor._display.export import csv_pieces

        text = "".join(csv_pieces(self.table))
        files.write_text(checks.file_path("path", path), f"\ufeff{text}")  # so Excel knows UTF-8

    def _summary(self) -> "Summary":
        from splendor._display.summary import Grid, Summary, origin_of

        columns = [column for column in self._chart.columns if column in self.table]
        rows = [
            [_cell(self._chart, row, column) for column in columns]
            for _, row in self.table.astype(object).iterrows()
        ]
        return Summary(
            self.title,
            Grid([column.replace("_", " ") for column in columns], rows),
            self.verdict.split("\n"),
            origin_of(self.seed, self.rules, self.bots, self.bot_versions, self.version),
        )

    def __str__(self) -> str:
        from splendor._display.summary import as_text

        return as_text(self._summary())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from splendor._display.summary import as_html

        return as_html(self._summary())
