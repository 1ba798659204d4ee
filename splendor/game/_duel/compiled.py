"""Reading Duel's positions, with the maps between the engine's indexes and users' ids."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any

from splendor import _core as core
from splendor.decks.components import Counterfeiter, DuelCard, HiddenCard, Royal
from splendor.decks.gems import COLOURS, DuelGems, Gems, pack, spell
from splendor.engine.records import ENDINGS
from splendor.errors import InvalidValueError
from splendor.game._duel import deals, log, packing, refusals
from splendor.game._duel.extras import DuelExtras, DuelSeat
from splendor.game._duel.packing import TOKENS, unpack
from splendor.game._moves import Move, code_of
from splendor.game._notation.duel import CELLS, PLACES
from splendor.game._players import Player
from splendor.game._spec import Compiled, GameSpec
from splendor.games.duel import bindings
from splendor.games.duel.bindings import COUNTERFEITERS, ROYALS, SEATS, TIERS, MoveKind, Phase
from splendor.rules._rules import Rules
from splendor.rules._seats import VICTORIES

PHASES: dict[int, str] = {
    Phase.ACTING: "action",
    Phase.RESERVING: "reserve",
    Phase.TAKING_GOLD: "gold",
    Phase.CHOOSING_COLOUR: "colour",
    Phase.TAKING_TOKENS: "token",
    Phase.STEALING: "steal",
    Phase.CHOOSING_ROYAL: "royal",
    Phase.CHOOSING_COUNTERFEITER: "counterfeiter",
    Phase.USING_ABILITY: "ability",
    Phase.CHOOSING_DECK: "look",
    Phase.KEEPING: "keep",
    Phase.BURYING: "bury",
    Phase.RETURNING: "return",
    Phase.OVER: "over",
}
WAYS_TO_WIN = (*VICTORIES, "claim")  # by the engine's number
_NAMING_A_CARD = {
    "reserve": MoveKind.RESERVE,
    "buy": MoveKind.BUY,
    "buy_counterfeiter": MoveKind.BUY,
    "counterfeiter": MoveKind.COUNTERFEITER,
    "royal": MoveKind.ROYAL,
}
_UNKNOWN = _NAMING_A_CARD | {"take": MoveKind.TAKE, "privilege": MoveKind.SPEND_PRIVILEGE}


class DuelRules(Compiled):
    deal_keys = ("counterfeiters", "board", "draws", "bag_seed")

    def __init__(self, spec: GameSpec, rules: Rules) -> None:
        self.spec, self.rules, self.players = spec, rules, SEATS
        self.items: list[Any] = packing.items_of(rules)  # of all decks, by the engine's index
        self.cards = [item for item in self.items if isinstance(item, DuelCard)]
        self.nobles = [item for item in self.items if isinstance(item, Royal)]
        self._moves, self.codes = packing.move_table(
            tuple((packing.deck_of(item), item.id) for item in self.items)
        )
        packed = packing.packed(rules, self.items)
        self.ruleset = core.Ruleset(spec.engine, SEATS, *packed, self._moves)

    def encode(self, move: Move) -> tuple[int, int | None]:
        unknown = code_of(_UNKNOWN.get(move.kind, MoveKind.DEALT), core.NOTHING)
        text, is_paid, _ = move._text.partition(" with ")
        payment = pack(DuelGems(**move.gems._asdict())) if is_paid and move.gems else None
        return self.codes.get(text, unknown), payment

    def why_not(self, position: core.Position, move: Move) -> str:
        return refusals.in_words(self, position, move)

    def history(self, position: core.Position) -> tuple[Move, ...]:
        events = log.events_of(position)
        return tuple(self._move(event) for event in events if event.kind != MoveKind.DEALT)

    def _move(self, event: Any) -> Move:
        index = event.card if event.kind in _NAMING_A_CARD.values() else event.choice
        move = self._moves[code_of(event.kind, index)]
        assert move is not None
        return Move(f"{move} with {spell(unpack(event.paid))}") if event.own_payment else move

    def stacked(self, decks: object, nobles: object, **more: Any) -> core.Position:
        position = core.Position(self.ruleset, 0, 0)
        deals.stack(position, self.rules, self.items, (decks, nobles), more)
        return position

    def deal_of(self, position: core.Position) -> tuple[list[list[int]], list[int]]:
        return deals.basics_of(position, self.items)

    def more_of_deal(self, position: core.Position) -> dict[str, Any]:
        return deals.more_of(position, self.items)

    def check_replay(self, position: core.Position, more: Mapping[str, Any]) -> None:
        deals.check_draws(position, self.items, more)

    def phase(self, position: core.Position) -> str:
        return PHASES[bindings.progress(position)[0]]

    def round(self, position: core.Position) -> int:
        return bindings.progress(position)[1]

    def ending(self, position: core.Position) -> str:
        return ENDINGS[bindings.progress(position)[2]]

    def bank(self, position: core.Position) -> DuelGems:
        """The tokens on the board."""
        return DuelGems._make(map(bindings.tokens(position)[0].count, range(len(TOKENS))))

    def _row(self, position: core.Position, deck: int) -> tuple[Any, ...]:
        places = bindings.rows(position)[deck]
        return tuple(None if at == core.NOTHING else self.items[at] for at in places)

    def market(self, position: core.Position) -> tuple[tuple[DuelCard | None, ...], ...]:
        return tuple(self._row(position, tier) for tier in range(TIERS))

    def deck_sizes(self, position: core.Position) -> tuple[int, ...]:
        return tuple(bindings.deck_sizes(position)[:TIERS])

    def nobles_left(self, position: core.Position) -> tuple[Royal, ...]:
        return tuple(filter(None, self._row(position, ROYALS)))

    def points(self, position: core.Position, seat: int) -> int:
        return int(bindings.holdings(position, seat)["points"])

    def _owned(self, indexes: list[int], kind: type) -> tuple[Any, ...]:
        return tuple(self.items[at] for at in indexes if isinstance(self.items[at], kind))

    def player(self, position: core.Position, seat: int, *, sees_hand: bool) -> Player:
        held, hand = bindings.holdings(position, seat), bindings.hand(position, seat)
        arrival = bindings.arrivals(position).__getitem__
        owned = sorted(bindings.owned(position, seat), key=arrival)
        reserved = [
            HiddenCard(self.items[at].tier) if hand[at] and not sees_hand else self.items[at]
            for at in sorted(hand, key=arrival)
        ]
        return Player(
            unpack(held["tokens"]),
            Gems(*unpack(held["bonuses"])[: len(COLOURS)]),
            held["points"],
            self._owned(owned, DuelCard),
            tuple(reserved),
            self._owned(owned, Royal),
        )

    def _seat_extras(self, position: core.Position, seat: int) -> DuelSeat:
        held, barred = bindings.holdings(position, seat), self.rules.restrictions[seat].victories
        targets = zip(VICTORIES, held["targets"], strict=True)
        return DuelSeat(
            crowns=held["crowns"],
            privileges=held["privileges"],
            colour_points=Gems(*held["colour_points"]),
            counterfeiters=self._owned(bindings.owned(position, seat), Counterfeiter),
            targets={victory: target for victory, target in targets if victory not in barred},
        )

    def extras(self, position: core.Position, sees_hand_of: Callable[[int], bool]) -> DuelExtras:
        (kinds, bag), sizes = bindings.tokens(position), bindings.deck_sizes(position)
        seats = tuple(self._seat_extras(position, seat) for seat in range(SEATS))
        met = bindings.holdings(position, position.seat)["victories"] * position.is_over
        looked_at = {
            PLACES[at]: self.items[card] for at, card in bindings.looked_at(position).items()
        }
        if not sees_hand_of(position.seat):
            looked_at = {place: HiddenCard(card.tier) for place, card in looked_at.items()}
        names = dict(enumerate(TOKENS))
        return DuelExtras(
            board=dict(zip(CELLS, map(names.get, kinds), strict=True)),
            bag=unpack(bag),
            privileges=self.rules.privileges - sum(seat.privileges for seat in seats),
            counterfeiters=self._row(position, COUNTERFEITERS),
            counterfeiters_left=sizes[COUNTERFEITERS],
            royals_left=sizes[ROYALS],
            extra_turn=bool(bindings.progress(position)[3]),
            looked_at=looked_at,
            seats=seats,
            victories=tuple(way for at, way in enumerate(WAYS_TO_WIN) if met >> at & 1),
        )

    def payments(self, position: core.Position, card_id: int) -> list[DuelGems]:
        return self.payments_for(position, self.codes[f"buy {card_id}"])

    def other_payments(self, position: core.Position, item: object) -> list[DuelGems] | None:
        if not isinstance(item, Counterfeiter):
            return None
        if (code := self.codes.get(f"buy counterfeiter {item.id}")) is None:
            raise InvalidValueError(f"there is no counterfeiter {item.id} in these rules")
        return self.payments_for(position, code)

    def payments_for(self, position: core.Position, code: int) -> list[DuelGems]:
        """For a purchase of either kind. Candidates are tried; the engine says which settle it."""
        due = unpack(bindings.amount_due(position, code % 256))
        held = unpack(bindings.holdings(position, position.seat)["tokens"])
        powers = self._owned(bindings.owned(position, position.seat), Counterfeiter)
        has_cuts = any(card.ability.startswith("cut_") for card in powers)
        # With cuts, a glass or a gold may stand for two tokens, and two of them for one.
        slack = 2 * (held.glass + held.gold) if has_cuts else held.gold
        most = sum(due) + has_cuts
        partial: list[tuple[int, ...]] = [()]
        for kind in range(TOKENS.index("glass")):
            least = sum(due[: kind + 1]) - slack
            extended = itertools.product(partial, range(min(due[kind], held[kind]) + 1))
            partial = [(*paid, count) for paid, count in extended if sum(paid) + count >= least]
        candidates = (
            DuelGems._make((*paid, glass, gold))
            for paid in partial
            for glass in range(min(held.glass, most - sum(paid)) + 1)
            for gold in range(min(held.gold, most - sum(paid) - glass) + 1)
            if has_cuts or sum(paid) + glass + gold == most
        )
        legal = [gems for gems in candidates if not position.why_illegal(code, pack(gems))]
        return sorted(legal, key=lambda gems: (gems.gold, gems[-3::-1], gems.glass))
