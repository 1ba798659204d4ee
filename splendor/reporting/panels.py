"""The pictures and tables of a report. Each is narrow enough for a phone."""

import base64
import dataclasses
import io
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splendor.display.summary import Grid
from splendor.games.spec import SHARE
from splendor.play.game import Game
from splendor.plots import axes, games
from splendor.reporting.measurements import Measurements, RulesResults
from splendor.studies.study import Study
from splendor.util.statistics import Estimate, half_width
from splendor.util.words import ORDINALS

_WIDTH, _HEIGHT = 4.7, 3.5  # inches
_TRAIT_WORDS = {"points": "prestige", "has_noble": "has a noble", "margin": "margin, in prestige"}


class Panel(NamedTuple):
    """A picture, a table or both, under a caption."""

    caption: str
    picture: Axes | None = None
    grid: Grid | None = None
    alt: str = ""


def data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def picture_address(ax: Axes) -> str:
    """Without a date or random ids, so that the same seed gives the same page."""
    file = io.BytesIO()
    assert isinstance(ax.figure, Figure)
    with matplotlib.rc_context({"svg.hashsalt": "splendor", "svg.fonttype": "path"}):
        ax.figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return data_address("image/svg+xml", file.getvalue())


def share_scales(pictures: Sequence[Axes], which: str) -> None:
    """So that house rules and the official game can be compared by eye."""
    for name in which if len({ax.get_xlabel() for ax in pictures}) == 1 else "":
        limits = [getattr(ax, f"get_{name}lim")() for ax in pictures]
        for ax in pictures:
            getattr(ax, f"set_{name}lim")(min(map(min, limits)), max(map(max, limits)))


def _drawn(study: Study, title: str, height: float = _HEIGHT) -> Axes:
    return study._draw(axes.detached((_WIDTH, height)), None, title)


def _share(row: Any) -> str:
    return f"{row['win_rate']:.1%} ± {50 * (row['high_adjusted'] - row['low_adjusted']):.1f}"


def _mean(estimate: Estimate, *, is_rate: bool = False) -> str:
    if math.isnan(estimate.value):
        return "-"
    if is_rate:
        return f"{estimate.value:.1%} ± {100 * half_width(estimate.share_bounds()):.1f}"
    return f"{estimate.value:z.2f} ± {half_width(estimate.bounds()):.2f}"


def _by_players(study: Study, column: str, heading: str, names: dict[Any, str]) -> Grid:
    counts = list(dict.fromkeys(study.table["players"]))
    cells = {(row[column], row["players"]): _share(row) for _, row in study.table.iterrows()}
    rows = [[name, *(cells.get((key, n), "") for n in counts)] for key, name in names.items()]
    return Grid([heading, *(f"{count} players" for count in counts)], rows)


def seats(results: RulesResults) -> Panel:
    names = dict(enumerate(ORDINALS[: results.seats.table["players"].max()]))
    grid = _by_players(results.seats, "seat", "Seat", names)
    return Panel(
        results.name, _drawn(results.seats, "Each seat"), grid, "Each seat's share of wins"
    )


def skill(found: Measurements) -> list[Panel]:
    """The 1st seat under the report's own rules, by every bot that played them."""
    study = found.results_by_rules[0].skill
    firsts = dataclasses.replace(study, table=study.table.query("seat == 0"))
    grid = _by_players(firsts, "bot", "Bot", {bot: bot for bot in firsts.table["bot"]})
    return [Panel("", _drawn(firsts, "The 1st seat"), grid, "The 1st seat's edge by bot")]


def length(results: RulesResults) -> Panel:
    shares = {f"{one.players} players": one.lengths for one in results.statistics}
    rows = [
        [str(one.players), _mean(one.rounds), one.usual_lengths(), f"{one.unfinished:,}"]
        for one in results.statistics
    ]
    grid = Grid(("Players", "Mean rounds", "9 games in 10", "Unfinished"), rows)
    picture = games.lengths(axes.detached((_WIDTH, _HEIGHT)), shares)
    return Panel(results.name, picture, grid, "The share of games by their rounds")


def winners(results: RulesResults) -> Panel:
    def pair(won: Estimate, lost: Estimate, trait: str) -> str:
        style = ".0%" if trait.startswith("has_") else ".1f"
        return f"{won.value:{style}} ({lost.value:{style}})"

    counts = results.statistics
    rows = [
        [
            _TRAIT_WORDS.get(trait, trait.replace("_", " ")),
            *(pair(one.winners(trait), one.others(trait), trait) for one in counts),
        ]
        for trait in counts[0].traits
    ]
    for name, metric in counts[0].measures.metrics.items():
        means = (_mean(one.metric(name), is_rate=metric.unit == SHARE) for one in counts)
        rows.append([f"game: {_TRAIT_WORDS.get(name, name.replace('_', ' '))}", *means])
    header = ["Winner (others)", *(f"{one.players} players" for one in counts)]
    return Panel(results.name, None, Grid(header, rows))


def _change_cell(row: Any, unit: int, digits: int) -> str:
    reach = unit * (row["high_adjusted"] - row["low_adjusted"]) / 2
    return f"{unit * row['difference']:+z.{digits}f} ± {reach:.{digits}f}"


def changes(study: Study) -> list[Panel]:
    panels = []
    for players, table in study.table.groupby("players", sort=False):
        rows = []
        for row in table.to_dict("records"):
            metric = row["metric"]
            unit, sign, digits = (100, "%", 1) if study._chart.is_share(metric) else (1, "", 2)
            rows.append(
                [
                    _TRAIT_WORDS.get(metric, metric.replace("_", " ")),
                    *(f"{unit * row[side]:z.{digits}f}{sign}" for side in ("base", "value")),
                    _change_cell(row, unit, digits),
                ]
            )
        panels.append(Panel(f"{players} players", None, Grid(["", "From", "To", "Change"], rows)))
    return panels


def drawn(study: Study, title: str) -> Panel:
    return Panel("", _drawn(study, title), None, title)


def race(game: Game) -> Panel:
    picture = games.points(axes.detached((_WIDTH, _HEIGHT)), game)
    return Panel("", picture, None, "Each seat's prestige points by round")
