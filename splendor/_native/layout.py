"""The engine's numbers and structs, as Python reads them. _engine/tally.pxd is their source."""

import struct
from typing import NamedTuple

TAKE, RESERVE, BUY, PASS, RETURN, NOBLE = range(6)
DEALT = 6  # in events
RESERVE_DECK = 6  # in move codes
NOTHING = 255
WHOLE_WIN = 12

PHASES = ("action", "return", "noble", "over")
OVER = PHASES.index("over")
ENDINGS = ("target", "stalemate", "round_limit")

RESULT_FIELDS = [
    *[(name, "u2") for name in ("takes", "pair_takes", "reserves", "blind_reserves")],
    *[(name, "u2") for name in ("tier_1", "tier_2", "tier_3", "points")],
    *[(name, "u1") for name in ("twelfths", "ahead", "cards", "nobles")],
    *[(name, "u2") for name in ("rounds", "margin")],
    *[(name, "u1") for name in ("ending", "winners", "comeback", "unused")],
]


class Event(NamedTuple):
    gems: int
    round: int
    points: int
    seat: int
    kind: int
    choice: int
    card: int
    revealed: int
    noble: int
    hidden: int
    extra_gold: int


EVENT_FIELDS = [
    *zip(Event._fields, ["u8", "u2", "u2", *["u1"] * 8], strict=True),
    ("unused", "u4"),
]
_EVENT = struct.Struct("=QHH8B4x")


def read_events(log: bytes) -> list[Event]:
    return list(map(Event._make, _EVENT.iter_unpack(log)))
