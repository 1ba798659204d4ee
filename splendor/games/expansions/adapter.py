"""Reading the expansions' positions and refusals, in users' ids and words."""

import itertools
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from splendor import _core as core
from splendor._pickles import public
from splendor.decks.components import AnyCard, AnyNoble, City, HiddenCard, Post
from splendor.decks.gems import COLOURS, Gems, pack, unpack
from splendor.errors import InvalidValueError
from splendor.games.base import adapter as base
from splendor.games.base import deals
from splendor.games.base.adapter import PHASES, BaseAdapter, by_tier, refusal_in_words
from splendor.games.base.bindings import TIERS, MoveKind, Power, Refusal
from splendor.games.base.packing import MoveTable
from splendor.games.expansions import bindings, packing
from splendor.games.expansions.bindings import Step, StepKind, StepRefusal
from splendor.games.expansions.powers import Task, phrase_of
from splendor.games.spec import GameSpec
from splendor.games.types import Decision, Parse, code_of
from splendor.rules.fields import widths_of
from splendor.rules.presets import variant_of
from splendor.rules.rules import Rules
from splendor.rules.seats import Restriction


@public
@dataclass(frozen=True, kw_only=True)
class SeatExtras:
    """What one seat has beyond its `Player`. What a game lacks is empty or zero."""

    card_counts: Gems  # by colour; in `Player.bonuses` a double card counts twice
    gold_cards: int
    copies: dict[int, Gems]  # the bonuses of each copy card or wild card, by its id
    reserved_nobles: tuple[AnyNoble, ...]
    posts: tuple[Post, ...]
    cities: tuple[City, ...]  # those that it meets, or in the first edition has taken
    strongholds: dict[int, int]  # how many stand on each card, by its id
    tags: int
    has_avengers_tile: bool
    has_time_token: bool
    qualifies: bool  # it has what it takes to win
    token_limit: int | None = None  # in a game with powers, as they leave it
    reserve_limit: int | None = None


@public
@dataclass(frozen=True, kw_only=True)
class Extras:
    """What is on the table beyond the base game's. Orient's cards end each row of `market`."""

    seats: tuple[SeatExtras, ...]
    cities: tuple[City, ...]
    posts: tuple[Post, ...]
    orient_deck_sizes: tuple[int, ...]
    looking_at: tuple[AnyCard | HiddenCard, ...]  # in the phase "keep": the first and the second
    acquired: AnyCard | None  # the card whose effect is being decided
    effects: tuple[str, ...] = ()  # with powers: those still to act in this turn, the next first
    extra_turns: int = 0  # that the seat to move has still to play


_STEP_WORDS = {
    "keep": "keep one of the two cards",
    "discard": "discard a card for the sacrifice",
    "copy": "choose the colour of the card's bonus",
    "reserve_noble": "reserve a noble",
    "free": "take the free card",
    "gem": "take a gem of their choice",
    "place": "place the stronghold that was lifted",
    "stronghold": "place, lift or remove a stronghold",
    "conquest": "buy the card under three strongholds, or decline",
    "post": "choose a trading post",
    "city": "choose a city",
    "steal": "steal a gem",
    "reserve": "reserve a card, without gold",
    "discard_face_up": "discard a face-up card",
}
DUE = base.DUE | {phase: f"the player must first {step}" for phase, step in _STEP_WORDS.items()}
REFUSALS: dict[int, str] = base.REFUSALS | {
    Refusal.WRONG_PAYMENT: (
        base.REFUSALS[Refusal.WRONG_PAYMENT] + "; nobody overpays, and `payments` lists the ways"
    ),
    StepRefusal.OCCUPIED: "a rival's stronghold stands on card {move.card}",
    StepRefusal.NOTHING_TO_COPY: "a copy card needs a card with a bonus to pair with",
    StepRefusal.TOO_FEW_TO_DISCARD: "it costs two {colour} cards, and the player has too few",
    StepRefusal.COPIES_FIRST: "copy cards of that colour go first; the choices are {choices}",
    StepRefusal.NOT_THE_CONQUEST: "only the card under three strongholds can be bought now",
    StepRefusal.NO_STRONGHOLD_LEFT: "all three strongholds are in play; lift one to move it",
    StepRefusal.NO_OWN_STRONGHOLD: "the player has no stronghold on card {move.card}",
    StepRefusal.NO_RIVAL_STRONGHOLD: "no rival has a stronghold on card {move.card}",
    StepRefusal.NOT_ALONE: "only a stronghold that stands alone on its card can be removed",
    StepRefusal.SAME_CARD: "a stronghold must move to another card that no rival occupies",
    StepRefusal.WRONG_TIER: "the free card is of another tier; the choices are {choices}",
    StepRefusal.MAY_NOT_DECLINE: "this step cannot be declined: {due}",
}


