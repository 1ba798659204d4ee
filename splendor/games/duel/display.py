"""A position of Duel as plain text and as SVG."""

from typing import Any

from splendor.decks.components import Counterfeiter, DuelCard, HiddenCard
from splendor.decks.gems import DuelGems
from splendor.display.pages import render
from splendor.display.palette import DUEL_GEMS
from splendor.games.board import Board
from splendor.games.duel.adapter import DECISIONS
from splendor.rules.domains import theme_of
from splendor.rules.fields import widths_of
from splendor.rules.presets import variant_of
from splendor.util.words import ORDINALS, counted, listing, printable

_STOPS = {"stalemate": " in stalemate", "round_limit": " at the round limit"}
_WAYS = {"colour": "points in one colour", "claim": "a claim"}
_LABEL = 42  # columns


def status(board: Board) -> str:
    outcome = board.outcome
    if outcome is None:
        return f"round {board.round}, {ORDINALS[board.seat]} player to {DECISIONS[board.phase]}"
    stopped = f"over after {counted(board.round, 'round')}{_STOPS.get(outcome.ending, '')}"
    if len(outcome.winners) > 1:
        return f"{stopped}, both players share the win"
    ways = [_WAYS.get(way, way) for way in board.extras.victories]
    how = f" by {listing(ways, 'and')}" if ways else ""
    return f"{stopped}, {ORDINALS[outcome.winners[0]]} player wins{how}"


def headline(board: Board) -> str:
    return status(board).capitalize()


def kinds_of(board: Board) -> list[str]:
    """Those that its game uses."""
    has_glass = variant_of(board.rules).counterfeiters
    return [kind for kind in DuelGems._fields if has_glass or kind != "glass"]


def ability_of(item: Any) -> str:
    return str(item.ability or "").replace("_", " ")


def standing(board: Board, seat: int) -> str:
    player, more = board.players[seat], board.extras.seats[seat]
    counts = {"point": player.points, "crown": more.crowns, "privilege": more.privileges}
    facts = [counted(count, noun) for noun, count in (counts | {"card": len(player.cards)}).items()]
    return f"{ORDINALS[seat].capitalize()} player: {', '.join(facts)}"


class _Writer:
    def __init__(self, board: Board) -> None:
        self.board, self.extras, self.theme = board, board.extras, theme_of(board.rules)
        self.words = {kind: self.theme.word(kind) for kind in kinds_of(board)}
        self.width = max(map(len, self.words.values())) + 1

    def line(self, label: str, gems: Any = None, *notes: str) -> str:
        counts = [getattr(gems, kind, 0) or "." for kind in self.words] if gems else []
        row = "".join(f"{count:>{self.width}}" for count in counts)
        return f"{label:<{_LABEL}}{row}  {', '.join(filter(None, notes))}".rstrip()

    def card(self, item: Any, prefix: str = "") -> str:
        if item is None or isinstance(item, HiddenCard):
            return f"  {prefix}{f'tier {item.tier}, hidden' if item else '(empty)'}"
        ability, name = self.theme.text(ability_of(item)), printable(item.name)
        if isinstance(item, Counterfeiter):
            return self.line(f"  {prefix}{item.id:>3} {ability}", item.cost, name)
        gives = [counted(item.points, "point")] * bool(item.points)
        if not isinstance(item, DuelCard):
            facts = filter(None, (*gives, ability, name))
            return f"  {prefix}{item.id:>3} {', '.join(facts)}"
        gives += [counted(item.crowns, "crown")] * bool(item.crowns)
        bonus = self.theme.word(item.bonus or "none")
        bonus = f"{item.bonus_count} {bonus}" if item.bonus_count > 1 else bonus
        label = f"  {prefix}{item.id:>3} {bonus:<7} {', '.join(gives)}"
        return self.line(label, item.cost, ability, name)

    def cells(self) -> list[str]:
        width = self.width + 1
        names = [f"{self.words.get(kind, '.'):<{width}}" for kind in self.extras.board.values()]
        lines = ["     " + "".join(f"{column:<{width}}" for column in "abcde")]
        lines += [f"  {row + 1}  {''.join(names[5 * row : 5 * row + 5])}" for row in range(5)]
        return [line.rstrip() for line in lines]

    def table(self) -> list[str]:
        board, extras = self.board, self.extras
        lines = [
            " " * _LABEL + "".join(f"{word:>{self.width}}" for word in self.words.values()),
            self.line("Bag", extras.bag),
        ]
        if board.nobles:
            lines += ["Royals", *map(self.card, board.nobles)]
        if extras.counterfeiters:
            lines.append(f"Counterfeiters ({extras.counterfeiters_left} in the deck)")
            lines += map(self.card, extras.counterfeiters)
        for tier in (3, 2, 1):
            lines.append(f"Tier {tier} ({board.deck_sizes[tier - 1]} in the deck)")
            lines += map(self.card, board.market[tier - 1])
        if extras.looked_at:
            lines.append("Looked at")
            lines += [self.card(card, f"{place:<7}") for place, card in extras.looked_at.items()]
        return lines

    def player(self, seat: int) -> list[str]:
        player, more = self.board.players[seat], self.extras.seats[seat]
        return [
            standing(self.board, seat),
            self.line("  tokens", player.tokens),
            self.line("  bonuses", player.bonuses),
            self.line("  points by colour", more.colour_points),
            *(self.card(card, "reserved ") for card in player.reserved),
            *(self.card(royal, "royal    ") for royal in player.nobles),
            *(
                f"  counterfeiter {card.id}: {self.theme.text(ability_of(card))}"
                for card in more.counterfeiters
            ),
        ]


def describe(board: Board) -> str:
    writer = _Writer(board)
    opening = [headline(board), *writer.cells(), *writer.table()]
    return "\n".join(opening + writer.player(0) + writer.player(1))


def draw(board: Board) -> str:
    return render(
        "games/duel/board.svg",
        board=board,
        extras=board.extras,
        headline=headline(board),
        standings=[standing(board, seat) for seat in range(2)],
        ability_of=ability_of,
        theme=theme_of(board.rules),
        looks={kind: DUEL_GEMS[kind] for kind in kinds_of(board)},
        columns=max(5, *widths_of(board.rules)),
        marked=board.outcome.winners if board.outcome else (board.seat,),
    )
