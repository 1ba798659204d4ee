"""What studies measure and try in Duel, and its columns in a run's tables."""

import functools
import math
from collections.abc import Sequence
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from splendor import _core as core
from splendor.decks.components import WILD, Counterfeiter, DuelCard, Royal
from splendor.decks.gems import COLOURS, Gems
from splendor.engine.records import Rows
from splendor.games.duel import bindings
from splendor.games.duel.adapter import WAYS_TO_WIN, DuelAdapter
from splendor.games.duel.bindings import MoveKind
from splendor.games.duel.packing import BONUSES, TOKENS
from splendor.games.spec import (
    ABSENT,
    SHARE,
    Column,
    Component,
    LoggedTable,
    Measures,
    Metric,
    TableSpec,
    Usage,
)
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules
from splendor.rules.seats import VICTORIES, Handicap, Restriction
from splendor.util.arrays import Array

_TIER_FIELDS = ("tier_1", "tier_2", "tier_3")
_GAINS = (MoveKind.BUY, MoveKind.ROYAL, MoveKind.COUNTERFEITER, MoveKind.COUNTERFEITER_DECK)


def _usage(events: Array) -> Usage:
    """Of cards of all decks, which share the engine's indexes."""
    drawn = np.stack([events["drawn_1"], events["drawn_2"], events["drawn_3"]], axis=1)
    is_unseen = np.arange(3) < events["unseen"][:, None]
    reserved = np.where(is_unseen & (events["kind"] != MoveKind.LOOK)[:, None], drawn, core.NOTHING)
    is_picked = np.isin(events["kind"], (MoveKind.RESERVE, MoveKind.KEEP))
    reserved[is_picked, -1] = events["card"][is_picked]
    return Usage(
        np.where(is_unseen, core.NOTHING, drawn),
        reserved,
        np.where(np.isin(events["kind"], _GAINS), events["card"], core.NOTHING),
    )


def _component(field: str, noun: str, restriction: str) -> Component:
    def ban(ids: Any) -> Restriction:
        return Restriction(**{restriction: ids})

    return Component(field, noun, ban, attrgetter("items"), _usage)


def _handicap(units: Sequence[int], seat: int) -> Handicap:
    gems, privileges, points, crowns = units
    tokens = [len(range((colour - 2 * seat) % 5, gems, 5)) for colour in range(len(COLOURS))]
    return Handicap(tokens=Gems(*tokens), privileges=privileges, points=points, crowns=crowns)


def _share(subject: str, field: str) -> Metric:
    return Metric(subject, SHARE, lambda results: results[field][:, 0])


def _total(subject: str, field: str) -> Metric:
    return Metric(subject, " a game", lambda results: results[field].sum(axis=1, dtype="i8"))


def _restrictions(rules: Rules, tiles: Sequence[Component]) -> dict[str, Restriction]:
    return {
        "no reserving": Restriction(no_reserve=True),
        "no blind reserving": Restriction(no_blind_reserve=True),
        "no privileges": Restriction(no_privileges=True),
        **{
            f"no {kind.noun}s": kind.ban([item.id for item in getattr(rules, kind.field)])
            for kind in tiles
        },
        **{f"no win by {way}": Restriction(victories=way) for way in VICTORIES},
        **{f"no tier {tier}": Restriction(tiers=tier) for tier in (1, 2, 3)},
        **{f"no {colour} cards": Restriction(colours=colour) for colour in COLOURS},
    }


