"""A digest of many games, the same on every CPU and kernel: `python -m splendor._signature`."""

import hashlib

from splendor._native.loader import core, kernel
from splendor.bots._seating import lineup, to_seats
from splendor.game._compiled import compile_rules
from splendor.rules._rules import Rules
from splendor.rules._seats import Restriction

_GAMES = {
    "random": 300,
    "greedy": 300,
    "heuristic": 200,
    "search:budget=30": 2,
    "expert:budget=300": 2,
}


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
                bots = lineup(to_seats(bot, players), core.Flag())
                digest.update(
                    core.play_games(compile_rules(rules, players).ruleset, bots, 1, 0, games)
                )
    return digest.hexdigest()[:16]


if __name__ == "__main__":
    print(bench_signature(), kernel())
