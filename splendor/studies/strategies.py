"""Which plan beats which, and does one beat all?"""

import contextlib
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from splendor._pickles import public
from splendor.batch.jobs import Contest
from splendor.bots.base import Bot
from splendor.bots.seating import BotLike, to_bot
from splendor.errors import InvalidValueError
from splendor.play.defaults import require_network
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules, preset
from splendor.rules.seats import Restriction
from splendor.studies import wording
from splendor.studies.lab import Lab, Size, bot_or_default, on_engine_of, only_trying, study_size
from splendor.studies.one_seat import Change, LoneSeat, restricting, seating, unchanged
from splendor.studies.plans import PLANS, held_to
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, interval_columns
from splendor.util.words import listing

_SLACK = 1e-9
_DRAWS = 200


def equilibrium(payoffs: Array) -> Array:
    """A symmetric Nash equilibrium, by support enumeration. `payoffs` is by own plan and rivals'.

    Of several it gives one with the fewest plans, and then the one that rivals do worst against.
    """
    plans = len(payoffs)
    for size in range(1, plans + 1):
        found = []
        for support in map(list, itertools.combinations(range(plans), size)):
            # The plans in the mix all earn the same, and their shares add up to one.
            system = np.block(
                [[payoffs[np.ix_(support, support)], -np.ones((size, 1))], [np.ones(size), 0]]
            )
            *shares, value = np.linalg.lstsq(system, np.eye(size + 1)[-1], rcond=None)[0]
            mix = np.zeros(plans)
            mix[support] = shares
            is_mix = mix.min() >= -_SLACK and abs(mix.sum() - 1) <= _SLACK
            if is_mix and (payoffs @ mix).max() <= value + _SLACK:
                found.append(mix.clip(0, 1))
        if found:
            best: Array = min(found, key=lambda mix: (payoffs @ mix).sum())
            return best
    raise AssertionError("every symmetric game has a symmetric equilibrium")


def share_bounds(payoffs: Array, errors: Array, seed: int, *, is_zero_sum: bool) -> Array:
    """The 2.5th and 97.5th percentiles of each plan's share, when the payoffs are drawn again."""
    noise = np.random.default_rng(seed).normal(size=(_DRAWS, *payoffs.shape)) * errors
    if is_zero_sum:
        noise = np.triu(noise, 1) - np.triu(noise, 1).transpose(0, 2, 1)
    mixes = [equilibrium(payoffs + one) for one in noise]
    bounds: Array = np.quantile(mixes, [0.025, 0.975], axis=0)
    return bounds


DEFAULT_GAMES = 4000
MAX_PLANS = 8
FREE, OFFICIAL = "free play", "official_win_rate"
# A plan is killed if it keeps so little of its official win rate, and loses so much of an even one.
_KILLED, _LEAST_FALL = 0.6, 0.1
_PRINTED = ("plan", "opponent", "players", "games", "win_rate", "low", "high", "unfinished")

Rows = list[dict[str, Any]]


def _plan(name: str, value: object, bot: Bot) -> Change:
    if isinstance(value, Restriction):
        return restricting(value)
    if not isinstance(value, str):
        raise InvalidValueError(
            f"the plan {name!r} must be a Restriction or one of {listing(PLANS)}, "
            f"not {checks.show(value)}"
        )
    spelt = value.replace("_", " ").replace("-", " ").replace("colors", "colours")
    return seating(held_to(bot, checks.one_of("plan", spelt, PLANS)))


def _checked_plans(plans: object, bot: Bot) -> dict[str, Change]:
    if not isinstance(plans, Mapping):
        listed = PLANS if plans is None else checks.at_least_one("plans", plans)
        plans = {one if isinstance(one, str) else repr(one): one for one in listed}
    named = wording.named("plans", plans, "{'no tier 3': Restriction(tiers=3), 'rush': 'rush'}")
    if not 2 <= len(named) <= MAX_PLANS or FREE in named:
        raise InvalidValueError(f"give 2 to {MAX_PLANS} different plans, none called {FREE!r}")
    return {name: _plan(name, value, bot) for name, value in named.items()}


