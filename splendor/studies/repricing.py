"""The search for the smallest change of price or points that brings a card into range."""

import itertools
import math
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.decks.components import gems_of
from splendor.errors import InvalidValueError
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules, preset
from splendor.studies.card_ranges import TOO_STRONG, TOO_WEAK, CardJudge, Reading
from splendor.studies.items import Item, Key, component_of, items_of, with_pieces
from splendor.studies.lab import only_trying
from splendor.util.words import counted, listing

_GEMS_IN_A_POINT = 2  # for the size of a change
_MOST_STEPS = 32
_AIM = 0.5  # of the way to a limit, so that a fresh check agrees
_SEARCH_SHARE = 0.25  # of the games, for each step
_SEARCHES = 3


def _size(new: Any, old: Any) -> int:
    gems = sum(abs(a - b) for a, b in zip(gems_of(new), gems_of(old), strict=True))
    return gems + _GEMS_IN_A_POINT * abs(getattr(new, "points", 0) - getattr(old, "points", 0))


def _prices(piece: Any, dearer: bool) -> Iterator[Any]:
    """A gem at a time: added to each of its colours in turn, or taken from the dearest."""
    field = next((name for name in ("cost", "needs") if hasattr(piece, name)), None)
    if field is None:
        return
    counts = gems_of(piece)._asdict()
    kinds = [kind for kind in counts if kind != "gold"]
    used = sorted(filter(counts.get, kinds), key=lambda kind: -counts[kind])
    for kind in itertools.cycle(used or [k for k in kinds if k != getattr(piece, "bonus", "")][:3]):
        if dearer:
            counts[kind] += 1
        elif sum(map(counts.__getitem__, kinds)) > 1:
            counts[max(kinds, key=counts.__getitem__)] -= 1
        else:
            return
        yield piece._replace(**{field: type(gems_of(piece))(**counts)})


def _ladders(rules: Rules, item: Item, weaker: bool) -> list[Iterable[Any]]:
    """Ever larger changes of the price; of the points; and of the price at official points."""
    piece, ladders = item.piece, [_prices(item.piece, weaker)]
    if hasattr(piece, "points"):
        step = 1 if weaker == component_of(rules, item.field).points_are_needed else -1
        steps = itertools.takewhile(lambda n: n >= 0, itertools.count(piece.points + step, step))
        official = [
            one.piece.points for one in items_of(preset(rules.preset)) if one.group == item.group
        ]
        usual = min(max(piece.points, min(official)), max(official))
        both = [_prices(piece._replace(points=usual), weaker)] * ((usual - piece.points) * step > 0)
        return [*ladders, (piece._replace(points=points) for points in steps), *both]
    return [*ladders]


def _is_allowed(rules: Rules, item: Item) -> bool:
    try:
        with_pieces(rules, [item])
    except InvalidValueError:
        return False
    return True


def _cheapest_change(rules: Rules, item: Item, sign: int) -> Generator[Item, float, Item | None]:
    """Yields what it wants tried, and is sent its excess. It doubles its step, then bisects."""
    tried: dict[Item, float] = {}

    def rank(one: Item) -> tuple[float, int]:
        return max(abs(tried[one]), _AIM), _size(one.piece, item.piece)

    for ladder in _ladders(rules, item, weaker=sign > 0):
        to_beat = min((rank(one)[1] for one in tried if rank(one)[0] == _AIM), default=math.inf)
        pieces = itertools.islice(ladder, _MOST_STEPS)
        steps = [item._replace(piece=one) for one in pieces if _size(one, item.piece) < to_beat]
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
            low, high = (at + 1, high) if sign * tried[steps[at]] > _AIM else (low, at)
    best = min(tried, key=rank, default=None)
    return best if best is not None and abs(tried[best]) < 1 else None


def _search(judge: CardJudge, rules: Rules, off: Sequence[Reading]) -> dict[Key, Item | None]:
    """All the searches go in step, so that each batch of games tries one change to every item."""
    searches, by_effect = {}, []
    for one in off:
        searches[one.item.key] = _cheapest_change(rules, one.item, 1 if one.excess > 0 else -1)
        # Bans need more games, so they are played only where demand does not show the fault.
        if abs(one._replace(effect=None).excess) < 1 or not one.item.is_card:
            by_effect.append(one.item.key)
    found: dict[Key, Item | None] = {}
    excesses: dict[Key, Any] = dict.fromkeys(searches)
    while True:
        trying = {}
        for key, excess in excesses.items():
            try:
                trying[key] = searches[key].send(excess)
            except StopIteration as end:
                found[key] = end.value
        if not trying:
            return found
        changed = with_pieces(rules, [*trying.values(), *filter(None, found.values())])
        banned = [key for key in by_effect if key in trying]
        readings = judge.read_again(
            changed, off, banned, 2 * _SEARCH_SHARE if banned else _SEARCH_SHARE
        )
        excesses = {key: readings[key].excess for key in trying}


class Mended(NamedTuple):
    rules: Rules
    changes: Mapping[Key, Item]
    readings: Mapping[Key, Reading]  # of every item that was judged, on fresh deals


def mend(judge: CardJudge, readings: Sequence[Reading], alpha: float) -> Mended:
    """Only changes that hold up together on fresh deals are kept."""
    off = [one for one in readings if one.verdict(alpha) in (TOO_STRONG, TOO_WEAK)]
    originals = {one.item.key: one.item for one in off}
    changes: dict[Key, Item] = {}
    result = Mended(judge.base.rules, {}, {})
    with only_trying():
        for attempt in itertools.count():
            if not off:
                break
            found = _search(judge, result.rules, off) if attempt < _SEARCHES else {}
            for key in (one.item.key for one in off):
                changes[key] = found.get(key) or originals[key]
            changes = {key: item for key, item in changes.items() if item != originals[key]}
            rules = with_pieces(judge.base.rules, changes.values())
            fresh = judge.read_again(rules, readings, list(changes)) if changes else {}
            result = Mended(rules, changes, fresh)
            off = [fresh[key] for key in changes if abs(fresh[key].excess) >= 1]
    return result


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
