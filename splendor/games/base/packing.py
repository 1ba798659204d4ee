"""Rules and moves in the engine's terms."""

import functools
from collections.abc import Sequence
from typing import Any

from splendor.decks.components import AnyCard, Location, Noble, colour_of
from splendor.decks.gems import KINDS, pack, spell, unpack
from splendor.games.base import bindings
from splendor.games.base.bindings import TIERS, Ban, MoveKind
from splendor.games.types import Decision, Parse, code_of
from splendor.rules.fields import FIELDS, SCARCE, as_number, widths_of
from splendor.rules.rules import Rules, supply
from splendor.rules.seats import Handicap, Restriction

Texts = dict[int, list[str]]  # by kind of move and index; "" where there is no such move
MoveTable = tuple[tuple[Decision | None, ...], dict[str, int]]  # by code, and the code of each text


def move_texts(card_ids: Sequence[int], noble_ids: Sequence[int]) -> Texts:
    return {
        MoveKind.TAKE: [f"take {spell(unpack(gems))}" for gems in bindings.takes()],
        MoveKind.RESERVE: [f"reserve {card}" for card in card_ids],
        MoveKind.BUY: [f"buy {card}" for card in card_ids],
        MoveKind.PASS: ["pass"],
        MoveKind.RETURN: [f"return {kind}" for kind in KINDS],
        MoveKind.NOBLE: [f"noble {noble}" for noble in noble_ids],
        MoveKind.RESERVE_DECK: [f"reserve deck {tier + 1}" for tier in range(TIERS)],
    }


def table_of(texts: Texts, parse: Parse) -> MoveTable:
    codes = {
        text: code_of(kind, at) for kind in texts for at, text in enumerate(texts[kind]) if text
    }
    moves = {code: parse(text) for text, code in codes.items()}
    return tuple(map(moves.get, range(max(moves) + 1))), codes


@functools.lru_cache(maxsize=32)
def move_table(card_ids: tuple[int, ...], noble_ids: tuple[int, ...], parse: Parse) -> MoveTable:
    return table_of(move_texts(card_ids, noble_ids), parse)


def _seat_fields(
    handicap: Handicap, restriction: Restriction, ids: Sequence[int]
) -> dict[str, Any]:
    return {
        "starting_cards": [ids.index(card) for card in handicap.cards],
        "starting_tokens": pack(handicap.tokens),
        "starting_points": handicap.points,
        "wins_ties": handicap.wins_ties,
        "may_reserve": not restriction.no_reserve,
        "may_reserve_blind": not restriction.no_blind_reserve,
        "may_take_two": not restriction.no_take_two,
    }


def card_bans(card: AnyCard, restrictions: Sequence[Restriction]) -> int:
    bans = 0
    for seat, restriction in enumerate(restrictions):
        named = card.id in restriction.cards
        unbuyable = named or card.tier in restriction.tiers
        unbuyable |= colour_of(card) in restriction.colours
        unbuyable |= getattr(card, "kind", None) in restriction.orient_kinds
        bans |= (unbuyable << Ban.MAY_NOT_BUY | named << Ban.MAY_NOT_RESERVE) << 2 * seat
    return bans


def never_visits(noble: Noble | Location, restriction: Restriction) -> bool:
    return restriction.no_nobles or noble.id in restriction.nobles


def _noble_fields(noble: Noble | Location, restrictions: Sequence[Restriction]) -> dict[str, int]:
    bans = sum(never_visits(noble, one) << seat for seat, one in enumerate(restrictions))
    return {"needs": pack(noble.needs), "points": noble.points, "bans": bans}


def arguments(
    rules: Rules,
    players: int,
    cards: Sequence[tuple[Any, int, int]],
    nobles: Sequence[Noble | Location],
) -> tuple[Any, ...]:
    """For `pack_rules`. Each card comes with its deck and its colour, as the engine counts them."""
    restrictions = [one._lasting for one in rules.restrictions[:players]]
    numbers = (FIELDS.keys() & bindings.OPTIONS) - {"market_widths"}
    options = {name: as_number(rules, name, players) for name in numbers}
    ids = [card.id for card, _, _ in cards]
    return (
        options | {"scarce_takes": rules.short_takes == SCARCE, "market_widths": widths_of(rules)},
        pack(supply(rules, players)),
        [_seat_fields(*own, ids) for own in zip(rules.handicaps, restrictions, strict=False)],
        [
            (deck, pack(card.cost), card.points, colour, card_bans(card, restrictions))
            for card, deck, colour in cards
        ],
        [_noble_fields(noble, restrictions) for noble in nobles],
    )
