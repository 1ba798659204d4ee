"""The pictures and tables of a report. Each is narrow enough for a phone."""

import base64
import dataclasses
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from splendor._display import axes, game_plots, plots
from splendor._display.summary import Grid
from splendor._util.words import ORDINALS, counted
from splendor.decks._components import Card, Noble, label
from splendor.game._game import Game
from splendor.reporting._measurements import RulesResults
from splendor.studies import _wording
from splendor.studies._chart import is_share
from splendor.studies._statistics import Estimate, half_width
from splendor.studies.study import Study

_WIDTH, _HEIGHT = 4.7, 3.5  # inches
_EXTREMES = 5  # cards listed at each end
_TRAIT_WORDS = {"points": "prestige", "has_noble": "has a noble"}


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
    return plots.draw(study, axes.detached((_WIDTH, height)), None, title)


def _share(row: Any) -> str:
    return f"{row['win_rate']:.1%} ± {50 * (row['high'] - row['low']):.1f}"


def _mean(estimate: Estimate, *, is_rate: bool = False) -> str:
    if is_rate:
        return f"{estimate.value:.1%} ± {100 * half_width(estimate.share_bounds()):.1f}"
    return f"{estimate.value:.2f} ± {half_width(estimate.bounds()):.2f}"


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


def skill(results: RulesResults) -> Panel:
    firsts = dataclasses.replace(results.skill, table=results.skill.table.query("seat == 0"))
    names = {bot: bot for bot in firsts.table["bot"]}
    grid = _by_players(firsts, "bot", "Bot", names)
    return Panel(results.name, _drawn(firsts, "The 1st seat"), grid, "The 1st seat's edge by bot")


def length(results: RulesResults) -> Panel:
    shares = {f"{one.players} players": one.lengths for one in results.statistics}
    rows = [
        [str(one.players), _mean(one.rounds), one.usual_lengths(), f"{one.unfinished:,}"]
        for one in results.statistics
    ]
    grid = Grid(("Players", "Mean rounds", "9 games in 10", "Unfinished"), rows)
    picture = game_plots.lengths(axes.detached((_WIDTH, _HEIGHT)), shares)
    return Panel(results.name, picture, grid, "The share of games by their rounds")


def winners(results: RulesResults) -> Panel:
    def pair(won: Estimate, lost: Estimate, trait: str) -> str:
        style = ".0%" if trait == "has_noble" else ".1f"
        return f"{won.value:{style}} ({lost.value:{style}})"

    counts = results.statistics
    rows = [
        [
            _TRAIT_WORDS.get(trait, trait.replace("_", " ")),
            *(pair(one.winners(trait), one.others(trait), trait) for one in counts),
        ]
        for trait in counts[0].traits
    ]
    rows.append(["winning margin", *(_mean(one.margin) for one in counts)])
    rows.append(["comebacks", *(_mean(one.comebacks, is_rate=True) for one in counts)])
    header = ["Winner (others)", *(f"{one.players} players" for one in counts)]
    return Panel(results.name, None, Grid(header, rows))


def _effect(row: Any) -> str:
    return f"{_wording.points(row['effect'])} ± {50 * (row['high'] - row['low']):.1f}"


def _card_row(card: Card, row: Any) -> list[str]:
    gives = f"tier {card.tier} {card.bonus}, {counted(card.points, 'point')}, for {card.cost}"
    return [label(card), gives, _effect(row), f"{row['bought']:.0%}"]


def extreme_cards(results: RulesResults) -> Panel:
    ranked = results.cards.table.sort_values("effect", ascending=False, kind="stable")
    by_id = {card.id: card for card in results.cards.rules.cards}
    rows = [_card_row(by_id[row["card"]], row) for _, row in ranked.iterrows()]
    if len(rows) > 2 * _EXTREMES:
        rows[_EXTREMES:-_EXTREMES] = [["…", "", "", ""]]
    return Panel(results.name, None, Grid(("Card", "Gives and costs", "Worth", "Bought"), rows))


def tier(results: RulesResults, number: int) -> Panel:
    table = results.cards.table.query(f"tier == {number}")
    if table.empty:
        return Panel(f"{results.name}: no cards of tier {number}")
    study, height = (
        dataclasses.replace(results.cards, table=table),
        1.6 + 0.15 * min(len(table), 45),
    )
    title = f"Cards of tier {number}"
    return Panel(results.name, _drawn(study, title, height), None, f"{title}, ranked by worth")


def _noble_row(noble: Noble, row: Any) -> list[str]:
    return [label(noble), str(noble.needs), _effect(row), f"{row['received']:.0%}"]


def nobles(results: RulesResults) -> Panel:
    table = results.cards.details["nobles"]
    if table.empty:
        return Panel(f"{results.name}: no nobles")
    by_id = {noble.id: noble for noble in results.cards.rules.noble_tiles}
    ranked = table.sort_values("effect", ascending=False, kind="stable")
    rows = [_noble_row(by_id[row["noble"]], row) for _, row in ranked.iterrows()]
    return Panel(results.name, None, Grid(("Noble", "Needs", "Worth", "Visits"), rows))


def _change_row(row: Any) -> list[str]:
    scale, unit, digits = (100, "%", 1) if is_share(row["metric"]) else (1, "", 2)
    reach = scale * (row["high"] - row["low"]) / 2
    return [
        row["metric"].replace("_", " ") + " *" * bool(_wording.direction(row)),
        *(f"{scale * row[column]:.{digits}f}{unit}" for column in ("value", "base")),
        f"{scale * row['difference']:+.{digits}f} ± {reach:.{digits}f}",
    ]


def changes(study: Study) -> list[Panel]:
    header = ("", "House", "Official", "Change")
    return [
        Panel(
            f"{players} players",
            None,
            Grid(header, [_change_row(row) for _, row in rows.iterrows()]),
        )
        for players, rows in study.table.groupby("players", sort=False)
    ]


def race(game: Game) -> Panel:
    picture = game_plots.points(axes.detached((_WIDTH, _HEIGHT)), game)
    return Panel("", picture, None, "Each seat's points by round")