def measures(rules: Rules) -> Measures:
    expansion = ("counterfeiters",) if variant_of(rules).counterfeiters else ()
    holdings = ("crowns", "royals", *expansion)
    components = [
        _component("cards", "card", "cards"),
        _component("royals", "royal", "royals"),
        _component("counterfeiter_cards", "counterfeiter", "counterfeiters"),
    ]
    components = [kind for kind in components if getattr(rules, kind.field)]
    return Measures(
        metrics={
            "margin": Metric("the winning margin", " prestige points", lambda r: r["margin"][:, 0]),
            "point_wins": _share("the rate of wins by points", "by_points"),
            "crown_wins": _share("the rate of wins by crowns", "by_crowns"),
            "colour_wins": _share("the rate of wins by one colour", "by_colour"),
            "royals": _total("the number of royals taken", "royals"),
            **{name: _total(f"the number of {name} gained", name) for name in expansion},
            "comebacks": _share("the rate of comebacks", "comeback"),
        },
        of_player=(
            *("cards", *holdings, "takes", "reserves", "blind_reserves"),
            *("privileges", "replenishments", "extra_turns"),
        ),
        of_winner=(*_TIER_FIELDS, *holdings, "by_points", "by_crowns", "by_colour"),
        actions={
            "buys": ["cards", *expansion],
            "takes": ["takes"],
            "reservations": ["reserves", "blind_reserves"],
        },
        traits={
            **{name: itemgetter(name) for name in ("points", "cards", *_TIER_FIELDS, *holdings)},
            "reservations": lambda results: results["reserves"] + results["blind_reserves"],
            **{name: itemgetter(name) for name in ("privileges", "replenishments", "extra_turns")},
        },
        card_groups={"bonus": (*COLOURS, WILD), "tier": (1, 2, 3)},
        restrictions=_restrictions(rules, components[1:]),
        advice={},
        handicap_limits=(math.inf, rules.privileges - rules.second_player_privileges, math.inf, 2),
        handicap=_handicap,
        components=components,
        is_opening=lambda events: events["kind"] == MoveKind.DEALT,
    )


# The main actions by their MoveKind, and one more.
ACTIONS = ("take", "reserve", "reserve_deck", "buy", "pass", "claim", "buy_counterfeiter")


_TURNS = Rows(core.turn_rows, "duel", bindings.TURN_PROBE, TOKENS)
_PURCHASES = Rows(core.purchase_rows, "duel", bindings.PURCHASE_PROBE, TOKENS)


def _turns(adapter: DuelAdapter, log: Array, games: Array) -> dict[str, Array]:
    ids = (
        [item.id if isinstance(item, kind) else ABSENT for item in adapter.items]
        for kind in (DuelCard, Counterfeiter, Royal)
    )
    return _TURNS(log, games, *ids)


def _purchases(adapter: DuelAdapter, log: Array, games: Array) -> dict[str, Array]:
    cards: Sequence[Any] = adapter.cards
    facts = [(c.id, c.tier, BONUSES.index(c.bonus), c.points, c.crowns) for c in cards]
    return _PURCHASES(log, games, *zip(*facts, strict=True))


@functools.cache
def tables(has_counterfeiters: bool) -> TableSpec:
    def columns(kind: Column, *names: str) -> dict[str, Column]:
        unused = () if has_counterfeiters else ("glass", "counterfeiter", "counterfeiters")
        return {name: kind for name in names if name not in unused}

    whole = functools.partial(columns, Column.WHOLE)
    return TableSpec(
        of_game=whole("margin")
        | columns(Column.FLAG, "comeback")
        | columns(Column.NAME, "victory")
        | columns(Column.FLAG, "by_points", "by_crowns", "by_colour"),
        of_seat=whole("points", "crowns", "colour_points", "cards", "royals", "counterfeiters")
        | whole("turns"),
        logged={
            "turns": LoggedTable(
                whole("game", "round", "seat")
                | columns(Column.FLAG, "extra_turn")
                | whole("privileges")
                | columns(Column.FLAG, "replenished")
                | columns(Column.NAME, "action")
                | columns(Column.OPTIONAL, "card", "counterfeiter")
                | whole(*TOKENS, "returned")
                | columns(Column.OPTIONAL, "royal")
                | whole("points", "crowns"),
                _turns,
            ),
            "purchases": LoggedTable(
                whole("game", "round", "seat", "card", "tier")
                | columns(Column.NAME, "bonus")
                | whole("points", "crowns")
                | columns(Column.FLAG, "reserved")
                | whole(*TOKENS),
                _purchases,
            ),
        },
        categories={
            "victory": ("none", *WAYS_TO_WIN),
            "action": ACTIONS if has_counterfeiters else ACTIONS[:-1],
            "bonus": tuple(bonus or "none" for bonus in BONUSES),
        },
        tokens=[kind * bool(whole(kind)) for kind in TOKENS],
        of_state=("crowns", "privileges"),
    )
