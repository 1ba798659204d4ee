"""Guessing the cards behind a seat's bonuses and points."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.decks._gems import COLOURS

Totals = tuple[int, ...]


class Choice(NamedTuple):
    """One of the sets of cards that give some totals, drawn by weight, and the weight of all."""

    weight: float
    cards: tuple[Any, ...]


Choices = dict[Totals, Choice]


def _combined(first: Choices, second: Choices, most: Sequence[int], rng: random.Random) -> Choices:
    combined: Choices = {}
    for left, one in first.items():
        for right, other in second.items():
            totals = tuple(map(int.__add__, left, right))
            if all(map(int.__le__, totals, most)):
                weight, old = one.weight * other.weight, combined.get(totals, Choice(0, ()))
                is_kept = rng.random() * (old.weight + weight) < old.weight
                cards = old.cards if is_kept else one.cards + other.cards
                combined[totals] = Choice(old.weight + weight, cards)
    return combined


def choices(
    cards: Iterable[Any],
    bonuses: Mapping[str, int],
    scores: Sequence[str],
    most: Sequence[int],
    colour_points: Mapping[str, int] | None,
    weight: Callable[[Any], float],
    rng: random.Random,
) -> Choices:
    """For each total of the cards' `scores`, points first, a set that gives just those bonuses."""
    cards, nothing = list(cards), Choice(1.0, ())
    found = {(0,) * len(scores): nothing}
    for colour in COLOURS:
        wanted, zero = bonuses.get(colour, 0), (0,) * (1 + len(scores))
        own = {zero: nothing}
        for card in (card for card in cards if wanted and card.bonus == colour):
            gives = (getattr(card, "bonus_count", 1), *(getattr(card, name) for name in scores))
            either = {zero: nothing, gives: Choice(weight(card), (card,))}
            own = _combined(own, either, (wanted, *most), rng)
        exact = {
            totals[1:]: choice
            for totals, choice in own.items()
            if totals[0] == wanted
            and (colour_points is None or totals[1] == colour_points.get(colour, 0))
        }
        found = _combined(found, exact, most, rng)
    return found
