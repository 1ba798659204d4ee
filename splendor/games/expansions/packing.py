"""The modules' rules and moves in the engine's terms."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

from splendor.decks.components import City, OrientCard, Post
from splendor.decks.gems import COLOURS, pack
from splendor.games.base import packing as base
from splendor.games.base.bindings import TIERS, MoveKind, Power
from splendor.games.expansions import bindings
from splendor.games.expansions.bindings import DOUBLED, StepKind, Trait
from splendor.games.types import Parse
from splendor.rules.fields import as_number
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules

_OF_CARDS = (StepKind.DISCARD, StepKind.FREE, StepKind.PLACE, StepKind.LIFT, StepKind.REMOVE)
Ids = tuple[int, ...]


@functools.lru_cache(maxsize=32)
def move_table(parse: Parse, cards: Ids, nobles: Ids, posts: Ids, cities: Ids) -> base.MoveTable:
    texts = base.move_texts(cards, nobles)
    texts[MoveKind.RESERVE_DECK] += [f"reserve orient {tier + 1}" for tier in range(TIERS)]
    texts |= {kind: [f"{str(kind.name).lower()} {card}" for card in cards] for kind in _OF_CARDS}
    singles = [f"copy {colour}" for colour in COLOURS] + [""] * (DOUBLED - len(COLOURS))
    texts |= {
        StepKind.KEEP: ["keep first", "keep second"],
        StepKind.COPY: singles + [f"copy {colour} {colour}" for colour in COLOURS],
        StepKind.RESERVE_NOBLE: [f"reserve noble {noble}" for noble in nobles],
        StepKind.GEM: [f"gem {colour}" for colour in COLOURS],
        StepKind.DECLINE: ["decline"],
        StepKind.POST: [f"post {post}" for post in posts],
        StepKind.CITY: [f"city {city}" for city in cities],
    }
    return base.table_of(texts, parse)


def _tile_of(face: Any) -> tuple[bool, int]:
    tile = getattr(face, "tile", None)
    return (True, face.id) if tile is None else (False, tile)


def by_tile(faces: Sequence[Any]) -> list[Any]:
    """With the faces of each tile side by side."""
    return sorted(faces, key=lambda face: (_tile_of(face), face.id))


def _face_counts(faces: Sequence[Any]) -> list[int]:
    return [len(list(group)) for _, group in itertools.groupby(faces, _tile_of)]


def deck_of(card: Any) -> int:
    return int(card.tier) - 1 + TIERS * isinstance(card, OrientCard)


def _colour(card: Any) -> int:
    if card.bonus is None:
        return bindings.COLOURLESS[card.kind.removesuffix("_free")]
    return COLOURS.index(card.bonus)


def _trait(card: Any) -> int:
    if isinstance(card, OrientCard):
        colour = COLOURS.index(card.discard) if card.discard else 0
        return int(Trait[f"{card.kind.upper()}_CARD"]) + colour
    return (Trait.PLAIN, Trait.ONE_TAG, Trait.TWO_TAGS)[getattr(card, "tags", 0)]


def _goal(goal: Post | City, barred: Sequence[Sequence[int]]) -> dict[str, int]:
    fields = {name: getattr(goal, name, 0) for name in ("points", "other_colour", "nobles")}
    return fields | {
        "needs": pack(goal.needs),
        "power": Power[goal.power.upper()] if isinstance(goal, Post) else 0,
        "bans": sum((goal.id in ids) << seat for seat, ids in enumerate(barred)),
    }


def packed(
    rules: Rules, players: int, cards: Sequence[Any], nobles: Sequence[Any], cities: Sequence[City]
) -> tuple[bytes, bytes]:
    variant, restrictions = (
        variant_of(rules),
        [one._lasting for one in rules.restrictions[:players]],
    )
    options = {name: as_number(rules, name, players) for name in bindings.OPTIONS}
    may_conquer = [bool(variant.strongholds) and not one.no_conquest for one in restrictions]
    more = {
        "editions": variant._asdict(),
        "options": options | ({} if variant.cities else {"city_count": 0}),
        "conquerors": sum(may << seat for seat, may in enumerate(may_conquer)),
        "orient_width": rules.orient_width if variant.orient else 0,
        "traits": [_trait(card) for card in cards],
        "posts": [_goal(post, [one.posts for one in restrictions]) for post in rules.posts],
        "cities": [_goal(city, [one.cities for one in restrictions]) for city in cities],
        "city_faces": _face_counts(cities),
        "noble_faces": _face_counts(nobles),
    }
    placed = [(card, deck_of(card), _colour(card)) for card in cards]
    house, supply, seats, card_rows, noble_rows = base.arguments(rules, players, placed, nobles)
    return bindings.pack_rules(house, supply, seats, card_rows, noble_rows, more)
