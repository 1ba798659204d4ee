"""Reading the log of a game of Duel."""

from typing import Any

from splendor import _core as core
from splendor.engine.records import Layout
from splendor.games.duel import bindings

EVENT = Layout(*bindings.EVENT_PROBE)


def events_of(position: core.Position) -> list[Any]:
    return EVENT.tuples(position.events())


def cards_drawn(event: Any) -> list[int]:
    return [at for at in (event.drawn_1, event.drawn_2, event.drawn_3) if at != core.NOTHING]


def tokens_drawn(event: Any) -> list[int]:
    """Their kinds, in the order in which they left the bag."""
    digits = event.more_draws << 64 | event.draws
    return [int(digit) - 1 for digit in reversed(f"{digits:x}")] if digits else []
