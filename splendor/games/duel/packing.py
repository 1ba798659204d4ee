"""Duel's rules and moves in the engine's terms."""

import functools
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor.decks.components import WILD, Counterfeiter, DuelCard, Royal
from splendor.decks.gems import COLOURS, STANDARD, DuelGems, pack
from splendor.errors import InvalidValueError
from splendor.games.duel import bindings
from splendor.games.duel.bindings import Ability, Ban, MoveKind
from splendor.games.duel.notation import CELLS, PAID_POWERS, PLACES
from splendor.games.types import Decision, Parse, code_of, in_theme
from splendor.rules.fields import as_number, widths_of
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules
from splendor.rules.seats import VICTORIES, Restriction

Item = DuelCard | Counterfeiter | Royal

TOKENS = DuelGems._fields
LINES, SPIRAL = bindings.geometry()
BONUSES = (*COLOURS, WILD, None)  # by the engine's number
_MOST_TOKENS = 255


def unpack(word: int) -> DuelGems:
    return DuelGems._make(word.to_bytes(len(TOKENS), "little"))


def deck_of(item: Item) -> int:
    if isinstance(item, DuelCard):
        return item.tier - 1
    return bindings.ROYALS if isinstance(item, Royal) else bindings.COUNTERFEITERS


def items_of(rules: Rules) -> list[Item]:
    """All the cards of a game, by the engine's index."""
    counterfeiters = [
        card
        for card in rules.counterfeiter_cards
        if rules.all_counterfeiters or card.ability != "buy_steal"
    ]
    items: list[Item] = [*rules.cards, *counterfeiters, *rules.royals]
    if len(items) > core.MAX_CARDS:
        raise InvalidValueError(
            f"Duel takes at most {core.MAX_CARDS} cards, royals and counterfeiters in all, "
            f"not {len(items)}"
        )
    return sorted(items, key=lambda item: (deck_of(item), item.id))


def supply(rules: Rules) -> DuelGems:
    glass = rules.glass if variant_of(rules).counterfeiters else 0
    gems = [as_number(rules, "gems", bindings.SEATS)] * len(COLOURS)
    tokens = DuelGems._make([*gems, rules.pearls, glass, as_number(rules, "gold", bindings.SEATS)])
    if sum(tokens) > _MOST_TOKENS:
        raise InvalidValueError(f"Duel takes at most {_MOST_TOKENS} tokens, not {sum(tokens)}")
    return tokens


def starting_tokens(rules: Rules, seat: int) -> DuelGems:
    handicap = rules.handicaps[seat]
    return DuelGems(**handicap.tokens._asdict(), pearl=handicap.pearls)


def starting_bag(rules: Rules) -> DuelGems:
    """Before the board is filled."""
    left = []
    for kind, stock, *taken in zip(
        TOKENS, supply(rules), starting_tokens(rules, 0), starting_tokens(rules, 1), strict=True
    ):
        if sum(taken) > stock:
            raise InvalidValueError(
                f"the handicaps take {sum(taken)} {kind} tokens, but the game has {stock}"
            )
        left.append(stock - sum(taken))
    return DuelGems._make(left)


