"""The moves of the expansions and Marvel that the base game lacks."""

from typing import Any

from splendor.decks.gems import KINDS, spell, to_gems
from splendor.games.base import notation as base
from splendor.games.base.notation import is_id
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules


def forms(rules: Rules) -> dict[str, object]:
    kinds = {card.kind for card in rules.orient_cards}
    powers = {post.power for post in rules.posts}
    variant = variant_of(rules)
    return base.forms(rules) | {
        "reserve orient 2": kinds and rules.reserve_limit,
        "reserve noble 3": "reserve_noble" in kinds,
        "discard 35": "sacrifice" in kinds,
        "copy red": kinds & {"copy", "copy_free"},
        "copy red red, for a double card": "double" in kinds and rules.copy_of_double == 2,
        "free 51": kinds & {"free", "copy_free"},
        "keep first": "draw_two_keep_one" in powers,
        "keep second": "draw_two_keep_one" in powers,
        "gem red": powers & {"gem_after_purchase", "third_gem_after_pair"},
        "post 2": variant.trading_posts == 1,  # in 2017 all that are met come at once
        "city 9": rules.city_tiles,
        **dict.fromkeys(("place 65", "lift 65", "remove 65", "decline"), variant.strongholds),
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
