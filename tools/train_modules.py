"""Make the shipped weights of the expansions and Marvel, games/expansions/data/expert.npz.

    python tools/train_modules.py train FOLDER [--players 2 3 4] [--workers N]
    python tools/train_modules.py ship FOLDER

`train` starts from the base game's weights of one commit, and resumes after a stop. `ship` rounds
the networks, and writes the file.
"""

import argparse
import dataclasses
import subprocess
from pathlib import Path

import numpy as np

import splendor as sp
from splendor.bots import networks as weight_files
from splendor.games.expansions.spec import Expansions
from splendor.games.expansions.training import PRESETS
from splendor.rules.presets import MODULES
from splendor.training.learner import adopted

ROOT = Path(__file__).resolve().parents[1]
BASE_WEIGHTS = "679b2b1:splendor/data/base/expert.npz"
# A game that is listed more often is played more often. Marvel shares its rules with no other.
GAMES = [*PRESETS, *MODULES, "cities", *["+".join(MODULES)] * 2, *["marvel"] * 4]
GENERATIONS = {2: 8, 3: 4, 4: 4}
POSITIONS = 1_500_000


def trained(options, players):
    file = options.folder / f"{players}-players" / "weights.npz"
    return sp.StrongBot(weights=file)._loaded().networks[players]


def first_network(players):
    content = subprocess.check_output(["git", "show", BASE_WEIGHTS], cwd=ROOT)
    return adopted(Expansions(), weight_files.parse(content, BASE_WEIGHTS).networks[players])


def train(options):
    options.folder.mkdir(parents=True, exist_ok=True)
    for players in options.players:
        start = options.folder / f"start-{players}.npz"
        weight_files.save(weight_files.Weights({players: first_network(players)}), start)
        sp.train_expert(
            options.folder / f"{players}-players",
            players=players,
            start=sp.ExpertBot(weights=start),
            rules=[sp.preset(name) for name in GAMES],
            generations=GENERATIONS[players],
            positions=POSITIONS,
            seed=1,
            workers=options.workers,
        )


def coarser(name, layer):
    """The last bits of an embedding do little for play, and take much room in a file."""
    step = 1 if not name.endswith(("parts", "traits")) else 48 if "policy" in name else 8
    return (np.rint(layer / step) * step).astype(np.int16)


def ship(options):
    networks = {}
    for players in options.players:
        network = trained(options, players)
        layers = {name: coarser(name, layer) for name, layer in network.layers.items()}
        networks[players] = dataclasses.replace(network, layers=layers)
    weight_files.save(
        weight_files.Weights(networks), ROOT / "splendor/games/expansions/data/expert.npz"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=("train", "ship"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--players", type=int, nargs="+", choices=(2, 3, 4), default=(2, 3, 4))
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    {"train": train, "ship": ship}[options.step](options)
