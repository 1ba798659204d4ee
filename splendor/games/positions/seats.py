"""A seat of a typed position, and guessing the cards behind its bonuses and points."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from splendor.decks.components import colour_of
from splendor.decks.gems import COLOURS
from splendor.games.positions.entries import Entry
from splendor.games.positions.pieces import Words
from splendor.util.words import listing

Totals = tuple[int, ...]


class Alternative(NamedTuple):
    """One of the sets of cards that give some totals, drawn by weight, and the weight of all."""

    weight: float
    cards: tuple[Any, ...]


Alternatives = dict[Totals, Alternative]


def _combined(
    first: Alternatives, second: Alternatives, most: Sequence[int], rng: random.Random
) -> Alternatives:
    combined: Alternatives = {}
    for left, one in first.items():
        for right, other in second.items():
            totals = tuple(map(int.__add__, left, right))
            if all(map(int.__le__, totals, most)):
                weight, old = one.weight * other.weight, combined.get(totals, Alternative(0, ()))
                is_kept = rng.random() * (old.weight + weight) < old.weight
                cards = old.cards if is_kept else one.cards + other.cards
                combined[totals] = Alternative(old.weight + weight, cards)
    return combined


def choices(
    cards: Sequence[Any],
    bonuses: Mapping[str, int],
    scores: Callable[[Any], Totals],
    most: Totals,
    colour_points: Mapping[str, range],
    weight: Callable[[Any], float],
    rng: random.Random,
) -> Alternatives:
    """For each total of the cards' `scores`, points first, a set that gives just those bonuses."""
    nothing, zero = Alternative(1.0, ()), (0,) * (1 + len(most))
    found = {zero[1:]: nothing}
    for colour in (*COLOURS, None):
        wanted, own = bonuses.get(colour or "", 0), {zero: nothing}
        for card in (card for card in cards if card.bonus == colour and (wanted or not colour)):
            gives = (getattr(card, "bonus_count", 1) if colour else 0, *scores(card))
            if any(gives):
                either = {zero: nothing, gives: Alternative(weight(card), (card,))}
                own = _combined(own, either, (wanted, *most), rng)
        exact = {
            totals[1:]: choice
            for totals, choice in own.items()
            if totals[0] == wanted and totals[1] in colour_points.get(colour or "", [totals[1]])
        }
        found = _combined(found, exact, most, rng)
    return found


MOST_POINTS = 999
_ATTEMPTS = 20
_FAR = 40  # beyond a total that cannot be met, in the search for the nearest that can


@dataclass
class Held:
    """A card in a hand or under a deck. One that the viewer has not seen is filled in later."""

    entry: Entry
    deck: int
    is_blind: bool
    card: Any = None
    slot: int = 0


def score_of(card: Any, name: str) -> int:
    return int(card.tier == 3 if name == "top_tier" else getattr(card, name, 0))


@dataclass
class Seat:
    entry: Entry
    tokens: Counter[str]
    cards: list[Any]
    hand: list[Held]
    # Set by the game: what its own pieces add to what is printed on the cards,
    other_bonuses: Counter[str] = field(default_factory=Counter)
    other_scores: Counter[str] = field(default_factory=Counter)
    # and what its totals may be where they are not given, for scores other than points.
    limits: dict[str, range] = field(default_factory=dict)
    colour_limit: int = MOST_POINTS

    @property
    def bonuses(self) -> Counter[str]:
        own = Counter(self.other_bonuses)
        for card in self.cards:
            if colour_of(card) in COLOURS:
                own[card.bonus] += getattr(card, "bonus_count", 1)
        return own

    def score(self, name: str) -> int:
        return self.other_scores[name] + sum(score_of(card, name) for card in self.cards)


