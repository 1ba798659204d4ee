"""What does a change of rules do?"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from splendor._pickles import public
from splendor.batch.jobs import Contest
from splendor.bots.base import Bot
from splendor.bots.seating import BotLike, to_bots
from splendor.errors import InvalidValueError
from splendor.games.spec import SHARE
from splendor.plots.chart import Chart
from splendor.rules.domains import ByPlayers
from splendor.rules.fields import as_number, fields_for, fields_of, rule_named, schemas_of
from splendor.rules.rules import Rules, preset, rules_or_official
from splendor.studies import luck, wording
from splendor.studies.comparison import SEAT_METRICS, Comparison
from splendor.studies.lab import Lab, games_to_settle, is_quick, on_one_network, study_size
from splendor.studies.own_metrics import OwnMetric, checked_metrics
from splendor.studies.several_bots import BotList, disagreements
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.words import counted, listing

QUICK_GAMES = 100_000
_REACH = 0.01  # of the change in a seat's win rate, by default
MAX_VARIANTS = 400
_RARELY = 0.005  # of the games
_PRINTED = ("bot", "variant", "players", "metric", "base", "value", "difference", "low", "high")

Words = Mapping[str, tuple[str, str]]  # for each metric, its subject and its unit


@public
@dataclass(frozen=True, kw_only=True)
class Setup:
    """A variant for `compare` that may change who plays, as well as the rules.

    `bots` is one for all seats, a list with one for each, or some by seat, as in `{0: "expert"}`.
    What is left out is as in the base: the study's `bot`, and its `rules`.
    """

    bots: BotLike | Sequence[BotLike | None] | Mapping[int, BotLike] | None = None
    rules: Rules | None = None


class _Variant(NamedTuple):
    rules: Rules
    bots: Mapping[int, Bot] = {}  # by seat, where it is not the base's

    def seats(self, bot: Bot, players: int) -> tuple[Bot, ...]:
        return tuple(self.bots.get(seat, bot) for seat in range(players))


def _variant(name: str, given: object, base: Rules | None, counts: Sequence[int]) -> _Variant:
    if not isinstance(given, Setup):
        return _Variant(rules_or_official(given, f"the variant {name!r}"))
    rules = rules_or_official(
        base if given.rules is None else given.rules, f"the rules of {name!r}"
    )
    seats: dict[int, Any]
    if isinstance(given.bots, Mapping):
        what = f"a seat in {name!r}"
        seats = {checks.whole_number(what, k, 0, min(counts) - 1): v for k, v in given.bots.items()}
    elif checks.is_collection(given.bots):
        seats = dict(enumerate(checks.one_or_several("bots", given.bots)))
        if list(counts) != [len(seats)]:
            raise InvalidValueError(
                f"{name!r} has bots for {len(seats)} seats, but players is {listing(counts, 'and')}"
            )
    else:
        seats = dict.fromkeys(range(max(counts)), given.bots)
    seats = {seat: bot for seat, bot in seats.items() if bot is not None}
    return _Variant(rules, dict(zip(seats, to_bots(seats.values()), strict=True)))


def figures(row: Any, unit: str, *, signed: bool = True) -> str:
    """A difference, with the interval that decides whether it is clear."""
    values = [row[column] for column in ("difference", *wording.ADJUSTED)]
    sign = 1 if signed or values[0] > 0 else -1
    size, *ends = (sign * (100 if unit == SHARE else 1) * value for value in values)
    digits = wording.enough_digits(ends, 1 if unit == SHARE else 2)
    style = "+" * signed + (f"z.{digits}f" if unit else "z.3g")
    return f"{size:{style}}{unit} ({min(ends):{style}} to {max(ends):{style}})"


def change(row: Any, words: Words) -> str:
    subject, unit = words[row["metric"]]
    verb = "raises" if row["difference"] > 0 else "lowers"
    return f"{verb} {subject} by {figures(row, unit, signed=False)}"


def listed(rows: pd.DataFrame) -> pd.DataFrame:
    """With two players, the second seat only mirrors the first."""
    return rows[(rows["players"] > 2) | (rows["metric"] != SEAT_METRICS[1])]


def _finding(rows: pd.DataFrame, words: Words, winners_changed: float) -> str:
    first, games = rows.iloc[0], int(rows["games"].iloc[0])
    if not first["tested"]:
        return (
            f"was not tested: the bot never used the rule, or it never came into play. All "
            f"{counted(games, 'game')} ended exactly as under the base rules"
        )
    changes = [change(row, words) for _, row in listed(rows).iterrows() if wording.direction(row)]
    if not changes and winners_changed < _RARELY * games:
        changed = f"about {winners_changed:,}" if winners_changed else "none"
        return (
            "was hardly tested: the rule rarely came into play, and changed the winner of "
            f"{changed} of {counted(games, 'game')}"
        )
    finding = listing(changes, "and") if changes else "makes no clear difference"
    seats = listed(rows[rows["metric"].isin(SEAT_METRICS)]).to_dict("records")
    if unclear := [row for row in seats if not wording.direction(row)]:
        low = wording.points(min(row["low_adjusted"] for row in unclear))
        high = wording.points(max(row["high_adjusted"] for row in unclear))
        whose = "the 1st" if len(seats) == 1 else "a" if unclear == seats else "another"
        finding += f". Any change in {whose} seat's win rate is between {low} and {high}{SHARE}"
    return finding


def _unfinished_note(row: Any, name: str) -> str:
    own, base, games = (int(row[column]) for column in ("unfinished", "base_unfinished", "games"))
    if not own + base:
        return ""
    note = (
        f"{own:,} of {games:,} games ended without reaching the target under {name}, and "
        f"{base:,} under the base rules. Their wins are scored as things stood"
    )
    rest = "Length, margin and the like are those of the finished games."
    if wording.could_change(own + base, games, wording.clearance_of(row)):
        return f"Warning: {note}, which is enough to change the verdict on the seats. {rest}"
    return f"{note}. {rest}"


def _verdict(
    rows: pd.DataFrame, bot: str, words: Words, winners_changed: float, is_same: bool
) -> str:
    first, games = rows.iloc[0], int(rows["games"].iloc[0])
    who, name = f"{first['players']} {bot} players", f'"{first["variant"]}"'
    for side, column in (("the base rules", "base_unfinished"), (name, "unfinished")):
        if endless := wording.endless(f"{who} under {side}", int(first[column]), games):
            return endless
    if is_same:
        return (
            f"With {first['players']} players, {name} makes no clear difference, because it is the "
            "same game as the base rules."
        )
    note = _unfinished_note(first, name)
    line = f"With {who}, {name} {_finding(rows, words, winners_changed)}."
    return (f"{note} {line}" if note.startswith("Warning") else f"{line} {note}").strip()


def _at_table(rules: Rules, players: int) -> Rules:
    """Without what plays no part at that table: absent seats' rules, other tables', and names."""
    unnamed = {
        field: [item._replace(name="") for item in getattr(rules, field)]
        for field in schemas_of(rules)
        if any(item.name for item in getattr(rules, field))
    }
    seats = {name: getattr(rules, name)[:players] for name in ("handicaps", "restrictions")}
    theme = {name: getattr(preset(rules.preset), name) for name in ("colour_names", "gold_name")}
    varying = set(fields_of(ByPlayers)) & set(fields_for(rules))
    amounts = {name: as_number(rules, name, players) for name in varying}
    return rules.replace(**seats | theme | unnamed | amounts)


def _table(
    lab: Lab,
    variants: Mapping[str, _Variant],
    panel: BotList,
    counts: Sequence[int],
    games: int | None,
    precision: float | None,
    own: Mapping[str, OwnMetric],
    adjust_luck: bool = False,
) -> tuple[pd.DataFrame, list[str], tuple[str, ...]]:
    """The table, the verdict, and the metrics that are shares."""

    def compared(bot: Bot, count: int) -> Comparison:
        sides = [_Variant(lab.rules), *variants.values()]
        seats = [one.seats(bot, count) for one in sides]
        base, *games = zip((_at_table(one.rules, count) for one in sides), seats, strict=True)
        played = on_one_network([one.rules for one in sides], [*itertools.chain(*seats)])
        return Comparison([*map(Contest, played, seats)], own, [game == base for game in games])

    tables = [(*entry, compared(entry[1], count)) for entry in panel.each() for count in counts]
    planned = len(variants) * sum(len(comparison.words) for *_, comparison in tables)
    seated = [bot for variant in variants.values() for bot in variant.bots.values()]
    tallies, words, comparisons = [], dict[str, tuple[str, str]](), 0
    for _, player, _, comparison in tables:
        enough = games_to_settle(_REACH, comparison.players, planned, sides=2)
        quick = QUICK_GAMES * all(map(is_quick, [player, *seated]))
        size = study_size(games, precision, max(enough, quick))
        tallies.append(comparison.play(lab, size, adjust_luck))
        words |= (own_words := comparison.words_in(tallies[-1]))
        comparisons += len(variants) * len(own_words)
    rows, verdict = [], []
    for (bot, _, column, comparison), tally in zip(tables, tallies, strict=True):
        for number, name in enumerate(variants):
            found = [
                column | {"variant": name} | row
                for row in comparison.rows(tally, number, comparisons)
            ]
            changed, is_same = comparison.winners_changed(tally, number), comparison.same[number]
            verdict.append(_verdict(pd.DataFrame(found), bot, words, changed, is_same))
            rows += found
    table = wording.tidy(rows)
    verdict += disagreements(
        listed(table),
        ["variant", "metric"],
        "difference",
        lambda row: f'what "{row["variant"]}" does to {words[row["metric"]][0]}',
        lambda row: figures(row, words[row["metric"]][1]),
    )
    verdict += [wording.correction(comparisons), luck.NOTE * adjust_luck]
    return table, verdict, tuple(name for name, (_, unit) in words.items() if unit == SHARE)


@public
def compare(
    variants: Mapping[str, Rules | Setup],
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | Sequence[BotLike] | None = None,
    games: int | None = None,
    precision: float | None = None,
    metrics: Mapping[str, OwnMetric] | None = None,
    adjust_luck: bool = False,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Named variants against the base `rules`, all on the same deals.

    A variant is `Rules`, or a `Setup` that may also change who plays.

    By default it plays enough `games` to give the change in a seat's win rate to within one
    percentage point. Length, margin and the like are measured on each side's finished games.

    A `difference` is the variant's figure less the base's. The metrics are each seat's win rate,
    rounds, margin, shared_wins, nobles, comebacks and unfinished; between different games, those
    that all have. `metrics` adds your own, each a function of a `Run` that gives a number for each
    game, or for each seat of each; NaN leaves a game out of that metric.
    `precision` is for win rates, and so is `adjust_luck`, which takes the luck of the cards
    out of them. With a list as `bot`, the verdict says where the bots disagree.
    """
    given = wording.named("variants", variants, "{'to 21': Rules(target_points=21)}")
    counts, own = checks.player_counts(players), checked_metrics(metrics)
    named = {name: _variant(name, one, rules, counts) for name, one in given.items()}
    study_size(games, precision, 1)  # any refusal comes before the folder
    sides = on_one_network([rules_or_official(rules), *(one.rules for one in named.values())])
    panel = BotList.of(bot, sides, counts, out)
    entrants = [*panel.bots, *(seated for one in named.values() for seated in one.bots.values())]
    adjust_luck = checks.boolean("adjust_luck", adjust_luck)
    with Lab("compare", entrants, rules, seed, workers, progress, out, executor) as lab:
        table, verdict, shares = _table(
            lab, named, panel, counts, games, precision, own, adjust_luck
        )
    chart = Chart("intervals", "difference", "variant", _PRINTED, "Change in", shares=shares)
    return lab.report("Variants against the base rules", table, verdict, chart)


