"""The rules of a game, as data."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from splendor import _checks
from splendor._component_rows import CARDS, NOBLES
from splendor._engine_loader import core
from splendor.components import MAX_POINTS, Card, Noble
from splendor.decks import checked_items
from splendor.errors import InvalidValueError
from splendor.gems import KINDS, Gems
from splendor.seat_rules import (
    MAX_TARGET,
    MAX_TOKENS,
    Handicap,
    Restriction,
    changed_fields,
    freeze,
)

__all__ = ["Rules"]

TIE_BREAKS = ("fewest_cards", "most_cards", "later_seat", "shared")
OFFICIAL_GEMS = (4, 5, 7)
LIMITS = {
    "target_points": (1, MAX_TARGET),
    "gems": (0, MAX_TOKENS),
    "gold": (0, MAX_TOKENS),
    "token_limit": (1, 6 * MAX_TOKENS),
    "reserve_limit": (0, core.MAX_RESERVES),
    "take_two_stack": (2, MAX_TOKENS + 1),
    "market_width": (1, core.MAX_WIDTH),
    "noble_count": (0, core.MAX_NOBLES),
    "noble_points": (0, MAX_POINTS),
    "max_rounds": (1, 10_000),
}

PerSeat = TypeVar("PerSeat", Handicap, Restriction)
ByPlayers = int | Sequence[int] | Mapping[int, int]


def _limited(name: str, value: object) -> int:
    return _checks.whole_number(name, value, *LIMITS[name])


def _as_number(key: object) -> object:
    """Keys of mappings are text in TOML and JSON."""
    return int(key) if isinstance(key, str) and key.isdecimal() and len(key) < 9 else key


def _by_players(name: str, value: object, usual: Sequence[int]) -> int | tuple[int, ...]:
    value = _checks.by_label(name, value)
    if isinstance(value, Mapping):
        given = {_checks.player_count(_as_number(count)): item for count, item in value.items()}
        value = [given.get(count, usual[count - 2]) for count in _checks.PLAYER_COUNTS]
    if not _checks.is_collection(value):
        return _limited(name, value)
    numbers = tuple(_limited(name, item) for item in _checks.one_or_several(name, value))
    if len(numbers) != 3:
        raise InvalidValueError(
            f"{name} must be one number, or three for 2, 3 and 4 players, not {_checks.show(value)}"
        )
    return numbers[0] if len(set(numbers)) == 1 else numbers


def _by_seat(name: str, value: object, kind: type[PerSeat]) -> tuple[PerSeat, ...]:
    value = _checks.by_label(name, value)
    if isinstance(value, Mapping):
        pairs = list(value.items())
    elif _checks.is_collection(value) or value is None:
        pairs = list(enumerate(_checks.one_or_several(name, value, 4)))
    else:
        raise InvalidValueError(
            f"{name} must map seats to a {kind.__name__} each, as in {{1: {kind.__name__}(...)}}, "
            f"not {_checks.show(value)}"
        )
    seats = [kind()] * 4
    for seat, item in pairs:
        if isinstance(item, Mapping):
            names = [field.name for field in dataclasses.fields(kind)]
            item = kind(
                **{_checks.one_of(f"field of {name}", k, names): v for k, v in item.items()}
            )
        if item is not None and not isinstance(item, kind):
            raise InvalidValueError(f"{name} must hold a {kind.__name__}, not {_checks.show(item)}")
        seats[_checks.whole_number(f"a seat in {name}", _as_number(seat), 0, 3)] = item or kind()
    return tuple(seats)


def _for_players(value: int | tuple[int, ...], players: int) -> int:
    return value if isinstance(value, int) else value[players - 2]


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A checked, unchanging set of rules. `Rules()` is the official game.

    docs/house-rules.md gives each field's meaning and limits.
    """

    target_points: int
    gems: int | tuple[int, ...]
    gold: int
    token_limit: int
    reserve_limit: int
    take_two_stack: int
    market_width: int
    noble_count: int | tuple[int, ...] | None
    noble_points: int | None
    short_takes: bool
    tie_break: str
    finish_round: bool
    max_rounds: int
    handicaps: tuple[Handicap, ...]
    restrictions: tuple[Restriction, ...]
    cards: tuple[Card, ...]
    noble_tiles: tuple[Noble, ...]

    def __init__(
        self,
        *,
        target_points: int = 15,
        gems: ByPlayers | None = OFFICIAL_GEMS,
        gold: int = 5,
        token_limit: int = 10,
        reserve_limit: int = 3,
        take_two_stack: int = 4,
        market_width: int = 4,
        noble_count: ByPlayers | None = None,
        noble_points: int | None = None,
        short_takes: bool = False,
        tie_break: str = "fewest_cards",
        finish_round: bool = True,
        max_rounds: int = 200,
        handicaps: Mapping[int, Handicap] | Sequence[Handicap | None] = (),
        restrictions: Mapping[int, Restriction] | Sequence[Restriction | None] = (),
        cards: Any = None,
        noble_tiles: Any = None,
        **misspelt: object,
    ) -> None:
        for name in misspelt:
            rule_named(name)
            raise InvalidValueError(f"unknown rule {name!r}; write it in lower case")
        tiles = checked_items(NOBLES, "noble_tiles", noble_tiles)
        usual_nobles = [min(players + 1, len(tiles)) for players in _checks.PLAYER_COUNTS]
        values = {
            "target_points": _limited("target_points", target_points),
            "gems": _by_players("gems", OFFICIAL_GEMS if gems is None else gems, OFFICIAL_GEMS),
            "gold": _limited("gold", gold),
            "token_limit": _limited("token_limit", token_limit),
            "reserve_limit": _limited("reserve_limit", reserve_limit),
            "take_two_stack": _limited("take_two_stack", take_two_stack),
            "market_width": _limited("market_width", market_width),
            "noble_count": (
                None
                if noble_count is None
                else _by_players("noble_count", noble_count, usual_nobles)
            ),
            "noble_points": None
            if noble_points is None
            else _limited("noble_points", noble_points),
            "short_takes": _checks.boolean("short_takes", short_takes),
            "tie_break": _checks.one_of("tie_break", tie_break, TIE_BREAKS),
            "finish_round": _checks.boolean("finish_round", finish_round),
            "max_rounds": _limited("max_rounds", max_rounds),
            "handicaps": _by_seat("handicaps", handicaps, Handicap),
            "restrictions": _by_seat("restrictions", restrictions, Restriction),
            "cards": checked_items(CARDS, "cards", cards),
            "noble_tiles": tiles,
        }
        freeze(self, values)
        self._check_agreement()

    def _check_agreement(self) -> None:
        for players in _checks.PLAYER_COUNTS:
            if nobles_dealt(self, players) > len(self.noble_tiles):
                raise InvalidValueError(
                    f"noble_count is {nobles_dealt(self, players)}, but there are only "
                    f"{len(self.noble_tiles)} noble tiles"
                )
        for seat, handicap in enumerate(self.handicaps):
            if handicap.points >= self.target_points:
                raise InvalidValueError(
                    f"seat {seat}'s handicap of {handicap.points} points must be below "
                    f"target_points, {self.target_points}"
                )
            if sum(handicap.tokens) > self.token_limit:
                raise InvalidValueError(
                    f"seat {seat}'s handicap of {sum(handicap.tokens)} tokens must be within "
                    f"token_limit, {self.token_limit}"
                )
        for restriction in self.restrictions:
            if unknown := set(restriction.cards) - {card.id for card in self.cards}:
                raise InvalidValueError(f"restricted card {min(unknown)} is not in the deck")
            if unknown := set(restriction.nobles) - {noble.id for noble in self.noble_tiles}:
                raise InvalidValueError(f"restricted noble {min(unknown)} is not among the tiles")

    def replace(self, **changes: Any) -> "Rules":
        """These rules with some fields changed."""
        return Rules(**{name: getattr(self, name) for name in FIELDS} | changes)

    def save(self, path: _checks.PathLike) -> None:
        """Write a TOML file that holds these rules whole, with any cards and nobles of yours."""
        from splendor import _rule_files

        _rule_files.save(self, _checks.file_path("path", path))

    @staticmethod
    def load(path: _checks.PathLike) -> "Rules":
        """Read a TOML file. Rules that it leaves out are the official ones."""
        from splendor import _rule_files

        return _rule_files.load(_checks.file_path("path", path))

    def __repr__(self) -> str:
        shown: dict[str, Callable[[Any], object]] = {
            "cards": lambda cards: f"<{len(cards)} cards>",
            "noble_tiles": lambda tiles: f"<{len(tiles)} nobles>",
            "handicaps": seats_affected,
            "restrictions": seats_affected,
        }
        changes = changed_fields(self).items()
        return f"Rules({', '.join(f'{k}={shown.get(k, repr)(v)}' for k, v in changes)})"

    def __hash__(self) -> int:
        return self._hash

    @functools.cached_property
    def _hash(self) -> int:
        return hash(tuple(getattr(self, name) for name in FIELDS))

    def __getstate__(self) -> dict[str, object]:
        # Without the hash, which differs between processes.
        return {name: getattr(self, name) for name in FIELDS}


