"""The moves of the base game."""

import re
from collections.abc import Sequence
from typing import Any

from splendor.decks.gems import Gems, spell, to_gems
from splendor.rules.rules import Rules


def is_id(word: str) -> bool:
    return re.fullmatch("[0-9]{1,9}", word) is not None


def _gems(words: Sequence[str]) -> Gems:
    return to_gems("the count", " ".join(words), 255)


def forms(rules: Rules) -> dict[str, object]:
    return {
        "take white blue red": True,
        "take red red": True,
        "reserve 57": rules.reserve_limit,
        "reserve deck 2": rules.reserve_limit,
        "buy 12": True,
        "buy 12 with red red gold": True,
        "return gold, one token at a time": True,
        "noble 3": rules.noble_tiles,
        "pass": True,
    }


def parse(words: list[str]) -> tuple[str, dict[str, Any]] | None:
    """The standard text, and the fields."""
    match words:
        case ["take", *colours] if colours:
            return f"take {spell(_gems(colours))}", {"kind": "take", "gems": _gems(colours)}
        case ["reserve", "deck", "1" | "2" | "3" as tier]:
            return f"reserve deck {tier}", {"kind": "reserve_deck", "tier": int(tier)}
        case ["reserve" | "buy" as kind, card] if is_id(card):
            return f"{kind} {int(card)}", {"kind": kind, "card": int(card)}
        case ["buy", card, "with", *paid] if is_id(card) and paid:
            gems = Gems() if paid == ["nothing"] else _gems(paid)
            fields = {"kind": "buy", "card": int(card), "gems": gems}
            return f"buy {int(card)} with {spell(gems) or 'nothing'}", fields
        case ["return", colour]:
            return f"return {spell(_gems([colour]))}", {"kind": "return", "gems": _gems([colour])}
        case ["noble", noble] if is_id(noble):
            return f"noble {int(noble)}", {"kind": "noble", "noble": int(noble)}
        case ["pass"]:
            return "pass", {"kind": "pass"}
    return None
