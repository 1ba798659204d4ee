"""From --rules, --set and the flags for cards and nobles to `Rules`."""

import contextlib
import re
import tomllib
import warnings
from pathlib import Path
from typing import Any

from splendor._util import checks
from splendor.cli._options import Flags
from splendor.decks.components import refuse_repeats
from splendor.errors import InvalidValueError
from splendor.rules import _files as rule_files
from splendor.rules._fields import rule_named
from splendor.rules._presets import BASE
from splendor.rules._rules import Rules

_FILE_FLAGS = {
    "cards": ("cards", "from"),
    "replace_cards": ("cards", "replace"),
    "add_cards": ("cards", "add"),
    "nobles": ("noble_tiles", "from"),
}
RULE_FLAGS = ("preset", "rules", *_FILE_FLAGS, "set")
_PAIR = "([^=]+)=([^=,]+)"  # a heading of yours may hold commas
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


def _deck_spec(data: dict[str, Any], rule: str) -> dict[str, Any]:
    """The cards or nobles so far, in the form that takes further parts."""
    if not isinstance(data.get(rule), dict):
        data[rule] = {"from": data.get(rule)}
    spec: dict[str, Any] = data[rule]
    return spec


def _apply(data: dict[str, Any], setting: str) -> None:
    path, equals, text = setting.partition("=")
    if not equals or not text.strip():
        raise InvalidValueError(f"--set takes RULE=VALUE, as in target_points=21, not {setting!r}")
    rule, *inner = (part.strip().replace("-", "_") for part in path.split("."))
    *parents, last = rule_named(rule), *inner
    if inner and parents[0] in rule_files.COMPONENTS:
        _deck_spec(data, parents[0])
    for name in parents:
        data = data.setdefault(name, {})
        if not isinstance(data, dict):
            raise InvalidValueError(f"--set {setting}: {name} has no parts; give its whole value")
    data[last] = _value(text.strip())


def is_sheet(file: str) -> bool:
    return Path(file).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json")


def _warn_of_empty_seats(flags: Flags) -> None:
    counts = flags["players"] or max(2, len(flags.get("bot", ())))
    for setting in flags["set"]:
        seat = re.match(r"\w+\.([0-9])\.", setting)
        if seat and int(seat[1]) >= max(checks.one_or_several("players", counts)):
            warnings.warn(f"{setting} is for an empty seat; seats count from 0", stacklevel=1)


def _reading(flags: Flags) -> dict[str, Any]:
    """How every file of cards or nobles is to be read."""
    pairs = []
    for text in flags["names"]:
        if not re.fullmatch(f"{_PAIR}(,{_PAIR})*,?", text):
            raise InvalidValueError(f"--names takes YOURS=OURS, as in Feuer=red, not {text!r}")
        pairs += [(yours.strip(", "), ours.strip()) for yours, ours in re.findall(_PAIR, text)]
    refuse_repeats("in --names, the word", [yours for yours, _ in set(pairs)])
    return {"names": dict(pairs), "encoding": flags["encoding"]}


def rules_in(file: str, flags: Flags) -> Rules:
    """From a file of rules, or of cards, on top of any --preset."""
    if is_sheet(file):
        return Rules(preset=flags["preset"] or BASE, cards={"from": file, **_reading(flags)})
    return rule_files.load(Rules, checks.file_path("path", file), _reading(flags), flags["preset"])


def house_rules(flags: Flags) -> Rules:
    """The preset, then the file, then the cards and nobles, then each setting."""
    if flags["rules"] is not None and is_sheet(flags["rules"]):
        raise InvalidValueError(f"--rules takes a TOML file; for {flags['rules']}, use --cards")
    refuse_repeats("--set", [setting.partition("=")[0].strip().lower() for setting in flags["set"]])
    _warn_of_empty_seats(flags)
    data = {} if flags["rules"] is None else rule_files.changes(rules_in(flags["rules"], flags))
    data |= {} if flags["preset"] is None else {"preset": flags["preset"]}
    for flag, (rule, part) in _FILE_FLAGS.items():
        if flags[flag]:
            _deck_spec(data, rule)[part] = list(flags[flag])
    for setting in flags["set"]:
        _apply(data, setting)
    return Rules(**rule_files.to_fields(data, Path(), _reading(flags)))


def house_rules_name(flags: Flags) -> str:
    files = [flags["rules"], *(file for flag in _FILE_FLAGS for file in flags[flag])]
    names = [flags["preset"], *(Path(file).name for file in files if file), *flags["set"]]
    return ", ".join(filter(None, names))
