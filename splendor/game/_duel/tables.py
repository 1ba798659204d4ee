"""Duel's columns in a run's tables."""

import functools
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor._util.arrays import Array
from splendor.decks.components import Counterfeiter, DuelCard, Royal
from splendor.engine.records import Rows
from splendor.game._duel.compiled import WAYS_TO_WIN, DuelRules
from splendor.game._duel.packing import BONUSES, TOKENS
from splendor.game._spec import ABSENT, Column, LoggedTable, TableSpec
from splendor.games.duel import bindings

# The main actions by their MoveKind, and one more.
ACTIONS = ("take", "reserve", "reserve_deck", "buy", "pass", "claim", "buy_counterfeiter")


_TURNS = Rows(core.turn_rows, "duel", bindings.TURN_PROBE, TOKENS)
_PURCHASES = Rows(core.purchase_rows, "duel", bindings.PURCHASE_PROBE, TOKENS)


def _turns(compiled: DuelRules, log: Array, games: Array) -> dict[str, Array]:
    ids = (
        [item.id if isinstance(item, kind) else ABSENT for item in compiled.items]
        for kind in (DuelCard, Counterfeiter, Royal)
    )
    return _TURNS(log, games, *ids)


def _purchases(compiled: DuelRules, log: Array, games: Array) -> dict[str, Array]:
    cards: Sequence[Any] = compiled.cards
    facts = [(c.id, c.tier, BONUSES.index(c.bonus), c.points, c.crowns) for c in cards]
    return _PURCHASES(log, games, *zip(*facts, strict=True))


@functools.cache
def tables(has_counterfeiters: bool) -> TableSpec:
    def columns(kind: Column, *names: str) -> dict[str, Column]:
        unused = () if has_counterfeiters else ("glass", "counterfeiter", "counterfeiters")
        return {name: kind for name in names if name not in unused}

    whole = functools.partial(columns, Column.WHOLE)
    return TableSpec(
        of_game=whole("margin")
        | columns(Column.FLAG, "comeback")
        | columns(Column.NAME, "victory")
        | columns(Column.FLAG, "by_points", "by_crowns", "by_colour"),
        of_seat=whole("points", "crowns", "colour_points", "cards", "royals", "counterfeiters")
        | whole("turns"),
        logged={
            "turns": LoggedTable(
                whole("game", "round", "seat")
                | columns(Column.FLAG, "extra_turn")
                | whole("privileges")
                | columns(Column.FLAG, "replenished")
                | columns(Column.NAME, "action")
                | columns(Column.OPTIONAL, "card", "counterfeiter")
                | whole(*TOKENS, "returned")
                | columns(Column.OPTIONAL, "royal")
                | whole("points", "crowns"),
                _turns,
            ),
            "purchases": LoggedTable(
                whole("game", "round", "seat", "card", "tier")
                | columns(Column.NAME, "bonus")
                | whole("points", "crowns")
                | columns(Column.FLAG, "reserved")
                | whole(*TOKENS),
                _purchases,
            ),
        },
        categories={
            "victory": ("none", *WAYS_TO_WIN),
            "action": ACTIONS if has_counterfeiters else ACTIONS[:-1],
            "bonus": tuple(bonus or "none" for bonus in BONUSES),
        },
    )
