"""What studies measure and runs record: the base game's, and that of each module in play."""

import functools
from collections.abc import Mapping
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from splendor import _core as core
from splendor._core import MAX_POSTS
from splendor.decks.components import ORIENT_KINDS, colour_of
from splendor.decks.gems import COLOURS, KINDS
from splendor.decks.powers import phrases_of
from splendor.engine.records import Rows
from splendor.games.base import measures as base
from splendor.games.base.bindings import MoveKind
from splendor.games.base.measures import TABLES
from splendor.games.expansions import bindings
from splendor.games.expansions.bindings import StepKind
from splendor.games.expansions.packing import deck_of
from splendor.games.spec import (
    SHARE,
    Column,
    Component,
    LoggedTable,
    Measures,
    Metric,
    TableSpec,
    Usage,
)
from splendor.rules.fields import powers_of
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules
from splendor.rules.seats import Restriction
from splendor.util.arrays import Array


def reserved_cards(events: Array) -> Array:
    """Of two cards that were looked at, only the one that was kept."""
    cards = base.of_kind(events, [MoveKind.RESERVE, StepKind.KEEP], "card")
    is_look = (events["kind"] == MoveKind.RESERVE) & (events["other"] != core.NOTHING)
    return np.where(is_look, core.NOTHING, cards)


def _card_usage(events: Array) -> Usage:
    gained = base.of_kind(events, [MoveKind.BUY, StepKind.FREE], "card")
    return Usage(base.revealed_cards(events), reserved_cards(events), gained)


def _card_usage_with_powers(events: Array) -> Usage:
    seen = [base.revealed_cards(events, f"revealed{more}") for more in ("", "_2", "_3")]
    return _card_usage(events)._replace(seen=np.hstack(seen))


def _post_usage(events: Array) -> Usage:
    places, never = np.arange(MAX_POSTS, dtype="u1"), np.full(len(events), core.NOTHING)
    return Usage(
        never, never, np.where(events["posts"][:, None] >> places & 1, places, core.NOTHING)
    )


_CARDS = base.CARDS._replace(usage=_card_usage)
_ORIENT_CARDS = _CARDS._replace(field="orient_cards", noun="Orient card")
_POSTS = Component(
    "posts",
    "trading post",
    lambda ids: Restriction(posts=ids),
    attrgetter("rules.posts"),
    _post_usage,
)
_CITIES = Component(
    "city_tiles",
    "city",
    lambda ids: Restriction(cities=ids),
    attrgetter("cities"),
    functools.partial(base.tile_usage, "city"),
    points_are_needed=True,
)


def _count(field: str, subject: str) -> dict[str, Metric]:
    return {field: Metric(subject, " a game", functools.partial(base.in_all, field))}


def _outscored(results: Array) -> Array:
    best = np.where(results["win_parts"] > 0, results["points"], 0).max(axis=1)
    is_outscored: Array = results["points"].max(axis=1) > best
    return is_outscored


def seat_fields(rules: Rules) -> list[str]:
    """Those of a Result that these rules add."""
    variant = variant_of(rules)
    verbs = {phrase.verb for power in powers_of(rules) for phrase in phrases_of(power)}
    return [
        *("posts",) * bool(variant.trading_posts),
        *("orient_cards", "free_cards", "discards") * bool(variant.orient),
        *("free_cards",) * ("free" in verbs and not variant.orient),
        *("extra_turns",) * ("extra turn" in verbs),
        *("steals",) * ("steal" in verbs),
        *("conquests", "removals") * bool(variant.strongholds),
        *("tags", "avengers", "time_token") * variant.marvel,
    ]


def _all_points(rules: Rules, players: int) -> int:
    posts = len(rules.posts) * max(5, len(rules.posts))
    tile = rules.avengers_points * variant_of(rules).marvel
    orient = sum(card.points for card in rules.orient_cards)
    cards = len(rules.cards) + len(rules.orient_cards)
    scores = [
        one for power in powers_of(rules) for one in phrases_of(power) if one.verb == "points"
    ]
    powers = sum(max(0, one.amount) * (cards if one.subject else 1) for one in scores)
    return base.all_points(rules, players) + posts + tile + orient + powers


def _metrics(rules: Rules) -> dict[str, Metric]:
    variant, metrics = variant_of(rules), dict(base.MEASURES.metrics)
    metrics["margin"] = metrics["margin"]._replace(most=_all_points)
    if variant.cities or variant.marvel:
        metrics["outscored_wins"] = Metric("the rate of wins with fewer points", SHARE, _outscored)
    if variant.trading_posts:
        metrics |= _count("posts", "posts gained")
    if variant.orient:
        metrics |= _count("orient_cards", "Orient cards acquired")
    if variant.strongholds:
        metrics |= _count("conquests", "conquests")
    return metrics


def _restrictions(rules: Rules) -> dict[str, Restriction]:
    bans = dict(base.MEASURES.restrictions)
    if rules.posts:
        bans["no trading posts"] = Restriction(posts=[post.id for post in rules.posts])
        bans |= {f"no post {post.id}": Restriction(posts=post.id) for post in rules.posts}
    if rules.orient_cards:
        kinds = sorted({card.kind for card in rules.orient_cards}, key=ORIENT_KINDS.index)
        bans["no Orient cards"] = Restriction(orient_kinds=kinds)
        bans |= {
            f"no Orient {kind.replace('_', ' ')} cards": Restriction(orient_kinds=kind)
            for kind in kinds
        }
    if variant_of(rules).strongholds:
        bans["no conquests"] = Restriction(no_conquest=True)
    return bans


