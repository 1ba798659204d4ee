"""What the house rules are, and the command that makes a report again."""

from typing import NamedTuple

from splendor.bots.base import Bot
from splendor.bots.python import PythonBot, python_bots
from splendor.bots.seating import Switch
from splendor.decks.numbering import originals, same_as
from splendor.games.spec import Component
from splendor.reporting.settings import TURN_SECONDS, Settings
from splendor.rules import files as rule_files
from splendor.rules.domains import theme_of
from splendor.rules.fields import schemas_of
from splendor.rules.rules import Rules, effective_changes, preset
from splendor.rules.seats import seats_affected
from splendor.studies.items import changed_items, measures_of, with_prestige
from splendor.util.frozen import changed_fields
from splendor.util.words import ORDINALS, counted, listing

_MOST_LISTED = 3


class Reproduction(NamedTuple):
    command: str
    rule_file: str  # the text of RULE_FILE, if the command needs it
    own_bots: list[str]


def _as_typed(bot: Bot) -> str:
    if isinstance(bot, Switch):
        return bot._told(_as_typed)
    return (bot._label or f"FILE.py:{bot}") if isinstance(bot, PythonBot) else str(bot)


def reproduction(plan: Settings, file_name: str, title: str | None) -> Reproduction:
    bots = [plan.bot, *plan.skill]
    names = list(map(_as_typed, bots))
    words = ["report", "--games", str(plan.games), *["--bot", names[0]] * (not plan.bot._reason)]
    words += ["--skill", *names[1:]] if plan.skill else []
    words += ["--players", *map(str, plan.players), "--seed", str(plan.seed)]
    words += ["--turn-seconds", f"{plan.turn_seconds:g}"] * (plan.turn_seconds != TURN_SECONDS)
    words += ["--title", title] if title else []
    return Reproduction(
        rule_files.command(plan.rules, *words, "--out", file_name),
        rule_files.to_toml(rule_files.changes(plan.rules)) * rule_files.needs_file(plan.rules),
        list(map(str, python_bots(bots))),
    )


def _spoken(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value)


def _component_changes(rules: Rules, component: Component) -> list[str]:
    field, noun = component.field, component.noun
    changed = [pair for pair in changed_items(rules) if pair[0].field == field]
    lines = [
        f"{item.title}: {item.facts(rules)} ({f'officially {was.facts(rules)}' if was else 'new'})"
        for item, was in changed
    ]
    if len(lines) > _MOST_LISTED:
        new = sum(was is None for _, was in changed)
        counts = {"new": new, "changed": len(changed) - new}
        lines = [counted(count, f"{kind} {noun}") for kind, count in counts.items() if count]
    items, official = getattr(rules, field), getattr(preset(rules.preset), field)
    if gone := len(official) - len(originals(items, official)):
        lines.append(f"{counted(gone, noun)} left out")
    if any(items[at].id != old.id for at, old in same_as(items, official).items()):
        lines.append(f"the {schemas_of(rules)[field].what} have ids of their own")
    return lines


def differences(rules: Rules) -> list[str]:
    """In words, from the official game."""
    lines, theme = [], theme_of(rules)
    for name, value in effective_changes(rules).items():
        if name not in ("preset", *rule_files.COMPONENTS, "handicaps", "restrictions"):
            usual = getattr(preset(rules.preset), name)
            was = "" if usual in (None, "") else f" (officially {_spoken(usual)})"
            said = theme.text(str(value)) if name == "power" else _spoken(value)
            lines.append(f"{name.replace('_', ' ')}: {said}{was}")
    for seat, handicap in seats_affected(rules.handicaps).items():
        given = with_prestige(theme.text(str(handicap)))
        lines.append(f"a head start for the {ORDINALS[seat]} seat: {given}")
    for seat, restriction in seats_affected(rules.restrictions).items():
        for part in seats_affected([restriction._lasting, restriction._timed]).values():
            when = " in rounds {} to {}".format(*part.rounds) if part.rounds else ""
            bans = [
                name.replace("_", " ") if value is True else f"no {name} {listing(value)}"
                for name, value in changed_fields(part).items()
                if name != "rounds"
            ]
            lines.append(
                f"limits on the {ORDINALS[seat]} seat{when}: {theme.text('; '.join(bans))}"
            )
    for component in measures_of(preset(rules.preset)).components:
        lines += _component_changes(rules, component)
    return lines or ["only names differ"]
