"""Does the usual advice hold?"""

from collections.abc import Iterable
from concurrent.futures import Executor

import pandas as pd

from splendor._util import checks
from splendor.bots._base import Bot
from splendor.bots._seating import BotLike, to_bot
from splendor.game._registry import spec_of
from splendor.rules._rules import Rules, rules_or_official
from splendor.studies import _wording
from splendor.studies._chart import Chart
from splendor.studies._lab import Lab, study_size
from splendor.studies._one_seat import Change, Trial
from splendor.studies.study import Study

__all__ = ["usual_advice"]


_PRINTED = ("advice", "players", "follower_win_rate", "other_win_rate", "effect", "low", "high")


def _seating(bot: Bot) -> Change:
    return lambda setup, seat: setup.with_bot(seat, bot)


def _verdict(rows: pd.DataFrame, field: Bot) -> list[str]:
    findings = {1: "holds", -1: "fails", 0: "is unclear"}
    return [
        f"Among {rows['players'].iloc[0]} players, the others being {field}:",
        *(
            f'- "{row["advice"]}" {findings[_wording.direction(row)]}: '
            f"{_wording.with_interval(row, 'effect')}, {row['follower']} against {row['other']}."
            for _, row in rows.iterrows()
        ),
        _wording.unfinished_among(rows),
    ]


def usual_advice(
    *,
    players: int | Iterable[int] = (2, 3, 4),
    field: BotLike = "heuristic",
    games: int | None = None,
    precision: float | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """For each piece of advice, what a bot that follows it wins, less what one that does not wins.

    Each of the two plays `games` (20,000), over every seat, against a table of the `field`.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, 20_000)
    spec = spec_of(rules_or_official(rules))
    tried = spec.measures.advice
    others, comparisons, rows = to_bot(field), len(tried) * len(counts), []
    contrasts = [(_seating(follower), _seating(other)) for follower, other in tried.values()]
    bots = [others, spec.sparring_bots[0]]
    with Lab("usual_advice", bots, rules, seed, workers, progress, out, executor) as lab:
        for trial in [Trial(lab.self_play(others, count), contrasts) for count in counts]:
            tally = trial.play(lab, size)
            for number, (advice, (follower, other)) in enumerate(tried.items()):
                rates = trial.win_rates(tally, number)
                rows.append(
                    {"advice": advice}
                    | trial.row(tally, number, comparisons)
                    | {"follower": str(follower), "other": str(other)}
                    | {"follower_win_rate": rates[0], "other_win_rate": rates[1]}
                )
    table = _wording.tidy(rows)
    groups = table.groupby("players", sort=False)
    verdict = [line for _, group in groups for line in _verdict(group, others)]
    chart = Chart("intervals", "effect", "advice", _PRINTED, "Win rate gained by following it")
    return lab.report(
        "The usual advice", table, [*verdict, _wording.correction(comparisons)], chart
    )
