"""Any position, to and from plain data.

Each engine has a module here of its own name, with `read(reading)`, which checks the data and sets
up the position, and `write(compiled, position, viewer)`.
"""

import importlib
import random
from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

from splendor import _core as core
from splendor.game._positions import writing
from splendor.game._positions.entries import Entry
from splendor.game._positions.reading import PositionParser
from splendor.game._spec import Compiled
from splendor.rules import _files as rule_files

FORMAT_VERSION = 1


class Start(NamedTuple):
    """The position that a game began from. It holds no secret: those are in the game's decks."""

    data: dict[str, Any]
    skipped: int  # the moves at the head of the log, which only tell how the seats got their pieces


def _format(compiled: Compiled) -> ModuleType:
    return importlib.import_module(f"{__name__}.{compiled.spec.name}")


def set_up(reading: PositionParser) -> core.Position:
    compiled, engine = reading.compiled, _format(reading.compiled)
    position: core.Position = engine.read(reading)
    if not position.is_over and not position.legal_moves():
        reading.top["phase"].refuse(f"seat {position.seat} has no such decision to make")
    position.start = Start(engine.write(compiled, position, None), len(compiled.history(position)))
    return position


def resume(
    compiled: Compiled, decks: object, nobles: object, *, start: object, **more: object
) -> core.Position:
    """`Compiled.stacked`, for a game that began from the position `start`."""
    top = Entry(start, ("start",)).table()
    if len(top["players"].items()) != compiled.players:
        top["players"].refuse(f"the game has {compiled.players} players")
    return set_up(
        PositionParser(compiled, top, {"decks": decks, "nobles": nobles, **more}, random.Random(0))
    )


def to_data(compiled: Compiled, position: core.Position, viewer: int) -> dict[str, Any]:
    data: dict[str, Any] = _format(compiled).write(compiled, position, viewer)
    return data


def as_toml(compiled: Compiled, data: Mapping[str, Any]) -> str:
    top, rules = dict(data), rule_files.changes(compiled.rules)
    heading = {"format_version": FORMAT_VERSION} | writing.unless_empty(
        preset=rules.pop("preset", None)
    )
    players = top.pop("players")
    return writing.as_toml(heading | top, players, rules)


def to_toml(compiled: Compiled, position: core.Position, viewer: int) -> str:
    return as_toml(compiled, to_data(compiled, position, viewer))
