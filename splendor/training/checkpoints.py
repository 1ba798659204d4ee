"""How far a training has come, and the folder that remembers it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from splendor.bots import networks as weight_files
from splendor.bots.networks import Network, Weights
from splendor.training.learner import Learner
from splendor.util import files

KIND = "training"
FILES = ("checkpoint.npz", "weights.npz", "history.csv", "verdict.txt")
CHECKPOINT, WEIGHTS, HISTORY, VERDICT = FILES
_POOL, _POOL_PREFIX = "elders", "elder_"  # as checkpoints of version 1 have them
_COLUMNS = ("players", "generation", "against_heuristic", "against_previous")


@dataclass
class Progress:
    networks: dict[int, Network]  # the newest for each number of players
    history: list[dict[str, Any]] = field(default_factory=list)  # a row for each generation
    learner: Learner | None = None
    opponent_pool: list[Network] = field(default_factory=list)

    def generations(self, players: int) -> int:
        return sum(row["players"] == players for row in self.history)


def save(progress: Progress, folder: Path) -> None:
    """The checkpoint alone is read back, so a stop between the files loses nothing."""
    assert progress.learner is not None
    coverages, arrays = weight_files.pack(progress.networks)
    opponent_pool, pool_arrays = weight_files.pack(
        dict(enumerate(progress.opponent_pool)), _POOL_PREFIX
    )
    about: dict[str, Any] = {"format": "a checkpoint", "history": progress.history}
    about |= {"coverage": coverages, _POOL: opponent_pool}
    arrays |= pool_arrays | progress.learner.state()
    weight_files.write_arrays(folder / CHECKPOINT, about, arrays)
    publish(progress, folder)


def publish(progress: Progress, folder: Path) -> None:
    weight_files.save(Weights(progress.networks), folder / WEIGHTS)
    rows = [_COLUMNS, *([row[column] for column in _COLUMNS] for row in progress.history)]
    files.write_text(folder / HISTORY, "".join(",".join(map(str, row)) + "\n" for row in rows))


def load(folder: Path, game: str) -> Progress | None:
    path = folder / CHECKPOINT
    if not path.exists():
        return None
    with weight_files.reading_arrays(files.read_bytes(path, weight_files.MAX_BYTES), path) as (
        about,
        arrays,
    ):
        return Progress(
            weight_files.unpack(game, about["coverage"], arrays),
            [{column: row[column] for column in _COLUMNS} for row in about["history"]],
            Learner.restored(game, arrays),
            list(weight_files.unpack(game, about[_POOL], arrays, _POOL_PREFIX).values()),
        )
