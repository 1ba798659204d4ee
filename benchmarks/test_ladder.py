"""Each bot's strength against a table of the rung below, and its cost."""

import pytest

import splendor as sp

# A bot, the rung below, and the games to play with two players; more players play half as many.
RUNGS = [
    ("random", "random", 20_000),
    ("greedy", "random", 20_000),
    ("heuristic", "greedy", 20_000),
    ("search", "heuristic", 2000),
    ("search:budget=2000", "search", 1000),
    ("strong", "search", 2000),
    ("expert", "strong", 600),
    ("expert:budget=40000", "expert", 300),
]


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("bot", "below", "games"), RUNGS)
def test_rung(benchmark, report, bot, below, games, players):
    if "budget" in bot and players > 2:
        pytest.skip("other budgets are measured with two players")
    games //= 1 if players == 2 else 2
    options = {"players": players, "seed": 1, "progress": False}
    row = sp.tournament([bot], field=below, games=games, **options).table.set_index("bot").loc[bot]
    timed = games if games >= 10_000 or bot == "strong" else max(2, games // 200)
    options |= {"bots": bot, "workers": 1}
    run = benchmark.pedantic(sp.simulate, (timed,), options, rounds=5)
    seconds = benchmark.stats.stats.median
    report(
        f"{bot} against {below}, {players} players, {row.games:,.0f} games",
        f"{row.win_rate:.1%} ({row.low:.1%} to {row.high:.1%}); "
        f"{seconds / run.games.rounds.sum() / players * 1e6:,.2f} microseconds a turn; "
        f"{timed / seconds:,.1f} games a second",
    )
