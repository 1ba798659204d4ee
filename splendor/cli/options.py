"""Commands and their shared flags. Each is declared once, so it means the same everywhere."""

import argparse
import inspect
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.errors import InvalidValueError
from splendor.util import checks

Flags = Mapping[str, Any]
Flag = tuple[str, dict[str, Any]]  # the arguments of `add_argument`

RULE_FILES = {
    "cards": ("cards", "from"),
    "replace_cards": ("cards", "replace"),
    "add_cards": ("cards", "add"),
    "nobles": ("noble_tiles", "from"),
}
RULE_FLAGS = ("preset", "rules", *RULE_FILES, "set")
_BOTS = "random, greedy, heuristic, search, strong or expert, or FILE.py:FUNCTION"
BOT_WORD = r"(?i)^\s*(random|greedy|heuristic|search|strong|expert)\s*(:|$)|\.py(:|$)"


def number(text: str) -> int:
    """A whole number as people write it: 1000000, 1,000,000, 1_000_000 or 1e6."""
    text = text.strip()
    if re.fullmatch(r"[-+]?([0-9]{1,30}|[0-9]{1,3}([,_][0-9]{3}){1,9})", text):
        return int(re.sub("[,_]", "", text))
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?[eE][0-9]{1,2}", text):
        value = float(text)
        if value.is_integer() and value <= 2**53:
            return int(value)
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")


def parted(texts: Sequence[str]) -> list[str]:
    """By commas or spaces."""
    return [word for text in texts for word in text.replace(",", " ").split() or [text]]


class _Once(argparse.Action):
    """Where argparse would keep the last of two values, and drop the first in silence."""

    def __call__(self, _: Any, found: argparse.Namespace, value: Any, flag: Any = None) -> None:
        value = self.const if self.nargs == 0 else value
        if found.given.setdefault(self.dest, value) != value:
            hint = {
                "preset": "join them, as in cities+orient",
                "rules": "put the rules in one file, or use --set",
            }.get(self.dest, "give one")
            raise InvalidValueError(f"{flag} is given twice, with different values; {hint}")
        setattr(found, self.dest, value)


class _Several(argparse.Action):
    """`--players 2 3`. In `compare --players 2 mine.toml`, the pattern `const` ends its values."""

    def __call__(self, _: Any, found: argparse.Namespace, words: Any, flag: Any = None) -> None:
        fits = re.compile(self.const if found.command.arguments else "").search
        own = [words[0], *itertools.takewhile(fits, words[1:])]
        found.words = [*found.words, *words[len(own) :]]
        values = found.given.setdefault(self.dest, [])
        values += map(number, parted(own)) if self.dest == "players" else own
        setattr(found, self.dest, values)


def flag(name: str, metavar: str | None, meaning: str, **more: Any) -> Flag:
    return name, {"action": _Once, "metavar": metavar, "help": meaning} | more


def count(name: str, meaning: str, **more: Any) -> Flag:
    return flag(name, "N", meaning, type=number, **more)


def fraction(name: str, meaning: str, **more: Any) -> Flag:
    return flag(name, "X", meaning, type=float, **more)


def switch(name: str, meaning: str, **more: Any) -> Flag:
    return flag(name, None, meaning, **{"nargs": 0, "const": True, "default": False} | more)


def choice(name: str, options: Sequence[str], meaning: str, **more: Any) -> Flag:
    def read(text: str) -> str:
        try:
            return checks.one_of(name[2:], text, options)
        except InvalidValueError as error:
            raise argparse.ArgumentTypeError(error) from None

    return flag(name, "|".join(options), meaning, type=read, **more)


def repeated(name: str, metavar: str, meaning: str) -> Flag:
    return flag(name, metavar, f"{meaning} Repeatable.", action="append", default=[])


def several(name: str, metavar: str, meaning: str, fits: str = "", default: object = ()) -> Flag:
    return flag(name, metavar, meaning, action=_Several, nargs="+", const=fits, default=default)


class Command(NamedTuple):
    """`run` takes the flags and then the `arguments`. Its name and docstring are the command's."""

    run: Callable[..., None]
    arguments: str
    flags: Sequence[Flag]
    examples: Sequence[str]

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.run) or ""


def command(
    *flags: Flag, arguments: str = "", examples: Sequence[str]
) -> Callable[[Callable[..., None]], Command]:
    return lambda run: Command(run, arguments, flags, examples)


def player_counts(*default: int) -> Flag:
    """Several by default are left to the study, which knows those that the game allows."""
    meaning = f"Player counts. [default: {' '.join(map(str, default))}]"
    return several("--players", "N", meaning, "^[0-9,]+$", None if default[1:] else default)


def size(meaning: str) -> tuple[Flag, Flag]:
    precision = "Instead, play until intervals are this narrow: 0.005 is half a percentage point."
    return count("--games", meaning), fraction("--precision", precision)


def bots(meaning: str, default: str = "strong") -> Flag:
    return several("--bot", "BOT", f"{meaning}: {_BOTS}. [default: {default}]", BOT_WORD)


BOT = flag("--bot", "BOT", f"Who plays: {_BOTS}. [default: strong]")
ADJUST_LUCK = switch("--adjust-luck", "Take the luck of the cards out, for narrower intervals.")
TABLE_SIZE = count("--players", "2 to 6. [default: 2, or as --bot]")
SEED = count("--seed", "Repeats the games. [default: drawn and shown]")
PRESET = flag("--preset", "GAME", "Such as duel, marvel or cities+orient; `info` lists them.")
ENCODING = flag("--encoding", "NAME", "Of the files, as in cp1251. [default: recognised]")
RULES = (
    PRESET,
    flag("--rules", "FILE", "House rules, in TOML."),
    repeated("--cards", "FILE", "Your own deck, in CSV, .xlsx or JSON."),
    repeated("--replace-cards", "FILE", "Cards that take the place of those with their ids."),
    repeated("--add-cards", "FILE", "Cards to add to the deck."),
    repeated("--nobles", "FILE", "Your own nobles, or Marvel's locations."),
    several("--names", "YOURS=OURS", "What words in those files mean, as in Feuer=red.", "="),
    ENCODING,
    repeated(
        "--set", "RULE=VALUE", "Change a rule, as in target_points=21 or handicaps.1.tokens=gold."
    ),
)
THREADS = (
    count("--workers", "Threads. [default: all cores]"),
    switch("--progress", "A bar on stderr. [default: on a terminal]", default=None),
    switch("--no-progress", "No bar.", dest="progress", const=False, default=None),
)
RUNNER = (*THREADS, flag("--scheduler", "ADDRESS", "Play on this Dask cluster."))
FORMAT = choice(
    "--format", ("table", "csv", "json"), "Of what is printed. [default: table]", default="table"
)
OUTPUT = FORMAT, flag("--plot", "FILE", "Also draw it, as .png, .svg or .pdf.")
RUN = (
    *(*RULES, SEED, *RUNNER),
    flag("--out", "FOLDER", "Keep the work here; the same command resumes it."),
    *OUTPUT,
)
STUDY = (*RUN, flag("--save", "FILE", "Also keep the study, for `splendor show`."))
