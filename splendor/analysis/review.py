"""Where was a game won and lost, and how much of that was luck?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from splendor import _core as core
from splendor._core import whole_win
from splendor._pickles import public
from splendor._version import __version__
from splendor.analysis.judge import Judge, Stage, default_expert, halving
from splendor.analysis.lines import Lines
from splendor.analysis.proofs import Proofs, proven, settled
from splendor.batch.dispatch import Runner
from splendor.batch.jobs import AbandonedError, Contest
from splendor.bots.learned import ExpertBot
from splendor.bots.seating import to_expert
from splendor.errors import InvalidValueError
from splendor.games.positions.format import to_data
from splendor.play.game import Game, View
from splendor.play.moves import Move
from splendor.play.playing import generator, make_move
from splendor.play.position import world_of
from splendor.play.story import positions_of
from splendor.plots.chart import Chart
from splendor.studies import review_page
from splendor.studies.study import Review
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.words import ORDINALS, counted, listing

if TYPE_CHECKING:
    from concurrent.futures import Executor


_STAGES = (Stage(0, 3, 0.01), Stage(8, 8, 0.025), Stage(3, 20, 0.075))
# Less is at stake in the steps after an action.
_STEP_STAGES = tuple(stage._replace(worlds=stage.worlds // 2) for stage in _STAGES)
_AFTERWARDS = range(1000, 1008)  # worlds, once the draw is known
_AROUND_A_SECRET = range(2000, 2048)
_DOUBTS = 12  # worlds that must agree before a move counts as revealing nothing
_TURNING_POINTS = 5
_NOTABLE = 0.03
_NOTABLE_LUCK = 0.05
_MUCH_UNFORESEEN = 0.2
_COLUMNS = ("round", "seat", "move", "best", "chance", "loss", "luck")


class _Judged(NamedTuple):
    options: dict[Move, Array]  # each seat's chance after the leading moves, the best first
    luck: Array  # for each seat
    error: Array  # what the move did for each seat, against the best
    why: str  # the line that follows the move


@dataclass(frozen=True)
class _JudgeDecisions:
    """Number `len(history)` stands for the final position."""

    game: Game
    expert: ExpertBot
    seed: int
    first_chunk = 1
    largest_chunk = 8
    calls_python = False

    def __call__(self, numbers: range, cancelled: core.Flag) -> list[_Judged]:
        board, moves = self.game._opening(), self.game.history
        judges = {
            s.effort: Judge(board._adapter, self.expert, s.effort, cancelled) for s in _STAGES
        }
        for earlier in moves[: numbers.start]:
            board.play(earlier)
        judged = []
        for number in numbers:
            before, move = board.view(board.seat), moves[number] if number < len(moves) else None
            seed = generator(self.seed, number, before.viewer).getrandbits(64)
            estimates, options, proofs = _leading_moves(judges, before, move, seed)
            why = _lines(before, [move], self.expert, seed, proofs).after(move) if move else ""
            luck, error = np.zeros((2, board._adapter.players))
            if move is not None:
                error += options[move] - next(iter(options.values()))
                board.play(move)
                after, judge = board.view(before.viewer), judges[_STAGES[-1].effort]
                luck += _luck(judge, before, move, estimates[move], after, seed)
            if cancelled.is_set:
                raise AbandonedError
            judged.append(_Judged(options, luck, error, why))
        return judged


def _leading_moves(
    judges: Mapping[float, Judge], view: View, made: Move | None, seed: int
) -> tuple[dict[Move, Array], dict[Move, Array], Proofs]:
    """Each seat's chance after them: as judged, and then with what is proven, the best first."""
    estimates: dict[Move, Array] = {}

    def trial(moves: list[Move], worlds: range, effort: float) -> list[float]:
        for move in moves:
            estimates[move] = judges[effort].chances(view, move, seed, worlds).mean(axis=0)
        return [estimates[move][view.viewer] for move in moves]

    leading = halving(view, _STAGES if view.phase == "action" else _STEP_STAGES, trial, made)
    proofs = proven(view, leading, seed)
    options = {move: settled(estimates[move], view.viewer, proofs.get(move)) for move in leading}
    leading.sort(key=lambda move: (-options[move][view.viewer], move != made))
    return estimates, {move: options[move] for move in leading}, proofs


def _lines(view: View, moves: list[Move], expert: ExpertBot, seed: int, proofs: Proofs) -> Lines:
    lines = Lines(view, moves, [expert] * view._adapter.players, seed)
    lines.heed(proofs)
    return lines


