"""The kinds of value that a rule can have. Each checks one, and describes its range."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from splendor._core import MAX_PHRASES, MAX_PLAYERS
from splendor.decks.building import checked_decks, is_deck_spec
from splendor.decks.gems import Theme, checked_name, checked_theme
from splendor.decks.powers import checked_power
from splendor.decks.schemas import Schema
from splendor.errors import InvalidValueError
from splendor.rules.presets import checked_preset, variant_of
from splendor.rules.seats import MAX_TOKENS
from splendor.util import checks
from splendor.util.words import listing


def _as_number(key: object) -> object:
    """Keys of mappings are text in TOML and JSON."""
    return int(key) if isinstance(key, str) and key.isdecimal() and len(key) < 9 else key


def theme_of(rules: Any) -> Theme:
    return Theme((*rules.colour_names, rules.gold_name))


def _in_standard_words(value: Any, theme: Theme) -> Any:
    if isinstance(value, Mapping):
        return {_in_standard_words(word, theme): count for word, count in value.items()}
    if type(value) in (list, tuple):
        return [_in_standard_words(word, theme) for word in value]
    return theme.standard(value) if isinstance(value, str) else value


def for_preset(rules: Any, by_part: Mapping[str, Any], otherwise: Any) -> Any:
    """The value for the last part of the preset that has one."""
    found = [by_part[part] for part in variant_of(rules).parts if part in by_part]
    return found[-1] if found else otherwise


class Domain(ABC):
    @abstractmethod
    def checked(self, name: str, value: Any, rules: Any) -> Any:
        """The value in its standard form. `rules` has its preset, theme and components so far."""

    def range(self) -> str:
        return ""

    def effect(self, value: Any, rules: Any) -> Any:
        """The same for two values that make the same game, beside the other `rules`."""
        return value

    def changed(self, old: Any, new: Any) -> Any:
        """What `Rules.replace` passes on."""
        return new


class Scalar(Domain):
    """A rule that is one number at any one table."""

    def number(self, value: Any, rules: Any, players: int) -> int:
        return int(value or 0)

    def measures(self, name: str, number: int) -> dict[str, int]:
        """By the names under which weights record their training, which may not change."""
        return {name: number}


@dataclass(frozen=True)
class Whole(Scalar):
    low: int
    high: int

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return checks.whole_number(name, value, self.low, self.high)

    def range(self) -> str:
        return f"{self.low:,} to {self.high:,}"


class WholeOrNone(Whole):
    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return None if value is None else super().checked(name, value, rules)


@dataclass(frozen=True)
class Override(Domain):
    """A number that replaces the components' own, or None."""

    whole: Whole
    own: Callable[[Any], Iterable[int]]

    def effect(self, value: Any, rules: Any) -> Any:
        return None if all(number == value for number in self.own(rules)) else value

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return None if value is None else self.whole.checked(name, value, rules)

    def range(self) -> str:
        return self.whole.range()


@dataclass(frozen=True)
class ByPlayers(Whole):
    """One number, or one for each number of players. `defaults` gives those that are left out.

    Three numbers are for 2 to 4 players, and those for 5 and 6 then follow from the last.
    """

    defaults: Callable[[Any], tuple[int, ...]]
    growth: int = 0  # with each player beyond four
    most: Callable[[Any], int] = lambda rules: MAX_TOKENS  # that it grows to

    def _for_all(self, numbers: Sequence[int], rules: Any) -> tuple[int, ...]:
        room = max(0, self.most(rules) - numbers[2])
        return (*numbers, *(numbers[2] + min(self.growth * n, room) for n in (1, 2)))[:5]

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        if value is None:
            return None
        value, later = checks.by_label(name, value), {}
        if isinstance(value, Mapping):
            later = {checks.player_count(_as_number(count)): item for count, item in value.items()}
            value = [later.pop(at, usual) for at, usual in enumerate(self.defaults(rules), 2)]
        items = checks.one_or_several(name, value) if checks.is_collection(value) else [value] * 3
        numbers = tuple(checks.whole_number(name, item, self.low, self.high) for item in items)
        if len(numbers) not in (3, 5):
            raise InvalidValueError(
                f"{name} must be one number, or three for 2, 3 and 4 players, or five for 2 to 6, "
                f"not {checks.show(value)}"
            )
        if later:
            filled = enumerate(self._for_all(numbers, rules), 2)
            return self.checked(name, [later.get(at, usual) for at, usual in filled], rules)
        if len(set(numbers)) == 1:
            return numbers[0]
        is_usual = numbers == self._for_all(numbers[:3], rules) and len(set(numbers[:3])) > 1
        return numbers[:3] if is_usual else numbers

    def changed(self, old: Any, new: Any) -> Any:
        """A mapping leaves the other numbers of players as they were."""
        if old is None or not isinstance(given := checks.by_label("the rule", new), Mapping):
            return new
        given = {checks.player_count(_as_number(count)): item for count, item in given.items()}
        before = [old] * (5 if max(given, default=0) > 4 else 3) if isinstance(old, int) else old
        return dict(enumerate(before, 2)) | given

    def effect(self, value: Any, rules: Any) -> Any:
        return tuple(self.number(value, rules, count) for count in variant_of(rules).players)

    def number(self, value: Any, rules: Any, players: int) -> int:
        if isinstance(value, int):
            return value
        return self._for_all(value or self.defaults(rules), rules)[players - 2]


