"""What is printed on a card or a tile of any game."""

from typing import Any, NamedTuple

from splendor.decks.components import WILD, colour_of, gems_of, power_of
from splendor.decks.gems import COLOURS
from splendor.display.palette import Look, look_of
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules
from splendor.studies.items import Item, component_of
from splendor.util.words import counted

_COPY = "Gives the bonus of a card that you own."
_FREE = "Take a face-up tier {below} card for nothing."
# By an Orient card's kind, a post's power, or an ability of Duel.
_POWERS = {
    "gold": "Discard it in a later purchase for two gold.",
    "copy": _COPY,
    "double": "Gives two bonuses.",
    "copy_free": f"{_COPY} {_FREE}",
    "reserve_noble": "Set a noble aside for yourself.",
    "free": _FREE,
    "sacrifice": "Pay by discarding two of your {discard} cards.",
    "gem_after_purchase": "After each purchase, take a gem.",
    "third_gem_after_pair": "After taking two alike, take a gem of another colour.",
    "gold_counts_double": "A gold pays for up to two gems of one colour.",
    "five_points": "Worth five prestige points.",
    "point_per_post": "Worth a prestige point for each post that you own.",
    "draw_two_keep_one": "When reserving from a deck, see two cards and keep one.",
    "extra_turn": "Take an extra turn.",
    "take_token": "Take a token of this card's colour.",
    "privilege": "Take a privilege.",
    "steal": "Steal a token other than gold.",
    "reserve_without_gold": "Reserve a card, without gold.",
    "win_at_9_in_one_colour": "You win with 9 points in one colour.",
    "win_at_9_crowns": "You win with 9 crowns.",
    "take_up_to_4_alike": "Take up to 4 tokens of one kind, but not gold.",
    "free_counterfeiter": "Take a counterfeiter for nothing.",
    "draw_2_from_bag": "Draw 2 tokens from the bag.",
    "take_gold": "Take a gold.",
    "take_any_3": "Take up to 3 tokens, but not gold.",
    **{f"cut_{kind}": f"Spend 1 or 2 glass: each pays for 2 {kind}." for kind in COLOURS},
    "cut_one_colour_by_3": "Spend 2 glass to pay for 3 gems of one colour.",
    "cut_pearl": "Spend 1 glass to pay for a pearl.",
    "cut_any_by_1": "Spend 1 or 2 glass: each pays for any gem.",
    "buy_royal": "Take a royal for 1 glass, and 1 more for each that you own.",
    "buy_extra_turn": "Spend 1 glass and a privilege for an extra turn.",
    "buy_steal": "Spend 1 glass and a privilege to steal a token.",
    "glass_outside_limit": "Your glass does not count towards the token limit.",
    "privilege_takes_2": "Your first privilege in a turn takes 2 tokens.",
    "two_crowns": "",  # its crowns are printed anyway
    "reserve_5_and_2": "Your hand holds 5 cards, and you may reserve 2 at once.",
    "better_take_token": "A card that takes a token takes 2 of its colour, or any 1 but gold.",
    "look_3_reserve_1": "Spend 2 glass to see a deck's top 3 cards and reserve one.",
}


class Gems(NamedTuple):
    word: str
    look: Look
    amount: int
    is_changed: bool = False


class Face(NamedTuple):
    label: str
    name: str
    is_card: bool
    points: str
    are_points_changed: bool
    bonus: Gems | None
    price: list[Gems]
    power: str
    description: str  # for those who cannot see it


def _power(rules: Rules, item: Item) -> str:
    piece, theme = item.piece, theme_of(rules)

    def field(name: str) -> Any:
        return getattr(piece, name, None)

    power = field("kind") or field("ability") or ("" if power_of(piece) else field("power"))
    words = (
        _POWERS[power].format(below=(item.tier or 1) - 1, discard=field("discard")) if power else ""
    )
    needs_points = component_of(rules, item.field).points_are_needed
    sentences = [
        words,
        *(f"{phrase.capitalize()}." for phrase in power_of(piece).split("; ") if phrase),
        "Counts as a colour that you own." * (field("bonus") == WILD),
        *(f"{counted(n, what[:-1])}." for what in ("crowns", "tags") if (n := field(what))),
        f"Needs {counted(piece.points, 'prestige point')}." if needs_points else "",
        f"Needs {n} of another colour." if (n := field("other_colour")) else "",
        f"Needs {counted(n, 'noble')}." if (n := field("nobles")) else "",
    ]
    return theme.text(" ".join(filter(None, sentences)))


def face(rules: Rules, item: Item, before: Item | None = None) -> Face:
    """What differs from how it was `before` is marked."""
    piece, old, theme = item.piece, (before or item).piece, theme_of(rules)

    def gems(kind: str, amount: int, is_changed: bool = False) -> Gems:
        return Gems(theme.word(kind), look_of(theme.word(kind), theme.meanings), amount, is_changed)

    points, old_points = (getattr(one, "points", 0) for one in (piece, old))
    if item.field == "noble_tiles" and rules.noble_points is not None:
        points = old_points = rules.noble_points
    bonus = colour_of(piece) if item.is_card else None
    is_double = getattr(piece, "kind", "") == "double" or "double" in power_of(piece)
    bonuses = 2 if is_double else getattr(piece, "bonus_count", 1)
    amounts = zip(gems_of(piece)._asdict().items(), gems_of(old), strict=True)
    return Face(
        f"{item.noun} {piece.id}" + f", tier {item.tier}" * item.is_card,
        piece.name,
        hasattr(piece, "cost"),
        str(points) if points or old_points else "",
        points != old_points,
        gems(bonus, bonuses) if bonus else None,
        [gems(kind, now, now != was) for (kind, now), was in amounts if now or was],
        _power(rules, item),
        f"{item.title}: {item.facts(rules)}",
    )