_STEPS: dict[int, str] = {
    Step.KEEPING: "keep",
    Step.DISCARDING: "discard",
    Step.COPYING: "copy",
    Step.RESERVING_NOBLE: "reserve_noble",
    Step.TAKING_FREE: "free",
    Step.TAKING_GEM: "gem",
    Step.PLACING: "place",
    Step.FORTIFYING: "stronghold",
    Step.CONQUERING: "conquest",
    Step.CHOOSING_POST: "post",
    Step.CHOOSING_CITY: "city",
    Step.STEALING: "steal",
    Step.RESERVING: "reserve",
    Step.CLEARING: "discard_face_up",
}
_EFFECTS = ("discard", "copy", "reserve_noble", "free")
_WIDER_MARGINS = {"orient": 0.47, "marvel": 0.3}  # for `strong`, where its policy is weakest
# The field of an event that has the index of its move's code, where that is not its `choice`.
_SUBJECTS: dict[int, str] = {
    **dict.fromkeys((MoveKind.RESERVE, MoveKind.BUY, StepKind.FREE), "card"),
    **dict.fromkeys((StepKind.PLACE, StepKind.LIFT, StepKind.REMOVE, StepKind.CLEAR), "card"),
    MoveKind.NOBLE: "noble",
    StepKind.RESERVE_NOBLE: "set_aside",
    StepKind.CITY: "city",
}


