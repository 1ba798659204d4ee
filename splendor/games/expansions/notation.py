"""The moves of the expansions and Marvel that the base game lacks."""

from typing import Any

from splendor.decks.gems import KINDS, spell, to_gems
from splendor.games.base.notation import is_id

FORMS = {
    "reserve": "'reserve orient 2' or 'reserve noble 3', with Orient",
    "keep": "'keep first' or 'keep second'",
    "discard": "'discard 35'",
    "copy": "'copy red', or 'copy red red' for a double card",
    "free": "'free 51'",
    "gem": "'gem red'",
    "place": "'place 65'",
    "lift": "'lift 65'",
    "remove": "'remove 65'",
    "decline": "'decline'",
    "post": "'post 2'",
    "city": "'city 9'",
}


def parse(words: list[str]) -> tuple[str, dict[str, Any]] | None:
    """The standard text, and the fields."""
    match words:
        case ["reserve", "orient", "1" | "2" | "3" as tier]:
            return f"reserve orient {tier}", {"kind": "reserve_orient", "tier": int(tier)}
        case ["reserve", "noble", noble] if is_id(noble):
            return f"reserve noble {int(noble)}", {"kind": "reserve_noble", "noble": int(noble)}
        case ["keep", "first" | "second" as which]:
            return f"keep {which}", {"kind": "keep", "details": (which,)}
        case ["discard" | "free" | "place" | "lift" | "remove" as kind, card] if is_id(card):
            return f"{kind} {int(card)}", {"kind": kind, "card": int(card)}
        case ["copy" | "gem" as kind, *colours] if colours and set(colours) <= set(KINDS):
            gems = to_gems("the count", " ".join(colours), 255)
            return f"{kind} {spell(gems)}", {"kind": kind, "gems": gems}
        case ["post" | "city" as kind, tile] if is_id(tile):
            return f"{kind} {int(tile)}", {"kind": kind, "details": (int(tile),)}
        case ["decline"]:
            return "decline", {"kind": "decline"}
    return None
