"""The columns of a run's tables: the base game's, and those of each module in play."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from splendor._engine.classic.enums import TIERS, MoveKind
from splendor._engine.modules.enums import StepKind
from splendor._native.loader import core
from splendor._util.arrays import Array
from splendor.decks._components import ORIENT_KINDS
from splendor.decks._gems import COLOURS, KINDS
from splendor.game._classic.tables import TABLES
from splendor.game._modules.measures import reserved_cards, seat_fields
from splendor.game._modules.packing import deck_of
from splendor.game._spec import ABSENT, Column, LoggedTable, TableSpec
from splendor.rules._presets import variant_of
from splendor.rules._rules import Rules

_ACTIONS = (*TABLES.categories["action"], "reserve_orient")
_BONUSES = (*COLOURS, "none")
_CARD_KINDS = ("plain", *ORIENT_KINDS)
_STRONGHOLD_STEPS = ("none", "place", "move", "remove")
_FLAGS = ("avengers", "time_token")


def _gem_counts(events: Array) -> dict[str, Array]:
    return {kind: (events["gems"] >> 8 * at & 255).astype("i8") for at, kind in enumerate(KINDS)}


def _by_index(values: Iterable[int]) -> Array:
    """A look-up from the engine's index, in which NOTHING gives ABSENT."""
    table, listed = np.full(core.NOTHING + 1, ABSENT), list(values)
    table[: len(listed)] = listed
    return table


def _actions(compiled: Any, events: Array) -> Array:
    kinds: Array = events["kind"].copy()
    is_pair = (kinds == MoveKind.TAKE) & (events["gems"] & 0x0202020202 != 0)
    is_blind = (kinds == MoveKind.RESERVE) & (events["hidden"] != 0)
    is_orient = _by_index(map(deck_of, compiled.cards))[events["card"]] >= TIERS
    kinds[is_pair] = _ACTIONS.index("take_two")
    kinds[is_blind] = _ACTIONS.index("reserve_deck")
    kinds[is_blind & is_orient] = _ACTIONS.index("reserve_orient")
    return kinds


def _turns(compiled: Any, log: Array, games: Array) -> dict[str, Array]:
    decided = log["kind"] != MoveKind.DEALT
    events, numbers = log[decided], games[decided]
    kinds, is_conquest = events["kind"], events["conquest"] != 0
    starts = np.flatnonzero((kinds <= MoveKind.PASS) & ~is_conquest)
    actions, last = events[starts], events[np.append(starts[1:], len(events)) - 1]
    card_ids = _by_index(card.id for card in compiled.cards)

    def count(values: Array) -> Array:
        return np.add.reduceat(values, starts, dtype="i8")

    def only(indexes: Array) -> Array:
        """The one that is not NOTHING in each turn, if any is."""
        return np.minimum.reduceat(indexes, starts)

    gained = np.isin(kinds, (MoveKind.TAKE, MoveKind.RESERVE, StepKind.GEM))
    bought = np.where((kinds == MoveKind.BUY) & ~is_conquest, events["card"], core.NOTHING)
    posts = np.bitwise_or.reduceat(events["posts"], starts)
    first_post = np.array([(bits & -bits).bit_length() - 1 for bits in range(256)], "i1").view("u1")
    # The step after the action. Another may follow a conquest.
    steps = np.select(
        [kinds == kind for kind in (StepKind.PLACE, StepKind.LIFT, StepKind.REMOVE)], [1, 2, 3]
    )
    first_step = np.minimum.reduceat(np.where(steps, np.arange(len(events)), len(events)), starts)
    return {
        **{kind: count(np.where(gained, n, -n)) for kind, n in _gem_counts(events).items()},
        "game": numbers[starts],
        "round": actions["round"],
        "seat": actions["seat"],
        "action": _actions(compiled, actions),
        "card": card_ids[only(np.minimum(bought, reserved_cards(events)))],
        "returned": count(kinds == MoveKind.RETURN),
        "noble": _by_index(noble.id for noble in compiled.nobles)[only(events["noble"])],
        "points": last["points"],
        "city": _by_index(city.id for city in compiled.cities)[last["city"]],
        "post": _by_index(post.id for post in compiled.rules.posts)[first_post[posts]],
        "free_cards": count(kinds == StepKind.FREE),
        "discards": count(kinds == StepKind.DISCARD) + count(events["gold_cards"]),
        "stronghold": np.append(steps, 0)[first_step],
        "conquered": card_ids[only(np.where(is_conquest, events["card"], core.NOTHING))],
    }


