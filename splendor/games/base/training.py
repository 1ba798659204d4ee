"""The house rules that self-play tries, and the quantities that show what it has met."""

import contextlib
import functools
import random
import statistics
from collections.abc import Callable, Mapping
from typing import Any

from splendor.decks.gems import COLOURS, KINDS, Gems
from splendor.errors import InvalidValueError
from splendor.games.spec import FAR_LIMIT, Coverage
from splendor.rules.domains import Scalar
from splendor.rules.fields import FIELDS, as_number, fields_for, widths_of
from splendor.rules.rules import Rules, supply
from splendor.rules.seats import Handicap, Restriction

FIRST_NEW_ID = 200  # beyond every game's own cards
_OFFICIAL_PRICES = {1: 165 / 40, 2: 205 / 30, 3: 215 / 20}  # the mean in each tier
_MOST_DEARNESS = 4
Change = Callable[[random.Random, int, Rules], dict[str, Any]]


def dearness(rules: Rules) -> float:
    """How many times its tier's official price a card costs, on average."""
    return statistics.fmean(
        min(sum(card.cost) / _OFFICIAL_PRICES[card.tier], _MOST_DEARNESS) for card in rules.cards
    )


def scaled_prices(base: Rules, players: int, prices: float, tokens: float) -> dict[str, Any]:
    """Changes that multiply every price by one factor, and the gems and their limit by another."""

    def times(count: int, factor: float) -> int:
        return int(count * factor + 0.5)

    return {
        "cards": [
            card._replace(cost=Gems._make(times(count, prices) for count in card.cost))
            for card in base.cards
        ],
        "gems": times(as_number(base, "gems", players), tokens),
        "token_limit": times(base.token_limit, tokens),
    }


def other_prices(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    factor = rng.choice((0.5, 0.5, 0.7, 1.25, 1.4, 1.5, 1.7, 2, 2, 2))
    tokens = factor if rng.random() < 0.7 else rng.uniform(1, factor)
    return scaled_prices(base, players, factor, tokens)


def nudged(gems: Gems, rng: random.Random, chance: float) -> Gems:
    counts = [
        max(0, count + rng.choice((-1, 1)))
        if rng.random() < chance / (1 if count else 6)
        else count
        for count in gems[: len(COLOURS)]
    ]
    return Gems._make([*counts, 0]) if sum(counts) > 1 else gems


def altered(card: Any, rng: random.Random, chance: float) -> Any:
    points = card.points + rng.choice((-1, 1, 1, 2)) * (rng.random() < chance / 3)
    return card._replace(cost=nudged(card.cost, rng, chance), points=max(0, points))


def _cards(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    chance = rng.choice((0.1, 0.3, 0.6))
    return {"cards": [altered(card, rng, chance) for card in base.cards]}


def _deck(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    """Some cards left out, or a designer's new ones added."""
    cards = list(base.cards)
    if rng.random() < 0.4:
        return {"cards": rng.sample(cards, rng.randint(55, 85))}
    new = [altered(altered(card, rng, 0.8), rng, 0.8) for card in rng.choices(cards, k=30)]
    added = [
        card._replace(id=FIRST_NEW_ID + at) for at, card in enumerate(new[: rng.randint(5, 30)])
    ]
    return {"cards": cards + added}


def _nobles(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    tiles = base.noble_tiles
    return {"noble_tiles": [tile._replace(needs=nudged(tile.needs, rng, 0.5)) for tile in tiles]}


def _handicap(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    handicap = Handicap(
        tokens=" ".join(rng.sample(KINDS, rng.randint(0, 5))),
        points=rng.choice((0, 0, 1, 2, 3, 4)),
        wins_ties=rng.random() < 0.3,
        cards=rng.sample([card.id for card in base.cards], rng.choice((0, 0, 1, 2))),
    )
    return {"handicaps": {rng.randrange(players): handicap}}


def _restriction(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    options: list[dict[str, Any]] = [
        {"no_reserve": True},
        {"no_blind_reserve": True},
        {"no_take_two": True},
        {"no_nobles": True},
        {"tiers": rng.randint(1, 3)},
        {"colours": rng.choice(COLOURS)},
        {"cards": [card.id for card in rng.sample(base.cards, 5)]},
    ]
    return {"restrictions": {rng.randrange(players): Restriction(**rng.choice(options))}}


def _any_of(name: str) -> Change:
    return lambda rng, players, base: {name: rng.choice(FIELDS[name].trained)}


def varied_rules(
    rng: random.Random, players: int, base: Rules, more: Mapping[Change, float] | None = None
) -> Rules:
    """An official game with one to three things changed. `more` has the odds of further changes."""
    odds: dict[Change, float] = {_cards: 4, _deck: 2, _handicap: 2, _restriction: 4, _nobles: 1}
    tried = [name for name in fields_for(base) if name != "double_card_counts" or base.orient_cards]
    # A rule with many values comes more often, so that each value is met.
    odds |= {_any_of(name): len(FIELDS[name].trained) ** 0.5 / 1.5 for name in tried}
    odds |= more or {}
    while True:
        changes: dict[str, Any] = {}
        for change in rng.choices(list(odds), list(odds.values()), k=rng.randint(1, 3)):
            changes |= change(rng, players, base)
        with contextlib.suppress(InvalidValueError):  # changes may contradict each other
            rules = Rules(preset=base.preset, **changes)
            supply(rules, players)
            return rules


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
    measures["market_width"] = list(widths_of(rules))
    measures |= _deck_measures(rules) | _seat_measures(rules, players)
    return {name: (min(values), max(values)) for name, values in measures.items() if values}
