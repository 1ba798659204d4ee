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
    (rules,), calls, bot = unseen_decks(1), [], sp.StrongBot()
    options = {"players": 2, "rules": rules, **OPTIONS}
    while sum(calls) + sum(calls[-1:]) / 2 < 3600:  # the nearest whole number of calls
        started, seed = time.process_time(), len(calls) + 1
        tuned = sp.train_expert(tmp_path / str(seed), start=bot, seed=seed, **options)
        calls.append(time.process_time() - started)
        bot = sp.StrongBot(weights=tuned.weights)
        study = sp.tournament([bot], field="strong", games=20_000, seed=1, **options)
        gain = study.table.win_rate.iloc[0] - 0.5
        report(
            f"the gain of {sum(calls) / 60:.0f} minutes of fine-tuning", f"{100 * gain:.1f} points"
        )
    assert gain < 0.1


def trial(seed):
    """Ten cards with a small power at a fair price, one far too cheap, and one far too dear."""
    rng, official = random.Random(seed), sp.Rules().cards
    fair = {"take 1 gem": 1, "steal 1": 1, "token limit +1": 0, "reserve 1": 0, "discard 1": 0}
    great = ("extra turn; take 3 gems", "each turn: take 1 gold", "3 points per red card; 2 points")
    great += ("free tier 2", "after each purchase: take 2 gems", "double bonus; extra turn")
    small = ("take 1 red", "discard 1", "reserve limit +1", "token limit +1", "steal 1")
    powers = [
        *rng.choices(list(fair.items()), k=10),
        (rng.choice(great), 0),
        (rng.choice(small), 6),
    ]
    models = [*rng.sample(official, 10), rng.choice(official[:40]), rng.choice(official[:70])]
    cards = []
    for number, (card, (power, gems)) in enumerate(zip(models, powers, strict=True), 100):
        cost = list(card.cost)
        for _ in range(gems):
            cost[rng.choice([at for at in range(5) if cost[at]])] += 1
        cards.append(sp.with_power(card._replace(id=number, cost=sp.Gems(*cost)), power))
    return sp.Rules(cards={"add": cards})


def test_check_cards_finds_mispriced_powers(report, request):
    games, found, wrong = request.config.getoption("--check-games"), 0, 0
    for seed in range(20):
        table = sp.check_cards(rules=trial(seed), games=games, seed=seed, **OPTIONS).table
        verdicts = dict(zip(table.card, table.verdict, strict=True))
        found += (verdicts.pop(110), verdicts.pop(111)) == ("too strong", "too weak")
        wrong += sum(verdict.startswith("too") for verdict in verdicts.values())
    report("check_cards finds both mispriced powers", f"in {found} of 20 trials")
    report("check_cards faults a card that was meant to be fair", f"{wrong} of 200")
    assert found >= 18
