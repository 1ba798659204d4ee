"""What tends to follow a move, and what the rivals threaten, from short playouts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from splendor import _core as core
from splendor.analysis.proofs import Proofs
from splendor.batch.jobs import Contest, Played
from splendor.bots.base import Bot
from splendor.bots.builtin import GreedyBot
from splendor.bots.learned import ExpertBot, LearnedBot, StrongBot
from splendor.bots.seating import Switch
from splendor.decks.components import label
from splendor.engine.records import is_unfinished
from splendor.games.board import card_in_words
from splendor.play.game import View
from splendor.play.moves import Move
from splendor.play.starts import Starts
from splendor.util.words import ORDINALS, listing

PLAYOUTS = 24
_ROUNDS = 2  # so every seat has two further turns
_OFTEN = 1 / 3  # of the playouts must have all the steps of a line
_MOST_STEPS = 5
_FOR_A_PROOF = 4  # playouts, by a search that sees a forced end
_PROOF_BUDGET = 400


class Step(NamedTuple):
    seat: int
    verb: str  # "reserve", "buy", "gain" or "win"
    kind: str = ""  # of card or tile
    piece: Any = None


Playout = list[Step]


def _pieces_in_sight(view: View) -> set[object]:
    hands = (card for player in view.players for card in player.reserved)
    return {*hands, *(card for row in view.market for card in row)}


def _steps(view: View, played: Played) -> list[Playout]:
    """For each playout, in order: what becomes of the cards now in sight and of tiles; any win."""
    adapter, events, in_sight = view._adapter, played.events, _pieces_in_sight(view)
    last = (view.round + _ROUNDS) * adapter.players + view.seat
    is_soon = events["round"].astype(int) * adapter.players + events["seat"] <= last
    games, found = played.game_of_each_event(), []
    for component in adapter.spec.measures_for(view.rules).components:
        usage, items = component.usage(events), component.items(adapter)
        own = {piece.id: type(piece) for piece in getattr(view.rules, component.field)}
        for is_gain, indexes in enumerate((usage.reserved, usage.gained)):
            indexes = indexes.reshape(len(events), -1)
            for at, column in np.argwhere((indexes != core.NOTHING) & is_soon[:, None]).tolist():
                piece = items[indexes[at, column]]
                is_card = hasattr(piece, "tier")
                if own.get(piece.id) is type(piece) and (not is_card or piece in in_sight):
                    verb = ("reserve", "buy" if is_card else "gain")[is_gain]
                    found.append((at, Step(int(events["seat"][at]), verb, component.noun, piece)))
    playouts: list[Playout] = [[] for _ in played.results]
    for at, step in sorted(found, key=lambda pair: pair[0]):
        playouts[games[at]].append(step)
    ends_soon = ~is_unfinished(played.results) & (
        played.results["rounds"][:, 0] <= view.round + _ROUNDS
    )
    for game, seat in np.argwhere(ends_soon[:, None] & (played.results["win_parts"] > 0)).tolist():
        playouts[game].append(Step(seat, "win"))
    return [list(dict.fromkeys(playout)) for playout in playouts]


def _playouts(
    view: View, moves: Sequence[Move], bots: Sequence[Bot], seed: int, count: int
) -> list[list[Playout]]:
    """So many after each move. A quick bot ends them, since their late rounds are not read."""
    later = min(view.round + _ROUNDS + 1, view.rules.max_rounds)
    seats = tuple(Switch(bot, GreedyBot(), later) for bot in bots)
    contest = Contest(view.rules, seats, Starts([view] * len(moves), moves))
    playouts = _steps(view, contest.play(seed, range(count * len(moves)), core.Flag(), log=True))
    return [playouts[at :: len(moves)] for at in range(len(moves))]


def _likeliest(playouts: Sequence[Playout]) -> tuple[Playout, float]:
    """Steps that all happen in one playout, chosen the commonest first; and in what share."""
    chosen: set[Step] = set()
    agreeing = playouts
    while len(chosen) < _MOST_STEPS:
        counts = Counter(step for playout in agreeing for step in playout if step not in chosen)
        often = [step for step in counts if counts[step] >= _OFTEN * len(playouts)]
        if not often:
            break
        # A win comes first, and then the winner's own steps.
        winners = {step.seat for step in chosen if step.verb == "win"}
        step = max(often, key=lambda one: (one.verb == "win", one.seat in winners, counts[one]))
        chosen.add(step)
        agreeing = [playout for playout in agreeing if step in playout]
    return [step for step in agreeing[0] if step in chosen], len(agreeing) / len(playouts)


def _phrases(view: View, steps: Playout, *, in_full: bool) -> Iterator[str]:
    """One seat's, with verbs that lack their final s."""
    for before, step in zip([None, *steps], steps, strict=False):
        if step.verb == "win":
            yield "win{s}"
        elif before and before.piece is step.piece:
            yield f"{step.verb}{{s}} it"
        else:
            is_card = in_full and step.verb != "gain"
            name = (
                card_in_words(view, step.piece) if is_card else f"{step.kind} {label(step.piece)}"
            )
            yield f"{step.verb}{{s}} " + name.replace("{", "{{").replace("}", "}}")


