"""Which move is best here, and who is winning?"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from splendor._core import WHOLE_WIN
from splendor._native.loader import core
from splendor._util import checks
from splendor._version import __version__
from splendor.batch._dispatch import Runner
from splendor.batch._jobs import Setup
from splendor.bots._base import Bot
from splendor.bots._learned import ExpertBot
from splendor.bots._python import PythonBot
from splendor.bots._seating import BotLike, lineup, to_expert, to_seats
from splendor.errors import InvalidValueError
from splendor.game._game import Game, View
from splendor.game._moves import Move
from splendor.game._playing import interruptibly, make_move, play_out
from splendor.game._spec import Compiled
from splendor.studies._statistics import NOTHING_YET, Estimate, Tally, interval_columns

__all__ = ["analyse", "win_chances"]

_PLAYOUTS = 2000
_GUESSES = 24


def _calibrated(expert: ExpertBot, compiled: Compiled, chances: Sequence[int]) -> list[float]:
    """A network learns from play without search, in which a lead is less safe."""
    sharpness = expert._network(compiled).sharpness
    powers = [math.pow(chance, sharpness) for chance in chances]
    return [power / sum(powers) for power in powers]


@dataclass(frozen=True)
class _TryMoves:
    """Every move's twelfths of a win, each in the same sampled worlds."""

    view: View
    bots: tuple[Bot, ...]
    seed: int
    first_chunk = 1
    largest_chunk = 4096

    @property
    def calls_python(self) -> bool:
        return any(isinstance(bot, PythonBot) for bot in self.bots)

    def _with_python_bots(self, move: Move, world: int, cancelled: core.Flag) -> int:
        compiled, seat = self.view._compiled, self.view.seat
        position = self.view._position.determinized(seat, self.seed, world)
        make_move(compiled, position, move)
        place = f"playout {world} after '{move}' in an analysis with seed {self.seed}"
        start = Game._at(compiled, position)
        return play_out(start, self.bots, self.seed, world, cancelled, place)._position.shares()[
            seat
        ]

    def _shares(self, move: Move, worlds: range, cancelled: core.Flag) -> Sequence[int]:
        if self.calls_python:
            return [self._with_python_bots(move, world, cancelled) for world in worlds]
        bots, code = (
            lineup(self.view._compiled, self.bots, cancelled),
            self.view._compiled.codes[str(move)],
        )
        return list(self.view._position.try_move(bots, code, self.seed, worlds.start, len(worlds)))

    def __call__(self, worlds: range, cancelled: core.Flag) -> Tally:
        shares = [self._shares(move, worlds, cancelled) for move in self.view.legal_moves()]
        return Tally.of(np.array(shares), products=True)


@dataclass(frozen=True)
class _JudgeMoves:
    """Every move's chance by the expert's search of the reply, in the same sampled worlds."""

    view: View
    expert: ExpertBot
    seed: int
    first_chunk = 1
    largest_chunk = 64
    calls_python = False

    def __call__(self, worlds: range, cancelled: core.Flag) -> Tally:
        view, moves = self.view, self.view.legal_moves()
        experts = lineup(view._compiled, [self.expert] * len(view.players), cancelled)
        chances = np.zeros((len(moves), len(worlds)), "i8")
        for (row, move), world in itertools.product(enumerate(moves), worlds):
            position = view._position.determinized(view.seat, self.seed, world)
            make_move(view._compiled, position, move)
            own = _calibrated(
                self.expert, view._compiled, position.chances(experts, self.seed, world)
            )[view.seat]
            chances[row, world - worlds.start] = round(own * core.CERTAIN)
        return Tally.of(chances, products=True)


def _as_known(position: object) -> View:
    if not isinstance(position, Game | View):
        raise InvalidValueError(f"position must be a Game or a View, not {checks.show(position)}")
    return position.view(position.seat) if isinstance(position, Game) else position


