"""A position as plain text."""

from typing import TYPE_CHECKING

from splendor._util.words import ORDINALS, counted, listing, printable
from splendor.decks._components import Card, HiddenCard, Noble
from splendor.decks._gems import KINDS, Gems

if TYPE_CHECKING:
    from splendor.game._board import Board
    from splendor.game._players import Player

_DECISIONS = {"action": "to move", "return": "to return a token", "noble": "to choose a noble"}
_ENDINGS = {"target": "", "stalemate": " in stalemate", "round_limit": " at the round limit"}


def status(board: "Board") -> str:
    outcome = board.outcome
    if outcome is None:
        return f"round {board.round}, {ORDINALS[board.seat]} player {_DECISIONS[board.phase]}"
    winners = listing((ORDINALS[seat] for seat in outcome.winners), "and")
    won = "player wins" if len(outcome.winners) == 1 else "players share the win"
    return f"over after {counted(board.round, 'round')}{_ENDINGS[outcome.ending]}, {winners} {won}"


def headline(board: "Board") -> str:
    text = status(board)
    return text[0].upper() + text[1:]


def _line(label: str, gems: Gems | None = None, note: str = "") -> str:
    counts = "".join(f"{count or '.':>6}" for count in gems or ())
    return f"{label:<34}{counts}  {printable(note)}".rstrip()


def _card(card: Card | HiddenCard | None, prefix: str = "") -> str:
    if not isinstance(card, Card):
        return _line(f"  {prefix}{'(empty)' if card is None else f'tier {card.tier}, hidden'}")
    points = counted(card.points, "point") if card.points else ""
    return _line(f"  {prefix}{card.id:>3} {card.bonus:<6}{points}", card.cost, card.name)


def _noble(noble: Noble, prefix: str = "") -> str:
    label = f"  {prefix}{noble.id:>3} {'':<6}{counted(noble.points, 'point')}"
    return _line(label, noble.needs, noble.name)


def _player(seat: int, player: "Player") -> list[str]:
    return [
        f"{ORDINALS[seat]} player: {counted(player.points, 'point')}, "
        f"{counted(len(player.cards), 'card')}",
        _line("  tokens", player.tokens),
        _line("  bonuses", player.bonuses),
        *(_card(card, "reserved ") for card in player.reserved),
        *(_noble(noble, "noble    ") for noble in player.nobles),
    ]


def describe(board: "Board") -> str:
    lines = [
        headline(board),
        " " * 34 + "".join(f"{kind:>6}" for kind in KINDS),
        _line("Bank", board.bank),
    ]
    if board.nobles:
        lines += ["Nobles", *map(_noble, board.nobles)]
    for tier in (3, 2, 1):
        lines.append(f"Tier {tier} ({board.deck_sizes[tier - 1]} in the deck)")
        lines += map(_card, board.market[tier - 1])
    for seat, player in enumerate(board.players):
        lines += _player(seat, player)
    return "\n".join(lines)
