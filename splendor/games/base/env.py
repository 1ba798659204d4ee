"""The base game's actions and observations. Its observation.pxd writes the latter."""

from collections.abc import Sequence
from typing import Any

from splendor.decks.components import colour_of
from splendor.decks.gems import COLOURS, KINDS, spell, unpack
from splendor.games.base import bindings
from splendor.games.base.bindings import TIERS, MoveKind
from splendor.games.scheme import named, numbered, one_hot, places, repeated, table_of
from splendor.games.spec import Scheme
from splendor.rules.fields import as_number, widths_of

FACE = ["tier", "points", *named("bonus", COLOURS), *named("cost", COLOURS)]
PRICE = [*named("lacking", COLOURS), "short"]
TIER_NUMBERS = range(1, TIERS + 1)
_NOBLE = ["present", "points", *named("needs", COLOURS)]
_PLAYER = [*named("tokens", KINDS), *named("bonuses", COLOURS), "points", "cards", "nobles"]


def noble_places(adapter: Any) -> range:
    return range(as_number(adapter.rules, "noble_count", adapter.players))


def face_of(card: Any) -> list[int]:
    return [card.tier, card.points, *one_hot(colour_of(card), COLOURS), *card.cost[: len(COLOURS)]]


def noble_face(tile: Any) -> list[int]:
    return [1, tile.points, *tile.needs[: len(COLOURS)]]


def actions(adapter: Any, market: list[str], decks: Sequence[object]) -> dict[int, list[str]]:
    """The names of each kind's, by the engine's index."""
    slots = range(adapter.hand_size)
    return {
        MoveKind.TAKE: [f"take {spell(unpack(gems))}" for gems in bindings.takes()],
        MoveKind.RESERVE: [*named("reserve market", market), *named("reserve decks", decks)],
        MoveKind.BUY: [*named("buy market", market), *named("buy hands.0", slots)],
        MoveKind.PASS: ["pass"],
        MoveKind.RETURN: [f"return {kind}" for kind in KINDS],
        MoveKind.NOBLE: named("choose nobles", noble_places(adapter)),
    }


def features(
    adapter: Any, market: list[str], face: list[str], power: Sequence[str] = ()
) -> list[str]:
    seats = range(adapter.players)
    hands = [f"{seat}.{slot}" for seat in seats for slot in range(adapter.hand_size)]
    return [
        *named("phase", ("action", "return", "noble")),
        *named("seat", seats),
        *("to_move", "round"),
        *named("bank", KINDS),
        *named("decks", TIER_NUMBERS),
        *repeated("market", market, [*face, *PRICE]),
        *repeated("nobles", noble_places(adapter), [*_NOBLE, *power]),
        *repeated("players", seats, _PLAYER),
        *repeated("hands", hands, [*face, *PRICE, "blind"]),
    ]


def scheme(adapter: Any) -> Scheme:
    market = places(widths_of(adapter.rules))
    return Scheme(
        numbered(actions(adapter, market, TIER_NUMBERS)),
        features(adapter, market, FACE),
        table_of(map(face_of, adapter.cards)) + table_of(map(noble_face, adapter.nobles)),
    )
