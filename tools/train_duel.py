"""Make the shipped weights of Duel and The Counterfeiters, splendor/games/duel/data/expert.npz.

    python tools/train_duel.py FOLDER [--workers N]

One network learns both games from nothing. Training resumes after a stop.
"""

import argparse
import dataclasses
from pathlib import Path

from train_shipped import coarser

import splendor as sp
from splendor.bots import networks

TARGET = Path(__file__).resolve().parents[1] / "splendor/games/duel/data/expert.npz"
GAMES = ["duel"] * 3 + ["duel+counterfeiters"] * 2  # in the proportions in which they are played
GENERATIONS, POSITIONS = 12, 2_500_000


def ship(bot):
    network = bot._loaded().networks[2]
    layers = {name: coarser(name, layer) for name, layer in network.layers.items()}
    networks.save(networks.Weights({2: dataclasses.replace(network, layers=layers)}), TARGET)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    ship(
        sp.train_expert(
            options.folder,
            rules=[sp.preset(name) for name in GAMES],
            generations=GENERATIONS,
            positions=POSITIONS,
            seed=1,
            workers=options.workers,
        )
    )
