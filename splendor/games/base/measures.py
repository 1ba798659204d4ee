"""What studies measure and try in the base game, and its columns in a run's tables."""

import functools
import math
from collections.abc import Sequence
from operator import attrgetter, itemgetter

import numpy as np

from splendor import _core as core
from splendor.decks.gems import COLOURS, KINDS, Gems
from splendor.engine.records import Rows, names_of
from splendor.games.base import bindings
from splendor.games.base.bindings import MoveKind
from splendor.games.spec import (
    SHARE,
    Column,
    Component,
    GameAdapter,
    LoggedTable,
    Measures,
    Metric,
    TableSpec,
    Usage,
)
from splendor.rules.fields import as_number
from splendor.rules.rules import Rules
from splendor.rules.seats import Handicap, Restriction
from splendor.util.arrays import Array

_TIERS = ("tier_1", "tier_2", "tier_3")
_RESTRICTIONS = {
    "no reserving": Restriction(no_reserve=True),
    "no blind reserving": Restriction(no_blind_reserve=True),
    "no taking two": Restriction(no_take_two=True),
    "no nobles": Restriction(no_nobles=True),
    **{f"no tier {tier}": Restriction(tiers=tier) for tier in (1, 2, 3)},
    **{f"no {colour} cards": Restriction(colours=colour) for colour in COLOURS},
}


_ADVICE: dict[str, tuple[str, str]] = {
    "build an engine before points": ("heuristic:style=engine", "heuristic:style=rusher"),
    "keep to the colours in demand": ("heuristic:habit=few_colours", "heuristic:habit=any_colour"),
    "race for nobles": ("heuristic:style=nobles", "heuristic:habit=ignores_nobles"),
    "reserve to secure": ("heuristic:habit=reserves_to_secure", "heuristic:habit=never_reserves"),
    "reserve to deny": ("heuristic:habit=reserves_to_deny", "heuristic:habit=never_reserves"),
    "reserve for gold": ("heuristic:habit=reserves_for_gold", "heuristic:habit=never_reserves"),
    "do not clog the hand": ("heuristic", "heuristic:habit=clogs_hand"),
    "take the gems needed": ("heuristic", "heuristic:habit=takes_any_gems"),
    "take two when open": ("heuristic:habit=always_takes_two", "heuristic:habit=never_takes_two"),
    "watch the last round": ("heuristic", "heuristic:habit=ignores_rivals"),
}


def is_opening(events: Array) -> Array:
    opening: Array = events["kind"] == MoveKind.DEALT
    return opening


def of_kind(events: Array, kinds: Sequence[int], field: str) -> Array:
    return np.where(np.isin(events["kind"], kinds), events[field], core.NOTHING)


def revealed_cards(events: Array, field: str = "revealed") -> Array:
    """The expansions' engine has a byte for each of several."""
    cards: Array = np.ascontiguousarray(events[field])
    return cards if cards.itemsize == 1 else cards.view("u1").reshape(-1, cards.itemsize)


def _card_usage(events: Array) -> Usage:
    reserved, bought = (
        of_kind(events, [kind], "card") for kind in (MoveKind.RESERVE, MoveKind.BUY)
    )
    return Usage(revealed_cards(events), reserved, bought)


def tile_usage(field: str, events: Array) -> Usage:
    """Of tiles that are dealt, and later gained, under one field of the events."""
    gained = np.where(is_opening(events), core.NOTHING, events[field])
    return Usage(
        of_kind(events, [MoveKind.DEALT], field), np.full_like(gained, core.NOTHING), gained
    )


CARDS = Component(
    "cards", "card", lambda ids: Restriction(cards=ids), attrgetter("cards"), _card_usage
)
NOBLES = Component(
    "noble_tiles",
    "noble",
    lambda ids: Restriction(nobles=ids),
    attrgetter("nobles"),
    functools.partial(tile_usage, "noble"),
)


def all_points(rules: Rules, players: int) -> int:
    """More than any one player could have."""
    nobles = sum(max(tile.points, rules.noble_points or 0) for tile in rules.noble_tiles)
    head_start = max(handicap.points for handicap in rules.handicaps[:players])
    return int(sum(card.points for card in rules.cards) + nobles + head_start)


