"""What the commands for studies share: from flags to arguments, and from a study to its output."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from splendor.cli import _options as option
from splendor.cli._options import Flags, Function
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.bots._base import Bot
    from splendor.rules._rules import Rules
    from splendor.studies.study import Study

_PASSED_ON = ("players", "games", "precision", "adjust_luck", "margin", "tolerance")
_FIELDS = {
    "": "cards",
    **dict.fromkeys(("nobles", "locations"), "noble_tiles"),
    "cities": "city_tiles",
    "counterfeiters": "counterfeiter_cards",
}


def study(function: Function) -> Function:
    save = click.option("--save", metavar="FILE", help="Also keep the study, for `splendor show`.")
    return option.study(save(function))


def margin(meaning: str) -> Callable[[Function], Function]:
    return click.option("--margin", type=float, metavar="X", help=meaning)


def only(function: Function) -> Function:
    meaning = "Just these cards, and tiles as in nobles=3 or posts=1."
    return click.option("--only", multiple=True, metavar="ID...", help=meaning)(function)


def chosen_ids(texts: Sequence[str]) -> dict[str, Any]:
    """From --only, the arguments `cards` and `tiles`."""
    by_field: dict[str, list[int]] = {}
    for word in (word for text in texts for word in text.replace(",", " ").split() or [text]):
        field, _, number = word.rpartition("=")
        field = _FIELDS.get(field.lower(), field)
        by_field.setdefault(field, []).append(option.NUMBER.convert(number, None, None))
    return {"cards": by_field.pop("cards", None), "tiles": by_field or None}


def bot(text: str | None) -> "Bot | None":
    from splendor.cli._bot_flags import bot_named

    return None if text is None else bot_named(text)


def bots(flags: Flags) -> dict[str, Any]:
    """One bot or several; or none, so that the study picks the default."""
    from splendor.cli._bot_flags import bot_named

    named = [bot_named(text) for text in flags["bot"]]
    return {"bot": named if named[1:] else named[0]} if named else {}


def settings_in(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InvalidValueError(f"cannot read {text!r}: {error}") from None


def rules_named(text: str, flags: Flags, *, takes_settings: bool = True) -> "Rules":
    """From a file of rules or cards, the name of a preset, or settings such as "gold=3 gems=5"."""
    import splendor
    from splendor.cli._rule_flags import RULE_FLAGS, house_rules, rules_in

    if "=" in text and not Path(text).exists():
        if not takes_settings:
            raise InvalidValueError(f"there is no file {text}; for a rule, write --set {text}")
        blank = dict.fromkeys(RULE_FLAGS, ()) | {"rules": None, "preset": flags["preset"]}
        return house_rules({**flags, **blank, "set": settings_in(text)})
    if Path(text).is_file() or any(mark in text for mark in "./\\"):
        return rules_in(text, flags)
    return splendor.preset(text)


def variants(function: Function) -> Function:
    for decorator in (
        click.option("--base", metavar="RULES", help="What to compare with.  [default: official]"),
        click.option(
            "--variant",
            multiple=True,
            metavar="RULES",
            help="A file, a preset, or settings such as 'gold=3 gems=5'. Repeatable.",
        ),
        click.argument("files", nargs=-1, metavar="[FILE]..."),
    ):
        function = decorator(function)
    return function


def compared(flags: Flags) -> tuple[dict[str, "Rules"], "Rules"]:
    """The variants, and their base: a preset that they change, or else the base game."""
    import splendor
    from splendor.cli._inputs import given
    from splendor.cli._rule_flags import RULE_FLAGS, house_rules, house_rules_name

    found = {file: rules_named(file, flags, takes_settings=False) for file in flags["files"]}
    found |= {text: rules_named(text, flags) for text in flags["variant"]}
    changes = given(flags, *RULE_FLAGS)
    if changes and (changes != ["preset"] or not found):
        found[house_rules_name(flags)] = house_rules(flags)
    if flags["base"] is not None:
        return found, rules_named(flags["base"], flags)
    games = {splendor.preset(rules.preset) for rules in found.values()}
    is_changed = len(games) == 1 and set(found.values()) != games
    return found, games.pop() if is_changed else splendor.Rules()


def played(function: Callable[..., "Study"], flags: Flags, **own: Any) -> "Study":
    from splendor.cli import _inputs, _output

    own |= {name: flags[name] for name in _PASSED_ON if flags.get(name) is not None}
    with _inputs.playing(flags) as options:
        _output.check_plot(flags)
        _output.check_save(flags)
        return function(out=_inputs.folder(flags), **options | own)


def answer(function: Callable[..., "Study"], flags: Flags, **own: Any) -> None:
    from splendor.cli._output import show_study

    show_study(played(function, flags, **own), flags, flags.get("metric"))
