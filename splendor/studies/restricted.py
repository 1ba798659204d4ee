"""What is each kind of move worth?"""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor

import pandas as pd

from splendor._pickles import public
from splendor.bots.seating import BotLike
from splendor.errors import InvalidValueError
from splendor.plots.chart import Chart
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules, rules_or_official
from splendor.rules.seats import Restriction
from splendor.studies import wording
from splendor.studies.items import measures_of
from splendor.studies.lab import Lab, study_size
from splendor.studies.one_seat import Trial, restricting, unchanged
from splendor.studies.several_bots import BotList, disagreements
from splendor.studies.study import Study
from splendor.util import checks

_PRINTED = (
    "bot",
    "restriction",
    "players",
    "games",
    "win_rate",
    "effect",
    "low",
    "high",
    "unfinished",
)


_UNTESTED = 2
_OPENINGS = {
    1: "A seat loses these percentage points of win rate",
    -1: "It gains these, so the bot misuses the option",
    0: "There is no clear effect of",
    _UNTESTED: "Not tested, since they changed no result, as when the bot never uses the option",
}


def _verdict(rows: pd.DataFrame, bot: str) -> str:
    who = f"{rows['players'].iloc[0]} {bot} players"
    if endless := wording.endless_among(rows, who):
        return endless
    findings: dict[int, list[str]] = {kind: [] for kind in _OPENINGS}
    for _, row in rows.sort_values("effect", ascending=False).iterrows():
        direction = wording.direction(row)
        size = f" ({abs(100 * row['effect']):.1f})" if direction else ""
        findings[direction if row["tested"] else _UNTESTED].append(f"{row['restriction']}{size}")
    sentences = [
        f"{_OPENINGS[kind]}: {', '.join(names)}." for kind, names in findings.items() if names
    ]
    return " ".join([f"{who}.", *sentences, wording.unfinished_among(rows, "restriction")]).strip()


@public
def restricted_play(
    restrictions: Mapping[str, Restriction] | None = None,
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | Sequence[BotLike] | None = None,
    games: int | None = None,
    precision: float | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """The win rate that a seat loses when it alone is restricted, averaged over the seats.

    By default it tries, for `games` (40,000) each: no reserving, no blind reserving, no taking
    two, no nobles, and no buying of each tier and of each colour; other games add their own. With
    a list as `bot`, the verdict says where the bots disagree.
    """
    base = rules_or_official(rules)
    default = {
        theme_of(base).text(name): one for name, one in measures_of(base).restrictions.items()
    }
    named = wording.named(
        "restrictions",
        default if restrictions is None else restrictions,
        "{'no tier 3': Restriction(tiers=3)}",
    )
    for name, one in named.items():
        if not isinstance(one, Restriction):
            raise InvalidValueError(f"{name!r} must be a Restriction, not {checks.show(one)}")
    counts, size = checks.player_counts(players), study_size(games, precision, 40_000)
    panel, rows, verdict = BotList.of(bot, [base], counts, out), [], []
    comparisons = len(named) * len(counts) * len(panel.bots)
    contrasts = [(unchanged, restricting(one)) for one in named.values()]
    with Lab("restricted_play", panel.bots, rules, seed, workers, progress, out, executor) as lab:
        trials = [
            (player, column, Trial(lab.self_play(one, count), contrasts))
            for player, one, column in panel.each()
            for count in counts
        ]
        for player, column, trial in trials:
            tally = trial.play(lab, size)
            own = [
                column
                | {"restriction": name}
                | trial.row(tally, number, comparisons)
                | {"win_rate": trial.win_rates(tally, number)[1]}
                for number, name in enumerate(named)
            ]
            rows += own
            verdict.append(_verdict(pd.DataFrame(own), player))
    table = wording.tidy(rows)
    verdict += [
        *disagreements(
            table,
            ["restriction"],
            "effect",
            lambda row: f'the loss from "{row["restriction"]}"',
            lambda row: wording.with_interval(row, "effect"),
        ),
        wording.correction(comparisons),
    ]
    chart = Chart("intervals", "effect", "restriction", _PRINTED, "Win rate lost")
    return lab.report("Restricted play", table, verdict, chart)
