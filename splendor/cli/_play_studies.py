"""The commands that ask about ways to play, and about bots."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

import splendor
from splendor.cli import _options as option
from splendor.cli import _study_flags as shared
from splendor.cli._options import Flags, Function
from splendor.errors import InvalidValueError

if TYPE_CHECKING:
    from splendor.bots._base import Bot
    from splendor.rules._seats import Restriction


def bots_in(texts: Sequence[str]) -> list["Bot"]:
    """Bots parted by commas. A comma before `name=` belongs to a bot's own options."""
    from splendor.cli._bot_flags import bot_named

    return [bot_named(one.strip()) for text in texts for one in re.split(r",(?!\s*\w+\s*=)", text)]


def _restrictions(flags: Flags) -> dict[str, "Restriction"]:
    from splendor.cli._rule_flags import house_rules

    found = {}
    for text in flags["restrict"]:
        words = [one if "=" in one else f"{one}=true" for one in shared.settings_in(text)]
        settings = [one for one in flags["set"] if not one.lower().startswith("restrictions")]
        rules = house_rules(
            {**flags, "set": [*settings, *(f"restrictions.0.{one}" for one in words)]}
        )
        found[text] = rules.restrictions[0]
    return found


def _restrict(meaning: str) -> Callable[[Function], Function]:
    return click.option(
        "--restrict",
        multiple=True,
        metavar="LIMITS",
        help=f"{meaning}, such as 'no_reserve tiers=3'. Repeatable.",
    )


@option.command("skill", "skill --set target_points=21", "skill --ladder greedy,heuristic,strong")
@shared.variants
@option.player_counts(2)
@option.bot
@click.option("--ladder", multiple=True, metavar="BOT,...", help="From the weakest to the best.")
@option.size("For each match.  [default: 4000; with a slow bot 800]")
@shared.study
def skill(ladder: Sequence[str], **flags: Any) -> None:
    """How much of the result is skill, and how much the cards.

    House rules, a preset and each FILE are set beside the official game, as in `compare`.
    """
    variants, base = shared.compared(flags)
    own: dict[str, Any] = {"ladder": bots_in(ladder)} if ladder else {}
    own |= {"variants": variants or None, "rules": base, "bot": shared.bot(flags["bot"])}
    shared.answer(splendor.skill_and_luck, flags, **own)


@option.command("strategies --plot plans.png", "strategies engine rush --restrict tiers=3")
@click.argument("plans", nargs=-1, metavar="[PLAN]...")
@_restrict("A plan of your own")
@option.player_counts(2)
@option.bot
@option.size("For each match.  [default: 4000]")
@shared.study
def strategies(plans: Sequence[str], **flags: Any) -> None:
    """Which plan beats which: engine, rush, nobles, few-colours and hoarding."""
    from splendor.studies._plans import PLANS

    named = {plan: plan for plan in plans or PLANS} | _restrictions(flags)
    shared.answer(splendor.strategies, flags, plans=named, bot=shared.bot(flags["bot"]))


@option.command("restricted --bot heuristic strong", "restricted --restrict no_reserve")
@_restrict("What to try in the place of the usual ones")
@option.player_counts(2)
@option.bots("Who plays; with several, it says where they disagree")
@option.size("For each restriction.  [default: 40000]")
@shared.study
def restricted(**flags: Any) -> None:
    """What each kind of move is worth to the seat that may make it."""
    own = shared.bots(flags) | {"restrictions": _restrictions(flags) or None}
    shared.answer(splendor.restricted_play, flags, **own)


@option.command("advice --players 2", "advice --field heuristic")
@option.player_counts(2, 3, 4)
@click.option("--field", metavar="BOT", help="Who the others are.  [default: strong]")
@option.size("For each side of each piece of advice.  [default: 20000]")
@shared.study
def advice(field: str | None, **flags: Any) -> None:
    """Whether the usual advice holds."""
    shared.answer(splendor.usual_advice, flags, field=shared.bot(field))


@option.command("profile --bot heuristic strong", "profile --preset duel")
@option.player_counts(2)
@option.bots("Who plays, each in turn")
@option.size("For each count and bot.  [default: 20000]")
@shared.study
@click.option("--metric", metavar="NAME", help="The one to plot.  [default: rounds]")
def profile(**flags: Any) -> None:
    """How a bot plays: its actions, its cards and the length of its games."""
    shared.answer(splendor.play_profile, flags, **shared.bots(flags))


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
@shared.study
def tournament(entrants: tuple[str, ...], field: str | None, **flags: Any) -> None:
    """Which bot is stronger, over every seating."""
    bots = list(map(shared.bot, (*entrants, *flags["bot"])))
    if not bots:
        raise InvalidValueError("name the bots, as in: splendor tournament greedy heuristic")
    shared.answer(splendor.tournament, flags, bots=bots, field=shared.bot(field))


@option.command("sequential my_bot.py:choose greedy", "sequential strong heuristic --gain 0.05")
@click.argument("candidate", metavar="CANDIDATE")
@click.argument("baseline", metavar="BASELINE")
@option.player_counts(2)
@click.option("--gain", default=0.02, metavar="X", help="In win rate, to detect.  [default: 0.02]")
@click.option("--error", default=0.05, metavar="X", help="The risk each way.  [default: 0.05]")
@click.option("--max-games", type=option.NUMBER, default="1e6", help="[default: 1000000]")
@shared.study
def sequential(candidate: str, baseline: str, **flags: Any) -> None:
    """Whether one bot is stronger than another, stopping as soon as the games can tell."""
    own = {name: flags[name] for name in ("gain", "error", "max_games")}
    own |= {"candidate": shared.bot(candidate), "baseline": shared.bot(baseline)}
    shared.answer(splendor.sequential_test, flags, **own)


COMMANDS = (skill, strategies, restricted, advice, profile, tournament, sequential)
