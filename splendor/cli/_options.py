"""The flags that commands share. Each is declared once, so it means the same everywhere."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import click

Flags = Mapping[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])
Decorator = Callable[[Function], Function]

_TAKING_SEVERAL = ("--players", "--bot", "--skill", "--only", "--names")
_BOT_WORD = r"^\s*(random|greedy|heuristic|search|strong|expert)\s*(:|$)|\.py(:|$)"


class _Number(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """Whole numbers as people write them: 1000000, 1,000,000, 1_000_000 or 1e6."""

    name = "N"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value).strip()
        if re.fullmatch(r"[-+]?([0-9]{1,30}|[0-9]{1,3}([,_][0-9]{3}){1,9})", text):
            return int(re.sub("[,_]", "", text))
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?e[0-9]{1,2}", text.lower()):
            number = float(text)
            if number.is_integer() and number <= 2**53:
                return int(number)
        self.fail(f"{value!r} is not a whole number", param, ctx)


NUMBER = _Number()


class Command(click.Command):
    """Lets `--players 2 3` stand for `--players 2 --players 3`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        several = {name for one in self.params if one.multiple for name in one.opts}
        several &= set(_TAKING_SEVERAL)
        has_arguments = any(isinstance(one, click.Argument) for one in self.params)
        spread: list[str] = []
        for text in args:
            name, equals, value = text.partition("=")
            spread += [name] if equals and name in several else []
            word = value if equals and name in several else text
            flag = spread[-2] if len(spread) > 1 else ""
            goes_on = flag in several and not word.startswith("-")
            if flag == "--players" and has_arguments:  # a word that is no count is an argument
                goes_on = goes_on and word.isdecimal()
            if flag == "--bot" and has_arguments:  # and so is one that is no bot
                goes_on = goes_on and bool(re.search(_BOT_WORD, word, re.IGNORECASE))
            if flag == "--names":
                goes_on = goes_on and "=" in word
            spread += [flag, word] if goes_on else [word]
        return super().parse_args(ctx, spread)


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  splendor {line}" for line in lines)


def command(*lines: str) -> Callable[[Callable[..., None]], click.Command]:
    """With lines of examples."""
    return click.command(cls=Command, epilog=examples(*lines))


def _together(*decorators: Decorator[Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def numbers(ctx: click.Context, param: click.Parameter, texts: Sequence[str]) -> list[int]:
    words = [word for text in texts for word in text.replace(",", " ").split() or [text]]
    return [NUMBER.convert(word, param, ctx) for word in words]


def player_counts(*default: int) -> Callable[[Function], Function]:
    return click.option(
        "--players",
        multiple=True,
        metavar="N...",
        callback=lambda *given: numbers(*given) or (None if default[1:] else default),
        help=f"Player counts.  [default: {' '.join(map(str, default))}]",
    )


def size(meaning: str) -> Callable[[Function], Function]:
    return _together(
        click.option("--games", type=NUMBER, help=meaning),
        click.option(
            "--precision",
            type=float,
            metavar="X",
            help="Instead, play until intervals are this narrow: 0.005 is half a percentage point.",
        ),
    )


_BOTS = "random, greedy, heuristic, search, strong or expert, or FILE.py:FUNCTION"
bot = click.option(
    "--bot",
    metavar="BOT",
    help=f"Who plays: {_BOTS}.  [default: strong]",
)


def bots(meaning: str, default: str = "strong") -> Callable[[Function], Function]:
    return click.option(
        "--bot", multiple=True, metavar="BOT...", help=f"{meaning}: {_BOTS}.  [default: {default}]"
    )


def _files(flag: str, meaning: str) -> Callable[[Function], Function]:
    return click.option(flag, multiple=True, metavar="FILE", help=f"{meaning} Repeatable.")


adjust_luck = click.option(
    "--adjust-luck", is_flag=True, help="Take the luck of the cards out, for narrower intervals."
)
table_size = click.option("--players", type=NUMBER, help="2, 3 or 4.  [default: 2, or as --bot]")
seed = click.option("--seed", type=NUMBER, help="Repeats the games.  [default: drawn and shown]")
preset = click.option(
    "--preset", metavar="GAME", help="Such as duel, marvel or cities+orient; `info` lists them."
)
rules = _together(
    preset,
    click.option("--rules", metavar="FILE", help="House rules, in TOML."),
    _files("--cards", "Your own deck, in CSV, .xlsx or JSON."),
    _files("--replace-cards", "Cards that take the place of those with their ids."),
    _files("--add-cards", "Cards to add to the deck."),
    _files("--nobles", "Your own nobles, or Marvel's locations."),
    click.option(
        "--names",
        multiple=True,
        metavar="YOURS=OURS,...",
        help="What the words in those files mean, as in Feuer=red,Stufe=tier.",
    ),
    click.option("--encoding", metavar="NAME", help="Of those files, as in cp1251."),
    click.option(
        "--set",
        multiple=True,
        metavar="RULE=VALUE",
        help="Change a rule, as in target_points=21 or handicaps.1.tokens=gold. Repeatable.",
    ),
)
threads = _together(
    click.option("--workers", type=NUMBER, help="Threads.  [default: all cores]"),
    click.option(
        "--progress/--no-progress", default=None, help="A bar on stderr.  [default: on a terminal]"
    ),
)
runner = _together(
    threads, click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
)
form = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="Of what is printed.  [default: table]",
)
output = _together(
    form, click.option("--plot", metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")
)
study = _together(
    rules,
    seed,
    runner,
    click.option(
        "--out", metavar="FOLDER", help="Keep the work here; the same command resumes it."
    ),
    output,
)