FIELDS = tuple(field.name for field in dataclasses.fields(Rules))


def rule_named(name: object) -> str:
    return _checks.one_of("rule", name, FIELDS)


def seats_affected(by_seat: Sequence[PerSeat]) -> dict[int, PerSeat]:
    return {seat: item for seat, item in enumerate(by_seat) if item != type(item)()}


def nobles_dealt(rules: Rules, players: int) -> int:
    if rules.noble_count is None:
        return min(players + 1, len(rules.noble_tiles))
    return _for_players(rules.noble_count, players)


def supply(rules: Rules, players: int) -> Gems:
    """All the tokens of a game, which must cover its handicaps."""
    tokens = Gems._make([_for_players(rules.gems, players)] * 5 + [rules.gold])
    for index, kind in enumerate(KINDS):
        wanted = sum(handicap.tokens[index] for handicap in rules.handicaps[:players])
        if wanted > tokens[index]:
            raise InvalidValueError(
                f"the handicaps take {wanted} {kind} tokens, but with {players} players "
                f"the bank has {tokens[index]}"
            )
    return tokens


@functools.cache
def _official() -> Rules:
    return Rules()


def rules_or_official(rules: object, name: str = "rules") -> Rules:
    if rules is None:
        return _official()
    if not isinstance(rules, Rules):
        raise InvalidValueError(
            f"{name} must be a Rules, such as Rules(target_points=21) or Rules.load(path), "
            f"not {_checks.show(rules)}"
        )
    return rules
