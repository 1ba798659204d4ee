"""The games and house rules that self-play tries, and the quantities that it has met."""

import functools
import itertools
import random
from collections.abc import Sequence
from typing import Any

from splendor.decks.components import ORIENT_KINDS, with_power
from splendor.decks.gems import COLOURS, Gems
from splendor.decks.powers import BONUSES, ONCE, TRIGGERS, checked_power, phrases_of
from splendor.games.base import training as base_training
from splendor.games.base.training import Change, altered, nudged
from splendor.games.expansions.powers import GEMS_A_POINT, TURNS_LEFT, rough_worth
from splendor.games.spec import Coverage
from splendor.rules.fields import powers_of
from splendor.rules.presets import FIRST_EDITIONS, MODULES, variant_of
from splendor.rules.rules import Rules, preset
from splendor.rules.seats import Restriction

_MIXES = [mix for size in (2, 3, 4) for mix in itertools.combinations(MODULES, size)]
PRESETS = (*MODULES, *map("+".join, _MIXES), *FIRST_EDITIONS, "marvel")
POWER_KINDS = (
    *(*ONCE, *BONUSES, "token limit", "reserve limit", "discount", "per", "points", *TRIGGERS),
)
# Training never has these in one game, so that a benchmark can ask how the network copes.
HELD_OUT = (("extra turn", "discount"), ("free", "per"), ("steal", "after each purchase"))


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


def _random_phrase(rng: random.Random, kinds: Sequence[str]) -> str:
    kind, colour = rng.choice(kinds), rng.choice(COLOURS)
    few, tier = rng.choice((1, 1, 1, 2, 2, 3)), f"tier {rng.randint(1, 3)}"
    if kind in TRIGGERS:
        deed = rng.choice(
            (f"take 1 {colour}", "take 1 gold", "take 1 gem", "take 1 gem", "steal 1")
        )
        rare = ("take 2 gems", "steal 2", "reserve 1", "discard 1", "free tier 1", f"free {tier}")
        return f"{kind}: {rng.choice(rare) if rng.random() < 0.3 else deed}"
    return {
        "take": f"take {few + (rng.random() < 0.3)} {rng.choice((colour, 'gold', 'gems'))}",
        "steal": f"steal {few}",
        "reserve": f"reserve {1 + (few > 2)}",
        "free": f"free tier {few}",
        "discard": f"discard {few}",
        "token limit": f"token limit {rng.choice((-3, -2, -1, 1, 2, 2, 3, 4)):+}",
        "reserve limit": f"reserve limit {rng.choice((-2, -1, 1, 1, 2)):+}",
        "discount": f"{rng.choice((tier, f'{colour} cards'))} cost {few} less",
        "per": f"{rng.choice((1, 1, 1, 1, 2, -1))} points per "
        + rng.choice((f"{colour} card", f"{colour} card", f"{tier} card", "noble", "set")),
        "points": f"{rng.choice((-3, -2, -2, -1, 1))} points",
    }.get(kind, kind)


def random_power(rng: random.Random, kinds: Sequence[str]) -> str:
    """Of one phrase or now and then two, from these kinds."""
    count = 1 + (rng.random() < 0.2)
    return "; ".join(dict.fromkeys(_random_phrase(rng, kinds) for _ in range(count)))


def _priced(card: Any, power: str, rng: random.Random) -> Any:
    """Designers charge for a power, but too much or too little."""
    phrases, cost = phrases_of(checked_power(power, {}, on_card=True)), list(card.cost)
    worth = sum(rough_worth(one, TURNS_LEFT[5 - card.tier]) for one in phrases)
    worth += sum(GEMS_A_POINT * one.amount for one in phrases if one.verb == "points")
    for _ in range(min(round(max(worth, 0) * rng.uniform(0, 1.1)), 10)):
        cost[rng.choices(range(5), [count + 0.5 for count in cost[:5]])[0]] += 1
    return with_power(card._replace(cost=Gems._make(cost)), power)


def with_random_powers(
    rng: random.Random, base: Rules, share: float, kinds: Sequence[str] = POWER_KINDS
) -> Rules:
    """That share of the cards get one, and now and then some nobles, a seat or everybody."""
    chosen = rng.sample(base.cards, max(1, round(share * len(base.cards))))
    cards = [_priced(card, random_power(rng, kinds), rng) for card in chosen]
    changes: dict[str, Any] = {"cards": {"replace": cards}}
    if others := [kind for kind in kinds if kind not in BONUSES]:
        if base.noble_tiles and rng.random() < 0.25:
            nobles = rng.sample(base.noble_tiles, len(base.noble_tiles) // 2)
            changes["noble_tiles"] = {
                "replace": [with_power(noble, random_power(rng, others)) for noble in nobles]
            }
        if rng.random() < 0.1:
            changes["power"] = _random_phrase(rng, others)
        elif rng.random() < 0.1:
            changes["handicaps"] = {rng.randrange(2): {"power": _random_phrase(rng, others)}}
    return base.replace(**changes)


def drawn_powers(rng: random.Random, base: Rules) -> Rules:
    """As training draws them: any kinds, but never both of a pair that is held out."""
    kinds = rng.sample(POWER_KINDS, rng.choice((2, 4, 8, len(POWER_KINDS), len(POWER_KINDS))))
    left_out = {rng.choice(pair) for pair in HELD_OUT if set(pair) <= set(kinds)}
    kinds = [kind for kind in kinds if kind not in left_out]
    return with_random_powers(rng, base, rng.choice((0.1, 0.2, 0.2, 0.35, 0.6)), kinds)


def varied_rules(rng: random.Random, players: int, base: Rules | None) -> Rules:
    """House rules on top of that game's official ones, or of any game's. Powers are drawn anew."""
    has_powers = base is not None and base._has_powers
    name = rng.choice(PRESETS) if base is None else base.preset
    more: dict[Change, float] = {_barred: 5, _components: 4}
    if variant_of(preset(name)).game == "base":
        more = {base_training.other_prices: 3}
    rules = base_training.varied_rules(rng, players, preset(name), more)
    return drawn_powers(rng, rules) if has_powers else rules


@functools.lru_cache(maxsize=256)
def coverage_of(rules: Rules, players: int) -> Coverage:
    """The measures' names are stored with the weights, so they may not change."""
    parts = [part for part in variant_of(rules).parts if part not in ("base", "extra-nobles")]
    measures: dict[str, list[int]] = {
        **{f"a part of the game == {part}": [1] for part in parts},
        "a city's points": [city.points for city in rules.city_tiles],
        "a city's needs": [sum(city.needs) + city.other_colour for city in rules.city_tiles],
        "a post's needs": [sum(post.needs) for post in rules.posts],
        "an Orient card's price": [sum(card.cost) for card in rules.orient_cards],
        "an Orient card's points": [card.points for card in rules.orient_cards],
    }
    for phrase in (one for power in powers_of(rules) for one in phrases_of(power)):
        name = f"{phrase.trigger}: " * bool(phrase.trigger) + phrase.verb
        sign = "negative " * (phrase.amount < 0)  # a file of weights holds no negative measure
        measures.setdefault(f"the {sign}number in '{name}'", []).append(abs(phrase.amount))
    ranges = {name: (min(values), max(values)) for name, values in measures.items() if values}
    return {**base_training.coverage_of(rules, players), **ranges}
