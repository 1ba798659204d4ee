"""Every field of `Rules`. Its checks, files, flags, docs and training follow from this list."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from splendor._engine.classic import enums as classic
from splendor._native.records import names_of
from splendor._util import checks
from splendor.decks._components import MAX_POINTS, Card, Noble
from splendor.decks._rows import CARDS, NOBLES
from splendor.rules._domains import (
    ByPlayers,
    BySeat,
    Choice,
    Components,
    Domain,
    Flag,
    Override,
    Scalar,
    Whole,
)
from splendor.rules._seats import MAX_TARGET, MAX_TOKENS, Handicap, Restriction

TIE_BREAKS = names_of(classic.TieBreak)
OFFICIAL_GEMS = (4, 5, 7)


class RuleField(NamedTuple):
    default: Any
    domain: Domain
    help: str
    trained: Sequence[object]  # other values that self-play tries


def _rule(default: object, domain: Domain, help: str, trained: Sequence[object] = ()) -> Any:
    return dataclasses.field(
        default=default, metadata={"rule": RuleField(default, domain, help, trained)}
    )


def _usual_nobles(rules: "RuleFields") -> tuple[int, ...]:
    return tuple(min(players + 1, len(rules.noble_tiles)) for players in checks.PLAYER_COUNTS)


@dataclass(frozen=True, init=False, repr=False)
class RuleFields:
    target_points: int = _rule(
        15, Whole(1, MAX_TARGET), "The prestige points that end the game.", range(5, 36)
    )
    gems: int | tuple[int, ...] = _rule(
        OFFICIAL_GEMS,
        ByPlayers(0, MAX_TOKENS, lambda rules: OFFICIAL_GEMS),
        "The tokens of each colour: one number, or three for 2, 3 and 4 players.",
        [(2, 3, 5), (3, 4, 6), (5, 6, 8), (6, 7, 9), 4, 7, 10],
    )
    gold: int = _rule(5, Whole(0, MAX_TOKENS), "The gold tokens.", [0, 1, 2, 3, 4, 6, 7, 10])
    token_limit: int = _rule(
        10,
        Whole(1, 6 * MAX_TOKENS),
        "The tokens that a player may keep.",
        [6, 7, 8, 9, 11, 12, 15, 20],
    )
    reserve_limit: int = _rule(
        3,
        Whole(0, classic.MAX_RESERVES),
        "The reserved cards that a hand holds.",
        [0, 1, 2, 4, 5, 6],
    )
    take_two_stack: int = _rule(
        4,
        Whole(2, MAX_TOKENS + 1),
        "The stack that is needed to take two of a colour.",
        [2, 3, 5, 6, 7],
    )
    market_width: int = _rule(
        4, Whole(1, classic.MAX_WIDTH), "The face-up cards in a tier.", [1, 2, 2, 3, 3, 5, 6]
    )
    noble_count: int | tuple[int, ...] | None = _rule(
        None,
        ByPlayers(0, classic.MAX_NOBLES, _usual_nobles),
        "The nobles dealt, given like gems. Officially it is one more than the players.",
        [0, 1, 2, (2, 3, 4), 10, (5, 6, 7), (4, 5, 6)],
    )
    noble_points: int | None = _rule(
        None,
        Override(Whole(0, MAX_POINTS), lambda rules: [tile.points for tile in rules.noble_tiles]),
        "What every noble is worth. Officially each tile has its own points.",
        [0, 1, 2, 10, 8, 6, 5, 4],
    )
    short_takes: bool = _rule(
        False, Flag(), "Whether a player may take fewer colours than the bank offers.", [True]
    )
    tie_break: str = _rule(
        "fewest_cards", Choice(TIE_BREAKS), "Who wins among those with equal points.", TIE_BREAKS
    )
    finish_round: bool = _rule(
        True, Flag(), "Whether the round is played out once a player has the target.", [False]
    )
    max_rounds: int = _rule(200, Whole(1, 10_000), "The rounds after which a game is stopped.")
    gold_per_reserve: int = _rule(
        1, Whole(0, 2), "The gold that a reservation gives, as far as the bank has it.", [0, 2]
    )
    handicaps: tuple[Handicap, ...] = _rule((), BySeat(Handicap), "Head starts, by seat.")
    restrictions: tuple[Restriction, ...] = _rule(
        (), BySeat(Restriction), "What a seat may not do, by seat."
    )
    cards: tuple[Card, ...] = _rule(
        None, Components(CARDS), "Your own deck: a DataFrame, a path or a list of cards."
    )
    noble_tiles: tuple[Noble, ...] = _rule(
        None, Components(NOBLES), "Your own nobles, given like cards."
    )


FIELDS: dict[str, RuleField] = {
    field.name: field.metadata["rule"] for field in dataclasses.fields(RuleFields)
}


def fields_of(domain: type[Domain]) -> tuple[str, ...]:
    return tuple(name for name, field in FIELDS.items() if isinstance(field.domain, domain))


def rule_named(name: object) -> str:
    return checks.one_of("rule", name, FIELDS)


def as_number(rules: RuleFields, name: str, players: int) -> int:
    """A rule at a table of so many players, as the engine takes it."""
    domain = FIELDS[name].domain
    assert isinstance(domain, Scalar)
    return domain.number(getattr(rules, name), rules, players)
