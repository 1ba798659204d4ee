"""The expansions and Marvel: their speed, the bots' strength, and whether the modules are used."""

import statistics
import time

import pytest

import splendor as sp
from splendor import _core as core
from splendor.bots.seating import lineup, to_bot
from splendor.games.expansions.training import PRESETS
from splendor.games.registry import spec_of
from splendor.play.moves import adapter_for
from splendor.rules.presets import MODULES

ALL = "+".join(MODULES)
GAMES = [*MODULES, ALL, "marvel"]
OPTIONS = {"seed": 1, "workers": 1, "progress": False}


def turns_a_second(preset, bot, players, games):
    adapter = adapter_for(sp.preset(preset), players)
    seats = lineup(adapter, [to_bot(bot)] * players, core.Flag())
    started = time.thread_time()
    results = core.play_games(adapter.ruleset, seats, 1, 0, games)
    seconds = time.thread_time() - started
    return adapter.spec.result.array(results)["rounds"].sum() / seconds


@pytest.mark.speed
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(("bot", "games", "least"), [("random", 2000, 0.3), ("strong", 30, 0.4)])
def test_speed(report, one_core, bot, games, least, players):
    ratios = {
        preset: statistics.median(
            turns_a_second(preset, bot, players, games)
            / turns_a_second("base", bot, players, games)
            for _ in range(7)
        )
        for preset in PRESETS
    }
    for preset, ratio in ratios.items():
        report(
            f"{bot}, {preset}, {players} players: turns a second", f"{ratio:.2f} of the base game's"
        )
    assert min(ratios.values()) >= least


@pytest.mark.parametrize("preset", GAMES)
@pytest.mark.parametrize(
    ("bot", "field", "players", "games", "least"),
    [
        ("strong", "greedy", 2, 1000, 0.93),
        ("strong", "search", 2, 160, 0.65),
        ("strong", "search", 4, 80, None),
        ("expert:budget=400", "strong", 2, 300, None),
    ],
)
def test_strength(report, preset, bot, field, players, games, least):
    """Without a `least` share of wins, it must be clearly above an even one."""
    rules = sp.preset(preset)
    games *= 5 if (preset, players) == ("trading-posts", 4) else 1  # the closest match
    study = sp.tournament([bot], field=field, players=players, games=games, rules=rules, **OPTIONS)
    row = study.table.set_index("bot").loc[bot]
    report(
        f"{bot} against {field}, {preset}, {players} players",
        f"{row.win_rate:.1%} ({row.low:.1%} to {row.high:.1%}) of {row.games:,.0f} games",
    )
    assert row.win_rate >= least if least else row.low > 1 / players


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("preset", GAMES)
def test_strong_finishes(report, preset, players):
    run = sp.simulate(3000, bots=["strong"] * players, rules=sp.preset(preset), **OPTIONS)
    finished = (run.games.ending == "target").mean()
    report(
        f"strong, {preset}, {players} players",
        f"{finished:.2%} of 3,000 games finish, in {run.games.rounds.mean():.1f} rounds",
    )
    assert finished >= 0.999


@pytest.mark.parametrize(
    ("preset", "ban"),
    [
        ("trading-posts", "no trading posts"),
        ("orient", "no Orient cards"),
        ("strongholds", "no conquests"),
    ],
)
def test_a_barred_seat_loses(report, preset, ban):
    rules = sp.preset(preset)
    bans = {ban: spec_of(rules).measures_for(rules).restrictions[ban]}
    study = sp.restricted_play(bans, players=2, games=4000, rules=rules, **OPTIONS)
    row = study.table.iloc[0]
    # The interval is of what the ban costs, against an even share.
    report(
        f"strong with {ban}, 2 players",
        f"{row.win_rate:.1%} ({0.5 - row.high:.1%} to {0.5 - row.low:.1%})",
    )
    assert row.low > 0
