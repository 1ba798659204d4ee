"""The report's findings: each a few plain sentences, a small chart and what to do."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import pandas as pd

from splendor.games.spec import SHARE
from splendor.plots.chart import LUCK_SHARE
from splendor.reporting.card_panels import Cards, price_in_words
from splendor.reporting.charts import Bars, bars
from splendor.reporting.measurements import Measurements
from splendor.reporting.settings import Settings
from splendor.rules import files as rule_files
from splendor.rules.fields import fields_for
from splendor.studies import deck_faults, wording
from splendor.studies.advantage import extremes, is_apart
from splendor.studies.card_ranges import FINE, TOO_STRONG, TOO_WEAK, UNCLEAR
from splendor.studies.check import KNOCK_ON
from splendor.studies.compare import listed
from splendor.studies.comparison import SEAT_METRICS, metrics_for
from splendor.studies.design_space import PRICES
from splendor.studies.skill import change_in_skill
from splendor.studies.strategies import FREE, OFFICIAL, dominance, upsets
from splendor.studies.study import Study
from splendor.util.words import ORDINALS, counted, listing

_MANY_UNFINISHED = 0.01
_FAIR = 0.01  # how near to an equal share
_ROUGH = 0.03  # an edge that may be as large as this has not been ruled out
_ROUGH_SHARE = 0.1  # an interval that reaches further says little about skill or a plan
_MORE_GAMES = "Make the report with more games to settle it."

Rows = Sequence[dict[str, Any]]


class Rank(IntEnum):
    """The worst comes first. Those before LENGTH call for work."""

    ENDLESS, PLAN, CARDS, NEGLECT, COLOUR, SEATS, LENGTH, NEWS, QUIET = range(9)


class Finding(NamedTuple):
    question: str
    sentence: str
    action: str
    chart: Bars
    rank: Rank = Rank.QUIET
    command: str = ""

    @property
    def needs_work(self) -> bool:
        return self.rank < Rank.LENGTH


def _records(table: pd.DataFrame) -> Rows:
    rows: Rows = table.to_dict("records")
    return rows


def _command(plan: Settings, *words: object) -> str:
    return rule_files.command(plan.rules, *words)


def _counts(rows: Rows) -> str:
    return f"{listing(dict.fromkeys(row['players'] for row in rows), 'and')} players"


def _other(found: Measurements) -> str:
    return f"the {found.names[-1].lower()}"


def _furthest(rows: Rows, centre: float) -> float:
    """How far from it these rows' intervals reach."""
    return float(max(abs(row[end] - centre) for row in rows for end in wording.ADJUSTED))


def _is_rough(rows: Rows, column: str) -> bool:
    return any(_furthest([row], row[column]) > _ROUGH_SHARE for row in rows)


def _endings(found: Measurements) -> Finding | None:
    tables = found.by_players
    worst, *others = max(tables.values(), key=lambda own: own[0].unfinished)
    games = worst.tally.deals
    if worst.unfinished < _MANY_UNFINISHED * games:
        return None
    share = "No game finished: all" if worst.unfinished == games else f"{worst.unfinished:,} of"
    usual = "".join(f", against {one.unfinished:,} in {_other(found)}" for one in others)
    return Finding(
        "Do games end?",
        f"{share} {counted(games, 'game')} with {worst.players} players ended without reaching "
        f"the target{usual}.",
        "Mend this first: see that tokens can pay for the cards, and that the target is in reach.",
        bars(
            "Games that did not end",
            {label: [one.unfinished / games for one in own] for label, own in tables.items()},
        ),
        Rank.ENDLESS,
    )


def knock_on_warnings(check: Study | None) -> list[str]:
    lines = check.verdict.split("\n") if check else []
    return [line for line in lines if line.startswith(KNOCK_ON)]


