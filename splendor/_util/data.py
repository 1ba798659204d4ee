"""The data that the package ships, in a folder for each game."""

import hashlib
from pathlib import Path

_DATA = Path(__file__).parents[1] / "data"
BASE_DATA = _DATA / "base"
# By name, so that a stray file or folder among them does not count.
FILES = ("base/cards.csv", "base/expert.npz", "base/heuristic.json", "base/nobles.csv")


def digest(folder: Path = _DATA) -> str:
    """The same whichever line endings a checkout gave the text files."""
    hashed = hashlib.sha256()
    for name in FILES:
        content = (folder / name).read_bytes()
        hashed.update(content if name.endswith(".npz") else content.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()[:8]
