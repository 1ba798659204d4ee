"""Which move is best here, and who is winning?"""

import html
import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from splendor._core import WHOLE_WIN
from splendor._native.loader import core
from splendor._util import checks
from splendor._util.arrays import Array
from splendor._util.usual import UsualBot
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
from splendor.game._position_files import position as read_position
from splendor.game._position_files import world_of
from splendor.studies._judge import Judge, Stage, calibrated, halving
from splendor.studies._plan import plan_after
from splendor.studies._statistics import NOTHING_YET, Estimate, Tally, interval_columns

__all__ = ["analyse", "win_chances"]

_PLAYOUTS = 2000
_GUESSES = 24
_STAGES = (Stage(0, 8, 0.075), Stage(10, 16, 0.25), Stage(4, 32, 1.0))  # about a second's work
_PLAYING_OUT = "heuristic:noise=0.05"
_UNSAID = UsualBot(_PLAYING_OUT)


class Advice(pd.DataFrame):  # type: ignore[misc]
    """A table of moves that prints its plan. A table made from it is a plain one."""

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n\n{self.attrs.get('plan_text', '')}".rstrip()

    def _repr_html_(self) -> str:
        return f"{super()._repr_html_() or ''}<p>{html.escape(self.attrs.get('plan_text', ''))}</p>"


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
        position = world_of(self.view, self.seed, world)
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
            self.view._compiled.codes[move._text],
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
            position = world_of(view, self.seed, world)
            make_move(view._compiled, position, move)
            own = calibrated(
                self.expert, view._compiled, position.chances(experts, self.seed, world)
            )[view.seat]
            chances[row, world - worlds.start] = round(own * core.CERTAIN)
        return Tally.of(chances, products=True)


@dataclass(frozen=True)
class _JudgeStage:
    """Some moves' chances, by world and seat. The range is of moves."""

    view: View
    moves: list[Move]
    worlds: range
    effort: float
    seed: int
    first_chunk = 1
    largest_chunk = 8
    calls_python = False

    def __call__(self, places: range, cancelled: core.Flag) -> list[Array]:
        judge = Judge(self.view._compiled, ExpertBot(), self.effort, cancelled)
        return [judge.chances(self.view, self.moves[at], self.seed, self.worlds) for at in places]


Source = Game | View | checks.PathLike | Mapping[str, Any]


def _as_known(position: object) -> View:
    if isinstance(position, str | os.PathLike | Mapping):
        return read_position(position)
    if not isinstance(position, Game | View):
        raise InvalidValueError(
            f"position must be a Game, a View or a typed position, not {checks.show(position)}"
        )
    return position.view(position.seat) if isinstance(position, Game) else position


def _ranked(
    moves: Sequence[Move], tally: Tally, *, is_judged: bool, best: int | None = None
) -> pd.DataFrame:
    """Judged chances are no coin tosses, so their intervals need no allowance for rare wins."""
    per, step = (core.CERTAIN, 0.01) if is_judged else (WHOLE_WIN, 1.0)
    order = sorted(range(len(moves)), key=lambda at: -tally.sums[at])
    best, covariance, rows = order[0] if best is None else best, tally.covariances() / per**2, []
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


def _by_playouts(
    view: View, bots: tuple[Bot, ...], playouts: int | None, seed: int, runner: Runner
) -> pd.DataFrame:
    job: _TryMoves | _JudgeMoves
    if isinstance(bots[0], ExpertBot) and bots.count(bots[0]) == len(bots):
        job = _JudgeMoves(view, bots[0], seed)
    else:
        job = _TryMoves(view, bots, seed)
    is_judged = isinstance(job, _JudgeMoves)
    usual = _GUESSES if is_judged else _PLAYOUTS
    playouts = checks.whole_number("playouts", usual if playouts is None else playouts, 1, 10**9)
    moves, tally = view.legal_moves(), NOTHING_YET
    with (
        runner.watching(playouts * len(moves), "analyse") as advance,
        runner.playing(job, range(playouts)) as chunks,
    ):
        for worlds, part in chunks:
            tally += part
            advance(len(worlds) * len(moves))
    return _ranked(moves, tally, is_judged=is_judged)