def _matches(lab: Lab, base: Contest, plans: Mapping[str, Change], size: Size, tables: int) -> Rows:
    """Each plan alone against a table of each other. With two players, one match gives both."""
    players, changes, rows = base.players, {**plans, FREE: unchanged}, []
    pairing = itertools.combinations if players == 2 else itertools.permutations
    pairs = [*pairing(plans, 2), *((plan, FREE) for plan in plans)]
    match = LoneSeat([(base, changes[plan], changes[other]) for plan, other in pairs])
    tally, alpha = match.play(lab, size), ALPHA / len(pairs) / tables
    for number, pair in enumerate(pairs):
        share = match.win_rate(tally, number)
        sides = [(pair, share), (pair[::-1], share._replace(value=1 - share.value))]
        rows += [
            {"plan": plan, "opponent": other, "players": players, "games": tally.deals * players}
            | {"win_rate": side.value}
            | interval_columns(side.share_bounds(), side.share_bounds(alpha))
            | {"unfinished": match.unfinished(tally, number), "comparisons": len(pairs) * tables}
            for (plan, other), side in sides[: 1 + (players == 2 and FREE not in pair)]
        ]
    order = list(changes)
    return sorted(rows, key=lambda row: (order.index(row["plan"]), order.index(row["opponent"])))


def _with_official(lab: Lab, bot: Bot, plans: Mapping[str, Change], rows: Rows, size: Size) -> Rows:
    """Under house rules, each plan also meets free play in the official game."""
    official, players = preset(lab.rules.preset), rows[0]["players"]
    if official == lab.rules:
        return rows
    with only_trying():
        base, known = lab.self_play(bot, players, on_engine_of(lab.rules, official)), {}
        for name, plan in plans.items():
            with contextlib.suppress(InvalidValueError):  # it bans a card that is not official
                plan(base, 0)
                known[name] = plan
        if not known:
            return rows
        match = LoneSeat([(base, plan, unchanged) for plan in known.values()])
    tally, columns = match.play(lab, size), {}
    for number, name in enumerate(known):
        share = match.win_rate(tally, number)
        low, high = share.share_bounds(ALPHA / rows[0]["comparisons"])
        columns[name, FREE] = {OFFICIAL: share.value, "official_low": low, "official_high": high}
    return [row | columns.get((row["plan"], row["opponent"]), {}) for row in rows]


def upsets(rows: Sequence[Any]) -> list[str]:
    """The plans that house rules have killed, or made better than free play; the worst first."""
    even, found = 1 / rows[0]["players"], []
    for row in (row for row in rows if not math.isnan(row.get(OFFICIAL, math.nan))):
        now, was = row["win_rate"], row[OFFICIAL]
        figures = (
            f'"{row["plan"]}": it wins {now:.0%} against players who keep to no plan, and '
            f"{was:.0%} in the official game."
        )
        has_fallen = now <= _KILLED * was and was - now >= _LEAST_FALL * even
        reach = math.hypot(row["high_adjusted"] - now, was - row["official_low"])
        if has_fallen and was - now > reach:
            found.append((was - now, f"These rules have killed the plan {figures}"))
        elif row["low_adjusted"] > max(even, row["official_high"]):
            found.append((now - was, f"These rules make a shortcut of the plan {figures}"))
    return [line for _, line in sorted(found, reverse=True)]


def _matrix(rows: Rows, plans: Sequence[str], column: str, diagonal: float) -> Any:
    cells = {(row["plan"], row["opponent"]): row[column] for row in rows}
    return np.array([[cells.get((one, other), diagonal) for other in plans] for one in plans])


def _mix(rows: Rows, plans: Sequence[str], seed: int) -> Rows:
    players = rows[0]["players"]
    payoffs = _matrix(rows, plans, "win_rate", 1 / players)
    errors = (_matrix(rows, plans, "high", 0) - _matrix(rows, plans, "low", 0)) / (2 * 1.96)
    bounds = share_bounds(payoffs, errors, seed, is_zero_sum=players == 2)
    return [
        {"plan": plan, "players": players, "share": share}
        | interval_columns((min(low, share), max(high, share)))
        for plan, share, low, high in zip(plans, equilibrium(payoffs), *bounds, strict=True)
    ]


def dominance(rows: Sequence[Any]) -> tuple[str | None, str]:
    """The plan that clearly beats every other, if there is one, and the finding in words."""
    even, among = 1 / rows[0]["players"], [row for row in rows if row["opponent"] != FREE]
    worst = {
        plan: min((row for row in among if row["plan"] == plan), key=lambda r: r["low_adjusted"])
        for plan in dict.fromkeys(row["plan"] for row in among)
    }
    leaders = [plan for plan, row in worst.items() if row["low_adjusted"] > even]
    best = max(worst.values(), key=lambda row: row["low_adjusted"])
    figure = f"{wording.share_with_interval(best, 'win_rate')} against {best['opponent']}"
    if len(leaders) == 1:
        free = next(row for row in rows if (row["plan"], row["opponent"]) == (leaders[0], FREE))
        but = ". But it loses to free play, so it is no shortcut" * (free["high_adjusted"] < even)
        return leaders[0], (
            f'one plan dominates: "{leaders[0]}" beats every other, and at worst wins {figure}, '
            f"where {even:.1%} is even{but}"
        )
    beaten = {row["plan"] for row in among if row["high_adjusted"] < even}
    finding = (
        "no plan dominates" if leaders or beaten == set(worst) else "no plan is shown to dominate"
    )
    return None, (
        f'{finding}. The nearest is "{best["plan"]}", which at worst wins {figure}, where '
        f"{even:.1%} is even"
    )


