"""Are my cards priced right, and if not, what should they cost?"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import pandas as pd

from splendor._pickles import public
from splendor.bots.seating import BotLike, to_bot
from splendor.decks.components import power_of
from splendor.errors import InvalidValueError
from splendor.plots.chart import Chart
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules, rules_or_official
from splendor.studies import deck_faults, wording
from splendor.studies.card_ranges import (
    FINE,
    OFF,
    TOO_STRONG,
    TOO_WEAK,
    UNCLEAR,
    CardJudge,
    Reading,
    Readings,
)
from splendor.studies.deck_faults import titles
from splendor.studies.items import (
    Item,
    Key,
    cards_with_ids,
    changed_items,
    chosen_items,
    items_of,
    places,
)
from splendor.studies.lab import Lab, bot_or_default, study_size
from splendor.studies.repricing import Mended, is_new_deck, mend, movable_sets, suggestion
from splendor.studies.study import Study
from splendor.studies.worth import Worth, nearest, power_worths, worths
from splendor.util import checks
from splendor.util.statistics import ALPHA, interval_columns
from splendor.util.words import counted, listing

DEFAULT_GAMES = 8000
TOLERANCE, MARGIN = 1.5, 0.05
KNOCK_ON = "In the mended deck,"  # how a warning of what is still wrong begins
_PRINTED = ("kind", "card", "name", "players", "demand", "effect", "worth", "nearest", "verdict")
_POWER_WORTH = ("power_worth", "power_worth_low", "power_worth_high")

Row = dict[str, Any]


def _row(judge: CardJudge, reading: Reading, worth: Worth, after: Reading | None) -> Row:
    """`after` is its reading in the mended deck."""
    item, limits, demand, effect = reading.item, reading.range, reading.demand, reading.effect
    assert effect is not None
    rules, alpha, unknown = judge.base.rules, judge.alpha, (math.nan, math.nan)
    new = after if after and after.item != item else None
    columns = {
        ("demand_low", "demand_high"): demand.bounds(alpha),
        ("least_demand", "most_demand"): limits.demand_limits if limits else unknown,
        ("least_effect", "most_effect"): limits.effect_limits if limits else unknown,
    }
    return (
        {"card": item.piece.id, "effect": effect.value}
        | interval_columns(effect.bounds(ALPHA, (-1, 1)), effect.bounds(alpha, (-1, 1)))
        | {"verdict": reading.verdict(alpha)}
        | {"suggestion": suggestion(rules, new.item, item) if new else ""}
        | {"kind": item.noun, "name": item.piece.name, "tier": item.tier}
        | {"description": item.facts(rules), "bought": demand.gained, "demand": demand.rate.value}
        | {
            name: end
            for names, ends in columns.items()
            for name, end in zip(names, ends, strict=True)
        }
        | {"mended_demand": new.demand.rate.value if new else math.nan}
        | {"players": judge.base.players}
        | dict(zip(("worth", "worth_low", "worth_high"), worth, strict=True))
        | {"nearest": " and ".join(str(one.piece.id) for one in nearest(judge, item, demand))}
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


def _fault(reading: Reading, row: Row, alpha: float, held: Mapping[Key, str]) -> str:
    remedy = held.get(reading.item.key) or row["suggestion"]
    remedy = remedy or "no change of price or points alone brought it into range"
    return (
        f"- {wording.capital(reading.item.title)} ({row['description']}) is {row['verdict']}: "
        f"{remedy}. {_evidence(reading, row, alpha)}"
    )


def _findings(
    who: str, pairs: Sequence[tuple[Reading, Row]], alpha: float, held: Mapping[Key, str]
) -> list[str]:
    """At one table. The cards that are furthest out come first."""
    counts = Counter(row["verdict"] for _, row in pairs)
    found = [f"{counts[one]} {one}" for one in (TOO_STRONG, TOO_WEAK, FINE, UNCLEAR) if counts[one]]
    cards = sum(one.item.is_card for one, _ in pairs)
    kinds = [counted(n, noun) for n, noun in ((cards, "card"), (len(pairs) - cards, "tile")) if n]
    off = sorted((p for p in pairs if p[1]["verdict"] in OFF), key=lambda p: -abs(p[0].excess))
    unclear = [one for one, row in pairs if row["verdict"] == UNCLEAR and not row["suggestion"]]
    untested = [one.item for one in unclear if not (one.range and one.demand.rate.is_known)]
    close = [one.item for one in unclear if one.item not in untested]
    return [
        f"With {who}, {listing(kinds, 'and')} checked: {listing(found, 'and')}.",
        *(_fault(one, row, alpha, held) for one, row in off),
        f"Unclear, since an interval crosses a limit and more games are needed: {titles(close)}."
        * bool(close),
        f"Not tested, since they or their official peers never came into play: {titles(untested)}."
        * bool(untested),
    ]


def _powers_in_gems(pairs: Sequence[tuple[Reading, Row]]) -> list[str]:
    lines = [
        f"- {wording.capital(one.item.title)}, {row['power']}: {row['power_worth']:.1f} "
        f"({row['power_worth_low']:.1f} to {row['power_worth_high']:.1f})."
        for one, row in pairs
        if not math.isnan(row.get("power_worth", math.nan))
    ]
    return ["What each power adds to the price that its card can bear, in gems:", *lines] * bool(
        lines
    )


def _off_in(readings: Sequence[Readings], alpha: float) -> dict[Key, Item]:
    pairs = (pair for own in readings for pair in own.items())
    return {key: one.item for key, one in pairs if one.verdict(alpha) in OFF}


def _outcome(
    rules: Rules, mended: Mended, before: Mapping[Key, Item], after: Mapping[Key, Item]
) -> list[str]:
    """The changes to cards that were not off `before`, and what is off `after` them."""
    olds = {one.key: one for one in items_of(rules)}
    others = [
        f"- {wording.capital(old.title)} ({old.facts(rules)}) was at a limit, or changes with the "
        f"others: {suggestion(rules, new, old)}."
        for key, new in mended.changes.items()
        for old in [olds[key]]
        if key not in before
    ]
    passed = "the deck passed a fresh check" if not after else "they were in range on fresh deals"
    left = f"{titles([*after.values()])} {'is' if len(after) == 1 else 'are'} out of range."
    dear = deck_faults.colours_in_words(deck_faults.colours(mended.rules))
    return [
        *others,
        f"With {counted(len(mended.changes), 'change')} made, {passed}.",
        f"{KNOCK_ON} {left}" * bool(after),
        *(f"{KNOCK_ON} {line[0].lower()}{line[1:]}" for line in dear),
    ]


def _held(rules: Rules, keys: Collection[Key], kept: Collection[Key]) -> dict[Key, str]:
    """Why some cards cannot be changed."""
    free = {key for cards in movable_sets(rules, keys, kept) for key in cards.keys}
    alike = "it stays like a card that you keep, so that the colours stay alike"
    return {key: "you keep it as it is" if key in kept else alike for key in set(keys) - free}


@public
def check_cards(
    *,
    rules: Rules | None = None,
    cards: Iterable[int] | None = None,
    nobles: Iterable[int] | None = None,
    tiles: Mapping[str, Iterable[int]] | None = None,
    keep: Iterable[int] = (),
    players: int | Iterable[int] = 2,
    bot: BotLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    tolerance: float = TOLERANCE,
    margin: float = MARGIN,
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
    may lie beyond theirs by `margin`. The limits are in `least_demand`, `most_effect` and the like.
    Each batch of measurements plays `games`. By default that is
    8,000, and what is still unclear gets four times as many.

    A card's `worth` is how many gems more it could cost and be as wanted as the middle official
    card of its tier. `nearest` names the official cards that are most like it. Where cards have
    powers, `power_worth` is the part of the worth that the power adds. No suggestion changes one.

    `found[players]` is the rules with the suggestions, which passed a fresh check together at every
    number of players; `save_deck` writes their cards as a spreadsheet. The cards in `keep` stay as
    they are. If every colour has cards of the same points and amounts, it still does. `details` has
    the "tiles", the cards and tiles that are "neglected", the totals of the "colours", and any that
    are "still_off" in the mended deck.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, DEFAULT_GAMES)
    tolerance = checks.number("tolerance, a factor such as 1.5,", tolerance, 1.01, 100)
    allowance = tolerance, checks.number("margin", margin, 0.001, 0.5)
    base, player = rules_or_official(rules), to_bot(bot_or_default(bot, [rules], counts, out))
    is_chosen = any(ids is not None for ids in (cards, nobles, tiles))
    singled_out, kept = (
        chosen_items(base, cards, nobles, tiles),
        [one.key for one in cards_with_ids(base, "keep", keep)],
    )
    if is_chosen and not singled_out:
        raise InvalidValueError("no card or tile is chosen; give an id, or leave the choice out")
    singled_out = singled_out or [item for item, _ in changed_items(base)]
    looks_again = games is None and precision is None
    with Lab("check_cards", [player], rules, seed, workers, progress, out, executor) as lab:
        contests = [lab.self_play(player, count) for count in counts]
        in_play = places(contests[0].adapter)
        items = [item for item in singled_out or items_of(base) if item.key in in_play]
        if not items:
            raise InvalidValueError(f"{singled_out[0].title} is left out under these rules")
        keys, comparisons = [item.key for item in items], 2 * len(items) * len(counts)
        first: dict[CardJudge, Readings] = {}
        endless: dict[CardJudge, str] = {}
        for contest in contests:
            judge = CardJudge(lab, contest, size, allowance, comparisons, looks_again=looks_again)
            who, (_, played, unfinished) = f"{contest.players} {player} players", judge.base_demands
            readings = judge.first_readings(items)
            if warning := wording.endless(who, unfinished, played):
                readings = {key: one._replace(official=None) for key, one in readings.items()}
                endless[judge] = warning
            first[judge] = judge.settled(base, readings, keys)
        ending = [judge for judge in first if judge not in endless]
        worth = {judge: worths(judge, readings, items) for judge, readings in first.items()}
        of_powers = {judge: power_worths(judge, own) for judge, own in worth.items()}
        neglected = [row for judge in ending for row in deck_faults.neglected(judge)]
        before = [first[judge] for judge in ending]
        others = [one.key for one in items_of(base) if one.is_card and one.key in in_play]
        free = keys if is_chosen or not is_new_deck(base) else [*keys, *others]
        mended = mend(ending, before, free, kept) if ending else Mended(base, {}, [])
    colours, held = deck_faults.colours(base), _held(base, keys, kept)
    verdict = [*endless.values()]
    if ending:
        verdict += deck_faults.neglect_in_words(base, neglected)
        verdict += deck_faults.colours_in_words(colours)
    after, rows = dict(zip(ending, mended.readings, strict=True)), list[Row]()
    for judge, readings in first.items():
        pairs = [
            (one, _row(judge, one, worth[judge].get(key, Worth()), after.get(judge, {}).get(key)))
            for key in keys
            for one in [readings[key]]
        ]
        for one, row in pairs if any(power_of(item.piece) for item in items) else ():
            row["power"] = theme_of(base).text(power_of(one.item.piece))
            row |= zip(_POWER_WORTH, of_powers[judge].get(one.item.key, Worth()), strict=True)
        rows += [row for _, row in pairs]
        if judge in ending:
            _, played, unfinished = judge.base_demands
            verdict += _findings(f"{judge.base.players} {player} players", pairs, judge.alpha, held)
            verdict += _powers_in_gems(pairs)
            verdict.append(wording.unfinished_note(unfinished, played, 0.05))
            told = (one.item.key for one, row in pairs if row["verdict"] in OFF)
            held |= {key: "change it as above" for key in told if key in mended.changes}
    left: dict[Key, Item] = {}
    if mended.changes:
        left = _off_in(mended.readings, ending[0].alpha)
        verdict += _outcome(base, mended, _off_in(before, ending[0].alpha), left)
    table = wording.tidy(row for row in rows if singled_out or row["tier"] is not None)
    return lab.report(
        "Card check",
        table.astype({"tier": "Int64"}),
        [*verdict, wording.correction(comparisons)],
        Chart("demand", "effect", "card", _PRINTED),
        details={
            "tiles": wording.tidy(row for row in rows if row["tier"] is None),
            "deck": mended.rules.table(),
            "neglected": pd.DataFrame(neglected, columns=deck_faults.NEGLECTED_COLUMNS).astype(
                {"tier": "Int64"}
            ),
            "colours": pd.DataFrame(colours),
            "still_off": pd.DataFrame(
                [(item.noun, item.piece.id) for item in left.values()], columns=["kind", "card"]
            ),
        },
        found={judge.base.players: mended.rules for judge in ending},
    )
