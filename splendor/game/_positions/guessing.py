"""Guessing the cards behind a seat's bonuses and points."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.decks.gems import COLOURS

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