def _cards(found: Measurements, cards: Cards) -> Finding:
    plan, off = found.plan, cards.off
    counts = Counter(map(cards.verdict, cards.rows))
    counts = Counter({one: counts[one] for one in (TOO_STRONG, TOO_WEAK, FINE, UNCLEAR)})
    kinds = Counter("card" if item.is_card else "tile" for item in cards.rows)
    parts = [f"{n} {'is' if n == 1 else 'are'} {verdict}" for verdict, n in counts.items() if n]
    sentence = (
        f"Of the {listing((counted(n, kind) for kind, n in kinds.items()), 'and')} checked with "
        f"{listing(plan.players, 'and')} players, {listing(parts, 'and')}."
    )
    rows = [row for own in cards.rows.values() for row in own.values()]
    unclear, command = [row for row in rows if row["verdict"] == UNCLEAR], ""
    if off:
        price = price_in_words(cards.faults(off[0])[0]) or cards.verdict(off[0])
        sentence = f"{wording.capital(off[0].title)} is {price}. {sentence}"
    if off or cards.changes:
        left, changes = len(set(off) - set(cards.changes)), counted(len(cards.changes), "change")
        action = f"Make the {changes} under Cards to mend." * bool(cards.changes)
        action += f" Rethink the {left} that no price mends." * bool(left)
    elif any(pd.notna(row["demand"] + row["least_demand"]) for row in unclear):
        action = "Settle the unclear ones with more games."
        command = _command(plan, "check", "--players", *plan.players, "--games", 50_000)
    elif unclear:
        action = "The unclear ones never came into play, so try them with people."
    else:
        action = "Nothing."
    return Finding(
        "Are the cards priced right?",
        sentence,
        action.strip(),
        bars("Beside the official ones", {one: [n] for one, n in counts.items() if n}, "{}"),
        Rank.CARDS if off else Rank.NEWS,
        command,
    )


def _neglect(cards: Cards) -> Finding | None:
    if not (rows := cards.neglected):
        return None
    worst = deck_faults.neglect_in_words(cards.rules, rows)[0]
    kinds: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        item = cards.item(row)
        kinds.setdefault(f"tier {item.tier}" if item.is_card else item.noun, []).append(row)
    count = len(set(map(cards.item, rows)))
    shares = ["bought", "official_bought"]
    return Finding(
        "Is anything left on the table?",
        worst + f" In all, {count} are left like this." * (len(kinds) > 1),
        "Bring them within reach, or leave them out. They are all drawn below.",
        bars(
            "Games in which those ones are taken",
            {kind: pd.DataFrame(own)[shares].mean() for kind, own in kinds.items()},
        ),
        Rank.NEGLECT,
    )


def _colours(found: Measurements, cards: Cards) -> Finding | None:
    rows = list(_records(found.studies["check"].details["colours"]))
    if not (lines := deck_faults.colours_in_words(rows)):
        return None
    measure = "asked" if any(row["asked_too_high"] for row in rows) else "price"
    stays = deck_faults.colours_in_words(deck_faults.colours(cards.mended))
    return Finding(
        "Is one colour too dear?",
        " ".join(lines),
        "Unless you meant it, even out the prices between the colours."
        if stays
        else "Make the changes under Cards to mend, which also even out the colours.",
        bars(
            "Gems that the deck asks for" if measure == "asked" else "Gems that a card costs",
            {row["colour"]: (row[measure], row[f"official_{measure}"]) for row in rows},
            "{:.0f}" if measure == "asked" else "{:.1f}",
        ),
        Rank.COLOUR,
    )


def _gap(pair: tuple[Any, Any]) -> float:
    return float(pair[0]["win_rate"] - pair[1]["win_rate"])


def _seats(found: Measurements, cards: Cards) -> Finding:
    by_rules = [
        {count: extremes(_records(rows)) for count, rows in results.seats.table.groupby("players")}
        for results in found.results_by_rules
    ]
    tables, usual = by_rules[0], by_rules[-1]
    clear = sorted((pair for pair in tables.values() if is_apart(*pair)), key=_gap, reverse=True)
    unclear = [row for pair in tables.values() if not is_apart(*pair) for row in pair]
    parts = []
    for best, worst in clear[:1]:
        parts.append(
            f"With {best['players']} players the {ORDINALS[best['seat']]} seat is best "
            f"({best['win_rate']:.1%}) and the {ORDINALS[worst['seat']]} is worst "
            f"({worst['win_rate']:.1%})."
        )
        top, bottom = (f"{row['win_rate']:.1%}" for row in usual[best["players"]])
        parts += [f"In {_other(found)} the best and worst win {top} and {bottom}."] * (
            usual is not tables
        )
    if clear[1:]:
        parts.append(f"The gap is smaller with {_counts([best for best, _ in clear[1:]])}.")
    doubt = max((_furthest([row], 1 / row["players"]) for row in unclear), default=0)
    if unclear:
        parts.append(
            f"With {_counts(unclear)} no edge is shown, though a seat could be up to "
            f"{100 * doubt:.1f} wins in 100 games from its share."
        )
    large = [row["players"] for pair in clear for row in pair if abs(row["advantage"]) > _FAIR][:1]
    action = "take turns to start, or search for head starts that level the seats."
    action = f"mend the cards first. If the edge stays, {action}" if cards.off else action
    return Finding(
        "Does going first matter?",
        " ".join(parts),
        wording.capital(action) if large else "Nothing." if doubt <= _ROUGH else _MORE_GAMES,
        bars(
            "The best seat's lead over the worst, in 100 games",
            {f"{n} players": [100 * _gap(own[n]) for own in by_rules] for n in tables},
            "{:.1f}",
        ),
        Rank.SEATS if large else Rank.QUIET,
        _command(found.plan, "handicap", "--players", *large) * bool(large),
    )


