"""The cards and tiles of any game, as studies choose, compare and describe them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from splendor.decks.building import as_row
from splendor.decks.components import MAX_ID, label, power_of
from splendor.decks.numbering import originals, same_as
from splendor.errors import InvalidValueError
from splendor.games.registry import spec_of
from splendor.games.spec import Component, GameAdapter, Measures
from splendor.rules.domains import theme_of
from splendor.rules.rules import Rules, preset
from splendor.rules.seats import Restriction, combined
from splendor.util import checks

Key = tuple[str, int]  # a field of the rules, and an id within it


def measures_of(rules: Rules) -> Measures:
    return spec_of(rules).measures_for(rules)


def component_of(rules: Rules, field: str) -> Component:
    return next(one for one in measures_of(rules).components if one.field == field)


def with_prestige(text: str) -> str:
    """Beside win rates, a bare "point" could be a percentage point."""
    return re.sub(r"(?<=\d )(?=points?\b)", "prestige ", text)


class Item(NamedTuple):
    """A card or a tile, with where the rules keep it."""

    field: str
    noun: str
    piece: Any  # a Card, a Noble, a City and so on

    @property
    def key(self) -> Key:
        return self.field, self.piece.id

    @property
    def tier(self) -> int | None:
        return getattr(self.piece, "tier", None)

    @property
    def is_card(self) -> bool:
        return self.tier is not None

    @property
    def group(self) -> tuple[str, int | None]:
        """What it shares with those that it is judged against."""
        return self.field, self.tier

    @property
    def title(self) -> str:
        return f"{self.noun} {label(self.piece)}"

    def facts(self, rules: Rules) -> str:
        text = str(self.piece._replace(name="")).partition(": ")[2]
        tier = f"tier {self.tier}, " * self.is_card
        return tier + with_prestige(theme_of(rules).text(text))

    def features(self, rules: Rules) -> dict[str, Any]:
        row, theme = as_row(self.piece), theme_of(rules)
        del row["id"]
        if power := power_of(self.piece):
            row["power"] = theme.text(power)
        return row | {name: theme.word(row[name]) for name in ("bonus", "discard") if name in row}


def items_of(rules: Rules) -> list[Item]:
    return [
        Item(component.field, component.noun, piece)
        for component in measures_of(rules).components
        for piece in getattr(rules, component.field)
    ]


def places(adapter: GameAdapter) -> dict[Key, int]:
    """The index by which events name each item. One that is left in the box has none."""
    found: dict[Key, int] = {}
    for component in measures_of(adapter.rules).components:
        own = {piece.id for piece in getattr(adapter.rules, component.field)}
        listed = enumerate(component.items(adapter))
        found |= {(component.field, piece.id): at for at, piece in listed if piece.id in own}
    return found


def ban_of(rules: Rules, keys: Iterable[Key]) -> Restriction:
    listed, ban = list(keys), Restriction()
    for component in measures_of(rules).components:
        if ids := [number for field, number in listed if field == component.field]:
            ban = combined(ban, component.ban(ids))
    return ban


def with_pieces(rules: Rules, items: Iterable[Item]) -> Rules:
    """Each item takes the place of the one with its id."""
    new = {item.key: item.piece for item in items}
    fields = {field for field, _ in new}
    pieces = {f: [piece for (field, _), piece in new.items() if field == f] for f in fields}
    return rules.replace(**{field: {"replace": own} for field, own in pieces.items()})


def changed_items(rules: Rules) -> list[tuple[Item, Item | None]]:
    """Those that are new, edited or further copies, each with any official one that it was."""
    found = []
    for component in measures_of(rules).components:
        own, official = (getattr(one, component.field) for one in (rules, preset(rules.preset)))
        same, sources = same_as(own, official), originals(own, official)
        for at, piece in enumerate(own):
            if at not in same:
                item = Item(component.field, component.noun, piece)
                found.append((item, item._replace(piece=sources[at]) if at in sources else None))
    return found


def _with_ids(what: str, items: Sequence[Item], ids: object) -> list[Item]:
    listed = checks.one_or_several(what, ids)
    wanted = {checks.whole_number(f"an id in {what}", one, 0, MAX_ID) for one in listed}
    if unknown := wanted - {item.piece.id for item in items}:
        raise InvalidValueError(f"{what} has the id {min(unknown)}, which is not in these rules")
    return [item for item in items if item.piece.id in wanted]


def cards_with_ids(rules: Rules, what: str, ids: object) -> list[Item]:
    deck = [item for item in items_of(rules) if item.is_card]
    return _with_ids(what, deck, () if ids is None else ids)


def chosen_items(rules: Rules, cards: object, nobles: object, tiles: object) -> list[Item]:
    """Those that the arguments name by id. `tiles` maps fields of the rules to ids."""
    items, chosen = items_of(rules), []
    if cards is not None:
        chosen += cards_with_ids(rules, "cards", checks.at_least_one("cards", cards))
    by_field = {} if nobles is None else {"noble_tiles": ("nobles", nobles)}
    if tiles is not None:
        if not isinstance(tiles, Mapping):
            raise InvalidValueError(
                f"tiles must map a field to ids, as in {{'posts': [1]}}, not {checks.show(tiles)}"
            )
        fields = dict.fromkeys(item.field for item in items if not item.is_card)
        by_field |= {checks.one_of("kind of tile", f, fields): (f, tiles[f]) for f in tiles}
    for field, (what, ids) in by_field.items():
        chosen += _with_ids(what, [item for item in items if item.field == field], ids)
    return chosen
