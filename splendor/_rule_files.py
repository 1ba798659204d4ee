"""Rules as plain data: in TOML files, game records and manifests."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from splendor import _checks, _files
from splendor.decks import as_row
from splendor.errors import FileFormatError, InvalidValueError
from splendor.gems import Gems
from splendor.rules import FIELDS, Rules, rule_named, seats_affected
from splendor.seat_rules import changed_fields

FORMAT_VERSION = 1
COMPONENTS = ("cards", "noble_tiles")
# What web pages and word processors make of spaces and quotation marks.
_TYPOGRAPHY = str.maketrans("\u00a0\u201c\u201d", ' ""')
_OTHER_RULES = """
# gems is for 2, 3 and 4 players. tie_break may also be most_cards, later_seat or shared.
# To use one of the rules below, take away its # marks. Seats count from 0.

# noble_count = [3, 4, 5]
# noble_points = 3

# [handicaps.1]
# tokens = "gold"
# points = 1
# wins_ties = true

# [restrictions.0]
# no_reserve = true
"""


def check_version(found: object, known: int) -> None:
    if _checks.whole_number("format_version", found, 1, 10**6) > known:
        raise InvalidValueError(
            f"it has format version {found}, and this release reads up to {known}; upgrade splendor"
        )


def _plain(value: object) -> object:
    if isinstance(value, Gems):
        return {kind: count for kind, count in value._asdict().items() if count}
    return list(value) if isinstance(value, tuple) else value


def to_data(rules: Rules) -> dict[str, Any]:
    """Every field but those that are None or empty, and the official cards and nobles."""
    changed = changed_fields(rules)
    data: dict[str, Any] = {}
    for name in FIELDS:
        value = getattr(rules, name)
        if name in COMPONENTS:
            value = [as_row(item) for item in value] if name in changed else None
        elif name in ("handicaps", "restrictions"):
            value = {
                str(seat): {field: _plain(part) for field, part in changed_fields(item).items()}
                for seat, item in seats_affected(value).items()
            } or None
        if value is not None:
            data[name] = _plain(value)
    return data


def changes(rules: Rules) -> dict[str, Any]:
    """Only what differs from the official game, which stays the same when a rule is added."""
    changed = changed_fields(rules)
    return {name: value for name, value in to_data(rules).items() if name in changed}


def from_data(data: object, *, folder: Path | None = None) -> Rules:
    """Only with a `folder` to start from may cards and nobles be named by a path."""
    if not isinstance(data, Mapping):
        raise InvalidValueError(f"the rules must be a mapping, not {_checks.show(data)}")
    fields = {rule_named(name): value for name, value in data.items()}
    if len(fields) < len(data):
        raise InvalidValueError("a rule is given twice, in different letter case")
    for name in COMPONENTS:
        if isinstance(fields.get(name), str):
            if folder is None:
                raise InvalidValueError(f"{name} must be listed here, not named by a path")
            fields[name] = folder / _checks.file_path(name, fields[name].replace("\\", os.sep))
    return Rules(**fields)


def to_toml(data: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps({"format_version": FORMAT_VERSION} | dict(data))


def save(rules: Rules, path: Path) -> None:
    _files.write_text(path, to_toml(to_data(rules)))


def template(cards: str, nobles: str) -> str:
    """The official rules for editing, with the cards and nobles in files of those names."""
    return to_toml(to_data(Rules()) | {"cards": cards, "noble_tiles": nobles}) + _OTHER_RULES


def _parse(text: str) -> dict[str, Any]:
    if not text.strip():
        raise InvalidValueError("it is empty")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(text.translate(_TYPOGRAPHY))


def load(path: Path) -> Rules:
    text = _files.read_text(path)
    try:
        data = _parse(text)
        check_version(data.pop("format_version", 1), FORMAT_VERSION)
        return from_data(data, folder=path.parent)
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"{path}: {error}") from None
