"""Which move is best here, and who is winning?"""

import functools
import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from splendor import _core as core
from splendor._core import whole_win
from splendor._pickles import public
from splendor._version import __version__
from splendor.analysis.judge import Judge, Stage, default_expert, halving
from splendor.analysis.lines import PLAYOUTS, Lines
from splendor.analysis.plan import plan_after
from splendor.analysis.proofs import Proofs, proven, settled
from splendor.batch.dispatch import Runner
from splendor.batch.jobs import Contest
from splendor.batch.progress import one_bar
from splendor.bots.base import Bot
from splendor.bots.learned import ExpertBot
from splendor.bots.python import python_bots
from splendor.bots.seating import BotLike, lineup, to_expert, to_seats
from splendor.errors import InvalidValueError
from splendor.play.game import View
from splendor.play.moves import Move
from splendor.play.playing import interruptibly
from splendor.play.position import PartialView, Source, as_view, world_of
from splendor.play.starts import Starts
from splendor.util import checks
from splendor.util.statistics import NOTHING_YET, Estimate, Tally, half_width, within

_PLAYOUTS = 2000
_GUESSES = 24
_STAGES = (Stage(0, 8, 0.075), Stage(10, 16, 0.25), Stage(4, 32, 1.0))  # about a second's work
_SURPRISE = 0.1  # how far a card that no guess turned up may move a judged chance
_COLUMNS = ("move", "win_rate", "low", "high", "behind", "behind_low", "behind_high", "playouts")


@public
class Advice(pd.DataFrame):  # type: ignore[misc]
    """A table of moves that prints its reasons. A table made from it is a plain one."""

    def __repr__(self) -> str:
        figures = pd.DataFrame(self).drop(columns="why", errors="ignore")
        return "\n".join([repr(figures), "", *reasons(self)]).rstrip()

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{html.escape(line)}</p>" for line in reasons(self))
        return f"{super()._repr_html_() or ''}{lines}"


def reasons(table: pd.DataFrame) -> list[str]:
    """The threats, and the plan behind the best move."""
    return [*table.attrs.get("threats", ()), *filter(None, [table.attrs.get("plan_text")])]


@dataclass(frozen=True)
class _PlayOut:
    """The viewer's parts of a win after some moves, each in the same sampled worlds."""

    view: View
    moves: list[Move]
    proofs: Proofs
    bots: tuple[Bot, ...]
    seed: int
    first_chunk = 1
    largest_chunk = 1024

    @property
    def calls_python(self) -> bool:
        return bool(python_bots(self.bots))

    @functools.cached_property
    def _contests(self) -> dict[Move, Contest]:
        starts = {move: Starts([self.view], [Move(move._text)]) for move in self.moves}
        return {move: Contest(self.view.rules, self.bots, one) for move, one in starts.items()}

    def _shares(self, move: Move, worlds: range, cancelled: core.Flag) -> Any:
        if move in self.proofs:
            return [whole_win(self.view._adapter.players) * self.proofs[move]] * len(worlds)
        played = self._contests[move].play(self.seed, worlds, cancelled)
        return played.results["win_parts"][:, self.view.seat]

    def __call__(self, worlds: range, cancelled: core.Flag) -> Tally:
        shares = [self._shares(move, worlds, cancelled) for move in self.moves]
        return Tally.of(np.array(shares), products=True)


@dataclass(frozen=True)
class _Search:
    """The viewer's chance after some moves by an expert's search, in the same sampled worlds."""

    view: View
    moves: list[Move]
    proofs: Proofs
    expert: ExpertBot
    effort: float
    seed: int
    first_chunk = 1
    largest_chunk = 64
    calls_python = False

    def __call__(self, worlds: range, cancelled: core.Flag) -> Tally:
        judge = Judge(self.view._adapter, self.expert, self.effort, cancelled)
        chances = [
            np.full(len(worlds), float(self.proofs[move]))
            if move in self.proofs
            else judge.chances(self.view, move, self.seed, worlds)[:, self.view.seat]
            for move in self.moves
        ]
        return Tally.of(np.rint(np.array(chances) * core.CERTAIN), products=True)


