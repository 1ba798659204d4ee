"""Duel's actions and observations. Its observation.pxd writes the latter."""

from typing import Any

from splendor.decks.components import (
    CARD_ABILITIES,
    COUNTERFEITER_ABILITIES,
    ROYAL_ABILITIES,
    WILD,
    DuelCard,
    Royal,
)
from splendor.decks.gems import COLOURS
from splendor.engine.records import names_of
from splendor.games.duel.adapter import PHASES
from splendor.games.duel.bindings import (
    COUNTERFEITER_WIDTH,
    ROYAL_WIDTH,
    SEATS,
    TIERS,
    Ability,
    MoveKind,
)
from splendor.games.duel.notation import CELLS, PAID_POWERS, PLACES
from splendor.games.duel.packing import LINES, TOKENS
from splendor.games.scheme import named, numbered, one_hot, places, repeated, table_of
from splendor.games.spec import Scheme
from splendor.rules.fields import widths_of
from splendor.rules.presets import variant_of
from splendor.rules.seats import VICTORIES

_TIERS = range(1, TIERS + 1)
_BONUSES = (*COLOURS, WILD)
_JEWEL = [
    *("tier", "points", "crowns", "bonus_count"),
    *named("bonus", _BONUSES),
    *named("cost", TOKENS),
    *named("ability", CARD_ABILITIES),
]
_COUNTERFEITER = [
    "present",
    "crowns",
    *named("cost", TOKENS),
    *named("ability", COUNTERFEITER_ABILITIES),
]
_ROYAL = ["present", "points", *named("ability", ROYAL_ABILITIES)]
_PRICE = [*named("lacking", TOKENS[:-1]), "short"]
_PLAYER = [
    *named("tokens", TOKENS),
    *named("bonuses", COLOURS),
    *named("colour_points", COLOURS),
    *named("targets", VICTORIES),
    *("points", "crowns", "privileges", "royals", "hoarding"),
]
_TURN = [
    "acted",
    "replenished",
    "spent_privilege",
    "extra_turn",
    *named("blind", _TIERS),
    "takes_left",
]


def _face_of(item: Any) -> list[int]:
    if isinstance(item, Royal):
        return [1, item.points, *one_hot(item.ability, ROYAL_ABILITIES)]
    if not isinstance(item, DuelCard):
        return [1, item.crowns, *item.cost, *one_hot(item.ability, COUNTERFEITER_ABILITIES)]
    gives = [
        item.points,
        item.crowns,
        item.bonus_count if item.bonus else 0,
        *one_hot(item.bonus, _BONUSES),
    ]
    return [item.tier, *gives, *item.cost, *one_hot(item.ability, CARD_ABILITIES)]


def _actions(market: list[str], counterfeiters: range, slots: range) -> dict[int, list[str]]:
    row = named("buy counterfeiters", counterfeiters)
    actions: dict[int, list[str]] = {
        MoveKind.TAKE: [f"take {' '.join(CELLS[cell] for cell in line)}" for line in LINES],
        MoveKind.RESERVE: named("reserve market", market),
        MoveKind.RESERVE_DECK: named("reserve decks", _TIERS),
        MoveKind.BUY: [*named("buy market", market), *row, *named("buy hands.0", slots)],
        MoveKind.SPEND_PRIVILEGE: [f"privilege {cell}" for cell in CELLS],
        MoveKind.RETURN: [f"return {kind}" for kind in TOKENS],
        MoveKind.CHOOSE_COLOUR: [f"colour {colour}" for colour in COLOURS],
        MoveKind.STEAL_TOKEN: [f"steal {kind}" for kind in TOKENS[:-1]],
        MoveKind.ROYAL: named("choose royals", range(ROYAL_WIDTH)),
        **{MoveKind[word.upper()]: [word] for word in ("replenish", "pass", "claim", "decline")},
    }
    if not counterfeiters:
        return actions
    return actions | {
        MoveKind.COUNTERFEITER: [""] * len(market) + named("choose counterfeiters", counterfeiters),
        MoveKind.COUNTERFEITER_DECK: ["counterfeiter deck"],
        MoveKind.USE: [f"use {name}" * (name in PAID_POWERS) for name in names_of(Ability)],
        MoveKind.LOOK: named("look decks", _TIERS),
        MoveKind.KEEP: [f"keep {place}" for place in PLACES],
        MoveKind.BURY: [f"bury {place}" for place in PLACES],
    }


def scheme(adapter: Any) -> Scheme:
    rules, seats = adapter.rules, range(SEATS)
    market = places(widths_of(rules))
    counterfeiters = range(COUNTERFEITER_WIDTH * variant_of(rules).counterfeiters)
    can_grow = any(item.ability == "reserve_5_and_2" for item in adapter.items)
    slots = range(rules.reserve_limit + 2 * can_grow)
    features = [
        *named("phase", list(PHASES.values())[:-1]),
        *named("seat", seats),
        *("to_move", "round"),
        *named("turn", _TURN),
        *repeated("board", CELLS, TOKENS),
        *named("bag", TOKENS),
        *named("decks", (*_TIERS, "counterfeiters", "royals")),
        *repeated("market", market, _JEWEL + _PRICE),
        *named("acquired", _JEWEL),
        *repeated("royals", range(ROYAL_WIDTH), _ROYAL),
        *repeated("players", seats, _PLAYER),
        *repeated(
            "hands", [f"{seat}.{at}" for seat in seats for at in slots], [*_JEWEL, *_PRICE, "blind"]
        ),
    ]
    if counterfeiters:
        features += repeated("counterfeiters", counterfeiters, _COUNTERFEITER + _PRICE)
        features += repeated("powers", seats, names_of(Ability)[Ability.CUT_WHITE :])
        features += repeated("looking_at", PLACES, _JEWEL + _PRICE)
    actions = numbered(_actions(market, counterfeiters, slots))
    return Scheme(actions, features, table_of(map(_face_of, adapter.items)))
