"""Checks of rules against each other."""

from collections.abc import Mapping

from splendor import _core as core
from splendor._core import MAX_ROW
from splendor.decks.components import colour_of, power_of, refuse_repeats
from splendor.decks.gems import COLOURS
from splendor.decks.powers import phrases_of
from splendor.errors import InvalidValueError
from splendor.rules.domains import ByPlayers
from splendor.rules.fields import (
    FIELDS,
    RuleFields,
    as_number,
    at_each_table,
    fields_of,
    powers_of,
    tile_count,
    widths_of,
)
from splendor.rules.presets import variant_of
from splendor.rules.seats import Restriction, seats_affected
from splendor.util import checks
from splendor.util.frozen import changed_fields

_MOST_BONUSES = 255  # of one colour, which the engine counts in a byte
_MOST_IN_POWERS = 17_000  # so that the engine's sums fit in 16 bits
_TWOFOLD = ("double", "copy", "copy_free")  # the kinds that can give two bonuses
# A field of a handicap or a restriction means something in the games that have this rule.
_GOES_WITH = {
    **dict.fromkeys(("pearls", "privileges", "no_privileges"), "privileges"),
    **dict.fromkeys(("crowns", "victories"), "target_crowns"),
    "no_take_two": "take_two_stack",
    **dict.fromkeys(("no_nobles", "nobles"), "noble_tiles"),
    "posts": "posts",
    "power": "power",
    "cities": "city_tiles",
    "orient_kinds": "orient_cards",
    "no_conquest": "refill_before_conquest",
    "royals": "royals",
    "counterfeiters": "counterfeiter_cards",
}
# By the field of a restriction: what it names, and where to find those.
_NAMED = {
    "cards": ("card", "in the deck", ("cards", "orient_cards")),
    "nobles": ("noble", "among the tiles", ("noble_tiles",)),
    "posts": ("post", "among the posts", ("posts",)),
    "cities": ("city", "among the cities", ("city_tiles",)),
    "royals": ("royal", "among the royals", ("royals",)),
    "counterfeiters": ("counterfeiter", "among the counterfeiters", ("counterfeiter_cards",)),
}


def foreign(what: str, rules: RuleFields) -> InvalidValueError:
    return InvalidValueError(f"{what} means nothing in the game {rules.preset!r}")


def check_counts(rules: RuleFields, given: Mapping[str, object]) -> None:
    """Of rules that were given by the number of players, as in `gems={3: 6}`."""
    for name in fields_of(ByPlayers):
        if isinstance(value := checks.by_label(name, given.get(name)), Mapping):
            for count in value:
                if int(count) not in variant_of(rules).players:
                    raise foreign(f"{name} for {count} players", rules)


def _check_components(rules: RuleFields) -> None:
    for players in variant_of(rules).players:
        dealt, tiles = as_number(rules, "noble_count", players), tile_count(rules.noble_tiles)
        if dealt > tiles:
            raise InvalidValueError(
                f"noble_count is {dealt}, but there are only {tiles} noble tiles"
            )
    if 0 < (tiles := tile_count(rules.city_tiles)) < rules.city_count:
        raise InvalidValueError(
            f"city_count is {rules.city_count}, but there are only {tiles} city tiles"
        )
    widths, usual = widths_of(rules), FIELDS["market_width"].default
    if rules.market_width != usual and set(widths) != {rules.market_width}:
        raise InvalidValueError("give market_width or market_widths, not both")
    if rules.orient_cards and max(widths) + rules.orient_width > MAX_ROW:
        raise InvalidValueError(
            f"market_width and orient_width may come to {MAX_ROW} at the most, "
            f"not {max(widths) + rules.orient_width}"
        )
    if shared := {card.id for card in rules.orient_cards} & {card.id for card in rules.cards}:
        raise InvalidValueError(
            f"id {min(shared)} is both in cards and in orient_cards; give one of them another id"
        )
    for colour in COLOURS if rules.orient_cards or powers_of(rules) else ():
        own = [c for c in (*rules.cards, *rules.orient_cards) if colour_of(c) in (colour, None)]
        cards = len(own)
        doubles = sum(getattr(c, "kind", "") in _TWOFOLD or "double" in power_of(c) for c in own)
        if cards + doubles > _MOST_BONUSES:
            raise InvalidValueError(
                f"the cards could give one player {cards + doubles} {colour} bonuses, and the "
                f"limit is {_MOST_BONUSES}"
            )
    if (total := len(rules.cards) + len(rules.orient_cards)) > core.MAX_CARDS:
        raise InvalidValueError(
            f"cards and orient_cards come to {total}, and the limit is {core.MAX_CARDS}"
        )


