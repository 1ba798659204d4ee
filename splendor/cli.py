"""The command line."""

import os
import re
import sys
from collections.abc import Sequence

import click

from splendor._version import __version__
from splendor.errors import SplendorError

__all__ = ["main"]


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


class _ManyValuesCommand(click.Command):
    """Lets `--players 2 3` stand for `--players 2 --players 3`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            follows_a_value = len(spread) > 1 and spread[-2] in ("--players", "--bot")
            spread += [spread[-2], word] if follows_a_value and not word.startswith("-") else [word]
        return super().parse_args(ctx, spread)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="splendor")
def _splendor() -> None:
    """Monte Carlo balance studies of the board game Splendor (unofficial)."""


@_splendor.command(
    cls=_ManyValuesCommand,
    epilog="\b\nExamples:\n  splendor advantage --games 1000000 --seed 1\n"
    "  splendor advantage --players 2 --bot greedy heuristic search --games 2000",
)
@click.option("--players", multiple=True, metavar="N...", help="Player counts.  [default: 2 3 4]")
@click.option("--bot", multiple=True, metavar="BOT...", help="Who plays.  [default: heuristic]")
@click.option("--games", type=_Number(), help="For each count and bot.  [default: 200000]")
@click.option("--seed", type=_Number(), help="Repeats a study.  [default: drawn and shown]")
@click.option("--workers", type=_Number(), help="Threads.  [default: all cores]")
def advantage(
    players: Sequence[str],
    bot: Sequence[str],
    games: int | None,
    seed: int | None,
    workers: int | None,
) -> None:
    """Print each seat's win rate, with its interval."""
    from splendor.studies.advantage import first_player_advantage

    words = [word for text in players for word in text.replace(",", " ").split() or [text]]
    counts = [_Number().convert(word, None, None) for word in words] or [2, 3, 4]
    click.echo(
        first_player_advantage(
            counts, bot=bot or "heuristic", games=games, seed=seed, workers=workers
        )
    )


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status. A mistake gets one line and status 2."""
    try:
        return int(_splendor.main(arguments, "splendor", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except (click.ClickException, SplendorError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"splendor: {message}", err=True)
        return 2
    except click.Abort:
        click.echo("splendor: interrupted", err=True)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
