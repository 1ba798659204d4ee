"""What a game and a seat's view of it have in common: a position that can be read."""

import itertools
from typing import NamedTuple

from splendor._native import layout
from splendor._native.layout import NOTHING, Event
from splendor._native.loader import core
from splendor._util import checks
from splendor.decks._components import MAX_ID, Card, HiddenCard, Noble
from splendor.decks._gems import Gems, pack, spell, unpack
from splendor.errors import InvalidValueError
from splendor.game._compiled import Compiled
from splendor.game._moves import Move
from splendor.rules._rules import Rules

__all__ = ["Outcome", "Player"]


class Player(NamedTuple):
    """What one seat has. Cards and nobles are in the order in which they came."""

    tokens: Gems
    bonuses: Gems
    points: int
    cards: tuple[Card, ...]
    reserved: tuple[Card | HiddenCard, ...]
    nobles: tuple[Noble, ...]


class Outcome(NamedTuple):
    """How a game ended: "target", "stalemate" or "round_limit"; who won; each seat's points."""

    ending: str
    winners: tuple[int, ...]
    points: tuple[int, ...]


class Board:
    __slots__ = ("_compiled", "_position")

    _compiled: Compiled
    _position: core.Position

    def _sees_hand_of(self, seat: int) -> bool:
        return True

    def _events(self) -> list[Event]:
        return layout.read_events(self._position.events())

    @property
    def rules(self) -> Rules:
        return self._compiled.rules

    @property
    def seat(self) -> int:
        """The seat to move, from 0; once the game is over, the seat that moved last."""
        return self._position.seat

    @property
    def phase(self) -> str:
        """The decision that is due: "action", "return" or "noble"; or "over"."""
        return layout.PHASES[self._position.phase]

    @property
    def round(self) -> int:
        """From 1."""
        return self._position.round

    @property
    def bank(self) -> Gems:
        return unpack(self._position.bank)

    @property
    def market(self) -> tuple[tuple[Card | None, ...], ...]:
        """Three rows of cards, tier 1 first, with None in a gap."""
        cards, width = self._compiled.cards, self.rules.market_width
        places = [None if at == NOTHING else cards[at] for at in self._position.market()]
        return tuple(tuple(places[row * width : (row + 1) * width]) for row in range(3))

    @property
    def deck_sizes(self) -> tuple[int, ...]:
        return tuple(self._position.deck_sizes)

    @property
    def nobles(self) -> tuple[Noble, ...]:
        """Those that have not yet visited anyone."""
        return tuple(self._compiled.nobles[index] for index in self._position.nobles())

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(map(self._player, range(self._compiled.players)))

    def _player(self, seat: int) -> Player:
        cards, tiles = self._compiled.cards, self._compiled.nobles
        tokens, bonuses, points = self._position.holdings(seat)
        bought, hand, nobles = self._position.belongings(seat)
        reserved = [
            HiddenCard(cards[at].tier) if blind and not self._sees_hand_of(seat) else cards[at]
            for at, blind in hand.items()
        ]
        return Player(
            unpack(tokens),
            unpack(bonuses),
            points,
            tuple([cards[at] for at in bought]),
            tuple(reserved),
            tuple([tiles[at] for at in nobles]),
        )

    @property
    def outcome(self) -> Outcome | None:
        """None until the game is over."""
        position = self._position
        if position.phase != layout.OVER:
            return None
        seats = range(self._compiled.players)
        return Outcome(
            layout.ENDINGS[position.ending],
            tuple(seat for seat in seats if position.winners >> seat & 1),
            tuple(position.holdings(seat)[2] for seat in seats),
        )

    @property
    def history(self) -> tuple[Move, ...]:
        """Every decision so far. Playing them on the same deal gives this position."""
        return tuple(self._move(event) for event in self._events() if event.kind != layout.DEALT)

    def _move(self, event: Event) -> Move:
        kind, index = event.kind, event.choice
        if kind == layout.RESERVE and event.hidden:
            kind, index = layout.RESERVE_DECK, self._compiled.cards[event.card].tier - 1
        elif kind in (layout.RESERVE, layout.BUY):
            index = event.card
        elif kind == layout.NOBLE:
            index = event.noble
        move = self._compiled.moves[kind << 8 | index]
        assert move is not None
        return Move(f"{move} with {spell(unpack(event.gems))}") if event.extra_gold else move

    def legal_moves(self) -> list[Move]:
        """Each purchase is listed once, with the payment that spends the least gold."""
        return self._position.legal_moves()

    def payments(self, card: Card | int) -> list[Gems]:
        """Every way for the seat to move to pay for a card now, the least gold first.

        The list is empty if that seat cannot buy the card now.
        """
        card_id = checks.whole_number("a card's id", getattr(card, "id", card), 0, MAX_ID)
        if card_id not in self._compiled.card_index:
            raise InvalidValueError(f"there is no card {card_id} in these rules")
        if not any(move.kind == "buy" and move.card == card_id for move in self.legal_moves()):
            return []
        index = self._compiled.card_index[card_id]
        due = unpack(self._position.amount_due(index))
        held = unpack(self._position.holdings(self.seat)[0])
        # Candidates only: the engine says which of them settle the price.
        partial: list[tuple[int, ...]] = [()]
        for colour in range(5):
            counts = range(min(due[colour], held[colour]) + 1)
            least = sum(due[: colour + 1]) - held.gold
            extended = itertools.product(partial, counts)
            partial = [(*paid, count) for paid, count in extended if sum(paid) + count >= least]
        candidates = [Gems._make((*paid, sum(due) - sum(paid))) for paid in partial]
        legal = [gems for gems in candidates if self._position.accepts(index, pack(gems))]
        return sorted(legal, key=lambda gems: gems.gold)

    def __str__(self) -> str:
        from splendor._display.board_text import describe

        return describe(self)

    def __repr__(self) -> str:
        from splendor._display.board_text import status

        return f"<{type(self).__name__}: {status(self)}>"

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]

    def _repr_svg_(self) -> str:
        from splendor._display.board_picture import draw

        return draw(self)

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self._repr_svg_()}</div>'
