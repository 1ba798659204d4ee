"""Which rules a network has practised under, and a warning for the others."""

import functools
import statistics
import sys
import warnings
from collections.abc import Mapping, Sequence
from types import FrameType

from splendor._util.words import listing
from splendor.errors import UntrainedRulesWarning
from splendor.rules._fields import TIE_BREAKS, as_number
from splendor.rules._rules import Rules, supply

Coverage = Mapping[str, Sequence[float]]  # the least and the most of each measure

FAR_LIMIT = 60  # rounds; a network cannot see a limit, and from here on it need not
_FIELDS = (
    "target_points",
    "gold",
    "token_limit",
    "reserve_limit",
    "take_two_stack",
    "market_width",
    "short_takes",
    "finish_round",
)


def _deck_measures(rules: Rules) -> dict[str, list[float]]:
    measures: dict[str, list[float]] = {}
    for tier in (1, 2, 3):
        cards = [card for card in rules.cards if card.tier == tier]
        measures[f"the number of tier {tier} cards"] = [len(cards)]
        for name, values in (
            ("price", [sum(card.cost) for card in cards]),
            ("points", [card.points for card in cards]),
        ):
            mean = [round(statistics.fmean(values), 1)] if values else []
            measures[f"the mean {name} in tier {tier}"] = mean
    return measures | {
        "a card's price": [sum(card.cost) for card in rules.cards],
        "a card's price in one colour": [max(card.cost) for card in rules.cards],
        "a card's points": [card.points for card in rules.cards],
    }


def _seat_measures(rules: Rules, players: int) -> dict[str, list[float]]:
    handicaps = rules.handicaps[:players]
    return {
        "a handicap's points": [handicap.points for handicap in handicaps],
        "a handicap's tokens": [sum(handicap.tokens) for handicap in handicaps],
        "the number of cards that a seat may not buy": [
            sum(
                card.id in ban.cards or card.tier in ban.tiers or card.bonus in ban.colours
                for card in rules.cards
            )
            for ban in rules.restrictions[:players]
        ],
    }


@functools.lru_cache(maxsize=256)
def coverage_of(rules: Rules, players: int) -> Coverage:
    """The measures' names are stored with the weights, so they may not change."""
    measures: dict[str, list[float]] = {name: [int(getattr(rules, name))] for name in _FIELDS}
    measures |= {
        "gems": [supply(rules, players).white],
        "noble_count": [as_number(rules, "noble_count", players)],
        "max_rounds": [min(rules.max_rounds, FAR_LIMIT)],
        "a noble's points": [
            tile.points if rules.noble_points is None else rules.noble_points
            for tile in rules.noble_tiles
        ],
        "a noble's needs": [sum(tile.needs) for tile in rules.noble_tiles],
    }
    measures |= {f"tie_break == {name!r}": [int(rules.tie_break == name)] for name in TIE_BREAKS}
    measures |= _deck_measures(rules) | _seat_measures(rules, players)
    return {name: (min(values), max(values)) for name, values in measures.items() if values}


def joined(first: Coverage, second: Coverage) -> Coverage:
    ends = {name: [*first.get(name, ()), *second.get(name, ())] for name in {**first, **second}}
    return {name: (min(values), max(values)) for name, values in ends.items()}


def _depth_of_the_users_call() -> int:
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("splendor."):
        frame, depth = frame.f_back, depth + 1
    return depth


def warn_outside(trained: Coverage, rules: Rules, players: int, bot: str) -> None:
    causes = []
    for name, (least, most) in coverage_of(rules, players).items():
        low, high = trained.get(name, (least, most))
        if least < low or most > high:
            value = least if least < low else most
            causes.append(f"{name} is {value:g} (trained on {low:g} to {high:g})")
    if causes:
        warnings.warn(
            f"{bot} may play these rules badly with {players} players: "
            f"{listing(causes, 'and')}; train_expert can fine-tune it for them",
            UntrainedRulesWarning,
            stacklevel=_depth_of_the_users_call(),
        )
