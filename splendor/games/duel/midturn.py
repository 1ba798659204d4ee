"""The table [turn]: how far a turn of Duel has gone."""

from collections.abc import Iterable, Sequence
from typing import Any

from splendor import _core as core
from splendor.games.duel import adapter as duel
from splendor.games.duel import bindings
from splendor.games.duel.bindings import TIERS, Ability
from splendor.games.duel.notation import PAID_POWERS, PLACES
from splendor.games.duel.packing import TOKENS
from splendor.games.positions import writing
from splendor.games.positions.parser import GAP, PositionParser, is_gap
from splendor.games.positions.seats import Held

PHASES = {name: phase for phase, name in duel.PHASES.items()}
INTO_THE_HAND = ("reserve", "look", "keep")
_ANY_TIME = ("replenished", "spent_privilege", "extra_turn", "used")
# The keys that a phase has beside those.
_OWN_KEYS = {
    "reserve": ("may_stop", "blind"),
    "gold": ("blind",),
    "token": ("acted", "may_stop", "kinds", "later_kinds", "alike", "takes_left"),
    "royal": ("bought_royal",),
    "keep": ("looking_at",),
    "bury": ("looking_at",),
}
_FLAGS = ("replenished", "spent_privilege", "extra_turn", "may_stop", "alike", "bought_royal")
_PICKED = {"reserve": 1, "gold": 2}  # the most cards so far, of one reservation
_ALL_BUT_GOLD = TOKENS[:-1]


def _bits(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


class Turn:
    def __init__(self, parser: PositionParser, phase: str) -> None:
        self._reading, self._phase, entry = parser, phase, parser.top["turn"]
        self._entry = (entry if entry.is_given else entry.holding({})).table()
        self._entry.allow_only((*_ANY_TIME, *_OWN_KEYS.get(phase, ())))
        parser.open_gaps = _PICKED.get(phase, 0) - len(self._entry["blind"].items())
        if parser.open_gaps < 0:
            self._entry["blind"].refuse("that is more cards than can be reserved at once")
        self.looking_at = self._looking_at() if phase in ("keep", "bury") else []

    def _looking_at(self) -> list[Held | None]:
        parser, entry = self._reading, self._entry["looking_at"]
        cards = [None if is_gap(e.value) else parser.held(e, parser.seat) for e in entry.items()]
        if len(cards) > len(PLACES) or len({held.deck for held in cards if held}) != 1:
            entry.refuse(f"list up to {len(PLACES)} cards of one deck")
        return cards

    def _kinds(self, key: str, default: Sequence[str]) -> int:
        entry = self._entry[key]
        kinds = tuple(self._reading.counts(entry)) if entry.is_given else default
        if len(kinds) > 1 and set(kinds) != set(_ALL_BUT_GOLD):
            entry.refuse("give one kind of token, or all but gold")
        return _bits(map(TOKENS.index, kinds))

    def fields(self, unplaced: Sequence[int], decks: Sequence[Sequence[int]]) -> dict[str, int]:
        """`unplaced` has the index of any wild card that is waiting for its colour."""
        entry, adapter = self._entry, self._reading.adapter
        blind = [one.number(1, TIERS) - 1 for one in entry["blind"].items()]
        if not all(decks[tier] for tier in blind):
            entry["blind"].refuse("that deck is empty")
        has_acted = entry["acted"].flag() if entry["acted"].is_given else self._phase != "action"
        ability = getattr(adapter.cards[unplaced[0]], "ability", None) if unplaced else None
        used = PAID_POWERS if self._phase == "return" else entry["used"].words(PAID_POWERS)
        return {flag: entry[flag].flag() for flag in _FLAGS} | {
            "acted": has_acted and self._phase != "over",
            "used": _bits(Ability[name.upper()] for name in used),
            "gaps": 0,
            "card": unplaced[0] if unplaced else 0,
            "colour": 0,
            "pending": Ability[(ability or "no_ability").upper()],
            "blind": _bits(blind),
            "kinds": self._kinds("kinds", _ALL_BUT_GOLD),
            "later_kinds": self._kinds("later_kinds", ()),
            "takes_left": entry["takes_left"].number(1, 4, 1),
            "looked": _bits(at for at, held in enumerate(self.looking_at) if held),
            "looked_tier": next((held.deck for held in self.looking_at if held), 0),
        }


def write(adapter: Any, position: core.Position, viewer: int | None, extras: Any) -> dict[str, Any]:
    phase, turn = adapter.phase(position), bindings.turn(position)

    def kinds(bits: int) -> str:
        return str(adapter.theme.text(" ".join(k for at, k in enumerate(TOKENS) if bits >> at & 1)))

    seen = [extras.looked_at.get(place) for place in PLACES]
    is_seen = viewer == position.seat
    values = {flag: bool(turn[flag]) for flag in _FLAGS} | {
        "used": [
            name
            for name in PAID_POWERS
            if turn["used"] >> Ability[name.upper()] & 1 and phase != "return"
        ],
        "blind": [tier + 1 for tier in range(TIERS) if turn["blind"] >> tier & 1],
        "kinds": kinds(turn["kinds"]),
        "later_kinds": kinds(turn["later_kinds"]),
        "takes_left": turn["takes_left"],
        "looking_at": [
            GAP if c is None else c.id if is_seen else writing.deck_name(c) for c in seen
        ],
    }
    keys = (*_ANY_TIME, *_OWN_KEYS.get(phase, ()))
    data = writing.unless_empty(**{key: values.get(key) for key in keys})
    return data | ({"acted": False} if phase == "token" and not turn["acted"] else {})
