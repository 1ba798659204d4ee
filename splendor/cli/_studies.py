"""The commands that ask about a game's rules and cards."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import splendor
from splendor._util import checks
from splendor.cli import _options as option
from splendor.cli import _play_studies
from splendor.cli import _study_flags as shared
from splendor.cli._options import Flags
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.rules._rules import Rules

_SEVERAL = "Who plays; with several, it says where they disagree"
_metric = click.option(
    "--metric", metavar="NAME", help="The one to plot.  [default: first_seat_win_rate]"
)
_measure = click.option(
    "--measure",
    multiple=True,
    metavar="FILE.py:FUNCTION",
    help="A metric of your own: a function of a Run, with a number for each game. Repeatable.",
)


@option.command(
    "advantage --games 1000000 --seed 1 --plot seats.png",
    "advantage --players 2 --bot greedy heuristic expert --games 1000",
    "advantage --lineup strong,greedy,greedy --games 20000",
    "advantage --set handicaps.1.wins_ties=true --format csv",
)
@option.player_counts(2, 3, 4)
@option.bots("Who plays, each in turn")
@click.option("--lineup", multiple=True, metavar="BOT,...", help="Or these, in every seating.")
@option.size("For each count and bot.  [default: enough for ± 0.6 percentage points]")
@shared.margin("How near to an equal share is fair.  [default: 0.01]")
@option.adjust_luck
@shared.study
def advantage(lineup: Sequence[str], **flags: Any) -> None:
    """What each seat is worth."""
    own = shared.bots(flags) | ({"lineup": _play_studies.bots_in(lineup)} if lineup else {})
    shared.answer(splendor.first_player_advantage, flags, **own)


def _metrics(flags: Flags, sides: Sequence["Rules"]) -> dict[str, Any] | None:
    """The user's own. A wrong --metric is refused here, before any game."""
    from splendor.bots._python import PythonBot
    from splendor.cli._bot_flags import bot_named
    from splendor.studies._comparison import shared_metrics

    own = {}
    for text in flags["measure"]:
        if ".py:" not in text or not isinstance(function := bot_named(text), PythonBot):
            raise InvalidValueError(f"--measure takes FILE.py:FUNCTION, not {text}")
        own[function.name] = function.choose
    if flags["metric"] not in (None, *own):
        most = max(checks.player_counts(flags["players"]))
        checks.one_of("metric", flags["metric"], [*shared_metrics(sides, most), *own])
    return own or None


@option.command(
    "compare --set target_points=21 --players 2 3 4",
    "compare --cards my-cards.xlsx --plot length.png --metric rounds",
    "compare short.toml long.toml --base ours.toml",
    "compare --preset cities",
    "compare --set market_width=2 --bot heuristic strong",
)
@shared.variants
@option.player_counts(2)
@option.bots(_SEVERAL)
@option.size("For each variant and count.  [default: enough for ± 1 percentage point]")
@_measure
@option.adjust_luck
@shared.study
@_metric
def compare(**flags: Any) -> None:
    """What house rules or an expansion change, against the official game.

    --rules, --cards, --nobles and --set make one variant. Each FILE of rules or cards is another.
    A --preset alone is set beside the base game; with changes, they are set beside the preset.
    """
    variants, base = shared.compared(flags)
    if not variants:
        raise InvalidValueError("give something to compare: --set, --rules, --cards or a file")
    own = shared.bots(flags) | {"metrics": _metrics(flags, [base, *variants.values()])}
    shared.answer(splendor.compare, flags, variants=variants, rules=base, **own)


@option.command(
    "sweep target_points=12,15,18 --plot length.png --metric rounds",
    "sweep gold=0,3,5 token_limit=8,10 --games 20000",
)
@click.argument("fields", nargs=-1, metavar="RULE=VALUE,VALUE...")
@option.player_counts(2)
@option.bots(_SEVERAL)
@option.size("For each combination and count.  [default: enough for ± 1 percentage point]")
@_measure
@shared.study
@_metric
def sweep(fields: Sequence[str], **flags: Any) -> None:
    """What one or two rules change, over a range of values."""
    from splendor.cli._rule_flags import _value, house_rules
    from splendor.decks.components import refuse_repeats

    pairs = [text.partition("=")[::2] for text in fields]
    if not pairs or not all(values.strip() for _, values in pairs):
        raise InvalidValueError("give each rule with its values, as in: splendor sweep gold=0,3,5")
    refuse_repeats("the rule", [name for name, _ in pairs])
    axes = {
        name.replace("-", "_"): [_value(one.strip()) for one in values.split(",")]
        for name, values in pairs
    }
    own = shared.bots(flags) | {"metrics": _metrics(flags, [house_rules(flags)])}
    shared.answer(splendor.sweep, flags, fields=axes, **own)


