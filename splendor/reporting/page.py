"""Putting the report's page together."""

import functools
from collections.abc import Callable, Sequence

from splendor._version import __version__
from splendor.display import pages
from splendor.play import story
from splendor.reporting import card_panels, panels
from splendor.reporting import reproduction as reproducing
from splendor.reporting.findings import Finding, judged, knock_on_warnings
from splendor.reporting.measurements import Measurements, RulesResults
from splendor.reporting.panels import Panel
from splendor.rules import deck_files
from splendor.rules.fields import schemas_of
from splendor.rules.files import RULE_FILE
from splendor.studies.plans import PLANS
from splendor.studies.study import Study


def _side_by_side(
    found: Measurements, panel: Callable[[RulesResults], Panel], scales: str = ""
) -> list[Panel]:
    row = [panel(results) for results in found.results_by_rules]
    panels.share_scales([one.picture for one in row if one.picture], scales)
    return row if len(row) > 1 else [row[0]._replace(caption="")]


def _downloads(check: Study | None) -> dict[str, str]:
    """The mended cards and tiles, by file name."""
    if check is None or (rules := next(iter(check.found.values()), check.rules)) == check.rules:
        return {}
    return {
        f"mended-{what}.csv": panels.data_address("text/csv", deck_files.as_csv(table))
        for what, table in deck_files.deck_tables(rules).items()
    }


def page_of(
    found: Measurements,
    headlines: Sequence[Finding],
    reproduction: reproducing.Reproduction,
    title: str | None,
) -> str:
    plan, studies = found.plan, found.studies
    beside, check = functools.partial(_side_by_side, found), studies.get("check")
    own, other = plan.rules, [*plan.rule_sets.values()][-1]
    is_endless = found.results_by_rules[0].is_endless
    return pages.render(
        "reporting/report.html",
        plan=plan,
        title=title or f"Balance report for {plan.game}" + ", with house rules" * plan.is_house,
        version=__version__,
        findings=headlines,
        reason=plan.bot._reason.splitlines(),
        is_endless=is_endless,
        differences=reproducing.differences(own) if plan.is_house else [],
        other_name=found.results_by_rules[-1].name.lower(),
        has_same_deals=own.preset == other.preset
        and all(getattr(own, field) == getattr(other, field) for field in schemas_of(own)),
        to_mend=card_panels.to_mend(judged(check)) if check else [],
        every_card=card_panels.every_card(judged(check)) if check else None,
        warnings=knock_on_warnings(check),
        downloads=_downloads(check),
        changes=panels.changes(studies["changes"]) if "changes" in studies else [],
        seats=beside(panels.seats, "y"),
        skill=panels.skill(found),
        length=beside(panels.length, "xy"),
        winners=beside(panels.winners),
        plans=[
            panels.drawn(studies[name], f"{title} ({plan.bot}, {plan.players[0]} players)")
            for name, title in (("strategies", "Plans"), ("luck", "Skill and luck"))
            if name in studies
        ],
        plan_words=PLANS,
        race=panels.race(found.example),
        board=found.example._repr_svg_(),
        moves=story.grid(found.example),
        reproduction=reproduction,
        rule_file=RULE_FILE,
        rule_address=panels.data_address("application/toml", reproduction.rule_file.encode()),
        address_of=panels.picture_address,
    )
