"""The search for the smallest changes of price or points that bring a deck into range."""

import math
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.decks.components import gems_of
from splendor.errors import InvalidValueError
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules, preset
from splendor.studies.card_ranges import AIM, OFF, CardJudge, Reading, Readings
from splendor.studies.card_sets import CardSet, card_sets
from splendor.studies.items import Item, Key, changed_items, component_of, items_of, with_pieces
from splendor.studies.lab import only_trying
from splendor.util.words import counted, listing

_MOST_POINTS = 16  # by which a card's points move
_SEARCH_SHARE = 0.25  # of the games, for each step
_ROUNDS = 6
_NEW_DECK = 15  # cards
_TRIES = 2  # searches that find nothing for a card, after which it is left as it was


def _ladders(rules: Rules, cards: CardSet, weaker: bool) -> list[Iterable[CardSet]]:
    """Ever larger changes of the price; of the points; and of the price at official points."""
    item, ladders = cards.items[0], list[Iterable[CardSet]]([cards.ladder(weaker)])
    if (points := getattr(item.piece, "points", None)) is not None:
        step = 1 if weaker == component_of(rules, item.field).points_are_needed else -1
        others = range(points + step, max(-1, points + step * _MOST_POINTS), step)
        official = [
            one.piece.points for one in items_of(preset(rules.preset)) if one.group == item.group
        ]
        usual = min(max(points, min(official)), max(official))
        ladders.append(map(cards.with_points, others))
        ladders += [cards.with_points(usual).ladder(weaker)] * ((usual - points) * step > 0)
    return ladders


def _is_allowed(rules: Rules, cards: CardSet) -> bool:
    try:
        with_pieces(rules, cards.items)
    except InvalidValueError:
        return False
    return True


def _cheapest_change(
    rules: Rules, cards: CardSet, sign: int
) -> Generator[CardSet, float, CardSet | None]:
    """Yields what it wants tried, and is sent its excess. It doubles its step, then bisects."""
    tried: dict[CardSet, float] = {}

    def rank(one: CardSet) -> tuple[float, int]:
        return max(abs(tried[one]), AIM), one.distance(cards)

    for ladder in _ladders(rules, cards, weaker=sign > 0):
        to_beat = min((rank(one)[1] for one in tried if rank(one)[0] == AIM), default=math.inf)
        steps = [one for one in ladder if one.distance(cards) < to_beat]
        low, high = 0, len(steps)  # the first step that is enough lies within, if there is one
        while low < high:
            at = (
                min(2 * low - 1 if low else 0, high - 1)
                if high == len(steps)
                else (low + high) // 2
            )
            if not _is_allowed(rules, steps[at]):
                high, steps = at, steps[:at]
                continue
            tried[steps[at]] = yield steps[at]
            low, high = (at + 1, high) if sign * tried[steps[at]] > AIM else (low, at)
    best = min(tried, key=rank, default=None)
    return best if best is not None and abs(tried[best]) < 1 else None


def _of(cards: CardSet, readings: Iterable[Readings]) -> list[Reading]:
    """Of each of them that can be judged, at each table."""
    found = (own.get(key) for own in readings for key in cards.keys)
    return [one for one in found if one and one.range]


def _excess(cards: CardSet, readings: Iterable[Readings]) -> float:
    return max((one.excess for one in _of(cards, readings)), key=abs, default=0)


def _with_sets(rules: Rules, sets: Iterable[CardSet]) -> Rules:
    items = [item for cards in sets for item in cards.items]
    return with_pieces(rules, items) if items else rules


def _search(
    judges: Sequence[CardJudge], rules: Rules, readings: Sequence[Readings], off: Sequence[CardSet]
) -> dict[CardSet, CardSet | None]:
    """All the searches go in step, so that each batch of games tries one change to every set."""
    searches, by_effect = {}, []
    for cards in off:
        searches[cards] = _cheapest_change(rules, cards, 1 if _excess(cards, readings) > 0 else -1)
        # Bans need more games, so they are played only where demand does not show the fault.
        own = _of(cards, readings)
        by_demand = max(abs(one._replace(effect=None).excess) for one in own)
        if by_demand < min(1, abs(_excess(cards, readings))) or not cards.items[0].is_card:
            by_effect.append(cards)
    found: dict[CardSet, CardSet | None] = {}
    excesses: dict[CardSet, Any] = dict.fromkeys(searches)
    while True:
        trying = {}
        for cards, excess in excesses.items():
            try:
                trying[cards] = searches[cards].send(excess)
            except StopIteration as end:
                found[cards] = end.value
        if not trying:
            return found
        changed = _with_sets(rules, [*trying.values(), *filter(None, found.values())])
        banned = [key for cards in by_effect if cards in trying for key in cards.keys]
        share = _SEARCH_SHARE * (2 if banned else 1)
        again = [judge.read_again(changed, {}, banned, share) for judge in judges]
        excesses = {cards: _excess(cards, again) for cards in trying}