@public
def sweep(
    fields: Mapping[str, Iterable[Any]],
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | Sequence[BotLike] | None = None,
    games: int | None = None,
    precision: float | None = None,
    metrics: Mapping[str, OwnMetric] | None = None,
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
        for name, values in wording.named("fields", fields, "{'gold': [0, 3, 5]}").items()
    }
    if len(axes) < len(fields):
        raise InvalidValueError("a field is given twice, in different letter case")
    if len(axes) > 2 or np.prod([len(values) for values in axes.values()]) > MAX_VARIANTS:
        raise InvalidValueError(f"a sweep takes one or two fields, and {MAX_VARIANTS} combinations")
    counts = checks.player_counts(players)
    study_size(games, precision, 1)  # any refusal comes before the folder
    own, variants, settings = checked_metrics(metrics), {}, {}
    for point in itertools.product(*(enumerate(values, 1) for values in axes.values())):
        changes = {name: value for name, (_, value) in zip(axes, point, strict=True)}
        shown = {
            name: value if np.isscalar(value) else f"#{number}"
            for name, (number, value) in zip(axes, point, strict=True)
        }
        label = ", ".join(f"{name}={value!s}" for name, value in shown.items())
        variants[label], settings[label] = rules_or_official(rules).replace(**changes), shown
    sides = on_one_network([rules_or_official(rules), *variants.values()])
    panel = BotList.of(bot, sides, counts, out)
    with Lab("sweep", panel.bots, rules, seed, workers, progress, out, executor) as lab:
        table, verdict, shares = _table(
            lab,
            {label: _Variant(one) for label, one in variants.items()},
            panel,
            counts,
            games,
            precision,
            own,
        )
    for at, name in enumerate(axes, 1 + panel.is_list):
        table.insert(at, name, [settings[label][name] for label in table["variant"]])
    chart = Chart("sweep", "difference", "variant", _PRINTED, "Change in", tuple(axes), shares)
    return lab.report(f"A sweep of {' and '.join(axes)}", table, verdict, chart)
