"""The games and house rules that self-play tries, and the quantities that it has met."""

import functools
import itertools
import random
from typing import Any

from splendor.decks.components import ORIENT_KINDS
from splendor.games.base import training as base_training
from splendor.games.base.training import Change, altered, nudged
from splendor.games.spec import Coverage
from splendor.rules.presets import FIRST_EDITIONS, MODULES, variant_of
from splendor.rules.rules import Rules, preset
from splendor.rules.seats import Restriction

_MIXES = [mix for size in (2, 3, 4) for mix in itertools.combinations(MODULES, size)]
PRESETS = (*MODULES, *map("+".join, _MIXES), *FIRST_EDITIONS, "marvel")


def _barred(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    def some(items: Any) -> list[Any]:
        return rng.sample(items, rng.choice((1, 1, 2, len(items))))

    variant = variant_of(base)
    options: list[dict[str, Any]] = [{"no_nobles": True}] * variant.marvel
    if variant.cities:
        options.append({"cities": rng.sample([city.id for city in base.city_tiles], 2)})
    if variant.trading_posts:
        options.append({"posts": some([post.id for post in base.posts])})
    if variant.orient:
        kinds = {card.kind for card in base.orient_cards}
        options.append({"orient_kinds": some([kind for kind in ORIENT_KINDS if kind in kinds])})
    if variant.strongholds:
        options.append({"no_conquest": True})
    return {"restrictions": {rng.randrange(players): Restriction(**rng.choice(options))}}


def _components(rng: random.Random, players: int, base: Rules) -> dict[str, Any]:
    def harder_or_easier(tile: Any) -> Any:
        return tile._replace(needs=nudged(tile.needs, rng, 0.5))

    cities = [
        harder_or_easier(city)._replace(points=city.points + rng.randint(-3, 3))
        for city in base.city_tiles
    ]
    changed = {
        "city_tiles": cities,
        "posts": [harder_or_easier(post) for post in base.posts],
        "orient_cards": [
            card if card.discard else altered(card, rng, 0.4) for card in base.orient_cards
        ],
    }
    return {name: items for name, items in changed.items() if items}


def varied_rules(rng: random.Random, players: int, base: Rules | None) -> Rules:
    """House rules on top of that game's official ones, or of any game's."""
    more: dict[Change, float] = {_barred: 5, _components: 4}
    name = rng.choice(PRESETS) if base is None else base.preset
    return base_training.varied_rules(rng, players, preset(name), more)


@functools.lru_cache(maxsize=256)
def coverage_of(rules: Rules, players: int) -> Coverage:
    """The measures' names are stored with the weights, so they may not change."""
    parts = [part for part in variant_of(rules).parts if part != "extra-nobles"]
    measures: dict[str, list[int]] = {
        **{f"a part of the game == {part}": [1] for part in parts},
        "a city's points": [city.points for city in rules.city_tiles],
        "a city's needs": [sum(city.needs) + city.other_colour for city in rules.city_tiles],
        "a post's needs": [sum(post.needs) for post in rules.posts],
        "an Orient card's price": [sum(card.cost) for card in rules.orient_cards],
        "an Orient card's points": [card.points for card in rules.orient_cards],
    }
    ranges = {name: (min(values), max(values)) for name, values in measures.items() if values}
    return {**base_training.coverage_of(rules, players), **ranges}
