"""Duel's speed beside the base game's, and its bots' strength."""

import statistics
import time

import pytest

import splendor as sp

GAMES = ["duel", "duel+counterfeiters"]
EXPERT = "expert:budget=100"


def turns_a_second(preset, bot, games):
    """By CPU time."""
    options = {"bots": bot, "rules": sp.preset(preset), "seed": 1, "workers": 1}
    started = time.process_time()
    run = sp.simulate(games, **options)
    elapsed = time.process_time() - started
    # With two players the base game always plays whole rounds.
    return (2 * run.games.rounds if preset == "base" else run.seats.turns).sum() / elapsed


@pytest.mark.speed
@pytest.mark.parametrize("preset", GAMES)
@pytest.mark.parametrize(("bot", "games"), [("random", 20_000), ("strong", 300)])
def test_speed(report, benchmark, one_core, preset, bot, games):
    pairs = []
    turns_a_second(preset, bot, 10)
    benchmark.pedantic(
        lambda: pairs.append(
            (turns_a_second(preset, bot, games), turns_a_second("base", bot, 4 * games))
        ),
        rounds=7,
    )
    ratio = statistics.median(own / base for own, base in pairs)
    rate = statistics.median(own for own, _ in pairs)
    report(f"{preset}, {bot}: turns / the base game's", f"{ratio:.2f}, {rate:,.0f} a second")


def interval(row):
    return f"{row.win_rate:.2%} ({row.low:.2%} to {row.high:.2%}) of {int(row.games):,}"


@pytest.mark.parametrize("preset", GAMES)
@pytest.mark.parametrize(
    ("bot", "rival", "games"),
    [("strong", "greedy", 4000), ("strong", "search", 200), (EXPERT, "strong", 600)],
)
def test_strength(report, benchmark, preset, bot, rival, games):
    options = {"field": rival, "games": games, "rules": sp.preset(preset), "seed": 101}
    study = benchmark.pedantic(sp.tournament, ([bot],), options | {"players": 2})
    row = study.table.set_index("bot").loc[study.bots[0]]
    report(f"{preset}: {bot} against {rival}", interval(row))
