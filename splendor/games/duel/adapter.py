"""Reading Duel's positions and refusals, in users' ids and words."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from splendor import _core as core
from splendor._pickles import public
from splendor.decks.components import Counterfeiter, DuelCard, HiddenCard, Royal
from splendor.decks.gems import COLOURS, DuelGems, Gems, pack, spell
from splendor.engine.records import ENDINGS
from splendor.errors import InvalidValueError
from splendor.games.duel import bindings, deals, packing
from splendor.games.duel.bindings import (
    COUNTERFEITERS,
    ROYALS,
    SEATS,
    TIERS,
    MoveKind,
    Phase,
    Refusal,
)
from splendor.games.duel.notation import CELLS, PLACES
from splendor.games.duel.packing import TOKENS, unpack
from splendor.games.spec import GameAdapter, GameSpec
from splendor.games.types import Decision, Parse, Player, code_of
from splendor.rules.rules import Rules
from splendor.rules.seats import VICTORIES, Restriction
from splendor.util.words import listing


@public
@dataclass(frozen=True, kw_only=True)
class DuelSeat:
    """`targets` has the thresholds of the victories that are open to the seat, by their names."""

    crowns: int
    privileges: int
    colour_points: Gems
    counterfeiters: tuple[Counterfeiter, ...]
    targets: dict[str, int]


@public
@dataclass(frozen=True, kw_only=True)
class DuelExtras:
    """`Game.extras` in Duel.

    `board` has the kind of token in each cell from "a1" to "e5", or None. `privileges` are those
    in the pool. `looked_at` has the cards that the mover is choosing among, by their places from
    "first" to "third". `victories` are the conditions that the winner met.
    """

    board: dict[str, str | None]
    bag: DuelGems
    privileges: int
    counterfeiters: tuple[Counterfeiter | None, ...]
    counterfeiters_left: int
    royals_left: int
    extra_turn: bool
    looked_at: dict[str, DuelCard | HiddenCard]
    seats: tuple[DuelSeat, ...]
    victories: tuple[str, ...]


# What each phase asks of the player.
DECISIONS = {
    "action": "move",
    "reserve": "reserve a card",
    "gold": "take a gold from the board",
    "colour": "choose the wild card's colour",
    "token": "take a token from the board",
    "steal": "steal a token",
    "royal": "choose a royal",
    "counterfeiter": "choose a counterfeiter",
    "ability": "use an ability or decline",
    "look": "choose a deck to look at",
    "keep": "keep one of the cards looked at",
    "bury": "choose the first card to put under the deck",
    "return": "return a token",
}
_PRICE = "{price} is due after bonuses, and the player holds {tokens}"
_WORDS: dict[int, str] = {
    Refusal.RESTRICTED: "this seat's restriction forbids it",
    Refusal.NOT_A_LINE: (
        "name one to three neighbouring cells along a row, column or diagonal, "
        "such as 'take a1 b2 c3'"
    ),
    Refusal.NOT_ONE_CELL: "a privilege takes from one cell, such as 'privilege c3'",
    Refusal.EMPTY_CELL: "cell {cell} is empty",
    Refusal.GOLD_TAKEN: "cell {cell} holds gold, which comes only with a reservation",
    Refusal.NO_PRIVILEGE: "the player has no privilege",
    Refusal.ALREADY_REPLENISHED: "the board has been replenished, so the main action comes next",
    Refusal.BAG_EMPTY: "the bag is empty",
    Refusal.BOARD_FULL: "the board is full",
    Refusal.NO_GOLD: "reserving needs a gold on the board",
    Refusal.HAND_FULL: "the hand is full",
    Refusal.DECK_EMPTY: "deck {move.tier} is empty",
    Refusal.NOT_FACE_UP: "{card} is not face up",
    Refusal.NOT_IN_REACH: "{card} is neither face up nor reserved by this player",
    Refusal.NO_BONUS: "a wild card needs a card with a bonus to join",
    Refusal.CANNOT_AFFORD: f"the player cannot afford it: {_PRICE}",
    Refusal.WRONG_PAYMENT: f"{{move.gems}} is not a way to pay: {_PRICE}",
    Refusal.MAY_NOT_PASS: "passing is legal only when nothing else is",
    Refusal.MAY_NOT_CLAIM: (
        "a claim needs the rule hoarding_claim, and an opponent who has begun three turns running "
        "with all the gold and pearls"
    ),
    Refusal.NOT_OFFERED: "the choices are {choices}",
}


def _wrong_phase(phase: str) -> str:
    if phase == "over":
        return "the game is over"
    if phase == "action":
        return "an action is due: spend a privilege, replenish, take, reserve or buy"
    return f"the player must first {DECISIONS[phase]}"


def refusal_in_words(adapter: GameAdapter, position: core.Position, move: Decision) -> str:
    code, detail = adapter.encode(move)
    cell, refusal = divmod(position.why_illegal(code, detail), 256)
    if refusal == Refusal.WRONG_PHASE:
        return _wrong_phase(adapter.phase(position))
    is_priced = refusal in (Refusal.CANNOT_AFFORD, Refusal.WRONG_PAYMENT)
    is_counterfeiter = move.kind == "buy_counterfeiter"
    return _WORDS[refusal].format(
        move=move,
        cell=CELLS[cell],
        card=f"counterfeiter {move.details[0]}" if is_counterfeiter else f"card {move.card}",
        price=is_priced and unpack(bindings.amount_due(position, code % 256)),
        tokens=unpack(bindings.holdings(position, position.seat)["tokens"]),
        choices=listing(repr(str(legal)) for legal in position.legal_moves()),
    )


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


class DuelAdapter(GameAdapter):
    deal_keys = ("counterfeiters", "board", "draws", "bag_seed")
    close_moves = (3, 0.4)

    def __init__(self, spec: GameSpec, rules: Rules, parse: Parse) -> None:
        self.spec, self.rules, self.players, self.parse = spec, rules, SEATS, parse
        self.items: list[Any] = packing.items_of(rules)  # of all decks, by the engine's index
        self.cards = [item for item in self.items if isinstance(item, DuelCard)]
        self.nobles = [item for item in self.items if isinstance(item, Royal)]
        self._moves, self.codes = packing.move_table(
            tuple((packing.deck_of(item), item.id) for item in self.items), parse
        )
        packed = packing.packed(rules, self.items)
        self.ruleset = self._ruleset(bindings, packed, self._moves)

    def _withheld(self, restriction: Restriction) -> Iterable[tuple[int, int]]:
        for at, item in enumerate(self.items):
            bans = packing.bans_of(item, restriction)
            yield at, core.TimedBan.NO_GAIN * (bans >> bindings.Ban.MAY_NOT_GAIN & 1)
            yield at, core.TimedBan.NO_RESERVE * (bans >> bindings.Ban.MAY_NOT_RESERVE & 1)

    def encode(self, move: Decision) -> tuple[int, int | None]:
        unknown = code_of(_UNKNOWN.get(move.kind, MoveKind.DEALT), core.NOTHING)
        text, is_paid, _ = move._text.partition(" with ")
        payment = pack(DuelGems(**move.gems._asdict())) if is_paid and move.gems else None
        return self.codes.get(text, unknown), payment

    def why_not(self, position: core.Position, move: Decision) -> str:
        return refusal_in_words(self, position, move)

    def history(self, position: core.Position) -> tuple[Decision, ...]:
        events = deals.events_of(position)
        return tuple(self._move(event) for event in events if event.kind != MoveKind.DEALT)

    def _move(self, event: Any) -> Any:
        index = event.card if event.kind in _NAMING_A_CARD.values() else event.choice
        move = self._moves[code_of(event.kind, index)]
        assert move is not None
        return self.parse(f"{move} with {spell(unpack(event.paid))}") if event.own_payment else move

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
        held, barred = (
            bindings.holdings(position, seat),
            self.rules.restrictions[seat]._in_round(self.round(position)).victories,
        )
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
