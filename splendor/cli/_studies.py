"""The commands that answer a question."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import splendor
from splendor._util import checks
from splendor.cli import _options as option
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.rules._rules import Rules
    from splendor.studies.study import Study


def _answer(
    study: Callable[..., "Study"], flags: dict[str, Any], metric: str | None = None, **own: Any
) -> None:
    from splendor.cli import _inputs, _output

    _output.check_plot(flags)
    own |= {
        name: flags[name]
        for name in ("players", "games", "precision", "adjust_luck")
        if name in flags
    }
    with _inputs.playing(flags) as options:
        result = study(out=_inputs.folder(flags), **options | own)
    _output.show_study(result, flags, metric)


@option.command(
    "advantage --games 1000000 --seed 1 --plot seats.png",
    "advantage --players 2 --bot greedy heuristic expert --games 1000",
    "advantage --set handicaps.1.wins_ties=true --format csv",
)
@option.player_counts(2, 3, 4)
@option.bots("Who plays, each in turn")
@option.size("For each count and bot.  [default: 200000]")
@option.adjust_luck
@option.study
def advantage(**flags: Any) -> None:
    """What each seat is worth."""
    from splendor.cli._bot_flags import bot_named

    bots = [bot_named(text) for text in flags["bot"] or ["heuristic"]]
    _answer(splendor.first_player_advantage, flags, bot=bots)


def _variant_in(file: str, flags: dict[str, Any]) -> "Rules":
    from splendor.cli._rule_flags import rules_in

    if "=" in file and not Path(file).exists():
        raise InvalidValueError(f"there is no file {file}; for a rule, write --set {file}")
    return rules_in(file, flags)


@option.command(
    "compare --set target_points=21 --players 2 3 4",
    "compare --cards my-cards.xlsx --plot length.png --metric rounds",
    "compare short.toml long.toml --base ours.toml",
)
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--base", metavar="FILE", help="The rules to compare with.  [default: official]")
@option.player_counts(2)
@option.bot
@option.size("For each variant and count.  [default: 100000]")
@option.adjust_luck
@option.study
@click.option("--metric", metavar="NAME", help="The one to plot.  [default: first_seat_win_rate]")
def compare(files: tuple[str, ...], base: str | None, metric: str | None, **flags: Any) -> None:
    """What house rules change, against the official game.

    --rules, --cards, --nobles and --set make one variant. Each FILE of rules or cards is another.
    """
    from splendor.cli import _bot_flags, _inputs, _rule_flags
    from splendor.game._registry import spec_of
    from splendor.studies.compare import metrics_for

    variants = {file: _variant_in(file, flags) for file in files}
    if _inputs.given(flags, *_rule_flags.RULE_FLAGS):
        variants[_rule_flags.house_rules_name(flags)] = _rule_flags.house_rules(flags)
    if not variants:
        raise InvalidValueError("give something to compare: --set, --rules, --cards or a file")
    if metric is not None:
        spec = spec_of(next(iter(variants.values())))
        most = max(checks.player_counts(flags["players"]))
        checks.one_of("metric", metric, metrics_for(spec, most))
    own = {"bot": _bot_flags.bot_named(flags["bot"]), "rules": base and _variant_in(base, flags)}
    _answer(splendor.compare, flags, metric, variants=variants, **own)


@option.command(
    "cards --plot cards.png",
    "cards --cards my-cards.xlsx --format csv > effects.csv",
    "cards --only 67 71 --bot search --games 2000",
)
@option.player_counts(2)
@option.bot
@click.option(
    "--only", multiple=True, metavar="ID...", callback=option.numbers, help="Just these cards."
)
@option.size("For each card.  [default: 20000]")
@option.study
def cards(only: list[int], **flags: Any) -> None:
    """What each card is worth to the seat that may have it."""
    from splendor.cli._bot_flags import bot_named

    _answer(splendor.card_effects, flags, bot=bot_named(flags["bot"]), cards=only or None)


@option.command(
    "tournament random greedy heuristic",
    "tournament my_bot.py:choose greedy heuristic --games 400",
    "tournament expert --field search --players 3 --games 300",
)
@click.argument("entrants", nargs=-1, metavar="[BOT]...")
@option.bots("Further entrants", "none")
@click.option("--field", metavar="BOT", help="Each bot plays alone against a table of this one.")
@option.player_counts(2)
@option.size("For each bot, at least.  [default: 2000]")
@option.adjust_luck
@option.study
def tournament(entrants: tuple[str, ...], field: str | None, **flags: Any) -> None:
    """Which bot is stronger, over every seating of each deal."""
    from splendor.cli._bot_flags import bot_named

    bots = [bot_named(text) for text in (*entrants, *flags["bot"])]
    if not bots:
        raise InvalidValueError("name the bots, as in: splendor tournament greedy heuristic")
    _answer(splendor.tournament, flags, bots=bots, field=field and bot_named(field))


@option.command(
    "report --out report.html",
    "report --cards my-cards.xlsx --set target_points=18 --out ours.html",
    "report --games 200000 --skill search expert --out thorough.html",
)
@click.option("--out", default="report.html", metavar="FILE", help="[default: report.html]")
@option.player_counts(2, 3, 4)
@option.bot
@click.option("--skill", multiple=True, metavar="BOT...", help="More bots for the skill section.")
@click.option(
    "--games", type=option.NUMBER, help="For each count.  [default: 100000; slow bots 500]"
)
@option.rules
@option.seed
@option.runner
def report(out: str, skill: tuple[str, ...], **flags: Any) -> None:
    """One page to send round: seats, length, cards and more."""
    from splendor.cli import _bot_flags, _inputs, _output

    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InvalidValueError(f"the report is a web page, so --out must end in .html, not {out}")
    own = {name: flags[name] for name in ("players", "games")}
    own |= {
        "bot": _bot_flags.bot_named(flags["bot"]),
        "skill": list(map(_bot_flags.bot_named, skill)),
    }
    with _inputs.playing(flags) as options:
        page = splendor.report(out, **own | options)
    _output.say(str(page))
    click.echo(f"Wrote {out}", err=True)


COMMANDS = (advantage, compare, cards, tournament, report)
