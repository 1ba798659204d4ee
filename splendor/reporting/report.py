"""A balance report, as one page."""

import functools
import html
import textwrap
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from markupsafe import Markup

from splendor._display import pages, story
from splendor._display.summary import WIDTH
from splendor._util import checks, files
from splendor._util.words import printable
from splendor._version import __version__
from splendor.bots._seating import BotLike, to_bots
from splendor.reporting import _panels, _reproduction
from splendor.reporting._measurements import Measurements, Plan, RulesResults, measure, usual_games
from splendor.reporting._panels import Panel
from splendor.reporting._verdicts import Verdict, verdicts
from splendor.rules._rules import Rules, rules_or_official
from splendor.studies.study import Study

__all__ = ["Report", "report"]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Report:
    """A page as `html`, with its `verdict` as text and the `command` that makes it again.

    `studies` has "seats", "skill" and "cards"; with house rules, also "changes" and those three
    for the official game, as in "official seats".
    """

    html: str
    verdict: str
    command: str
    studies: dict[str, Study]

    def save(self, path: checks.PathLike) -> None:
        files.write_text(checks.file_path("path", path), self.html)

    def __str__(self) -> str:
        return "\n".join(textwrap.fill(line, WIDTH) for line in self.verdict.split("\n"))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        """In a frame, so that its styles leave the notebook alone."""
        page = html.escape(self.html)
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


def _side_by_side(
    found: Measurements, panel: Callable[[RulesResults], Panel], scales: str = ""
) -> list[Panel]:
    panels = [panel(results) for results in found.results_by_rules]
    _panels.share_scales([one.picture for one in panels if one.picture], scales)
    return panels if len(panels) > 1 else [panels[0]._replace(caption="")]


def _page(
    found: Measurements, answers: Sequence[Verdict], reproduction: _reproduction.Reproduction
) -> str:
    plan, beside = found.plan, functools.partial(_side_by_side, found)
    tiers = [beside(functools.partial(_panels.tier, number=n), "x") for n in (1, 2, 3)]
    return pages.render(
        "report.html",
        plan=plan,
        version=__version__,
        verdicts=answers,
        differences=_reproduction.differences(plan.rules) if found.changes else [],
        changes=_panels.changes(found.changes) if found.changes else [],
        seats=beside(_panels.seats, "y"),
        skill=beside(_panels.skill, "y"),
        length=beside(_panels.length, "xy"),
        winners=beside(_panels.winners),
        extremes=beside(_panels.extreme_cards),
        tiers=[panel for panels in tiers for panel in panels],
        nobles=beside(_panels.nobles),
        card_games=int(found.results_by_rules[0].cards.table["games"].iloc[0]),
        race=_panels.race(found.example),
        board=Markup(found.example._repr_svg_()),
        moves=story.grid(found.example),
        reproduction=reproduction,
        rule_file=_reproduction.RULE_FILE,
        rule_address=_panels.data_address("application/toml", reproduction.rule_file.encode()),
        address_of=_panels.picture_address,
    )


def _studies(found: Measurements) -> dict[str, Study]:
    studies = {
        prefix + name: getattr(results, name)
        for prefix, results in zip(("", "official "), found.results_by_rules, strict=False)
        for name in ("seats", "skill", "cards")
    }
    return studies | ({"changes": found.changes} if found.changes else {})


def report(
    out: checks.PathLike | None = None,
    *,
    players: int | Iterable[int] = (2, 3, 4),
    bot: BotLike = "heuristic",
    skill: BotLike | Sequence[BotLike] = (),
    games: int | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    executor: Executor | None = None,
) -> Report:
    """Study seats, skill, length, winners, cards and nobles, and write the page to `out`.

    `bot` plays `games` for each number of players: 100,000, or 500 if it searches or is written in
    Python. The skill section has `random`, `greedy`, `bot` and any in `skill`; there a slow bot
    beside a quick `bot` plays one game in 200. House `rules` are set beside the official game.
    """
    path = None if out is None else checks.file_path("out", out)
    if path is not None:
        files.require_writable(path)
    player, *others = to_bots([bot, *checks.one_or_several("skill", skill)])
    count = usual_games(player) if games is None else games
    plan = Plan(
        sorted(checks.player_counts(players)),
        player,
        others,
        checks.whole_number("games", count, 1, checks.MAX_GAMES),
        rules_or_official(rules),
        checks.seed_or_fresh(seed),
    )
    found = measure(plan, {"workers": workers, "progress": progress, "executor": executor})
    answers, reproduction = (
        verdicts(found),
        _reproduction.reproduction(plan, path.name if path else "report.html"),
    )
    paragraphs = ("\n".join(map(printable, [one.question, *one.lines])) for one in answers)
    page = Report(
        html=_page(found, answers, reproduction),
        verdict="\n\n".join(paragraphs),
        command=reproduction.command,
        studies=_studies(found),
    )
    if path is not None:
        page.save(path)
    return page