class _Sample(NamedTuple):
    """What some moves gave in the same worlds."""

    moves: list[Move]
    tally: Tally
    per: int  # what a sure win counts as

    def chance(self, move: Move) -> Estimate:
        return self.tally.estimate(self.moves.index(move), self.per)

    def gap(self, best: Move, move: Move) -> Estimate:
        one, other, size = self.moves.index(best), self.moves.index(move), len(self.moves)
        sums, products = self.tally.sums, self.tally.squares
        square = products[one * (size + 1)] + products[other * (size + 1)]
        square -= 2 * products[one * size + other]
        return Tally(self.tally.deals, [sums[one] - sums[other]], [square]).estimate(0, self.per)


def _sample(job: _PlayOut | _Search, worlds: range, runner: Runner) -> _Sample:
    tally = NOTHING_YET
    with (
        runner.watching(len(worlds) * len(job.moves), "analyse", "playouts") as advance,
        runner.playing(job, worlds) as chunks,
    ):
        for chunk, part in chunks:
            tally += part
            advance(len(chunk) * len(job.moves))
    per = whole_win(job.view._adapter.players) if isinstance(job, _PlayOut) else core.CERTAIN
    return _Sample(job.moves, tally, per)


def _by_halving(
    view: View, proofs: Proofs, playouts: int | None, seed: int, runner: Runner
) -> list[_Sample]:
    """`playouts` is for the last stage, and the others grow with it."""
    scale, samples = (playouts or _STAGES[-1].worlds) / _STAGES[-1].worlds, []

    def trial(moves: list[Move], worlds: range, effort: float) -> list[float]:
        job = _Search(view, moves, proofs, ExpertBot(), effort, seed)
        samples.append(sample := _sample(job, worlds, runner))
        return [_merit(move, sample.chance(move).value, proofs) for move in moves]

    halving(view, [s._replace(worlds=math.ceil(s.worlds * scale)) for s in _STAGES], trial)
    return samples


def _merit(move: Move, chance: float, proofs: Proofs) -> float:
    """Beyond any estimate if the result is forced: a quick win first, and a quick loss last."""
    if move not in proofs:
        return chance
    haste = 2 + len(proofs) - list(proofs).index(move)
    return haste if proofs[move] else -haste


def _reach(estimate: Estimate, step: float) -> float:
    """How far another seed's estimate may lie. It errs as much as this one, hence the root of 2."""
    return math.sqrt(2) * half_width(estimate.bounds(step=step))


def _ranked(samples: Sequence[_Sample], proofs: Proofs) -> pd.DataFrame:
    """A move that is not in the last sample is placed by how far it last trailed the best."""
    final, rows = samples[-1], {}
    best = max(final.moves, key=lambda move: _merit(move, final.chance(move).value, proofs))
    top = final.chance(best)
    for move in samples[0].moves:
        sample = next(one for one in reversed(samples) if move in one.moves)
        own, gap = sample.chance(move), sample.gap(best, move)
        step = 1.0 if sample.per != core.CERTAIN else _SURPRISE
        is_exact = move == best or {move, best} <= proofs.keys()
        gap_reach = 0.0 if is_exact else _reach(gap, step)
        if move in proofs:
            chance = low = high = own.value
        elif sample.per != core.CERTAIN:
            chance = own.value
            low, high = own._replace(deals=math.ceil(own.deals / 2)).share_bounds()
        else:
            chance, reach = own.value, _reach(own, step)
            if sample is not final:
                chance = min(max(top.value - gap.value, 0.0), top.value)
                reach = math.hypot(gap_reach, 0.0 if best in proofs else _reach(top, step))
            low, high = within((chance - reach, chance + reach), (0, 1))
        behind = top.value - chance
        behind_low, behind_high = within((behind - gap_reach, behind + gap_reach), (-1, 1))
        rows[move] = (str(move), chance, low, high, behind, behind_low, behind_high, own.deals)
    order = sorted(rows, key=lambda move: (move != best, -_merit(move, rows[move][1], proofs)))
    return pd.DataFrame([rows[move] for move in order], columns=_COLUMNS)


