"""Duel's columns in a run's tables."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from splendor._engine.duel.enums import MoveKind, Phase
from splendor._native.loader import core
from splendor._util.arrays import Array
from splendor.decks._components import Counterfeiter, DuelCard, Royal
from splendor.game._duel.compiled import WAYS_TO_WIN, DuelRules
from splendor.game._duel.packing import BONUSES, TOKENS
from splendor.game._spec import ABSENT, Column, LoggedTable, TableSpec

# The main actions by their MoveKind, and one more.
ACTIONS = ("take", "reserve", "reserve_deck", "buy", "pass", "claim", "buy_counterfeiter")


def _by_index(compiled: DuelRules, kind: type, value: Callable[[Any], int]) -> Array:
    """A look-up from the engine's index, in which other kinds of card and NOTHING give ABSENT."""
    table = np.full(core.NOTHING + 1, ABSENT)
    for at, item in enumerate(compiled.items):
        if isinstance(item, kind):
            table[at] = value(item)
    return table


def _ids(compiled: DuelRules, kind: type) -> Array:
    return _by_index(compiled, kind, lambda item: item.id)


def _counts(words: Array) -> Array:
    """A column for each kind of token."""
    return words.astype("<u8").view("u1").reshape(-1, len(TOKENS)).astype("i8")


def _turns(compiled: DuelRules, log: Array, games: Array) -> dict[str, Array]:
    decided = log["kind"] != MoveKind.DEALT
    events, numbers = log[decided], games[decided]
    kinds, turns = events["kind"], events["turn"]
    is_first = np.ones(len(events), bool)
    is_first[1:] = (turns[1:] != turns[:-1]) | (numbers[1:] != numbers[:-1])
    starts = np.flatnonzero(is_first)
    last = events[np.append(starts[1:], len(events)) - 1]
    is_main = (events["phase"] == Phase.ACTING) & (kinds <= MoveKind.CLAIM)
    actions = events[is_main]

    def sums(values: Array) -> Array:
        return np.add.reduceat(values, starts, dtype="i8")

    def any_of(values: Array) -> Array:
        return np.maximum.reduceat(values, starts)

    cards, counterfeiters = _ids(compiled, DuelCard), _ids(compiled, Counterfeiter)
    is_blind = (events["phase"] == Phase.TAKING_GOLD) & (events["unseen"] > 0)
    blind = any_of(np.where(is_blind, cards[events["drawn_1"]], ABSENT))
    buys_counterfeiter = counterfeiters[actions["card"]] != ABSENT
    changes = sums(_counts(events["gained"]) - _counts(events["paid"]))
    seats, game = actions["seat"], numbers[starts]
    return dict(zip(TOKENS, changes.T, strict=True)) | {
        "game": game,
        "round": actions["round"],
        "seat": seats,
        "extra_turn": (seats == np.roll(seats, 1)) & (actions["turn"] > 0),
        "privileges": sums(kinds == MoveKind.SPEND_PRIVILEGE),
        "replenished": any_of(kinds == MoveKind.REPLENISH),
        "action": np.where(buys_counterfeiter, len(ACTIONS) - 1, actions["kind"]),
        "card": np.where(actions["kind"] == MoveKind.RESERVE_DECK, blind, cards[actions["card"]]),
        "counterfeiter": any_of(counterfeiters[events["card"]]),
        "returned": sums(kinds == MoveKind.RETURN),
        "royal": any_of(_ids(compiled, Royal)[events["card"]]),
        "points": last["points"],
        "crowns": last["crowns"],
    }


def _purchases(compiled: DuelRules, log: Array, games: Array) -> dict[str, Array]:
    bought = (log["kind"] == MoveKind.BUY) & (log["card"] < len(compiled.cards))
    events = log[bought]
    facts: dict[str, Callable[[Any], int]] = {
        "card": lambda card: card.id,
        "tier": lambda card: card.tier,
        "bonus": lambda card: BONUSES.index(card.bonus),
        "points": lambda card: card.points,
        "crowns": lambda card: card.crowns,
    }
    return {
        "game": games[bought],
        "round": events["round"],
        "seat": events["seat"],
        "reserved": events["from_hand"],
        **{name: _by_index(compiled, DuelCard, of)[events["card"]] for name, of in facts.items()},
        **dict(zip(TOKENS, _counts(events["paid"]).T, strict=True)),
    }


@functools.cache
def tables(has_counterfeiters: bool) -> TableSpec:
    def columns(kind: Column, *names: str) -> dict[str, Column]:
        unused = () if has_counterfeiters else ("glass", "counterfeiter", "counterfeiters")
        return {name: kind for name in names if name not in unused}

    whole = functools.partial(columns, Column.WHOLE)
    return TableSpec(
        of_game=whole("margin")
        | columns(Column.FLAG, "comeback")
        | columns(Column.NAME, "victory")
        | columns(Column.FLAG, "by_points", "by_crowns", "by_colour"),
        of_seat=whole("points", "crowns", "colour_points", "cards", "royals", "counterfeiters")
        | whole("turns"),
        logged={
            "turns": LoggedTable(
                whole("game", "round", "seat")
                | columns(Column.FLAG, "extra_turn")
                | whole("privileges")
                | columns(Column.FLAG, "replenished")
                | columns(Column.NAME, "action")
                | columns(Column.OPTIONAL, "card", "counterfeiter")
                | whole(*TOKENS, "returned")
                | columns(Column.OPTIONAL, "royal")
                | whole("points", "crowns"),
                _turns,
            ),
            "purchases": LoggedTable(
                whole("game", "round", "seat", "card", "tier")
                | columns(Column.NAME, "bonus")
                | whole("points", "crowns")
                | columns(Column.FLAG, "reserved")
                | whole(*TOKENS),
                _purchases,
            ),
        },
        categories={
            "victory": ("none", *WAYS_TO_WIN),
            "action": ACTIONS if has_counterfeiters else ACTIONS[:-1],
            "bonus": tuple(bonus or "none" for bonus in BONUSES),
        },
    )