@functools.lru_cache(maxsize=32)
def move_table(
    names: tuple[tuple[int, int], ...], parse: Parse
) -> tuple[tuple[Decision | None, ...], dict[str, int]]:
    """The move for each code, and the code for each move's text. `names` are decks and ids."""
    lists = {
        MoveKind.TAKE: [f"take {' '.join(CELLS[cell] for cell in line)}" for line in LINES],
        MoveKind.RESERVE_DECK: [f"reserve deck {tier + 1}" for tier in range(bindings.TIERS)],
        MoveKind.SPEND_PRIVILEGE: [f"privilege {cell}" for cell in CELLS],
        MoveKind.RETURN: [f"return {kind}" for kind in TOKENS],
        MoveKind.CHOOSE_COLOUR: [f"colour {colour}" for colour in COLOURS],
        MoveKind.STEAL_TOKEN: [f"steal {kind}" for kind in TOKENS],
        MoveKind.COUNTERFEITER_DECK: ["counterfeiter deck"],
        MoveKind.LOOK: [f"look deck {tier + 1}" for tier in range(bindings.TIERS)],
        MoveKind.KEEP: [f"keep {place}" for place in PLACES],
        MoveKind.BURY: [f"bury {place}" for place in PLACES],
        **{MoveKind[word.upper()]: [word] for word in ("pass", "claim", "replenish", "decline")},
    }
    codes = {text: code_of(kind, at) for kind in lists for at, text in enumerate(lists[kind])}
    codes |= {f"use {name}": code_of(MoveKind.USE, Ability[name.upper()]) for name in PAID_POWERS}
    verbs = [{"reserve": MoveKind.RESERVE, "buy": MoveKind.BUY}] * bindings.TIERS
    verbs.append({"buy counterfeiter": MoveKind.BUY, "counterfeiter": MoveKind.COUNTERFEITER})
    verbs.append({"royal": MoveKind.ROYAL})
    for at, (deck, number) in enumerate(names):
        codes |= {f"{verb} {number}": code_of(kind, at) for verb, kind in verbs[deck].items()}
    moves = {code: in_theme(parse, text, STANDARD) for text, code in codes.items()}
    return tuple(map(moves.get, range(max(moves) + 1))), codes


def _seat_fields(rules: Rules, seat: int) -> dict[str, Any]:
    handicap, restriction = rules.handicaps[seat], rules.restrictions[seat]._lasting
    points = as_number(rules, "target_points", bindings.SEATS)
    targets = points, rules.target_crowns, rules.target_colour_points
    return {
        "starting_tokens": pack(starting_tokens(rules, seat)),
        "starting_points": handicap.points,
        "starting_crowns": handicap.crowns,
        "starting_privileges": handicap.privileges + seat * rules.second_player_privileges,
        "targets": [
            bindings.OUT_OF_REACH if victory in restriction.victories else target
            for victory, target in zip(VICTORIES, targets, strict=True)
        ],
        "wins_ties": handicap.wins_ties,
        "may_reserve": not restriction.no_reserve,
        "may_reserve_blind": not restriction.no_blind_reserve,
        "may_spend_privileges": not restriction.no_privileges,
        "may_gain_blind": not restriction.counterfeiters,
    }


def bans_of(item: Item, restriction: Restriction) -> int:
    if not isinstance(item, DuelCard):
        named = restriction.royals if isinstance(item, Royal) else restriction.counterfeiters
        return (item.id in named) << Ban.MAY_NOT_GAIN
    is_named = item.id in restriction.cards
    is_barred = is_named or item.tier in restriction.tiers or item.bonus in restriction.colours
    return is_barred << Ban.MAY_NOT_GAIN | is_named << Ban.MAY_NOT_RESERVE


def _card_fields(item: Item, restrictions: Sequence[Restriction]) -> dict[str, int]:
    bonus = getattr(item, "bonus", None)
    return {
        "cost": pack(getattr(item, "cost", DuelGems())),
        "deck": deck_of(item),
        "colour": BONUSES.index(bonus),
        "bonuses": getattr(item, "bonus_count", 0) if bonus else 0,
        "points": getattr(item, "points", 0),
        "crowns": getattr(item, "crowns", 0),
        "ability": Ability[(item.ability or "no_ability").upper()],
        "bans": bans_of(item, restrictions[0]) | bans_of(item, restrictions[1]) << 1,
    }


def packed(rules: Rules, items: Sequence[Item]) -> tuple[bytes, bytes]:
    starting_bag(rules)
    seats = [_seat_fields(rules, seat) for seat in range(bindings.SEATS)]
    if (held := sum(seat["starting_privileges"] for seat in seats)) > rules.privileges:
        raise InvalidValueError(
            f"the players would start with {held} privileges, but the game has {rules.privileges}"
        )
    lasting = [one._lasting for one in rules.restrictions]
    row = bindings.COUNTERFEITER_WIDTH if variant_of(rules).counterfeiters else 0
    return bindings.pack_rules(
        {name: as_number(rules, name, bindings.SEATS) for name in bindings.OPTIONS},
        pack(supply(rules)),
        [*widths_of(rules), row, bindings.ROYAL_WIDTH],
        seats,
        [_card_fields(item, lasting) for item in items],
    )
