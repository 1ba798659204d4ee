"""Measure each seat's share of wins along the ladder of bots, and draw docs/first-player.png.

    python tools/first_seat.py FOLDER

It keeps its tallies in FOLDER, so it resumes after a stop, and larger sizes go on from smaller.
"""

import argparse
import dataclasses
from pathlib import Path

import pandas as pd

import splendor as sp

PICTURE = Path(__file__).parents[1] / "docs" / "first-player.png"
LADDER = {
    "random": {"games": 1_000_000},
    "greedy": {"games": 1_000_000},
    "heuristic": {"games": 1_000_000},
    "strong": {"precision": 0.002},
    "expert:budget=400": {"precision": 0.015, "adjust_luck": True},
}


def main(folder, workers):
    studies = []
    for bot, options in LADDER.items():
        out = folder / bot.replace(":", "-")
        studies.append(
            sp.first_player_advantage(bot=bot, seed=1, out=out, workers=workers, **options)
        )
        print(studies[-1], end="\n\n", flush=True)
    ladder = dataclasses.replace(
        studies[0],
        table=pd.concat([study.table.astype({"bot": str}) for study in studies]),
        _chart=studies[0]._chart._replace(kind="ladder"),
    )
    ladder.plot().figure.savefig(PICTURE, dpi=130)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int)
    main(**vars(parser.parse_args()))