def _explained(
    points: pd.DataFrame, views: Sequence[View], expert: ExpertBot, seed: int
) -> pd.DataFrame:
    """The turning points, with what was threatened and what the best move leads to."""
    threats, whys = [], []
    for decision, best in zip(points["decision"], points["best"], strict=True):
        view, moves = views[decision], views[decision].legal_moves()
        lines = _lines(view, moves, expert, seed, proven(view, moves, seed))
        threats.append(" ".join(lines.threats()))
        whys.append(lines.after(Move(best, rules=view.rules)))
    return points.assign(threats=threats, best_why=whys)


def _reveals(before: View, move: Move, after: View, seed: int) -> bool:
    """Whether the mover could have seen anything else after the move."""
    adapter, seat = before._adapter, before.viewer
    seen = to_data(adapter, after._position, seat)
    for number in range(_DOUBTS):
        world = world_of(before, seed, number)
        make_move(adapter, world, move)
        if to_data(adapter, world.determinized(seat, 0, 0), seat) != seen:
            return True
    return False


def _secrets(view: View) -> int:
    hand = view._adapter.player(view._position, view.viewer, sees_hand=False).reserved
    return sum(card.id is None for card in hand)


def _luck(judge: Judge, before: View, move: Move, expected: Array, after: View, seed: int) -> Any:
    """The chances with what turned up, less their mean over all that might have.

    Both are judged alike, so the mean is zero whatever the judge's faults (as in GNU Backgammon).
    """
    if not _reveals(before, move, after, seed):
        return 0.0
    if _secrets(after) <= _secrets(before):
        return judge.chances(after, None, seed, _AFTERWARDS).mean(axis=0) - expected
    known, unknown = (
        judge.chances(view, own, seed, _AROUND_A_SECRET, until_next_turn=True).mean(axis=0)
        for view, own in ((after, None), (before, move))
    )
    return known - unknown


def _as_game(game: object) -> Game:
    if isinstance(game, View):
        raise InvalidValueError("review takes a Game or its record; a View lacks the rivals' cards")
    whole = game.copy() if isinstance(game, Game) else Game.load(checks.file_path("game", game))
    if not whole.history:
        raise InvalidValueError("there is nothing to review: no move has been made")
    return whole


def _decisions(
    views: Sequence[View], moves: Sequence[Move], judged: Sequence[_Judged]
) -> pd.DataFrame:
    rows = []
    for view, move, (options, luck, _, why) in zip(views, moves, judged, strict=False):
        best, seat = next(iter(options)), view.viewer
        chance, loss = options[best][seat], options[best][seat] - options[move][seat]
        rows.append(
            (view.round, seat, str(move), str(best), chance, max(loss, 0.0), luck[seat], why)
        )
    return pd.DataFrame(rows, columns=[*_COLUMNS, "why"])


def _seats(table: pd.DataFrame, chances: Array, judged: Sequence[_Judged]) -> pd.DataFrame:
    seats, luck = range(chances.shape[1]), sum(one.luck for one in judged)
    own = table.groupby("seat")[["loss", "luck"]].sum().reindex(seats, fill_value=0.0)
    skill = chances[-1] - chances[0] - luck
    return pd.DataFrame(
        {
            "seat": seats,
            "start": chances[0],
            "skill": skill,
            "luck": luck,
            "result": chances[-1],
            "loss": own["loss"].to_numpy(),
            "own_luck": own["luck"].to_numpy(),
            "unforeseen": skill - sum(one.error for one in judged),
        }
    )


def _details(
    table: pd.DataFrame, views: Sequence[View], judged: Sequence[_Judged]
) -> dict[str, pd.DataFrame]:
    trace = [next(iter(one.options.values())) for one in judged]
    if views[-1].outcome is not None:
        trace.append(np.array(views[-1]._position.shares()) / whole_win(views[-1]._adapter.players))
    worst = table[table["loss"] >= _NOTABLE].nlargest(_TURNING_POINTS, "loss")
    worst = worst.reset_index(names="decision")
    options = [
        (number, str(move), chances[view.viewer])
        for number, (view, one) in enumerate(zip(views[:-1], judged, strict=False))
        for move, chances in one.options.items()
    ]
    steps = [
        (number, view.round, seat, chance)
        for number, (view, chances) in enumerate(zip(views, trace, strict=True))
        for seat, chance in enumerate(chances)
    ]
    return {
        "seats": _seats(table, np.array(trace), judged),
        "turning_points": worst.assign(board=[str(views[at]) for at in worst["decision"]]),
        "chances": pd.DataFrame(steps, columns=["decision", "round", "seat", "chance"]),
        "options": pd.DataFrame(options, columns=["decision", "move", "chance"]),
    }