def _by_halving(view: View, seed: int, runner: Runner) -> pd.DataFrame:
    """A move that drops out is placed by how far it then trailed the move that comes out best."""

    def trial(moves: list[Move], worlds: range, effort: float) -> list[Array]:
        with runner.playing(
            _JudgeStage(view, moves, worlds, effort, seed), range(len(moves))
        ) as chunks:
            return [chances for _, part in chunks for chances in part]

    stages = halving(view, _STAGES, trial)[::-1]
    best, tables = next(iter(stages[0])), list[pd.DataFrame]()
    for stage in stages:
        chances = np.rint([by_seat[:, view.seat] * core.CERTAIN for by_seat in stage.values()])
        tally = Tally.of(chances.astype("i8"), products=True)
        table = _ranked(list(stage), tally, is_judged=True, best=list(stage).index(best))
        level = table["win_rate"].iloc[0] + table["behind"].iloc[0]
        shift = tables[0]["win_rate"].iloc[0] - level if tables else 0.0
        rates = ["win_rate", "low", "high"]
        table[rates] = (table[rates] + shift).clip(0, 1)
        tables.append(table)
    table = pd.concat(tables).drop_duplicates("move")
    return table.sort_values("behind", kind="stable", ignore_index=True)


def with_plan(view: View, table: pd.DataFrame) -> Advice:
    """`attrs` gains `plan`, the ids of the cards that the best move aims at, and `plan_text`."""
    advice = Advice(table)
    advice.attrs = dict(table.attrs)
    if "plan" not in advice.attrs:
        best = Move(table["move"].iloc[0], rules=view.rules)
        plan = plan_after(view, best, table.attrs["seed"])
        advice.attrs |= {"plan": plan.cards, "plan_text": plan.text}
    return advice


def analyse(
    position: Source,
    *,
    bot: BotLike | Sequence[BotLike] = _UNSAID,
    playouts: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Each legal move's chance of winning, the best first, from what the seat to move knows.

    Given neither `bot` nor `playouts`, the expert judges for about a second, most of it on the
    leading moves. The table then also prints the plan behind the best one: `attrs["plan"]` has
    the cards that it goes on to buy.

    Otherwise `bot` plays on for everyone, and each move gets `playouts` (2,000). An expert plays
    none out: it searches the position after the move, in that many (24) guesses at the hidden
    cards. With `playouts` alone, the game's usual bot plays and errs now and then, because flawless
    copies of one plan make a close position look decided.

    Columns: `move`, `win_rate`, `low`, `high`, and `behind` the first row with `behind_low` and
    `behind_high`. `attrs` says what made them. `position` may be anything that `position` reads.
    """
    view = _as_known(position)
    moves = view.legal_moves()
    if not moves:
        reason = "the game is over" if view.outcome else "it is not the viewer's turn"
        raise InvalidValueError(f"there is no move to analyse: {reason}")
    is_advice = isinstance(bot, UsualBot) and playouts is None
    if isinstance(bot, UsualBot):
        bot = "expert" if is_advice else _PLAYING_OUT
    bots = Setup(view.rules, to_seats(bot, len(view.players))).bots
    seed, runner = checks.seed_or_fresh(seed), Runner(workers, None, progress)
    if is_advice:
        table = _by_halving(view, seed, runner)
    else:
        table = _by_playouts(view, bots, playouts, seed, runner)
    table.attrs = {"seed": seed, "bots": tuple(map(str, bots)), "version": __version__}
    return with_plan(view, table) if is_advice else table


def win_chances(
    position: Source, *, bot: ExpertBot | str = "expert", seed: int | None = None
) -> tuple[float, ...]:
    """Each seat's chance of winning between experts, from what the viewer knows.

    In a `Game`, that is the seat to move.
    """
    view, expert, first = _as_known(position), to_expert("bot", bot), checks.seed_or_fresh(seed)
    experts = Setup(view.rules, (expert,) * len(view.players)).bots
    guesses = range(1 if view.seat == view.viewer else _GUESSES)

    def judge(cancelled: core.Flag) -> list[list[float]]:
        native = lineup(view._compiled, experts, cancelled)
        worlds = (world_of(view, first, guess) for guess in guesses)
        return [
            calibrated(expert, view._compiled, world.chances(native, first, guess))
            for guess, world in enumerate(worlds)
        ]

    return tuple(np.mean(interruptibly(expert._effort() * len(guesses), judge), axis=0).tolist())
