"""The house rules that self-play tries in Duel, and the quantities that show what it has met."""

import contextlib
import functools
import random
import statistics
from collections.abc import Callable
from typing import Any

from splendor.decks.components import DuelCard
from splendor.decks.gems import COLOURS, KINDS, DuelGems
from splendor.errors import InvalidValueError
from splendor.games.duel import packing
from splendor.games.spec import FAR_LIMIT, Coverage
from splendor.rules.domains import Scalar
from splendor.rules.fields import FIELDS, as_number, fields_for, widths_of
from splendor.rules.rules import Rules
from splendor.rules.seats import VICTORIES, Handicap, Restriction

Change = Callable[[random.Random, Rules], dict[str, Any]]

# Where the base game's values for training would not suit Duel.
_TRAINED: dict[str, Any] = {
    "target_points": range(10, 31),
    "gems": (3, 5, 6),
    "gold": (0, 1, 2, 4, 5),
    "token_limit": (7, 8, 9, 11, 12, 15),
}


def _altered(card: DuelCard, rng: random.Random, chance: float) -> DuelCard:
    def nudged(count: int, odds: float) -> int:
        return max(0, count + rng.choice((-1, 1)) * (rng.random() < odds))

    cost = [nudged(count, chance / (1 if count else 6)) for count in card.cost[: len(COLOURS)]]
    return card._replace(
        cost=DuelGems._make([*cost, *card.cost[5:]]) if sum(cost) > 1 else card.cost,
        points=nudged(card.points, chance / 2),
        crowns=nudged(card.crowns, chance / 4),
    )


def _cards(rng: random.Random, rules: Rules) -> dict[str, Any]:
    """Each a little changed, and perhaps some left out or new ones added."""
    chance, count = rng.choice((0.1, 0.3, 0.6)), len(rules.cards)
    cards = rng.sample(rules.cards, count - rng.choice((0, 0, rng.randint(1, 20))))
    new = rng.choices(cards, k=rng.choice((0, 0, rng.randint(1, 25))))
    cards += [card._replace(id=1000 + at) for at, card in enumerate(new)]
    return {"cards": [_altered(card, rng, chance) for card in cards]}


def _handicap(rng: random.Random, rules: Rules) -> dict[str, Any]:
    handicap = Handicap(
        tokens=" ".join(rng.sample(KINDS, rng.randint(0, 5))),
        points=rng.choice((0, 0, 1, 2, 3, 4)),
        pearls=rng.choice((0, 0, 1)),
        privileges=rng.choice((0, 0, 1, 2)),
        crowns=rng.choice((0, 0, 1, 2)),
    )
    return {"handicaps": {rng.randrange(2): handicap}}


def _restriction(rng: random.Random, rules: Rules) -> dict[str, Any]:
    def some(field: str) -> list[int]:
        ids = [item.id for item in getattr(rules, field)]
        return rng.sample(ids, min(len(ids), rng.choice((1, 4, 17))))

    options: list[dict[str, Any]] = [
        *({name: True} for name in ("no_reserve", "no_blind_reserve", "no_privileges")),
        {"tiers": rng.randint(1, 3)},
        {"colours": rng.choice(COLOURS)},
        {"victories": rng.choice(VICTORIES)},
        {"cards": some("cards")},
        {"royals": some("royals")},
        {"counterfeiters": some("counterfeiter_cards")},
    ]
    return {"restrictions": {rng.randrange(2): Restriction(**rng.choice(options))}}


def _any_of(name: str, values: Any) -> Change:
    return lambda rng, rules: {name: rng.choice(values)}


def varied_rules(rng: random.Random, official: Rules) -> Rules:
    """With one to three things changed."""
    odds: dict[Change, float] = {_cards: 5, _handicap: 3, _restriction: 5}
    for name in fields_for(official):
        if values := _TRAINED.get(name, FIELDS[name].trained):
            odds[_any_of(name, values)] = len(values) ** 0.5 / 1.5
    while True:
        changes: dict[str, Any] = {}
        for change in rng.choices(list(odds), list(odds.values()), k=rng.randint(1, 3)):
            changes |= change(rng, official)
        with contextlib.suppress(InvalidValueError):  # changes may contradict each other
            rules = official.replace(**changes)
            packing.packed(rules, [])
            return rules


@functools.lru_cache(maxsize=256)
def coverage_of(rules: Rules) -> Coverage:
    """The measures' names are stored with the weights, so they may not change."""
    found: dict[str, list[float]] = {"max_rounds": [min(rules.max_rounds, FAR_LIMIT)]}
    for name in set(fields_for(rules)) - {"max_rounds", "market_widths"}:
        if isinstance(domain := FIELDS[name].domain, Scalar):
            measures = domain.measures(name, as_number(rules, name, 2))
            found |= {measure: [value] for measure, value in measures.items()}
    for tier, width in enumerate(widths_of(rules), 1):
        prices = [sum(card.cost) for card in rules.cards if card.tier == tier]
        found[f"the width of tier {tier}"] = [width]
        found[f"the number of tier {tier} cards"] = [len(prices)]
        found[f"the mean price in tier {tier}"] = [round(statistics.fmean(prices or [0]), 1)]
    for name in ("points", "crowns"):
        found[f"a card's {name}"] = [getattr(card, name) for card in rules.cards]
    for name in ("points", "crowns", "privileges"):
        found[f"a handicap's {name}"] = [getattr(one, name) for one in rules.handicaps[:2]]
    found["a handicap's tokens"] = [sum(one.tokens) + one.pearls for one in rules.handicaps[:2]]
    found["a card's price"] = [sum(card.cost) for card in rules.cards]
    return {name: (min(values), max(values)) for name, values in sorted(found.items()) if values}
