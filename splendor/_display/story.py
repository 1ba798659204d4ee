"""A game told a turn at a time."""

from typing import NamedTuple

from splendor._display.summary import Grid
from splendor._util.words import ORDINALS
from splendor.decks._components import label
from splendor.game._board import Board
from splendor.game._game import Game
from splendor.game._moves import Move
from splendor.studies._plan import card_in_words

_PHRASES = {
    "take": "takes {}",
    "return": "returns {}",
    "pass": "passes",
    "noble": "chooses noble {}",
}


class Turn(NamedTuple):
    round: int
    seat: int
    moves: tuple[Move, ...]
    words: str
    points: int  # afterwards


def card_of(board: Board, move: Move) -> str:
    """The card that a move buys or reserves, if it names one."""
    if move.kind not in ("buy", "reserve"):
        return ""
    hand = board._player(board.seat).reserved
    reach = (card for row in (*board.market, hand) for card in row if card)
    card = next((card for card in reach if card.id == move.card and card.id is not None), None)
    return "" if card is None else card_in_words(board, card)  # type: ignore[arg-type]


def in_words(board: Board, move: Move) -> str:
    """As the whole table sees it, so a blind reserve stays secret."""
    if card := card_of(board, move):
        return f"{move.kind}s {card}"
    if move.kind == "reserve_deck":
        return f"reserves blind from tier {move.tier}"
    verb, _, rest = str(move).partition(" ")
    return _PHRASES.get(verb, f"plays '{verb} {{}}'").format(rest).replace(" '", "'", not rest)


class Narrator:
    """Follows a game from its opening, at a cost for each move that does not grow."""

    def __init__(self, game: Game) -> None:
        self._board = game._opening()
        self._is_midturn = False
        self.turns: list[Turn] = []  # the last may be unfinished
        for move in game.history:
            self.follow(move)
        self._board = game.copy()  # a replay knows only the draws that were made so far

    def follow(self, move: Move) -> None:
        board = self._board
        turn = self.turns.pop() if self._is_midturn else Turn(board.round, board.seat, (), "", 0)
        phrases = [turn.words, "" if move.kind == "noble" else in_words(board, move)]
        waiting = board.nobles
        board.play(move)
        left = board.nobles  # not from `players`, which reads the game's whole log
        phrases += [f"receives noble {label(noble)}" for noble in waiting if noble not in left]
        words = ", ".join(filter(None, phrases))
        points = board._compiled.points(board._position, turn.seat)
        self.turns.append(turn._replace(moves=(*turn.moves, move), words=words, points=points))
        self._is_midturn = board.seat == turn.seat and board.phase != "over"

    @property
    def finished_turns(self) -> int:
        return len(self.turns) - self._is_midturn


def turns(game: Game) -> list[Turn]:
    return Narrator(game).turns


def grid(game: Game) -> Grid:
    rows = [[str(t.round), ORDINALS[t.seat], t.words, str(t.points)] for t in turns(game)]
    return Grid(("round", "seat", "turn", "points"), rows)