class Flag(Scalar):
    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return checks.boolean(name, value)

    def range(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class FlagOr(Flag):
    """A flag, or one word for something in between, whose number is that of false."""

    word: str

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        if not isinstance(value, str):
            return checks.boolean(name, value)
        if value.strip().lower() != self.word:
            raise InvalidValueError(
                f"{name} must be True or False, or {self.word!r}, not {checks.show(value)}"
            )
        return self.word

    def range(self) -> str:
        return f"true, false or {self.word}"

    def number(self, value: Any, rules: Any, players: int) -> int:
        return int(value is True)


@dataclass(frozen=True)
class Choice(Scalar):
    options: Sequence[str]  # in the order of the engine's enum

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return checks.one_of(name, value, self.options)

    def range(self) -> str:
        return listing(self.options)

    def number(self, value: Any, rules: Any, players: int) -> int:
        return self.options.index(value)

    def measures(self, name: str, number: int) -> dict[str, int]:
        return {f"{name} == {one!r}": int(at == number) for at, one in enumerate(self.options)}


@dataclass(frozen=True)
class ByTier(Domain):
    whole: Whole

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        if (value := checks.by_label(name, value)) is None:
            return None
        items = checks.one_or_several(name, value) if checks.is_collection(value) else [value] * 3
        if len(items) != 3:
            raise InvalidValueError(
                f"{name} must be one number, or three for tiers 1, 2 and 3, "
                f"not {checks.show(value)}"
            )
        return tuple(self.whole.checked(name, item, rules) for item in items)

    def effect(self, value: Any, rules: Any) -> Any:
        return value or (rules.market_width,) * 3

    def range(self) -> str:
        return self.whole.range()


class Preset(Domain):
    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return checked_preset(value)

    def range(self) -> str:
        return "see `presets()`"


class ColourNames(Domain):
    def checked(self, name: str, value: Any, rules: Any) -> Any:
        words = value.replace(",", " ").split() if isinstance(value, str) else value
        return checked_theme(
            checks.one_or_several(name, checks.by_label(name, words)), rules.gold_name
        ).names[:-1]

    def range(self) -> str:
        return "five words"


class GoldName(Domain):
    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return checked_name(name, value, "gold")

    def range(self) -> str:
        return "a word"


def _seat_power(name: str, text: object, theme: Theme) -> str:
    try:
        return checked_power(text, theme.meanings, on_card=False)
    except InvalidValueError as error:
        raise InvalidValueError(f"{name}: {error}") from None


class PowerText(Domain):
    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return _seat_power(name, value, theme_of(rules))

    def range(self) -> str:
        return f"up to {MAX_PHRASES} phrases"


@dataclass(frozen=True)
class BySeat(Domain):
    kind: type[Any]  # a dataclass

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        kind, value = self.kind, checks.by_label(name, value)
        if isinstance(value, Mapping):
            pairs = list(value.items())
        elif checks.is_collection(value) or value is None:
            pairs = list(enumerate(checks.one_or_several(name, value, MAX_PLAYERS)))
        else:
            raise InvalidValueError(
                f"{name} must map seats to a {kind.__name__} each, as in "
                f"{{1: {kind.__name__}(...)}}, not {checks.show(value)}"
            )
        seats = [kind()] * MAX_PLAYERS
        for seat, item in pairs:
            at = checks.whole_number(f"a seat in {name}", _as_number(seat), 0, MAX_PLAYERS - 1)
            seats[at] = self._checked_item(name, {} if item is None else item, theme_of(rules))
            if power := getattr(seats[at], "power", ""):  # only the rules know the theme
                power = _seat_power(f"seat {at}'s power", power, theme_of(rules))
                seats[at] = dataclasses.replace(seats[at], power=power)
        return tuple(seats)

    def _checked_item(self, name: str, item: object, theme: Theme) -> Any:
        if isinstance(item, Mapping):
            names = [field.name for field in dataclasses.fields(self.kind)]
            fields = {checks.one_of(f"field of {name}", key, names): item[key] for key in item}
            for coloured in fields.keys() & {"tokens", "colours"}:
                fields[coloured] = _in_standard_words(fields[coloured], theme)
            if fields.get("always") is not None:
                fields["always"] = self._checked_item(name, fields["always"], theme)
            return self.kind(**fields)
        if not isinstance(item, self.kind):
            raise InvalidValueError(
                f"{name} must hold a {self.kind.__name__}, not {checks.show(item)}"
            )
        return item


@dataclass(frozen=True)
class Components(Domain):
    schema: Schema[Any]
    editions: Mapping[str, Schema[Any]] = dataclasses.field(default_factory=dict)  # by preset

    def schema_in(self, rules: Any) -> Schema[Any]:
        schema: Schema[Any] = for_preset(rules, self.editions, self.schema)
        return schema

    def checked(self, name: str, value: Any, rules: Any) -> Any:
        return checked_decks({name: self.schema_in(rules)}, {name: value}, theme_of(rules))[name]

    def changed(self, old: Any, new: Any) -> Any:
        return {"from": old, **new} if is_deck_spec(new) else new

    def range(self) -> str:
        return f"{self.schema.fewest} to {self.schema.most}"