def _verdict(rows: Rows, mix: Rows, bot: Bot) -> list[str]:
    who, table = f"{rows[0]['players']} {bot} players", pd.DataFrame(rows)
    if rows[0]["players"] == 2:  # each match of two plans then has a row for either side
        table = table[[row["opponent"] == FREE or row["plan"] < row["opponent"] for row in rows]]
    unfinished, games = int(table["unfinished"].sum()), int(table["games"].sum())
    if endless := wording.endless(who, unfinished, games):
        return [endless]
    used = sorted((row for row in mix if row["share"] > 0.005), key=lambda row: -row["share"])
    shares = (f"{r['plan']} {r['share']:.0%} ({r['low']:.0%} to {r['high']:.0%})" for r in used)
    alone = (
        f"{row['plan']} {row['win_rate']:.0%}"
        + (f" (officially {row[OFFICIAL]:.0%})" if OFFICIAL in row else "")
        for row in rows
        if row["opponent"] == FREE
    )
    rivals = ", when the rivals all follow one plan," * (rows[0]["players"] > 2)
    even = table.assign(**{end: table[end] - 1 / table["players"] for end in wording.ADJUSTED})
    return [
        *(f"With {who}, t{line[1:]}" for line in upsets(rows)),
        f"With {who}, {dominance(rows)[1]}.",
        f"The mix that no plan does better against{rivals} is {listing(shares, 'and')}.",
        f"Against players who are held to no plan, the plans win: {', '.join(alone)}.",
        wording.unfinished_among(even, "plan"),
    ]


@public
def strategies(
    plans: Sequence[str] | Mapping[str, str | Restriction] | None = None,
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Plans against each other, each played by `bot` within what the plan allows.

    The plans are engine, rush, nobles, few colours and hoarding; a mapping may add your own, as a
    `Restriction` each. Each plays `games` (4,000), over every seat, against a table of each other
    plan and of free play. `details` has the win rates as a "matrix", and the "equilibrium": the
    mix of plans that no plan does better against, when the rivals all follow one plan drawn from
    it. Its bounds come from drawing the win rates again within their errors. Under house rules,
    `official_win_rate` is what each plan wins against free play in the official game.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, DEFAULT_GAMES)
    has_own_plans_only = isinstance(plans, Mapping) and all(
        isinstance(plan, Restriction) for plan in plans.values()
    )
    if bot is None and not has_own_plans_only:
        bot = require_network([rules], counts, "following a plan")
    player = to_bot(bot_or_default(bot, [rules], counts, out))
    named = _checked_plans(plans, player)
    with Lab("strategies", [player], rules, seed, workers, progress, out, executor) as lab:
        contests = [lab.self_play(player, count) for count in counts]
        groups = [_matches(lab, base, named, size, len(counts)) for base in contests]
        groups = [_with_official(lab, player, named, rows, size) for rows in groups]
    mixes = [_mix(rows, list(named), lab.seed) for rows in groups]
    table = wording.tidy(row for rows in groups for row in rows)
    comparisons = int(table.pop("comparisons").groupby(table["players"]).first().max())
    columns = [*named, FREE]
    matrix = [
        {"plan": plan, "players": count}
        | {f"against {other}": rate for other, rate in zip(columns, rates, strict=True)}
        for count, rows in zip(counts, groups, strict=True)
        for plan, rates in zip(named, _matrix(rows, columns, "win_rate", 1 / count), strict=False)
    ]
    verdict = [line for pair in zip(groups, mixes, strict=True) for line in _verdict(*pair, player)]
    return lab.report(
        "Plans against each other",
        table,
        [*verdict, wording.correction(comparisons)],
        Chart("matrix", "win_rate", "plan", _PRINTED),
        details={
            "matrix": wording.tidy(matrix),
            "equilibrium": wording.tidy(row for mix in mixes for row in mix),
        },
    )
