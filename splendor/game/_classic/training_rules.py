"""The house rules that self-play tries."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from splendor.decks._components import Card
from splendor.decks._gems import COLOURS, KINDS, Gems
from splendor.rules._fields import FIELDS
from splendor.rules._rules import Rules, rules_or_official
from splendor.rules._seats import Handicap, Restriction

Change = Callable[[random.Random, int], dict[str, Any]]


def _nudged(gems: Gems, rng: random.Random, chance: float) -> Gems:
    counts = [
        max(0, count + rng.choice((-1, 1)))
        if rng.random() < chance / (1 if count else 6)
        else count
        for count in gems[: len(COLOURS)]
    ]
    return Gems._make([*counts, 0]) if sum(counts) > 1 else gems


def _altered(card: Card, rng: random.Random, chance: float) -> Card:
    points = card.points + rng.choice((-1, 1, 1, 2)) * (rng.random() < chance / 3)
    return card._replace(cost=_nudged(card.cost, rng, chance), points=max(0, points))


def _cards(rng: random.Random, players: int) -> dict[str, Any]:
    chance = rng.choice((0.1, 0.3, 0.6))
    return {"cards": [_altered(card, rng, chance) for card in rules_or_official(None).cards]}


def _nobles(rng: random.Random, players: int) -> dict[str, Any]:
    tiles = rules_or_official(None).noble_tiles
    return {"noble_tiles": [tile._replace(needs=_nudged(tile.needs, rng, 0.5)) for tile in tiles]}


def _handicap(rng: random.Random, players: int) -> dict[str, Any]:
    handicap = Handicap(
        tokens=" ".join(rng.sample(KINDS, rng.randint(0, 3))),
        points=rng.choice((0, 0, 1, 2, 3)),
        wins_ties=rng.random() < 0.3,
    )
    return {"handicaps": {rng.randrange(players): handicap}}


def _restriction(rng: random.Random, players: int) -> dict[str, Any]:
    options: list[dict[str, Any]] = [
        {"no_reserve": True},
        {"no_blind_reserve": True},
        {"no_take_two": True},
        {"no_nobles": True},
        {"tiers": rng.randint(1, 3)},
        {"colours": rng.choice(COLOURS)},
        {"cards": [card.id for card in rng.sample(rules_or_official(None).cards, 5)]},
    ]
    return {"restrictions": {rng.randrange(players): Restriction(**rng.choice(options))}}


def _any_of(name: str) -> Change:
    return lambda rng, players: {name: rng.choice(FIELDS[name].trained)}


def varied_rules(rng: random.Random, players: int, fields: Sequence[str]) -> Rules:
    """The official game with one to three things changed."""
    odds: dict[Change, float] = {_cards: 5, _handicap: 2, _restriction: 2, _nobles: 1}
    # A rule with many values comes more often, so that each value is met.
    odds |= {_any_of(name): len(FIELDS[name].trained) ** 0.5 / 1.5 for name in fields}
    changes: dict[str, Any] = {}
    for change in rng.choices(list(odds), list(odds.values()), k=rng.randint(1, 3)):
        changes |= change(rng, players)
    return Rules(**changes)
