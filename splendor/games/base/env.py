"""The base game's actions and observations. Its observation.pxd writes the latter."""

from collections.abc import Sequence
from typing import Any

from splendor.decks.gems import COLOURS, KINDS, spell, unpack
from splendor.games.base import bindings
from splendor.games.base.bindings import TIERS, MoveKind
from splendor.games.scheme import named, numbered, one_hot, repeated, table_of
from splendor.games.spec import GameAdapter, Scheme
from splendor.rules.fields import as_number, widths_of

FACE = ["tier", "points", *named("bonus", COLOURS), *named("cost", COLOURS)]
PRICE = [*named("lacking", COLOURS), "short"]
TIER_NUMBERS = range(1, TIERS + 1)
_NOBLE = ["present", "points", *named("needs", COLOURS)]
_PLAYER = [*named("tokens", KINDS), *named("bonuses", COLOURS), "points", "cards", "nobles"]


def places(widths: Sequence[int], prefix: str = "") -> list[str]:
    return [f"{prefix}{tier}.{at}" for tier, width in enumerate(widths, 1) for at in range(width)]


def noble_places(adapter: GameAdapter) -> range:
    return range(as_number(adapter.rules, "noble_count", adapter.players))


def face_of(card: Any) -> list[int]:
    return [card.tier, card.points, *one_hot(card.bonus, COLOURS), *card.cost[: len(COLOURS)]]


def noble_rows(adapter: GameAdapter) -> bytes:
    tiles: Sequence[Any] = adapter.nobles
    return table_of([1, tile.points, *tile.needs[: len(COLOURS)]] for tile in tiles)


def actions(
    adapter: GameAdapter, market: list[str], decks: Sequence[object]
) -> dict[int, list[str]]:
    """The names of each kind's, by the engine's index."""
    slots = range(adapter.rules.reserve_limit)
    return {
        MoveKind.TAKE: [f"take {spell(unpack(gems))}" for gems in bindings.takes()],
        MoveKind.RESERVE: [*named("reserve market", market), *named("reserve decks", decks)],
        MoveKind.BUY: [*named("buy market", market), *named("buy hands.0", slots)],
        MoveKind.PASS: ["pass"],
        MoveKind.RETURN: [f"return {kind}" for kind in KINDS],
        MoveKind.NOBLE: named("choose nobles", noble_places(adapter)),
    }


def features(adapter: GameAdapter, market: list[str], face: list[str]) -> list[str]:
    seats = range(adapter.players)
    hands = [f"{seat}.{slot}" for seat in seats for slot in range(adapter.rules.reserve_limit)]
    return [
        *named("phase", ("action", "return", "noble")),
        *named("seat", seats),
        *("to_move", "round"),
        *named("bank", KINDS),
        *named("decks", TIER_NUMBERS),
        *repeated("market", market, [*face, *PRICE]),
        *repeated("nobles", noble_places(adapter), _NOBLE),
        *repeated("players", seats, _PLAYER),
        *repeated("hands", hands, [*face, *PRICE, "blind"]),
    ]


def scheme(adapter: GameAdapter) -> Scheme:
    market = places(widths_of(adapter.rules))
    return Scheme(
        numbered(actions(adapter, market, TIER_NUMBERS)),
        features(adapter, market, FACE),
        table_of(map(face_of, adapter.cards)) + noble_rows(adapter),
    )
