"""Rules as plain data: in TOML files, game records, manifests and command lines."""

import json
import os
import shlex
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from splendor.decks.building import SOURCES, as_row, is_deck_spec
from splendor.decks.gems import Gems
from splendor.errors import FileFormatError, InvalidValueError
from splendor.rules.domains import BySeat, Components
from splendor.rules.fields import FIELDS, RuleFields, fields_for, fields_of, rule_named, schemas_of
from splendor.rules.presets import BASE, checked_preset
from splendor.rules.seats import Handicap, Restriction, seats_affected
from splendor.util import checks, files
from splendor.util.checks import check_version
from splendor.util.frozen import changed_fields

FORMAT_VERSION = 2
RULE_FILE = "house-rules.toml"
COMPONENTS = fields_of(Components)
# Version 1 spells these out. Any other rule is written only where it differs from its default.
_ALWAYS_WRITTEN = {
    *("target_points", "gems", "gold", "token_limit", "reserve_limit", "take_two_stack"),
    *("market_width", "short_takes", "tie_break", "finish_round", "max_rounds"),
}
# By preset, the defaults of version 1 that have changed since.
_FIRST_DEFAULTS: Mapping[str, Mapping[str, Any]] = {"marvel": {"short_takes": False}}
# What web pages and word processors make of spaces and quotation marks.
_TYPOGRAPHY = str.maketrans("\u00a0\u201c\u201d", ' ""')
_SEAT_EXAMPLES = """
# To use a rule of one seat, take away its # marks. Seats count from 0.

# [handicaps.1]
# tokens = "gold"
# points = 1
# wins_ties = true

# [restrictions.0]
# no_reserve = true
"""

Loaded = TypeVar("Loaded", bound=RuleFields)


def _plain(value: object) -> object:
    if isinstance(value, Gems):
        return {kind: count for kind, count in value._asdict().items() if count}
    if isinstance(value, Handicap | Restriction):
        return {field: _plain(part) for field, part in changed_fields(value).items()}
    return list(value) if isinstance(value, tuple) else value


def _stored(name: str, value: Any) -> object:
    if name in COMPONENTS:
        return [as_row(item) for item in value]
    if name in fields_of(BySeat):
        return {str(seat): _plain(item) for seat, item in seats_affected(value).items()}
    return _plain(value)


def to_data(rules: RuleFields) -> dict[str, Any]:
    written = [name for name in fields_for(rules) if name in _ALWAYS_WRITTEN]
    return {name: _stored(name, getattr(rules, name)) for name in written} | changes(rules)


def changes(rules: RuleFields) -> dict[str, Any]:
    """Only what differs from the official game."""
    return {name: _stored(name, value) for name, value in rules._changes().items()}


def lasting_changes(rules: RuleFields) -> dict[str, Any]:
    """The `changes` from version 1's defaults, which are the same in every release."""
    first, data = _FIRST_DEFAULTS.get(rules.preset, {}), changes(rules)
    data |= {name: getattr(rules, name) for name in first}
    return {name: value for name, value in data.items() if (name, value) not in first.items()}


def upgraded(fields: Mapping[str, Any], version: object = 1) -> dict[str, Any]:
    """With the changed defaults spelt out, as that version meant them."""
    first = _FIRST_DEFAULTS.get(checked_preset(fields.get("preset", BASE)), {})
    return {**first, **fields} if version == 1 else dict(fields)


def version_for(preset: str) -> int:
    """The earliest that will do, so that older releases read what they can."""
    return 2 if preset in _FIRST_DEFAULTS else 1


def as_fields(rules: RuleFields) -> dict[str, Any]:
    """The `changes`, for further ones to go on top. Decks keep the columns that are not played."""
    decks = {name: getattr(rules, name) for name in schemas_of(rules)}
    return changes(rules) | {name: deck for name, deck in decks.items() if deck.own_cells}


def _located(name: str, value: Any, folder: Path | None) -> Any:
    if isinstance(value, str):
        if folder is None:
            raise InvalidValueError(f"{name} must be listed here, not named by a path")
        return folder / checks.file_path(name, value.replace("\\", os.sep))
    if type(value) in (list, tuple):
        return [_located(name, one, folder) if isinstance(one, str) else one for one in value]
    return value