class Unknown:
    """What a seat's unlisted cards must give. Points that are not stated count as none."""

    def __init__(self, seat: Seat, words: Words) -> None:
        self._seat, self._words, entry = seat, words, seat.entry
        self._is_wanted = entry["bonuses"].is_given
        self.as_typed: dict[str, Any] = {}
        self._bonuses = self._beyond("bonuses", seat.bonuses)
        self._ranges = {name: self._range(name) for name in ("points", *seat.limits)}
        known: Counter[str] = Counter()
        for card in (card for card in seat.cards if card.bonus in COLOURS):
            known[card.bonus] += card.points
        exact = self._beyond("colour_points", known)
        self._colour_points = {
            colour: range(exact[colour], exact[colour] + 1)
            if entry["colour_points"].is_given
            else range(max(1, seat.colour_limit - known[colour]))
            for colour in COLOURS
        }

    def _beyond(self, key: str, known: Counter[str]) -> Counter[str]:
        entry = self._seat.entry[key]
        if not entry.is_given:
            return Counter()
        with entry.blamed():
            stated = self._words.counts(entry.value, COLOURS)
        if known - stated or (stated - known and not self._is_wanted):
            entry.refuse(f"the cards listed give {self._words.spelt(known) or 'nothing'}")
        self.as_typed[key] = self._words.spelt(stated)
        return stated - known

    def _range(self, name: str) -> range:
        entry, known = self._seat.entry[name], self._seat.score(name)
        if not entry.is_given:
            limits = self._seat.limits.get(name, range(known, known + 1))
            return range(max(0, limits.start - known), max(1, limits.stop - known))
        total = self.as_typed[name] = entry.number(0, MOST_POINTS)
        if total < known or (total > known and not self._is_wanted):
            entry.refuse(f"what is listed for this seat gives {known}, not {total}")
        return range(total - known, total - known + 1)

    def _choices(
        self, pool: list[Any], weight: Callable[[Any], float], rng: random.Random, slack: int
    ) -> Alternatives:
        def scores(card: Any) -> Totals:
            return tuple(score_of(card, name) for name in self._ranges)

        most = tuple(wanted[-1] + slack for wanted in self._ranges.values())
        return choices(pool, self._bonuses, scores, most, self._colour_points, weight, rng)

    def _gap(self, totals: Totals) -> int:
        pairs = zip(totals, self._ranges.values(), strict=True)
        return sum(max(0, wanted[0] - total, total - wanted[-1]) for total, wanted in pairs)

    def guess(
        self, pool: list[Any], weight: Callable[[Any], float], rng: random.Random
    ) -> tuple[Any, ...] | None:
        if not self._is_wanted:
            return ()
        found = self._choices(pool, weight, rng, 0)
        fitting = [choice for totals, choice in found.items() if not self._gap(totals)]
        weights = [choice.weight for choice in fitting]
        return rng.choices(fitting, weights)[0].cards if fitting else None

    def refuse(self, pool: list[Any]) -> NoReturn:
        seat, entry = self._seat, self._seat.entry
        if not (found := self._choices(pool, lambda card: 1.0, random.Random(0), _FAR)):
            key = "colour_points" if entry["colour_points"].is_given else "bonuses"
            entry[key].refuse("no cards that are left give that")
        totals = zip(self._ranges, min(found, key=self._gap), strict=True)
        nearest = (f"{name} = {seat.score(name) + n}" for name, n in totals if name != "top_tier")
        entry["points" if entry["points"].is_given else "bonuses"].refuse(
            "no cards that are left give those bonuses with the rest of this seat's figures; the "
            f"nearest is {listing(nearest, 'and')}. List anything else that scores"
        )


def guess_all(
    needs: Sequence[Unknown],
    candidates: Callable[[], list[Any]],
    weight: Callable[[Any], float],
    rng: random.Random,
) -> list[tuple[Any, ...]]:
    """One seat's guess may take a card that another needs, so there are several attempts."""
    for _ in range(_ATTEMPTS):
        pool, guesses = candidates(), {}
        for at in rng.sample(range(len(needs)), len(needs)):
            if (cards := needs[at].guess(pool, weight, rng)) is None:
                break
            guesses[at], taken = cards, {card.id for card in cards}
            pool = [card for card in pool if card.id not in taken]
        else:
            return [guesses[at] for at in range(len(needs))]
    needs[at].refuse(pool)
