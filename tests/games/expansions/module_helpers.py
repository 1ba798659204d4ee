"""Ways to set up positions and rules with the modules."""

import dataclasses
import random

from helpers import play, random_rules, with_a_random_table

import splendor as sp
from splendor.decks.components import (
    ORIENT_KINDS,
    POST_POWERS,
    City,
    Location,
    MarvelCard,
    OrientCard,
    Post,
)
from splendor.decks.gems import COLOURS
from splendor.games.expansions.training import POWER_KINDS, PRESETS, random_power
from splendor.rules.fields import fields_for, tile_count

ALL = "cities+trading-posts+orient+strongholds"
EVERY_PRESET = (*PRESETS, "orient+extra-nobles")


def orient(card_id, kind, bonus=None, points=0, tier=1, discard=None, **cost):
    return OrientCard(card_id, tier, bonus, points, sp.Gems(**cost), "", kind, discard)


def city(city_id, points, other_colour=0, **needs):
    return City(city_id, points, sp.Gems(**needs), "", None, other_colour)


def post(post_id, power, nobles=0, **needs):
    return Post(post_id, power, sp.Gems(**needs), "", nobles)


def staged(preset, cards, *moves, players=2, nobles=(), **rules):
    """A game with just these components, in this order, after some moves. `...` takes any gems."""
    if "cities" in preset:
        rules["city_count"] = len(rules["city_tiles"])
    else:
        rules |= {"noble_tiles": nobles, "noble_count": len(nobles)}
    house = {"market_width": 6, "gems": 20, "token_limit": 60} | rules
    chosen = sp.Rules(preset=preset, cards=cards, **house)

    def decks(items):
        return [[one.id for one in items if one.tier == tier] for tier in (1, 2, 3)]

    more = {"orient_decks": decks(rules["orient_cards"])} if "orient" in preset else {}
    if "cities" in preset:
        more["cities"] = [one.id for one in rules["city_tiles"]]
    tiles = [tile.id for tile in nobles]
    return then(sp.Game.from_deal(players, decks(cards), tiles, rules=chosen, **more), *moves)


def then(game, *moves):
    for move in moves:
        play(game, game.legal_moves()[0] if move is ... else move)
    return game


def _needs(rng, most):
    return sp.Gems(**{colour: rng.randint(1, most) for colour in rng.sample(COLOURS, 2)})


def _orient_card(rng, number):
    kind = rng.choice(ORIENT_KINDS)
    return orient(
        1000 + number,
        kind,
        None if kind in ("gold", "copy", "copy_free") else rng.choice(COLOURS),
        rng.randrange(3),
        rng.randint(2 if "free" in kind else 1, 3),
        rng.choice(COLOURS) if kind == "sacrifice" else None,
        **{} if kind == "sacrifice" else _needs(rng, 2)._asdict(),
    )


def random_module_rules(preset, seed):
    """House rules with every field drawn at random, small enough for games to end."""
    rng, usual = random.Random(f"{preset} {seed}"), random_rules(seed)
    fields = {name: getattr(usual, name) for name in fields_for(usual)}
    cards = usual.cards[:120]
    cities = [
        city(n, rng.randint(3, 14), rng.choice((0, 0, 3)), **_needs(rng, 3)._asdict())._replace(
            tile=rng.choice((None, n // 2))
        )
        for n in range(14)
    ]
    posts = [
        post(n, rng.choice(POST_POWERS), int(rng.random() < 0.2), **_needs(rng, 2)._asdict())
        for n in range(rng.choice((3, 8)))
    ]
    fields |= {
        "preset": preset,
        "cards": cards,
        "city_tiles": cities,
        "city_count": rng.randint(1, 7),
        "posts": posts,
        "orient_cards": [_orient_card(rng, n) for n in range(rng.choice((8, 60)))],
        "orient_width": rng.randint(1, min(4, 8 - usual.market_width)),
        "double_card_counts": rng.randint(1, 2),
        "copy_of_double": rng.randint(1, 2),
        "several_gold_cards": rng.random() < 0.5,
        "refill_before_conquest": rng.random() < 0.5,
        "avengers_points": rng.randint(0, 5),
        "avengers_tags": rng.randint(1, 4),
    }
    if preset == "marvel":
        fields["cards"] = [MarvelCard(*card, rng.choice((0, 0, 1, 2))) for card in cards]
        fields["noble_tiles"] = [Location(*tile, tile.id // 2) for tile in usual.noble_tiles]
        fields["noble_count"] = rng.randint(0, min(4, tile_count(fields["noble_tiles"])))
    bans = {
        "cities": {"cities": [0, 3]},
        "trading-posts": {"posts": 1},
        "orient": {"orient_kinds": rng.sample(ORIENT_KINDS, 2)},
        "strongholds": {"no_conquest": True},
    }
    restrictions = []
    for one in usual.restrictions:
        changes = {"cards": set(one.cards) & {card.id for card in cards}}
        if "cities" in preset:
            changes |= {"no_nobles": False, "nobles": ()}
        for module, ban in bans.items():
            changes |= ban if module in preset and rng.random() < 0.15 else {}
        restrictions.append(dataclasses.replace(one, **changes))
    fields["restrictions"] = restrictions
    applying = set(fields_for(sp.preset(preset))) - {"colour_names", "gold_name"}
    return sp.Rules(**{name: value for name, value in fields.items() if name in applying})


def random_power_rules(seed):
    """And a number of players. Any piece or seat may have a power, of up to four phrases."""
    rng = random.Random(f"powers {seed}")
    preset = ("base", ALL, "marvel", rng.choice(EVERY_PRESET))[seed % 4]
    rules = with_a_random_table(random_module_rules(preset, seed), seed, preset != "marvel")
    others = [kind for kind in POWER_KINDS if "bonus" not in kind]

    def power(kinds, chance):
        texts = [random_power(rng, kinds) for _ in range(rng.choice((1, 1, 2)))]
        phrases = dict.fromkeys("; ".join(texts).split("; "))
        return "; ".join(phrases) if rng.random() < chance else ""

    def powered(items, kinds):
        return [sp.with_power(one, power(kinds, rng.choice((0.2, 0.7)))) for one in items]

    changes = {
        "cards": powered(rules.cards, POWER_KINDS),
        "orient_cards": powered(rules.orient_cards, others),
        "noble_tiles": powered(rules.noble_tiles, others),
        "power": power(others, 0.3),
        "handicaps": [
            dataclasses.replace(h, power=power(others, 0.2)) for h in rules.handicaps[:4]
        ],
        "double_card_counts": rng.randint(1, 2),
        "max_rounds": min(rules.max_rounds, 25),
    }
    changes["cards"][0] = sp.with_power(changes["cards"][0], "extra turn")
    rules = rules.replace(**{name: value for name, value in changes.items() if value})
    return rules, rng.randint(2, 4 if preset == "marvel" else 6)
