"""What the tables of turns and purchases cost."""

import time

import pytest

import splendor as sp

pytestmark = pytest.mark.speed


@pytest.fixture
def rate_of():
    """By processor time, since the calling thread widens the columns beside the one worker."""

    def rate(work):
        started = time.process_time()
        return work() / (time.process_time() - started)

    return rate


@pytest.mark.parametrize(
    ("name", "games"),
    [("base", 40_000), ("cities+trading-posts+orient+strongholds", 8000), ("duel", 8000)],
)
def test_greedy_with_tables_against_without(against, rate_of, name, games):
    """Both frames are built."""
    options = {"bots": "greedy", "rules": sp.preset(name), "seed": 1, "workers": 1}

    def with_tables():
        run = sp.simulate(games, tables=["turns", "purchases"], **options)
        assert len(run.turns) > len(run.purchases)
        return games

    def without():
        return len(sp.simulate(2 * games, **options))

    assert (
        against(
            f"greedy with turns and purchases / without, {name}",
            with_tables,
            lambda: rate_of(without),
            9,
        )
        > 0
    )
