"""The parts of a position that every game has: the turn, the market, tokens, cards and hands."""

import random
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from splendor._native.loader import core
from splendor._util import checks
from splendor._util.words import counted, listing
from splendor.decks._gems import COLOURS
from splendor.errors import InvalidValueError
from splendor.game._positions import guessing
from splendor.game._positions.entries import Entry
from splendor.game._positions.pieces import Box, Words
from splendor.game._spec import Compiled
from splendor.rules._rules import theme_of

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
_MOST_POINTS = 999
_ATTEMPTS = 20
# How much less often a player owns a card of the next tier, roughly.
_RARITY = 0.3


class Deck(NamedTuple):
    name: str  # as in "tier 1"
    cards: Sequence[Any]
    width: int  # of its row in the market


@dataclass
class Held:
    """A reserved card. One that the viewer has not seen is filled in from the deck."""

    deck: int
    is_blind: bool
    card: Any = None
    slot: int = 0


@dataclass
class Seat:
    entry: Entry
    tokens: Counter[str]
    cards: list[Any]
    hand: list[Held]
    # Set by the game, where its own pieces add to what the ordinary cards give.
    other_bonuses: Counter[str] = field(default_factory=Counter)
    other_scores: Counter[str] = field(default_factory=Counter)
    other_colour_points: Counter[str] = field(default_factory=Counter)

    @property
    def bonuses(self) -> Counter[str]:
        own = Counter(self.other_bonuses)
        for card in self.cards:
            if card.bonus in COLOURS:
                own[card.bonus] += getattr(card, "bonus_count", 1)
        return own

    def score(self, name: str) -> int:
        return self.other_scores[name] + sum(getattr(card, name, 0) for card in self.cards)


def decks_by_tier(cards: Sequence[Any], widths: Sequence[int], prefix: str = "") -> list[Deck]:
    return [
        Deck(f"{prefix}tier {tier}", [card for card in cards if card.tier == tier], width)
        for tier, width in enumerate(widths, 1)
    ]


