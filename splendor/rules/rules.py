"""The rules of a game, as data."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from splendor._pickles import public
from splendor.decks.building import as_frame, checked_decks, has_start
from splendor.decks.gems import KINDS, Gems
from splendor.errors import InvalidValueError
from splendor.rules import files as rule_files
from splendor.rules.agreement import check_agreement, check_counts, foreign
from splendor.rules.domains import BySeat, Components, for_preset, theme_of
from splendor.rules.fields import (
    FIELDS,
    RuleFields,
    as_number,
    fields_for,
    fields_of,
    powers_of,
    rule_named,
    schemas_of,
)
from splendor.rules.presets import BASE, PRESETS, checked_preset, variant_of
from splendor.rules.seats import seats_affected
from splendor.util import checks
from splendor.util.frozen import freeze

if TYPE_CHECKING:
    import pandas as pd


# The checks of later fields look at earlier ones.
_ORDER = tuple(dict.fromkeys(["gold_name", "colour_names", *fields_of(Components), *FIELDS]))
_NEWER = ("market_widths", "end_after_rounds", "power")
_DECLARED = RuleFields.__dataclass_fields__
# Left as None, these follow from the components.
_MAY_BE_UNSAID = tuple(
    name
    for name, one in FIELDS.items()
    if one.default is None and name not in fields_of(Components)
)


@public
@dataclass(frozen=True, init=False, repr=False, eq=False)
class Rules(RuleFields):
    """A checked, unchanging set of rules. `Rules()` is the official base game."""

    def __init__(self, **fields: Any) -> None:
        self._fill(fields)

    def _fill(self, fields: Mapping[str, Any], inherited: Collection[str] = ()) -> None:
        """`inherited` are the kinds of tile that a file of cards may bring anew."""
        for name in fields.keys() - FIELDS.keys():
            rule_named(name)
            raise InvalidValueError(f"unknown rule {name!r}; write it in lower case")
        freeze(self, {"preset": checked_preset(fields.get("preset", BASE))})
        given = dict(fields)
        for name in _ORDER:
            if name == "cards":
                given |= checked_decks(schemas_of(self), fields, theme_of(self), inherited)
            field = FIELDS[name]
            default = for_preset(self, field.defaults, field.default)
            if field.applies_to(self):
                value = field.domain.checked(name, given.get(name, default), self)
            elif name in fields:
                raise foreign(f"the rule {name}", self)
            else:
                value = () if isinstance(field.domain, Components) else default
            freeze(self, {name: default if value is None else value})
        # `dataclasses.replace` passes on every field listed here, so it must be this game's alone.
        freeze(self, {"__dataclass_fields__": {k: _DECLARED[k] for k in fields_for(self)}})
        check_counts(self, fields)
        check_agreement(self)

    def replace(self, **changes: Any) -> "Rules":
        """These rules with some fields changed. `cards={"add": ...}` adds to their own deck.

        With another `preset`, the house rules so far go on top of that game.
        """
        if "preset" in changes:
            return Rules(**self._changes() | {"preset": changes.pop("preset")}).replace(**changes)
        fields = {name: getattr(self, name) for name in fields_for(self)}
        for one, other in (("market_width", "market_widths"), ("market_widths", "market_width")):
            if changes.get(one) is not None and other in fields:
                fields[other] = FIELDS[other].default
        inherited = [name for name in schemas_of(self) if not has_start(changes, name)]
        given = dict(changes)
        for name in changes.keys() & FIELDS.keys():
            if name not in fields:
                raise foreign(f"the rule {name}", self)
            changes[name] = FIELDS[name].domain.changed(fields[name], changes[name])
        rules = Rules.__new__(Rules)
        rules._fill(fields | changes, inherited)
        check_counts(rules, given)
        return rules

    def table(self, field: str = "cards") -> "pd.DataFrame":
        """A field of cards or tiles, such as "posts", as a table to edit and give back."""
        schemas = schemas_of(self)
        field = checks.one_of("field of cards or tiles", field, schemas)
        return as_frame(schemas[field], getattr(self, field), theme_of(self))

    def save(self, path: checks.PathLike) -> None:
        """Write a TOML file that holds these rules whole, with any cards and nobles of yours."""
        rule_files.save(self, checks.file_path("path", path))

    @staticmethod
    def load(path: checks.PathLike, *, encoding: str | None = None) -> "Rules":
        """Read a TOML file. Rules that it leaves out are the official ones.

        `encoding` is that of the file, and of any card files that it names without one.
        """
        return rule_files.load(Rules, checks.file_path("path", path), {"encoding": encoding})

    def __repr__(self) -> str:
        shown: dict[str, Callable[[Any], object]] = dict.fromkeys(fields_of(BySeat), seats_affected)
        for name, schema in schemas_of(self).items():
            shown[name] = functools.partial(_summary, schema.what)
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
    def _has_powers(self) -> bool:
        return bool(powers_of(self))

    @functools.cached_property
    def _hash(self) -> int:
        return hash(self._effects)

    @functools.cached_property
    def _spelling(self) -> tuple[object, ...]:
        """What tells equal rules apart, for a cache that hands rules back."""
        return tuple(getattr(self, name) for name in _MAY_BE_UNSAID)

    def __getstate__(self) -> dict[str, object]:
        """Without what release 0.2.0 lacked, where it is unused: bots' versions digest this."""
        state = {name: getattr(self, name) for name in fields_for(self)}
        for name in fields_of(BySeat):
            if max(seats_affected(state[name]), default=0) < 4:
                state[name] = state[name][:4]
        unused = [name for name in _NEWER if name in state and not state[name]]
        unused += ["double_card_counts"] * (self.double_card_counts == 1 and not self.orient_cards)
        return {name: value for name, value in state.items() if name not in unused}

    def __setstate__(self, fields: Mapping[str, object]) -> None:
        """A pickle from an earlier release lacks the rules added since."""
        Rules.__init__(self, **fields)


