"""A digest of many games, the same on every CPU and kernel: `python -m splendor._signature`."""

import hashlib

import numpy as np

from splendor import _core as core
from splendor.bots.seating import lineup, to_seats
from splendor.engine.loader import kernel
from splendor.play.moves import adapter_for
from splendor.rules.rules import Rules
from splendor.rules.seats import Restriction
from splendor.util.arrays import Array

_GAMES = {
    "random": 300,
    "greedy": 300,
    "heuristic": 200,
    "search:budget=30": 2,
    "strong": 20,
    "expert:budget=300": 2,
}


# In this order and with a zero after them, so that a new layout of results changes nothing.
_FIELDS = (
    *("takes", "pair_takes", "reserves", "blind_reserves", "tier_1", "tier_2", "tier_3", "points"),
    *("win_parts", "ahead", "cards", "nobles", "rounds", "margin", "ending", "winners", "comeback"),
)


def _packed(results: Array) -> bytes:
    columns = [*(results[name] for name in _FIELDS), np.zeros(results.shape, "u1")]
    return np.rec.fromarrays(columns).tobytes()


def bench_signature() -> str:
    widest = Rules(
        target_points=18,
        market_width=6,
        reserve_limit=6,
        short_takes=True,
        restrictions={1: Restriction(colours="red", cards=range(40, 50))},
    )
    digest = hashlib.sha256()
    for rules in (Rules(), widest):
        for players in (2, 3, 4):
            for bot, games in _GAMES.items():
                adapter = adapter_for(rules, players)
                bots = lineup(adapter, to_seats(bot, players), core.Flag())
                results = core.play_games(adapter.ruleset, bots, 1, 0, games)
                digest.update(_packed(adapter.spec.result.array(results)))
    return digest.hexdigest()[:16]


if __name__ == "__main__":
    print(bench_signature(), kernel())