def _check_powers(rules: RuleFields) -> None:
    phrases = [phrase for power in powers_of(rules) for phrase in phrases_of(power)]
    cards = len(rules.cards) + len(rules.orient_cards)
    total = sum(
        abs(one.amount) * (cards if one.verb == "points" and one.subject else 1) for one in phrases
    )
    for what, count, most in (
        ("phrases", len(phrases), core.MAX_GAME_PHRASES),
        ("triggers", sum(bool(one.trigger) for one in phrases), core.MAX_TRIGGERS),
        ("as the sum of their numbers, with points for each card", total, _MOST_IN_POWERS),
    ):
        if count > most:
            raise InvalidValueError(f"the powers have {count:,} {what}, and the limit is {most:,}")


def _check_starting_cards(rules: RuleFields) -> None:
    cards = {card.id: card for card in (*rules.cards, *rules.orient_cards)}
    refuse_repeats("the starting card", [card for one in rules.handicaps for card in one.cards])
    for seat, handicap in seats_affected(rules.handicaps).items():
        if handicap.cards and variant_of(rules).game == "duel":
            raise foreign("a handicap's cards", rules)
        if unknown := set(handicap.cards) - cards.keys():
            raise InvalidValueError(f"seat {seat}'s card {min(unknown)} is not in the deck")
        points = handicap.points + sum(cards[card].points for card in handicap.cards)
        if handicap.cards and FIELDS["target_points"].applies_to(rules):
            target = min(at_each_table(rules, "target_points")[max(0, seat - 1) :])
            if points >= target:
                raise InvalidValueError(
                    f"seat {seat} would start with {points} points, and target_points is {target}"
                )


def _check_handicaps(rules: RuleFields) -> None:
    for seat, handicap in seats_affected(rules.handicaps).items():
        for what, rule in (("points", "target_points"), ("crowns", "target_crowns")):
            counts = [count for count in variant_of(rules).players if count > seat]
            target = min(as_number(rules, rule, count) for count in counts)
            if FIELDS[rule].applies_to(rules) and getattr(handicap, what) >= target:
                raise InvalidValueError(
                    f"seat {seat}'s handicap of {getattr(handicap, what)} {what} must be below "
                    f"{rule}, {target}"
                )
        if (tokens := sum(handicap.tokens) + handicap.pearls) > rules.token_limit:
            raise InvalidValueError(
                f"seat {seat}'s handicap of {tokens} tokens must be within "
                f"token_limit, {rules.token_limit}"
            )
    given = rules.second_player_privileges + sum(one.privileges for one in rules.handicaps)
    if given > rules.privileges:
        raise InvalidValueError(
            f"second_player_privileges and the handicaps give out {given} privileges, but the "
            f"game has {rules.privileges}"
        )
    if (pearls := sum(one.pearls for one in rules.handicaps)) > rules.pearls:
        raise InvalidValueError(f"the handicaps take {pearls} pearls, but there are {rules.pearls}")


def _parts(rules: RuleFields) -> list[Restriction]:
    restrictions = seats_affected(rules.restrictions).values()
    return [part for one in restrictions for part in (one, one.always) if part]


def _check_restrictions(rules: RuleFields) -> None:
    for restriction in _parts(rules):
        for field, (what, place, sources) in _NAMED.items():
            known = {item.id for source in sources for item in getattr(rules, source)}
            if unknown := set(getattr(restriction, field)) - known:
                raise InvalidValueError(f"restricted {what} {min(unknown)} is not {place}")


def check_agreement(rules: RuleFields) -> None:
    last = max([*seats_affected(rules.handicaps), *seats_affected(rules.restrictions)], default=0)
    if last >= max(variant_of(rules).players):
        raise InvalidValueError(f"the game {rules.preset!r} has no seat {last}; seats count from 0")
    for item in {*rules.handicaps, *_parts(rules)}:
        for field in sorted(changed_fields(item).keys() & _GOES_WITH.keys()):
            if not FIELDS[_GOES_WITH[field]].applies_to(rules):
                raise foreign(f"a {type(item).__name__.lower()}'s {field}", rules)
    _check_components(rules)
    _check_handicaps(rules)
    _check_starting_cards(rules)
    _check_powers(rules)
    _check_restrictions(rules)
