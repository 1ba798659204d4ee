"""The house rules that the expert practises under."""

import random
from collections.abc import Callable
from typing import Any

from splendor.decks._components import Card
from splendor.decks._gems import COLOURS, KINDS, Gems
from splendor.rules._fields import OFFICIAL_GEMS, TIE_BREAKS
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


def _gems(rng: random.Random, players: int) -> dict[str, Any]:
    return {"gems": OFFICIAL_GEMS[players - 2] + rng.choice((-1, 1, 2))}


def _nobles_dealt(rng: random.Random, players: int) -> dict[str, Any]:
    return {"noble_count": rng.randint(0, players + 3)}


def _any_of(name: str, *values: object) -> Change:
    return lambda rng, players: {name: rng.choice(values)}


_CHANGES: dict[Change, int] = {  # with how often each comes
    _cards: 5,
    _any_of("target_points", *range(10, 26)): 5,
    _handicap: 2,
    _restriction: 2,
    _nobles: 1,
    _gems: 1,
    _nobles_dealt: 1,
    _any_of("noble_points", 1, 2, 4, 5): 1,
    _any_of("gold", 2, 3, 4, 6, 7): 1,
    _any_of("token_limit", 8, 9, 11, 12): 1,
    _any_of("reserve_limit", 0, 1, 2, 4): 1,
    _any_of("take_two_stack", 2, 3, 5): 1,
    _any_of("market_width", 3, 5): 1,
    _any_of("tie_break", *TIE_BREAKS): 1,
    _any_of("finish_round", False): 1,
    _any_of("short_takes", True): 1,
}


def varied_rules(rng: random.Random, players: int) -> Rules:
    """The official game with one to three things changed."""
    changes: dict[str, Any] = {}
    for change in rng.choices(list(_CHANGES), list(_CHANGES.values()), k=rng.randint(1, 3)):
        changes |= change(rng, players)
    return Rules(**changes)
