"""Make the shipped weights of the base game or of Duel.

    python tools/train_shipped.py train FOLDER [--game duel] [--players 2 3 4] [--workers N]
    python tools/train_shipped.py ship FOLDER [--game duel]

`train` goes on from the weights of release 0.2.0, which this script and tools/train_duel.py made
there. It resumes after a stop. `ship` rounds the newest networks, and writes the game's expert.npz.
"""

import argparse
import dataclasses
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np

import splendor as sp
from splendor.bots import networks as weight_files

ROOT = Path(__file__).resolve().parents[1]
# In the proportions in which they are played.
PRESETS = {"base": ["base"], "duel": ["duel"] * 3 + ["duel+counterfeiters"] * 2}


class Stage(NamedTuple):
    generations: int
    positions: int


# For each number of players. A stage starts from the one before.
STAGES = {
    "base": {2: [Stage(1, 12_000_000)], 3: [Stage(1, 12_000_000)], 4: [Stage(1, 12_000_000)]},
    "duel": {2: [Stage(1, 9_000_000)]},
}
# These keep their first network. With three players the trained `strong` is stronger, but gives the
# last seat two percentage points more than the expert does, and agreement comes first.
HELD_BACK = {("base", 3)}


def first_weights(game):
    name = f"1a0ecaf:splendor/data/{game}/expert.npz"
    content = subprocess.check_output(["git", "show", name], cwd=ROOT)
    return weight_files.Weights(
        {
            players: dataclasses.replace(network, scales_prices=True)
            for players, network in weight_files.parse(content, name).networks.items()
        }
    )


def stage_folder(options, players, number):
    return options.folder / f"{options.game}-{players}-players-stage-{number}"


def train(options):
    first = options.folder / f"{options.game}-first.npz"
    if not first.exists():
        options.folder.mkdir(parents=True, exist_ok=True)
        weight_files.save(first_weights(options.game), first)
    for players in options.players or STAGES[options.game]:
        bot = sp.ExpertBot(weights=first)
        for number, stage in enumerate(STAGES[options.game][players], 1):
            bot = sp.train_expert(
                stage_folder(options, players, number),
                players=players,
                start=bot,
                rules=[sp.preset(name) for name in PRESETS[options.game]],
                generations=stage.generations,
                positions=stage.positions,
                seed=number,
                workers=options.workers,
            )


def coarser(name, layer):
    """The last bits of an embedding do nothing for play, and take much room in a file."""
    step = 1 if not name.endswith(("parts", "traits")) else 16 if "policy" in name else 6
    return (np.rint(layer / step) * step).astype(np.int16)


def ship(options):
    networks = dict(first_weights(options.game).networks)
    for players, stages in STAGES[options.game].items():
        if (options.game, players) in HELD_BACK:
            continue
        newest = stage_folder(options, players, len(stages)) / "weights.npz"
        network = sp.StrongBot(weights=newest)._loaded().networks[players]
        layers = {name: coarser(name, layer) for name, layer in network.layers.items()}
        # The value head stays poor on the dear decks that it has met, so the range is not widened.
        coverage = {**network.coverage, **networks[players].coverage}
        networks[players] = dataclasses.replace(network, layers=layers, coverage=coverage)
    target = ROOT / "splendor/games" / options.game / "data/expert.npz"
    weight_files.save(weight_files.Weights(networks), target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=("train", "ship"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--game", choices=STAGES, default="base")
    parser.add_argument("--players", type=int, nargs="+")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    {"train": train, "ship": ship}[options.step](options)
