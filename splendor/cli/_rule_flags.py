"""From --rules, --cards, --nobles and --set to `Rules`."""

import contextlib
import re
import tomllib
import warnings
from pathlib import Path
from typing import Any

from splendor._util import checks
from splendor.cli._options import Flags
from splendor.decks._components import refuse_repeats
from splendor.errors import InvalidValueError
from splendor.rules import _files as rule_files
from splendor.rules._fields import rule_named
from splendor.rules._rules import Rules, rules_from_data

RULE_FLAGS = ("rules", "cards", "nobles", "set")
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}


def _value(text: str) -> object:
    """As in TOML, but text needs no quotation marks and a list no brackets."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch("[0-9]{1,3}(,[0-9]{3})+", text):
        return int(text.replace(",", ""))
    for written in (text, f"[{text}]")[: 1 + ("," in text)]:
        with contextlib.suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {written}")["value"]
    return text


def _apply(data: dict[str, Any], setting: str) -> None:
    path, equals, text = setting.partition("=")
    if not equals or not text.strip():
        raise InvalidValueError(f"--set takes RULE=VALUE, as in target_points=21, not {setting!r}")
    rule, *inner = (part.strip().replace("-", "_") for part in path.split("."))
    *parents, last = rule_named(rule), *inner
    for name in parents:
        data = data.setdefault(name, {})
        if not isinstance(data, dict):
            raise InvalidValueError(f"--set {setting}: {name} has no parts; give its whole value")
    data[last] = _value(text.strip())


def is_sheet(file: str) -> bool:
    return Path(file).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls")


def _warn_of_empty_seats(flags: Flags) -> None:
    counts = flags["players"] or max(2, len(flags.get("bot", ())))
    for setting in flags["set"]:
        seat = re.match(r"\w+\.([0-9])\.", setting)
        if seat and int(seat[1]) >= max(checks.one_or_several("players", counts)):
            warnings.warn(f"{setting} is for an empty seat; seats count from 0", stacklevel=1)


def house_rules(flags: Flags) -> Rules:
    """The file, then the cards and nobles, then each setting."""
    if flags["rules"] is not None and is_sheet(flags["rules"]):
        raise InvalidValueError(f"--rules takes a TOML file; for {flags['rules']}, use --cards")
    refuse_repeats("--set", [setting.partition("=")[0].strip().lower() for setting in flags["set"]])
    _warn_of_empty_seats(flags)
    data = {} if flags["rules"] is None else rule_files.changes(Rules.load(flags["rules"]))
    for flag, rule in (("cards", "cards"), ("nobles", "noble_tiles")):
        if flags[flag] is not None:
            data[rule] = flags[flag]
    for setting in flags["set"]:
        _apply(data, setting)
    return rules_from_data(data, folder=Path())


def house_rules_name(flags: Flags) -> str:
    files = [Path(flags[name]).name for name in ("rules", "cards", "nobles") if flags[name]]
    return ", ".join([*files, *flags["set"]])