def with_plan(view: View, table: pd.DataFrame) -> Advice:
    """`attrs` gains `plan`, the ids of the cards that the best move aims at, and `plan_text`."""
    advice = Advice(table)
    advice.attrs = dict(table.attrs)
    if "plan" not in advice.attrs:
        best = Move(table["move"].iloc[0], rules=view.rules)
        plan = plan_after(view, best, table.attrs["seed"])
        advice.attrs |= {"plan": plan.cards, "plan_text": plan.text}
    return advice


@public
def analyse(
    position: Source,
    *,
    bot: BotLike | Sequence[BotLike] | None = None,
    playouts: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Each legal move's chance of winning, the best first, from what the seat to move knows.

    The expert judges for about a second, most of it on the leading moves, which each get
    `playouts` (32) guesses at the hidden cards. The table also prints the plan behind the best
    one: `attrs["plan"]` has the cards that it goes on to buy.

    Given a `bot`, that bot plays on for everyone, and each move gets `playouts` (2,000). An expert
    plays none out: it searches the position after each move, in that many (24) guesses.

    A move that is proven to win or to lose within two rounds gets exactly 1 or 0, whoever judges.
    The intervals say where 95% of other seeds would put a figure.

    Columns: `move`, `win_rate`, `low`, `high`, and `behind` the first row with `behind_low` and
    `behind_high`. `why` is the likeliest line in the two rounds after the move.
    `attrs["threats"]` has a sentence for each rival that is about to score or to win, and the rest
    of `attrs` says what made the table. `position` may be anything that `position` reads.
    """
    view = as_view("position", position)
    moves = view.legal_moves()
    if not moves:
        reason = "the game is over" if view.outcome else "it is not the viewer's turn"
        raise InvalidValueError(f"there is no move to analyse: {reason}")
    if playouts is not None:
        playouts = checks.whole_number("playouts", playouts, 1, 10**9)
    judges = default_expert(view.rules, len(view.players), "advice") if bot is None else bot
    bots = Contest(view.rules, to_seats(judges, len(view.players))).bots
    seed, runner = checks.seed_or_fresh(seed), Runner(workers, None, progress)
    proofs = proven(view, moves, seed)
    with one_bar():
        if bot is None:
            samples = _by_halving(view, proofs, playouts, seed, runner)
        elif isinstance(bots[0], ExpertBot) and bots.count(bots[0]) == len(bots):
            search = _Search(view, moves, proofs, bots[0], 1.0, seed)
            samples = [_sample(search, range(playouts or _GUESSES), runner)]
        else:
            play = _PlayOut(view, moves, proofs, bots, seed)
            samples = [_sample(play, range(playouts or _PLAYOUTS), runner)]
    table = _ranked(samples, proofs)
    lines = Lines(view, moves, bots, seed, min(PLAYOUTS, playouts or PLAYOUTS) if bot else PLAYOUTS)
    lines.heed(proofs)
    table["why"] = table["move"].map({str(move): lines.after(move) for move in moves})
    table.attrs = {"seed": seed, "bots": tuple(map(str, bots)), "version": __version__}
    table.attrs["threats"] = lines.threats()
    return with_plan(view, table) if bot is None else table


@public
def win_chances(
    position: Source, *, bot: ExpertBot | str | None = None, seed: int | None = None
) -> tuple[float, ...]:
    """Each seat's chance of winning between experts, from what the viewer knows.

    In a `Game`, that is the seat to move.
    """
    view, first = as_view("position", position), checks.seed_or_fresh(seed)
    if bot is None:
        bot = default_expert(view.rules, len(view.players), "judging a position")
    expert = to_expert("bot", bot)
    experts = Contest(view.rules, (expert,) * len(view.players)).bots
    is_known = view.seat == view.viewer and not isinstance(view, PartialView)
    guesses, network = range(1 if is_known else _GUESSES), expert._network(view._adapter)

    def judge(cancelled: core.Flag) -> list[list[float]]:
        native = lineup(view._adapter, experts, cancelled)
        worlds = (world_of(view, first, guess) for guess in guesses)
        return [
            network.calibrated(world.chances(native, first, guess), view.round)
            for guess, world in enumerate(worlds)
        ]

    chances = np.mean(interruptibly(expert._effort() * len(guesses), judge), axis=0)
    return tuple(settled(chances, view.viewer, proven(view, [None], first).get(None)).tolist())
