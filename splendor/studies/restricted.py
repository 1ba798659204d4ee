"""What is each kind of move worth?"""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor

import pandas as pd

from splendor._util import checks
from splendor.bots._base import Bot
from splendor.bots._seating import BotLike, to_bot
from splendor.errors import InvalidValueError
from splendor.game._registry import spec_of
from splendor.rules._rules import Rules, rules_or_official
from splendor.rules._seats import Restriction
from splendor.studies import _wording
from splendor.studies._chart import Chart
from splendor.studies._lab import Lab, study_size
from splendor.studies._one_seat import Trial, restricting, unchanged
from splendor.studies.study import Study

__all__ = ["restricted_play"]

_PRINTED = ("restriction", "players", "games", "win_rate", "effect", "low", "high", "unfinished")


def _verdict(rows: pd.DataFrame, bot: Bot) -> str:
    by_direction: dict[int, list[str]] = {1: [], -1: [], 0: []}
    for _, row in rows.sort_values("effect", ascending=False).iterrows():
        direction = _wording.direction(row)
        size = f" ({abs(100 * row['effect']):.1f})" if direction else ""
        by_direction[direction].append(f"{row['restriction']}{size}")
    openings = {
        1: "A seat loses points of win rate by",
        -1: "It gains, so the bot misuses the option, by",
        0: "There is no clear effect of",
    }
    sentences = [
        f"{openings[direction]}: {', '.join(names)}."
        for direction, names in by_direction.items()
        if names
    ]
    heading = f"{rows['players'].iloc[0]} {bot} players."
    return " ".join([heading, *sentences, _wording.unfinished_among(rows)]).strip()


def restricted_play(
    restrictions: Mapping[str, Restriction] | None = None,
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike = "heuristic",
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
    two, no nobles, and no buying of each tier and of each colour.
    """
    named = _wording.named(
        "restrictions",
        spec_of(rules_or_official(rules)).measures.restrictions
        if restrictions is None
        else restrictions,
        "{'no tier 3': Restriction(tiers=3)}",
    )
    for name, one in named.items():
        if not isinstance(one, Restriction):
            raise InvalidValueError(f"{name!r} must be a Restriction, not {checks.show(one)}")
    counts, size = checks.player_counts(players), study_size(games, precision, 40_000)
    player, comparisons, rows = to_bot(bot), len(named) * len(counts), []
    contrasts = [(unchanged, restricting(one)) for one in named.values()]
    with Lab("restricted_play", [player], rules, seed, workers, progress, out, executor) as lab:
        for trial in [Trial(lab.self_play(player, count), contrasts) for count in counts]:
            tally = trial.play(lab, size)
            rows += [
                {"restriction": name}
                | trial.row(tally, number, comparisons)
                | {"win_rate": trial.win_rates(tally, number)[1]}
                for number, name in enumerate(named)
            ]
    table = _wording.tidy(rows)
    verdict = [_verdict(group, player) for _, group in table.groupby("players", sort=False)]
    chart = Chart("intervals", "effect", "restriction", _PRINTED, "Win rate lost")
    return lab.report("Restricted play", table, [*verdict, _wording.correction(comparisons)], chart)