def _ranked(moves: Sequence[Move], tally: Tally, *, is_judged: bool) -> pd.DataFrame:
    """Judged chances are no coin tosses, so their intervals need no allowance for rare wins."""
    per, step = (core.CERTAIN, 0.01) if is_judged else (WHOLE_WIN, 1.0)
    order = sorted(range(len(moves)), key=lambda at: -tally.sums[at])
    best, covariance, rows = order[0], tally.covariances() / per**2, []
    for at in order:
        share = tally.estimate(at, per)
        variance = max(0.0, covariance[best, best] + covariance[at, at] - 2 * covariance[best, at])
        behind = Estimate(tally.estimate(best, per).value - share.value, variance, tally.deals)
        least, most = share.bounds(step=step) if is_judged else share.share_bounds()
        low, high = behind.bounds(step=step * (at != best))
        rows.append(
            {"move": str(moves[at]), "win_rate": share.value}
            | interval_columns((max(0.0, least), min(1.0, most)))
            | {"behind": behind.value, "behind_low": low, "behind_high": high}
            | {"playouts": tally.deals}
        )
    return pd.DataFrame(rows)


def analyse(
    position: Game | View,
    *,
    bot: BotLike | Sequence[BotLike] = "heuristic:noise=0.05",
    playouts: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Each legal move's chance of winning if `bot` plays on for everyone, the best first.

    Each move gets `playouts` (2,000). An expert plays none out: it searches the position after
    the move, in that many (24) guesses at the hidden cards. The default bot errs now and then,
    because flawless copies of one plan make a close position look decided. Only what the seat to
    move knows is used. Columns: `move`, `win_rate`, `low`, `high`, and `behind` the first row with
    `behind_low` and `behind_high`. `attrs` says what made them.
    """
    view = _as_known(position)
    moves = view.legal_moves()
    if not moves:
        reason = "the game is over" if view.outcome else "it is not the viewer's turn"
        raise InvalidValueError(f"there is no move to analyse: {reason}")
    bots = Setup(view.rules, to_seats(bot, len(view.players))).bots
    seed = checks.seed_or_fresh(seed)
    job: _TryMoves | _JudgeMoves
    if isinstance(bots[0], ExpertBot) and bots.count(bots[0]) == len(bots):
        job = _JudgeMoves(view, bots[0], seed)
    else:
        job = _TryMoves(view, bots, seed)
    is_judged = isinstance(job, _JudgeMoves)
    usual = _GUESSES if is_judged else _PLAYOUTS
    playouts = checks.whole_number("playouts", usual if playouts is None else playouts, 1, 10**9)
    runner, tally = Runner(workers, None, progress), NOTHING_YET
    with (
        runner.watching(playouts * len(moves), "analyse") as advance,
        runner.playing(job, range(playouts)) as chunks,
    ):
        for worlds, part in chunks:
            tally += part
            advance(len(worlds) * len(moves))
    table = _ranked(moves, tally, is_judged=is_judged)
    table.attrs = {"seed": seed, "bots": tuple(map(str, bots)), "version": __version__}
    return table


def win_chances(
    position: Game | View, *, bot: ExpertBot | str = "expert", seed: int | None = None
) -> tuple[float, ...]:
    """Each seat's chance of winning between experts, from what the viewer knows.

    In a `Game`, that is the seat to move.
    """
    view, expert, first = _as_known(position), to_expert("bot", bot), checks.seed_or_fresh(seed)
    experts = Setup(view.rules, (expert,) * len(view.players)).bots
    guesses = range(1 if view.seat == view.viewer else _GUESSES)

    def judge(cancelled: core.Flag) -> list[list[float]]:
        native = lineup(view._compiled, experts, cancelled)
        worlds = (view._position.determinized(view.viewer, first, guess) for guess in guesses)
        return [
            _calibrated(expert, view._compiled, world.chances(native, first, guess))
            for guess, world in enumerate(worlds)
        ]

    return tuple(np.mean(interruptibly(expert._effort() * len(guesses), judge), axis=0).tolist())