@functools.lru_cache(maxsize=64)
def measures_for(rules: Rules) -> Measures:
    variant, added = variant_of(rules), seat_fields(rules)
    has_other_cards = "free_cards" in added or any(one.cards for one in rules.handicaps)
    of_base = base.measures_with(has_other_cards=has_other_cards)
    nobles = base.NOBLES._replace(noun="location") if variant.marvel else base.NOBLES
    components = [_CARDS, _CITIES if variant.cities else nobles]
    components += [_ORIENT_CARDS] * bool(variant.orient) + [_POSTS] * bool(variant.trading_posts)
    if rules._has_powers:
        components = [
            one._replace(usage=_card_usage_with_powers) if one.usage is _card_usage else one
            for one in components
        ]
    absent = {"nobles", "has_noble", "no nobles"} if variant.cities else set()

    def present(items: dict[str, Any]) -> dict[str, Any]:
        return {name: item for name, item in items.items() if name not in absent}

    return of_base._replace(
        metrics=present(_metrics(rules)),
        of_player=[name for name in (*of_base.of_player, *added) if name not in absent],
        of_winner=[name for name in (*of_base.of_winner, *added) if name not in absent],
        traits=present({**of_base.traits, **{name: itemgetter(name) for name in added}}),
        restrictions=present(_restrictions(rules)),
        advice=of_base.advice if variant.game == "base" else {},
        components=components,
    )


_ACTIONS = (*TABLES.categories["action"], "reserve_orient")
_BONUSES = (*COLOURS, "none")
_CARD_KINDS = ("plain", *ORIENT_KINDS)
_STRONGHOLD_STEPS = ("none", "place", "move", "remove")
_FLAGS = ("avengers", "time_token")


_TURNS = Rows(core.turn_rows, "expansions", bindings.TURN_PROBE, KINDS)
_PURCHASES = Rows(core.purchase_rows, "expansions", bindings.PURCHASE_PROBE, KINDS)


def _turns(adapter: Any, log: Array, games: Array) -> dict[str, Array]:
    kinds = adapter.cards, adapter.nobles, adapter.cities, adapter.rules.posts
    cards, *tiles = ([item.id for item in items] for items in kinds)
    return _TURNS(log, games, cards, map(deck_of, adapter.cards), *tiles)


def _purchases(adapter: Any, log: Array, games: Array) -> dict[str, Array]:
    """Free cards are among them. A copy card has the colour that it was paired with."""
    facts = [
        (
            *(card.id, card.tier, _BONUSES.index(colour_of(card) or "none"), card.points),
            *(_CARD_KINDS.index(getattr(card, "kind", "plain")), getattr(card, "tags", 0)),
        )
        for card in adapter.cards
    ]
    return _PURCHASES(log, games, *zip(*facts, strict=True))


def _logged(name: str, build: Any, added: Mapping[str, Column], absent: set[str]) -> LoggedTable:
    of_base = TABLES.logged[name].columns
    columns = {
        column: kind for column, kind in {**of_base, **added}.items() if column not in absent
    }

    def chosen(adapter: Any, log: Array, games: Array) -> dict[str, Array]:
        built = build(adapter, log, games)
        return {column: built[column] for column in columns}

    return LoggedTable(columns, chosen)


@functools.lru_cache(maxsize=64)
def tables_for(rules: Rules) -> TableSpec:
    variant = variant_of(rules)
    seats = {name: Column.FLAG if name in _FLAGS else Column.WHOLE for name in seat_fields(rules)}
    turns: dict[str, Column] = {}
    purchases: dict[str, Column] = {}
    absent = {"noble", "nobles"} if variant.cities else set()
    categories = dict(TABLES.categories)
    if variant.cities or variant.marvel:
        seats["qualified"] = Column.FLAG
    if variant.cities:
        turns["city"] = Column.OPTIONAL
    if variant.trading_posts:
        turns["post"] = Column.OPTIONAL
    if variant.orient:
        turns |= dict.fromkeys(("free_cards", "discards"), Column.WHOLE)
        purchases |= {"kind": Column.NAME, "free": Column.FLAG, "gold_cards": Column.WHOLE}
        categories |= {"action": _ACTIONS, "bonus": _BONUSES, "kind": _CARD_KINDS}
    if rules._has_powers:
        turns["free_cards"], purchases["free"] = Column.WHOLE, Column.FLAG
        categories["bonus"] = _BONUSES
    if variant.strongholds:
        turns |= {"stronghold": Column.NAME, "conquered": Column.OPTIONAL}
        purchases["conquest"] = Column.FLAG
        categories["stronghold"] = _STRONGHOLD_STEPS
    if variant.marvel:
        purchases["tags"] = Column.WHOLE
    return TableSpec(
        of_game=TABLES.of_game,
        of_seat={name: kind for name, kind in TABLES.of_seat.items() if name not in absent} | seats,
        logged={
            "turns": _logged("turns", _turns, turns, absent),
            "purchases": _logged("purchases", _purchases, purchases, absent),
        },
        categories=categories,
    )
