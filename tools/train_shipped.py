"""Make the shipped weights, splendor/games/base/data/expert.npz.

    python tools/train_shipped.py train FOLDER [--players 2 3 4] [--workers N]
    python tools/train_shipped.py ship FOLDER

`train` goes on from the weights of release 0.2.0, which this script made there. It resumes after a
stop. `ship` rounds the newest policy of each count, and writes the file. It keeps the first value
head, since the expert wins only 46% against it with the one that the dear decks have trained.
"""

import argparse
import dataclasses
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np

import splendor as sp
from splendor.bots import networks as weight_files
from splendor.games.base.training import scaled_prices

ROOT = Path(__file__).resolve().parents[1]
FIRST_WEIGHTS = "1a0ecaf:splendor/data/base/expert.npz"


class Stage(NamedTuple):
    generations: int
    positions: int
    prices: tuple[float, ...] = (1,)  # as multiples; each is played equally often


# For each number of players. A stage starts from the one before. With four players, Stage(2,
# 4_000_000) did not beat its start, so those for three and four only gain `scales_prices`.
STAGES = {2: [Stage(2, 6_000_000), Stage(1, 4_000_000, (1, 1, 1, 2))], 3: [], 4: []}


def stage_folder(options, stage, players):
    return options.folder / f"stage-{stage + 1}-{players}-players"


def priced(factor, players):
    official = sp.Rules()
    if factor == 1:
        return official
    return official.replace(**scaled_prices(official, players, factor, factor))


def first_weights():
    content = subprocess.check_output(["git", "show", FIRST_WEIGHTS], cwd=ROOT)
    networks = weight_files.parse(content, FIRST_WEIGHTS).networks.items()
    return weight_files.Weights(
        {count: dataclasses.replace(network, scales_prices=True) for count, network in networks}
    )


def train(options):
    first = options.folder / "first.npz"
    if not first.exists():
        options.folder.mkdir(parents=True, exist_ok=True)
        weight_files.save(first_weights(), first)
    for players in options.players:
        bot = sp.ExpertBot(weights=first)
        for number, stage in enumerate(STAGES[players]):
            bot = sp.train_expert(
                stage_folder(options, number, players),
                players=players,
                start=bot,
                rules=[priced(factor, players) for factor in stage.prices],
                generations=stage.generations,
                positions=stage.positions,
                seed=number + 1,
                workers=options.workers,
            )


def coarser(name, layer):
    """The last bits of an embedding do nothing for play, and take much room in a file."""
    step = 1 if not name.endswith(("parts", "traits")) else 16 if "policy" in name else 4
    return (np.rint(layer / step) * step).astype(np.int16)


def ship(options):
    networks = dict(first_weights().networks)
    for players in filter(STAGES.get, STAGES):
        newest = stage_folder(options, len(STAGES[players]) - 1, players) / "weights.npz"
        trained = sp.StrongBot(weights=newest)._loaded().networks[players].layers
        policy = {name: coarser(name, trained[name]) for name in trained if "policy" in name}
        layers = networks[players].layers | policy
        networks[players] = dataclasses.replace(networks[players], layers=layers)
    weight_files.save(weight_files.Weights(networks), ROOT / "splendor/games/base/data/expert.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=("train", "ship"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--players", type=int, nargs="+", choices=(2, 3, 4), default=(2, 3, 4))
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    {"train": train, "ship": ship}[options.step](options)
