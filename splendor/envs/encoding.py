"""Observations and numbered actions, for any game."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor import _core as core
from splendor._pickles import public
from splendor.errors import IllegalMoveError, InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.play.game import Game, View
from splendor.play.moves import Move, adapter_for
from splendor.rules.rules import Rules, rules_or_official
from splendor.util import checks
from splendor.util.arrays import Array

VERSION = 1  # it changes whenever any number in an observation, or any action, changes its meaning


@public
@dataclass(frozen=True, repr=False)
class Layout:
    """The name of each action and of each number in an observation, under one set of rules."""

    version: int
    actions: tuple[str, ...]
    features: tuple[str, ...]

    @property
    def sections(self) -> dict[str, slice]:
        """Where the features lie whose names begin alike, such as those of the "market"."""
        found, start = {}, 0
        for name, group in itertools.groupby(self.features, lambda name: name.partition(".")[0]):
            found[name] = slice(start, start := start + len(list(group)))
        return found

    def __repr__(self) -> str:
        sizes = f"{len(self.actions)} actions, {len(self.features)} features"
        return f"<Layout: version {self.version}, {sizes}>"


class Encoding:
    def __init__(self, adapter: GameAdapter) -> None:
        self.adapter, self.native = adapter, adapter.encoder
        self.layout = Layout(VERSION, tuple(adapter.scheme.actions), tuple(adapter.scheme.features))

    def observe(self, position: core.Position, seat: int) -> tuple[Array, Array]:
        """A seat that is not to move has no legal action."""
        mask = np.frombuffer(self.native.mask(position), bool) & (position.seat == seat)
        return np.frombuffer(self.native.observation(position, seat), np.uint8), mask

    def move(self, position: core.Position, action: Any) -> Move:
        number = action.item() if getattr(action, "shape", None) in ((), (1,)) else action
        number = checks.whole_number("an action", number, -(2**62), 2**62)
        move: Move | None = self.native.move(position, number)
        if move is None:
            raise IllegalMoveError(self.adapter.why_not_action(number))
        return self.adapter.shown(move)


encoding_of = functools.lru_cache(maxsize=64)(Encoding)


def encoding_for(players: object, rules: Rules | None) -> Encoding:
    return encoding_of(adapter_for(rules_or_official(rules), checks.player_count(players)))


@public
def layout(players: int = 2, rules: Rules | None = None) -> Layout:
    """What the environments' actions and observations mean."""
    return encoding_for(players, rules).layout


@public
def observe(position: Game | View) -> tuple[Array, Array]:
    """The observation and the action mask of a view's seat, or of a game's seat to move."""
    if not isinstance(position, Game | View):
        raise InvalidValueError(f"position must be a Game or a View, not {checks.show(position)}")
    seat = position.viewer if isinstance(position, View) else position.seat
    return encoding_of(position._adapter).observe(position._position, seat)
