"""The columns of a run's tables: the base game's, and those of each module in play."""

import functools
from collections.abc import Mapping
from typing import Any

from splendor import _core as core
from splendor._util.arrays import Array
from splendor.decks.components import ORIENT_KINDS
from splendor.decks.gems import COLOURS, KINDS
from splendor.engine.records import Rows
from splendor.game._classic.tables import TABLES
from splendor.game._modules.measures import seat_fields
from splendor.game._modules.packing import deck_of
from splendor.game._spec import Column, LoggedTable, TableSpec
from splendor.games.expansions import bindings
from splendor.rules._presets import variant_of
from splendor.rules._rules import Rules

_ACTIONS = (*TABLES.categories["action"], "reserve_orient")
_BONUSES = (*COLOURS, "none")
_CARD_KINDS = ("plain", *ORIENT_KINDS)
_STRONGHOLD_STEPS = ("none", "place", "move", "remove")
_FLAGS = ("avengers", "time_token")


_TURNS = Rows(core.turn_rows, "modules", bindings.TURN_PROBE, KINDS)
_PURCHASES = Rows(core.purchase_rows, "modules", bindings.PURCHASE_PROBE, KINDS)


def _turns(compiled: Any, log: Array, games: Array) -> dict[str, Array]:
    kinds = compiled.cards, compiled.nobles, compiled.cities, compiled.rules.posts
    cards, *tiles = ([item.id for item in items] for items in kinds)
    return _TURNS(log, games, cards, map(deck_of, compiled.cards), *tiles)


def _purchases(compiled: Any, log: Array, games: Array) -> dict[str, Array]:
    """Free cards are among them. A copy card has the colour that it was paired with."""
    facts = [
        (
            *(card.id, card.tier, _BONUSES.index(card.bonus or "none"), card.points),
            *(_CARD_KINDS.index(getattr(card, "kind", "plain")), getattr(card, "tags", 0)),
        )
        for card in compiled.cards
    ]
    return _PURCHASES(log, games, *zip(*facts, strict=True))


def _logged(name: str, build: Any, added: Mapping[str, Column], absent: set[str]) -> LoggedTable:
    usual = TABLES.logged[name].columns
    columns = {column: kind for column, kind in {**usual, **added}.items() if column not in absent}

    def chosen(compiled: Any, log: Array, games: Array) -> dict[str, Array]:
        built = build(compiled, log, games)
        return {column: built[column] for column in columns}

    return LoggedTable(columns, chosen)


@functools.lru_cache(maxsize=64)
def tables_for(rules: Rules) -> TableSpec:
    variant = variant_of(rules)
    seats = {name: Column.FLAG if name in _FLAGS else Column.WHOLE for name in seat_fields(rules)}
    turns: dict[str, Column] = {}
    purchases: dict[str, Column] = {}
    absent = {"noble", "nobles"} if variant.cities else set()
    categories = dict(TABLES.categories)
    if variant.cities or variant.marvel:
        seats["qualified"] = Column.FLAG
    if variant.cities:
        turns["city"] = Column.OPTIONAL
    if variant.trading_posts:
        turns["post"] = Column.OPTIONAL
    if variant.orient:
        turns |= dict.fromkeys(("free_cards", "discards"), Column.WHOLE)
        purchases |= {"kind": Column.NAME, "free": Column.FLAG, "gold_cards": Column.WHOLE}
        categories |= {"action": _ACTIONS, "bonus": _BONUSES, "kind": _CARD_KINDS}
    if variant.strongholds:
        turns |= {"stronghold": Column.NAME, "conquered": Column.OPTIONAL}
        purchases["conquest"] = Column.FLAG
        categories["stronghold"] = _STRONGHOLD_STEPS
    if variant.marvel:
        purchases["tags"] = Column.WHOLE
    return TableSpec(
        of_game=TABLES.of_game,
        of_seat={name: kind for name, kind in TABLES.of_seat.items() if name not in absent} | seats,
        logged={
            "turns": _logged("turns", _turns, turns, absent),
            "purchases": _logged("purchases", _purchases, purchases, absent),
        },
        categories=categories,
    )
