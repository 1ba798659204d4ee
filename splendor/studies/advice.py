"""Does the usual advice hold?"""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor

import pandas as pd

from splendor._pickles import public
from splendor.bots.base import Bot
from splendor.bots.builtin import HeuristicBot
from splendor.bots.seating import BotLike, to_bot
from splendor.play.defaults import counts_for, require_network
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules, rules_or_official
from splendor.studies import wording
from splendor.studies.items import measures_of
from splendor.studies.lab import Lab, bot_or_default, study_size
from splendor.studies.one_seat import Trial, seating
from splendor.studies.plans import PLANS, held_to
from splendor.studies.study import Study
from splendor.util import checks

_PRINTED = ("advice", "players", "follower_win_rate", "other_win_rate", "effect", "low", "high")


def _advice_for(rules: Rules, counts: Sequence[int]) -> tuple[Bot, Mapping[str, tuple[Bot, Bot]]]:
    """Who tries it, and the advice. A game with none of its own has each plan tried."""
    if advice := measures_of(rules).advice:
        return HeuristicBot(), {name: (to_bot(a), to_bot(b)) for name, (a, b) in advice.items()}
    strong = require_network([rules], counts, "following a plan")
    return strong, {f"follow the {plan} plan": (held_to(strong, plan), strong) for plan in PLANS}


def _verdict(rows: pd.DataFrame, field: Bot) -> list[str]:
    if endless := wording.endless_among(rows, f"{rows['players'].iloc[0]} {field} players"):
        return [endless]
    findings = {1: "holds", -1: "fails", 0: "is unclear", None: "changed no result"}
    return [
        f"Among {rows['players'].iloc[0]} players, the others being {field}:",
        *(
            f'- "{row["advice"]}" {findings[wording.direction(row) if row["tested"] else None]}: '
            f"{wording.with_interval(row, 'effect')}, {row['follower']} against {row['other']}."
            for _, row in rows.iterrows()
        ),
        wording.unfinished_among(rows, "advice"),
    ]


@public
def usual_advice(
    *,
    players: int | Iterable[int] | None = None,
    field: BotLike | None = None,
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

    Each of the two plays `games` (20,000), over every seat, against a table of the `field`. The
    effect depends on how far each goes, so read it beside their own win rates. Outside the base
    game, the advice is to follow each of the plans of `strategies`.
    """
    counts, size = counts_for(players, rules), study_size(games, precision, 20_000)
    adviser, tried = _advice_for(rules_or_official(rules), counts)
    others = to_bot(bot_or_default(field, [rules], counts, out))
    comparisons, rows = len(tried) * len(counts), []
    contrasts = [(seating(follower), seating(other)) for follower, other in tried.values()]
    bots = [others, adviser]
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
    table = wording.tidy(rows)
    groups = table.groupby("players", sort=False)
    verdict = [line for _, group in groups for line in _verdict(group, others)]
    chart = Chart("intervals", "effect", "advice", _PRINTED, "Win rate gained by following it")
    verdict.append(wording.correction(comparisons))
    return lab.report("The usual advice", table, verdict, chart)
