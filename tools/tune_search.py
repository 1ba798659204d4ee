"""Tune the expert's constants by SPSA (Spall, 1992), and print them for bots/learned.py.

    python tools/tune_search.py --seed 1

Each step moves every constant up or down at random, plays that against its opposite in both seats
of a few deals, and follows the winner. Constants move by factors, so they stay positive.
"""

import argparse

import numpy as np

import splendor as sp
from splendor import _core as core
from splendor.bots.learned import SEARCH_PARAMS
from splendor.play.moves import adapter_for

ALL_NAMES = [name for name in SEARCH_PARAMS if name not in ("policy_weight", "beaten_chance")]
DEALS = 4  # in a step


def lead(fields, names, first, second, seed, step):
    """The first's wins less the second's."""
    adapter, wins = adapter_for(sp.Rules(), 2), 0
    bots = [
        fields | {"search": fields["search"] | dict(zip(names, np.exp(logs), strict=True))}
        for logs in (first, second)
    ]
    for seat in range(2):
        lineup = core.Lineup(adapter.spec.engine, bots[seat:] + bots[:seat], core.Flag())
        results = core.play_games(adapter.ruleset, lineup, seed, step * DEALS, DEALS)
        wins += adapter.spec.result.array(results)["win_parts"][seat::2].sum() / core.whole_win(2)
    return 2 * wins - 2 * DEALS


def tune(options):
    fields = sp.ExpertBot(budget=options.budget, weights=options.weights)._native(
        adapter_for(sp.Rules(), 2)
    )
    names = options.names
    logs, rng = np.log([SEARCH_PARAMS[name] for name in names]), np.random.default_rng(options.seed)
    steps = options.games // (2 * DEALS)
    for step in range(steps):
        change = options.spread * rng.choice([-1, 1], len(names))
        won = lead(fields, names, logs + change, logs - change, 2**32 * options.seed, step)
        logs += options.rate * (1 - 0.8 * step / steps) * won * change
        if (step + 1) % 100 == 0 or step + 1 == steps:
            values = np.exp(logs).round(3).tolist()
            print(step + 1, dict(zip(names, values, strict=True)), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=12_000)
    parser.add_argument("--budget", type=int, default=400)
    parser.add_argument("--names", nargs="+", choices=ALL_NAMES, default=ALL_NAMES)
    parser.add_argument("--weights", help="in the place of the shipped ones")
    parser.add_argument(
        "--spread", type=float, default=0.7, help="of a step, in natural logarithms"
    )
    parser.add_argument("--rate", type=float, default=0.008)
    tune(parser.parse_args())
