"""A position that can be read and shown, in any game."""

from typing import Any

from splendor import _core as core
from splendor.decks.components import AnyCard, AnyNoble, label, power_of
from splendor.decks.gems import AnyGems
from splendor.games.spec import GameAdapter
from splendor.games.types import Outcome, Player
from splendor.rules.rules import Rules
from splendor.util.words import counted


class Board:
    __slots__ = ("_adapter", "_position")

    _adapter: GameAdapter
    _position: core.Position

    def _sees_hand_of(self, seat: int) -> bool:
        return True

    @property
    def rules(self) -> Rules:
        return self._adapter.rules

    @property
    def seat(self) -> int:
        """The seat to move, from 0; once the game is over, the seat that moved last."""
        return self._position.seat

    @property
    def phase(self) -> str:
        """The decision that is due, such as "action", "return" or "noble"; or "over"."""
        return self._adapter.phase(self._position)

    @property
    def round(self) -> int:
        """From 1."""
        return self._adapter.round(self._position)

    @property
    def bank(self) -> AnyGems:
        return self._adapter.bank(self._position)

    @property
    def market(self) -> tuple[tuple[AnyCard | None, ...], ...]:
        """Three rows of cards, tier 1 first, with None in a gap."""
        return self._adapter.market(self._position)

    @property
    def deck_sizes(self) -> tuple[int, ...]:
        return self._adapter.deck_sizes(self._position)

    @property
    def nobles(self) -> tuple[AnyNoble, ...]:
        """Those that have not yet visited anyone."""
        return self._adapter.nobles_left(self._position)

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(map(self._player, range(self._adapter.players)))

    @property
    def extras(self) -> Any:
        """What an expansion or a sequel adds to the table and the seats. None in the base game."""
        return self._adapter.extras(self._position, self._sees_hand_of)

    def _player(self, seat: int) -> Player:
        return self._adapter.player(self._position, seat, sees_hand=self._sees_hand_of(seat))

    @property
    def outcome(self) -> Outcome | None:
        """None until the game is over."""
        position = self._position
        if not position.is_over:
            return None
        shares = position.shares()
        return Outcome(
            self._adapter.ending(position),
            tuple(seat for seat, share in enumerate(shares) if share),
            tuple(self._adapter.points(position, seat) for seat in range(len(shares))),
        )

    def __str__(self) -> str:
        return self._adapter.spec.display.describe(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._adapter.spec.display.status(self)}>"

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]

    def _repr_svg_(self) -> str:
        return self._adapter.spec.display.draw(self)

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self._repr_svg_()}</div>'


def card_in_words(view: Board, card: AnyCard) -> str:
    facts = [f"tier {card.tier} {view._adapter.theme.word(card.bonus or '')}".strip()]
    facts += [counted(card.points, "point")] if card.points else []
    facts += [view._adapter.theme.text(power_of(card))] if power_of(card) else []
    return f"card {label(card)} ({', '.join(facts)})"
