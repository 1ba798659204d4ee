"""How does a bot play?"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import whole_win
from splendor._pickles import public
from splendor.batch.jobs import Contest, Played
from splendor.batch.tables import logged_columns
from splendor.bots.seating import BotLike, to_bots
from splendor.engine.records import is_unfinished
from splendor.errors import InvalidValueError
from splendor.games.registry import spec_of
from splendor.games.spec import Measures
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules
from splendor.studies import wording
from splendor.studies.items import measures_of
from splendor.studies.lab import Experiment, Lab, bot_or_default, study_size
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, Ratio, Tally, half_width, interval_columns, within
from splendor.util.words import listing

LONG_GAME = 45  # rounds
_OF_THE_GAME = ("rounds", "unfinished", "long_games")
_UNFINISHED = _OF_THE_GAME.index("unfinished")
_PRINTED = ("bot", "players", "metric", "value", "low", "high")
_OF_A_STATE = ("points", "lead", "cards", "tokens", "hand")
_SPLITS = ("round", "seat")
_CHART = Chart("intervals", "value", "bot", _PRINTED, "Mean")


@dataclass(frozen=True)
class _ActionCounts:
    rules: Rules
    key: str = "_conduct"

    def __call__(self, played: Sequence[Played]) -> Array:
        results, measures = played[0].results, measures_of(self.rules)
        rounds, win_parts = results["rounds"][:, 0], results["win_parts"].astype("i8")
        unfinished = is_unfinished(results)
        rows = [rounds, unfinished, rounds > LONG_GAME]
        rows += [results[name].sum(axis=1) for name in measures.of_player]
        rows += [(results[name] * win_parts).sum(axis=1) for name in measures.of_winner]
        observed: Array = np.array(rows, "i8") * ~unfinished
        observed[_UNFINISHED] = unfinished
        return observed


def _rows(
    measures: Measures, tally: Tally, name: str, players: int, longest: int
) -> list[dict[str, Any]]:
    divisors = {
        **dict.fromkeys(_OF_THE_GAME, 1),
        **dict.fromkeys(measures.of_player, players),
        **{f"winner_{field}": whole_win(players) for field in measures.of_winner},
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


@dataclass(frozen=True)
class _Split(Experiment):
    """The measure's rows, and then `Ratio.rows` for each round, seat and figure.

    A split that is not wanted has one value. Only the games that finished count.
    """

    by: Sequence[str] = ()

    def figures(self) -> list[str]:
        rules = self.contests[0].rules
        if "round" not in self.by:
            return ["win_rate", "points", *measures_of(rules).of_player]
        actions = spec_of(rules).tables_for(rules).categories["action"]
        return [*_OF_A_STATE, *(f"{action}_rate" for action in actions)]

    def _of_turns(self, seed: int, deals: range, played: Played) -> tuple[Array, Array]:
        """Totals by round, seat, figure and game; and the turns that they are of."""
        contest, figures = self.contests[0], self.figures()
        states, turns = (
            logged_columns(contest, seed, deals, played, t) for t in ("states", "turns")
        )
        tokens = sum(column for name, column in states.items() if name.startswith("tokens_"))
        values = [tokens if name == "tokens" else states[name] for name in _OF_A_STATE]
        values += [turns["action"] == at for at in range(len(figures) - len(values))]
        shape = LONG_GAME + 1, contest.players, len(deals)  # later rounds fall into the last
        rounds, games = np.minimum(states["round"] - 1, LONG_GAME), states["game"] - deals.start
        cells = np.ravel_multi_index((rounds, states["seat"], games.astype("i8")), shape)
        counts, *totals = (
            np.bincount(cells, weights, math.prod(shape)).reshape(shape)[:-1].astype("i4")
            for weights in (None, *values)
        )
        return np.stack(totals, axis=2), counts[:, :, None]

    def observe(self, seed: int, deals: range, play: Callable[[Contest, range], Played]) -> Array:
        played = play(self.contests[0], deals)
        if "round" in self.by:
            totals, counts = self._of_turns(seed, deals, played)
        else:
            fields = [played.results[name].T for name in ("win_parts", *self.figures()[1:])]
            totals = np.stack(fields, axis=1)[None]
            counts = np.ones_like(totals[:, :, :1])
        if "seat" not in self.by:
            totals, counts = (part.sum(axis=1, keepdims=True) for part in (totals, counts))
        finished = ~is_unfinished(played.results)
        rows = Ratio.rows(*np.broadcast_arrays(totals * finished, counts * finished))
        return np.concatenate(
            [self.measure([played]), np.stack(rows, axis=3).reshape(-1, len(deals))]
        )

    def rows(self, tally: Tally, name: str) -> list[dict[str, Any]]:
        players, rows = self.contests[0].players, []
        rounds = range(1, 1 + (LONG_GAME if "round" in self.by else 1))
        seats = range(players if "seat" in self.by else 1)
        cells = list(itertools.product(rounds, seats, self.figures()))
        for first, (number, seat, metric) in zip(
            itertools.count(len(tally.sums) - 3 * len(cells), 3), cells
        ):
            ratio = Ratio.of(tally, first, whole_win(players) if metric == "win_rate" else 1)
            least = -math.inf if metric == "lead" else 0
            possible = least, 1 if metric.endswith("_rate") else math.inf
            if ratio.is_known:
                where = {key: {"round": number, "seat": seat}[key] for key in self.by}
                rows.append(
                    {"bot": name, "players": players, **where, "metric": metric}
                    | {"value": ratio.value}
                    | interval_columns(ratio.bounds(ALPHA, possible))
                    | {"games": tally.deals, "count": tally.sums[first + 1]}
                )
        return rows


def _reach_of_rounds(tally: Tally) -> float:
    return half_width(tally.finished(_UNFINISHED).estimate(0).bounds())


@public
def play_profile(
    bot: BotLike | Sequence[BotLike] | None = None,
    *,
    players: int | Iterable[int] = 2,
    by: str | Sequence[str] = (),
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
    the rounds.

    With `by="seat"` the table has each seat's figures. With `by="round"` it has, for each of the
    first 45 rounds, what a player holds before its turn and how often it takes each action. Give
    both for each seat in each round.
    """
    given = {checks.one_of("split", one, _SPLITS) for one in checks.one_or_several("by", by)}
    splits = [name for name in _SPLITS if name in given]
    counts, size = checks.player_counts(players), study_size(games, precision, 20_000)
    bots = to_bots(checks.at_least_one("bot", bot_or_default(bot, [rules], counts, out)))
    rows, verdict = [], []
    with Lab("play_profile", bots, rules, seed, workers, progress, out, executor) as lab:
        for name, one in zip(wording.distinct_names(bots), bots, strict=True):
            for count in counts:
                contests, measure = [lab.self_play(one, count)], _ActionCounts(lab.rules)
                experiment = Experiment(contests, measure, unfinished_rows=[_UNFINISHED])
                if splits:
                    measure = _ActionCounts(lab.rules, f"{measure.key} by {' and '.join(splits)}")
                    experiment = _Split(contests, measure, log="round" in splits, by=splits)
                tally = lab.tally(experiment, size, _reach_of_rounds)
                own = _rows(lab.measures, tally, name, count, lab.rules.max_rounds)
                verdict.append(_verdict(lab.measures, own))
                rows += experiment.rows(tally, name) if isinstance(experiment, _Split) else own
    if splits and not rows:
        raise InvalidValueError(f"there is nothing to split: {verdict[0]}")
    chart = _CHART
    if splits:
        shares = tuple(dict.fromkeys(r["metric"] for r in rows if r["metric"].endswith("_rate")))
        columns = (*_PRINTED[:2], *splits, *_PRINTED[2:])
        chart = Chart("split", "value", splits[0], columns, "Mean", tuple(splits), shares)
    return lab.report("How the bots play", wording.tidy(rows), verdict, chart)
