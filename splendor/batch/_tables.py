"""From the engine's raw records to the columns of a run's tables."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from splendor._native import layout
from splendor._native.layout import NOTHING
from splendor._util import checks
from splendor._util.arrays import Array
from splendor.batch._jobs import Played, Setup
from splendor.decks._gems import COLOURS, KINDS

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Array]

# Integers are 64 bits wide, because narrower ones overflow silently in users' arithmetic.
WHOLE, OPTIONAL, NAME, FLAG, SHARE = "whole", "optional", "name", "flag", "share"
DTYPES = {WHOLE: "i8", OPTIONAL: "i8", NAME: "i1", FLAG: "?", SHARE: "f8"}
ABSENT = -1  # in an OPTIONAL column, until it reaches pandas or Parquet

ACTIONS = ("take", "reserve", "buy", "pass", "take_two", "reserve_deck")
SCHEMAS = {
    "games": {
        "game": WHOLE,
        "ending": NAME,
        **dict.fromkeys(("rounds", "winners", "margin"), WHOLE),
        "comeback": FLAG,
    },
    "seats": {
        "game": WHOLE,
        "seat": WHOLE,
        "bot": NAME,
        "win": SHARE,
        **dict.fromkeys(("points", "cards", "nobles"), WHOLE),
    },
    "turns": {
        **dict.fromkeys(("game", "round", "seat"), WHOLE),
        "action": NAME,
        "card": OPTIONAL,
        **dict.fromkeys((*KINDS, "returned"), WHOLE),
        "noble": OPTIONAL,
        "points": WHOLE,
    },
    "purchases": {
        **dict.fromkeys(("game", "round", "seat", "card", "tier"), WHOLE),
        "bonus": NAME,
        "points": WHOLE,
        "reserved": FLAG,
        **dict.fromkeys(KINDS, WHOLE),
    },
}
BASIC_TABLES = ("games", "seats")
FINER_TABLES = ("turns", "purchases")


def table_names(wanted: object) -> tuple[str, ...]:
    items = checks.one_or_several("tables", wanted)
    names = {checks.one_of("table", name, SCHEMAS) for name in items}
    return (*BASIC_TABLES, *(name for name in FINER_TABLES if name in names))


def categories(bot_names: Iterable[str]) -> dict[str, tuple[str, ...]]:
    bots = tuple(dict.fromkeys(bot_names))
    return {"ending": layout.ENDINGS, "bot": bots, "action": ACTIONS, "bonus": COLOURS}


def row_bytes(table: str) -> int:
    return sum(np.dtype(DTYPES[kind]).itemsize for kind in SCHEMAS[table].values())


def blank(table: str, rows: int) -> Columns:
    return {name: np.empty(rows, DTYPES[kind]) for name, kind in SCHEMAS[table].items()}


def fill_basic(
    setup: Setup, games: range, results: Array, by_game: Columns, by_seat: Columns, at: int
) -> None:
    """Write a chunk into the columns of `games` and `seats`, from game position `at`."""
    count, players = results.shape
    numbers = by_game["game"][at : at + count]
    numbers[:] = np.arange(games.start, games.stop)
    for name in ("ending", "rounds", "winners", "margin", "comeback"):
        by_game[name][at : at + count] = results[name][:, 0]
    rows, flat = slice(at * players, (at + count) * players), results.reshape(-1)
    for name in ("points", "cards", "nobles"):
        by_seat[name][rows] = flat[name]
    np.divide(flat["twelfths"], layout.WHOLE_WIN, out=by_seat["win"][rows], dtype="f8")
    names = [str(bot) for bot in setup.bots]
    for seat, name in enumerate(names):
        by_seat["game"][rows][seat::players] = numbers
        by_seat["seat"][rows][seat::players] = seat
        by_seat["bot"][rows][seat::players] = categories(names)["bot"].index(name)


def game_of_each_event(played: Played) -> Array:
    """As positions in the chunk."""
    return np.repeat(np.arange(len(played.event_ends)), np.diff(played.event_ends, prepend=0))


def _gem_counts(events: Array) -> Columns:
    return {kind: (events["gems"] >> 8 * at & 255).astype("i8") for at, kind in enumerate(KINDS)}


def _by_index(values: Iterable[int]) -> Array:
    """A look-up from the engine's index, in which NOTHING gives ABSENT."""
    table, listed = np.full(NOTHING + 1, ABSENT), list(values)
    table[: len(listed)] = listed
    return table


def _turns(setup: Setup, games: range, played: Played) -> Columns:
    decided = played.events["kind"] != layout.DEALT
    events, numbers = played.events[decided], game_of_each_event(played)[decided] + games.start
    starts = np.flatnonzero(events["kind"] <= layout.PASS)
    actions, last = events[starts], events[np.append(starts[1:], len(events)) - 1]
    gained = np.isin(events["kind"], (layout.TAKE, layout.RESERVE))
    changes = {
        kind: np.add.reduceat(np.where(gained, counts, -counts), starts)
        for kind, counts in _gem_counts(events).items()
    }
    action = actions["kind"].copy()
    two_alike = (action == layout.TAKE) & (actions["gems"] & 0x0202020202 != 0)
    action[two_alike] = ACTIONS.index("take_two")
    action[(action == layout.RESERVE) & (actions["hidden"] != 0)] = ACTIONS.index("reserve_deck")
    return changes | {
        "game": numbers[starts],
        "round": actions["round"],
        "seat": actions["seat"],
        "action": action,
        "card": _by_index(setup.compiled.card_index)[actions["card"]],
        "returned": np.add.reduceat(events["kind"] == layout.RETURN, starts, dtype="i8"),
        "noble": _by_index(setup.compiled.noble_index)[last["noble"]],
        "points": last["points"],
    }


def _purchases(setup: Setup, games: range, played: Played) -> Columns:
    bought = played.events["kind"] == layout.BUY
    events, cards = played.events[bought], setup.compiled.cards
    return _gem_counts(events) | {
        "game": game_of_each_event(played)[bought] + games.start,
        "round": events["round"],
        "seat": events["seat"],
        "card": _by_index(card.id for card in cards)[events["card"]],
        "tier": _by_index(card.tier for card in cards)[events["card"]],
        "bonus": _by_index(COLOURS.index(card.bonus) for card in cards)[events["card"]],
        "points": _by_index(card.points for card in cards)[events["card"]],
        "reserved": events["hidden"],
    }


def finer(table: str, setup: Setup, games: range, played: Played) -> Columns:
    columns = (_turns if table == "turns" else _purchases)(setup, games, played)
    return {name: columns[name].astype(DTYPES[kind]) for name, kind in SCHEMAS[table].items()}


def joined(table: str, chunks: list[Columns]) -> Columns:
    """Empties the chunks as it goes, so that the table is never in memory twice."""
    return {name: np.concatenate([chunk.pop(name) for chunk in chunks]) for name in SCHEMAS[table]}


def to_frame(table: str, columns: Columns, names: Mapping[str, tuple[str, ...]]) -> "pd.DataFrame":
    import pandas as pd

    series: dict[str, Any] = {}
    for name, kind in SCHEMAS[table].items():
        series[name] = values = columns[name]
        if kind == NAME:
            series[name] = pd.Categorical.from_codes(values, list(names[name]), validate=False)
        elif kind == OPTIONAL:
            series[name] = pd.arrays.IntegerArray(values, values == ABSENT)
    return pd.DataFrame(series, copy=False)
