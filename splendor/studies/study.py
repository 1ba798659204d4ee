"""What every study gives back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from splendor import _checks, _files
from splendor._display.summary import Grid, Summary, as_html, as_text, origin_of
from splendor._words import ORDINALS, printable
from splendor.rules import Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["Study"]

_SHARES = ("win_rate", "base_win_rate", "pairing_saved", "follower_win_rate", "other_win_rate")
_DIFFERENCES = ("advantage", "effect")


class Chart(NamedTuple):
    """How to show a study's table."""

    kind: str  # a function in _display/plots.py
    value: str  # the column that `low` and `high` bound
    label: str  # the column that names a row
    columns: tuple[str, ...]  # to print
    axis: str = ""
    fields: tuple[str, ...] = ()  # of a sweep


def is_share(metric: str) -> bool:
    """Whether a metric is a fraction of games, as against a count of rounds, points or cards."""
    return metric.endswith(("win_rate", "shared_wins", "comebacks", "unfinished", "long_games"))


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

    def to_csv(self, path: _checks.PathLike) -> None:
        """Write `table` for a spreadsheet, which will read no name in it as a formula."""
        from splendor._display.export import csv_pieces

        text = "".join(csv_pieces(self.table))
        _files.write_text(_checks.file_path("path", path), f"\ufeff{text}")  # so Excel knows UTF-8

    def _summary(self) -> Summary:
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
        return as_text(self._summary())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return as_html(self._summary())
