"""Reading the engine's positions, with the maps between its indexes and users' ids."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from splendor import _core as core
from splendor.decks.components import AnyCard, AnyNoble, HiddenCard
from splendor.decks.gems import COLOURS, Gems, pack, spell, unpack
from splendor.engine.records import ENDINGS, Layout
from splendor.game._classic import deals, packing, refusals
from splendor.game._moves import Move, code_of
from splendor.game._players import Player
from splendor.game._spec import Compiled, GameSpec
from splendor.games.base import bindings
from splendor.games.base.bindings import TIERS, MoveKind, Phase
from splendor.rules._fields import as_number
from splendor.rules._rules import Rules

EVENT = Layout(*bindings.EVENT_PROBE)
PHASES: dict[int, str] = {
    Phase.ACTING: "action",
    Phase.RETURNING: "return",
    Phase.CHOOSING_NOBLE: "noble",
    Phase.OVER: "over",
}


def by_tier(cards: Iterable[Any]) -> list[Any]:
    return sorted(cards, key=lambda card: (card.tier, card.id))


def _is_blind_reserve(event: Any) -> bool:
    return bool(event.kind == MoveKind.RESERVE and event.hidden)


class ClassicRules(Compiled):
    """The modules' engine has the same source, so its class starts from this one."""

    cards: Sequence[Any]
    nobles: Sequence[Any]
    _native: ClassVar[Any] = bindings
    _phases: ClassVar[Mapping[int, str]] = PHASES

    def __init__(self, spec: GameSpec, rules: Rules, players: int) -> None:
        self.spec, self.rules, self.players = spec, rules, players
        self.cards, self.nobles = self._components()
        if rules.noble_points is not None:
            self.nobles = [noble._replace(points=rules.noble_points) for noble in self.nobles]
        self._card_index = {card.id: index for index, card in enumerate(self.cards)}
        self._moves, self.codes = self._move_table()
        self.ruleset = core.Ruleset(spec.engine, players, *self._packed(), self._moves)

    def _components(self) -> tuple[list[Any], list[Any]]:
        """The cards and the nobles, in the engine's order."""
        return by_tier(self.rules.cards), list(self.rules.noble_tiles)

    def _move_table(self) -> packing.MoveTable:
        return packing.move_table(tuple(self._card_index), tuple(tile.id for tile in self.nobles))

    def _packed(self) -> tuple[bytes, bytes]:
        cards = [(card, card.tier - 1, COLOURS.index(card.bonus)) for card in self.cards]
        return bindings.pack_rules(*packing.arguments(self.rules, self.players, cards, self.nobles))

    def _unknown_code(self, move: Move) -> int:
        """For a move that these rules never offer."""
        kind = MoveKind.__members__.get(move.kind.upper(), MoveKind.DEALT)
        return code_of(kind, core.NOTHING)

    def encode(self, move: Move) -> tuple[int, int | None]:
        code = self.codes.get(f"buy {move.card}" if move.kind == "buy" else move._text)
        if move.gems is not None and not isinstance(move.gems, Gems):
            return code_of(MoveKind.DEALT, 0), None
        detail = None if move.gems is None else pack(move.gems)
        return self._unknown_code(move) if code is None else code, detail

    def _refuse_other_game(self, move: Move) -> str:
        if self.encode(move)[0] >> 8 != MoveKind.DEALT:
            return ""
        return f"the game {self.rules.preset!r} has no such move"

    def why_not(self, position: core.Position, move: Move) -> str:
        return self._refuse_other_game(move) or refusals.in_words(
            self, position, move, bindings, refusals.WORDS, refusals.DUE
        )

    def history(self, position: core.Position) -> tuple[Move, ...]:
        events = self.spec.event.tuples(position.events())
        return tuple(self._move(event) for event in events if event.kind != MoveKind.DEALT)

    def _move(self, event: Any) -> Move:
        kind, index = event.kind, event.choice
        if _is_blind_reserve(event):
            kind, index = MoveKind.RESERVE_DECK, self.cards[event.card].tier - 1
        elif kind in (MoveKind.RESERVE, MoveKind.BUY):
            index = event.card
        elif kind == MoveKind.NOBLE:
            index = event.noble
        return self._move_of(code_of(kind, index), event)

    def _move_of(self, code: int, event: Any) -> Move:
        move = self._moves[code]
        assert move is not None
        if event.extra_gold:
            return Move(f"{move} with {spell(unpack(event.gems)) or 'nothing'}")
        return move

    def _stacked_nobles(self, nobles: object, nouns: tuple[str, str]) -> bytes:
        wanted = as_number(self.rules, "noble_count", self.players)
        return deals.stacked_tiles(self.nobles, nobles, nouns, wanted, self.players)

    def stacked(self, decks: object, nobles: object, **more: Any) -> core.Position:
        position = core.Position(self.ruleset, 0, 0)
        cards = deals.stacked_cards(self._card_index, self.cards, decks, "deck")
        bindings.stack(position, cards, self._stacked_nobles(nobles, ("noble", "nobles")))
        return position

    def deal_of(self, position: core.Position) -> tuple[list[list[int]], list[int]]:
        events = EVENT.tuples(position.events())
        order = [event.card if _is_blind_reserve(event) else event.revealed for event in events]
        drawn = [self.cards[at] for at in order + bindings.undrawn(position) if at != core.NOTHING]
        nobles = [
            self.nobles[event.noble].id
            for event in events
            if event.kind == MoveKind.DEALT and event.noble != core.NOTHING
        ]
        return [[card.id for card in drawn if card.tier == at + 1] for at in range(TIERS)], nobles

    def phase(self, position: core.Position) -> str:
        return self._phases[self._native.phase(position)]

    def round(self, position: core.Position) -> int:
        return int(self._native.round_number(position))

    def ending(self, position: core.Position) -> str:
        return ENDINGS[int(self._native.ending(position))]

    def bank(self, position: core.Position) -> Gems:
        return unpack(self._native.bank(position))

    def market(self, position: core.Position) -> tuple[tuple[AnyCard | None, ...], ...]:
        width = self.rules.market_width
        places = [
            None if at == core.NOTHING else self.cards[at] for at in self._native.market(position)
        ]
        return tuple(tuple(places[row * width : (row + 1) * width]) for row in range(TIERS))

    def deck_sizes(self, position: core.Position) -> tuple[int, ...]:
        return tuple(self._native.deck_sizes(position)[:TIERS])

    def nobles_left(self, position: core.Position) -> tuple[AnyNoble, ...]:
        return tuple(self.nobles[index] for index in self._native.nobles(position))

    def points(self, position: core.Position, seat: int) -> int:
        return int(self._native.holdings(position, seat)[2])

    def player(self, position: core.Position, seat: int, *, sees_hand: bool) -> Player:
        tokens, bonuses, points = self._native.holdings(position, seat)
        bought, hand, nobles = self._native.belongings(position, seat)
        reserved = [
            HiddenCard(self.cards[at].tier) if blind and not sees_hand else self.cards[at]
            for at, blind in hand.items()
        ]
        return Player(
            unpack(tokens),
            unpack(bonuses)._replace(gold=0),
            points,
            tuple([self.cards[at] for at in bought]),
            tuple(reserved),
            tuple([self.nobles[at] for at in nobles]),
        )

    def payments(self, position: core.Position, card_id: int) -> list[Gems]:
        due = unpack(self._native.amount_due(position, self._card_index[card_id]))
        held = unpack(self._native.holdings(position, position.seat)[0])
        code = self.codes[f"buy {card_id}"]
        # Candidates only: the engine says which of them settle the price.
        partial: list[tuple[int, ...]] = [()]
        for colour in range(len(COLOURS)):
            counts = range(min(due[colour], held[colour]) + 1)
            least = sum(due[: colour + 1]) - held.gold
            extended = itertools.product(partial, counts)
            partial = [(*paid, count) for paid, count in extended if sum(paid) + count >= least]
        candidates = [Gems._make((*paid, sum(due) - sum(paid))) for paid in partial]
        legal = [gems for gems in candidates if not position.why_illegal(code, pack(gems))]
        return sorted(legal, key=lambda gems: gems.gold)
