"""The quantities of a set of rules that a network's training must have met."""

import functools
import statistics

from splendor.bots._coverage import FAR_LIMIT, Coverage
from splendor.rules._domains import Scalar
from splendor.rules._fields import FIELDS, as_number, fields_for
from splendor.rules._rules import Rules


def _deck_measures(rules: Rules) -> dict[str, list[float]]:
    measures: dict[str, list[float]] = {}
    for tier in (1, 2, 3):
        cards = [card for card in rules.cards if card.tier == tier]
        measures[f"the number of tier {tier} cards"] = [len(cards)]
        for name, values in (
            ("price", [sum(card.cost) for card in cards]),
            ("points", [card.points for card in cards]),
        ):
            mean = [round(statistics.fmean(values), 1)] if values else []
            measures[f"the mean {name} in tier {tier}"] = mean
    return measures | {
        "a card's price": [sum(card.cost) for card in rules.cards],
        "a card's price in one colour": [max(card.cost) for card in rules.cards],
        "a card's points": [card.points for card in rules.cards],
    }


def _seat_measures(rules: Rules, players: int) -> dict[str, list[float]]:
    handicaps = rules.handicaps[:players]
    return {
        "a handicap's points": [handicap.points for handicap in handicaps],
        "a handicap's tokens": [sum(handicap.tokens) for handicap in handicaps],
        "the number of cards that a seat may not buy": [
            sum(
                card.id in ban.cards or card.tier in ban.tiers or card.bonus in ban.colours
                for card in rules.cards
            )
            for ban in rules.restrictions[:players]
        ],
    }


@functools.lru_cache(maxsize=256)
def coverage_of(rules: Rules, players: int) -> Coverage:
    """The measures' names are stored with the weights, so they may not change."""
    measures: dict[str, list[float]] = {
        measure: [value]
        for name in fields_for(rules)
        if isinstance(domain := FIELDS[name].domain, Scalar)
        for measure, value in domain.measures(name, as_number(rules, name, players)).items()
    }
    measures |= {
        "max_rounds": [min(rules.max_rounds, FAR_LIMIT)],
        "a noble's points": [
            tile.points if rules.noble_points is None else rules.noble_points
            for tile in rules.noble_tiles
        ],
        "a noble's needs": [sum(tile.needs) for tile in rules.noble_tiles],
    }
    measures |= _deck_measures(rules) | _seat_measures(rules, players)
    return {name: (min(values), max(values)) for name, values in measures.items() if values}
