"""The report's cards and tiles, each drawn beside what was found of it."""

import math
from typing import Any, NamedTuple

from splendor.display.summary import Grid
from splendor.reporting.faces import Face, face
from splendor.rules.rules import preset
from splendor.studies import wording
from splendor.studies.card_ranges import FINE, OFF, UNCLEAR
from splendor.studies.items import Item, changed_items, items_of
from splendor.studies.repricing import suggestion
from splendor.studies.study import Study
from splendor.util.words import listing

Row = dict[str, Any]


class Fault(NamedTuple):
    title: str
    remedy: str
    evidence: list[str]
    before: Face
    after: Face | None


class Entry(NamedTuple):
    face: Face
    notes: list[str]
    grid: Grid | None = None


def _share(value: float) -> str:
    return "-" if math.isnan(value) else wording.small_share(value)


def _worth(row: Row) -> str:
    reach = (row["worth_high"] - row["worth_low"]) / 2
    return "-" if math.isnan(row["worth"]) else f"{row['worth']:+z.1f} ± {reach:.1f}"


def price_in_words(row: Row) -> str:
    gems = f"{abs(row['worth']):.1f} gems too {'cheap' if row['worth'] > 0 else 'dear'}"
    return "" if math.isnan(row["worth"]) else f"{gems} beside the middle official card of its tier"


def _evidence(row: Row) -> str:
    table = f"With {row['players']} players"
    if row["demand_low"] > row["most_demand"] or row["demand_high"] < row["least_demand"]:
        least, most, mended = (_share(row[f"{end}_demand"]) for end in ("least", "most", "mended"))
        return (
            f"{table} it is taken on {_share(row['demand'])} of its turns on offer, where {least} "
            f"to {most} is in range." + f" Once mended, on {mended}." * (mended != "-")
        )
    least, most = (wording.points(row[f"{end}_effect"]) for end in ("least", "most"))
    return (
        f"{table} a player who may not have it loses {100 * row['effect']:z.1f} wins in 100 games, "
        f"where {least} to {most} is in range."
    )


def _excess(row: Row) -> float:
    """By demand, as a factor beyond the nearer limit."""
    demand = max(row["demand"], 1e-4)
    return float(max(demand / row["most_demand"], row["least_demand"] / demand))


class Cards:
    """A card check, by card."""

    def __init__(self, check: Study) -> None:
        self._check, self.rules = check, check.rules
        self.mended = next(iter(check.found.values()), check.rules)
        self._items = {(item.noun, item.piece.id): item for item in items_of(self.rules)}
        self.rows: dict[Item, dict[int, Row]] = {}  # by number of players
        for row in (*check.table.to_dict("records"), *check.details["tiles"].to_dict("records")):
            self.rows.setdefault(self.item(row), {})[row["players"]] = row
        news = {item.key: item for item in items_of(self.mended)}
        self.changes = {old: news[old.key] for old in self._items.values() if news[old.key] != old}

    def item(self, row: Row) -> Item:
        return self._items[row["kind"], row["card"]]

    def faults(self, item: Item) -> list[Row]:
        """The worst first."""
        rows = (row for row in self.rows.get(item, {}).values() if row["verdict"] in OFF)
        return sorted(rows, key=_excess, reverse=True)

    def verdict(self, item: Item) -> str:
        """Its worst at any table."""
        if faults := self.faults(item):
            return str(faults[0]["verdict"])
        return FINE if all(row["verdict"] == FINE for row in self.rows[item].values()) else UNCLEAR

    @property
    def off(self) -> list[Item]:
        """The worst first."""
        return sorted(filter(self.faults, self.rows), key=lambda one: -_excess(self.faults(one)[0]))

    @property
    def neglected(self) -> list[Row]:
        rows: list[Row] = self._check.details["neglected"].to_dict("records")
        return rows

    def to_mend(self) -> list[Fault]:
        found = []
        for item in dict.fromkeys([*self.off, *self.changes]):
            new, faults = self.changes.get(item), self.faults(item)
            state = (
                f"is {self.verdict(item)}" if faults else "is at a limit, or changes with others"
            )
            remedy = suggestion(self.rules, new, item) if new else ""
            price = [f"It is {words}." for row in faults[:1] if (words := price_in_words(row))]
            found.append(
                Fault(
                    f"{wording.capital(item.title)} {state}",
                    f"{wording.capital(remedy or 'no change of price or points alone mends it')}.",
                    [*price, *map(_evidence, sorted(faults, key=lambda row: row["players"]))],
                    face(self.rules, item),
                    face(self.rules, new, item) if new else None,
                )
            )
        return found

    def not_taken(self) -> list[Entry]:
        notes: dict[Item, list[str]] = {}
        for row in self.neglected:
            notes.setdefault(self.item(row), []).append(
                f"With {row['players']} players it is taken in {_share(row['bought'])} of the "
                f"games in which it turns up, against {row['official_bought']:.0%} officially."
            )
        return [Entry(face(self.rules, item), lines) for item, lines in sorted(notes.items())]

    def _nearest(self, item: Item) -> list[Item]:
        ids = next(iter(self.rows[item].values()))["nearest"].split(" and ")
        peers = [one for one in items_of(preset(self.rules.preset)) if one.group == item.group]
        return [one for number in ids for one in peers if str(one.piece.id) == number]

    def every_one(self) -> list[Entry]:
        entries = []
        for item, rows in self.rows.items():
            cells = [
                [str(players), _share(row["demand"]), _worth(row), row["verdict"]]
                for players, row in rows.items()
            ]
            like = [one.piece.id for one in self._nearest(item)]
            notes = [f"Most like the official cards {listing(like, 'and')}."] * bool(like)
            grid = Grid(("Players", "Taken", "Worth", "Verdict"), cells)
            entries.append(Entry(face(self.rules, item), notes, grid))
        return entries

    def officials(self) -> list[Face]:
        """Those that the page names, and has not drawn."""
        named = [one for item in self.rows for one in self._nearest(item)]
        named += [was for _, was in changed_items(self.rules) if was]
        named += map(self.item, self._check.details["still_off"].to_dict("records"))
        bans = (part for one in self.rules.restrictions for part in (one, one._lasting))
        banned = {card for one in bans for card in one.cards}
        named += [one for one in self._items.values() if one.is_card and one.piece.id in banned]
        missing = sorted(set(named) - set(self.rows), key=lambda one: one.key)
        return [face(self.rules, item) for item in missing]
