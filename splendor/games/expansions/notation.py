"""The moves of the expansions and Marvel that the base game lacks."""

from typing import Any

from splendor.decks.gems import KINDS, spell, to_gems
from splendor.decks.powers import BONUSES, phrases_of
from splendor.games.base import notation as base
from splendor.games.base.notation import is_id
from splendor.rules.fields import powers_of
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules
from splendor.util.words import ORDINALS


def forms(rules: Rules) -> dict[str, object]:
    kinds = {card.kind for card in rules.orient_cards}
    powers = {post.power for post in rules.posts}
    variant = variant_of(rules)
    phrases = [phrase for power in powers_of(rules) for phrase in phrases_of(power)]
    verbs = {phrase.subject if phrase.subject == "gem" else phrase.verb for phrase in phrases}
    may_hold = rules.reserve_limit or "reserve limit" in verbs
    return base.forms(rules) | {
        **dict.fromkeys(("reserve 57", "reserve deck 2"), may_hold),
        "reserve orient 2": kinds and may_hold,
        "reserve noble 3": "reserve_noble" in kinds,
        "discard 35": "sacrifice" in kinds or "discard" in verbs,
        "copy red": kinds & {"copy", "copy_free"} or "wild bonus" in verbs,
        "copy red red, for a double card": ("double" in kinds and rules.copy_of_double == 2)
        or any(all(one in power for one in BONUSES) for power in powers_of(rules)),
        "free 51": kinds & {"free", "copy_free"} or "free" in verbs,
        "keep first": "draw_two_keep_one" in powers,
        "keep second": "draw_two_keep_one" in powers,
        "gem red": powers & {"gem_after_purchase", "third_gem_after_pair"} or "gem" in verbs,
        "steal red from 2nd": "steal" in verbs,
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
        case ["steal", colour, "from", rival] if rival in ORDINALS:
            gems = to_gems("the count", colour, 1)
            fields = {"kind": "steal", "gems": gems, "details": (ORDINALS.index(rival),)}
            return f"steal {spell(gems)} from {rival}", fields
        case ["decline"]:
            return "decline", {"kind": "decline"}
    return None
