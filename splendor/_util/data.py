"""The data that the package ships, in a folder for each game."""

import hashlib
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
BASE_DATA = DATA / "base"
_TILES = ("cities", "orient", "posts")
# By name, so that a stray file or folder among them does not count.
FILES = (
    *("base/cards.csv", "base/expert.npz", "base/heuristic.json", "base/nobles.csv"),
    "base/extra_nobles.csv",
    *(f"modules/{name}{edition}.csv" for name in _TILES for edition in ("", "_2017")),
    "modules/expert.npz",
    *("marvel/cards.csv", "marvel/locations.csv"),
    *("duel/cards.csv", "duel/expert.npz", "duel/royals.csv"),
    *("duel/counterfeiters.csv", "duel/counterfeiters_royals.csv"),
)


def weights_file(engine: str) -> str:
    return f"{'base' if engine == 'classic' else engine}/expert.npz"


def digest(folder: Path = DATA) -> str:
    """The same whichever line endings a checkout gave the text files."""
    hashed = hashlib.sha256()
    for name in FILES:
        content = (folder / name).read_bytes()
        hashed.update(content if name.endswith(".npz") else content.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()[:8]