def _purchases(compiled: Any, log: Array, games: Array) -> dict[str, Array]:
    """Free cards are among them. A copy card has the colour that it was paired with."""
    places = np.flatnonzero(np.isin(log["kind"], (MoveKind.BUY, StepKind.FREE)))
    events, following = log[places], log[np.minimum(places + 1, len(log) - 1)]

    def of_card(values: Iterable[int]) -> Array:
        found: Array = _by_index(values)[events["card"]]
        return found

    cards = compiled.cards
    printed = of_card(_BONUSES.index(card.bonus or "none") for card in cards)
    return _gem_counts(events) | {
        "game": games[places],
        "round": events["round"],
        "seat": events["seat"],
        "card": of_card(card.id for card in cards),
        "tier": of_card(card.tier for card in cards),
        "bonus": np.where(following["kind"] == StepKind.COPY, following["choice"] & 7, printed),
        "points": of_card(card.points for card in cards),
        "reserved": events["hidden"],
        "kind": of_card(_CARD_KINDS.index(getattr(card, "kind", "plain")) for card in cards),
        "free": events["kind"] == StepKind.FREE,
        "gold_cards": events["gold_cards"],
        "conquest": events["conquest"],
        "tags": of_card(getattr(card, "tags", 0) for card in cards),
    }


def _logged(name: str, build: Any, added: Mapping[str, Column], absent: set[str]) -> LoggedTable:
    usual = TABLES.logged[name].columns
    columns = {column: kind for column, kind in {**usual, **added}.items() if column not in absent}

    def chosen(compiled: Any, log: Array, games: Array) -> dict[str, Array]:
        built = build(compiled, log, games)
        return {column: built[column] for column in columns}

    return LoggedTable(columns, chosen)


@functools.lru_cache(maxsize=64)
def tables_for(rules: Rules) -> TableSpec:
    variant = variant_of(rules)
    seats = {name: Column.FLAG if name in _FLAGS else Column.WHOLE for name in seat_fields(rules)}
    turns: dict[str, Column] = {}
    purchases: dict[str, Column] = {}
    absent = {"noble", "nobles"} if variant.cities else set()
    categories = dict(TABLES.categories)
    if variant.cities or variant.marvel:
        seats["qualified"] = Column.FLAG
    if variant.cities:
        turns["city"] = Column.OPTIONAL
    if variant.trading_posts:
        turns["post"] = Column.OPTIONAL
    if variant.orient:
        turns |= dict.fromkeys(("free_cards", "discards"), Column.WHOLE)
        purchases |= {"kind": Column.NAME, "free": Column.FLAG, "gold_cards": Column.WHOLE}
        categories |= {"action": _ACTIONS, "bonus": _BONUSES, "kind": _CARD_KINDS}
    if variant.strongholds:
        turns |= {"stronghold": Column.NAME, "conquered": Column.OPTIONAL}
        purchases["conquest"] = Column.FLAG
        categories["stronghold"] = _STRONGHOLD_STEPS
    if variant.marvel:
        purchases["tags"] = Column.WHOLE
    return TableSpec(
        of_game=TABLES.of_game,
        of_seat={name: kind for name, kind in TABLES.of_seat.items() if name not in absent} | seats,
        logged={
            "turns": _logged("turns", _turns, turns, absent),
            "purchases": _logged("purchases", _purchases, purchases, absent),
        },
        categories=categories,
    )
