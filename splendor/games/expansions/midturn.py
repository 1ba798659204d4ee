"""The table [turn]: how far a turn with the expansions has gone."""

import re
from collections.abc import Mapping
from typing import Any

from splendor import _core as core
from splendor.decks.components import colour_of, power_of
from splendor.decks.gems import COLOURS
from splendor.decks.powers import ONCE, read_power
from splendor.games.expansions import bindings, powers
from splendor.games.expansions.adapter import ExpansionsAdapter
from splendor.games.expansions.bindings import DOUBLED, FIRST_EDITION, STRONGHOLDS, Progress, Step
from splendor.games.positions import writing
from splendor.games.positions.entries import Entry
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
_OF_POWERS = ("copy", "free", "gem", "steal", "reserve", "discard_face_up")
STEPS = (*_MODULE_OF, *_OF_POWERS)
_FLAGS = {
    "before_action": Progress.BEFORE_ACTION,
    "no_stalemate": Progress.STIRRED,
    "noble_came": Progress.VISITED,
}
_POWER_KEYS = ("effects", "extra_turns", "last_round", *_FLAGS)
_MOST_TASKS = 280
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
        adapter: Any = parser.adapter
        self._has_effects: bool = adapter.has_effects
        self._entry.allow_only(_KEYS + _POWER_KEYS * self._has_effects)
        self._steps = [step for step, module in _MODULE_OF.items() if getattr(variant, module)]
        self._steps += _OF_POWERS * adapter.rules._has_powers
        self._is_step = phase in STEPS
        if self._is_step and phase not in self._steps:
            parser.top["phase"].refuse(f"the game {parser.adapter.rules.preset!r} has no such step")
        if self._entry.value.keys() - {"extra_turns", "last_round", *_FLAGS} and not self._is_step:
            entry.refuse(f"the phase {phase!r} needs no [turn]")
        if self._is_step and adapter.rules._has_powers:
            parser.open_gaps = sum(map(len, parser.market))
        elif self._is_step:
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

    @property
    def _last_passed(self) -> int:
        """Of the steps that a purchase may bring. Effects come before any of the strongholds'."""
        is_late = _MODULE_OF.get(self._phase) == "strongholds"
        return Step.CONQUERING if is_late else Step.TAKING_GEM

    def _pending(self) -> list[str]:
        entry, parser = self._entry["pending"], self._reading
        later = [s for s in _MAY_WAIT if s in self._steps and self._is_step]
        later = [s for s in later if PHASES[s] > min(PHASES[self._phase], self._last_passed)]
        later *= not (self._entry["before_action"].flag() or self._entry["noble_came"].flag())
        restriction = parser.adapter.rules.restrictions[parser.seat]._in_round(parser.round)
        if restriction.no_conquest and "conquest" in later:
            later.remove("conquest")
        return entry.words(later) if entry.is_given else [s for s in later if s == "conquest"]

    def _acquired(self, pending: list[str]) -> Any:
        """The card whose effect is being decided."""
        steps, entry = {self._phase, *pending} & set(_OF_ORIENT), self._entry["acquired"]
        if not steps:
            return None
        if self._has_effects and self._phase != "discard" and not entry.is_given:
            self._entry["effects"].refuse('list those still to act, as in ["free tier 1"]')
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
            if card.discard == (colour_of(other) if gift is None else COLOURS[gift % DOUBLED]):
                is_double = getattr(other, "kind", "") == "double" or (gift or 0) >= DOUBLED
                is_double |= "double" in power_of(other)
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

    def _task(self, entry: Entry) -> powers.Task:
        parser, text = self._reading, str(entry.value).strip().lower()
        if found := re.fullmatch("colou?r for (.+)", text[:500]):
            box = Inventory("card of this seat", self._mover.cards, parser.words)
            card = box.take(entry.holding(found[1]))
            return *powers.copying(card)[:2], parser.cards.index[card.id]
        if text == "reserve a noble":
            return Step.RESERVING_NOBLE, 0, 1
        with entry.blamed():
            phrases = read_power(text, parser.words.theme.meanings)
        if len(phrases) != 1 or phrases[0].trigger or phrases[0].verb not in ONCE:
            entry.refuse("give one phrase that acts once, such as 'take 2 gems'")
        return powers.task_of(phrases[0])

    def _effects(self, pending: list[str]) -> tuple[Any, list[powers.Task]]:
        """The card that they are about, and the effects: as listed, or as the steps imply."""
        entry, phase, index = self._entry["effects"], self._phase, self._reading.cards.index
        if entry.is_given and phase != "discard":
            tasks = list(map(self._task, entry.items()))
            if phase != "keep" and [task[0] for task in tasks[:1]] != [PHASES[phase]]:
                entry.refuse(f"the first must be the one that the phase {phase!r} decides")
            if len(tasks) > _MOST_TASKS:
                entry.refuse(f"there is room for {_MOST_TASKS}")
            return self._reading.adapter.cards[tasks[0][2]] if phase == "copy" else None, tasks
        card, steps = self._acquired(pending), {PHASES[step] for step in (phase, *pending)}
        if phase == "discard":  # the card's effects follow once it is paid for
            return card, [(Step.DISCARDING, 0, self._owed(card))]
        tasks = [
            (what, subject, index[card.id] if what == Step.COPYING else amount)
            for what, subject, amount in powers.orient_tasks(card)
            if what in steps
        ]
        first = [(PHASES[phase], 0, 1)] * (PHASES[phase] >= Step.STEALING)
        gem = [(Step.TAKING_GEM, powers.ALL_COLOURS, 1)] * (Step.TAKING_GEM in steps)
        return card, [*first, *tasks, *gem]

    def fields(self, strongholds_placed: int) -> dict[str, Any]:
        parser, pending, entry = self._reading, self._pending(), self._entry
        (card, tasks), index = self._effects(pending), parser.cards.index
        if self._phase == "gem" and entry["gem_colours"].is_given:
            allowed = parser.counts(entry["gem_colours"], COLOURS)
            tasks[0] = Step.TAKING_GEM, sum(1 << COLOURS.index(one) for one in allowed), tasks[0][2]
        if entry["before_action"].flag() and self._phase not in (*_OF_POWERS, "reserve_noble"):
            entry["before_action"].refuse(
                f"the phase {self._phase!r} never comes before the action"
            )
        return {
            "pending": sum(1 << PHASES[step] for step in {*pending} & {"stronghold", "conquest"}),
            "acquired": index[card.id] if card else 0,
            "tasks": [*[(Step.KEEPING, 0, 1)] * (self._phase == "keep"), *tasks],
            "progress": sum(int(flag) for key, flag in _FLAGS.items() if entry[key].flag()),
            "extra_turns": entry["extra_turns"].number(0, core.MAX_GAME_PHRASES),
            "is_ending": entry["last_round"].flag(),
            "lane": self._lifted(strongholds_placed) if self._phase == "place" else 0,
            "looking_at": [one.slot for one in self.looking_at[:1]]
            + [index[one.card.id] for one in self.looking_at],
        }


