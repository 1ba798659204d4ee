"""The findings in plain words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from splendor._words import listing
from splendor.components import label
from splendor.reporting._recipe import changed_items
from splendor.reporting._survey import Edition, Survey
from splendor.studies import _wording
from splendor.studies.study import Study

_MOST_NAMED = 5


class Verdict(NamedTuple):
    question: str
    lines: Sequence[str]


def _by_count(study: Study) -> list[str]:
    """A study's verdict has a line for each number of players, then notes on its method."""
    return study.verdict.split("\n")[: study.table["players"].nunique()]


def _skill(edition: Edition) -> list[str]:
    firsts, lines = edition.skill.table.query("seat == 0"), []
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


def _length(edition: Edition) -> list[str]:
    means = [f"{one.rounds.value:.1f} rounds with {one.players} players" for one in edition.anatomy]
    unfinished = sum(one.unfinished for one in edition.anatomy)
    games = sum(one.tally.deals for one in edition.anatomy)
    note = _wording.unfinished_note(unfinished, games)
    return [f"On average, {listing(means, 'and')}. {note}".strip()]


def _winners(edition: Edition) -> list[str]:
    return [
        f"With {one.players} players the winner owns {one.winners('cards').value:.1f} cards, "
        f"{one.winners('tier_3').value:.1f} of them from tier 3, and has a noble in "
        f"{one.winners('has_noble').value:.0%} of games."
        for one in edition.anatomy
    ]


def _changed_card(card: Any, own: pd.DataFrame, official: pd.DataFrame) -> str:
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
    for _, printed in official[official["card"] == card.id].iterrows():
        change = int(row["low"] > printed["high"]) - int(row["high"] < printed["low"])
        line += (
            f" That is {('not clearly different from', 'more than', 'less than')[change]} its "
            f"{_wording.with_interval(printed, 'effect')} in the official game."
        )
    return line


def _cards(survey: Survey) -> list[str]:
    own, official = survey.editions[0].cards, survey.editions[-1].cards
    changed = changed_items(survey.plan.rules, "cards")
    named = changed if len(changed) <= _MOST_NAMED else []
    lines = [_changed_card(card, own.table, official.table) for card in named]
    return [*lines, *own.verdict.split("\n")]


def verdicts(survey: Survey) -> list[Verdict]:
    edition = survey.editions[0]
    found = [
        Verdict("Does going first matter?", _by_count(edition.seats)),
        Verdict("Does skill change that?", _skill(edition)),
        Verdict("How long is a game?", _length(edition)),
        Verdict("How do winners win?", _winners(edition)),
        Verdict("Which cards matter?", _cards(survey)),
    ]
    if survey.changes is not None:
        found.insert(0, Verdict("What do the house rules change?", _by_count(survey.changes)))
    return found
