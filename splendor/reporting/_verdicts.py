"""The findings in plain words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from splendor import _checks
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
        steps = ", ".join(
            f"{row.bot} {_wording.points(row.advantage)}" for row in rows.itertuples()
        )
        lines.append(
            f"With {players} players the 1st seat {finding} as play goes from "
            f"{weakest['bot']} to {strongest['bot']}. Its edge in points: {steps}."
        )
    return lines


def _length(edition: Edition) -> list[str]:
    means = [f"{one.rounds.value:.1f} rounds with {one.players} players" for one in edition.anatomy]
    unfinished = sum(one.unfinished for one in edition.anatomy)
    games = sum(one.tally.deals for one in edition.anatomy)
    note = _wording.unfinished_note(unfinished, games, 1.1)
    return [f"On average, {_checks.listing(means, 'and')}. {note}".strip()]


def _winners(edition: Edition) -> list[str]:
    return [
        f"With {one.players} players the winner owns {one.winners('cards').value:.1f} cards, "
        f"{one.winners('tier_3').value:.1f} of them from tier 3, and has a noble in "
        f"{one.winners('has_noble').value:.0%} of games."
        for one in edition.anatomy
    ]


def _changed_card(card: Any, own: pd.DataFrame, official: pd.DataFrame) -> str:
    row = own[own["card"] == card.id].iloc[0]
    others = official if len(own) == 1 else own[own["card"] != card.id]
    if row["low_adjusted"] > others["high_adjusted"].max():
        rank = "clearly more than any other card"
    else:
        rank = f"which ranks it {1 + (own['effect'] > row['effect']).sum()} of {len(own)}"
    before = official[official["card"] == card.id]
    line = f"Your card {label(card)} is worth {_wording.with_interval(row, 'effect')}, {rank}."
    for _, printed in before.iterrows():
        line += f" In the official game it is worth {_wording.with_interval(printed, 'effect')}."
    return line


def _cards(survey: Survey) -> list[str]:
    own, official = survey.editions[0].cards, survey.editions[-1].cards
    changed = changed_items(survey.plan.rules, "cards")
    named = changed if len(changed) <= _MOST_NAMED else []
    return [*(_changed_card(card, own.table, official.table) for card in named), *_by_count(own)]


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