def _line_in_words(view: View, move: Move, playouts: Sequence[Playout]) -> str:
    def is_news(step: Step) -> bool:
        return not (step.verb == move.kind and getattr(step.piece, "id", None) == move.card)

    steps, share = _likeliest([list(filter(is_news, playout)) for playout in playouts])
    if not steps:
        return "after this, no one line is likely"
    if winners := {step.seat for step in steps if step.verb == "win"}:
        steps = [step for step in steps if step.seat in winners]
    clauses = []
    for seat in dict.fromkeys(step.seat for step in steps):
        own = [step for step in steps if step.seat == seat]
        phrases = listing(_phrases(view, own, in_full=False), "and").format(s="s")
        clauses.append(f"the {ORDINALS[seat]} player {phrases}")
    return f"after this, {'; '.join(clauses)}" + f" ({share:.0%} of trial games)" * (share < 1)


def _threats(view: View, playouts: Sequence[Playout]) -> Iterator[str]:
    """Most moves stop nothing, so the playouts of all of them show what a rival would do next."""
    for seat in range(view._adapter.players):
        steps, _ = _likeliest([[step for step in one if step.seat == seat] for one in playouts])
        scores = any(
            step.verb in ("gain", "win") or getattr(step.piece, "points", 0) for step in steps
        )
        if seat != view.viewer and scores:
            phrases = listing(_phrases(view, steps, in_full=True), "and").format(s="")
            yield f"The {ORDINALS[seat]} player threatens to {phrases}."


class Lines:
    """For the viewer's moves, with these bots playing on. `strong` stands in for an expert."""

    def __init__(
        self,
        view: View,
        moves: Sequence[Move],
        bots: Sequence[Bot],
        seed: int,
        count: int = PLAYOUTS,
    ) -> None:
        self._view, self._seed = view, seed
        self._network = next((bot for bot in bots if isinstance(bot, LearnedBot)), None)
        quick = [StrongBot._sharing(bot) if isinstance(bot, ExpertBot) else bot for bot in bots]
        standard = [Move(move._text) for move in moves]
        self._playouts = dict(
            zip(moves, _playouts(view, standard, quick, seed, count), strict=True)
        )

    def heed(self, proofs: Proofs) -> None:
        """After a move whose result is forced, only the playouts that end so are kept."""
        view = self._view

        def agreeing(playouts: list[Playout], wins: bool) -> list[Playout]:
            winners = ({step.seat for step in one if step.verb == "win"} for one in playouts)
            return [
                one
                for one, seats in zip(playouts, winners, strict=True)
                if seats and (view.viewer in seats) == wins
            ]

        for move in self._playouts.keys() & proofs.keys():
            kept = agreeing(self._playouts[move], proofs[move])
            if not kept and self._network:
                experts = [ExpertBot(budget=_PROOF_BUDGET)._like(self._network)] * len(view.players)
                (again,) = _playouts(view, [Move(move._text)], experts, self._seed, _FOR_A_PROOF)
                kept = agreeing(again, proofs[move])
            self._playouts[move] = kept or self._playouts[move]

    def after(self, move: Move) -> str:
        return _line_in_words(self._view, move, self._playouts[move])

    def threats(self) -> list[str]:
        """Each move counts alike, however many of its playouts were kept."""
        pooled = [own[at % len(own)] for own in self._playouts.values() for at in range(PLAYOUTS)]
        return list(_threats(self._view, pooled))
