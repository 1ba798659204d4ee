"""The house rules that self-play tries."""

import contextlib
import random
from collections.abc import Callable, Mapping
from typing import Any

from splendor.decks.gems import COLOURS, KINDS, Gems
from splendor.errors import InvalidValueError
from splendor.rules._fields import FIELDS, fields_for
from splendor.rules._rules import Rules, supply
from splendor.rules._seats import Handicap, Restriction

FIRST_NEW_ID = 200  # beyond every game's own cards
Change = Callable[[random.Random, int, Rules], dict[str, Any]]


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
    # A rule with many values comes more often, so that each value is met.
    odds |= {_any_of(name): len(FIELDS[name].trained) ** 0.5 / 1.5 for name in fields_for(base)}
    odds |= more or {}
    while True:
        changes: dict[str, Any] = {}
        for change in rng.choices(list(odds), list(odds.values()), k=rng.randint(1, 3)):
            changes |= change(rng, players, base)
        with contextlib.suppress(InvalidValueError):  # changes may contradict each other
            rules = Rules(preset=base.preset, **changes)
            supply(rules, players)
            return rules
