"""What is each card worth?"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import pandas as pd

from splendor._util import checks
from splendor.batch._jobs import Setup
from splendor.bots._seating import BotLike
from splendor.game._defaults import USUAL_BOT
from splendor.rules._rules import Rules, rules_or_official, theme_of
from splendor.studies import _commands, _wording
from splendor.studies._card_usage import usage_columns
from splendor.studies._chart import Chart
from splendor.studies._items import Item, ban_of, chosen_items, items_of, places
from splendor.studies._lab import Lab, Size, study_size
from splendor.studies._one_seat import Trial, restricting, unchanged
from splendor.studies._several_bots import BotList, disagreements
from splendor.studies.study import Study

__all__ = ["card_effects"]

_PRINTED = ("bot", "card", "name", "players", "tier", "bonus", "points", "effect", "low", "high")

_TILES = {"noble_tiles": ("nobles", "noble")}  # the table and its first column, if not the usual
_GROUPS = {"bonus": "colours"}

Rows = list[dict[str, Any]]


def _measure(
    lab: Lab, base: Setup, items: Sequence[Item], size: Size, tables: int
) -> dict[str, Rows]:
    """Rows for the cards, for each kind of tile, and for each way to group the cards."""
    groups = {
        (field, value): members
        for field, values in lab.measures.card_groups.items()
        for value in values
        if (
            members := [
                at
                for at, item in enumerate(items)
                if item.is_card and getattr(item.piece, field, None) == value
            ]
        )
    }
    bans = [(unchanged, restricting(ban_of(base.rules, [item.key]))) for item in items]
    trial = Trial(base, bans, list(groups.values()))
    tally, found = trial.play(lab, size), defaultdict[str, Rows](list)
    usage = usage_columns(lab, base, items, tally.deals)
    for number, item in enumerate(items):
        name, column = (
            ("cards", "card") if item.is_card else _TILES.get(item.field, (item.field, "id"))
        )
        effect = trial.row(tally, number, len(items) * tables)
        found[name].append(
            {column: item.piece.id} | effect | item.features(base.rules) | usage[number]
        )
    for number, ((field, value), members) in enumerate(groups.items()):
        effect = trial.group_row(tally, number, len(groups) * tables)
        word = theme_of(base.rules).word(value) if isinstance(value, str) else value
        found[_GROUPS.get(field, f"{field}s")].append({field: word, "cards": len(members)} | effect)
    return found


def _verdict(rows: pd.DataFrame, cards: Mapping[int, Item], bot: str, rules: Rules) -> str:
    ranked = [row for _, row in rows.sort_values("effect", ascending=False).iterrows()]
    if endless := _wording.endless_among(rows, f"{ranked[0]['players']} {bot} players"):
        return endless

    def described(row: Any) -> str:
        card = cards[row["card"]]
        return f"{card.title} ({card.facts(rules)}), at {_wording.with_interval(row, 'effect')}"

    directions = [_wording.direction(row) for row in ranked]
    best, worst = ranked[0], ranked[-1]
    if len(ranked) == 1:
        finding = f"a seat's loss is measured for {described(best)}"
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
        _wording.unfinished_among(rows.assign(card="card " + rows["card"].astype(str)), "card"),
    ]
    return " ".join(filter(None, sentences))


def card_effects(
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | Sequence[BotLike] = USUAL_BOT,
    games: int | None = None,
    precision: float | None = None,
    cards: Iterable[int] | None = None,
    nobles: Iterable[int] | None = None,
    tiles: Mapping[str, Iterable[int]] | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
    out: checks.PathLike | None = None,
    executor: Executor | None = None,
) -> Study:
    """Each card's `effect`: the win rate that a seat loses when it alone may neither buy the card
    nor reserve it face up, averaged over the seats, from `games` (20,000) for each card.

    `details` has "nobles" and each other kind of tile, measured likewise, and the mean effects by
    "colours" and "tiers". `cards`, `nobles` and `tiles` choose ids; with `cards` alone, no tiles
    are measured. With a list as `bot`, the verdict says where the bots disagree.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, 20_000)
    base = rules_or_official(rules)
    panel, picked = BotList.of(bot, base), chosen_items(base, cards, nobles, tiles)
    has_all_tiles = cards is None and nobles is None and tiles is None
    items = [
        item
        for item in items_of(base)
        if item in picked or (cards is None if item.is_card else has_all_tiles)
    ]
    deck = {item.piece.id: item for item in items if item.is_card}
    rows = defaultdict[str, Rows](list, {name: [] for name in ("nobles", "colours", "tiers")})
    verdict = []
    with Lab("card_effects", panel.bots, rules, seed, workers, progress, out, executor) as lab:
        setups = [
            (name, column, lab.self_play(one, count))
            for name, one, column in panel.each()
            for count in counts
        ]
        in_play = places(setups[0][2].compiled)
        items = [item for item in items if item.key in in_play]
        for name, column, setup in setups:
            found = _measure(lab, setup, items, size, len(setups))
            for kind, own in found.items():
                rows[kind] += [column | row for row in own]
            verdict.append(_verdict(pd.DataFrame(found["cards"]), deck, name, base))
    tables = {kind: _wording.tidy(own) for kind, own in rows.items()}
    for table in tables.values():
        if "name" in table:
            table["name"] = table["name"].fillna("")
    table = tables.pop("cards")
    words = ["cards", *_commands.ids_flags([] if has_all_tiles else items)]
    return lab.report(
        "Card effects",
        table,
        [
            *verdict,
            *disagreements(
                table,
                ["card"],
                "effect",
                lambda row: f"the worth of {deck[row['card']].title}",
                lambda row: _wording.with_interval(row, "effect"),
            ),
            _wording.correction(len(items) * len(setups)),
            "The extremes of many estimates are overrated: confirm them on a new seed."
            * (len(deck) > 1),
            *_commands.recheck(lab, words, counts, games, precision),
        ],
        Chart("cards", "effect", "card", _PRINTED, "Win rate lost without it"),
        details=tables,
    )
