"""A game told a turn at a time."""

from typing import NamedTuple

from splendor._display.summary import Grid
from splendor._util.words import ORDINALS, counted
from splendor.decks._components import Card, label
from splendor.game._board import Board
from splendor.game._game import Game
from splendor.game._moves import Move


class Turn(NamedTuple):
    round: int
    seat: int
    moves: tuple[Move, ...]
    words: str
    points: int  # afterwards


def _card_in_reach(board: Board, card_id: int | None) -> str:
    reach = [*(card for row in board.market for card in row), *board.players[board.seat].reserved]
    card = next(card for card in reach if isinstance(card, Card) and card.id == card_id)
    points = f", {counted(card.points, 'point')}" if card.points else ""
    return f"card {label(card)} (tier {card.tier} {card.bonus}{points})"


def _in_words(board: Board, move: Move) -> str:
    """As the whole table sees it, so a blind reserve stays secret."""
    if move.kind in ("buy", "reserve"):
        return f"{move.kind}s {_card_in_reach(board, move.card)}"
    if move.kind == "reserve_deck":
        return f"reserves blind from tier {move.tier}"
    verb, _, rest = str(move).partition(" ")
    return {"take": f"takes {rest}", "return": f"returns {rest}", "pass": "passes"}.get(verb, "")


class Narrator:
    """Follows a game from its opening, at a cost for each move that does not grow."""

    def __init__(self, game: Game) -> None:
        self._board = game._opening()
        self._is_midturn = False
        self.turns: list[Turn] = []  # the last may be unfinished
        for move in game.history:
            self.follow(move)

    def follow(self, move: Move) -> None:
        board = self._board
        turn = self.turns.pop() if self._is_midturn else Turn(board.round, board.seat, (), "", 0)
        phrases, waiting = [turn.words, _in_words(board, move)], board.nobles
        board.play(move)
        left = board.nobles  # not from `players`, which reads the game's whole log
        phrases += [f"receives noble {label(noble)}" for noble in waiting if noble not in left]
        words = ", ".join(filter(None, phrases))
        points = board._compiled.points(board._position, turn.seat)
        self.turns.append(turn._replace(moves=(*turn.moves, move), words=words, points=points))
        self._is_midturn = board.phase not in ("action", "over")

    @property
    def finished_turns(self) -> int:
        return len(self.turns) - self._is_midturn


def turns(game: Game) -> list[Turn]:
    return Narrator(game).turns


def grid(game: Game) -> Grid:
    rows = [[str(t.round), ORDINALS[t.seat], t.words, str(t.points)] for t in turns(game)]
    return Grid(("round", "seat", "turn", "points"), rows)
