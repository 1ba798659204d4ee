"""Rules and moves in the engine's terms."""

import functools
from collections.abc import Sequence

from splendor._engine.classic.enums import TIERS, Ban, MoveKind
from splendor._native import classic
from splendor.decks._components import Card, Noble
from splendor.decks._gems import COLOURS, KINDS, pack, spell, unpack
from splendor.game._moves import Move
from splendor.rules._fields import as_number
from splendor.rules._rules import Rules, supply
from splendor.rules._seats import Handicap, Restriction


def code_of(kind: int, index: int) -> int:
    return int(kind) << 8 | index


@functools.lru_cache(maxsize=32)
def move_table(
    card_ids: tuple[int, ...], noble_ids: tuple[int, ...]
) -> tuple[tuple[Move | None, ...], dict[str, int]]:
    """The move for each code, and the code for each move's text."""
    texts = {
        MoveKind.TAKE: [f"take {spell(unpack(gems))}" for gems in classic.takes()],
        MoveKind.RESERVE: [f"reserve {card}" for card in card_ids],
        MoveKind.BUY: [f"buy {card}" for card in card_ids],
        MoveKind.PASS: ["pass"],
        MoveKind.RETURN: [f"return {kind}" for kind in KINDS],
        MoveKind.NOBLE: [f"noble {noble}" for noble in noble_ids],
        MoveKind.RESERVE_DECK: [f"reserve deck {tier + 1}" for tier in range(TIERS)],
    }
    codes = {text: code_of(kind, at) for kind in texts for at, text in enumerate(texts[kind])}
    moves = {code: Move(text) for text, code in codes.items()}
    return tuple(map(moves.get, range(max(moves) + 1))), codes


def _seat_fields(handicap: Handicap, restriction: Restriction) -> dict[str, int]:
    return {
        "starting_tokens": pack(handicap.tokens),
        "starting_points": handicap.points,
        "wins_ties": handicap.wins_ties,
        "may_reserve": not restriction.no_reserve,
        "may_reserve_blind": not restriction.no_blind_reserve,
        "may_take_two": not restriction.no_take_two,
    }


def _card_fields(card: Card, restrictions: tuple[Restriction, ...]) -> tuple[int, ...]:
    bans = 0
    for seat, restriction in enumerate(restrictions):
        named = card.id in restriction.cards
        unbuyable = named or card.tier in restriction.tiers or card.bonus in restriction.colours
        bans |= unbuyable << Ban.MAY_NOT_BUY + seat | named << Ban.MAY_NOT_RESERVE + seat
    return card.tier - 1, pack(card.cost), card.points, COLOURS.index(card.bonus), bans


def _noble_fields(noble: Noble, restrictions: tuple[Restriction, ...]) -> dict[str, int]:
    bans = sum(
        (restriction.no_nobles or noble.id in restriction.nobles) << seat
        for seat, restriction in enumerate(restrictions)
    )
    return {"needs": pack(noble.needs), "points": noble.points, "bans": bans}


def packed(
    rules: Rules, players: int, cards: Sequence[Card], nobles: Sequence[Noble]
) -> tuple[bytes, bytes]:
    restrictions = rules.restrictions[:players]
    return classic.pack_rules(
        {name: as_number(rules, name, players) for name in classic.OPTIONS},
        pack(supply(rules, players)),
        list(map(_seat_fields, rules.handicaps, restrictions)),
        [_card_fields(card, restrictions) for card in cards],
        [_noble_fields(noble, restrictions) for noble in nobles],
    )
