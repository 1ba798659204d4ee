"""Rules as the command line takes them, for messages that show a command."""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from splendor.rules import _files as rule_files
from splendor.rules._rules import Rules

RULE_FILE = "house-rules.toml"


def _settings(data: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in data.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
            yield f"{prefix}{name}={text}"


def needs_file(rules: Rules) -> bool:
    return any(name in rule_files.COMPONENTS for name in rule_files.changes(rules))


def command(rules: Rules, *words: object) -> str:
    """The words, then the flags that give these rules."""
    changes, flags = rule_files.changes(rules), ["--rules", RULE_FILE]
    if not needs_file(rules):
        flags = ["--preset", changes.pop("preset")] if "preset" in changes else []
        flags += [word for setting in _settings(changes) for word in ("--set", setting)]
    return shlex.join(["splendor", *map(str, words), *flags])
