"""The table [turn]: how far a turn with the expansions has gone."""

from collections.abc import Mapping
from typing import Any

from splendor import _core as core
from splendor.decks.gems import COLOURS
from splendor.games.expansions import bindings
from splendor.games.expansions.adapter import ExpansionsAdapter
from splendor.games.expansions.bindings import DOUBLED, FIRST_EDITION, STRONGHOLDS
from splendor.games.positions import writing
from splendor.games.positions.parser import PositionParser
from splendor.games.positions.pieces import Inventory
from splendor.games.positions.seats import Held, Seat
from splendor.rules.presets import variant_of

PHASES = {name: phase for phase, name in ExpansionsAdapter._phases.items()}
_OF_ORIENT = ("discard", "copy", "reserve_noble", "free")
_MODULE_OF = {
    **dict.fromkeys(_OF_ORIENT, "orient"),
    **dict.fromkeys(("keep", "gem"), "trading_posts"),
    **dict.fromkeys(("place", "stronghold", "conquest"), "strongholds"),
}
_MAY_WAIT = ("free", "gem", "stronghold", "conquest")
_KEYS = ("pending", "acquired", "owed", "gem_colours", "lifted", "looking_at")
_SACRIFICED = 2
_LONGEST_CHAIN = 3  # cards from one purchase


class Turn:
    def __init__(
        self, parser: PositionParser, mover: Seat, copies: Mapping[int, int], phase: str
    ) -> None:
        self._reading, self._mover, self._copies, self._phase = parser, mover, copies, phase
        entry, variant = parser.top["turn"], variant_of(parser.adapter.rules)
        self._entry = (entry if entry.is_given else entry.holding({})).table()
        self._entry.allow_only(_KEYS)
        self._steps = [step for step, module in _MODULE_OF.items() if getattr(variant, module)]
        if phase in _MODULE_OF and phase not in self._steps:
            parser.top["phase"].refuse(f"the game {parser.adapter.rules.preset!r} has no such step")
        if self._entry.value and phase not in _MODULE_OF:
            entry.refuse(f"the phase {phase!r} needs no [turn]")
        if phase in _MODULE_OF:
            parser.open_gaps = _LONGEST_CHAIN * (
                1 if "conquest" in (phase, *self._pending()) else 2
            )
        self.looking_at = self._looking_at() if phase == "keep" else []

    def _looking_at(self) -> list[Held]:
        parser, entry = self._reading, self._entry["looking_at"]
        cards = [parser.held(one, parser.seat) for one in entry.items()]
        taken = {held.slot for held in self._mover.hand}
        free = [slot for slot in range(parser.adapter.rules.reserve_limit) if slot not in taken]
        if len(cards) != 2 or cards[0].deck != cards[1].deck or not free:
            entry.refuse("list two cards of one deck, for a hand that has room for one")
        cards[0].slot = free[0]
        return cards

    def _pending(self) -> list[str]:
        entry, parser = self._entry["pending"], self._reading
        later = [s for s in _MAY_WAIT if s in self._steps and self._phase in _MODULE_OF]
        later = [s for s in later if PHASES[s] > PHASES[self._phase]]
        restriction = parser.adapter.rules.restrictions[parser.seat]._in_round(parser.round)
        if restriction.no_conquest and "conquest" in later:
            later.remove("conquest")
        return entry.words(later) if entry.is_given else [s for s in later if s == "conquest"]

    def _acquired(self, pending: list[str]) -> Any:
        """The card whose effect is being decided."""
        steps, entry = {self._phase, *pending} & set(_OF_ORIENT), self._entry["acquired"]
        if not steps:
            return None
        if not entry.is_given:
            entry.refuse("say which of the seat's cards it has just acquired")
        card = Inventory("card of this seat", self._mover.cards, self._reading.words).take(entry)
        kind = getattr(card, "kind", "").replace("sacrifice", "discard")
        is_paired = self._reading.cards.index[card.id] in self._copies
        if not all(step in kind for step in steps) or ("copy" in steps and is_paired):
            entry.refuse(f"card {card.id} calls for no such step")
        return card

    def _owed(self, card: Any) -> int:
        index, rules = self._reading.cards.index, self._reading.adapter.rules
        counts_bonuses, worth = variant_of(rules).orient == FIRST_EDITION, 0
        for other in (other for other in self._mover.cards if other != card):
            gift = self._copies.get(index[other.id])
            if card.discard == (other.bonus if gift is None else COLOURS[gift % DOUBLED]):
                is_double = getattr(other, "kind", "") == "double" or (gift or 0) >= DOUBLED
                worth += 1 + (is_double and counts_bonuses)
        if (owed := self._entry["owed"].number(1, _SACRIFICED, _SACRIFICED)) > worth:
            self._entry["owed"].refuse("the seat has too few cards of that colour to discard")
        return owed

    def _lifted(self, placed: int) -> int:
        market, entry = (
            [card for row in self._reading.market for card in row],
            self._entry["lifted"],
        )
        if placed >= STRONGHOLDS or not entry.is_given:
            entry.refuse("say which card the stronghold left, and do not list it as standing there")
        return market.index(
            Inventory("face-up card", list(filter(None, market)), self._reading.words).take(entry)
        )

    def fields(self, strongholds_placed: int) -> dict[str, Any]:
        parser, pending = self._reading, self._pending()
        card, index, colours = (
            self._acquired(pending),
            parser.cards.index,
            self._entry["gem_colours"],
        )
        allowed = parser.counts(colours, COLOURS) if colours.is_given else COLOURS
        return {
            "pending": sum(1 << PHASES[step] for step in set(pending)),
            "acquired": index[card.id] if card else 0,
            "owed": self._owed(card) if self._phase == "discard" else 0,
            "gem_colours": sum(1 << COLOURS.index(colour) for colour in allowed),
            "lane": self._lifted(strongholds_placed) if self._phase == "place" else 0,
            "looking_at": [one.slot for one in self.looking_at[:1]]
            + [index[one.card.id] for one in self.looking_at],
        }


def write(adapter: Any, position: core.Position, viewer: int | None, extras: Any) -> dict[str, Any]:
    phase, turn = adapter.phase(position), bindings.turn(position)
    if phase not in _MODULE_OF:
        return {}
    data: dict[str, Any] = {"pending": [s for s in _MAY_WAIT if turn["pending"] >> PHASES[s] & 1]}
    if extras.acquired:
        data["acquired"] = extras.acquired.id
    if phase == "discard":
        data["owed"] = turn["owed"]
    if phase == "place":
        data["lifted"] = adapter.cards[bindings.market(position)[turn["lane"]]].id
    colours = [colour for at, colour in enumerate(COLOURS) if turn["gem_colours"] >> at & 1]
    if phase == "gem" and len(colours) < len(COLOURS):
        data["gem_colours"] = adapter.theme.text(" ".join(colours))
    if phase == "keep":
        is_seen = viewer == position.seat
        data["looking_at"] = [c.id if is_seen else writing.deck_name(c) for c in extras.looking_at]
    return data
