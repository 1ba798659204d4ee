"""What the tables of turns and purchases cost."""

import pytest

import splendor as sp


@pytest.mark.parametrize(
    ("name", "games"),
    [("base", 40_000), ("cities+trading-posts+orient+strongholds", 8000), ("duel", 8000)],
)
def test_greedy_with_tables_against_without(against, rate_of, name, games):
    """Beside the one worker, the calling thread widens the columns. Both frames are built."""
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
