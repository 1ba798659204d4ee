"""What is each card worth?"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import Any

import pandas as pd

from splendor._util import checks
from splendor._util.words import counted
from splendor.batch._jobs import Setup
from splendor.bots._base import Bot
from splendor.bots._seating import BotLike, to_bot
from splendor.decks._components import MAX_ID, Card, Noble, label
from splendor.decks._items import as_row
from splendor.decks._rows import Item
from splendor.errors import InvalidValueError
from splendor.rules._rules import Rules, rules_or_official
from splendor.rules._seats import Restriction
from splendor.studies import _wording
from splendor.studies._card_usage import usage_columns
from splendor.studies._chart import Chart
from splendor.studies._lab import Lab, Size, study_size
from splendor.studies._one_seat import Trial, restricting, unchanged
from splendor.studies.study import Study

__all__ = ["card_effects"]

_PRINTED = ("card", "name", "players", "tier", "bonus", "points", "effect", "low", "high")

Rows = list[dict[str, Any]]


def _chosen(what: str, items: Sequence[Item], ids: object) -> list[Item]:
    if ids is None:
        return list(items)
    listed = checks.one_or_several(what, ids)
    wanted = {checks.whole_number(f"an id in {what}", one, 0, MAX_ID) for one in listed}
    if unknown := wanted - {item.id for item in items}:
        raise InvalidValueError(f"{what} has the id {min(unknown)}, which is not in these rules")
    return [item for item in items if item.id in wanted]


def _measure(
    lab: Lab, base: Setup, cards: list[Card], nobles: list[Noble], size: Size, player_counts: int
) -> dict[str, Rows]:
    groups = {
        (field, value): members
        for field, values in lab.spec.measures.card_groups.items()
        for value in values
        if (members := [at for at, card in enumerate(cards) if getattr(card, field) == value])
    }
    bans = [Restriction(cards=card.id) for card in cards]
    bans += [Restriction(nobles=noble.id) for noble in nobles]
    trial = Trial(base, [(unchanged, restricting(ban)) for ban in bans], list(groups.values()))
    tally = trial.play(lab, size)
    card_usage, noble_usage = usage_columns(lab, base, tally.deals)
    tables: dict[str, Rows] = {
        name: [] for name in ("card", "noble", *lab.spec.measures.card_groups)
    }
    items: list[Card | Noble] = [*cards, *nobles]
    for number, item in enumerate(items):
        kind, usage = ("card", card_usage) if isinstance(item, Card) else ("noble", noble_usage)
        features = as_row(item)
        effect = trial.row(tally, number, len(bans) * player_counts)
        tables[kind].append({kind: features.pop("id")} | effect | features | usage[item.id])
    for number, ((field, value), members) in enumerate(groups.items()):
        effect = trial.group_row(tally, number, len(groups) * player_counts)
        tables[field].append({field: value, "cards": len(members)} | effect)
    return tables


def _verdict(rows: pd.DataFrame, cards: Sequence[Card], bot: Bot) -> str:
    by_id = {card.id: card for card in cards}
    ranked = [row for _, row in rows.sort_values("effect", ascending=False).iterrows()]

    def described(row: Any) -> str:
        card = by_id[row["card"]]
        return (
            f"card {label(card)} (tier {card.tier} {card.bonus}, "
            f"{counted(card.points, 'point')}, for {card.cost}), "
            f"at {_wording.with_interval(row, 'effect')}"
        )

    directions = [_wording.direction(row) for row in ranked]
    best, worst = ranked[0], ranked[-1]
    if len(ranked) == 1:
        finding = f"a seat would miss {described(best)}"
    elif best["low_adjusted"] > worst["high_adjusted"]:
        finding = (
            f"a seat loses most without {described(best)}, and least without {described(worst)}"
        )
    else:
        finding = (
            f"these games do not tell the cards apart; the highest estimate is {described(best)}"
        )
    others = [row["high_adjusted"] for row in ranked[1:]]
    stands_out = len(others) > 1 and bool(best["low_adjusted"] > max(others))
    sentences = [
        f"With {best['players']} {bot} players {finding}.",
        f"Card {best['card']} is clearly worth more than any other." * stands_out,
        f"Cards that clearly help the seat that may have them: {directions.count(1)} "
        f"of {len(ranked)}." * (len(ranked) > 1),
        f"Cards that clearly harm it, being overrated by the bot: {directions.count(-1)}."
        * (-1 in directions),
        _wording.unfinished_among(rows),
    ]
    return " ".join(filter(None, sentences))


def card_effects(
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike = "heuristic",
    games: int | None = None,
    precision: float | None = None,
    cards: Iterable[int] | None = None,
    nobles: Iterable[int] | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Each card's `effect`: the win rate that a seat loses when it alone may neither buy the card
    nor reserve it face up, averaged over the seats, from `games` (20,000) for each card.

    `details` has "nobles", measured likewise, and the mean effects by "colours" and "tiers".
    `cards` and `nobles` choose ids; with `cards` alone, no nobles are measured.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, 20_000)
    player, base = to_bot(bot), rules_or_official(rules)
    deck = _chosen(
        "cards", base.cards, None if cards is None else checks.at_least_one("cards", cards)
    )
    tiles = _chosen(
        "nobles", base.noble_tiles, () if nobles is None and cards is not None else nobles
    )
    with Lab("card_effects", [player], rules, seed, workers, progress, out, executor) as lab:
        setups = [lab.self_play(player, count) for count in counts]
        parts = [_measure(lab, setup, deck, tiles, size, len(counts)) for setup in setups]
    tables = {kind: _wording.tidy(row for part in parts for row in part[kind]) for kind in parts[0]}
    for table in tables.values():
        if "name" in table:
            table["name"] = table["name"].fillna("")
    groups = tables["card"].groupby("players", sort=False)
    return lab.report(
        "Card effects",
        tables["card"],
        [
            *(_verdict(group, deck, player) for _, group in groups),
            _wording.correction((len(deck) + len(tiles)) * len(counts)),
            "The extremes of many estimates are overrated: confirm them on a new seed."
            * (len(deck) > 1),
        ],
        Chart("cards", "effect", "card", _PRINTED, "Win rate lost without it"),
        details={"nobles": tables["noble"], "colours": tables["bonus"], "tiers": tables["tier"]},
    )
