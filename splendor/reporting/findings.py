"""The report's first screen: a few findings, each a sentence, a small chart and what to do."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from splendor.plots.chart import BETTER_WINS, LUCK_SHARE
from splendor.reporting import small_charts as charts
from splendor.reporting.measurements import Measurements
from splendor.reporting.settings import Settings
from splendor.rules import files as rule_files
from splendor.studies import wording
from splendor.studies.advantage import extremes, is_apart
from splendor.studies.check import KNOCK_ON
from splendor.studies.compare import change, listed
from splendor.studies.comparison import SEAT_METRICS, metrics_for
from splendor.studies.skill import change_in_skill
from splendor.studies.strategies import FREE, dominance
from splendor.studies.study import Study
from splendor.util.words import ORDINALS, counted, listing

MOST_FINDINGS = 5
_MANY_UNFINISHED = 0.01
_FAIR = 0.01  # how near to an equal share
_ROUGH = 0.03  # an edge that may be as large as this has not been ruled out
_ROUGH_SHARE = 0.1  # an interval that reaches further says little about skill or a plan
_MORE_GAMES = "Make the report with more games to settle it."

Rows = Sequence[dict[str, Any]]


class Finding(NamedTuple):
    question: str
    sentence: str
    basis: str  # who played
    action: str
    chart: Axes
    command: str = ""
    needs_work: bool = False


def _records(table: pd.DataFrame) -> Rows:
    rows: Rows = table.to_dict("records")
    return rows


def _command(plan: Settings, *words: object) -> str:
    return rule_files.command(plan.rules, *words)


def _counts(rows: Rows) -> str:
    return f"{listing(dict.fromkeys(row['players'] for row in rows), 'and')} players"


def _furthest(rows: Rows, centre: float) -> float:
    """How far from it these rows' intervals reach."""
    return float(max(abs(row[end] - centre) for row in rows for end in wording.ADJUSTED))


def _is_rough(rows: Rows, column: str) -> bool:
    return any(_furthest([row], row[column]) > _ROUGH_SHARE for row in rows)


def _endings(found: Measurements) -> Finding | None:
    statistics = found.results_by_rules[0].statistics
    worst = max(statistics, key=lambda one: one.unfinished)
    games = worst.tally.deals
    if worst.unfinished < _MANY_UNFINISHED * games:
        return None
    share = "No game finished: all" if worst.unfinished == games else f"{worst.unfinished:,} of"
    return Finding(
        "Do games end?",
        f"{share} {counted(games, 'game')} with {worst.players} players ended without reaching "
        "the target.",
        f"Played by {found.plan.bot}.",
        "Mend this first: see that tokens can pay for the cards, and that the target is in reach.",
        charts.bars(
            {f"{one.players} players": one.unfinished / games for one in statistics},
            "Unfinished games",
        ),
        needs_work=True,
    )


def judged(check: Study) -> pd.DataFrame:
    """Its cards and its tiles in one table."""
    rows = [*check.table.to_dict("records"), *check.details["tiles"].to_dict("records")]
    both = pd.DataFrame(rows)  # pandas 2 warns if `concat` meets an empty column
    return both.drop_duplicates(["kind", "card"]).reset_index(drop=True)


def knock_on_warnings(check: Study | None) -> list[str]:
    lines = check.verdict.split("\n") if check else []
    return [line for line in lines if line.startswith(KNOCK_ON)]


def _cards(found: Measurements) -> Finding:
    check, plan = found.studies["check"], found.plan
    table = judged(check)
    counts, mended = table["verdict"].value_counts(), int((table["suggestion"] != "").sum())
    what = listing(
        (
            counted(int(n), kind)
            for kind, n in (
                ("card", table["tier"].notna().sum()),
                ("tile", table["tier"].isna().sum()),
            )
            if n
        ),
        "and",
    )
    parts = [
        f"{counts[verdict]} {'is' if counts[verdict] == 1 else 'are'} {verdict}"
        for verdict in ("too strong", "too weak", "fine", "unclear")
        if verdict in counts
    ]
    off, command = int(table["verdict"].str.startswith("too").sum()), ""
    if off:
        action = f"Make the {counted(mended, 'change')} under Cards to mend." * bool(mended)
        action += f" Rethink the {off - mended} that no price mends." * (off > mended)
        action += " Then check the deck again." * bool(knock_on_warnings(check))
    elif "unclear" in set(table.dropna(subset=["demand", "least_demand"])["verdict"]):
        action, command = (
            "Settle the unclear ones with more games:",
            _command(plan, "check", "--games", 50_000),
        )
    elif "unclear" in counts:
        action = "The unclear ones never came into play, so try them with people."
    else:
        action = "Nothing."
    return Finding(
        "Are the cards priced right?",
        f"Of the {what} checked against the official ones, {listing(parts, 'and')}.",
        f"Played by {plan.bot}, with {plan.players[0]} players.",
        action.strip(),
        charts.demand(table),
        command,
        bool(off),
    )


