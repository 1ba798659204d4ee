"""What does a change of rules do?"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from splendor._core import WHOLE_WIN
from splendor._native.records import is_unfinished
from splendor._util import checks
from splendor._util.arrays import Array
from splendor._util.words import ORDINALS, listing
from splendor.batch._jobs import Played
from splendor.bots._base import Bot
from splendor.bots._learned import LearnedBot
from splendor.bots._seating import BotLike, to_bot
from splendor.errors import InvalidValueError
from splendor.game._spec import GameSpec, Metric
from splendor.rules import _files as rule_files
from splendor.rules._fields import rule_named
from splendor.rules._rules import Rules, rules_or_official
from splendor.studies import _luck, _wording
from splendor.studies._chart import Chart, is_share
from splendor.studies._lab import Experiment, Lab, Size, study_size
from splendor.studies._statistics import Tally, effect_columns, half_width, pairing_saved
from splendor.studies.study import Study

__all__ = ["compare", "sweep"]

USUAL_GAMES = 100_000
MAX_VARIANTS = 400
_SEAT_METRICS = tuple(f"{seat}_seat_win_rate" for seat in ("first", "second", "third", "fourth"))
_PRINTED = ("variant", "players", "metric", "base", "value", "difference", "low", "high")


def _seat_metric(seat: int) -> Metric:
    subject = f"the {ORDINALS[seat]} seat's win rate"
    return Metric(subject, " points", lambda results: results["twelfths"][:, seat])


def metrics_for(spec: GameSpec, players: int) -> dict[str, Metric]:
    return {
        **{name: _seat_metric(seat) for seat, name in enumerate(_SEAT_METRICS[:players])},
        "rounds": Metric("the length of a game", " rounds", lambda r: r["rounds"][:, 0]),
        **spec.measures.metrics,
        "unfinished": Metric("the rate of unfinished games", " points", is_unfinished),
    }


@dataclass(frozen=True)
class _AgainstBase:
    """The base's metrics; then for each variant its own, and their differences from the base's."""

    spec: GameSpec
    key = "_against_base"

    def __call__(self, played: Sequence[Played]) -> Array:
        metrics = metrics_for(self.spec, played[0].results.shape[1]).values()
        base, *variants = observed = [
            np.array([metric.of_game(one.results) for metric in metrics], "i8") for one in played
        ]
        for rows, one in zip(observed, played, strict=True):
            if one.luck is not None:
                rows[: one.luck.shape[1]] -= one.luck.T
        return np.concatenate([base, *(part for own in variants for part in (own, own - base))])


def _rows(
    spec: GameSpec, tally: Tally, players: int, same_as_base: Mapping[str, bool], comparisons: int
) -> list[dict[str, Any]]:
    metrics, rows = metrics_for(spec, players), []
    for number, (name, same) in enumerate(same_as_base.items()):
        own_at = (2 * number + 1) * len(metrics)
        for at, metric in enumerate(metrics):
            per = WHOLE_WIN if at < players else 1
            base, own, difference = (
                tally.estimate(at + offset, per) for offset in (0, own_at, own_at + len(metrics))
            )
            rows.append(
                {"variant": name, "players": players, "metric": metric}
                | effect_columns("difference", difference, comparisons, step=0 if same else 1)
                | {"base": base.value, "value": own.value, "games": tally.deals}
                | {"pairing_saved": pairing_saved(difference, base, own)}
                | {"unfinished": tally.sums[own_at + len(metrics) - 1]}
                | {"base_unfinished": tally.sums[len(metrics) - 1]}
            )
    return rows


def _change(spec: GameSpec, row: Any) -> str:
    scale, digits = (100, 1) if is_share(row["metric"]) else (1, 2)
    sign = 1 if row["difference"] > 0 else -1
    size, *ends = (sign * scale * row[column] for column in ("difference", "low", "high"))
    subject, unit, *_ = metrics_for(spec, row["players"])[row["metric"]]
    return (
        f"{'raises' if sign > 0 else 'lowers'} {subject} by {size:.{digits}f}{unit} "
        f"({min(ends):.{digits}f} to {max(ends):.{digits}f})"
    )


def _verdict(spec: GameSpec, rows: pd.DataFrame, bot: Bot, *, is_same: bool) -> str:
    first = rows.iloc[0]
    if is_same:
        return (
            f'With {first["players"]} players, "{first["variant"]}" makes no clear difference, '
            "because it is the same game as the base rules."
        )
    listed = rows[(rows["players"] > 2) | (rows["metric"] != _SEAT_METRICS[1])]
    changes = [_change(spec, row) for _, row in listed.iterrows() if _wording.direction(row)]
    finding = listing(changes, "and") if changes else "makes no clear difference"
    if not _wording.direction(first):
        finding += (
            f". Any change in the 1st seat's win rate is between {_wording.points(first['low'])} "
            f"and {_wording.points(first['high'])} points"
        )
    clearance = min(abs(first["low_adjusted"]), abs(first["high_adjusted"])) or math.inf
    unfinished = int(first["unfinished"] + first["base_unfinished"])
    return (
        f'With {first["players"]} {bot} players, "{first["variant"]}" {finding}. '
        + _wording.unfinished_note(unfinished, 2 * int(first["games"]), clearance / 2)
    ).strip()


def _at_table(rules: Rules, players: int) -> Rules:
    """Without what plays no part at that table: absent seats' rules, and names."""
    unnamed = {
        field: [item._replace(name="") for item in getattr(rules, field)]
        for field in rule_files.COMPONENTS
        if any(item.name for item in getattr(rules, field))
    }
    return rules.replace(
        handicaps=rules.handicaps[:players], restrictions=rules.restrictions[:players], **unnamed
    )


