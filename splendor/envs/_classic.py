"""The base game's actions and observations. Its observation.pxd writes the latter."""

from collections.abc import Sequence
from typing import Any

from splendor.decks.gems import COLOURS, KINDS, spell, unpack
from splendor.envs._scheme import Scheme, named, numbered, one_hot, repeated, table_of
from splendor.game._spec import Compiled
from splendor.games.base import bindings
from splendor.games.base.bindings import TIERS, MoveKind
from splendor.rules._fields import as_number

FACE = ["tier", "points", *named("bonus", COLOURS), *named("cost", COLOURS)]
PRICE = [*named("lacking", COLOURS), "short"]
TIER_NUMBERS = range(1, TIERS + 1)
_NOBLE = ["present", "points", *named("needs", COLOURS)]
_PLAYER = [*named("tokens", KINDS), *named("bonuses", COLOURS), "points", "cards", "nobles"]


def places(width: int, prefix: str = "") -> list[str]:
    return [f"{prefix}{tier}.{place}" for tier in TIER_NUMBERS for place in range(width)]


def noble_places(compiled: Compiled) -> range:
    return range(as_number(compiled.rules, "noble_count", compiled.players))


def face_of(card: Any) -> list[int]:
    return [card.tier, card.points, *one_hot(card.bonus, COLOURS), *card.cost[: len(COLOURS)]]


def noble_rows(compiled: Compiled) -> bytes:
    tiles: Sequence[Any] = compiled.nobles
    return table_of([1, tile.points, *tile.needs[: len(COLOURS)]] for tile in tiles)


def actions(compiled: Compiled, market: list[str], decks: Sequence[object]) -> dict[int, list[str]]:
    """The names of each kind's, by the engine's index."""
    slots = range(compiled.rules.reserve_limit)
    return {
        MoveKind.TAKE: [f"take {spell(unpack(gems))}" for gems in bindings.takes()],
        MoveKind.RESERVE: [*named("reserve market", market), *named("reserve decks", decks)],
        MoveKind.BUY: [*named("buy market", market), *named("buy hands.0", slots)],
        MoveKind.PASS: ["pass"],
        MoveKind.RETURN: [f"return {kind}" for kind in KINDS],
        MoveKind.NOBLE: named("choose nobles", noble_places(compiled)),
    }


def features(compiled: Compiled, market: list[str], face: list[str]) -> list[str]:
    seats = range(compiled.players)
    hands = [f"{seat}.{slot}" for seat in seats for slot in range(compiled.rules.reserve_limit)]
    return [
        *named("phase", ("action", "return", "noble")),
        *named("seat", seats),
        *("to_move", "round"),
        *named("bank", KINDS),
        *named("decks", TIER_NUMBERS),
        *repeated("market", market, [*face, *PRICE]),
        *repeated("nobles", noble_places(compiled), _NOBLE),
        *repeated("players", seats, _PLAYER),
        *repeated("hands", hands, [*face, *PRICE, "blind"]),
    ]


def scheme(compiled: Compiled) -> Scheme:
    market = places(compiled.rules.market_width)
    return Scheme(
        numbered(actions(compiled, market, TIER_NUMBERS)),
        features(compiled, market, FACE),
        table_of(map(face_of, compiled.cards)) + noble_rows(compiled),
    )