def _seats(found: Measurements) -> Finding:
    groups = found.results_by_rules[0].seats.table.groupby("players", sort=False)
    tables = [extremes(_records(rows)) for _, rows in groups]
    clear = [pair for pair in tables if is_apart(*pair)]
    clear.sort(key=lambda pair: pair[1]["win_rate"] - pair[0]["win_rate"])
    unclear = [row for pair in tables if not is_apart(*pair) for row in pair]
    parts = [
        f"With {best['players']} players the {ORDINALS[best['seat']]} seat is best "
        f"({best['win_rate']:.1%}) and the {ORDINALS[worst['seat']]} is worst "
        f"({worst['win_rate']:.1%})."
        for best, worst in clear
    ]
    doubt = max((_furthest([row], 1 / row["players"]) for row in unclear), default=0)
    if unclear:
        parts.append(
            f"With {_counts(unclear)} no edge is shown, though one of up to {100 * doubt:.1f} "
            "percentage points is possible."
        )
    otherwise = "Nothing." if doubt <= _ROUGH else _MORE_GAMES
    large = [row["players"] for pair in clear for row in pair if abs(row["advantage"]) > _FAIR][:1]
    action = "take turns to start, or find head starts that level the seats:"
    if found.studies["check"].table["verdict"].str.startswith("too").any():
        action = f"mend the cards first. If the edge stays, {action}"
    return Finding(
        "Does going first matter?",
        " ".join(parts),
        f"Played by {found.plan.bot}.",
        wording.capital(action) if large else otherwise,
        charts.edges(dict(zip(("best", "worst"), zip(*tables, strict=True), strict=True))),
        _command(found.plan, "handicap", "--players", *large) * bool(large),
        bool(large),
    )


def _length(found: Measurements) -> Finding:
    plan, statistics = found.plan, found.results_by_rules[0].statistics
    means = (f"{one.rounds.value:.1f} rounds with {one.players} players" for one in statistics)
    targets = ",".join(str(max(1, plan.rules.target_points + step)) for step in (-3, 3))
    return Finding(
        "How long is a game?",
        f"A finished game lasts, on average, {listing(means, 'and')}.",
        f"Played by {plan.bot}.",
        "For another length, try other targets:",
        charts.lengths({f"{one.players} players": one.lengths for one in statistics}),
        _command(plan, "sweep", f"target_points={targets}"),
    )


def _changes(found: Measurements) -> Finding:
    plan, study, first = found.plan, found.studies["changes"], found.plan.players[0]
    own, other = (results.name for results in found.results_by_rules)
    subject = "the variant" if plan.is_house else own
    words = {
        name: metric[:2] for name, metric in metrics_for(plan.rules, max(plan.players)).items()
    }
    order = {name: at for at, name in enumerate(["rounds", SEAT_METRICS[0]])}
    rows = _records(listed(study.table))
    clear = sorted(
        filter(wording.direction, rows),
        key=lambda row: (order.get(row["metric"], 2), row["players"]),
    )
    lead: dict[str, Any] = clear[0] if clear else {"metric": "rounds", "players": first}
    others = dict.fromkeys(
        words[row["metric"]][0] for row in clear if row["metric"] != lead["metric"]
    )
    action = (
        "If you did not mean that, undo your changes one at a time to find the cause."
        if plan.is_house
        else "Nothing, unless you wanted the base game's feel."
    )
    if clear:
        sentence = f"With {lead['players']} players {subject} {change(lead, words)}"
        sentence += f", and changes {counted(len(others), 'other measure')}" * bool(others)
    elif not any(row["tested"] for row in rows):
        sentence = "The change was not tested: every game ended exactly as it would have without it"
        action = "Try it with people, or with a bot of your own that uses it."
    else:
        doubt = _furthest([row for row in rows if row["metric"] in SEAT_METRICS], 0)
        sentence = (
            f"No clear difference from the {other.lower()} was found, though a seat's win rate "
            f"could have changed by up to {100 * doubt:.1f} percentage points"
        )
        action = "Nothing." if doubt <= _ROUGH else _MORE_GAMES
    return Finding(
        f"What changes from the {other.lower()}?",
        f"{sentence}.",
        f"Played by {plan.bot}.",
        action,
        charts.differences(
            [row for row in rows if row["metric"] == lead["metric"]], *words[lead["metric"]]
        ),
    )