def _table(
    lab: Lab,
    variants: Mapping[str, Rules],
    bot: Bot,
    counts: Sequence[int],
    size: Size,
    judge: LearnedBot | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    same = {
        count: {
            name: _at_table(one, count) == _at_table(lab.rules, count)
            for name, one in variants.items()
        }
        for count in counts
    }
    comparisons = len(variants) * sum(len(metrics_for(lab.spec, count)) for count in counts)
    setups = {
        count: [lab.self_play(bot, count, one) for one in (lab.rules, *variants.values())]
        for count in counts
    }
    rows = []
    for count in counts:

        def widest(tally: Tally, players: int = count) -> float:
            seats = [
                r
                for r in _rows(lab.spec, tally, players, same[players], 1)
                if r["metric"] in _SEAT_METRICS
            ]
            return max(half_width((row["low"], row["high"])) for row in seats)

        tally = lab.tally(
            Experiment(setups[count], _AgainstBase(lab.spec), luck_judge=judge), size, widest
        )
        rows += _rows(lab.spec, tally, count, same[count], comparisons)
    table = _wording.tidy(rows)
    # As text, since each row of a categorical column would carry the list of all the variants.
    groups = table.astype({"variant": object}).groupby(["players", "variant"], sort=False)
    saved = table.loc[table["metric"] == _SEAT_METRICS[0], "pairing_saved"].fillna(0).mean()
    return table, [
        *(
            _verdict(lab.spec, group, bot, is_same=same[count][name])
            for (count, name), group in groups
        ),
        f"Shared deals saved {max(saved, 0):.0%} of the games needed for the 1st seat's win rate.",
        _wording.correction(comparisons),
        _luck.NOTE if judge else "",
    ]


def compare(
    variants: Mapping[str, Rules],
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike = "heuristic",
    games: int | None = None,
    precision: float | None = None,
    adjust_luck: bool = False,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Named variants against the base `rules`, all on the same `games` (100,000) deals.

    A `difference` is the variant's figure less the base's. The metrics are each seat's win rate,
    rounds, margin, shared_wins, nobles, comebacks and unfinished. `precision` is for win rates,
    and so is `adjust_luck`, which takes the luck of the cards out of them.
    """
    named = _wording.named("variants", variants, "{'to 21': Rules(target_points=21)}")
    named = {name: rules_or_official(one, f"the variant {name!r}") for name, one in named.items()}
    counts, size = checks.player_counts(players), study_size(games, precision, USUAL_GAMES)
    player = to_bot(bot)
    judge = _luck.luck_judge(adjust_luck, [player])
    with Lab("compare", [player], rules, seed, workers, progress, out, executor) as lab:
        table, verdict = _table(lab, named, player, counts, size, judge)
    chart = Chart("intervals", "difference", "variant", (*_PRINTED, "pairing_saved"), "Change in")
    return lab.report("Variants against the base rules", table, verdict, chart)


def sweep(
    fields: Mapping[str, Iterable[Any]],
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
    """`compare`, for every combination of values of one or two fields of the rules.

    The table has a further column for each field, as in `sweep({"target_points": [12, 18]})`.
    """
    axes = {
        rule_named(name): checks.at_least_one(name, values)
        for name, values in _wording.named("fields", fields, "{'gold': [0, 3, 5]}").items()
    }
    if len(axes) < len(fields):
        raise InvalidValueError("a field is given twice, in different letter case")
    if len(axes) > 2 or np.prod([len(values) for values in axes.values()]) > MAX_VARIANTS:
        raise InvalidValueError(f"a sweep takes one or two fields, and {MAX_VARIANTS} combinations")
    counts, size = checks.player_counts(players), study_size(games, precision, USUAL_GAMES)
    player, variants, settings = to_bot(bot), {}, {}
    for point in itertools.product(*(enumerate(values, 1) for values in axes.values())):
        changes = {name: value for name, (_, value) in zip(axes, point, strict=True)}
        shown = {
            name: value if np.isscalar(value) else f"#{number}"
            for name, (number, value) in zip(axes, point, strict=True)
        }
        label = ", ".join(f"{name}={value!s}" for name, value in shown.items())
        variants[label], settings[label] = rules_or_official(rules).replace(**changes), shown
    with Lab("sweep", [player], rules, seed, workers, progress, out, executor) as lab:
        table, verdict = _table(lab, variants, player, counts, size)
    for at, name in enumerate(axes, 1):
        table.insert(at, name, [settings[label][name] for label in table["variant"]])
    chart = Chart("sweep", "difference", "variant", _PRINTED, "Change in", tuple(axes))
    return lab.report(f"A sweep of {' and '.join(axes)}", table, verdict, chart)
