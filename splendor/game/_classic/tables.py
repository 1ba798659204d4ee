"""The base game's columns in a run's tables."""

from collections.abc import Iterable

import numpy as np

from splendor._engine.classic.enums import MoveKind
from splendor._native import classic_tables
from splendor._native.loader import core
from splendor._native.records import names_of
from splendor._util.arrays import Array
from splendor.decks._gems import COLOURS, KINDS
from splendor.game._spec import ABSENT, Column, Compiled, LoggedTable, TableSpec

ACTIONS = (*names_of(MoveKind)[: MoveKind.PASS + 1], "take_two", "reserve_deck")


def _by_index(values: Iterable[int]) -> Array:
    """A look-up from the engine's index, in which NOTHING gives ABSENT."""
    table, listed = np.full(core.NOTHING + 1, ABSENT, "i4"), list(values)
    table[: len(listed)] = listed
    return table


def _columns(rows: Array) -> dict[str, Array]:
    gems = {kind: rows["gems"][:, at] for at, kind in enumerate(KINDS)}
    return gems | {name: rows[name] for name in rows.dtype.names or () if name != "gems"}


def _turns(compiled: Compiled, log: Array, games: Array) -> dict[str, Array]:
    ids = [_by_index(item.id for item in items) for items in (compiled.cards, compiled.nobles)]
    return _columns(classic_tables.turns(log.view("u1"), games, *ids))


def _purchases(compiled: Compiled, log: Array, games: Array) -> dict[str, Array]:
    facts = [(c.id, c.tier, COLOURS.index(str(c.bonus)), c.points) for c in compiled.cards]
    cards = np.column_stack([_by_index(column) for column in zip(*facts, strict=True)])
    return _columns(classic_tables.purchases(log.view("u1"), games, cards))


TABLES = TableSpec(
    of_game={"margin": Column.WHOLE, "comeback": Column.FLAG},
    of_seat=dict.fromkeys(("points", "cards", "nobles"), Column.WHOLE),
    logged={
        "turns": LoggedTable(
            {
                **dict.fromkeys(("game", "round", "seat"), Column.WHOLE),
                "action": Column.NAME,
                "card": Column.OPTIONAL,
                **dict.fromkeys((*KINDS, "returned"), Column.WHOLE),
                "noble": Column.OPTIONAL,
                "points": Column.WHOLE,
            },
            _turns,
        ),
        "purchases": LoggedTable(
            {
                **dict.fromkeys(("game", "round", "seat", "card", "tier"), Column.WHOLE),
                "bonus": Column.NAME,
                "points": Column.WHOLE,
                "reserved": Column.FLAG,
                **dict.fromkeys(KINDS, Column.WHOLE),
            },
            _purchases,
        ),
    },
    categories={"action": ACTIONS, "bonus": COLOURS},
)
