"""What every study gives back, and a review too."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from splendor._pickles import public
from splendor.display.summary import Grid, Summary, as_html, as_text, origin_of
from splendor.errors import InvalidValueError
from splendor.play import records
from splendor.play.game import Game, View
from splendor.play.story import positions_of
from splendor.plots.chart import Chart
from splendor.rules.deck_files import write_deck
from splendor.rules.rules import Rules
from splendor.studies import review_page, saving
from splendor.util import checks, files
from splendor.util.export import csv_pieces
from splendor.util.words import ORDINALS, listing, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_SHARES: tuple[str, ...] = (
    "win_rate",
    "base_win_rate",
    "pairing_saved",
    "follower_win_rate",
    "other_win_rate",
)
_SHARES += ("demand",)
_DIFFERENCES = ("advantage", "effect")
_DECIMALS = {"rating": 0, "worth": 1}


def _cell(chart: Chart, row: "pd.Series[object]", column: str) -> str:
    value = row[column]
    if column == "seat":
        return ORDINALS[int(value)]
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if pd.isna(value):
        return "-"
    if not isinstance(value, float):
        return f"{value:,}" if column in ("games", "deals", "unfinished") else str(value)
    meaning = chart.value if column.partition("_")[0] in ("low", "high") else column
    sign = "+" if meaning in (*_DIFFERENCES, "difference", "worth") else ""
    if meaning in (*_SHARES, *_DIFFERENCES) or chart.is_share(
        row.get("metric", row.get("goal", ""))
    ):
        return f"{value:{sign}z.2%}"
    if "goal" in row and 0 < abs(value) < 0.1:
        return f"{value:.2g}"
    return f"{value:{sign}z.{_DECIMALS.get(column, 2)}f}"


@public
@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Study:
    """An answer: a `table`, a `verdict` in plain words and a `plot`, with what made them.

    Rates in tables are fractions. `low` and `high` bound a pointwise 95% interval;
    `low_adjusted` and `high_adjusted` hold for all the rows at once, so they are what the verdict
    uses, and what is printed and drawn. `details` has further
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
        from splendor.plots import studies, trade_off  # matplotlib is slow to load

        chart, bot = self._chart, self.bots[0]
        if chart.kind == "trade-off":
            return trade_off.draw(ax, self.table, self.details, chart, bot, metric)
        table = studies.as_shown(self.table, chart, self.rules)
        return studies.draw(ax, table, chart, self.title, bot, metric)

    def to_csv(self, path: checks.PathLike) -> None:
        """Write `table` for a spreadsheet, which will read no name in it as a formula."""
        text = "".join(csv_pieces(self.table))
        files.write_text(checks.file_path("path", path), f"\ufeff{text}")  # so Excel knows UTF-8

    def save(self, path: checks.PathLike) -> None:
        """Write the whole study as one JSON file, which `Study.load` reads."""
        saving.save(self, checks.file_path("path", path))

    @staticmethod
    def load(path: checks.PathLike, *, encoding: str | None = None) -> "Study":
        """The study that `save` wrote. The file holds only data, so loading it runs no code."""
        study: Study = saving.load(checks.file_path("path", path), _restored, encoding)
        return study

    def save_deck(self, path: checks.PathLike, *, players: int | None = None) -> list[Path]:
        """Write the cards of `found[players]` as a .csv or .xlsx file, or its rules as .toml.

        Other kinds of card or tile that are not the official ones go in further files beside it.
        Gives the files written.
        """
        if not self.found:
            raise InvalidValueError("this study found no rules to save")
        count = next(iter(self.found)) if players is None else checks.player_count(players)
        if count not in self.found:
            raise InvalidValueError(
                f"it found rules for {listing(self.found)} players, not {count}"
            )
        return write_deck(self.found[count], checks.file_path("path", path))

    def _extra(self) -> dict[str, Any]:
        """What a subclass adds to a saved file, as JSON data."""
        return {}

    def _summary(self) -> Summary:
        shown = dict(zip(("low", "high"), self._chart.bounds(self.table), strict=True))
        columns = [shown.get(name, name) for name in self._chart.columns if name in self.table]
        columns = [
            name for name in columns if any(cell != "" for cell in self.table[name].dropna())
        ]
        rows = [
            [_cell(self._chart, row, column) for column in columns]
            for _, row in self.table.astype(object).iterrows()
        ]
        return Summary(
            self.title,
            Grid([name.removesuffix("_adjusted").replace("_", " ") for name in columns], rows),
            self.verdict.split("\n"),
            origin_of(
                self.seed, self.rules, self.bots, self.bot_versions, self.version, self._chart.level
            ),
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_chart": self._chart._asdict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        chart = state["_chart"]  # released pickles hold the Chart itself
        vars(self).update(state, _chart=Chart(**chart) if isinstance(chart, dict) else chart)

    def __str__(self) -> str:
        return as_text(self._summary())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return as_html(self._summary())


@public
@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Review(Study):
    """A `Study` of one game. The index of its `table` numbers the decisions, from 0."""

    _game: Game

    @property
    def game(self) -> Game:
        """A copy of the game that was reviewed."""
        return self._game.copy()

    def position(self, decision: int) -> View:
        """What the mover saw before that decision, for printing or for `analyse`."""
        number = checks.whole_number("decision", decision, 0, len(self.table) - 1)
        return next(itertools.islice(positions_of(self._game), number, None))

    def plot(self, ax: "Axes | None" = None, *, metric: str | None = None) -> "Axes":
        """Each seat's chance through the game, on `ax` or on a new figure."""
        from splendor.plots.games import chances

        if metric is not None:
            raise InvalidValueError("a review has one plot, so give no metric")
        return chances(ax, self.details)

    def to_html(self, path: checks.PathLike) -> None:
        """Write one page, which needs no other file, on which to step through the game."""
        files.write_text(checks.file_path("path", path), review_page.page(self))

    def _summary(self) -> Summary:
        return review_page.summary(self)

    def _repr_html_(self) -> str:
        return review_page.for_notebook(self)

    def _extra(self) -> dict[str, Any]:
        return records.record_of(self._game)


def _restored(fields: dict[str, Any], extra: dict[str, Any]) -> Study:
    if fields["_chart"].kind == "review":
        return Review(**fields, _game=records.replay(Game, extra))
    return Study(**fields)
