"""What the house rules are, and the command that makes a report again."""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from splendor._util.frozen import changed_fields
from splendor._util.words import ORDINALS, counted, listing
from splendor.bots._python import PythonBot
from splendor.decks._components import Card
from splendor.decks._numbering import originals, same_as
from splendor.reporting._measurements import Plan
from splendor.rules import _files as rule_files
from splendor.rules._rules import Rules, effective_changes
from splendor.rules._seats import seats_affected

RULE_FILE = "house-rules.toml"
_MOST_LISTED = 8


class Reproduction(NamedTuple):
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


def reproduction(plan: Plan, file_name: str) -> Reproduction:
    changes = rule_files.changes(plan.rules)
    needs_file = any(name in changes for name in rule_files.COMPONENTS)
    bots = [plan.bot, *plan.skill]
    names = [
        (bot._label or f"FILE.py:{bot}") if isinstance(bot, PythonBot) else str(bot) for bot in bots
    ]
    words = ["splendor", "report", "--games", str(plan.games), "--bot", names[0]]
    words += ["--skill", *names[1:]] if plan.skill else []
    words += ["--players", *map(str, plan.players), "--seed", str(plan.seed)]
    if needs_file:
        words += ["--rules", RULE_FILE]
    else:
        words += [word for setting in _settings(changes) for word in ("--set", setting)]
    return Reproduction(
        shlex.join([*words, "--out", file_name]),
        rule_files.to_toml(changes) if needs_file else "",
        [str(bot) for bot in bots if isinstance(bot, PythonBot)],
    )


def changed_cards(rules: Rules) -> list[tuple[Card, Card | None]]:
    """Those that are new, edited or further copies, each with any official card that it was."""
    cards, official = rules.cards, Rules().cards
    same, sources = same_as(cards, official), originals(cards, official)
    return [(card, sources.get(at)) for at, card in enumerate(cards) if at not in same]


def _spoken(value: object) -> str:
    if isinstance(value, tuple):
        return f"{listing(value, 'and')} for 2, 3 and 4 players"
    return {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value)


def _component_changes(rules: Rules, field: str, noun: str) -> list[str]:
    items, official = getattr(rules, field), getattr(Rules(), field)
    same, sources, lines = same_as(items, official), originals(items, official), []
    for at, item in enumerate(items):
        if at not in same:
            tier = f"tier {item.tier} " if isinstance(item, Card) else ""
            before = "officially" + str(sources[at]).partition(":")[2] if at in sources else "new"
            lines.append(f"{tier}{item} ({before})")
    lines = lines if len(lines) <= _MOST_LISTED else [f"{len(lines)} changed {noun}s"]
    if gone := len(official) - len(sources):
        lines.append(f"{counted(gone, noun)} left out")
    if any(items[at].id != old.id for at, old in same.items()):
        lines.append(f"the {noun}s have ids of their own")
    return lines


def differences(rules: Rules) -> list[str]:
    """In words, from the official game."""
    lines = []
    for name, value in effective_changes(rules).items():
        if name not in (*rule_files.COMPONENTS, "handicaps", "restrictions"):
            usual = getattr(Rules(), name)
            was = "" if usual is None else f" (officially {_spoken(usual)})"
            lines.append(f"{name.replace('_', ' ')}: {_spoken(value)}{was}")
    for seat, handicap in seats_affected(rules.handicaps).items():
        lines.append(f"a head start for the {ORDINALS[seat]} seat: {handicap}")
    for seat, restriction in seats_affected(rules.restrictions).items():
        bans = [
            name.replace("_", " ") if value is True else f"no {name} {listing(value)}"
            for name, value in changed_fields(restriction).items()
        ]
        lines.append(f"limits on the {ORDINALS[seat]} seat: {'; '.join(bans)}")
    lines += _component_changes(rules, "cards", "card")
    lines += _component_changes(rules, "noble_tiles", "noble")
    return lines or ["only names differ"]
