"""The modules' rules and moves in the engine's terms."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

from splendor._core import MAX_RESERVES
from splendor.decks.components import City, OrientCard, Post, colour_of, power_of
from splendor.decks.gems import COLOURS, pack
from splendor.decks.powers import phrases_of
from splendor.games.base import packing as base
from splendor.games.base.bindings import TIERS, MoveKind, Power
from splendor.games.expansions import bindings
from splendor.games.expansions.bindings import DOUBLED, StepKind, Trait
from splendor.games.expansions.powers import packed_power
from splendor.games.types import Parse
from splendor.rules.fields import as_number
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules
from splendor.util.words import ORDINALS

_OF_CARDS = (StepKind.DISCARD, StepKind.FREE, StepKind.PLACE, StepKind.LIFT, StepKind.REMOVE)
COPIES = [
    *(f"copy {colour}" for colour in COLOURS),
    *[""] * (DOUBLED - len(COLOURS)),
    *(f"copy {colour} {colour}" for colour in COLOURS),
]
Ids = tuple[int, ...]


@functools.lru_cache(maxsize=32)
def move_table(parse: Parse, cards: Ids, nobles: Ids, posts: Ids, cities: Ids) -> base.MoveTable:
    texts = base.move_texts(cards, nobles)
    texts[MoveKind.RESERVE_DECK] += [f"reserve orient {tier + 1}" for tier in range(TIERS)]
    texts |= {kind: [f"{str(kind.name).lower()} {card}" for card in cards] for kind in _OF_CARDS}
    texts |= {
        StepKind.KEEP: ["keep first", "keep second"],
        StepKind.COPY: COPIES,
        StepKind.RESERVE_NOBLE: [f"reserve noble {noble}" for noble in nobles],
        StepKind.GEM: [f"gem {colour}" for colour in COLOURS],
        StepKind.STEAL: [f"steal {c} from {seat}" for seat in ORDINALS for c in COLOURS],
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
    if (colour := colour_of(card)) is None:
        return bindings.COLOURLESS["gold" if getattr(card, "kind", "") == "gold" else "copy"]
    return COLOURS.index(colour)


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


def hand_size(rules: Rules) -> int:
    """The most cards that a hand could come to hold."""

    def gain(power: str) -> int:
        return sum(max(0, one.amount) for one in phrases_of(power) if one.verb == "reserve limit")

    pieces = (*rules.cards, *rules.orient_cards, *rules.noble_tiles)
    of_seat = gain(rules.power) + max(gain(one.power) for one in rules.handicaps)
    of_pieces = sum(gain(power_of(one)) for one in pieces)
    return min(rules.reserve_limit + of_seat + of_pieces, MAX_RESERVES)


def seat_power(rules: Rules, seat: int) -> str:
    return "; ".join(filter(None, (rules.handicaps[seat].power, rules.power)))


def power_numbers(rules: Rules, players: int) -> dict[str, int]:
    """From 1, for each different power that is written, as far as a byte goes."""
    pieces = (*rules.cards, *rules.orient_cards, *rules.noble_tiles)
    powers = [*(seat_power(rules, seat) for seat in range(players)), *map(power_of, pieces)]
    return {power: min(at, 255) for at, power in enumerate(dict.fromkeys(["", *powers]))}


def powers_by_kind(
    rules: Rules, players: int, cards: Sequence[Any], nobles: Sequence[Any]
) -> dict[str, list[dict[str, Any]]]:
    """In the order in which the engine numbers their effects."""
    numbers, everybody = power_numbers(rules, players), phrases_of(rules.power)
    seats = [
        packed_power(phrases_of(one.power) + everybody, numbers[seat_power(rules, at)])
        for at, one in enumerate(rules.handicaps[:players])
    ]
    pieces = {"card": cards, "noble": nobles, "post": rules.posts}
    return {"seat": seats} | {
        kind: [packed_power(one, numbers[power_of(one)]) for one in own]
        for kind, own in pieces.items()
    }


def packed(
    rules: Rules,
    players: int,
    cards: Sequence[Any],
    nobles: Sequence[Any],
    cities: Sequence[City],
    blind_seats: Sequence[int] = (),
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
        "has_powers": rules._has_powers,
        "blind_seats": sum(1 << seat for seat in blind_seats),
        "hand_size": hand_size(rules),
    }
    more |= {f"{k}_powers": v for k, v in powers_by_kind(rules, players, cards, nobles).items()}
    placed = [(card, deck_of(card), _colour(card)) for card in cards]
    house, supply, seats, card_rows, noble_rows = base.arguments(rules, players, placed, nobles)
    return bindings.pack_rules(house, supply, seats, card_rows, noble_rows, more)
