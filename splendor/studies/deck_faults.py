"""What may be wrong with a deck even if every card is in range, each beside the official game."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

from splendor.decks.components import gems_of
from splendor.decks.gems import COLOURS
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules, preset
from splendor.studies import wording
from splendor.studies.card_ranges import CardJudge
from splendor.studies.card_sets import gems_asked
from splendor.studies.items import Item, items_of
from splendor.util.statistics import Estimate
from splendor.util.words import counted, listing

# A card is neglected if it is gained in so few of its games, and so much less than officially.
_HARDLY_EVER, _LESS_THAN_OFFICIAL = 0.05, 1 / 3
# A colour is too dear by this factor over the cheapest, beyond any such gap in the official deck.
_TOO_DEAR = 1.2
_FEWEST_CARDS = 25  # in a smaller deck the colours cannot be even
_MOST_NAMED = 12

NEGLECTED_COLUMNS = ("kind", "card", "name", "tier", "players", "bought", "official_bought")
Rows = list[dict[str, Any]]


def titles(items: Sequence[Item]) -> str:
    names = [item.title for item in items[:_MOST_NAMED]]
    more = [f"{len(items) - _MOST_NAMED} more"] * (len(items) > _MOST_NAMED)
    if len(items) > 1 and (noun := items[0].noun) != "city" and all(i.noun == noun for i in items):
        return f"{noun}s " + listing([*(name[len(noun) + 1 :] for name in names), *more], "and")
    return listing([*names, *more], "and")


def neglected(judge: CardJudge) -> Rows:
    """Any card or tile, changed or not, that hardly anybody takes under these rules.

    An official one is set beside itself in the official game, and any other beside the middle one
    of its tier or kind.
    """
    rules, rows = judge.base.rules, []
    own, usual = judge.base_demands.by_item, judge.box_demands.by_item
    box = [one for one in items_of(preset(rules.preset)) if one.key in usual]
    box = [one for one in box if usual[one.key].seen]
    for item in (one for one in items_of(rules) if one.key in own and own[one.key].seen):
        peers = [item] if item in box else [one for one in box if one.group == item.group]
        official = statistics.median([usual[one.key].gained for one in peers] or [math.nan])
        _, gained, seen = own[item.key]
        most = Estimate(gained, gained * (1 - gained), seen).share_bounds(judge.alpha)[1]
        if gained <= _HARDLY_EVER and most <= _LESS_THAN_OFFICIAL * official:
            facts = item.noun, item.piece.id, item.piece.name, item.tier, judge.base.players
            rows.append(dict(zip(NEGLECTED_COLUMNS, (*facts, gained, official), strict=True)))
    return rows


def neglect_in_words(rules: Rules, rows: Rows) -> list[str]:
    """A line for each tier or kind at each table, the most neglected first."""
    items = {(one.noun, one.piece.id): one for one in items_of(rules)}
    groups: dict[object, Rows] = {}
    for row in sorted(rows, key=lambda row: row["bought"] / row["official_bought"]):
        groups.setdefault((row["players"], items[row["kind"], row["card"]].group), []).append(row)
    lines = []
    for own in groups.values():
        named = sorted(items[row["kind"], row["card"]] for row in own)
        share, usual = (statistics.fmean(r[k] for r in own) for k in ("bought", "official_bought"))
        they, turn = (
            ("it is", "it turns") if len(own) == 1 else ("on average they are", "they turn")
        )
        lines.append(
            f"With {own[0]['players']} players, hardly anybody takes {titles(named)}: {they} taken "
            f"in {wording.small_share(share)} of the games in which {turn} up, against {usual:.0%} "
            "for the like in the official game."
        )
    return lines


def _totals(rules: Rules) -> dict[str, dict[str, float]]:
    cards = [item for item in items_of(rules) if item.is_card]
    prices = {
        colour: [sum(gems_of(one.piece)) for one in cards if one.piece.bonus == colour]
        for colour in COLOURS
    }
    return {
        "asked": dict(gems_asked(cards)),
        "price": {colour: statistics.fmean(prices[colour] or [math.nan]) for colour in COLOURS},
    }


def colours(rules: Rules) -> Rows:
    """For each colour, the gems of it that the deck asks for, and the mean price of its cards."""
    own, official, theme = _totals(rules), _totals(preset(rules.preset)), theme_of(rules)
    rows: Rows = [{"colour": theme.word(colour)} for colour in COLOURS]
    for measure, totals in own.items():
        ratios = [totals[colour] / official[measure][colour] for colour in COLOURS]
        least = min((ratio for ratio in ratios if ratio > 0), default=math.inf)
        usual = statistics.median([ratio for ratio in ratios if ratio > 0] or [math.inf])
        for row, colour, ratio in zip(rows, COLOURS, ratios, strict=True):
            is_dear = ratio >= _TOO_DEAR * least and ratio > usual
            row |= {measure: totals[colour], f"official_{measure}": official[measure][colour]}
            row[f"{measure}_too_high"] = is_dear and len(rules.cards) >= _FEWEST_CARDS
    return rows


def colours_in_words(rows: Rows) -> list[str]:
    lines = []
    for measure in ("asked", "price"):
        if dear := [row for row in rows if row[f"{measure}_too_high"]]:
            top = max(dear, key=lambda row: row[measure])
            low = min((row for row in rows if row[measure] > 0), key=lambda row: row[measure])
            high, cheap = (row["colour"] for row in (top, low))
            if measure == "asked":
                lines.append(
                    f"{wording.capital(high)} is too dear: the cards ask for "
                    f"{counted(top['asked'], f'{high} gem')} in all, and only {low['asked']:,} "
                    f"{cheap}, where the official cards ask for {top['official_asked']} and "
                    f"{low['official_asked']}."
                )
            else:
                lines.append(
                    f"{wording.capital(high)} cards are too dear: they cost {top['price']:.1f} "
                    f"gems on average and {cheap} cards {low['price']:.1f}, where the official "
                    f"ones cost {top['official_price']:.1f} and {low['official_price']:.1f}."
                )
    return lines
