"""The positions that games begin from, in the place of deals."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from splendor import _core as core
from splendor.errors import IllegalMoveError, InvalidValueError
from splendor.games.spec import GameAdapter
from splendor.play import records
from splendor.play.game import Game, View
from splendor.play.moves import Move
from splendor.play.playing import generator, make_move
from splendor.play.position import PartialView, Source, as_view, guess_of, position
from splendor.rules import files as rule_files
from splendor.rules.rules import Rules, rules_or_official
from splendor.util import checks

MAX_STARTS = 100_000
_GAMES_PER_GUESS = 16  # at the bought cards that a typed position leaves out, since a guess is slow
_NO_PART_OF_A_START = ("format", "format_version", "package_version", "rules", "players")

StartLike = Source | Sequence[Source]
MoveLike = Move | str | None


@dataclass(frozen=True, eq=False)
class Starts:
    """Game n begins from view n % len(views), with that place's move if it has one."""

    views: Sequence[View]
    moves: Sequence[Move | None]

    @property
    def adapter(self) -> GameAdapter:
        return self.views[0]._adapter

    def __getstate__(self) -> dict[str, object]:
        return {"views": self.views, "moves": self.moves}

    @functools.cached_property
    def _is_plain(self) -> bool:
        return not any(isinstance(view, PartialView) or view._has_passes for view in self.views)

    def _entry(self, seed: int, game: int) -> tuple[core.Position, int | None, Any, Any]:
        view, move = self.views[game % len(self.views)], self.moves[game % len(self.views)]
        code, detail = (None, None) if move is None else self.adapter.encode(move)
        if view._has_passes:
            return (
                view.sample(generator(seed, game, view.viewer + 100))._position,
                None,
                code,
                detail,
            )
        guess = guess_of(view, seed, game // (_GAMES_PER_GUESS * len(self.views)))
        return guess, view.viewer, code, detail

    @functools.cached_property
    def _of_any_games(self) -> dict[core.Ruleset, core.Starts]:
        return {}

    def native(self, adapter: GameAdapter, seed: int, games: range) -> core.Starts:
        """For these games of that seed, at the least."""
        if not self._is_plain:
            entries = [self._entry(seed, game) for game in games]
            return core.Starts(adapter.ruleset, entries, games.start)
        if adapter.ruleset not in self._of_any_games:
            entries = [self._entry(0, at) for at in range(len(self.views))]
            self._of_any_games[adapter.ruleset] = core.Starts(adapter.ruleset, entries, 0)
        return self._of_any_games[adapter.ruleset]

    def to_data(self) -> list[dict[str, Any]]:
        """As JSON data, without the rules. It holds no more than the viewers know."""
        return [
            _stored(view) | {"move": move and move._text}
            for view, move in zip(self.views, self.moves, strict=True)
        ]

    @classmethod
    def from_data(cls, data: Sequence[Mapping[str, Any]], rules: Rules, players: int) -> "Starts":
        shared = {"format": records.FORMAT, "format_version": records.FORMAT_VERSION}
        shared |= {"rules": rule_files.to_data(rules), "players": players}
        views = [
            position(one["position"], rules=rules)
            if "position" in one
            else records.replay(Game, one["game"] | shared).view(one["viewer"])
            for one in data
        ]
        return starts_of(views, [one["move"] for one in data], rules, players)


def _stored(view: View) -> dict[str, Any]:
    if isinstance(view, PartialView):
        return {"position": view._typed}
    record = records.record_of(view.sample(0))
    return {"game": {k: v for k, v in record.items() if k not in _NO_PART_OF_A_START}} | {
        "viewer": view.viewer
    }


def _checked_move(view: View, given: MoveLike, place: str) -> Move | None:
    if view._position.is_over:
        raise InvalidValueError(f"no game can start from {place}: it is over")
    if given is None:
        return None
    move = given if isinstance(given, Move) else Move(given, rules=view.rules)
    if view.seat != view.viewer:
        raise IllegalMoveError(f"cannot {move} in {place}: it is not the viewer's turn")
    if reason := make_move(view._adapter, view._position.copy(), move):
        raise IllegalMoveError(f"cannot {move} in {place}: {reason}")
    return Move(move._text)


def starts_of(
    start: object, first_move: object = None, rules: Rules | None = None, players: object = None
) -> Starts:
    """From what a user gave. Any `rules` and `players` must be those of the positions."""
    views = [
        as_view("start", one, rules) for one in checks.at_least_one("start", start, MAX_STARTS)
    ]
    moves = checks.at_least_one("first_move", first_move, MAX_STARTS)
    if len(views) != len(moves) and 1 not in (len(views), len(moves)):
        raise InvalidValueError(
            f"give one first_move, or one for each of the {len(views):,} starts, not {len(moves):,}"
        )
    count = max(len(views), len(moves))
    views, moves = views * (count // len(views)), moves * (count // len(moves))
    first = views[0]._adapter
    if rules is not None and rules_or_official(rules) != first.rules:
        raise InvalidValueError("start has other rules than those given; leave out rules")
    if players is not None and checks.player_count(players) != first.players:
        raise InvalidValueError(f"start has {first.players} players, not {players}")
    for adapter in {view._adapter for view in views} - {first}:
        if (adapter.rules, adapter.players) != (first.rules, first.players):
            raise InvalidValueError("all the starts must have the same rules and number of players")
    places = ["that position"] if count == 1 else [f"start {at}" for at in range(count)]
    return Starts(views, list(map(_checked_move, views, moves, places)))
