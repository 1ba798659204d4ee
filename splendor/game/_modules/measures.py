"""What studies measure and try in the expansions and Marvel: the base game's, and each module's."""

import functools
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from splendor import _core as core
from splendor._core import MAX_POSTS
from splendor._util.arrays import Array
from splendor.decks.components import ORIENT_KINDS
from splendor.game._classic import measures as base
from splendor.game._spec import SHARE, Component, Measures, Metric, Usage
from splendor.games.base.bindings import MoveKind
from splendor.games.expansions.bindings import StepKind
from splendor.rules._presets import variant_of
from splendor.rules._rules import Rules
from splendor.rules._seats import Restriction


def reserved_cards(events: Array) -> Array:
    """Of two cards that were looked at, only the one that was kept."""
    cards = base.of_kind(events, [MoveKind.RESERVE, StepKind.KEEP], "card")
    is_look = (events["kind"] == MoveKind.RESERVE) & (events["other"] != core.NOTHING)
    return np.where(is_look, core.NOTHING, cards)


def _card_usage(events: Array) -> Usage:
    seen = np.ascontiguousarray(events["revealed"]).view("u1").reshape(-1, 8)
    gained = base.of_kind(events, [MoveKind.BUY, StepKind.FREE], "card")
    return Usage(seen, reserved_cards(events), gained)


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
    best = np.where(results["twelfths"] > 0, results["points"], 0).max(axis=1)
    is_outscored: Array = results["points"].max(axis=1) > best
    return is_outscored


def seat_fields(rules: Rules) -> list[str]:
    """Those of a Result that these rules add."""
    variant = variant_of(rules)
    return [
        *("posts",) * bool(variant.trading_posts),
        *("orient_cards", "free_cards", "discards") * bool(variant.orient),
        *("conquests", "removals") * bool(variant.strongholds),
        *("tags", "avengers", "time_token") * variant.marvel,
    ]


def _all_points(rules: Rules, players: int) -> int:
    posts = len(rules.posts) * max(5, len(rules.posts))
    tile = rules.avengers_points * variant_of(rules).marvel
    orient = sum(card.points for card in rules.orient_cards)
    return base.all_points(rules, players) + posts + tile + orient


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
    variant, usual, added = variant_of(rules), base.MEASURES, seat_fields(rules)
    nobles = base.NOBLES._replace(noun="location") if variant.marvel else base.NOBLES
    components = [_CARDS, _CITIES if variant.cities else nobles]
    components += [_ORIENT_CARDS] * bool(variant.orient) + [_POSTS] * bool(variant.trading_posts)
    absent = {"nobles", "has_noble", "no nobles"} if variant.cities else set()
    tiers = [f"tier_{tier}" for tier in (1, 2, 3)]

    def present(items: dict[str, Any]) -> dict[str, Any]:
        return {name: item for name, item in items.items() if name not in absent}

    # Free cards and discards make the cards owned differ from the purchases.
    own = [*usual.of_player, *tiers * bool(variant.orient), *added]
    return usual._replace(
        metrics=present(_metrics(rules)),
        of_player=[name for name in own if name not in absent],
        of_winner=[name for name in (*usual.of_winner, *added) if name not in absent],
        actions={**usual.actions, "buys": tiers if variant.orient else ["cards"]},
        traits=present({**usual.traits, **{name: itemgetter(name) for name in added}}),
        restrictions=present(_restrictions(rules)),
        advice={},
        components=components,
    )
