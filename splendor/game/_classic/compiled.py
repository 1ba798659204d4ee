"""Reading the engine's positions, with the maps between its indexes and users' ids."""

import itertools
from typing import Any

from splendor._engine.classic.enums import TIERS, MoveKind, Phase
from splendor._native import classic
from splendor._native.loader import core
from splendor._native.records import ENDINGS, Layout
from splendor.decks._components import Card, HiddenCard, Noble
from splendor.decks._gems import COLOURS, Gems, pack, spell, unpack
from splendor.game._classic import deals, packing, refusals
from splendor.game._moves import Move
from splendor.game._players import Player
from splendor.game._spec import Compiled, GameSpec
from splendor.rules._rules import Rules

EVENT = Layout(*classic.EVENT_PROBE)
_PHASES: dict[int, str] = {
    Phase.ACTING: "action",
    Phase.RETURNING: "return",
    Phase.CHOOSING_NOBLE: "noble",
    Phase.OVER: "over",
}


def _is_blind_reserve(event: Any) -> bool:
    return bool(event.kind == MoveKind.RESERVE and event.hidden)


class ClassicRules(Compiled):
    def __init__(self, spec: GameSpec, rules: Rules, players: int) -> None:
        self.spec, self.rules, self.players = spec, rules, players
        self.cards = sorted(rules.cards, key=lambda card: (card.tier, card.id))
        self.nobles = [
            noble if rules.noble_points is None else noble._replace(points=rules.noble_points)
            for noble in rules.noble_tiles
        ]
        self._card_index = {card.id: index for index, card in enumerate(self.cards)}
        self._moves, self.codes = packing.move_table(
            tuple(self._card_index), tuple(noble.id for noble in self.nobles)
        )
        packed = packing.packed(rules, players, self.cards, self.nobles)
        self.ruleset = core.Ruleset(spec.engine, players, *packed, self._moves)

    def encode(self, move: Move) -> tuple[int, int | None]:
        unknown = packing.code_of(MoveKind[move.kind.upper()], core.NOTHING)
        text = f"buy {move.card}" if move.kind == "buy" else str(move)
        return self.codes.get(text, unknown), None if move.gems is None else pack(move.gems)

    def why_not(self, position: core.Position, move: Move) -> str:
        return refusals.in_words(self, position, move)

    def history(self, position: core.Position) -> tuple[Move, ...]:
        events = EVENT.tuples(position.events())
        return tuple(self._move(event) for event in events if event.kind != MoveKind.DEALT)

    def _move(self, event: Any) -> Move:
        kind, index = event.kind, event.choice
        if _is_blind_reserve(event):
            kind, index = MoveKind.RESERVE_DECK, self.cards[event.card].tier - 1
        elif kind in (MoveKind.RESERVE, MoveKind.BUY):
            index = event.card
        elif kind == MoveKind.NOBLE:
            index = event.noble
        move = self._moves[packing.code_of(kind, index)]
        assert move is not None
        return Move(f"{move} with {spell(unpack(event.gems))}") if event.extra_gold else move

    def stacked(self, decks: object, nobles: object) -> core.Position:
        position = core.Position(self.ruleset, 0, 0)
        classic.stack(
            position, deals.stacked_cards(self, decks), deals.stacked_nobles(self, nobles)
        )
        return position

    def deal_of(self, position: core.Position) -> tuple[list[list[int]], list[int]]:
        events = EVENT.tuples(position.events())
        order = [event.card if _is_blind_reserve(event) else event.revealed for event in events]
        drawn = [self.cards[at] for at in order + classic.undrawn(position) if at != core.NOTHING]
        nobles = [
            self.nobles[event.noble].id
            for event in events
            if event.kind == MoveKind.DEALT and event.noble != core.NOTHING
        ]
        return [[card.id for card in drawn if card.tier == at + 1] for at in range(TIERS)], nobles

    def phase(self, position: core.Position) -> str:
        return _PHASES[classic.phase(position)]

    def round(self, position: core.Position) -> int:
        return classic.round_number(position)

    def ending(self, position: core.Position) -> str:
        return ENDINGS[classic.ending(position)]

    def bank(self, position: core.Position) -> Gems:
        return unpack(classic.bank(position))

    def market(self, position: core.Position) -> tuple[tuple[Card | None, ...], ...]:
        width = self.rules.market_width
        places = [None if at == core.NOTHING else self.cards[at] for at in classic.market(position)]
        return tuple(tuple(places[row * width : (row + 1) * width]) for row in range(TIERS))

    def deck_sizes(self, position: core.Position) -> tuple[int, ...]:
        return tuple(classic.deck_sizes(position))

    def nobles_left(self, position: core.Position) -> tuple[Noble, ...]:
        return tuple(self.nobles[index] for index in classic.nobles(position))

    def points(self, position: core.Position, seat: int) -> int:
        return classic.holdings(position, seat)[2]

    def player(self, position: core.Position, seat: int, *, sees_hand: bool) -> Player:
        tokens, bonuses, points = classic.holdings(position, seat)
        bought, hand, nobles = classic.belongings(position, seat)
        reserved = [
            HiddenCard(self.cards[at].tier) if blind and not sees_hand else self.cards[at]
            for at, blind in hand.items()
        ]
        return Player(
            unpack(tokens),
            unpack(bonuses),
            points,
            tuple([self.cards[at] for at in bought]),
            tuple(reserved),
            tuple([self.nobles[at] for at in nobles]),
        )

    def payments(self, position: core.Position, card_id: int) -> list[Gems]:
        due = unpack(classic.amount_due(position, self._card_index[card_id]))
        held = unpack(classic.holdings(position, position.seat)[0])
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
