"""The base game's columns in a run's tables."""

from collections.abc import Iterable

import numpy as np

from splendor._engine.classic.enums import MoveKind
from splendor._native.loader import core
from splendor._native.records import names_of
from splendor._util.arrays import Array
from splendor.decks._gems import COLOURS, KINDS
from splendor.game._spec import ABSENT, Column, Compiled, LoggedTable, TableSpec

ACTIONS = (*names_of(MoveKind)[: MoveKind.PASS + 1], "take_two", "reserve_deck")


def _gem_counts(events: Array) -> dict[str, Array]:
    return {kind: (events["gems"] >> 8 * at & 255).astype("i8") for at, kind in enumerate(KINDS)}


def _by_index(values: Iterable[int]) -> Array:
    """A look-up from the engine's index, in which NOTHING gives ABSENT."""
    table, listed = np.full(core.NOTHING + 1, ABSENT), list(values)
    table[: len(listed)] = listed
    return table


def _turns(compiled: Compiled, log: Array, games: Array) -> dict[str, Array]:
    decided = log["kind"] != MoveKind.DEALT
    events, numbers = log[decided], games[decided]
    starts = np.flatnonzero(events["kind"] <= MoveKind.PASS)
    actions, last = events[starts], events[np.append(starts[1:], len(events)) - 1]
    gained = np.isin(events["kind"], (MoveKind.TAKE, MoveKind.RESERVE))
    changes = {
        kind: np.add.reduceat(np.where(gained, counts, -counts), starts)
        for kind, counts in _gem_counts(events).items()
    }
    action = actions["kind"].copy()
    two_alike = (action == MoveKind.TAKE) & (actions["gems"] & 0x0202020202 != 0)
    action[two_alike] = ACTIONS.index("take_two")
    action[(action == MoveKind.RESERVE) & (actions["hidden"] != 0)] = ACTIONS.index("reserve_deck")
    return changes | {
        "game": numbers[starts],
        "round": actions["round"],
        "seat": actions["seat"],
        "action": action,
        "card": _by_index(card.id for card in compiled.cards)[actions["card"]],
        "returned": np.add.reduceat(events["kind"] == MoveKind.RETURN, starts, dtype="i8"),
        "noble": _by_index(noble.id for noble in compiled.nobles)[last["noble"]],
        "points": last["points"],
    }


def _purchases(compiled: Compiled, log: Array, games: Array) -> dict[str, Array]:
    bought = log["kind"] == MoveKind.BUY
    events, cards = log[bought], compiled.cards
    return _gem_counts(events) | {
        "game": games[bought],
        "round": events["round"],
        "seat": events["seat"],
        "card": _by_index(card.id for card in cards)[events["card"]],
        "tier": _by_index(card.tier for card in cards)[events["card"]],
        "bonus": _by_index(COLOURS.index(card.bonus) for card in cards)[events["card"]],
        "points": _by_index(card.points for card in cards)[events["card"]],
        "reserved": events["hidden"],
    }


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
