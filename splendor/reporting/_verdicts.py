"""The findings in plain words."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from splendor._util.words import listing
from splendor.decks._components import Card, label
from splendor.reporting._measurements import Measurements, RulesResults
from splendor.reporting._reproduction import changed_cards
from splendor.studies import _wording
from splendor.studies.study import Study

_MOST_NAMED = 5


class Verdict(NamedTuple):
    question: str
    lines: Sequence[str]


def _by_count(study: Study) -> list[str]:
    """A study's verdict has a line for each number of players, then notes on its method."""
    return study.verdict.split("\n")[: study.table["players"].nunique()]


def _skill(results: RulesResults) -> list[str]:
    firsts, lines = results.skill.table.query("seat == 0"), []
    for players, rows in firsts.groupby("players", sort=False):
        weakest, strongest = rows.iloc[0], rows.iloc[-1]
        if strongest["low_adjusted"] > weakest["high_adjusted"]:
            finding = "does better"
        elif strongest["high_adjusted"] < weakest["low_adjusted"]:
            finding = "does worse"
        else:
            finding = "shows no clear change"
        steps = _wording.edges(row for _, row in rows.iterrows())
        worst = rows.loc[(rows["unfinished"] / rows["games"]).idxmax()]
        gap = abs(strongest["win_rate"] - weakest["win_rate"])
        note = _wording.unfinished_note(worst["unfinished"], worst["games"], gap)
        lines.append(
            f"With {players} players the 1st seat {finding} as play goes from "
            f"{weakest['bot']} to {strongest['bot']}. Its edge in points: {steps}."
            + f" For {worst['bot']}: {note}"
            * note.startswith("Warning")
        )
    return lines


def _length(results: RulesResults) -> list[str]:
    means = [
        f"{one.rounds.value:.1f} rounds with {one.players} players" for one in results.statistics
    ]
    unfinished = sum(one.unfinished for one in results.statistics)
    games = sum(one.tally.deals for one in results.statistics)
    note = _wording.unfinished_note(unfinished, games)
    return [f"On average, {listing(means, 'and')}. {note}".strip()]


def _winners(results: RulesResults) -> list[str]:
    return [
        f"With {one.players} players the winner owns {one.winners('cards').value:.1f} cards, "
        f"{one.winners('tier_3').value:.1f} of them from tier 3, and has a noble in "
        f"{one.winners('has_noble').value:.0%} of games."
        for one in results.statistics
    ]


def _changed_card(
    card: Card, original: Card | None, own: pd.DataFrame, official: pd.DataFrame
) -> str:
    """Two estimates are told apart only if their intervals do not overlap."""
    row, others = own[own["card"] == card.id].iloc[0], own[own["card"] != card.id]
    best = 1 + (others["low"] > row["high"]).sum()
    worst = len(own) - (others["high"] < row["low"]).sum()
    rank = (
        "clearly more than any other"
        if worst == 1
        else f"a rank from {best} to {worst} of {len(own)}"
    )
    line = f"Your card {label(card)} is worth {_wording.with_interval(row, 'effect')}: {rank}."
    if original is None:
        return line
    printed = official[official["card"] == original.id].iloc[0]
    change = int(row["low"] > printed["high"]) - int(row["high"] < printed["low"])
    return (
        f"{line} That is {('not clearly different from', 'more than', 'less than')[change]} its "
        f"{_wording.with_interval(printed, 'effect')} in the official game"
        f"{'' if original.id == card.id else f', where it is card {original.id}'}."
    )


def _cards(measurements: Measurements) -> list[str]:
    own, official = measurements.results_by_rules[0].cards, measurements.results_by_rules[-1].cards
    changed = changed_cards(measurements.plan.rules)
    named = changed if len(changed) <= _MOST_NAMED else []
    lines = [_changed_card(card, was, own.table, official.table) for card, was in named]
    return [*lines, *own.verdict.split("\n")]


def verdicts(measurements: Measurements) -> list[Verdict]:
    results = measurements.results_by_rules[0]
    found = [
        Verdict("Does going first matter?", _by_count(results.seats)),
        Verdict("Does skill change that?", _skill(results)),
        Verdict("How long is a game?", _length(results)),
        Verdict("How do winners win?", _winners(results)),
        Verdict("Which cards matter?", _cards(measurements)),
    ]
    if measurements.changes is not None:
        found.insert(0, Verdict("What do the house rules change?", _by_count(measurements.changes)))
    return found
