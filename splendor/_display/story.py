"""A game told a turn at a time."""

from collections.abc import Iterator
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


def turns(game: Game) -> Iterator[Turn]:
    board, moves, phrases = game._opening(), list[Move](), list[str]()
    history = game.history
    for number, move in enumerate(history, 1):
        round_, seat, visited = board.round, board.seat, len(board.players[board.seat].nobles)
        moves.append(move)
        phrases.append(_in_words(board, move))
        board.play(move)
        player = board.players[seat]
        phrases += [f"receives noble {label(noble)}" for noble in player.nobles[visited:]]
        if board.phase in ("action", "over") or number == len(history):
            yield Turn(round_, seat, tuple(moves), ", ".join(filter(None, phrases)), player.points)
            moves, phrases = [], []


def grid(game: Game) -> Grid:
    rows = [[str(t.round), ORDINALS[t.seat], t.words, str(t.points)] for t in turns(game)]
    return Grid(("round", "seat", "turn", "points"), rows)
