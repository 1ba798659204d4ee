"""The base game's columns in a run's tables."""

from splendor import _core as core
from splendor._util.arrays import Array
from splendor.decks.gems import COLOURS, KINDS
from splendor.engine.records import Rows, names_of
from splendor.game._spec import Column, Compiled, LoggedTable, TableSpec
from splendor.games.base import bindings
from splendor.games.base.bindings import MoveKind

ACTIONS = (*names_of(MoveKind)[: MoveKind.PASS + 1], "take_two", "reserve_deck")


_TURNS = Rows(core.turn_rows, "classic", bindings.TURN_PROBE, KINDS)
_PURCHASES = Rows(core.purchase_rows, "classic", bindings.PURCHASE_PROBE, KINDS)


def _turns(compiled: Compiled, log: Array, games: Array) -> dict[str, Array]:
    return _TURNS(
        log, games, *([one.id for one in items] for items in (compiled.cards, compiled.nobles))
    )


def _purchases(compiled: Compiled, log: Array, games: Array) -> dict[str, Array]:
    facts = [(c.id, c.tier, COLOURS.index(str(c.bonus)), c.points) for c in compiled.cards]
    return _PURCHASES(log, games, *zip(*facts, strict=True))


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
