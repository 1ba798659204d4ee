import gzip
import json

import pytest
from duel_references import replay
from helpers import REFERENCE

FOLDER = REFERENCE


@pytest.mark.slow
@pytest.mark.reference
@pytest.mark.parametrize("name", ["duel", "counterfeiters"])
def test_every_reference_game_replays(name):
    path = FOLDER / f"{name}.jsonl.gz"
    if not path.exists():
        pytest.skip(f"no reference games at {path}; set SPLENDOR_REFERENCE to their folder")
    with gzip.open(path) as lines:
        records = [json.loads(line) for line in lines]
    assert records
    for record in records:
        try:
            replay(record)
        except Exception as error:
            error.add_note(f"in the game from {record['source']}")
            raise
