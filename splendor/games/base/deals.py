"""Checking a deal that is given card by card."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from splendor.decks.components import MAX_ID, refuse_repeats
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.words import listing


def _ids(what: str, values: object) -> list[int]:
    if not checks.is_collection(values):
        raise InvalidValueError(f"{what} must be a list of ids, not {checks.show(values)}")
    return [
        checks.whole_number(f"an id in {what}", getattr(value, "id", value), 0, MAX_ID)
        for value in checks.one_or_several(what, values)
    ]


def stacked_cards(
    index: Mapping[int, int],
    cards: Sequence[Any],
    decks: object,
    noun: str,
    owned: Collection[int] = (),
) -> bytes:
    """`noun` is "deck" or the like, and `cards` are those that these decks must hold,
    but for any that seats start with."""
    tiers = checks.one_or_several(f"{noun}s", decks)
    if len(tiers) != 3:
        raise InvalidValueError(
            f"{noun}s must be three lists of card ids, not {checks.show(decks)}"
        )
    ids = [_ids(f"{noun} {tier}", deck) for tier, deck in enumerate(tiers, 1)]
    order = [card for deck in ids for card in deck]
    refuse_repeats("card", order)
    if dealt := set(order) & set(owned):
        raise InvalidValueError(f"a seat starts with card {min(dealt)}, so it is in no {noun}")
    for tier, deck in enumerate(ids, 1):
        wanted = {card.id for card in cards if card.tier == tier and card.id not in owned}
        if strangers := set(deck) - wanted:
            whose = "" if noun == "deck" else " in these decks"
            raise InvalidValueError(
                f"card {min(strangers)} is in {noun} {tier}, but is no card of tier {tier}{whose}"
            )
        if missing := wanted - set(deck):
            raise InvalidValueError(
                f"{noun} {tier} lacks card {min(missing)}; "
                f"it must hold all {len(wanted)} of its tier"
            )
    return bytes(index[card] for card in order)


def stacked_tiles(
    tiles: Sequence[Any], given: object, nouns: tuple[str, str], wanted: int, players: int
) -> bytes:
    noun, plural = nouns
    ids = _ids(plural, given)
    refuse_repeats(noun, ids)
    index = {tile.id: at for at, tile in enumerate(tiles)}
    if len(ids) != wanted and not index:
        raise InvalidValueError(f"these rules have no {plural}")
    if strangers := set(ids) - set(index):
        raise InvalidValueError(
            f"there is no {noun} {min(strangers)}; choose from {listing(index)}"
        )
    if len(ids) != wanted:
        raise InvalidValueError(f"{players} players need {wanted} {plural}, not {len(ids)}")
    for first, second in itertools.combinations((tiles[index[one]] for one in ids), 2):
        if getattr(first, "tile", None) is not None and first.tile == second.tile:
            raise InvalidValueError(
                f"{plural} {first.id} and {second.id} are faces of one tile, so only one is dealt"
            )
    return bytes(index[tile] for tile in ids)
