"""How does a bot play?"""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import WHOLE_WIN
from splendor._pickles import public
from splendor.batch.jobs import Played
from splendor.bots.seating import BotLike, to_bots
from splendor.engine.records import is_unfinished
from splendor.games.spec import Measures
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules
from splendor.studies import wording
from splendor.studies.items import measures_of
from splendor.studies.lab import Experiment, Lab, bot_or_default, study_size
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import Tally, half_width, interval_columns, within
from splendor.util.words import listing

LONG_GAME = 45  # rounds
_OF_THE_GAME = ("rounds", "unfinished", "long_games")
_UNFINISHED = _OF_THE_GAME.index("unfinished")
_PRINTED = ("bot", "players", "metric", "value", "low", "high")
_CHART = Chart("intervals", "value", "bot", _PRINTED, "Mean")


@dataclass(frozen=True)
class _ActionCounts:
    rules: Rules
    key = "_conduct"

    def __call__(self, played: Sequence[Played]) -> Array:
        results, measures = played[0].results, measures_of(self.rules)
        rounds, twelfths = results["rounds"][:, 0], results["twelfths"].astype("i8")
        unfinished = is_unfinished(results)
        rows = [rounds, unfinished, rounds > LONG_GAME]
        rows += [results[name].sum(axis=1) for name in measures.of_player]
        rows += [(results[name] * twelfths).sum(axis=1) for name in measures.of_winner]
        observed: Array = np.array(rows, "i8") * ~unfinished
        observed[_UNFINISHED] = unfinished
        return observed


def _rows(
    measures: Measures, tally: Tally, name: str, players: int, longest: int
) -> list[dict[str, Any]]:
    divisors = {
        **dict.fromkeys(_OF_THE_GAME, 1),
        **dict.fromkeys(measures.of_player, players),
        **{f"winner_{field}": WHOLE_WIN for field in measures.of_winner},
    }
    rows = []
    for at, (metric, per) in enumerate(divisors.items()):
        mean = (tally if at == _UNFINISHED else tally.finished(_UNFINISHED)).estimate(at, per)
        bounds = mean.share_bounds() if _CHART.is_share(metric) else mean.bounds()
        rows.append(
            {"bot": name, "players": players, "metric": metric, "value": mean.value}
            | interval_columns(within(bounds, (0, longest if metric == "rounds" else math.inf)))
            | {"games": tally.deals}
        )
    return rows


def _verdict(measures: Measures, rows: list[dict[str, Any]]) -> str:
    mean = {row["metric"]: row["value"] for row in rows}
    actions = {name: sum(map(mean.__getitem__, of)) for name, of in measures.actions.items()}
    total = sum(actions.values()) or 1
    mix = listing((f"{n / total:.1%} {name}" for name, n in actions.items()), "and")
    who, games = f"{rows[0]['players']} {rows[0]['bot']} players", rows[0]["games"]
    unfinished = round(mean["unfinished"] * games)
    left_out = f" That leaves out the {unfinished:,} of {games:,} games that did not finish."
    return wording.endless(who, unfinished, games) or (
        f"{who} take {mean['rounds']:.1f} rounds and buy "
        f"{mean['cards']:.1f} cards each. Their actions are {mix}.{left_out * bool(unfinished)}"
    )


def _reach_of_rounds(tally: Tally) -> float:
    return half_width(tally.finished(_UNFINISHED).estimate(0).bounds())


@public
def play_profile(
    bot: BotLike | Sequence[BotLike] | None = None,
    *,
    players: int | Iterable[int] = 2,
    games: int | None = None,
    precision: float | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """What each bot does in `games` (20,000) of self-play: rounds, each player's actions, cards
    and nobles, and what the winner holds. All are of the games that finished. `precision` is for
    the rounds."""
    counts, size = checks.player_counts(players), study_size(games, precision, 20_000)
    bots = to_bots(checks.at_least_one("bot", bot_or_default(bot, [rules], counts, out)))
    groups = []
    with Lab("play_profile", bots, rules, seed, workers, progress, out, executor) as lab:
        for name, one in zip(wording.distinct_names(bots), bots, strict=True):
            for count in counts:
                experiment = Experiment(
                    [lab.self_play(one, count)],
                    _ActionCounts(lab.rules),
                    unfinished_rows=[_UNFINISHED],
                )
                tally = lab.tally(experiment, size, _reach_of_rounds)
                groups.append(_rows(lab.measures, tally, name, count, lab.rules.max_rounds))
    return lab.report(
        "How the bots play",
        wording.tidy(row for rows in groups for row in rows),
        [_verdict(lab.measures, rows) for rows in groups],
        _CHART,
    )
