"""Each bot's strength against a table of the rung below, and its cost."""

import pytest

import splendor as sp

# A bot, the rung below, and the games to play with two players; more players play half as many.
RUNGS = [
    ("greedy", "random", 20_000),
    ("heuristic", "greedy", 20_000),
    ("search", "heuristic", 2000),
    ("search:budget=2000", "search", 1000),
    ("strong", "search", 2000),
    ("expert", "strong", 600),
]
TIMED_GAMES = dict.fromkeys(["random", "greedy", "heuristic"], 20_000)
TIMED_GAMES |= {"search": 4, "strong": 500, "expert:budget=400": 10, "expert": 2}


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("bot", "below", "games"), RUNGS)
def test_rung(benchmark, report, bot, below, games, players):
    if "budget" in bot and players > 2:
        pytest.skip("other budgets are measured with two players")
    games //= 1 if players == 2 else 2
    options = {"players": players, "seed": 1, "progress": False}
    study = benchmark.pedantic(sp.tournament, ([bot],), options | {"field": below, "games": games})
    row = study.table.set_index("bot").loc[bot]
    report(
        f"{bot} against {below}, {players} players, {row.games:,.0f} games",
        f"{row.win_rate:.1%} ({row.low:.1%} to {row.high:.1%})",
    )


@pytest.mark.speed
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("bot", TIMED_GAMES)
def test_speed(benchmark, report, bot, players):
    games, options = TIMED_GAMES[bot], {"players": players, "bots": bot, "seed": 1, "workers": 1}
    run = benchmark.pedantic(sp.simulate, (games,), options, rounds=5)
    seconds = benchmark.stats.stats.median
    report(
        f"{bot}, {players} players",
        f"{seconds / run.games.rounds.sum() / players * 1e6:,.2f} microseconds a turn; "
        f"{games / seconds:,.1f} games a second",
    )