def _with_files(name: str, value: Any, folder: Path | None, reading: Mapping[str, Any]) -> Any:
    spec = (
        {"from": value}
        if not is_deck_spec(value)
        else {str(k).strip().lower(): v for k, v in value.items()}
    )
    located = {part: _located(name, spec[part], folder) for part in SOURCES if part in spec}
    return {**reading, **spec, **located}


def to_fields(
    data: object, folder: Path | None, reading: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Only with a `folder` to start from may cards and nobles be named by a path.

    `reading` has the `names` and `encoding` for files that are given none of their own.
    """
    if not isinstance(data, Mapping):
        raise InvalidValueError(f"the rules must be a mapping, not {checks.show(data)}")
    fields = {rule_named(name): value for name, value in data.items()}
    if len(fields) < len(data):
        raise InvalidValueError("a rule is given twice, in different letter case")
    for name in COMPONENTS:
        if name in fields:
            fields[name] = _with_files(name, fields[name], folder, reading or {})
    return fields


def to_toml(data: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps({"format_version": version_for(data.get("preset", BASE))} | dict(data))


def save(rules: RuleFields, path: Path) -> None:
    files.write_text(path, to_toml(to_data(rules)), "rules")


def template(rules: RuleFields, component_files: Mapping[str, str]) -> str:
    """A preset's rules for editing, each under its meaning, with the components in files."""
    import tomli_w

    entries = [to_toml(changes(rules))]
    for name in fields_for(rules):
        field = FIELDS[name]
        if name in component_files:
            entries.append(tomli_w.dumps({name: component_files[name]}))
        elif name not in ("preset", *COMPONENTS, *fields_of(BySeat)):
            is_unsaid = (value := getattr(rules, name)) is None
            value = field.trained[-1] if is_unsaid else value
            line = f"{'# ' * is_unsaid}{name} = {json.dumps(value)}"
            entries.append(f"# {field.help}\n# Range: {field.domain.range()}.\n{line}\n")
    return "\n".join(entries) + _SEAT_EXAMPLES


def parse_toml(text: str) -> dict[str, Any]:
    if not text.strip():
        raise InvalidValueError("it is empty")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        text = text.translate(_TYPOGRAPHY)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InvalidValueError(f"it is not valid TOML: {error}") from None


def load(
    kind: type[Loaded],
    path: Path,
    reading: Mapping[str, Any] | None = None,
    preset: str | None = None,
) -> Loaded:
    """`preset` is the game, if the file does not name it. See `to_fields` for `reading`."""
    text = files.read_text(path, encoding=(reading or {}).get("encoding"), kind="rules")
    try:
        data = parse_toml(text)
        version = data.pop("format_version", FORMAT_VERSION)
        check_version(version, FORMAT_VERSION)
        fields = to_fields(data, path.parent, reading)
        if preset is not None:
            own = checked_preset(fields.setdefault("preset", preset))
            if own != checked_preset(preset):
                raise InvalidValueError(f"it is for the game {own!r}, and not for {preset!r}")
        return kind(**upgraded(fields, version))
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"{path}: {error}") from None


def _settings(data: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in data.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
            yield f"{prefix}{name}={text}"


def needs_file(rules: RuleFields) -> bool:
    """--set takes no cards, and refuses a seat that the command's table may lack."""
    seats = [*seats_affected(rules.handicaps), *seats_affected(rules.restrictions)]
    return max(seats, default=0) > 1 or any(name in COMPONENTS for name in changes(rules))


def command(rules: RuleFields, *words: object) -> str:
    """A command line of the words, and then the flags that give these rules."""
    data, flags = changes(rules), ["--rules", RULE_FILE]
    if not needs_file(rules):
        flags = ["--preset", data.pop("preset")] if "preset" in data else []
        flags += [word for setting in _settings(data) for word in ("--set", setting)]
    return shlex.join(["splendor", *map(str, words), *flags])
