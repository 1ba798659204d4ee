"""The released bots play the same games for good, so that stored runs can be replayed.

The expert is left out: its `version` says when its play changes.
"""

import json
import sys

import pytest
from release_cases import (
    LINEUPS,
    RUN_TABLES,
    SAMPLES,
    default_versions,
    digest,
    frozen,
    lineup_name,
    play,
)

RELEASED = frozen("games")
COLUMNS = frozen("surface")["columns"]


@pytest.mark.parametrize("lineup", LINEUPS, ids=lineup_name)
def test_the_bots_play_the_released_games(lineup):
    basic, finer = (
        {name: COLUMNS[name] for name in part} for part in (RUN_TABLES[:2], RUN_TABLES[2:])
    )
    for players in (2, 3, 4):
        released_basic, released_finer = RELEASED[lineup_name(lineup)][str(players)]
        logged = play(lineup, players, RUN_TABLES)
        assert digest(logged, basic) == released_basic, f"results of {players} players"
        assert digest(logged, finer) == released_finer, f"turns of {players} players"
        # Without the finer tables, a batch takes another path through the engine.
        assert digest(play(lineup, players), basic) == released_basic, f"{players}, unlogged"


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the sample is of Python 3.11's code")
def test_users_bots_keep_their_default_versions_so_that_their_folders_resume():
    """The fifth carries `strong`, which now plays otherwise, so its folders must not resume."""
    released = json.loads((SAMPLES / "release-0.2.0/versions.json").read_text())
    kept = [new == old for new, old in zip(default_versions(), released, strict=True)]
    assert kept == [True, True, True, True, False, True]