def _length(found: Measurements) -> Finding:
    plan, tables = found.plan, found.by_players
    minutes = {
        label: [plan.minutes(one.rounds.value, one.players) for one in own]
        for label, own in tables.items()
    }
    means = (
        f"{own[0].rounds.value:.1f} rounds with {label} (about {minutes[label][0]:.0f} minutes)"
        for label, own in tables.items()
    )
    first = next(iter(tables.values()))[0]
    rule = "target_points" if "target_points" in fields_for(plan.rules) else PRICES
    goal = (
        f"rounds={max(1, round(first.rounds.value) - 3)}..{max(2, round(first.rounds.value) - 2)}"
    )
    return Finding(
        "How long is a game?",
        f"A game lasts {listing(means, 'and')}. The minutes assume "
        f"{plan.turn_seconds:g} seconds a turn.",
        "If you want another length, search for rules that give it.",
        bars("Minutes", minutes, "{:.0f}"),
        Rank.LENGTH,
        _command(plan, "tune", rule, "--want", goal, "--players", first.players),
    )


def _style(unit: str) -> str:
    return "{:.1%}" if unit == SHARE else "{:.2f}"


def _changes(found: Measurements) -> Finding:
    plan, rows = found.plan, _records(listed(found.studies["changes"].table))
    subject = "the variant" if plan.is_house else found.names[0]
    metrics = metrics_for(plan.rules, max(plan.players))
    order = {name: at for at, name in enumerate(["rounds", SEAT_METRICS[0]])}
    clear = sorted(
        filter(wording.direction, rows),
        key=lambda row: (order.get(row["metric"], 2), -abs(row["difference"])),
    )
    lead = clear[0]["metric"] if clear else "rounds"
    what, unit = metrics[lead][:2]
    others = [row for row in clear if row["metric"] != lead]
    others.sort(
        key=lambda row: abs(row["difference"]) / max(row["base"], row["value"]), reverse=True
    )

    def change(row: dict[str, Any]) -> str:
        what, unit = metrics[row["metric"]][:2]
        was, now = (_style(unit).format(row[side]) for side in ("base", "value"))
        verb = "raises" if row["difference"] > 0 else "lowers"
        return f"{verb} {what} from {was} to {now}" + unit * (unit != SHARE)

    action = (
        "If you did not mean that, undo your changes one at a time to find the cause."
        if plan.is_house
        else "Nothing, unless you wanted the base game's feel."
    )
    if clear:
        sentence = f"With {clear[0]['players']} players {subject} {change(clear[0])}"
        for row in others[:1]:
            is_same = row["players"] == clear[0]["players"]
            sentence += ". It also " if is_same else f". With {row['players']} players it "
            sentence += change(row)
        more = len({row["metric"] for row in others}) - 1
        sentence += f", and changes {counted(more, 'other measure')}" * (more > 0)
    elif not any(row["tested"] for row in rows):
        sentence = "The change was not tested: every game ended exactly as it would have without it"
        action = "Try it with people."
    else:
        doubt = _furthest([row for row in rows if row["metric"] in SEAT_METRICS], 0)
        sentence = (
            f"No clear difference from {_other(found)} was found, though a seat could have gained "
            f"or lost up to {100 * doubt:.1f} wins in 100 games"
        )
        action = "Nothing." if doubt <= _ROUGH else _MORE_GAMES
    own = (row for row in rows if row["metric"] == lead)
    return Finding(
        f"What changes from {_other(found)}?",
        f"{sentence}.",
        action,
        bars(
            wording.capital(what),
            {f"{row['players']} players": (row["value"], row["base"]) for row in own},
            _style(unit),
        ),
        Rank.NEWS if clear else Rank.QUIET,
    )