class Mended(NamedTuple):
    rules: Rules
    changes: Mapping[Key, Item]
    readings: Sequence[Readings]  # at each table; on fresh deals if anything changed


def is_new_deck(rules: Rules) -> bool:
    """Whether so many cards differ that they move the demand for the official ones too."""
    return sum(item.is_card for item, _ in changed_items(rules)) >= _NEW_DECK


def movable_sets(rules: Rules, keys: Collection[Key], kept: Collection[Key]) -> list[CardSet]:
    """Those with one of the `keys`. A card that is kept holds its whole set."""
    sets = (one for one in card_sets(rules) if set(one.keys).isdisjoint(kept))
    return [one for one in sets if not set(one.keys).isdisjoint(keys)]


def mend(
    judges: Sequence[CardJudge],
    readings: Sequence[Readings],
    keys: Collection[Key],
    kept: Collection[Key],
) -> Mended:
    """Change the items with these `keys` until fresh deals at every table find none of them off.

    Each change moves the demand for other cards, so it checks them all again, and goes round.
    """
    base, alpha = judges[0].base.rules, judges[0].alpha
    now = {cards: cards for cards in movable_sets(base, keys, kept)}
    own, failures = {item.key for item, _ in changed_items(base)}, Counter[CardSet]()
    is_new = is_new_deck(base)

    def is_off(old: CardSet) -> bool:
        judged = [one for one in _of(old, readings) if one.item.key in keys]
        is_out = now[old] != old and abs(_excess(old, readings)) >= 1
        return is_out or any(one.verdict(alpha) in OFF for one in judged)

    def is_near(old: CardSet) -> bool:
        return any(one.is_borderline(alpha) for one in _of(old, readings) if one.item.key in keys)

    def due() -> list[CardSet]:
        """Official cards wait for the user's own, and stay at a limit unless it is a new deck."""
        open_sets = [old for old in now if failures[old] < _TRIES]
        yours = [old for old in open_sets if now[old] != old or not own.isdisjoint(old.keys)]
        off = [old for old in yours if is_off(old) or is_near(old)]
        return off or [old for old in open_sets if is_off(old) or (is_new and is_near(old))]

    rules, first = base, readings
    with only_trying():
        for attempt in range(_ROUNDS + 1):
            if not (off := due()):
                break
            sets = [now[old] for old in off]
            found = _search(judges, rules, readings, sets) if attempt < _ROUNDS else {}
            for old in off:
                new = found.get(now[old])
                failures[old] += new is None
                now[old] = new or (old if is_off(old) else now[old])
            changed = [new for old, new in now.items() if new != old]
            if (mended := _with_sets(base, changed)) == rules:
                continue
            rules, banned = mended, [key for cards in changed for key in cards.keys]
            pairs = zip(judges, first, strict=True)
            readings = [judge.read_again(rules, earlier, banned) for judge, earlier in pairs]
            if not due():
                pairs = zip(judges, readings, strict=True)
                readings = [judge.settled(rules, fresh, keys) for judge, fresh in pairs]
    changes = {item.key: item for old, new in now.items() if new != old for item in new.items}
    return Mended(rules, changes, readings)


def suggestion(rules: Rules, new: Item, old: Item) -> str:
    """What to do, as in "charge 1 more red (4 red, 2 black in all)"."""
    theme, parts = theme_of(rules), []
    before, after = gems_of(old.piece), gems_of(new.piece)
    if before != after:
        amounts = [
            f"{abs(now - was)} {'more' if now > was else 'less'} {theme.word(kind)}"
            for kind, was, now in zip(before._fields, before, after, strict=True)
            if now != was
        ]
        verb = "charge" if hasattr(old.piece, "cost") else "ask for"
        parts.append(f"{verb} {listing(amounts, 'and')} ({theme.gems(after)} in all)")
    if getattr(new.piece, "points", 0) != getattr(old.piece, "points", 0):
        verb = "ask for" if component_of(rules, old.field).points_are_needed else "give it"
        points = counted(new.piece.points, "prestige point")
        parts.append(f"{verb} {points}, not {old.piece.points}")
    return "; ".join(parts)
