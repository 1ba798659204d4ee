"""The base game's actions and observations. _native/classic_observation.pxd writes the latter."""

from splendor._engine.classic.enums import TIERS, MoveKind
from splendor._native import classic, classic_env
from splendor.decks._gems import COLOURS, KINDS, spell, unpack
from splendor.envs._scheme import Scheme, named, one_hot, repeated, table_of
from splendor.game._classic.packing import code_of
from splendor.game._spec import Compiled
from splendor.rules._fields import as_number

FACE = ["tier", "points", *named("bonus", COLOURS), *named("cost", COLOURS)]
PRICE = [*named("lacking", COLOURS), "short"]
NOBLE = ["present", "points", *named("needs", COLOURS)]
PLAYER = [*named("tokens", KINDS), *named("bonuses", COLOURS), "points", "cards", "nobles"]


def scheme(compiled: Compiled) -> Scheme:
    rules, seats = compiled.rules, range(compiled.players)
    tiers, slots = range(1, TIERS + 1), range(rules.reserve_limit)
    nobles = range(as_number(rules, "noble_count", compiled.players))
    market = [f"{tier}.{place}" for tier in tiers for place in range(rules.market_width)]
    names = {
        MoveKind.TAKE: [f"take {spell(unpack(gems))}" for gems in classic.takes()],
        MoveKind.RESERVE: [*named("reserve market", market), *named("reserve deck", tiers)],
        MoveKind.BUY: [*named("buy market", market), *named("buy hand", slots)],
        MoveKind.PASS: ["pass"],
        MoveKind.RETURN: [f"return {kind}" for kind in KINDS],
        MoveKind.NOBLE: named("choose nobles", nobles),
    }
    features = [
        *named("phase", ("action", "return", "noble")),
        *named("seat", seats),
        *("to_move", "round"),
        *named("bank", KINDS),
        *named("decks", tiers),
        *repeated("market", market, [*FACE, *PRICE]),
        *repeated("nobles", nobles, NOBLE),
        *repeated("players", seats, PLAYER),
        *repeated(
            "hands",
            [f"{seat}.{slot}" for seat in seats for slot in slots],
            [*FACE, *PRICE, "blind"],
        ),
    ]
    return Scheme(
        classic_env.capsule,
        {name: code_of(kind, at) for kind in names for at, name in enumerate(names[kind])},
        features,
        table_of(
            [card.tier, card.points, *one_hot(card.bonus, COLOURS), *card.cost[:5]]
            for card in compiled.cards
        ),
    )