class ExpansionsAdapter(BaseAdapter):
    _native: ClassVar[Any] = bindings
    _phases: ClassVar[Mapping[int, str]] = PHASES | _STEPS

    def __init__(
        self, spec: GameSpec, rules: Rules, players: int, parse: Parse, blind: Sequence[int] = ()
    ) -> None:
        """The learned bots in the `blind` seats ignore powers, as a measure for benchmarks."""
        self.variant, self._blind = variant_of(rules), blind
        # Then effects may come from anywhere, and before the action too.
        self.has_effects = rules._has_powers or any(one.cards for one in rules.handicaps[:players])
        self.cities = packing.by_tile(rules.city_tiles)
        keys = {"orient_decks": self.variant.orient, "cities": self.variant.cities}
        self.deal_keys = tuple(key for key, is_used in keys.items() if is_used)
        if self.variant.strongholds and (self.variant.orient or self.variant.trading_posts):
            self.close_moves = (2, 0.12)  # a turn has many decisions
        elif players == 2 and rules.preset in _WIDER_MARGINS:
            self.close_moves = (3, _WIDER_MARGINS[rules.preset])
        super().__init__(spec, rules, players, parse)

    @property
    def hand_size(self) -> int:
        return packing.hand_size(self.rules)

    def _components(self) -> tuple[list[Any], list[Any]]:
        cards, nobles = super()._components()
        nobles = packing.by_tile(nobles) if self.variant.marvel else nobles
        return cards + by_tier(self.rules.orient_cards), nobles

    def _move_table(self) -> MoveTable:
        kinds = self.cards, self.nobles, self.rules.posts, self.cities
        return packing.move_table(
            self.parse, *(tuple(item.id for item in items) for items in kinds)
        )

    def _withheld(self, restriction: Restriction) -> Iterable[tuple[int, int]]:
        yield from super()._withheld(restriction)
        for at, post in enumerate(self.rules.posts):
            yield at, core.TimedBan.NO_POST * (post.id in restriction.posts)
        for at, city in enumerate(self.cities):
            yield at, core.TimedBan.NO_CITY * (city.id in restriction.cities)

    def _packed(self) -> tuple[bytes, bytes]:
        return packing.packed(
            self.rules, self.players, self.cards, self.nobles, self.cities, self._blind
        )

    def _unknown_code(self, move: Decision) -> int:
        kind = StepKind.__members__.get(move.kind.upper())
        return super()._unknown_code(move) if kind is None else code_of(kind, core.NOTHING)

    def _refuse_other_game(self, move: Decision) -> str:
        if move.kind == "reserve_orient" and not self.variant.orient:
            return f"the game {self.rules.preset!r} has no Orient decks"
        if move.kind == "steal" and not move.details:  # as in Duel
            return "name the rival too, as in 'steal red from 2nd'" * self.rules._has_powers or (
                f"the game {self.rules.preset!r} has no such move"
            )
        return super()._refuse_other_game(move)

    def why_not(self, position: core.Position, move: Decision) -> str:
        card = self._card_index.get(move.card) if move.kind == "buy" else None
        discount = 0 if card is None else bindings.discount(position, card)
        return self._refuse_other_game(move) or refusal_in_words(
            self, position, move, bindings, REFUSALS, DUE, discount
        )

    def _move(self, event: Any) -> Any:
        kind, index = event.kind, getattr(event, _SUBJECTS.get(event.kind, "choice"))
        if kind == MoveKind.RESERVE and event.hidden:
            kind, index = MoveKind.RESERVE_DECK, packing.deck_of(self.cards[index])
        elif kind == StepKind.STEAL:  # the log counts seats from the thief
            index = (index + len(COLOURS) * (event.seat + 1)) % (len(COLOURS) * self.players)
        kind = StepKind.DISCARD if kind == StepKind.CLEAR else kind
        return self._move_of(code_of(kind, index), event)

    def stacked(self, decks: object, nobles: object, **more: Any) -> core.Position:
        rules = self.rules
        for key in set(self.deal_keys) - more.keys():
            raise InvalidValueError(f"a deal of {rules.preset!r} also needs {key!r}")
        cards, cities = self._stacked_cards(rules.cards, decks, "deck"), b""
        if self.variant.orient:
            given = more["orient_decks"]
            cards += self._stacked_cards(rules.orient_cards, given, "Orient deck")
        if self.variant.cities:
            cities = deals.stacked_tiles(
                self.cities, more["cities"], ("city", "cities"), rules.city_count, self.players
            )
        nouns = ("location", "locations") if self.variant.marvel else ("noble", "nobles")
        position = core.Position(self.ruleset, 0, 0)
        bindings.stack(position, cards, self._stacked_nobles(nobles, nouns), cities)
        return position

    def _whole_deal(self, position: core.Position) -> tuple[list[list[int]], list[Any]]:
        """All six decks, and the events of the opening. A buried card counts where it first lay."""
        events, order = self.spec.event.tuples(position.events()), []
        for event in events:
            if event.kind == MoveKind.RESERVE and event.hidden:
                order += [event.card, event.other]
            for word in (event.revealed, event.revealed_2, event.revealed_3):
                order += word.to_bytes(8, sys.byteorder)
        drawn = dict.fromkeys(order + bindings.undrawn(position))
        decks: list[list[int]] = [[] for _ in range(2 * TIERS)]
        for card in (self.cards[at] for at in drawn if at != core.NOTHING):
            decks[packing.deck_of(card)].append(card.id)
        return decks, [event for event in events if event.kind == MoveKind.DEALT]

    def deal_of(self, position: core.Position) -> tuple[list[list[int]], list[int]]:
        decks, opening = self._whole_deal(position)
        nobles = [self.nobles[one.noble].id for one in opening if one.noble != core.NOTHING]
        return decks[:TIERS], nobles

    def more_of_deal(self, position: core.Position) -> dict[str, Any]:
        decks, opening = self._whole_deal(position)
        cities = [self.cities[one.city].id for one in opening if one.city != core.NOTHING]
        more = {"orient_decks": decks[TIERS:], "cities": cities}
        return {key: more[key] for key in self.deal_keys}

    def market(self, position: core.Position) -> tuple[tuple[AnyCard | None, ...], ...]:
        orient = self.rules.orient_width * bool(self.variant.orient)
        rows = self._rows(position, [*widths_of(self.rules), *[orient] * TIERS])
        return tuple(rows[tier] + rows[TIERS + tier] for tier in range(TIERS))

    def _seat_extras(self, position: core.Position, seat: int) -> SeatExtras:
        own = bindings.seat_extras(position, seat)
        return SeatExtras(
            card_counts=unpack(own["pile"]),
            gold_cards=own["gold_cards"],
            copies={
                self.cards[at].id: Gems(**{COLOURS[colour]: count})
                for at, (colour, count) in own["copies"].items()
            },
            reserved_nobles=tuple(self.nobles[at] for at in own["set_aside"]),
            posts=tuple(self.rules.posts[at] for at in own["posts"]),
            cities=tuple(self.cities[at] for at in own["cities"]),
            strongholds={self.cards[at].id: count for at, count in own["strongholds"].items()},
            tags=own["tags"],
            has_avengers_tile=bool(own["powers"] >> Power.AVENGERS_TILE & 1),
            has_time_token=bool(own["powers"] >> Power.TIME_TOKEN & 1),
            qualifies=own["qualifies"],
            token_limit=own["token_limit"] if self.rules._has_powers else None,
            reserve_limit=own["reserve_limit"] if self.rules._has_powers else None,
        )

    def extras(self, position: core.Position, sees_hand_of: Callable[[int], bool]) -> Extras:
        pair = [self.cards[at] for at in bindings.looking_at(position)]
        is_effect = self.phase(position) in _EFFECTS[: 2 if self.has_effects else None]
        turn = bindings.turn(position)
        return Extras(
            seats=tuple(self._seat_extras(position, seat) for seat in range(self.players)),
            cities=tuple(self.cities[at] for at in bindings.cities(position)),
            posts=self.rules.posts,
            orient_deck_sizes=tuple(
                bindings.deck_sizes(position)[TIERS:] * bool(self.variant.orient)
            ),
            looking_at=tuple(
                card if sees_hand_of(position.seat) else HiddenCard(card.tier) for card in pair
            ),
            acquired=self.cards[bindings.acquired(position)] if is_effect else None,
            effects=tuple(self._effects(turn["tasks"] * self.has_effects)),
            extra_turns=turn["extra_turns"],
        )

    def _effects(self, tasks: Iterable[Task]) -> Iterable[str]:
        for task in tasks:
            if task[0] == Step.COPYING:
                yield f"colour for {self.cards[task[2]].id}"
            elif task[0] == Step.RESERVING_NOBLE:
                yield "reserve a noble"
            elif task[0] not in (Step.KEEPING, Step.DISCARDING):
                yield str(phrase_of(task))

    def payments(self, position: core.Position, card_id: int) -> list[Gems]:
        """The tokens of each way to pay. Gold cards make up what they leave, so those come last."""
        due = unpack(bindings.amount_due(position, self._card_index[card_id]))
        tokens, bonuses, _ = bindings.holdings(position, position.seat)
        held, code = unpack(tokens), self.codes[f"buy {card_id}"]
        discount = bindings.discount(position, self._card_index[card_id])
        spare = 2 * (held.gold + unpack(bonuses).gold) + discount
        # Candidates only: the engine says which of them settle the price.
        partial: list[tuple[int, ...]] = [()]
        for colour in range(len(COLOURS)):
            least = sum(due[: colour + 1]) - spare
            extended = itertools.product(partial, range(min(due[colour], held[colour]) + 1))
            partial = [(*paid, count) for paid, count in extended if sum(paid) + count >= least]
        candidates = (
            Gems._make((*paid, gold))
            for paid in partial
            for gold in range(min(held.gold, sum(due) - sum(paid)) + 1)
        )
        legal = [gems for gems in candidates if not position.why_illegal(code, pack(gems))]
        cards = bindings.gold_cards_spent(position, self._card_index[card_id], map(pack, legal))
        default = bindings.default_payment(position, self._card_index[card_id])
        order = zip(cards, legal, strict=True)
        ranked = sorted(order, key=lambda way: (pack(way[1]) != default, way[0], way[1].gold))
        return [gems for _, gems in ranked]