def in_all(field: str, results: Array) -> Array:
    """Over the seats of each game."""
    sums: Array = results[field].sum(axis=1, dtype="i8")
    return sums


def _handicap(units: Sequence[int], seat: int) -> Handicap:
    gems, gold, points, ties = units
    tokens = [0] * len(COLOURS)
    for given in range(gems):  # seats start from different colours, to spare the bank's stacks
        tokens[(2 * seat + 3 + given) % len(COLOURS)] += 1
    return Handicap(tokens=Gems._make([*tokens, gold]), points=points, wins_ties=bool(ties))


MEASURES = Measures(
    metrics={
        "margin": Metric(
            "the winning margin", " prestige points", lambda r: r["margin"][:, 0], all_points
        ),
        "shared_wins": Metric("the rate of shared wins", SHARE, lambda r: r["winners"][:, 0] > 1),
        "nobles": Metric(
            "nobles' visits",
            " a game",
            functools.partial(in_all, "nobles"),
            lambda rules, players: as_number(rules, "noble_count", players),
        ),
        "comebacks": Metric("the rate of comebacks", SHARE, lambda r: r["comeback"][:, 0]),
    },
    of_player=("cards", "nobles", "takes", "pair_takes", "reserves", "blind_reserves"),
    of_winner=(*_TIERS, "nobles"),
    actions={
        "buys": ["cards"],
        "takes of different colours": ["takes"],
        "takes of two alike": ["pair_takes"],
        "reservations": ["reserves", "blind_reserves"],
    },
    traits={
        **{name: itemgetter(name) for name in ("points", "cards", *_TIERS, "nobles")},
        "has_noble": lambda results: results["nobles"] > 0,
        "reservations": lambda results: results["reserves"] + results["blind_reserves"],
    },
    card_groups={"bonus": COLOURS, "tier": (1, 2, 3)},
    components=(CARDS, NOBLES),
    is_opening=is_opening,
    restrictions=_RESTRICTIONS,
    advice=_ADVICE,
    handicap_limits=(math.inf, math.inf, math.inf, 1),
    handicap=_handicap,
)


@functools.cache
def measures_with(*, has_other_cards: bool) -> Measures:
    """Where cards also come or go otherwise, those owned are not the purchases."""
    if not has_other_cards:
        return MEASURES
    of_player, actions = (*MEASURES.of_player, *_TIERS), {**MEASURES.actions, "buys": _TIERS}
    return MEASURES._replace(of_player=of_player, actions=actions)


ACTIONS = (*names_of(MoveKind)[: MoveKind.PASS + 1], "take_two", "reserve_deck")


_TURNS = Rows(core.turn_rows, "base", bindings.TURN_PROBE, KINDS)
_PURCHASES = Rows(core.purchase_rows, "base", bindings.PURCHASE_PROBE, KINDS)


def _turns(adapter: GameAdapter, log: Array, games: Array) -> dict[str, Array]:
    return _TURNS(
        log, games, *([one.id for one in items] for items in (adapter.cards, adapter.nobles))
    )


def _purchases(adapter: GameAdapter, log: Array, games: Array) -> dict[str, Array]:
    facts = [(c.id, c.tier, COLOURS.index(str(c.bonus)), c.points) for c in adapter.cards]
    return _PURCHASES(log, games, *zip(*facts, strict=True))


TABLES = TableSpec(
    of_game={"margin": Column.WHOLE, "comeback": Column.FLAG},
    of_seat=dict.fromkeys(("points", "cards", "nobles"), Column.WHOLE),
    logged={
        "turns": LoggedTable(
            {
                **dict.fromkeys(("game", "round", "seat"), Column.WHOLE),
                "action": Column.NAME,
                "card": Column.OPTIONAL,
                **dict.fromkeys((*KINDS, "returned"), Column.WHOLE),
                "noble": Column.OPTIONAL,
                "points": Column.WHOLE,
            },
            _turns,
        ),
        "purchases": LoggedTable(
            {
                **dict.fromkeys(("game", "round", "seat", "card", "tier"), Column.WHOLE),
                "bonus": Column.NAME,
                "points": Column.WHOLE,
                "reserved": Column.FLAG,
                **dict.fromkeys(KINDS, Column.WHOLE),
            },
            _purchases,
        ),
    },
    categories={"action": ACTIONS, "bonus": COLOURS},
)
