"""Which move is best here?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from splendor import _checks
from splendor._dispatch import Crew
from splendor._engine_loader import core
from splendor._layout import WHOLE_WIN
from splendor._playing import make_move, play_out
from splendor._version import __version__
from splendor.bots import Bot, BotLike, PythonBot, lineup, to_seats
from splendor.errors import InvalidValueError
from splendor.game import Game
from splendor.moves import Move
from splendor.studies._statistics import NOTHING_YET, Estimate, Tally, interval_columns
from splendor.view import View

__all__ = ["analyse"]


@dataclass(frozen=True)
class _TryMoves:
    """Every move's twelfths of a win, each in the same imagined worlds."""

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
        position = self.view._position.imagined(seat, self.seed, world)
        make_move(compiled, position, move)
        place = f"playout {world} after '{move}' in an analysis with seed {self.seed}"
        winners = play_out(
            compiled, position, self.bots, self.seed, world, cancelled, place
        ).winners
        return (winners >> seat & 1) * WHOLE_WIN // winners.bit_count()

    def _shares(self, move: Move, worlds: range, cancelled: core.Flag) -> Sequence[int]:
        if self.calls_python:
            return [self._with_python_bots(move, world, cancelled) for world in worlds]
        bots, code = lineup(self.bots, cancelled), self.view._compiled.codes[str(move)]
        return list(self.view._position.try_move(bots, code, self.seed, worlds.start, len(worlds)))

    def __call__(self, worlds: range, cancelled: core.Flag) -> Tally:
        shares = [self._shares(move, worlds, cancelled) for move in self.view.legal_moves()]
        return Tally.of(np.array(shares), products=True)


def analyse(
    position: Game | View,
    *,
    bot: BotLike | Sequence[BotLike] = "heuristic:noise=0.05",
    playouts: int = 2000,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Each legal move's chance of winning if `bot` plays on for everyone, the best first.

    The default bot errs now and then, because flawless copies of one plan make a close position
    look decided. Only what the seat to move knows is used. Columns: `move`, `win_rate`, `low`,
    `high`, and `behind` the first row with `behind_low` and `behind_high`. `attrs` says what made
    them.
    """
    if not isinstance(position, Game | View):
        raise InvalidValueError(f"position must be a Game or a View, not {_checks.show(position)}")
    view = position.view(position.seat) if isinstance(position, Game) else position
    moves = view.legal_moves()
    if not moves:
        reason = "the game is over" if view.outcome else "it is not the viewer's turn"
        raise InvalidValueError(f"there is no move to analyse: {reason}")
    playouts = _checks.whole_number("playouts", playouts, 1, 10**9)
    job = _TryMoves(view, to_seats(bot, len(view.players)), _checks.seed_or_fresh(seed))
    crew, tally = Crew(workers, None, progress), NOTHING_YET
    with (
        crew.watching(playouts * len(moves), "analyse") as advance,
        crew.playing(job, range(playouts)) as chunks,
    ):
        for worlds, part in chunks:
            tally += part
            advance(len(worlds) * len(moves))
    order = sorted(range(len(moves)), key=lambda at: -tally.sums[at])
    best, covariance, rows = order[0], tally.covariances() / WHOLE_WIN**2, []
    for at in order:
        share = tally.estimate(at, WHOLE_WIN)
        variance = max(0.0, covariance[best, best] + covariance[at, at] - 2 * covariance[best, at])
        behind = Estimate(tally.estimate(best, WHOLE_WIN).value - share.value, variance, playouts)
        low, high = behind.bounds(step=float(at != best))
        rows.append(
            {"move": str(moves[at]), "win_rate": share.value}
            | interval_columns(share.share_bounds())
            | {"behind": behind.value, "behind_low": low, "behind_high": high, "playouts": playouts}
        )
    table = pd.DataFrame(rows)
    table.attrs = {"seed": job.seed, "bots": tuple(map(str, job.bots)), "version": __version__}
    return table
