"""Commands for verdicts and reports to end with."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from splendor.bots._builtin import HeuristicBot
from splendor.rules import _files as rule_files
from splendor.rules._rules import Rules
from splendor.studies._items import Item

if TYPE_CHECKING:
    from splendor.studies._lab import Lab

RULE_FILE = "rules.toml"
_INTRODUCTION = "heuristic is quick, and better play can reverse what it finds."
_PLAIN = f"{_INTRODUCTION} To check with strong:"


def settings(data: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """As --set takes them."""
    for name, value in data.items():
        if isinstance(value, Mapping):
            yield from settings(value, f"{prefix}{name}.")
        else:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
            yield f"{prefix}{name}={text}"


def needs_file(rules: Rules) -> bool:
    return any(name in rule_files.COMPONENTS for name in rule_files.changes(rules))


def rule_flags(rules: Rules, file: str = RULE_FILE) -> list[str]:
    if needs_file(rules):
        return ["--rules", file]
    changes = rule_files.changes(rules)
    game = ["--preset", changes.pop("preset")] if "preset" in changes else []
    return [*game, *(word for setting in settings(changes) for word in ("--set", setting))]


def rule_words(rules: Rules, file: str) -> str:
    """As --variant and --base take them."""
    return file if needs_file(rules) else shlex.join(settings(rule_files.changes(rules))) or "base"


def ids_flags(items: Sequence[Item]) -> list[str]:
    ids = [str(item.piece.id) if item.is_card else "=".join(map(str, item.key)) for item in items]
    return ["--only", *ids] if ids else []


def unusual(flags: Mapping[str, tuple[object, object]]) -> list[str]:
    """From each flag's value and its default."""
    return [
        word for flag, (now, usual) in flags.items() if now != usual for word in (flag, str(now))
    ]


def command(words: Sequence[str]) -> str:
    return shlex.join(["splendor", *words])


def recheck(
    lab: "Lab",
    words: Sequence[str],
    counts: Sequence[int],
    games: object,
    precision: object,
    files: Mapping[str, str] | None = None,
    flag: str = "--bot",
) -> list[str]:
    """The end of a verdict that rests on `heuristic` alone.

    With `files`, which says what each file holds, the `words` give the rules themselves.
    """
    if not all(isinstance(bot, HeuristicBot) for bot in lab.entrants):
        return []
    if files is None:
        words = [*words, *rule_flags(lab.rules)]
        files = {RULE_FILE: "your rules"} if needs_file(lab.rules) else {}
    size = unusual({"--games": (games and int(games), None), "--precision": (precision, None)})  # type: ignore[call-overload]
    line = command([*words, "--players", *map(str, counts), *size, flag, "strong"])
    saving = " and ".join(f"{what} as {file}" for file, what in files.items())
    saving = f"{_INTRODUCTION} To check with strong, save {saving} (`Rules.save`), and run:"
    return [saving if files else _PLAIN, line]


def as_typed(verdict: str, words: Sequence[str]) -> str:
    """With a command that names the user's own files, where the verdict's could not."""
    lines = verdict.split("\n")
    if len(lines) < 2 or not lines[-2].startswith(_INTRODUCTION):
        return verdict
    if lines[-2] == _PLAIN and "--measure" not in words:
        return verdict
    return "\n".join([*lines[:-2], _PLAIN, command([*words, "--bot", "strong"])])
