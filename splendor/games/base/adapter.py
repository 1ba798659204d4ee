"""Reading the engine's positions and refusals, in users' ids and words."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any, ClassVar

from splendor import _core as core
from splendor.decks.components import AnyCard, AnyNoble, HiddenCard
from splendor.decks.gems import COLOURS, KINDS, Gems, pack, spell, unpack
from splendor.engine.records import ENDINGS, Layout
from splendor.games.base import bindings, deals, packing, training
from splendor.games.base.bindings import TIERS, Ban, MoveKind, Phase, Refusal
from splendor.games.spec import GameAdapter, GameSpec
from splendor.games.types import Decision, Parse, Player, code_of
from splendor.rules.fields import as_number, widths_of
from splendor.rules.rules import Rules
from splendor.rules.seats import Restriction
from splendor.util.words import listing

DUE = {
    "action": "an action is due: take, reserve or buy",
    "return": "the player is over the token limit and must first return a token",
    "noble": "the player must first choose a noble",
    "over": "the game is over",
}
_PRICE = "{price} is due after bonuses{discount}, and the player holds {tokens}"
REFUSALS: dict[int, str] = {
    Refusal.WRONG_PHASE: "{due}",
    Refusal.RESTRICTED: "this seat's restriction forbids it",
    Refusal.GOLD_TAKEN: "gold comes only with a reservation",
    Refusal.NO_SUCH_TAKE: "take three different colours, or two of one",
    Refusal.STACK_TOO_SMALL: (
        "two of a colour needs {rules.take_two_stack} in the stack, "
        "and the bank has {stack} {colour}"
    ),
    Refusal.STACK_EMPTY: "the bank has no {colour}",
    Refusal.TOO_FEW_COLOURS: "the bank offers {offered} colours, so take {number} different ones",
    Refusal.HAND_FULL: "the hand is full: it holds at most {number} reserved cards",
    Refusal.DECK_EMPTY: "{deck} is empty",
    Refusal.NOT_FACE_UP: "card {move.card} is not face up",
    Refusal.NOT_IN_REACH: "card {move.card} is neither face up nor reserved by this player",
    Refusal.CANNOT_AFFORD: f"the player cannot afford it: {_PRICE}",
    Refusal.WRONG_PAYMENT: f"{{move.gems}} is not a way to pay: {_PRICE}",
    Refusal.MAY_NOT_PASS: "passing is legal only when nothing else is",
    Refusal.NOT_OFFERED: "the choices are {choices}",
}


def refusal_in_words(
    adapter: GameAdapter,
    position: core.Position,
    move: Decision,
    native: ModuleType,
    words: Mapping[int, str],
    due: Mapping[str, str],
    discount: int = 0,
) -> str:
    code, detail = adapter.encode(move)
    number, refusal = divmod(position.why_illegal(code, detail), 256)
    is_priced = refusal in (Refusal.CANNOT_AFFORD, Refusal.WRONG_PAYMENT)
    return words[refusal].format(
        move=move,
        deck=move._text.removeprefix("reserve ").replace("orient", "Orient deck"),
        rules=adapter.rules,
        number=number,
        colour=KINDS[number % len(KINDS)],
        stack=adapter.bank(position)[number % len(KINDS)],
        offered=sum(map(bool, adapter.bank(position)[: len(COLOURS)])),
        due=due[adapter.phase(position)],
        price=is_priced and unpack(native.amount_due(position, code % 256)),
        discount=f", less a discount of {discount}" if discount else "",
        tokens=unpack(native.holdings(position, position.seat)[0]),
        choices=listing(repr(str(legal)) for legal in position.legal_moves()),
    )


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


class BaseAdapter(GameAdapter):
    """The expansions' engine has the same source, so its class starts from this one."""

    cards: Sequence[Any]
    nobles: Sequence[Any]
    _native: ClassVar[Any] = bindings
    _phases: ClassVar[Mapping[int, str]] = PHASES

    def __init__(self, spec: GameSpec, rules: Rules, players: int, parse: Parse) -> None:
        self.spec, self.rules, self.players, self.parse = spec, rules, players, parse
        self.cards, self.nobles = self._components()
        if rules.noble_points is not None:
            self.nobles = [noble._replace(points=rules.noble_points) for noble in self.nobles]
        self._card_index = {card.id: index for index, card in enumerate(self.cards)}
        self._moves, self.codes = self._move_table()
        self.ruleset = self._ruleset(self._native, self._packed(), self._moves)

    @functools.cached_property
    def dearness(self) -> float:
        return training.dearness(self.rules)

    @property
    def hand_size(self) -> int:
        return self.rules.reserve_limit

    def _components(self) -> tuple[list[Any], list[Any]]:
        """The cards and the nobles, in the engine's order."""
        return by_tier(self.rules.cards), list(self.rules.noble_tiles)

    def _move_table(self) -> packing.MoveTable:
        return packing.move_table(
            tuple(self._card_index), tuple(tile.id for tile in self.nobles), self.parse
        )

    def _packed(self) -> tuple[bytes, bytes]:
        cards = [(card, card.tier - 1, COLOURS.index(card.bonus)) for card in self.cards]
        return bindings.pack_rules(*packing.arguments(self.rules, self.players, cards, self.nobles))

    def _withheld(self, restriction: Restriction) -> Iterable[tuple[int, int]]:
        for at, card in enumerate(self.cards):
            bans = packing.card_bans(card, [restriction])
            yield at, core.TimedBan.NO_GAIN * (bans >> Ban.MAY_NOT_BUY & 1)
            yield at, core.TimedBan.NO_RESERVE * (bans >> Ban.MAY_NOT_RESERVE & 1)
        for at, noble in enumerate(self.nobles):
            yield at, core.TimedBan.NO_NOBLE * packing.never_visits(noble, restriction)

    def _unknown_code(self, move: Decision) -> int:
        """For a move that these rules never offer."""
        kind = MoveKind.__members__.get(move.kind.upper(), MoveKind.DEALT)
        return code_of(kind, core.NOTHING)

    def encode(self, move: Decision) -> tuple[int, int | None]:
        code = self.codes.get(f"buy {move.card}" if move.kind == "buy" else move._text)
        if move.gems is not None and not isinstance(move.gems, Gems):
            return code_of(MoveKind.DEALT, 0), None
        detail = None if move.gems is None else pack(move.gems)
        return self._unknown_code(move) if code is None else code, detail

    def _refuse_other_game(self, move: Decision) -> str:
        if self.encode(move)[0] >> 8 != MoveKind.DEALT:
            return ""
        return f"the game {self.rules.preset!r} has no such move"

    def why_not(self, position: core.Position, move: Decision) -> str:
        return self._refuse_other_game(move) or refusal_in_words(
            self, position, move, bindings, REFUSALS, DUE
        )

    def history(self, position: core.Position) -> tuple[Decision, ...]:
        events = self.spec.event.tuples(position.events())
        return tuple(self._move(event) for event in events if event.kind != MoveKind.DEALT)

    def _move(self, event: Any) -> Any:
        kind, index = event.kind, event.choice
        if _is_blind_reserve(event):
            kind, index = MoveKind.RESERVE_DECK, self.cards[event.card].tier - 1
        elif kind in (MoveKind.RESERVE, MoveKind.BUY):
            index = event.card
        elif kind == MoveKind.NOBLE:
            index = event.noble
        return self._move_of(code_of(kind, index), event)

    def _move_of(self, code: int, event: Any) -> Any:
        move: Any = self._moves[code]
        if event.extra_gold:
            move = self.parse(f"{move} with {spell(unpack(event.gems)) or 'nothing'}")
        return move

    def _stacked_cards(self, cards: Sequence[Any], decks: object, noun: str) -> bytes:
        owned = {card for one in self.rules.handicaps[: self.players] for card in one.cards}
        return deals.stacked_cards(self._card_index, cards, decks, noun, owned)

    def _stacked_nobles(self, nobles: object, nouns: tuple[str, str]) -> bytes:
        wanted = as_number(self.rules, "noble_count", self.players)
        return deals.stacked_tiles(self.nobles, nobles, nouns, wanted, self.players)

    def stacked(self, decks: object, nobles: object, **more: Any) -> core.Position:
        position = core.Position(self.ruleset, 0, 0)
        cards = self._stacked_cards(self.cards, decks, "deck")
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
        return tuple(self._rows(position, widths_of(self.rules)))

    def _rows(self, position: core.Position, widths: Sequence[int]) -> list[tuple[Any, ...]]:
        places = (
            None if at == core.NOTHING else self.cards[at] for at in self._native.market(position)
        )
        return [tuple(itertools.islice(places, width)) for width in widths]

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
