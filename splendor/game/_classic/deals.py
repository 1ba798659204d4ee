"""Checking a deal that is given card by card."""

from splendor._util import checks
from splendor._util.words import listing
from splendor.decks._components import MAX_ID, refuse_repeats
from splendor.errors import InvalidValueError
from splendor.game._spec import Compiled
from splendor.rules._fields import as_number


def _ids(what: str, values: object) -> list[int]:
    if not checks.is_collection(values):
        raise InvalidValueError(f"{what} must be a list of ids, not {checks.show(values)}")
    return [
        checks.whole_number(f"an id in {what}", getattr(value, "id", value), 0, MAX_ID)
        for value in checks.one_or_several(what, values)
    ]


def stacked_cards(compiled: Compiled, decks: object) -> bytes:
    tiers = checks.one_or_several("decks", decks)
    if len(tiers) != 3:
        raise InvalidValueError(f"decks must be three lists of card ids, not {checks.show(decks)}")
    ids = [_ids(f"deck {tier}", deck) for tier, deck in enumerate(tiers, 1)]
    order = [card for deck in ids for card in deck]
    refuse_repeats("card", order)
    for tier, deck in enumerate(ids, 1):
        wanted = {card.id for card in compiled.cards if card.tier == tier}
        if strangers := set(deck) - wanted:
            raise InvalidValueError(
                f"card {min(strangers)} is in deck {tier}, but is no card of tier {tier}"
            )
        if missing := wanted - set(deck):
            raise InvalidValueError(
                f"deck {tier} lacks card {min(missing)}; it must hold all {len(wanted)} of its tier"
            )
    index = {card.id: at for at, card in enumerate(compiled.cards)}
    return bytes(index[card] for card in order)


def stacked_nobles(compiled: Compiled, nobles: object) -> bytes:
    ids = _ids("nobles", nobles)
    refuse_repeats("noble", ids)
    index = {noble.id: at for at, noble in enumerate(compiled.nobles)}
    if strangers := set(ids) - set(index):
        raise InvalidValueError(f"there is no noble {min(strangers)}; choose from {listing(index)}")
    wanted = as_number(compiled.rules, "noble_count", compiled.players)
    if len(ids) != wanted:
        raise InvalidValueError(f"{compiled.players} players need {wanted} nobles, not {len(ids)}")
    return bytes(index[noble] for noble in ids)
