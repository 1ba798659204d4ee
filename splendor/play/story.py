"""A game told a turn at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from splendor.decks.components import label
from splendor.display.summary import Grid
from splendor.games.board import Board, card_in_words
from splendor.play.game import Game, View
from splendor.play.moves import Move
from splendor.util.words import ORDINALS

# By a move's first word, with the rest of its text. A rival does not see what is kept or buried.
_PHRASES = {
    "pass": "passes",
    "noble": "chooses noble {}",
    "royal": "chooses royal {}",
    "city": "takes city {}",
    "post": "gains post {}",
    "gem": "takes a further {}",
    "copy": "copies {}",
    "free": "takes {} free",
    "place": "places a stronghold on {}",
    "lift": "lifts a stronghold from {}",
    "remove": "removes a stronghold from {}",
    "keep": "keeps one of the cards",
    "bury": "puts a card under the deck",
    "look": "looks at {}",
    "privilege": "spends a privilege on {}",
    "replenish": "replenishes the board",
    "colour": "makes it {}",
    "counterfeiter": "takes counterfeiter {}",
    "claim": "claims the win",
}


class Turn(NamedTuple):
    round: int
    seat: int
    moves: tuple[Move, ...]
    words: str
    points: int  # afterwards


def card_of(board: Board, move: Move) -> str:
    """The card that a move names, in words."""
    cards = board._adapter.cards if move.card is not None else ()
    return next((card_in_words(board, card) for card in cards if card.id == move.card), "")


def subject_of(board: Board, move: Move) -> str:
    """What a move's ids or cells stand for."""
    if move.kind in ("take", "privilege") and move.details:
        kinds = (board.extras.board[cell] for cell in move.details)
        return board._adapter.theme.text(" ".join(kinds))
    return card_of(board, move)


def in_words(board: Board, move: Move, *, is_secret: bool = True) -> str:
    """As the whole table sees it, so a blind reserve stays secret."""
    verb, _, rest = str(move).partition(" ")
    if move.kind in ("reserve_deck", "reserve_orient"):
        return f"reserves blind from {'Orient ' * (move.kind == 'reserve_orient')}tier {move.tier}"
    if verb in ("keep", "bury") and not is_secret:
        return f"{'keeps' if verb == 'keep' else 'buries'} the {rest} card"
    if subject := subject_of(board, move):
        rest = subject if move.card is not None else f"{subject} from {rest}"
    return _PHRASES.get(verb, f"{verb}s {{}}").format(rest).strip()


def _posts(board: Board, seat: int) -> list[str]:
    owned = board.extras.seats[seat].posts if board.rules.posts else ()
    return [f"post {post.id} ({post.power.replace('_', ' ')})" for post in owned]


class Narrator:
    """Follows a game from its opening, at a cost for each move that does not grow."""

    def __init__(self, game: Game) -> None:
        self._board = game._opening()
        self._is_midturn = self._has_acted = False
        self.turns: list[Turn] = []  # the last may be unfinished
        for move in game.history:
            self.follow(move)
        self._board = game.copy()  # a replay knows only the draws that were made so far

    def follow(self, move: Move) -> None:
        board = self._board
        turn = self.turns.pop() if self._is_midturn else Turn(board.round, board.seat, (), "", 0)
        has_acted = self._is_midturn and self._has_acted
        is_extra = has_acted and board.phase == "action" and board.rules._has_powers
        self._has_acted = has_acted or board.phase == "action"
        phrases = [
            turn.words,
            "plays an extra turn" * is_extra,
            "" if move.kind in ("noble", "royal", "post") else in_words(board, move),
        ]
        waiting, posts = board.nobles, _posts(board, turn.seat)
        board.play(move)
        left = board.nobles  # not from `players`, which reads the game's whole log
        phrases += [
            f"receives {type(tile).__name__.lower()} {label(tile)}"
            for tile in waiting
            if tile not in left
        ]
        phrases += [f"gains {post}" for post in _posts(board, turn.seat) if post not in posts]
        words = ", ".join(filter(None, phrases))
        points = board._adapter.points(board._position, turn.seat)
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


def positions_of(game: Game) -> Iterator[View]:
    """Before each decision and after the last, as the seat to move saw it."""
    board = game._opening()
    for move in game.history:
        yield board.view(board.seat)
        board.play(move)
    yield board.view(board.seat)