def _ending(game: Game) -> str:
    if game.outcome is None:
        return f"The game is unfinished, in round {game.round}, so a result is a seat's chance now."
    winners = listing((ORDINALS[seat] for seat in game.outcome.winners), "and")
    won = "player won" if len(game.outcome.winners) == 1 else "players shared the win"
    return f"The {winners} {won} after {counted(game.round, 'round')}."


def _at(row: Any) -> str:
    return f"the {ORDINALS[row['seat']]} player's '{row['move']}' in round {row['round']}"


def _verdict(game: Game, table: pd.DataFrame, details: Mapping[str, pd.DataFrame]) -> Iterator[str]:
    yield f"{_ending(game)} Errors, skill and luck are in percentage points of the chance to win."
    for seat in details["seats"].itertuples():
        yield (
            f"The {ORDINALS[seat.seat]} player started at {seat.start:.0%} and ended at "
            f"{seat.result:.0%}: {100 * seat.skill:+z.0f} by skill and {100 * seat.luck:+z.0f} by "
            f"luck. Its errors cost {100 * seat.loss:.0f} in all."
        )
    most = details["seats"].loc[details["seats"]["unforeseen"].idxmax()]
    if most["unforeseen"] >= _MUCH_UNFORESEEN:
        yield (
            f"The {ORDINALS[int(most['seat'])]} player's skill includes "
            f"{100 * most['unforeseen']:+z.0f} that nobody's errors explain: its position proved "
            "better than the judge had thought."
        )
    if details["turning_points"].empty:
        yield "No decision cost much."
    else:
        worst = details["turning_points"].iloc[0]
        yield (
            f"The costliest decision was {_at(worst)}, which cost {100 * worst['loss']:.0f}; "
            f"'{worst['best']}' was better. {review_page.reasons(worst)}"
        )
    draw = table.loc[table["luck"].abs().idxmax()]
    if abs(draw["luck"]) >= _NOTABLE_LUCK:
        yield (
            f"The draw that mattered most followed {_at(draw)}, and changed that player's chance "
            f"by {100 * draw['luck']:+z.0f}."
        )


@public
def review(
    game: Game | checks.PathLike,
    *,
    bot: ExpertBot | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    executor: "Executor | None" = None,
) -> Review:
    """Judge each decision of a game, or of its record, from only what the mover knew.

    A row has `round`, `seat`, `move`, `best`, the mover's `chance` before it, the `loss` of chance
    against `best`, and the `luck` that the cards then turned up brought the mover. `why` is the
    likeliest line after the move.
    `details["seats"]` splits each seat's `result` into `start`, `skill` and `luck`, and sums its
    `loss`. Skill is what all seats' decisions did for it, and `unforeseen` is the part that no
    seat's losses explain. `own_luck` counts only what its own moves turned up.
    `details["chances"]` has the plot's figures, and `details["options"]` the leading moves.
    `details["turning_points"]` has the costliest decisions, each with its `board`, the rivals'
    `threats`, and the line after the best move as `best_why`. A larger
    budget, as in `bot="expert:budget=20000"`, judges more deeply and takes longer.
    """
    whole, seed = _as_game(game), checks.seed_or_fresh(seed)
    if bot is None:
        bot = default_expert(whole.rules, whole._adapter.players, "a review")
    expert = to_expert("bot", bot)
    contest = Contest(whole.rules, (expert,) * whole._adapter.players)
    runner, moves, views = (
        Runner(workers, executor, progress),
        whole.history,
        list(positions_of(whole)),
    )
    numbers, judged = range(len(moves) + (whole.outcome is None)), list[_Judged]()
    with (
        runner.watching(len(numbers), "review", "decisions") as advance,
        runner.playing(_JudgeDecisions(whole, expert, seed), numbers) as chunks,
    ):
        for chunk, part in chunks:
            judged += part
            advance(len(chunk))
    table = _decisions(views, moves, judged)
    details = _details(table, views, judged)
    details["turning_points"] = _explained(details["turning_points"], views, expert, seed)
    return Review(
        title="Review of a game",
        table=table,
        verdict="\n".join([*_verdict(whole, table, details), *expert._reason.splitlines()]),
        details=details,
        found={},
        rules=whole.rules,
        bots=(str(expert),),
        bot_versions=(expert._version_in(contest.adapter),),
        seed=seed,
        version=__version__,
        _chart=Chart("review", "chance", "move", _COLUMNS),
        _game=whole,
    )
