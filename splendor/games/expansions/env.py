"""What the expansions and Marvel add to the base game's. Their observation.pxd writes it."""

from collections import Counter
from typing import Any

from splendor._core import MAX_POSTS
from splendor.decks.components import ORIENT_KINDS, OrientCard, power_of
from splendor.decks.gems import COLOURS
from splendor.decks.powers import TRIGGERS, phrases_of
from splendor.games.base import env as base
from splendor.games.expansions.adapter import ExpansionsAdapter
from splendor.games.expansions.bindings import Step, StepKind
from splendor.games.expansions.packing import COPIES, power_numbers
from splendor.games.scheme import named, numbered, one_hot, places, repeated, table_of
from splendor.games.spec import Scheme
from splendor.rules.fields import widths_of
from splendor.rules.presets import variant_of

_STEPS = [ExpansionsAdapter._phases[step] for step in Step if step <= Step.CHOOSING_CITY]
_TASKS = [*(ExpansionsAdapter._phases[step] for step in Step), "take", "extra_turn"]
_TASKS_SHOWN = 4
_POWER_FACE = [
    *("number", "take", "take_gems", "steal", "extra_turn", "reserve", "free_tier", "discard"),
    *("double_bonus", "wild_bonus", "token_limit", "less_token_limit", "reserve_limit"),
    *("less_reserve_limit", "discount", "points", "less_points"),
    *(trigger.replace(" ", "_") for trigger in TRIGGERS),
]
_ORIENT_FACE = ["orient", *named("kind", ORIENT_KINDS), *named("discard", COLOURS)]


def _power_face(power: str, number: int) -> list[int]:
    """The sum of the numbers for each kind of phrase. Its own number tells the rest."""
    sums = Counter({"number": number})
    for trigger, verb, subject, amount in phrases_of(power):
        name = {"free": "free tier", "take": "take gems" if subject == "gem" else verb}.get(
            verb, verb
        )
        sums["less " * (amount < 0) + name] += int(subject[-1]) if verb == "free" else abs(amount)
        sums[trigger] += 1
    return [min(sums[name.replace("_", " ")], 255) for name in _POWER_FACE]


def _face_of(card: Any, has_orient: bool) -> list[int]:
    if not has_orient:
        return [*base.face_of(card), getattr(card, "tags", 0)]
    if not isinstance(card, OrientCard):
        return [*base.face_of(card), *[0] * len(_ORIENT_FACE)]
    return [
        *base.face_of(card),
        1,
        *one_hot(card.kind, ORIENT_KINDS),
        *one_hot(card.discard, COLOURS),
    ]


def _actions(adapter: Any, market: list[str]) -> dict[int, list[str]]:
    rules, variant, added = adapter.rules, variant_of(adapter.rules), dict[int, list[str]]()
    gems = [f"gem {colour}" for colour in COLOURS]
    if variant.trading_posts:
        added[StepKind.KEEP] = ["keep first", "keep second"]
        added[StepKind.GEM] = gems
        added[StepKind.POST] = [f"post {post.id}" for post in rules.posts]
    if variant.orient:
        added[StepKind.COPY] = COPIES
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
    if rules._has_powers:
        rivals = named("from players", range(1, adapter.players))
        added |= {StepKind.GEM: gems, StepKind.COPY: COPIES}
        added[StepKind.FREE] = named("free market", market)
        added[StepKind.STEAL] = [f"steal {c} {rival}" for rival in rivals for c in COLOURS]
        added[StepKind.CLEAR] = named("discard market", market)
    return added


def _power_features(adapter: Any, count: int) -> list[str]:
    """`count` is that of the different powers."""
    turn = ("before_action", "no_stalemate", "noble_came", "extra_turns", "last_round")
    discounts = named("discount", (*COLOURS, *named("tier", base.TIER_NUMBERS)))
    seat = ["token_limit", "reserve_limit", *discounts, "debt", *named("owns", range(1, count + 1))]
    return [
        *named("turn", turn),
        *repeated("effects", range(_TASKS_SHOWN), [*_TASKS, "subject", "amount"]),
        *repeated("powers", range(adapter.players), seat),
    ]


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
    market = places(widths_of(rules)) + places([rules.orient_width * has_orient] * 3, "orient_")
    decks = [*base.TIER_NUMBERS, *(f"orient_{tier}" for tier in base.TIER_NUMBERS if has_orient)]
    face = base.FACE + (_ORIENT_FACE if has_orient else ["tags"])
    cities = (
        [city.points, city.other_colour, *city.needs[: len(COLOURS)]] for city in adapter.cities
    )
    numbers = power_numbers(rules, adapter.players)
    power = named("power", _POWER_FACE) * rules._has_powers

    def with_power(row: list[int], item: Any) -> list[int]:
        text = power_of(item)
        return row + (_power_face(text, numbers[text]) if rules._has_powers else [])

    return Scheme(
        numbered(base.actions(adapter, market, decks) | _actions(adapter, market)),
        base.features(adapter, market, face + power, power)
        + _power_features(adapter, max(numbers.values())) * rules._has_powers
        + _features(adapter, market, face + power + base.PRICE),
        table_of(with_power(_face_of(card, has_orient), card) for card in adapter.cards)
        + table_of(with_power(base.noble_face(tile), tile) for tile in adapter.nobles)
        + table_of(cities),
    )
