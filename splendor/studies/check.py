"""Are my cards priced right, and if not, what should they cost?"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from splendor._pickles import public
from splendor.bots.seating import BotLike, to_bot
from splendor.errors import InvalidValueError
from splendor.plots.chart import Chart
from splendor.rules.rules import Rules, rules_or_official
from splendor.studies import wording
from splendor.studies.card_ranges import FINE, TOO_STRONG, TOO_WEAK, UNCLEAR, CardJudge, Reading
from splendor.studies.items import Item, changed_items, chosen_items, items_of, places
from splendor.studies.lab import Lab, bot_or_default, study_size
from splendor.studies.repricing import Mended, mend, suggestion
from splendor.studies.study import Study
from splendor.util import checks
from splendor.util.statistics import ALPHA, interval_columns
from splendor.util.words import counted, listing

DEFAULT_GAMES = 8000
KNOCK_ON = "But those games put"  # how the warning that mending upset other cards begins
_MOST_NAMED = 12
_PRINTED = ("kind", "card", "name", "players", "demand", "effect", "low", "high", "verdict")


def _row(rules: Rules, reading: Reading, mended: Mended, alpha: float) -> dict[str, Any]:
    item, limits, demand, effect = reading.item, reading.range, reading.demand, reading.effect
    assert effect is not None
    new, unknown = mended.changes.get(item.key), (math.nan, math.nan)
    columns = {
        ("demand_low", "demand_high"): demand.bounds(alpha),
        ("least_demand", "most_demand"): limits.demand_limits if limits else unknown,
        ("least_effect", "most_effect"): limits.effect_limits if limits else unknown,
    }
    return (
        {"card": item.piece.id, "effect": effect.value}
        | interval_columns(effect.bounds(ALPHA, (-1, 1)), effect.bounds(alpha, (-1, 1)))
        | {"verdict": reading.verdict(alpha)}
        | {"suggestion": suggestion(rules, new, item) if new else ""}
        | {"kind": item.noun, "name": item.piece.name, "tier": item.tier}
        | {"description": item.facts(rules), "bought": demand.gained, "demand": demand.rate.value}
        | {
            name: end
            for names, ends in columns.items()
            for name, end in zip(names, ends, strict=True)
        }
        | {"mended_demand": mended.readings[item.key].demand.rate.value if new else math.nan}
    )


def _evidence(reading: Reading, row: Mapping[str, Any], alpha: float) -> str:
    """The measure that put it out of range, with the interval and the limit that were compared."""
    by_demand, by_effect = reading.sides(alpha)
    sign = 1 if row["verdict"] == TOO_STRONG else -1
    end, limit = ("most", "at most") if sign > 0 else ("least", "at least")
    if by_demand == sign or by_effect != sign:
        rate, low, high, allowed = (
            wording.small_share(row[name])
            for name in ("demand", "demand_low", "demand_high", f"{end}_demand")
        )
        return (
            f"It is taken on {rate} of the turns for which it is on offer ({low} to {high}), "
            f"where {limit} {allowed} would be in range."
        )
    return (
        f"When it turns up, a seat that may not have it loses "
        f"{wording.with_interval(row, 'effect')} of win rate, where {limit} "
        f"{wording.points(row[f'{end}_effect'])} would be in range."
    )


def _fault(reading: Reading, row: Mapping[str, Any], alpha: float) -> str:
    remedy = row["suggestion"] or "no change of price or points alone brought it into range"
    return (
        f"- {wording.capital(reading.item.title)} ({row['description']}) is {row['verdict']}: "
        f"{remedy}. {_evidence(reading, row, alpha)}"
    )


def _titles(items: Sequence[Item]) -> str:
    more = [f"{len(items) - _MOST_NAMED} more"] * (len(items) > _MOST_NAMED)
    return listing([*(item.title for item in items[:_MOST_NAMED]), *more], "and")


def _verdict(
    who: str,
    readings: Sequence[Reading],
    rows: Sequence[dict[str, Any]],
    mended: Mended,
    alpha: float,
) -> list[str]:
    counts = Counter(row["verdict"] for row in rows)
    found = [f"{counts[one]} {one}" for one in (TOO_STRONG, TOO_WEAK, FINE, UNCLEAR) if counts[one]]
    tiles = sum(not one.item.is_card for one in readings)
    kinds = [counted(n, noun) for n, noun in ((len(rows) - tiles, "card"), (tiles, "tile")) if n]
    pairs = list(zip(readings, rows, strict=True))
    off = [(one, row) for one, row in pairs if row["verdict"] in (TOO_STRONG, TOO_WEAK)]
    unclear = [one for one, row in pairs if row["verdict"] == UNCLEAR]
    untested = [one.item for one in unclear if not (one.range and one.demand.rate.is_known)]
    close = [one.item for one in unclear if one.item not in untested]
    newly_off = [
        one.item
        for one, row in pairs
        if mended.changes
        and row["verdict"] in (FINE, UNCLEAR)
        and mended.readings[one.item.key].verdict(alpha) in (TOO_STRONG, TOO_WEAK)
    ]
    return [
        f"With {who}, {listing(kinds, 'and')} checked: {listing(found, 'and')}.",
        *(_fault(one, row, alpha) for one, row in off),
        f"With {counted(len(mended.changes), 'change')} made, each mended one was in range on "
        "fresh deals." * bool(mended.changes),
        f"{KNOCK_ON} {_titles(newly_off)} out of range, so check the mended deck again."
        * bool(newly_off),
        f"Unclear, since an interval crosses a limit and more games are needed: {_titles(close)}."
        * bool(close),
        f"Not tested, since they or their official peers never came into play: {_titles(untested)}."
        * bool(untested),
    ]


@public
def check_cards(
    *,
    rules: Rules | None = None,
    cards: Iterable[int] | None = None,
    nobles: Iterable[int] | None = None,
    tiles: Mapping[str, Iterable[int]] | None = None,
    players: int | Iterable[int] = 2,
    bot: BotLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    tolerance: float = 1.5,
    margin: float = 0.05,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Judge each new or changed card and tile, and suggest a price for those that are off.

    With no change it judges them all; `cards`, `nobles` and `tiles` choose others by id. Each is
    set against the official ones of its tier or kind, in two ways. Its `demand` is the share of its
    turns on offer in which it is taken, and may lie beyond theirs by a factor of `tolerance`. Its
    `effect` is the win rate that a seat loses without it, in the games in which it turns up, and
    may lie beyond theirs by `margin`. Each batch of measurements plays `games` (8,000).

    `found[players]` is the rules with the suggestions, which were confirmed together on fresh
    deals; `save_deck` writes their cards as a spreadsheet. `details["tiles"]` has the tiles.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, DEFAULT_GAMES)
    tolerance = checks.number("tolerance, a factor such as 1.5,", tolerance, 1.01, 100)
    margin = checks.number("margin", margin, 0.001, 0.5)
    base, player = rules_or_official(rules), to_bot(bot_or_default(bot, [rules], counts, out))
    is_chosen = any(ids is not None for ids in (cards, nobles, tiles))
    singled_out = chosen_items(base, cards, nobles, tiles)
    if is_chosen and not singled_out:
        raise InvalidValueError("no card or tile is chosen; give an id, or leave the choice out")
    singled_out = singled_out or [item for item, _ in changed_items(base)]
    table, tile_rows, verdict, found = [], [], [], {}
    with Lab("check_cards", [player], rules, seed, workers, progress, out, executor) as lab:
        for contest in [lab.self_play(player, count) for count in counts]:
            in_play = places(contest.adapter)
            items = [item for item in singled_out or items_of(base) if item.key in in_play]
            if not items:
                raise InvalidValueError(f"{singled_out[0].title} is left out under these rules")
            comparisons = 2 * len(items) * len(counts)
            judge, alpha = CardJudge(lab, contest, size, tolerance, margin), ALPHA / comparisons
            who, (_, played, unfinished) = f"{contest.players} {player} players", judge.base_demands
            readings = judge.first_readings(items)
            if endless := wording.endless(who, unfinished, played):
                readings = [one._replace(official=None) for one in readings]
            else:
                found[contest.players] = base
            mended = mend(judge, readings, alpha)
            rows = [
                _row(base, one, mended, alpha) | {"players": contest.players} for one in readings
            ]
            table += [row for row in rows if singled_out or row["tier"] is not None]
            tile_rows += [row for row in rows if row["tier"] is None]
            found |= {contest.players: mended.rules} if mended.changes else {}
            verdict += [endless] if endless else _verdict(who, readings, rows, mended, alpha)
            verdict += [] if endless else [wording.unfinished_note(unfinished, played, 0.05)]
    deck = next(iter(found.values()), base).table()
    return lab.report(
        "Card check",
        wording.tidy(table).astype({"tier": "Int64"}),
        [*verdict, wording.correction(comparisons)],
        Chart("demand", "effect", "card", _PRINTED),
        details={
            "tiles": wording.tidy(tile_rows),
            "deck": deck,
        },
        found=found,
    )
