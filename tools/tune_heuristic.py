"""Tune the heuristic's weights by self-play, with CMA-ES. Needs the extra `tune`.

    python tools/tune_heuristic.py --players 2 --seed 1

Each generation's candidates play the same fresh deals, one seat in turn, against a table of the
current mean. The result is saved after every generation, so a stopped run can go on from it.
Tuning uses seeds from 2**32 up; figures in the docs use small ones.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cma
import numpy as np

from splendor import _core as core
from splendor.bots.builtin import GreedyBot, HeuristicBot
from splendor.games.base.heuristic import make_params
from splendor.play.moves import adapter_for
from splendor.rules.rules import Rules
from splendor.util.data import BASE_DATA

FIRST_SEED = 2**32
# The size of a step that matters, for weights where it is not 3.
STEPS = {
    **dict.fromkeys(("price", "lacking", "bottleneck", "engine_owned", "conflict"), 1.0),
    **dict.fromkeys(("points_bend", "bottleneck_bend", "demand_price", "secure", "remote"), 1.0),
    **dict.fromkeys(("price_bend", "lacking_bend", "engine_size"), 0.6),
    **dict.fromkeys(("scarce", "gold_spent", "deny_points", "take_useful", "points"), 1.5),
    **dict.fromkeys(("focus_fade", "noble_fade", "finishing", "deep_fade", "held_demand"), 6.0),
}
# The rest mean nothing below zero, where they would drift and blunt the styles' changes.
SIGNED = {
    *("points_bend", "price_bend", "bottleneck_bend", "lacking_step", "scarce_step", "demand"),
    *("engine", "engine_owned", "take_bias", "reserve_bias", "deny", "reserve_gold"),
}


def to_weights(names, vector):
    pairs = np.reshape(vector, (-1, 2))
    return {
        name: [
            round(float(value if name in SIGNED else abs(value)) * STEPS.get(name, 3.0), 2)
            for value in pair
        ]
        for name, pair in zip(names, pairs, strict=True)
    }


def native(weights, players):
    return HeuristicBot()._native(adapter_for(Rules(), players)) | {"params": make_params(weights)}


def match(bot, field, players, seed, games):
    """The bot's share of wins from each seat in turn, with unfinished games as losses."""
    adapter = adapter_for(Rules(), players)
    ruleset, spec = adapter.ruleset, adapter.spec
    share = rounds = 0.0
    for seat in range(players):
        seats = [bot if at == seat else field for at in range(players)]
        count = games // players
        raw = core.play_games(
            ruleset, core.Lineup(spec.engine, seats, core.Flag()), seed, seat * count, count
        )
        rows = spec.result.array(raw)[seat::players]
        share += np.mean(
            rows["win_parts"] * (rows["ending"] == core.Ending.TARGET)
        ) / core.whole_win(players)
        rounds += rows["rounds"].mean()
    return share / players, rounds / players


def tune(options):
    players, path = options.players, options.weights
    start = json.loads(path.read_text())[str(options.start_from or players)]
    names = list(start)
    origin = [value / STEPS.get(name, 3.0) for name in names for value in start[name]]
    settings = {"seed": options.seed + 1, "popsize": options.population, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(origin, options.spread, settings)
    with ThreadPoolExecutor(options.workers) as pool:
        for generation in range(options.generations):
            seed = FIRST_SEED * options.seed + generation
            field = native(to_weights(names, strategy.mean), players)

            def loss(vector, field=field, seed=seed):
                bot = native(to_weights(names, vector), players)
                share, rounds = match(bot, field, players, seed, options.games)
                return options.haste * rounds - share  # haste keeps the table from stalling

            candidates = strategy.ask()
            strategy.tell(candidates, list(pool.map(loss, candidates)))
            save(path, players, to_weights(names, strategy.mean))
            if generation % 10 == 0:
                greedy = GreedyBot()._native(adapter_for(Rules(), players))
                print(
                    f"generation {generation}: "
                    f"{match(field, greedy, players, seed, 6000)[0]:.3f} against greedy, "
                    f"{match(field, native(start, players), players, seed, 6000)[0]:.3f} against "
                    f"the start, {match(field, field, players, seed, 6000)[1]:.2f} rounds",
                    flush=True,
                )


def save(path, players, weights):
    tables = json.loads(path.read_text()) | {str(players): weights}
    blocks = [
        f' "{count}": {{\n' + ",\n".join(f'  "{k}": {v}' for k, v in table.items()) + "\n }"
        for count, table in tables.items()
    ]
    draft = path.with_suffix(".draft")
    draft.write_text("{\n" + ",\n".join(blocks) + "\n}\n")
    draft.replace(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, choices=(2, 3, 4), required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--generations", type=int, default=150)
    parser.add_argument("--population", type=int, default=32)
    parser.add_argument("--games", type=int, default=3000, help="for each candidate")
    parser.add_argument("--spread", type=float, default=0.7, help="the first step size")
    parser.add_argument("--haste", type=float, default=0.08, help="wins given up for a round saved")
    parser.add_argument("--start-from", type=int, help="another player count's weights")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--weights", type=Path, default=BASE_DATA / "heuristic.json")
    tune(parser.parse_args())
