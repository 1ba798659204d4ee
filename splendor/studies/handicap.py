"""Which head starts make the seats fair?"""

import functools
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

from splendor._core import whole_win
from splendor._pickles import public
from splendor.batch.jobs import Contest
from splendor.bots.seating import BotLike, to_bot
from splendor.play.defaults import counts_for
from splendor.plots.chart import Chart
from splendor.rules.domains import theme_of
from splendor.rules.fields import fields_for
from splendor.rules.rules import Rules
from splendor.studies import wording
from splendor.studies.comparison import SEAT_METRICS
from splendor.studies.design_search import Search
from splendor.studies.design_space import Design, Space, head_start_axes, rule_axis
from splendor.studies.goals import Bench, Goal, Table
from splendor.studies.lab import Experiment, Lab, Size, bot_or_default, only_trying, study_size
from splendor.studies.seats import SeatWins, seat_rows, widest_seat
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.statistics import ALPHA, NOTHING_YET

_BUDGET = 10  # for the search, in confirmations
_SURE = 0.9  # higher than in `tune`, since there is only one confirmation
_LATER_SEAT, _LATER_WINS = "later_seat", "ties go to the later seat"
_PRINTED = (
    "players",
    "seat",
    "handicap",
    "ties",
    "base_win_rate",
    "win_rate",
    "low",
    "high",
    "fair",
)

Rows = list[dict[str, Any]]


def _space(rules: Rules, players: int) -> Space:
    """Ties by seat are the finest step. With two players, the second seat's `wins_ties` is that."""
    axes = head_start_axes(rules, players)
    if players > 2 and "tie_break" in fields_for(rules) and rules.tie_break != _LATER_SEAT:
        ties = rule_axis(rules, "tie_break", [rules.tie_break, _LATER_SEAT], [players])
        axes.append(ties._replace(labels=["", _LATER_WINS]))
    return Space(rules, axes, [players])


def _search(
    lab: Lab, base: Contest, space: Space, games: int, margin: float
) -> tuple[Design, Rows]:
    """The best offer, and a row for each that was played."""
    players, even = base.players, 1 / base.players
    seats = SEAT_METRICS[: players if players > 2 else 1]
    goals = [Goal(name, players, even - margin, even + margin) for name in seats]
    search = Search(Bench(lab, base.bots[0], goals, {}), space, games, 2 * ALPHA, lab.seed)
    choice = search.best(goals, _BUDGET * games, sure=_SURE)
    assert choice is not None
    return choice.design, [
        {"players": players, "handicap": space.describe(offer) or "no handicap"}
        | {"largest_gap": max(abs(goal.value(figures) - even) for goal in goals)}
        | {"games": search.deals_played(Table(players), offer)}
        for offer, figures in search.figures[Table(players)].items()
    ]


def _confirm(lab: Lab, base: Contest, offered: Contest, size: Size, margin: float) -> Rows:
    players = base.players
    widest = functools.partial(widest_seat, players)
    tally = lab.tally(Experiment([offered], SeatWins(), unfinished_rows=[players]), size, widest)
    before = tally
    if offered.rules != base.rules:
        experiment = Experiment([base], SeatWins(), unfinished_rows=[players])
        before = lab.extend(experiment, NOTHING_YET, tally.deals)
    # Two one-sided tests at 5% for every seat. All must pass, so they need no correction.
    bounds = [
        tally.estimate(seat, whole_win(players)).share_bounds(2 * ALPHA) for seat in range(players)
    ]
    fair = all(abs(bound - 1 / players) <= margin for pair in bounds for bound in pair)
    fair = fair and not wording.could_change(tally.sums[players], tally.deals, min(5 * margin, 0.5))
    return [
        row
        | {
            "handicap": "",
            "fair": fair,
            "base_win_rate": before.estimate(seat, whole_win(players)).value,
        }
        | {"low_90": bounds[seat][0], "high_90": bounds[seat][1]}
        for seat, row in enumerate(seat_rows(tally, players, players))
    ]


def _verdict(rows: list[dict[str, Any]], offer: str, bot: object, margin: float) -> str:
    if endless := wording.endless(
        f"{len(rows)} {bot} players", rows[0]["unfinished"], rows[0]["games"]
    ):
        return endless
    before, after = (
        " / ".join(f"{row[column]:.1%}" for row in rows) for column in ("base_win_rate", "win_rate")
    )
    gap = max(abs(row["advantage"]) for row in rows)
    within = f"to within {wording.margin(margin)}"
    if not rows[0]["fair"]:
        finding = f"no handicap was shown to level the seats {within}"
        finding += ", though more games might show it" * (gap < margin)
        finding += f". The likeliest was [{offer}]" if offer else ". None seemed to help"
    elif offer:
        finding = f"[{offer}] levels the seats {within}"
    else:
        finding = f"the seats are already even {within}, so they need no handicap"
    without = f", and without it {before}" * bool(offer)
    return (
        f"With {len(rows)} {bot} players, {finding}: on fresh deals the seats win {after}"
        f"{without}. "
        + wording.unfinished_note(rows[0]["unfinished"], rows[0]["games"], abs(margin - gap))
    ).strip()


@public
def fair_handicap(
    players: int | Iterable[int] | None = None,
    *,
    bot: BotLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    margin: float = 0.01,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Search starting gems, gold, points and rules for ties for the least that levels the seats.

    It is the search of `tune`. Several seats may get something, since a difference between two head
    starts is a finer step than either. The best offer is played for `games` fresh deals (100,000,
    or 30,000 with a slow bot). It is `fair` if a test puts every seat within `margin` of an equal
    share. Only then is it in `found`, as rules that add it to any handicaps in `rules`. The search
    plays up to ten times as many games, and `details["tried"]` has its offers.
    """
    counts, margin = counts_for(players, rules), checks.number("margin", margin, 1e-4, 0.5)
    player = to_bot(bot_or_default(bot, [rules], counts, out))
    size = study_size(games, precision, 30_000 if player._is_slow() else 100_000)
    effort = size.games if size.precision is None else round(1 / size.precision**2)
    rows: Rows = []
    tried, verdict, found = [], [], {}
    with Lab("fair_handicap", [player], rules, seed, workers, progress, out, executor) as lab:
        for base in [lab.self_play(player, count) for count in counts]:
            space = _space(lab.rules, base.players)
            offer, played = _search(lab, base, space, effort, margin)
            with only_trying():
                offered = lab.self_play(player, base.players, space.checked_rules(offer))
            confirmed = _confirm(lab, base, offered, size, margin)
            ties = "the later seat wins" * (offered.rules.tie_break != lab.rules.tie_break)
            rows += [
                {"bot": str(player)}
                | row
                | {"handicap": theme_of(lab.rules).text(str(given)), "ties": ties}
                for row, given in zip(confirmed, space.head_starts(offer), strict=False)
            ]
            tried += played
            verdict.append(_verdict(confirmed, space.describe(offer), player, margin))
            if confirmed[0]["fair"]:
                found[base.players] = offered.rules
    return lab.report(
        "A fair handicap",
        wording.tidy(rows),
        [
            *verdict,
            "The intervals shown are at 90%. A handicap is fair if they all lie within the margin."
            * any(not wording.is_endless(row["unfinished"], row["games"]) for row in rows),
        ],
        Chart("seats", "win_rate", "bot", _PRINTED, interval="90"),
        details={"tried": wording.tidy(tried)},
        found=found,
    )
