"""Powers: their speed, whether the bots understand them, and whether `check_cards` prices them."""

import random
import statistics
import time

import numpy as np
import pytest

import splendor as sp
from splendor import _core as core
from splendor.bots.seating import lineup, to_bot
from splendor.games.expansions.adapter import ExpansionsAdapter
from splendor.games.expansions.spec import Expansions
from splendor.games.expansions.training import HELD_OUT, POWER_KINDS, with_random_powers
from splendor.play.moves import adapter_for

OPTIONS = {"workers": 1, "progress": False}


def deck(seed, kinds=POWER_KINDS):
    """A fifth of its cards have powers."""
    return sp.Rules(cards=with_random_powers(random.Random(seed), sp.Rules(), 0.2, kinds).cards)


def unseen_decks(count):
    """Each has both kinds of a pair that training keeps apart, and three others."""
    rng = random.Random(0)
    pairs = (HELD_OUT[at % len(HELD_OUT)] for at in range(count))
    return [deck(at, [*pair, *pair, *rng.sample(POWER_KINDS, 3)]) for at, pair in enumerate(pairs)]


def play(adapter, bots, games):
    seats = lineup(adapter, list(map(to_bot, bots)), core.Flag())
    results = core.play_games(adapter.ruleset, seats, 1, 0, games)
    return adapter.spec.result.array(results).reshape(games, -1)


def turns_a_second(rules, bot, players, games):
    """Extra turns are not counted."""
    adapter = adapter_for(rules, players)
    started = time.thread_time()
    rounds = play(adapter, [bot] * players, games)["rounds"]
    return rounds.sum() / (time.thread_time() - started)


@pytest.mark.speed
@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(("bot", "games", "least"), [("random", 2000, 0.3), ("strong", 60, 0.5)])
def test_speed(report, one_core, bot, games, least, players):
    ratios = [
        statistics.median(
            turns_a_second(rules, bot, players, games)
            / turns_a_second(sp.Rules(), bot, players, games)
            for _ in range(7)
        )
        for rules in map(deck, range(10))
    ]
    ratio, ends = statistics.median(ratios), f"{min(ratios):.2f} to {max(ratios):.2f}"
    report(
        f"{bot}, powers, {players} players: turns a second", f"{ratio:.2f} ({ends}) of the base's"
    )
    assert ratio >= least


def test_strong_beats_itself_blind_to_powers(report):
    """The blind seat's network reads no power, and its checks of the end are off. It still has
    the true legal moves, and the true position after each of the few moves that it evaluates."""
    shares = []
    for rules in unseen_decks(30):
        tables = (ExpansionsAdapter(Expansions(), rules, 2, sp.Move, [1 - at]) for at in (0, 1))
        wins = [play(one, ["strong"] * 2, 500)["win_parts"][:, at] for at, one in enumerate(tables)]
        shares.append(np.mean(wins) / core.whole_win(2))
    mean, error = np.mean(shares), 2 * np.std(shares, ddof=1) / len(shares) ** 0.5
    report(
        "strong against itself blind, on 30 unseen decks",
        f"{mean:.1%} (+-{error:.1%}); by deck {min(shares):.0%} to {max(shares):.0%}",
    )
    assert mean >= 0.6


def test_an_hour_of_fine_tuning_gains_little(report, request, tmp_path):
    if not request.config.getoption("--long"):
        pytest.skip("it trains for an hour; give --long")
    (rules,), spent, bot = unseen_decks(1), 0, sp.StrongBot()
    while spent < 3600:
        started = time.process_time()
        tuned = sp.train_expert(
            tmp_path / f"{spent:.0f}", players=2, start=bot, rules=rules, seed=1, **OPTIONS
        )
        spent, bot = spent + time.process_time() - started, sp.StrongBot(weights=tuned.weights)
    study = sp.tournament([bot], field="strong", games=20_000, rules=rules, seed=1, **OPTIONS)
    gain = study.table.win_rate.iloc[0] - 0.5
    report(f"the gain of {spent / 60:.0f} minutes of fine-tuning", f"{100 * gain:.1f} points")
    assert gain < 0.1
