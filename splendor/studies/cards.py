"""What is each card worth?"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import pandas as pd

from splendor._pickles import public
from splendor.batch.jobs import Contest
from splendor.bots.seating import BotLike
from splendor.errors import InvalidValueError
from splendor.play.moves import adapter_for
from splendor.plots.chart import Chart
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules, rules_or_official
from splendor.studies import wording
from splendor.studies.card_usage import usage_columns
from splendor.studies.items import Item, Key, ban_of, chosen_items, items_of, places
from splendor.studies.lab import Lab, Size, study_size
from splendor.studies.one_seat import Trial, restricting, unchanged
from splendor.studies.several_bots import BotList, disagreements
from splendor.studies.study import Study
from splendor.util import checks

_PRINTED = ("bot", "card", "name", "players", "tier", "bonus", "points", "effect", "low", "high")
_PRINTED_OF_TILES = ("bot", "title", "players", "effect", "low", "high")
_TILES = {"noble_tiles": ("nobles", "noble")}  # the table and its first column, if not the usual
_GROUPS = {"bonus": "colours"}

Rows = list[dict[str, Any]]


def _measure(
    lab: Lab, base: Contest, items: Sequence[Item], size: Size, tables: int
) -> tuple[dict[str, Rows], dict[Key, dict[str, Any]]]:
    """Rows for the cards, each kind of tile and each way to group the cards; and each item's."""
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
    usage, by_item = usage_columns(lab, base, items, tally.deals), {}
    for number, item in enumerate(items):
        name, column = (
            ("cards", "card") if item.is_card else _TILES.get(item.field, (item.field, "id"))
        )
        effect = trial.row(tally, number, len(items) * tables)
        row = {column: item.piece.id} | effect | item.features(base.rules) | usage[number]
        found[name].append(row)
        by_item[item.key] = row
    for number, ((field, value), members) in enumerate(groups.items()):
        effect = trial.group_row(tally, number, len(groups) * tables)
        word = theme_of(base.rules).word(value) if isinstance(value, str) else value
        found[_GROUPS.get(field, f"{field}s")].append({field: word, "cards": len(members)} | effect)
    return found, by_item


def _verdict(rows: Rows, items: Sequence[Item], bot: str, rules: Rules, noun: str) -> str:
    ranked, table = sorted(rows, key=lambda row: -row["effect"]), pd.DataFrame(rows)
    if endless := wording.endless_among(table, f"{ranked[0]['players']} {bot} players"):
        return endless
    facts = {item.title: item.facts(rules) for item in items}

    def described(row: Any) -> str:
        return f"{row['title']} ({facts[row['title']]}), at {wording.with_interval(row, 'effect')}"

    directions = [wording.direction(row) for row in ranked]
    best, worst = ranked[0], ranked[-1]
    if len(ranked) == 1:
        finding = f"a seat's loss is measured for {described(best)}"
    elif best["low_adjusted"] > worst["high_adjusted"]:
        finding = (
            f"a seat loses most without {described(best)}, and least without {described(worst)}"
        )
    else:
        finding = (
            f"these games do not tell the {noun}s apart; the highest estimate is {described(best)}"
        )
    others = [row["high_adjusted"] for row in ranked[1:]]
    stands_out = len(others) > 1 and bool(best["low_adjusted"] > max(others))
    sentences = [
        f"With {best['players']} {bot} players {finding}.",
        f"{wording.capital(best['title'])} is clearly worth more than any other." * stands_out,
        f"{noun.title()}s that clearly help the seat that may have them: {directions.count(1)} "
        f"of {len(ranked)}." * (len(ranked) > 1),
        f"{noun.title()}s that clearly harm it, being overrated by the bot: {directions.count(-1)}."
        * (-1 in directions),
        wording.unfinished_among(table, "title"),
    ]
    return " ".join(filter(None, sentences))


@public
def card_effects(
    *,
    players: int | Iterable[int] = 2,
    bot: BotLike | Sequence[BotLike] | None = None,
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
    "colours" and "tiers". `cards`, `nobles` and `tiles` choose ids, and then only those are
    measured; with no card among them, the table holds the tiles. With a list as `bot`, the
    verdict says where the bots disagree.

    `seen`, `reserved`, `bought`, `round_bought` and `win_rate_when_bought` only describe ordinary
    games. A whole deck takes several minutes; `check_cards` is far quicker.
    """
    counts, size = checks.player_counts(players), study_size(games, precision, 20_000)
    base = rules_or_official(rules)
    picked = chosen_items(base, cards, nobles, tiles)
    is_chosen = any(ids is not None for ids in (cards, nobles, tiles))
    in_play = places(adapter_for(base, counts[0]))
    items = [
        one for one in items_of(base) if one.key in in_play and (one in picked or not is_chosen)
    ]
    if not items:
        raise InvalidValueError("no card or tile that is played under these rules is chosen")
    subjects = [item for item in items if item.is_card] or items
    panel, noun = BotList.of(bot, [base], counts, out), "card" if subjects[0].is_card else "tile"
    rows = defaultdict[str, Rows](list, {name: [] for name in ("nobles", "colours", "tiers")})
    verdict, main = [], []
    with Lab("card_effects", panel.bots, rules, seed, workers, progress, out, executor) as lab:
        contests = [
            (name, column, lab.self_play(one, count))
            for name, one, column in panel.each()
            for count in counts
        ]
        for name, column, contest in contests:
            found, by_item = _measure(lab, contest, items, size, len(contests))
            for kind, own in found.items():
                rows[kind] += [column | row for row in own]
            own = [column | by_item[item.key] | {"title": item.title} for item in subjects]
            verdict.append(_verdict(own, subjects, name, base, noun))
            main += own
    titled = wording.tidy(main)
    tables = {kind: wording.tidy(own) for kind, own in rows.items() if kind != "cards"}
    tables["cards"] = titled.drop(columns="title") if noun == "card" else titled
    for table in tables.values():
        if "name" in table:
            table["name"] = table["name"].fillna("")
    chart = Chart("cards", "effect", "card", _PRINTED, "Win rate lost without it")
    if noun == "tile":
        chart = chart._replace(kind="intervals", label="title", columns=_PRINTED_OF_TILES)
    return lab.report(
        "Card effects",
        tables.pop("cards"),
        [
            *verdict,
            *disagreements(
                titled,
                ["title"],
                "effect",
                lambda row: f"the worth of {row['title']}",
                lambda row: wording.with_interval(row, "effect"),
            ),
            wording.correction(len(items) * len(contests)),
            "The extremes of many estimates are overrated: confirm them on a new seed."
            * (len(subjects) > 1),
        ],
        chart,
        details=tables,
    )
