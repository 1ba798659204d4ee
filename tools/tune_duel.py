"""Tune HEURISTIC in splendor/games/duel/spec.py, the policy that `search` plays Duel out with.

    python tools/tune_duel.py [--passes 3] [--deals 3000]

Each weight in turn is moved by a quarter, and the move is kept if it wins clearly more than half of
the games against the weights so far. It prints the result, to be pasted in.
"""

import argparse
import itertools

import splendor as sp
from splendor import _core as core
from splendor.games.duel import bindings
from splendor.games.duel.spec import HEURISTIC, Duel
from splendor.play.moves import adapter_for

SMALL_WEIGHTS = ("point", "crown", "bonus", "ability", "due", "lacking", "blocked")  # fit a byte


def share(weights, rival, seed, deals):
    """Of the wins, over both seatings of each deal."""
    ruleset, win_parts = adapter_for(sp.preset("duel"), 2).ruleset, 0
    bots = [
        {"kind": core.BotKind.HEURISTIC, "params": core.Buffer(bindings.pack_params(one))}
        for one in (weights, rival)
    ]
    for seat in (0, 1):
        lineup = core.Lineup(Duel().engine, bots[::-1] if seat else bots, core.Flag())
        results = Duel().result.array(core.play_games(ruleset, lineup, seed, 0, deals))
        win_parts += int(results["win_parts"][seat::2].sum())
    return win_parts / (2 * deals * core.whole_win(2))


def tune(passes, deals):
    best, seeds = dict(HEURISTIC), itertools.count(1)
    for _, name in itertools.product(range(passes), HEURISTIC):
        for sign in (1, -1):
            value = best[name] + sign * max(1, best[name] // 4)
            trial = best | {name: min(max(value, 0), 100 if name in SMALL_WEIGHTS else 1000)}
            if share(trial, best, next(seeds), deals) > 0.5 + 0.6 / (2 * deals) ** 0.5:
                best = trial
                break
    print(best, f"wins {share(best, HEURISTIC, 0, deals):.1%} against the weights before")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--deals", type=int, default=3000)
    tune(**vars(parser.parse_args()))
