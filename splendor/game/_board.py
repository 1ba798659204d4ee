"""What a game and a seat's view of it have in common: a position that can be read."""

from typing import Any

from splendor import _core as core
from splendor._util import checks
from splendor._util.words import counted
from splendor.decks.components import MAX_ID, AnyCard, AnyNoble, Counterfeiter, label
from splendor.decks.gems import STANDARD, AnyGems
from splendor.errors import InvalidValueError
from splendor.game._moves import Move
from splendor.game._players import Outcome, Player
from splendor.game._spec import Compiled
from splendor.rules._rules import Rules


class Board:
    __slots__ = ("_compiled", "_position")

    _compiled: Compiled
    _position: core.Position

    def _sees_hand_of(self, seat: int) -> bool:
        return True

    @property
    def rules(self) -> Rules:
        return self._compiled.rules

    @property
    def seat(self) -> int:
        """The seat to move, from 0; once the game is over, the seat that moved last."""
        return self._position.seat

    @property
    def phase(self) -> str:
        """The decision that is due, such as "action", "return" or "noble"; or "over"."""
        return self._compiled.phase(self._position)

    @property
    def round(self) -> int:
        """From 1."""
        return self._compiled.round(self._position)

    @property
    def bank(self) -> AnyGems:
        return self._compiled.bank(self._position)

    @property
    def market(self) -> tuple[tuple[AnyCard | None, ...], ...]:
        """Three rows of cards, tier 1 first, with None in a gap."""
        return self._compiled.market(self._position)

    @property
    def deck_sizes(self) -> tuple[int, ...]:
        return self._compiled.deck_sizes(self._position)

    @property
    def nobles(self) -> tuple[AnyNoble, ...]:
        """Those that have not yet visited anyone."""
        return self._compiled.nobles_left(self._position)

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(map(self._player, range(self._compiled.players)))

    @property
    def extras(self) -> Any:
        """What an expansion or a sequel adds to the table and the seats. None in the base game."""
        return self._compiled.extras(self._position, self._sees_hand_of)

    def _player(self, seat: int) -> Player:
        return self._compiled.player(self._position, seat, sees_hand=self._sees_hand_of(seat))

    @property
    def outcome(self) -> Outcome | None:
        """None until the game is over."""
        position = self._position
        if not position.is_over:
            return None
        shares = position.shares()
        return Outcome(
            self._compiled.ending(position),
            tuple(seat for seat, share in enumerate(shares) if share),
            tuple(self._compiled.points(position, seat) for seat in range(len(shares))),
        )

    @property
    def history(self) -> tuple[Move, ...]:
        """Every decision so far. Playing them on the same deal gives this position."""
        moves, start = self._compiled.history(self._position), self._position.start
        return tuple(map(self._compiled.shown, moves if start is None else moves[start.skipped :]))

    def legal_moves(self) -> list[Move]:
        """Each purchase is listed once, with the payment that spends the least gold."""
        moves = self._position.legal_moves()
        return moves if self._compiled.theme is STANDARD else list(map(self._compiled.shown, moves))

    def payments(self, card: AnyCard | Counterfeiter | int) -> list[AnyGems]:
        """Every way for the seat to move to pay for a card now, the least gold first.

        The list is empty if that seat cannot buy the card now.
        """
        if (ways := self._compiled.other_payments(self._position, card)) is not None:
            return list(ways)
        card_id = checks.whole_number("a card's id", getattr(card, "id", card), 0, MAX_ID)
        if not any(move.kind == "buy" and move.card == card_id for move in self.legal_moves()):
            if card_id not in (card.id for card in self._compiled.cards):
                raise InvalidValueError(f"there is no card {card_id} in these rules")
            return []
        return list(self._compiled.payments(self._position, card_id))

    def __str__(self) -> str:
        return str(self._compiled.spec.display("text").describe(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._compiled.spec.display('text').status(self)}>"

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]

    def _repr_svg_(self) -> str:
        return str(self._compiled.spec.display("picture").draw(self))

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self._repr_svg_()}</div>'


def card_in_words(view: Board, card: AnyCard) -> str:
    facts = [f"tier {card.tier} {view._compiled.theme.word(card.bonus or '')}".strip()]
    facts += [counted(card.points, "point")] if card.points else []
    return f"card {label(card)} ({', '.join(facts)})"