def _luck(found: Measurements) -> Finding:
    plan, table = found.plan, found.studies["luck"].table
    groups = table.groupby("variant", sort=False, observed=True)
    by_rules = [_records(rows) for _, rows in groups][::-1]
    every = [row for rows in by_rules for row in rows]
    matches = [row for row in every if row["weaker"] == str(plan.erring_bot)]
    lucks = [row for row in every if row["metric"] == LUCK_SHARE]
    sentence = (
        f"With {plan.players[0]} players, a good one wins {matches[0]['value']:.0%} against those "
        "who make one move in ten at random. Between equals, the cards decide at least "
        f"{lucks[0]['low_adjusted']:.0%} of the result."
    )
    sign, finding = change_in_skill(by_rules[0]) if by_rules[1:] else (0, "")
    sentence += f" Beside {_other(found)}, it {finding.partition('.')[0]}." * bool(finding)
    otherwise = _MORE_GAMES if _is_rough(matches[:1], "value") else "Nothing."
    shares = {"a good player wins": matches, "the cards decide": lucks}
    return Finding(
        "Skill or luck?",
        sentence,
        f"Decide whether you want a game of more {'skill' if sign > 0 else 'luck'}."
        if sign
        else otherwise,
        bars("", {label: [row["value"] for row in rows] for label, rows in shares.items()}),
        Rank.NEWS if sign else Rank.QUIET,
    )


def _plans(found: Measurements) -> Finding:
    plan, rows = found.plan, _records(found.studies["strategies"].table)
    official = _records(found.studies.get("official strategies", found.studies["strategies"]).table)
    leader, usual = dominance(rows)[0], dominance(official)[0]
    others = {row["plan"]: row["win_rate"] for row in official if row["opponent"] == FREE}
    alone = {
        row["plan"]: [row["win_rate"], row.get(OFFICIAL, others[row["plan"]])][: len(found.names)]
        for row in rows
        if row["opponent"] == FREE
    }
    sentence, action = (
        f"None of the {len(alone)} plans is shown to beat all the others.",
        _MORE_GAMES if _is_rough(rows, "win_rate") else "Nothing.",
    )
    if leader is not None:
        joint = "but wins only" if alone[leader][0] < 1 / plan.players[0] else "and wins"
        sentence = (
            f'"{wording.capital(leader)}" beats the {len(alone) - 1} other plans, {joint} '
            f"{alone[leader][0]:.0%} against players who keep to no plan."
        )
        action = (
            "Nothing, for the official game is the same."
            if plan.is_house
            else "Nothing, unless you want more variety."
        )
    is_new, lines = plan.is_house and leader not in (None, usual), upsets(rows)
    own = (row for row in rows if (row["plan"], row["opponent"]) == (leader, FREE))
    if any(row["high_adjusted"] < 1 / plan.players[0] for row in own):
        is_new, action = False, "Nothing, since it is no shortcut."
    elif is_new:
        action = "The official game did not show this. Weaken that plan, and try again."
    if lines:
        sentence = " ".join([*lines, *[sentence] * is_new])
        action = "Unless you meant that, undo the change that caused it, or make up for it."
    return Finding(
        "Is every way to play still open?" if lines else "Does one plan beat all?",
        sentence,
        action,
        bars(
            f"Wins against free play, with {plan.players[0]} players",
            alone,
            even=1 / plan.players[0],
        ),
        Rank.PLAN if is_new or lines else Rank.QUIET,
        _command(plan, "strategies", "--players", plan.players[0]) * bool(is_new or lines),
    )


def findings(found: Measurements) -> list[Finding]:
    """The worst first."""
    made = [_endings(found)]
    if not found.results_by_rules[0].is_endless:
        cards = Cards(found.studies["check"])
        made += [_cards(found, cards), _neglect(cards), _colours(found, cards), _length(found)]
        made += [_seats(found, cards)]
        further = {"changes": _changes, "luck": _luck, "strategies": _plans}
        made += [finding(found) for name, finding in further.items() if name in found.studies]
    return sorted(filter(None, made), key=lambda one: one.rank)
