"""What the house rules are, and the command that makes a report again."""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from splendor import _rule_files
from splendor._words import counted
from splendor.bots import PythonBot
from splendor.components import Card, Noble
from splendor.reporting._survey import Plan
from splendor.rules import Rules

RULE_FILE = "house-rules.toml"


class Recipe(NamedTuple):
    command: str
    rule_file: str  # the text of RULE_FILE, if the command needs it
    own_bots: list[str]


def _settings(data: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in data.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
            yield f"{prefix}{name}={text}"


def recipe(plan: Plan, file_name: str) -> Recipe:
    changes = _rule_files.changes(plan.rules)
    needs_file = any(name in changes for name in _rule_files.COMPONENTS)
    bots = [plan.bot, *plan.skill]
    names = [f"FILE.py:{bot}" if isinstance(bot, PythonBot) else str(bot) for bot in bots]
    words = ["splendor", "report", "--games", str(plan.games), "--bot", names[0]]
    words += ["--skill", *names[1:]] if plan.skill else []
    words += ["--players", *map(str, plan.players), "--seed", str(plan.seed)]
    if needs_file:
        words += ["--rules", RULE_FILE]
    else:
        words += [word for setting in _settings(changes) for word in ("--set", setting)]
    return Recipe(
        shlex.join([*words, "--out", file_name]),
        _rule_files.to_toml(changes) if needs_file else "",
        [str(bot) for bot in bots if isinstance(bot, PythonBot)],
    )


def _without_name(item: Card | Noble) -> Card | Noble:
    return item._replace(name="")


def changed_items(rules: Rules, field: str) -> list[Any]:
    """The cards or nobles that play differently from the official ones of their id, or are new."""
    official = set(getattr(Rules(), field))
    return [item for item in getattr(rules, field) if _without_name(item) not in official]


def differences(rules: Rules) -> list[str]:
    """In words, from the official game."""
    changes, official = _rule_files.changes(rules), _rule_files.to_data(Rules())
    lines = []
    for setting in _settings({k: v for k, v in changes.items() if k not in _rule_files.COMPONENTS}):
        name, _, value = setting.partition("=")
        usual = (
            next(_settings({name: official[name]})).partition("=")[2] if name in official else ""
        )
        lines.append(f"{name} is {value}" + f", not {usual}" * bool(usual))
    for field, noun in zip(_rule_files.COMPONENTS, ("card", "noble"), strict=True):
        changed = changed_items(rules, field)
        gone = {one.id for one in getattr(Rules(), field)} - {
            one.id for one in getattr(rules, field)
        }
        lines += map(str, changed) if len(changed) <= 8 else [f"{len(changed)} changed {noun}s"]
        lines += [f"{counted(len(gone), noun)} left out"] if gone else []
    return lines or ["only names differ"]
