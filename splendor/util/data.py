"""The data that the package ships, in a folder for each game."""

import hashlib
from pathlib import Path

DATA = Path(__file__).parents[1] / "games"
BASE_DATA = DATA / "base" / "data"
_TILES = [f"{name}{edition}" for name in ("cities", "orient", "posts") for edition in ("", "_2017")]
_TABLES = {
    "base": ("cards", "nobles", "extra_nobles"),
    "expansions": (*_TILES, "marvel_cards", "marvel_locations"),
    "duel": ("cards", "royals", "counterfeiters", "counterfeiters_royals"),
}
# By name, so that a stray file or folder among them does not count.
FILES = (
    *(f"{game}/data/{name}.csv" for game, names in _TABLES.items() for name in names),
    *(f"{game}/data/expert.npz" for game in _TABLES),
    "base/data/heuristic.json",
)


def digest(folder: Path = DATA) -> str:
    """The same whichever line endings a checkout gave the text files."""
    hashed = hashlib.sha256()
    for name in FILES:
        content = (folder / name).read_bytes()
        hashed.update(content if name.endswith(".npz") else content.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()[:8]
