"""Whole games through `simulate`, with its tables."""

import functools
import os
import statistics
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import splendor as sp
from splendor import _core as core
from splendor.batch.jobs import Contest
from splendor.bots.seating import to_seats

pytestmark = pytest.mark.speed

GAMES = {"random": 60_000, "greedy": 60_000, "heuristic": 15_000}
RATIOS = defaultdict(list)


def games_played(bot, players=3, games=None, **options):
    options = {"workers": 1, "progress": False} | options
    run = sp.simulate(games or GAMES[bot], players=players, bots=bot, seed=1, **options)
    assert len(run.seats) == players * len(run.games)
    return len(run)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("bot", GAMES)
def test_against_the_yardstick(against, report, yardstick, one_core, bot, players):
    other = "random" if bot == "random" else "greedy"
    RATIOS[bot].append(
        against(
            f"{bot}, {players} players / the yardstick's {other}",
            lambda: games_played(bot, players),
            lambda: yardstick(other, players, GAMES[other]),
        )
    )
    if len(RATIOS[bot]) == 3:
        report(f"{bot} / the yardstick, median", f"{statistics.median(RATIOS[bot]):.2f}")


def house_rules():
    cards = sp.cards()
    dearer = cards.assign(red=cards.red + (cards.id % 3 == 0))
    house = sp.Rules(
        target_points=18,
        gems=6,
        short_takes=True,
        tie_break="later_seat",
        handicaps={1: sp.Handicap(tokens="gold")},
        cards=pd.concat([dearer, cards.head(30)]).drop(columns="id"),
    )
    return {
        "house rules and 120 cards": house,
        "the same with a banned card": house.replace(restrictions={0: sp.Restriction(cards=5)}),
        "the same with 18 places, 6 reserves": house.replace(market_width=6, reserve_limit=6),
    }


@pytest.mark.parametrize("name", house_rules())
@pytest.mark.parametrize("bot", GAMES)
def test_house_rules(against, rate_of, one_core, bot, name):
    def turns(rules):  # not games, whose length is the rules' own affair
        run = sp.simulate(GAMES[bot] // 3, players=3, bots=bot, rules=rules, seed=1, workers=1)
        return len(run.seats) * run.games.rounds.mean()

    work = functools.partial(turns, house_rules()[name])
    against(f"{bot}, {name} / official, turns", work, lambda: rate_of(lambda: turns(None)))


def mean_over_two_cores(rate):
    """Left alone, one thread would settle on the faster core, and flatter the base of the ratio."""
    if not hasattr(os, "sched_setaffinity"):
        return rate()
    usual, rates = os.sched_getaffinity(0), []
    for core_number in sorted(usual)[:2]:
        os.sched_setaffinity(0, {core_number})
        rates.append(rate())
    os.sched_setaffinity(0, usual)
    return statistics.mean(rates)


@pytest.mark.parametrize("bot", ["greedy", "heuristic"])
def test_two_threads(against, rate_of, bot):
    alone = functools.partial(rate_of, lambda: games_played(bot, games=2 * GAMES[bot]))
    against(
        f"{bot}, two threads / one",
        lambda: games_played(bot, games=4 * GAMES[bot], workers=2),
        lambda: mean_over_two_cores(alone),
    )


def test_two_yardsticks(against, rate_of, yardstick):
    """What the machine itself gives for a second core."""

    def played(copies):
        with ThreadPoolExecutor(copies) as pool:
            list(pool.map(lambda _: yardstick("greedy", 3, 100_000), range(copies)))
        return copies * 100_000

    alone = functools.partial(rate_of, lambda: played(1))
    against("two yardsticks at once / one", lambda: played(2), lambda: mean_over_two_cores(alone))


@pytest.mark.parametrize("bot", ["greedy", "heuristic"])
@pytest.mark.parametrize("kernel", sp.kernels()[1:])
def test_other_kernels(against, rate_of, one_core, kernel, bot):
    def played_on(name):
        sp.use_kernel(name)
        try:
            return games_played(bot, games=GAMES[bot] // 3)
        finally:
            sp.use_kernel(sp.kernels()[0])

    usual = functools.partial(played_on, sp.kernel())
    against(
        f"{bot}, {kernel} / {sp.kernel()}", lambda: played_on(kernel), lambda: rate_of(usual), 5
    )


def test_basic_tables(against, rate_of, one_core):
    contest, games = Contest(sp.Rules(), to_seats("greedy", 3)), range(GAMES["greedy"])
    against(
        "greedy, with games and seats / with no tables",
        lambda: games_played("greedy"),
        lambda: rate_of(lambda: len(contest.play(1, games, core.Flag()).results)),
    )