@option.command(
    "check --add-cards expansion.xlsx --mended mended.xlsx",
    "check --cards my-cards.csv --players 2 4 --plot check.png",
    "check --preset duel --only 12 40",
)
@option.player_counts(2)
@option.bot
@shared.only
@option.size("For each batch of measurements.  [default: 8000]")
@click.option(
    "--tolerance",
    type=float,
    metavar="X",
    help="How many times as quickly or slowly as official cards one may be taken.  [default: 1.5]",
)
@shared.margin(
    "How far a card's worth in win rate may lie beyond the official cards'.  [default: 0.05]"
)
@click.option(
    "--mended",
    metavar="FILE",
    help="Write the mended deck as .csv or .xlsx, or the rules as .toml; for the first count.",
)
@shared.study
def check(only: Sequence[str], mended: str | None, **flags: Any) -> None:
    """Which of your cards are too strong or too weak, and what they should cost."""
    from splendor.cli._output import show_study
    from splendor.rules.deck_files import check_deck_path

    if mended is not None:
        path = checks.file_path("--mended", mended)
        check_deck_path(path)
        sources = [flags["rules"], *flags["cards"], *flags["add_cards"], *flags["replace_cards"]]
        if any(
            file and Path(file).resolve() == path.resolve() for file in (*sources, *flags["nobles"])
        ):
            raise InvalidValueError(f"--mended would replace your own {mended}; give another name")
    own = shared.chosen_ids(only) | {"bot": shared.bot(flags["bot"])}
    study = shared.played(splendor.check_cards, flags, **own)
    try:
        show_study(study, flags)
    finally:
        for written in study.save_deck(mended) if mended and study.found else ():
            click.echo(f"Wrote {written}", err=True)


@option.command(
    "cards --plot cards.png",
    "cards --cards my-cards.xlsx --format csv > effects.csv",
    "cards --only 67 71 --bot search --games 2000",
)
@option.player_counts(2)
@option.bots(_SEVERAL)
@shared.only
@option.size("For each card.  [default: 20000]")
@shared.study
def cards(only: Sequence[str], **flags: Any) -> None:
    """What each card is worth to the seat that may have it."""
    shared.answer(splendor.card_effects, flags, **shared.bots(flags) | shared.chosen_ids(only))


@option.command("handicap --players 2", "handicap --players 3 --games 20000")
@option.player_counts(2, 3, 4)
@option.bot
@option.size("To confirm the best; the search plays up to 45 times as many.  [default: 30000]")
@shared.margin("How near to an equal share is fair.  [default: 0.01]")
@shared.study
def handicap(**flags: Any) -> None:
    """Which head starts make the seats fair."""
    shared.answer(splendor.fair_handicap, flags, bot=shared.bot(flags["bot"]))


@option.command("openings --plot openings.png", "openings --players 4 --games 50000")
@option.player_counts(2)
@option.bot
@option.size("For each count.  [default: 100000]")
@shared.study
def openings(**flags: Any) -> None:
    """Which opening cards and nobles favour the first seat."""
    shared.answer(splendor.opening_effects, flags, bot=shared.bot(flags["bot"]))


@option.command(
    "report --out report.html",
    "report --cards my-cards.xlsx --set target_points=18 --out ours.html",
    "report --preset cities+orient --out expansion.html",
    "report --games 200000 --skill search expert --out thorough.html",
)
@click.option("--out", default="report.html", metavar="FILE", help="[default: report.html]")
@option.player_counts(2, 3, 4)
@option.bot
@click.option("--skill", multiple=True, metavar="BOT...", help="More bots for the seats' ladder.")
@click.option(
    "--games",
    type=option.NUMBER,
    help="For each count.  [default: 20000; quick bots 100000; slow bots 500]",
)
@click.option("--title", metavar="TEXT", help="Of the page.")
@click.option("--work", metavar="FOLDER", help="Keep the work here, even once the page is written.")
@option.rules
@option.seed
@option.runner
def report(out: str, skill: tuple[str, ...], **flags: Any) -> None:
    """One page to send round: the main findings, and the cards to mend.

    If it is stopped, the same command goes on from where it was.
    """
    from splendor.cli import _bot_flags, _inputs, _output

    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InvalidValueError(f"the report is a web page, so --out must end in .html, not {out}")
    own = {name: flags[name] for name in ("players", "games", "title", "work")}
    own |= {
        "bot": shared.bot(flags["bot"]),
        "skill": list(map(_bot_flags.bot_named, skill)),
    }
    with _inputs.playing(flags) as options:
        page = splendor.report(out, **own | options)
    _output.say(str(page))
    click.echo(f"Wrote {out}", err=True)


@option.command("show seats.json", "show seats.json --plot seats.png --format csv")
@click.argument("file", metavar="FILE")
@option.output
@_metric
def show(file: str, metric: str | None, **flags: Any) -> None:
    """Print or draw a study that --save kept."""
    from splendor.cli import _output

    _output.check_plot(flags)
    _output.show_study(splendor.Study.load(file), flags, metric)


COMMANDS = (
    *(report, check, compare, sweep, advantage, handicap, openings, cards),
    *_play_studies.COMMANDS,
    show,
)
