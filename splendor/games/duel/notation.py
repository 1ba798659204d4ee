"""The moves of Duel that the base game lacks."""

from collections.abc import Sequence
from typing import Any

from splendor.decks.gems import DuelGems, kind_named, spell
from splendor.errors import InvalidValueError
from splendor.games.base.notation import is_id
from splendor.rules.rules import Rules
from splendor.util import checks

# A letter for the column from the left, and a number for the row from the top.
CELLS = tuple(column + row for row in "12345" for column in "abcde")
PLACES = ("first", "second", "third")
PAID_POWERS = ("buy_royal", "buy_extra_turn", "buy_steal", "look_3_reserve_1")
_OWN_KINDS = {"pearl": "pearl", "pearls": "pearl", "glass": "glass", "glassware": "glass"}

Parsed = tuple[str, dict[str, Any]]


def _tokens(words: Sequence[str]) -> DuelGems:
    kinds = [_OWN_KINDS.get(word) or kind_named(word) for word in words]
    if len(kinds) > 255:
        raise InvalidValueError("it names more tokens than a game has")
    return DuelGems(**{kind: kinds.count(kind) for kind in set(kinds)})


def _paying(text: str, fields: dict[str, Any], paid: Sequence[str]) -> Parsed:
    gems = DuelGems() if paid == ["nothing"] else _tokens(paid)
    return f"{text} with {spell(gems) or 'nothing'}", fields | {"gems": gems}


def _parse_purchase(words: list[str]) -> Parsed | None:
    match words:
        case ["counterfeiter", card, *rest] if is_id(card):
            text = f"buy counterfeiter {int(card)}"
            fields = {"kind": "buy_counterfeiter", "details": (int(card),)}
            if rest[:1] == ["with"] and rest[1:]:
                return _paying(text, fields, rest[1:])
            return None if rest else (text, fields)
        case [card, "with", *paid] if is_id(card) and _OWN_KINDS.keys() & set(paid):
            return _paying(f"buy {int(card)}", {"kind": "buy", "card": int(card)}, paid)
    return None


def forms(rules: Rules) -> dict[str, object]:
    always = (
        *("take a1 b2 c3, by the cells of Duel's board from a1 to e5", "replenish", "pass"),
        *("privilege c3, by a cell from a1 to e5", "reserve 57", "reserve deck 2", "buy 12"),
        *("buy 12 with red red gold", "colour red", "steal pearl", "royal 2"),
        "return gold, one token at a time",
    )
    expansion = (
        *("buy counterfeiter 5", "counterfeiter 9", "counterfeiter deck", "use buy_royal"),
        *("look deck 2", "keep third", "bury first", "decline"),
    )
    return {
        **dict.fromkeys(always, True),
        **dict.fromkeys(expansion, rules.counterfeiter_cards),
        "claim": rules.hoarding_claim,
    }


def parse(words: list[str]) -> Parsed | None:
    """The standard text, and the fields."""
    match words:
        case ["take" | "privilege" as kind, *cells] if cells and set(cells) <= set(CELLS):
            cells.sort(key=CELLS.index)
            return f"{kind} {' '.join(cells)}", {"kind": kind, "details": tuple(cells)}
        case ["buy", *rest]:
            return _parse_purchase(rest)
        case ["steal" | "return" as kind, token] if kind == "steal" or token in _OWN_KINDS:
            return f"{kind} {spell(_tokens([token]))}", {"kind": kind, "gems": _tokens([token])}
        case ["colour" | "color", word]:
            colour = kind_named(word, gold=False)
            return f"colour {colour}", {"kind": "colour", "gems": _tokens([colour])}
        case ["royal", royal] if is_id(royal):
            return f"royal {int(royal)}", {"kind": "royal", "noble": int(royal)}
        case ["counterfeiter", "deck"]:
            return "counterfeiter deck", {"kind": "counterfeiter_deck"}
        case ["counterfeiter", card] if is_id(card):
            return f"counterfeiter {int(card)}", {"kind": "counterfeiter", "details": (int(card),)}
        case ["use", *name] if name:
            power = checks.one_of("ability", "_".join(name), PAID_POWERS)
            return f"use {power}", {"kind": "use", "details": (power,)}
        case ["look", "deck", "1" | "2" | "3" as tier]:
            return f"look deck {tier}", {"kind": "look", "tier": int(tier)}
        case ["keep" | "bury" as kind, place] if place in PLACES:
            return f"{kind} {place}", {"kind": kind, "details": (place,)}
        case ["replenish" | "claim" | "decline" as kind]:
            return kind, {"kind": kind}
    return None