def _luck(found: Measurements) -> Finding:
    plan, table = found.plan, found.studies["luck"].table
    groups = table.groupby("variant", sort=False, observed=True)
    by_rules = [_records(rows) for _, rows in groups][::-1]
    own = by_rules[0]
    match = next(
        row for row in own if row["metric"] == BETTER_WINS and row["weaker"] == str(plan.erring_bot)
    )
    luck = next(row for row in own if row["metric"] == LUCK_SHARE)
    sentence = (
        f"A good player wins {match['value']:.0%} against those who make one move in ten at "
        f"random; between equals, the cards decide at least {luck['low_adjusted']:.0%} of the "
        "result."
    )
    sign, basis = 0, f"Played by {plan.bot}, with {plan.players[0]} players."
    if len(by_rules) > 1:
        sign, finding = change_in_skill(own)
        basis += (
            f" Beside the {found.results_by_rules[1].name.lower()}, it {finding.partition('.')[0]}."
        )
    otherwise = _MORE_GAMES if _is_rough([match], "value") else "Nothing."
    names = (results.name for results in found.results_by_rules)
    return Finding(
        "Skill or luck?",
        sentence,
        basis,
        f"Decide whether you want a game of more {'skill' if sign > 0 else 'luck'}."
        if sign
        else otherwise,
        charts.luck({name: rows[-3:-1] for name, rows in zip(names, by_rules, strict=True)}),
    )


def _plans(found: Measurements) -> Finding:
    plan, rows = found.plan, _records(found.studies["strategies"].table)
    official = found.studies.get("official strategies", found.studies["strategies"])
    leader, usual = dominance(rows)[0], dominance(_records(official.table))[0]
    alone = {row["plan"]: row["win_rate"] for row in rows if row["opponent"] == FREE}
    sentence, action = (
        f"None of the {len(alone)} plans is shown to beat all the others.",
        _MORE_GAMES if _is_rough(rows, "win_rate") else "Nothing.",
    )
    if leader is not None:
        joint = "but wins only" if alone[leader] < 1 / plan.players[0] else "and wins"
        sentence = (
            f'"{wording.capital(leader)}" beats the {len(alone) - 1} other plans, {joint} '
            f"{alone[leader]:.0%} against players who keep to no plan."
        )
        action = (
            "Nothing, for the official game is the same."
            if plan.is_house
            else "Nothing, unless you want more variety."
        )
    is_new = plan.is_house and leader not in (None, usual)
    return Finding(
        "Does one plan beat all?",
        sentence,
        f"Played by {plan.bot} held to each plan, with {plan.players[0]} players.",
        "The official game did not show this. Weaken that plan, and try again:"
        if is_new
        else action,
        charts.bars(alone, "Wins against free play", 1 / plan.players[0]),
        _command(plan, "strategies") * is_new,
        is_new,
    )


def findings(found: Measurements) -> list[Finding]:
    """Those that call for work come first."""
    endings = list(filter(None, [_endings(found)]))
    if found.results_by_rules[0].is_endless:
        return endings
    overview = _changes if "changes" in found.studies else _length
    learned = [_luck] * ("luck" in found.studies) + [_plans] * ("strategies" in found.studies)
    others = [finding(found) for finding in (_cards, overview, _seats, *learned)]
    return sorted([*endings, *others], key=lambda one: not one.needs_work)[:MOST_FINDINGS]
