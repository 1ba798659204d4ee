"""Any position, to and from plain data."""

import random
from collections.abc import Mapping
from typing import Any, NamedTuple

from splendor import _core as core
from splendor.games.positions import writing
from splendor.games.positions.entries import Entry
from splendor.games.positions.parser import PositionParser
from splendor.games.spec import GameAdapter
from splendor.rules import files as rule_files

FORMAT_VERSION = rule_files.FORMAT_VERSION  # only its rules have changed


class Start(NamedTuple):
    """The position that a game began from. It holds no secret: those are in the game's decks."""

    data: dict[str, Any]
    skipped: int  # the moves at the head of the log, which only tell how the seats got their pieces


def set_up(parser: PositionParser) -> core.Position:
    adapter, own = parser.adapter, parser.adapter.spec.position
    position = own.read(parser)
    if not position.is_over and not position.legal_moves():
        parser.top["phase"].refuse(f"seat {position.seat} has no such decision to make")
    position.start = Start(own.write(adapter, position, None), len(adapter.history(position)))
    return position


def resume(
    adapter: GameAdapter, decks: object, nobles: object, *, start: object, **more: object
) -> core.Position:
    """`GameAdapter.stacked`, for a game that began from the position `start`."""
    top = Entry(start, ("start",)).table()
    if len(top["players"].items()) != adapter.players:
        top["players"].refuse(f"the game has {adapter.players} players")
    return set_up(
        PositionParser(adapter, top, {"decks": decks, "nobles": nobles, **more}, random.Random(0))
    )


def to_data(adapter: GameAdapter, position: core.Position, viewer: int) -> dict[str, Any]:
    return adapter.spec.position.write(adapter, position, viewer)


def as_toml(adapter: GameAdapter, data: Mapping[str, Any]) -> str:
    top, rules = dict(data), rule_files.changes(adapter.rules)
    heading = {"format_version": rule_files.version_for(adapter.rules.preset)}
    heading |= writing.unless_empty(preset=rules.pop("preset", None))
    players = top.pop("players")
    return writing.as_toml(heading | top, players, rules)


def to_toml(adapter: GameAdapter, position: core.Position, viewer: int) -> str:
    return as_toml(adapter, to_data(adapter, position, viewer))