def _summary(what: str, items: Sized) -> str:
    return f"<{len(items)} {what}>"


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


@public
def preset(name: str) -> Rules:
    """The official rules of a game, such as "duel" or "cities+orient". `presets` lists them."""
    return _preset(checked_preset(name))


@functools.cache
def _preset(name: str) -> Rules:
    return Rules(preset=name)


@public
def presets() -> list[str]:
    """The names of the games. Those of the current modules and "extra-nobles" join with "+"."""
    return list(PRESETS)


def effective_changes(rules: Rules) -> dict[str, Any]:
    """The fields that differ from the official ones, less those that make no difference."""
    return {
        name: value
        for name, value in rules._changes().items()
        if name not in _MAY_BE_UNSAID
        or FIELDS[name].defaults.keys() & variant_of(rules).parts
        or FIELDS[name].domain.effect(value, rules) != FIELDS[name].domain.effect(None, rules)
    }


def supply(rules: Rules, players: int) -> Gems:
    """All the tokens of a game, which must cover its handicaps."""
    tokens = Gems._make(
        [as_number(rules, "gems", players)] * 5 + [as_number(rules, "gold", players)]
    )
    for index, kind in enumerate(KINDS):
        wanted = sum(handicap.tokens[index] for handicap in rules.handicaps[:players])
        if wanted > tokens[index]:
            raise InvalidValueError(
                f"the handicaps take {wanted} {kind} tokens, but with {players} players "
                f"the bank has {tokens[index]}"
            )
    return tokens


def rules_or_official(rules: object, name: str = "rules") -> Rules:
    if rules is None:
        return _preset(BASE)
    if not isinstance(rules, Rules):
        raise InvalidValueError(
            f"{name} must be a Rules, such as Rules(target_points=21) or Rules.load(path), "
            f"not {checks.show(rules)}"
        )
    return rules


def rules_from_data(data: object, *, folder: Path | None = None) -> Rules:
    return Rules(**rule_files.to_fields(data, folder))