class Reading:
    """One position, while it is read.

    A record has a `deal`, the order of its decks, and no viewer. For a typed position, what the
    viewer cannot see is guessed with `rng`.
    """

    def __init__(
        self, compiled: Compiled, top: Entry, deal: Mapping[str, Any] | None, rng: random.Random
    ) -> None:
        self.compiled, self.top, self.deal, self.rng = compiled, top, deal, rng
        self.players = [entry.table() for entry in top["players"].items()]
        if not top["seat"].is_given:
            top.refuse("say whose move it is, as in seat = 0; seats count from 0")
        self.seat = top["seat"].number(0, compiled.players - 1)
        self.viewer = None if deal else top["viewer"].number(0, compiled.players - 1, self.seat)
        self.round = top["round"].number(1, compiled.rules.max_rounds, 1)
        self.guessed: dict[int, tuple[int, dict[str, Any]]] = {}  # by seat: how many, and totals

    def begin(self, kinds: Sequence[str], decks: Sequence[Deck]) -> None:
        self.words, self.decks = Words(kinds, theme_of(self.compiled.rules)), decks
        self.cards = Box("card", self.compiled.cards, self.words)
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
        is_gap = [str(one.value).strip().lower() in (GAP, "", "none", "-") for one in entry.items()]
        cards = [
            None if gap else self.cards.take(one)
            for one, gap in zip(entry.items(), is_gap, strict=True)
        ]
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
                ids = listing((card.id for card in row), "and")
                entry.refuse(f"{deck.name} has {deck.width} places, but {len(row)} cards: {ids}")
            rows.append(row + [None] * (deck.width - len(row)))
        return rows

    def counts(self, entry: Entry, kinds: Sequence[str] | None = None) -> Counter[str]:
        with entry.blamed():
            return self.words.counts(entry.value, kinds)

    def _held(self, entry: Entry, owner: int) -> Held:
        text = re.sub(r"\s+", " ", str(entry.value).strip().lower()).replace("level", "tier")
        names = [deck.name for deck in self.decks]
        if re.fullmatch("[a-z ]*tier ?[0-9]+", text):
            with entry.blamed():
                at = names.index(checks.one_of("deck", re.sub("tier ?", "tier ", text), names))
            if owner == self.viewer:
                entry.refuse(f"seat {owner} knows its own cards; give this one's id or cost")
            return Held(at, True)
        found = re.fullmatch(r"(.*?)[ ,(]+blind\)?", text)
        card = self.cards.take(Entry(found[1], entry.path, entry.text) if found else entry)
        return Held(self._deck_of[card.id], bool(found), card)

    def holdings(self, owner: int, cards: list[Any], room: int) -> Seat:
        """`room` is for the hand."""
        entry = self.players[owner]
        hand = [self._held(one, owner) for one in entry["reserved"].items()]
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

    def check_limit(self, seat: Seat, held: int, most: int) -> None:
        if held > most:
            seat.entry["tokens"].refuse(f"that is {held} tokens, and the limit is {most}")

    def _wanted(self, seat: Seat, scores: Sequence[str]) -> tuple[Counter[str], list[int | None]]:
        """What the seat's unknown cards must give. Points that are not stated count as none."""
        bonuses, entry = seat.bonuses, seat.entry
        stated = self.counts(entry["bonuses"], COLOURS) if entry["bonuses"].is_given else bonuses
        if bonuses - stated:
            entry["bonuses"].refuse(f"the cards listed already give {self.words.spelt(bonuses)}")
        totals: list[int | None] = []
        for name in scores:
            known = seat.score(name)
            total = entry[name].number(0, _MOST_POINTS, known)
            if total < known or (total > known and stated == bonuses):
                entry[name].refuse(f"what is listed for this seat gives {known}, not {total}")
            totals.append(total - known if entry[name].is_given or name == "points" else None)
        return stated - bonuses, totals

    def _colour_points(self, seat: Seat) -> Counter[str] | None:
        entry = seat.entry["colour_points"]
        if not entry.is_given:
            return None
        known, stated = Counter(seat.other_colour_points), self.counts(entry, COLOURS)
        for card in (card for card in seat.cards if card.bonus in COLOURS):
            known[card.bonus] += card.points
        if known - stated:
            entry.refuse(f"the cards listed already give {self.words.spelt(known)}")
        return stated - known

    def _guess_for(
        self, seat: Seat, scores: Sequence[str], pool: list[Any], weight: Callable[[Any], float]
    ) -> tuple[Any, ...]:
        (bonuses, totals), by_colour = self._wanted(seat, scores), self._colour_points(seat)

        def search(most: list[int]) -> guessing.Choices:
            return guessing.choices(pool, bonuses, scores, most, by_colour, weight, self.rng)

        def gap(found: guessing.Totals) -> int:
            return sum(abs(a - b) for a, b in zip(found, totals, strict=True) if b is not None)

        found = search([_MOST_POINTS if total is None else total for total in totals])
        if fitting := [choice for own, choice in found.items() if not gap(own)]:
            return self.rng.choices(fitting, [choice.weight for choice in fitting])[0].cards
        if not (found := search([(total or 0) + 60 for total in totals])):
            entry = seat.entry["bonuses" if by_colour is None else "colour_points"]
            entry.refuse("no cards that are left give that")
        nearest = zip(scores, min(found, key=gap), strict=True)
        seat.entry["points" if seat.entry["points"].is_given else "bonuses"].refuse(
            "no cards that are left give those bonuses with that score; the nearest is "
            + listing((f"{name} = {seat.score(name) + n}" for name, n in nearest), "and")
            + ". List anything else that scores"
        )

    def guess_cards(
        self, seats: Sequence[Seat], scores: Sequence[str], is_ordinary: Callable[[Any], bool]
    ) -> None:
        """Check each seat's totals, and give it ordinary cards for what its list lacks."""
        spent = {at for at, row in enumerate(self.market) if None in row}

        def weight(card: Any) -> float:
            return 1e6 if self._deck_of[card.id] in spent else float(_RARITY**card.tier)

        guesses: list[tuple[Any, ...]] = []
        # One seat's guess may take a card that another needs.
        for attempt in range(1, _ATTEMPTS + 1):
            pool, guesses = list(filter(is_ordinary, self.cards.left())), []
            try:
                for seat in seats:
                    guesses.append(self._guess_for(seat, scores, pool, weight))
                    pool = [card for card in pool if card not in guesses[-1]]
                break
            except InvalidValueError:
                if attempt == _ATTEMPTS or not any(guesses):
                    raise
        for at, (seat, cards) in enumerate(zip(seats, guesses, strict=True)):
            seat.cards += [self.cards.mark(card, seat.entry["bonuses"]) for card in cards]
            if cards:
                self.guessed[at] = len(cards), self._totals(seat, scores)

    def _totals(self, seat: Seat, scores: Sequence[str]) -> dict[str, Any]:
        entry, totals = seat.entry, dict[str, Any](bonuses=self.words.spelt(seat.bonuses))
        totals |= {name: seat.score(name) for name in scores if entry[name].is_given}
        if entry["colour_points"].is_given:
            totals["colour_points"] = self.words.spelt(self.counts(entry["colour_points"]))
        return totals

    def with_totals(self, data: dict[str, Any]) -> dict[str, Any]:
        """The position as it is written, but with totals in the place of the guessed cards."""
        for at, (count, totals) in self.guessed.items():
            player = data["players"][at]
            if known := player.pop("cards")[:-count]:
                player["cards"] = known
            player |= totals
        return data

    def _order(self, at: int, given: object) -> list[Any]:
        """A record's deck begins with the market's cards, then those reserved blind."""
        deck, shown = self.decks[at], [card.id for card in self.market[at] if card]
        left = {card.id: card for card in self.cards.left() if self._deck_of[card.id] == at}
        if self.deal is None:
            return list(left.values())
        ids = list(given) if isinstance(given, list | tuple) else []
        rest = [one for one in ids[len(shown) :] if type(one) is int]
        if ids != shown + rest or sorted(rest) != sorted(left):
            raise InvalidValueError(f"the deck of {deck.name} does not fit the starting position")
        return [left[one] for one in rest]

    def undrawn(
        self, seats: Sequence[Seat], keys: Sequence[str] = ("decks",), *, is_refilled: bool = True
    ) -> list[list[int]]:
        """Fill in the unseen reserves, and give each deck's indexes in the order of drawing."""
        given = [
            deck for key in keys for deck in checks.one_or_several(key, (self.deal or {}).get(key))
        ]
        orders = [
            self._order(at, given[at] if at < len(given) else None) for at in range(len(self.decks))
        ]
        for seat in seats:
            for held in (held for held in seat.hand if held.card is None):
                if not orders[held.deck]:
                    seat.entry["reserved"].refuse(
                        f"no card of {self.decks[held.deck].name} is left"
                    )
                held.card = orders[held.deck].pop(0)
        for deck, row, order in zip(self.decks, self.market, orders, strict=True):
            if is_refilled and order and None in row:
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
