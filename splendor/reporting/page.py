"""Putting the report's page together."""

from collections.abc import Sequence

from splendor._version import __version__
from splendor.bots.learned import StrongBot
from splendor.display import pages
from splendor.display.palette import OFFICIAL, OWN
from splendor.reporting import panels
from splendor.reporting import reproduction as reproducing
from splendor.reporting.card_panels import Cards
from splendor.reporting.charts import data_address
from splendor.reporting.faces import face
from splendor.reporting.findings import Finding, knock_on_warnings
from splendor.reporting.measurements import Measurements
from splendor.rules import deck_files
from splendor.rules.fields import schemas_of
from splendor.rules.files import RULE_FILE
from splendor.studies.items import changed_items
from splendor.studies.plans import PLANS

_ON_FIRST_SCREEN = 5


def _downloads(cards: Cards | None) -> dict[str, str]:
    """The mended cards and tiles, by file name."""
    tables = deck_files.deck_tables(cards.mended) if cards and cards.changes else {}
    return {
        f"mended-{what}.csv": data_address("text/csv", deck_files.as_csv(table))
        for what, table in tables.items()
    }


def page_of(
    found: Measurements,
    headlines: Sequence[Finding],
    reproduction: reproducing.Reproduction,
    title: str | None,
) -> str:
    plan, studies = found.plan, found.studies
    cards = Cards(studies["check"]) if "check" in studies else None
    own, other = plan.rules, [*plan.rule_sets.values()][-1]
    return pages.render(
        "reporting/report.html",
        plan=plan,
        title=title or f"Balance report for {plan.game}" + ", with house rules" * plan.is_house,
        version=__version__,
        colours={"own": OWN, "official": OFFICIAL},
        names=found.names,
        findings=headlines[:_ON_FIRST_SCREEN],
        more_findings=headlines[_ON_FIRST_SCREEN:],
        reason=plan.bot._reason.splitlines(),
        is_stand_in=bool(plan.bot._reason) and not isinstance(plan.bot, StrongBot),
        is_endless=found.results_by_rules[0].is_endless,
        differences=reproducing.differences(own) if plan.is_house else [],
        has_same_deals=own.preset == other.preset
        and all(getattr(own, field) == getattr(other, field) for field in schemas_of(own)),
        cards=cards,
        warnings=knock_on_warnings(studies.get("check")),
        downloads=_downloads(cards),
        sheet=[face(own, item) for item, _ in changed_items(cards.mended if cards else own)],
        changes=panels.changes(studies["changes"]) if "changes" in studies else [],
        seats=panels.seats(found),
        skill=panels.skill(found),
        lengths=panels.lengths(found),
        winners=panels.winners(found),
        plans=panels.plans(studies["strategies"]) if "strategies" in studies else None,
        luck=panels.luck(found) if "luck" in studies else None,
        plan_words=PLANS,
        reproduction=reproduction,
        rule_file=RULE_FILE,
        rule_address=data_address("application/toml", reproduction.rule_file.encode()),
    )
