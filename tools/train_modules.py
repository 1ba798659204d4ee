"""Make the shipped weights of the expansions' engine, games/expansions/data/expert.npz.

    python tools/train_modules.py train FOLDER [--players 2 3 4 5 6] [--scale 1] [--workers N]
    python tools/train_modules.py ship FOLDER

`train` goes on from the weights that are shipped now, and resumes after a stop. It plays the
modules, Marvel, the base game at large tables, and decks with powers drawn at random. `ship` rounds
the networks, and writes the file. The shipped two-player network's last three rounds had
`--decks 600 --scale 0.9`, and the seeds 4 to 6.
"""

import argparse
import dataclasses
import random
import shutil
from pathlib import Path

import numpy as np

import splendor as sp
from splendor.bots import networks as weight_files
from splendor.games.expansions.training import PRESETS, drawn_powers
from splendor.rules.presets import MODULES, variant_of
from splendor.util.checks import PLAYER_COUNTS

SHIPPED = Path(__file__).resolve().parents[1] / "splendor/games/expansions/data/expert.npz"
# A game that is listed more often is played more often. Marvel shares its rules with no other.
GAMES = [*PRESETS, *MODULES, "cities", *["+".join(MODULES)] * 2, *["marvel"] * 4]
POSITIONS = {2: 10_000_000, 3: 5_000_000, 4: 6_000_000, 5: 4_000_000, 6: 4_000_000}
DECKS = 300  # with powers. Three tables in ten draw powers of their own


def rules_for(players, decks, seed):
    """Two in three have powers, which take longest to learn. Those are mostly on the base game."""
    rng = random.Random(f"{players} {seed}")
    names = [name for name in GAMES if players in variant_of(sp.preset(name)).players]
    with_base = [*names, *["base"] * 2 * len(names)]
    powered = [drawn_powers(rng, sp.preset(rng.choice(with_base))) for _ in range(decks)]
    plain = with_base if players > 4 else names
    count = max(decks // 2, len(plain))
    return [*powered, *(sp.preset(plain[at % len(plain)]) for at in range(count))]


def train(options):
    options.folder.mkdir(parents=True, exist_ok=True)
    if not (start := options.folder / "start.npz").exists():
        shutil.copyfile(SHIPPED, start)
    bot = sp.ExpertBot(weights=start)
    for players in options.players:
        bot = sp.train_expert(
            options.folder / f"{players}-players",
            players=players,
            start=bot,
            rules=rules_for(players, options.decks, options.seed),
            generations=options.generations,
            positions=round(POSITIONS[players] * options.scale),
            seed=options.seed,
            workers=options.workers,
        )


def coarser(name, layer):
    """The last bits of an embedding do little for play, and take much room in a file."""
    step = 1 if not name.endswith(("parts", "traits")) else 48 if "policy" in name else 8
    return (np.rint(layer / step) * step).astype(np.int16)


def ship(options):
    """The networks of any other numbers of players stay as they are."""
    networks = dict(weight_files.shipped("expansions").networks)
    for players in options.players:
        file = options.folder / f"{players}-players" / "weights.npz"
        network = sp.StrongBot(weights=file)._loaded().networks[players]
        layers = {name: coarser(name, layer) for name, layer in network.layers.items()}
        networks[players] = dataclasses.replace(network, layers=layers)
    weight_files.save(weight_files.Weights(networks), SHIPPED)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("step", choices=("train", "ship"))
    parser.add_argument("folder", type=Path)
    counts = {"choices": PLAYER_COUNTS, "default": PLAYER_COUNTS}
    parser.add_argument("--players", type=int, nargs="+", **counts)
    parser.add_argument("--scale", type=float, default=1, help="of the positions in a generation")
    parser.add_argument("--generations", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1, help="give each further round its own")
    parser.add_argument("--decks", type=int, default=DECKS)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    {"train": train, "ship": ship}[options.step](options)
