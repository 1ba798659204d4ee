"""The parts of a position that every game has: the turn, the market, tokens, cards and hands."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from splendor import _core as core
from splendor.decks.components import HiddenCard
from splendor.decks.gems import COLOURS
from splendor.errors import InvalidValueError
from splendor.games.positions.entries import Entry
from splendor.games.positions.pieces import Inventory, Words
from splendor.games.positions.seats import Held, Seat, Unknown, guess_all
from splendor.games.spec import GameAdapter
from splendor.rules.domains import theme_of
from splendor.rules.seats import MAX_ROUNDS
from splendor.util import checks
from splendor.util.words import counted, listing

KEYS = (
    "format_version",
    "preset",
    "rules",
    "round",
    "seat",
    "viewer",
    "phase",
    "market",
    "players",
)
SEAT_KEYS = ("tokens", "cards", "bonuses", "points", "reserved", "slots")
GAP = "empty"
# How much less often a player owns a card of the next tier, roughly.
_RARITY = 0.3


class Deck(NamedTuple):
    name: str  # as in "tier 1"
    cards: Sequence[Any]
    width: int  # of its row in the market


def is_gap(value: object) -> bool:
    return str(value).strip().lower() in (GAP, "", "none", "-")


def decks_by_tier(cards: Sequence[Any], widths: Sequence[int], prefix: str = "") -> list[Deck]:
    return [
        Deck(f"{prefix}tier {tier}", [card for card in cards if card.tier == tier], width)
        for tier, width in enumerate(widths, 1)
    ]


class PositionParser:
    """One position, while it is read.

    A record has a `deal`, the order of its decks, and no viewer. For a typed position, what the
    viewer cannot see is guessed with `rng`.
    """

    def __init__(
        self, adapter: GameAdapter, top: Entry, deal: Mapping[str, Any] | None, rng: random.Random
    ) -> None:
        self.adapter, self.top, self.deal, self.rng = adapter, top, deal, rng
        self.players = [entry.table() for entry in top["players"].items()]
        if not top["seat"].is_given:
            top.refuse("say whose move it is, as in seat = 0; seats count from 0")
        self.seat = top["seat"].number(0, adapter.players - 1)
        self.viewer = None if deal else top["viewer"].number(0, adapter.players - 1, self.seat)
        last = min(adapter.rules.max_rounds, adapter.rules.end_after_rounds or MAX_ROUNDS)
        self.round = top["round"].number(1, last, 1)
        self.open_gaps = 0  # how many places may be waiting for the refill, in the middle of a turn
        self.guessed: dict[int, tuple[int, dict[str, Any]]] = {}  # by seat: how many, and totals

    def begin(self, kinds: Sequence[str], decks: Sequence[Deck]) -> None:
        self.words, self.decks = Words(kinds, theme_of(self.adapter.rules)), decks
        self.cards = Inventory("card", self.adapter.cards, self.words)
        self._deck_of = {card.id: at for at, deck in enumerate(decks) for card in deck.cards}
        self.market = self._market(self.top["market"])

    def allow_only(self, keys: Sequence[str], seat_keys: Sequence[str]) -> None:
        for entry in self.players:
            for key in {*KEYS, *keys} - {*SEAT_KEYS, *seat_keys} & entry.value.keys():
                entry[key].refuse(f"{key} must stand above the first [[players]]")
            entry.allow_only((*SEAT_KEYS, *seat_keys))
        self.top.allow_only((*KEYS, *keys))

    def _market(self, entry: Entry) -> list[list[Any]]:
        """Each card goes to the row of its deck. Gaps keep their places if all is in order."""
        if not entry.is_given:
            self.top.refuse('list the face-up cards, as in market = [3, "red: 4 white", ...]')
        cards = [None if is_gap(one.value) else self.cards.take(one) for one in entry.items()]
        places = [at for at, deck in enumerate(self.decks) for _ in range(deck.width)]
        decks = [card and self._deck_of[card.id] for card in cards]
        if len(cards) == len(places) and all(
            d in (None, p) for d, p in zip(decks, places, strict=True)
        ):
            decks = list(places)
        rows = []
        for at, deck in enumerate(self.decks):
            row = [card for card, own in zip(cards, decks, strict=True) if own == at]
            if len(row) > deck.width:
                ids = listing((card.id for card in row if card), "and")
                entry.refuse(f"{deck.name} has {deck.width} places, but {len(row)} cards: {ids}")
            rows.append(row + [None] * (deck.width - len(row)))
        return rows

    def counts(self, entry: Entry, kinds: Sequence[str] | None = None) -> Counter[str]:
        with entry.blamed():
            return self.words.counts(entry.value, kinds)

    def held(self, entry: Entry, owner: int | None) -> Held:
        """A card that only its owner may know: "tier 2" if unseen, or as in "45 blind"."""
        text = re.sub(r"\s+", " ", str(entry.value).strip().lower()).replace("level", "tier")
        text = f"tier {entry.value.tier}" if isinstance(entry.value, HiddenCard) else text
        names = [deck.name for deck in self.decks]
        if re.fullmatch("[a-z ]*tier ?[0-9]+", text):
            with entry.blamed():
                at = names.index(checks.one_of("deck", re.sub("tier ?", "tier ", text), names))
            if owner is not None and owner == self.viewer:
                entry.refuse(f"seat {owner} knows its own cards; give this one's id or cost")
            return Held(entry, at, True)
        found = re.fullmatch(r"(.*?)[ ,(]+blind\)?", text)
        card = self.cards.take(entry.holding(found[1]) if found else entry)
        return Held(entry, self._deck_of[card.id], bool(found), card)

    def owned(self, entry: Entry) -> list[tuple[Any, Counter[str], Entry]]:
        """Each card of a list, with any colours that follow it, as in "111 as red"."""
        cards = []
        for one in entry.items():
            found = re.fullmatch(r"(?is)(.*\S)\s+as\s+(.*)", str(one.value)[:1000])
            card = self.cards.take(one.holding(found[1]) if found else one)
            cards.append((card, self.counts(one.holding(found and found[2]), COLOURS), one))
        return cards

    def holdings(self, owner: int, cards: list[Any], room: int) -> Seat:
        """`room` is for the hand."""
        entry = self.players[owner]
        hand = [self.held(one, owner) for one in entry["reserved"].items()]
        if len(hand) > room:
            entry["reserved"].refuse(f"a hand holds {counted(room, 'card')}, not {len(hand)}")
        slots = [one.number(0, room - 1) for one in entry["slots"].items()] or range(len(hand))
        if not len(set(slots)) == len(slots) == len(hand):
            entry["slots"].refuse("give each reserved card a slot of its own, or leave this out")
        for held, slot in zip(hand, slots, strict=True):
            held.slot = slot
        return Seat(entry, self.counts(entry["tokens"]), cards, hand)

    def check_supply(self, seats: Sequence[Seat], left: Counter[str]) -> None:
        """Takes the seats' tokens out of those `left`."""
        whole = left.copy()
        for seat in seats:
            left.subtract(seat.tokens)
            for kind in (kind for kind in self.words.kinds if left[kind] < 0):
                seat.entry["tokens"].refuse(
                    f"that makes {whole[kind] - left[kind]} {self.words.theme.word(kind)} tokens, "
                    f"and the game has {whole[kind]}"
                )

    def guess_cards(
        self, seats: Sequence[Seat], candidates: Callable[[list[Any]], list[Any]]
    ) -> None:
        """Check each seat's totals, and add cards for what its list lacks.

        `candidates` gives those of the cards left that may be guessed.
        """
        spent = {at for at, row in enumerate(self.market) if None in row and not self.open_gaps}

        def weight(card: Any) -> float:
            return 1e6 if self._deck_of[card.id] in spent else float(_RARITY**card.tier)

        needs = [Unknown(seat, self.words) for seat in seats]
        guesses = guess_all(needs, lambda: candidates(self.cards.left()), weight, self.rng)
        for at, (seat, need, cards) in enumerate(zip(seats, needs, guesses, strict=True)):
            seat.cards += [self.cards.mark(card, seat.entry["bonuses"]) for card in cards]
            if cards:
                self.guessed[at] = len(cards), need.as_typed

    def with_totals(self, data: dict[str, Any]) -> dict[str, Any]:
        """The position as it is written, but with totals in the place of the guessed cards."""
        for at, (count, totals) in self.guessed.items():
            player = data["players"][at]
            if known := player.pop("cards")[:-count]:
                player["cards"] = known
            player |= totals
        return data

    def dealt(self, key: str) -> list[Any]:
        """A part of the record's deal."""
        return checks.one_or_several(key, (self.deal or {}).get(key, ()))

    def order(
        self, name: str, left: Iterable[Any], shown: Iterable[Any], given: object
    ) -> list[Any]:
        """The cards `left` in a deck, in the order of drawing.

        A record's deck begins with the face-up cards, and then has any that a seat holds unseen.
        """
        by_id, face_up = {card.id: card for card in left}, [card.id for card in shown if card]
        if self.deal is None:
            return list(by_id.values())
        ids = list(given) if isinstance(given, list | tuple) else []
        rest = [one for one in ids[len(face_up) :] if type(one) is int]
        if ids != face_up + rest or sorted(rest) != sorted(by_id):
            raise InvalidValueError(f"the deck of {name} does not fit the starting position")
        return [by_id[one] for one in rest]

    def undrawn(
        self, seats: Sequence[Seat], given: Sequence[object], elsewhere: Sequence[Held] = ()
    ) -> list[list[int]]:
        """Fill in the unseen cards of the hands and `elsewhere`, and give each deck's indexes."""
        left, orders = self.cards.left(), []
        for at, (deck, row) in enumerate(zip(self.decks, self.market, strict=True)):
            own = (card for card in left if self._deck_of[card.id] == at)
            orders.append(self.order(deck.name, own, row, given[at] if given[at:] else None))
        for held in (*(held for seat in seats for held in seat.hand), *elsewhere):
            if held.card is None and not orders[held.deck]:
                held.entry.refuse(f"no card of {self.decks[held.deck].name} is left")
            held.card = held.card or orders[held.deck].pop(0)
        gaps = 0
        for at, (deck, row) in enumerate(zip(self.decks, self.market, strict=True)):
            is_stocked = bool(orders[at]) or any(held.deck == at for held in elsewhere)
            if (gaps := gaps + row.count(None) * is_stocked) > self.open_gaps:
                self.top["market"].refuse(
                    f"{deck.name} shows {counted(deck.width - row.count(None), 'card')}, and needs "
                    f"{deck.width} while its deck lasts"
                )
        return [self.cards.indexes(order) for order in orders]

    def market_indexes(self) -> list[int]:
        index = self.cards.index
        return [index[card.id] if card else core.NOTHING for row in self.market for card in row]

    def hand_indexes(self, seat: Seat) -> list[tuple[int, int, bool]]:
        return [(held.slot, self.cards.index[held.card.id], held.is_blind) for held in seat.hand]