def write(adapter: Any, position: core.Position, viewer: int | None, extras: Any) -> dict[str, Any]:
    phase, turn, data = adapter.phase(position), bindings.turn(position), dict[str, Any]()
    if adapter.has_effects:
        data = writing.unless_empty(
            effects=list(map(adapter.theme.text, extras.effects)),
            extra_turns=extras.extra_turns,
            last_round=bool(turn["is_ending"]),
            **{key: bool(turn["progress"] & flag) for key, flag in _FLAGS.items()},
        )
    if phase not in STEPS:
        return data
    waiting = {task[0] for task in turn["tasks"][1:] if not adapter.has_effects}
    pending = [s for s in _MAY_WAIT if turn["pending"] >> PHASES[s] & 1 or PHASES[s] in waiting]
    if pending or adapter.variant.strongholds or not adapter.has_effects:
        data["pending"] = pending
    if extras.acquired:
        data["acquired"] = extras.acquired.id
    if phase == "discard":
        data["owed"] = turn["tasks"][0][2]
    if phase == "place":
        data["lifted"] = adapter.cards[bindings.market(position)[turn["lane"]]].id
    if phase == "gem":
        colours = [colour for at, colour in enumerate(COLOURS) if turn["tasks"][0][1] >> at & 1]
        if len(colours) < len(COLOURS):
            data["gem_colours"] = adapter.theme.text(" ".join(colours))
    if phase == "keep":
        is_seen = viewer == position.seat
        data["looking_at"] = [c.id if is_seen else writing.deck_name(c) for c in extras.looking_at]
    return data
