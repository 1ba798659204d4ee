"""Ids for cards and nobles that come without."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from splendor.decks.cells import NO_ID
from splendor.decks.components import Piece, gems_of
from splendor.decks.schemas import Draft, Item, Schema, official
from splendor.errors import InvalidValueError

_SMALL_EDIT = 2  # gems or points, or another bonus


def _traits(item: Piece, *but: str) -> dict[str, object]:
    return {k: v for k, v in item._asdict().items() if k not in ("id", "name", *but)}


def _content(item: Piece) -> tuple[object, ...]:
    return tuple(_traits(item).values())


def _distance(new: Piece, old: Piece) -> int | None:
    """How much was edited. A card of another tier is the same card only if nothing else differs."""
    if getattr(new, "tier", None) != getattr(old, "tier", None):
        return 1 if _traits(new, "tier") == _traits(old, "tier") else None
    edits = abs(getattr(new, "points", 0) - getattr(old, "points", 0))
    others = _traits(new, "points", "cost", "needs")
    edits += 2 * sum(value != getattr(old, field) for field, value in others.items())
    return edits + sum(abs(a - b) for a, b in zip(gems_of(new), gems_of(old), strict=True))


def same_as(items: Sequence[Item], base: Sequence[Item]) -> dict[int, Item]:
    """By position, the item of `base` that each plays like. Of twins, one with its id wins."""
    free: dict[tuple[object, ...], dict[int, Item]] = defaultdict(dict)
    for old in base:
        free[_content(old)][old.id] = old
    twins = [free[_content(item)] for item in items]
    found = {at: twins[at].pop(item.id) for at, item in enumerate(items) if item.id in twins[at]}
    for at, left in enumerate(twins):
        if left and at not in found:
            found[at] = left.pop(min(left))
    return found


def counterparts(items: Sequence[Item], base: Sequence[Item]) -> dict[int, Item]:
    """By position, the item of `base` that each is, or was most likely edited from."""
    found = same_as(items, base)
    if all(items[at].id == old.id for at, old in found.items()):  # then the ids can be believed
        by_id = {old.id: old for old in base}
        return {at: by_id[item.id] for at, item in enumerate(items) if item.id in by_id}
    free = {old.id: old for old in base if old not in found.values()}
    pairs = [
        (distance, at, old.id)
        for at, item in enumerate(items)
        for old in free.values()
        if at not in found and (distance := _distance(item, old)) is not None
    ]
    for _, at, old_id in sorted(pairs):
        if at not in found and old_id in free:
            found[at] = free.pop(old_id)
    return found


def originals(items: Sequence[Item], base: Sequence[Item]) -> dict[int, Item]:
    """Those `counterparts` that are more than a shared id, or the nearest of many strangers."""
    same = same_as(items, base)
    if 2 * len(same) < len(items):  # a deck of the user's own
        return same
    keeps_most = 2 * len(same) > len(base)
    keeps_ids = all(items[at].id == old.id for at, old in same.items())

    def is_edit(new: Item, old: Item) -> bool:
        distance = _distance(new, old)
        if distance is not None and distance <= _SMALL_EDIT:
            return True
        has_its_bonus = getattr(new, "bonus", None) == getattr(old, "bonus", None)
        return keeps_most and (keeps_ids or has_its_bonus)

    return {at: old for at, old in counterparts(items, base).items() if is_edit(items[at], old)}


def _new_ids(schema: Schema[Item], taken: Collection[int]) -> Iterator[int]:
    numbers = itertools.count(1 + max(old.id for old in official(schema)))
    return (one for one in numbers if one not in taken and one not in schema.taken_ids)


def _given_ids(drafts: Sequence[Draft[Item]]) -> set[int]:
    seen: dict[int, Draft[Item]] = {}
    for draft in drafts:
        first = seen.setdefault(draft.item.id, draft)
        if first is not draft and draft.item.id != NO_ID:
            where = f"row {first.row}" if first.source == draft.source else first.place
            raise InvalidValueError(
                f"{draft.place}, column 'id': {draft.item.id} is also the id in {where}; change "
                "one, or remove the column"
            )
    return seen.keys() - {NO_ID}


def numbered(schema: Schema[Item], drafts: Sequence[Draft[Item]]) -> list[int]:
    """Given ids are kept. Others follow the official ones by content, to share their deals."""
    base, given = official(schema), _given_ids(drafts)
    lacking = [draft.item for draft in drafts if draft.item.id == NO_ID]
    found = same_as(lacking, [old for old in base if old.id not in given])
    fresh = _new_ids(schema, given)
    if found and not given:
        found = counterparts([item._replace(id=at) for at, item in enumerate(lacking)], base)
    elif not given:  # a deck of the user's own is numbered by row
        fresh = (one for one in itertools.count() if one not in schema.taken_ids)
    new = (found[at].id if at in found else next(fresh) for at in range(len(lacking)))
    return [next(new) if draft.item.id == NO_ID else draft.item.id for draft in drafts]


def replacing(taken: Collection[int], drafts: Sequence[Draft[Item]]) -> list[int]:
    _given_ids(drafts)
    for draft in drafts:
        if draft.item.id not in taken:
            fault = "it has no id" if draft.item.id == NO_ID else f"there is no id {draft.item.id}"
            raise InvalidValueError(
                f"{draft.place}: {fault} to replace; give the id of the one whose place it takes"
            )
    return [draft.item.id for draft in drafts]


def adding(
    schema: Schema[Item], taken: Collection[int], drafts: Sequence[Draft[Item]]
) -> list[int]:
    for draft in drafts:
        if draft.item.id in taken:
            raise InvalidValueError(
                f"{draft.place}: id {draft.item.id} is taken; to add it, give it a new id or none, "
                "or else use 'replace' (--replace-cards)"
            )
    fresh = _new_ids(schema, {*taken, *_given_ids(drafts)})
    return [next(fresh) if draft.item.id == NO_ID else draft.item.id for draft in drafts]
