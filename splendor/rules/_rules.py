"""The rules of a game, as data."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from splendor._util import checks
from splendor._util.frozen import changed_fields, freeze
from splendor.decks._gems import KINDS, Gems
from splendor.errors import InvalidValueError
from splendor.rules import _files as rule_files
from splendor.rules._domains import BySeat, Components
from splendor.rules._fields import FIELDS, RuleFields, as_number, fields_of, rule_named
from splendor.rules._seats import seats_affected

__all__ = ["Rules"]

_COMPONENTS_FIRST = tuple(dict.fromkeys([*fields_of(Components), *FIELDS]))
# Left as None, these follow from the components.
_MAY_BE_UNSAID = tuple(
    name
    for name, one in FIELDS.items()
    if one.default is None and name not in fields_of(Components)
)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Rules(RuleFields):
    """A checked, unchanging set of rules. `Rules()` is the official game."""

    def __init__(self, **fields: Any) -> None:
        for name in fields.keys() - FIELDS.keys():
            rule_named(name)
            raise InvalidValueError(f"unknown rule {name!r}; write it in lower case")
        for name in _COMPONENTS_FIRST:
            field = FIELDS[name]
            value = field.domain.checked(name, fields.get(name, field.default), self)
            freeze(self, {name: field.default if value is None else value})
        self._check_agreement()

    def _check_agreement(self) -> None:
        for players in checks.PLAYER_COUNTS:
            if (dealt := as_number(self, "noble_count", players)) > len(self.noble_tiles):
                raise InvalidValueError(
                    f"noble_count is {dealt}, but there are only "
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
        """These rules with some fields changed. `cards={"add": ...}` adds to their own deck."""
        fields = self.__getstate__()
        for name in changes.keys() & FIELDS.keys():
            changes[name] = FIELDS[name].domain.changed(fields[name], changes[name])
        return Rules(**fields | changes)

    def save(self, path: checks.PathLike) -> None:
        """Write a TOML file that holds these rules whole, with any cards and nobles of yours."""
        rule_files.save(self, checks.file_path("path", path))

    @staticmethod
    def load(path: checks.PathLike) -> "Rules":
        """Read a TOML file. Rules that it leaves out are the official ones."""
        return rule_files.load(Rules, checks.file_path("path", path))

    def __repr__(self) -> str:
        shown: dict[str, Callable[[Any], object]] = dict.fromkeys(fields_of(BySeat), seats_affected)
        shown["cards"] = lambda cards: f"<{len(cards)} cards>"
        shown["noble_tiles"] = lambda tiles: f"<{len(tiles)} nobles>"
        changes = effective_changes(self).items()
        return f"Rules({', '.join(f'{k}={shown.get(k, repr)(v)}' for k, v in changes)})"

    def __eq__(self, other: object) -> bool:
        """A rule that is spelt out at the value which it has anyway makes no difference."""
        return self._effects == other._effects if isinstance(other, Rules) else NotImplemented

    def __hash__(self) -> int:
        return self._hash

    @functools.cached_property
    def _effects(self) -> tuple[object, ...]:
        return tuple(one.domain.effect(getattr(self, name), self) for name, one in FIELDS.items())

    @functools.cached_property
    def _hash(self) -> int:
        return hash(self._effects)

    @functools.cached_property
    def _spelling(self) -> tuple[object, ...]:
        """What tells equal rules apart, for a cache that hands rules back."""
        return tuple(getattr(self, name) for name in _MAY_BE_UNSAID)

    def __getstate__(self) -> dict[str, object]:
        # Without the hash, which differs between processes.
        return {name: getattr(self, name) for name in FIELDS}

    def __setstate__(self, fields: Mapping[str, object]) -> None:
        """A pickle from an earlier release lacks the rules added since."""
        Rules.__init__(self, **fields)


def _document(kind: Any) -> None:
    """So that help and completion show the fields."""
    parameter = inspect.Parameter
    kind.__init__.__signature__ = inspect.Signature(
        [
            parameter("self", parameter.POSITIONAL_OR_KEYWORD),
            *(parameter(k, parameter.KEYWORD_ONLY, default=v.default) for k, v in FIELDS.items()),
            parameter("misspelt", parameter.VAR_KEYWORD),
        ]
    )
    entries = "".join(f"\n    {name}: {field.help}" for name, field in FIELDS.items())
    kind.__doc__ = f"{kind.__doc__}\n{entries}"


_document(Rules)


def effective_changes(rules: Rules) -> dict[str, Any]:
    """The fields that differ from the official ones, less those that make no difference."""
    return {
        name: value
        for name, value in changed_fields(rules).items()
        if name not in _MAY_BE_UNSAID
        or FIELDS[name].domain.effect(value, rules) != FIELDS[name].domain.effect(None, rules)
    }


def supply(rules: Rules, players: int) -> Gems:
    """All the tokens of a game, which must cover its handicaps."""
    tokens = Gems._make([as_number(rules, "gems", players)] * 5 + [rules.gold])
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
            f"not {checks.show(rules)}"
        )
    return rules


def rules_from_data(data: object, *, folder: Path | None = None) -> Rules:
    return Rules(**rule_files.to_fields(data, folder))
