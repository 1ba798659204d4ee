"""The report's figures. Each is narrow enough for a phone."""

import math
from typing import Any, NamedTuple

from splendor.display.summary import Grid
from splendor.games.spec import SHARE
from splendor.plots.chart import BETTER_WINS, LUCK_SHARE
from splendor.reporting import charts
from splendor.reporting.measurements import Measurements, RulesResults
from splendor.studies.comparison import SEAT_METRICS
from splendor.studies.study import Study
from splendor.util.statistics import Estimate, half_width
from splendor.util.words import ORDINALS

_TRAIT_WORDS = {"points": "prestige", "has_noble": "has a noble", "margin": "margin, in prestige"}
_TRAIT_WORDS |= {
    name: f"{seat} seat wins" for name, seat in zip(SEAT_METRICS, ORDINALS, strict=False)
}


class Panel(NamedTuple):
    """A table under a caption, and perhaps a chart of it."""

    caption: str
    grid: Grid
    bars: charts.Bars | None = None
    picture: str = ""  # its address


def _share(row: Any, column: str = "win_rate") -> str:
    return f"{row[column]:.1%} ± {50 * (row['high_adjusted'] - row['low_adjusted']):.1f}"


def _mean(estimate: Estimate, *, is_rate: bool = False) -> str:
    if math.isnan(estimate.value):
        return "-"
    if is_rate:
        return f"{estimate.value:.1%} ± {100 * half_width(estimate.share_bounds()):.1f}"
    return f"{estimate.value:z.2f} ± {half_width(estimate.bounds()):.2f}"


def seats(found: Measurements) -> list[Panel]:
    panels = []
    for count in found.plan.players:
        tables = (one.seats.table for one in found.results_by_rules)
        by_rules = [table[table["players"] == count].to_dict("records") for table in tables]
        rows = dict(zip(ORDINALS, zip(*by_rules, strict=True), strict=False))
        rates = {seat: [row["win_rate"] for row in own] for seat, own in rows.items()}
        grid = Grid(
            ["Seat", *found.names], [[seat, *map(_share, own)] for seat, own in rows.items()]
        )
        panels.append(
            Panel(f"{count} players", grid, charts.bars("Wins", rates, "{:.1%}", 1 / count))
        )
    return panels


def skill(found: Measurements) -> list[Panel]:
    """The 1st seat, by every bot that played."""
    panels = []
    for results in found.results_by_rules:
        firsts = results.skill.table.query("seat == 0").groupby("bot", sort=False)
        rows = [[bot, *map(_share, own.to_dict("records"))] for bot, own in firsts]
        header = ["Bot", *(f"{count} players" for count in found.plan.players)]
        panels.append(Panel(results.name, Grid(header, rows)))
    return panels


def lengths(found: Measurements) -> list[Panel]:
    panels = []
    for label, own in found.by_players.items():
        minutes = (found.plan.minutes(one.rounds.value, one.players) for one in own)
        rows = [
            ["Mean rounds", *(_mean(one.rounds) for one in own)],
            ["9 games in 10", *(one.usual_lengths() for one in own)],
            ["Minutes", *("-" if math.isnan(one) else f"{one:.0f}" for one in minutes)],
            ["Unfinished", *(f"{one.unfinished:,}" for one in own)],
        ]
        picture = charts.lengths([one.lengths for one in own])
        panels.append(Panel(label, Grid(["", *found.names], rows), picture=picture))
    return panels


def winners(found: Measurements) -> list[Panel]:
    return list(map(_winners, found.results_by_rules))


def _winners(results: RulesResults) -> Panel:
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
    return Panel(results.name, Grid(header, rows))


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
        panels.append(Panel(f"{players} players", Grid(["", "From", "To", "Change"], rows)))
    return panels


def plans(study: Study) -> Panel:
    table = study.details["matrix"].drop(columns="players")
    header = ["Plan", *(f"v. {number}" for number in range(1, len(table) + 1)), "v. free play"]
    rows = [
        [f"{number}. {plan}", *(f"{rate:.0%}" for rate in rates)]
        for number, (plan, *rates) in enumerate(table.to_numpy().tolist(), 1)
    ]
    return Panel("Each plan's wins, against a table of each other", Grid(header, rows))


def luck(found: Measurements) -> Panel:
    words = {BETTER_WINS: "{}", LUCK_SHARE: "the share that the cards decide"}
    cells: dict[str, list[str]] = {}
    for row in found.studies["luck"].table.to_dict("records"):  # the official game comes first
        label = words.get(row["metric"], "wins of the luckiest seat").format(row["who"])
        cells.setdefault(label, []).insert(0, _share(row, "value"))
    rows = [[label, *own] for label, own in cells.items()]
    return Panel("Skill and luck", Grid(["", *found.names], rows))
