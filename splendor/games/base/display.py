"""A position as plain text and as SVG."""

from collections.abc import Mapping
from typing import Any

from splendor.decks.components import AnyCard, HiddenCard
from splendor.decks.gems import AnyGems
from splendor.display.pages import render
from splendor.display.palette import GEMS, look_of
from splendor.games.board import Board
from splendor.games.types import Player
from splendor.rules.domains import theme_of
from splendor.util.words import ORDINALS, counted, listing, printable

DECISIONS = {"action": "to move", "return": "to return a token", "noble": "to choose a noble"}
_ENDINGS = {"target": "", "stalemate": " in stalemate", "round_limit": " at the round limit"}


def status(board: Board, decisions: Mapping[str, str] = DECISIONS) -> str:
    outcome = board.outcome
    if outcome is None:
        return f"round {board.round}, {ORDINALS[board.seat]} player {decisions[board.phase]}"
    winners = listing((ORDINALS[seat] for seat in outcome.winners), "and")
    won = "player wins" if len(outcome.winners) == 1 else "players share the win"
    return f"over after {counted(board.round, 'round')}{_ENDINGS[outcome.ending]}, {winners} {won}"


def headline(board: Board) -> str:
    text = board._adapter.spec.display.status(board)
    return text[0].upper() + text[1:]


class Sheet:
    """The lines of a board, with a column for each kind of token."""

    nobles, noble = "Nobles", "noble"

    def __init__(self, board: Board) -> None:
        self.board, self.theme = board, theme_of(board.rules)
        self.width = max(6, *(len(name) + 1 for name in self.theme.names))

    def line(self, label: str, gems: AnyGems | None = None, note: str = "") -> str:
        counts = "".join(f"{count or '.':>{self.width}}" for count in gems or ())
        return f"{label:<{28 + self.width}}{counts}  {printable(note)}".rstrip()

    def item(self, item: Any, bonus: str, gems: AnyGems, prefix: str, note: str) -> str:
        points = counted(item.points, "point") if item.points or not bonus else ""
        return self.line(f"  {prefix}{item.id:>3} {bonus:<{self.width}}{points}", gems, note)

    def bonus(self, card: Any) -> str:
        return self.theme.word(card.bonus)

    def note(self, item: Any) -> str:
        return str(item.name)

    def card(self, card: AnyCard | HiddenCard | None, prefix: str = "") -> str:
        if card is None:
            return self.line(f"  {prefix}(empty)")
        if isinstance(card, HiddenCard):
            return self.line(f"  {prefix}tier {card.tier}, hidden")
        return self.item(card, self.bonus(card), card.cost, prefix, self.note(card))

    def tile(self, noble: Any, prefix: str = "") -> str:
        return self.item(noble, "", noble.needs, prefix, self.note(noble))

    def tiles(self) -> list[str]:
        return [self.nobles, *map(self.tile, self.board.nobles)] if self.board.nobles else []

    def decks(self, tier: int) -> str:
        return f"{self.board.deck_sizes[tier - 1]} in the deck"

    def player(self, seat: int, player: Player) -> list[str]:
        return [
            f"{ORDINALS[seat]} player: {counted(player.points, 'point')}, "
            f"{counted(len(player.cards), 'card')}",
            self.line("  tokens", player.tokens),
            self.line("  bonuses", player.bonuses),
            *(self.card(card, "reserved ") for card in player.reserved),
            *(self.tile(noble, f"{self.noble:<9}") for noble in player.nobles),
        ]

    def __str__(self) -> str:
        board = self.board
        lines = [
            headline(board),
            " " * (28 + self.width) + "".join(f"{kind:>{self.width}}" for kind in self.theme.names),
            self.line("Bank", board.bank),
            *self.tiles(),
        ]
        for tier in (3, 2, 1):
            lines += [f"Tier {tier} ({self.decks(tier)})", *map(self.card, board.market[tier - 1])]
        for seat, player in enumerate(board.players):
            lines += self.player(seat, player)
        return "\n".join(lines)


def describe(board: Board) -> str:
    return str(Sheet(board))


def draw(board: Board, sheet: Any = None) -> str:
    """With the modules, `sheet` has the words for what they add."""
    theme = theme_of(board.rules)
    return render(
        "games/base/board.svg",
        board=board,
        headline=headline(board),
        looks={kind: look_of(theme.word(kind), theme.meanings) for kind in GEMS},
        theme=theme,
        sheet=sheet,
        columns=max(4, *map(len, board.market)),
        marked=board.outcome.winners if board.outcome else (board.seat,),
    )
