"""Make the shipped weights of the base game or of Duel.

    python tools/train_shipped.py train FOLDER [--game duel] [--players 2 3 4] [--workers N]
    python tools/train_shipped.py ship FOLDER [--game duel] [--players 2 3 4] [--workers N]

`train` goes on from the weights of release 0.2.0, which this script and tools/train_duel.py made
there. It resumes after a stop. `ship` rounds and calibrates the newest networks, and puts them in
the game's expert.npz.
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
from splendor.training.calibration import calibrated

ROOT = Path(__file__).resolve().parents[1]
# In the proportions in which they are played.
PRESETS = {"base": ["base"], "duel": ["duel"] * 3 + ["duel+counterfeiters"] * 2}
PLAYERS = {"base": [2, 3, 4], "duel": [2]}
POSITIONS = {"base": 12_000_000, "duel": 9_000_000}  # in a stage, which starts from the one before
STAGES = 2
CALIBRATION_GAMES = {"base": 8000, "duel": 3000}
CALIBRATION_SEED = 2**40  # which no study of ours uses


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


def train(options, players):
    first = options.folder / f"{options.game}-first.npz"
    if not first.exists():
        options.folder.mkdir(parents=True, exist_ok=True)
        weight_files.save(first_weights(options.game), first)
    bot = sp.ExpertBot(weights=first)
    for number in range(1, options.stages + 1):
        bot = sp.train_expert(
            stage_folder(options, players, number),
            players=players,
            start=bot,
            rules=[sp.preset(name) for name in PRESETS[options.game]],
            generations=1,
            positions=POSITIONS[options.game],
            seed=options.seed + number,
            workers=options.workers,
        )


def coarser(name, layer):
    """The last bits of an embedding do nothing for play, and take much room in a file."""
    step = 1 if not name.endswith(("parts", "traits")) else 24 if "policy" in name else 6
    return (np.rint(layer / step) * step).astype(np.int16)


def ship(options, players):
    game, newest = options.game, stage_folder(options, players, options.stages) / "weights.npz"
    network = sp.StrongBot(weights=newest)._loaded().networks[players]
    layers = {name: coarser(name, layer) for name, layer in network.layers.items()}
    # The value head stays poor on the dear decks that it has met, so the range is not widened.
    coverage = {**network.coverage, **first_weights(game).networks[players].coverage}
    network = dataclasses.replace(network, layers=layers, coverage=coverage)
    adapters = [adapter_for(sp.preset(name), players) for name in PRESETS[game]]
    with ThreadPoolExecutor(options.workers) as pool:
        network = calibrated(network, adapters, CALIBRATION_GAMES[game], CALIBRATION_SEED, pool)
    target = ROOT / "splendor/games" / game / "data/expert.npz"
    others = sp.StrongBot(weights=target)._loaded().networks
    weight_files.save(weight_files.Weights({**others, players: network}), target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=("train", "ship"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--game", choices=PRESETS, default="base")
    parser.add_argument("--players", type=int, nargs="+")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--stages", type=int, default=STAGES)
    parser.add_argument("--seed", type=int, default=0, help="another gives another network")
    options = parser.parse_args()
    for players in options.players or PLAYERS[options.game]:
        {"train": train, "ship": ship}[options.step](options, players)
