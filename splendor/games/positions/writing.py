"""The parts of a position that every game has, as data and as TOML."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from splendor import _core as core
from splendor.decks.components import OrientCard
from splendor.games.positions.parser import GAP
from splendor.games.positions.pieces import Words
from splendor.games.spec import GameAdapter
from splendor.rules.domains import theme_of


def ids(items: Iterable[Any]) -> list[int]:
    return [item.id for item in items]


def spelt(adapter: GameAdapter, gems: Any) -> str:
    return Words(gems._fields, theme_of(adapter.rules)).spelt(gems._asdict())


def turn(
    adapter: GameAdapter, position: core.Position, viewer: int | None, passes: int
) -> dict[str, Any]:
    phase = adapter.phase(position)
    return (
        {"round": adapter.round(position), "seat": position.seat}
        | ({} if viewer in (None, position.seat) else {"viewer": viewer})
        | unless_empty(
            phase=phase != "action" and phase,
            ending=position.is_over and adapter.ending(position),
            passes=passes,
        )
    )


def deck_name(card: Any) -> str:
    return f"{'orient ' * isinstance(card, OrientCard)}tier {card.tier}"


def market(rows: Iterable[Iterable[Any]]) -> list[int | str]:
    return [GAP if card is None else card.id for row in rows for card in row]


def holdings(
    adapter: GameAdapter,
    position: core.Position,
    seat: int,
    viewer: int | None,
    slots: Mapping[int, int],
    nobles_key: str,
    colours: Mapping[int, str] | None = None,
) -> dict[str, Any]:
    """`slots` has the place in the hand of each card's index, and `colours` any that an id took."""
    player, public = (adapter.player(position, seat, sees_hand=sees) for sees in (True, False))
    reserved = [
        card.id
        if seen.id is not None
        else f"{card.id} blind"
        if seat == viewer
        else deck_name(card)
        for card, seen in zip(player.reserved, public.reserved, strict=True)
    ]
    by_id = {adapter.cards[index].id: slot for index, slot in slots.items()}
    places = [by_id[card] for card in ids(player.reserved)]
    return {"tokens": spelt(adapter, player.tokens)} | unless_empty(
        cards=[
            f"{card} as {colours[card]}" if colours and card in colours else card
            for card in ids(player.cards)
        ],
        reserved=reserved,
        slots=places if places != list(range(len(places))) else [],
        **{nobles_key: ids(player.nobles)},
    )


def unless_empty(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _lines(table: Mapping[str, Any]) -> list[str]:
    """tomli_w would give each id a line of its own."""
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]


def as_toml(
    top: Mapping[str, Any], players: Sequence[Mapping[str, Any]], rules: Mapping[str, Any]
) -> str:
    import tomli_w

    blocks = [_lines({key: value for key, value in top.items() if key != "turn"})]
    blocks += [["[[players]]", *_lines(player)] for player in players]
    blocks += [["[turn]", *_lines(top["turn"])]] if "turn" in top else []
    blocks += [[tomli_w.dumps({"rules": rules}).rstrip()]] if rules else []
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
