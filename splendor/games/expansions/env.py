"""What the expansions and Marvel add to the base game's. Their observation.pxd writes it."""

from typing import Any

from splendor._core import MAX_POSTS
from splendor.decks.components import ORIENT_KINDS, OrientCard
from splendor.decks.gems import COLOURS
from splendor.games.base import env as base
from splendor.games.expansions.adapter import ExpansionsAdapter
from splendor.games.expansions.bindings import DOUBLED, Step, StepKind
from splendor.games.scheme import named, numbered, one_hot, repeated, table_of
from splendor.games.spec import Scheme
from splendor.rules.fields import widths_of
from splendor.rules.presets import variant_of

_STEPS = [ExpansionsAdapter._phases[step] for step in Step]
_ORIENT_FACE = ["orient", *named("kind", ORIENT_KINDS), *named("discard", COLOURS)]


def _face_of(card: Any) -> list[int]:
    if not isinstance(card, OrientCard):
        return [*base.face_of(card), getattr(card, "tags", 0)]
    return [
        *base.face_of(card),
        1,
        *one_hot(card.kind, ORIENT_KINDS),
        *one_hot(card.discard, COLOURS),
    ]


def _actions(adapter: Any, market: list[str]) -> dict[int, list[str]]:
    rules, variant, added = adapter.rules, variant_of(adapter.rules), dict[int, list[str]]()
    if variant.trading_posts:
        added[StepKind.KEEP] = ["keep first", "keep second"]
        added[StepKind.GEM] = [f"gem {colour}" for colour in COLOURS]
        added[StepKind.POST] = [f"post {post.id}" for post in rules.posts]
    if variant.orient:
        singles = [f"copy {colour}" for colour in COLOURS] + [""] * (DOUBLED - len(COLOURS))
        added[StepKind.COPY] = singles + [f"copy {colour} {colour}" for colour in COLOURS]
        added[StepKind.DISCARD] = [f"discard {card.id}" for card in adapter.cards]
        added[StepKind.RESERVE_NOBLE] = named("reserve nobles", base.noble_places(adapter))
        added[StepKind.FREE] = named("free market", market)
    if variant.strongholds:
        added[StepKind.PLACE] = named("place market", market)
        added[StepKind.LIFT] = named("lift market", market)
        added[StepKind.REMOVE] = named("remove market", market)
        added[StepKind.DECLINE] = ["decline"]
    if variant.cities:  # among the engine's goals, they follow the posts
        added[StepKind.CITY] = [""] * MAX_POSTS + named("choose cities", range(rules.city_count))
    return added


def _features(adapter: Any, market: list[str], card: list[str]) -> list[str]:
    rules, variant, seats = adapter.rules, variant_of(adapter.rules), range(adapter.players)
    if variant.marvel:
        return repeated("marvel", seats, ["tags", "avengers_tile", "time_token"])
    added = named("step", _STEPS)
    if variant.cities:
        city = ["points", "other_colour", *named("needs", COLOURS), "present", *named("met", seats)]
        added += repeated("cities", range(rules.city_count), city)
    if variant.trading_posts:
        added += repeated("posts", seats, [str(post.id) for post in rules.posts])
        added += repeated("looking_at", ("first", "second"), card)
    if variant.orient:
        nobles = named("reserved_nobles", base.noble_places(adapter))
        added += named("orient_decks", base.TIER_NUMBERS) + named("acquired", [*card, "owed"])
        added += repeated("orient", seats, [*named("cards", COLOURS), "gold_cards", *nobles])
        added += named("owned", (card.id for card in adapter.cards))
    if variant.strongholds:
        added += repeated("strongholds", seats, market)
    return added


def scheme(adapter: Any) -> Scheme:
    rules, has_orient = adapter.rules, bool(variant_of(adapter.rules).orient)
    market = base.places(widths_of(rules)) + base.places(
        [rules.orient_width * has_orient] * 3, "orient_"
    )
    decks = [*base.TIER_NUMBERS, *(f"orient_{tier}" for tier in base.TIER_NUMBERS if has_orient)]
    face = base.FACE + (_ORIENT_FACE if has_orient else ["tags"])
    cities = (
        [city.points, city.other_colour, *city.needs[: len(COLOURS)]] for city in adapter.cities
    )
    return Scheme(
        numbered(base.actions(adapter, market, decks) | _actions(adapter, market)),
        base.features(adapter, market, face) + _features(adapter, market, face + base.PRICE),
        table_of(map(_face_of, adapter.cards)) + base.noble_rows(adapter) + table_of(cities),
    )
