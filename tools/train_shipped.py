"""Make the shipped weights, splendor/games/base/data/expert.npz.

    python tools/train_shipped.py train FOLDER [--players 2 3 4] [--workers N]
    python tools/train_shipped.py ship FOLDER

`train` goes on from the weights of release 0.1.0, which `splendor train --seed 1` made there. It
resumes after a stop. `ship` calibrates the newest network of each count, and writes the file.
"""

import argparse
import dataclasses
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import splendor as sp
from splendor.bots import networks as weight_files
from splendor.play.moves import adapter_for
from splendor.training.calibration import fitted_sharpness

ROOT = Path(__file__).resolve().parents[1]
FIRST_WEIGHTS = "b161947:splendor/data/expert.npz"
# The generations of each stage, by the number of players. A stage starts from the one before.
STAGES = [{2: 4, 3: 5, 4: 8}]
CALIBRATION = {"games": 2000, "budget": 400, "seed": 2**40}


def stage_folder(options, stage, players):
    return options.folder / f"stage-{stage + 1}-{players}-players"


def train(options):
    first = options.folder / "first.npz"
    if not first.exists():
        options.folder.mkdir(parents=True, exist_ok=True)
        first.write_bytes(subprocess.check_output(["git", "show", FIRST_WEIGHTS], cwd=ROOT))
    for players in options.players:
        bot = sp.ExpertBot(weights=first)
        for stage, generations in enumerate(STAGES):
            if players in generations:
                bot = sp.train_expert(
                    stage_folder(options, stage, players),
                    players=players,
                    start=bot,
                    generations=generations[players],
                    seed=stage + 1,
                    workers=options.workers,
                )


def coarser(name, layer):
    """The last bits of an embedding do nothing for play, and take much room in a file."""
    step = 1 if not name.endswith(("parts", "traits")) else 16 if "policy" in name else 4
    return (np.rint(layer / step) * step).astype(np.int16)


def ship(options):
    networks = dict(weight_files.shipped().networks)
    for players in options.players:
        adapter = adapter_for(sp.Rules(), players)
        files = [stage_folder(options, at, players) / "weights.npz" for at in range(len(STAGES))]
        network = sp.StrongBot(weights=[file for file in files if file.exists()][-1])._network(
            adapter
        )
        layers = {name: coarser(name, layer) for name, layer in network.layers.items()}
        network = dataclasses.replace(network, layers=layers)
        with ThreadPoolExecutor(options.workers) as pool:
            sharpness = fitted_sharpness([adapter], network, pool=pool, **CALIBRATION)
        networks[players] = dataclasses.replace(network, sharpness=sharpness)
        print(f"{players} players: sharpness {sharpness}")
    weight_files.save(weight_files.Weights(networks), ROOT / "splendor/games/base/data/expert.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=("train", "ship"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--players", type=int, nargs="+", choices=(2, 3, 4), default=(2, 3, 4))
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    {"train": train, "ship": ship}[options.step](options)
