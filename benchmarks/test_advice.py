"""How well the card check finds planted cards, and whether the newer studies' intervals cover."""

import random
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import splendor as sp
from splendor.cli import main

TRIALS = 20


def recoloured(card, rng):
    """An ordinary new card: an official one's points and amounts, in any colours."""
    amounts = list(card.cost[:5])
    rng.shuffle(amounts)
    return card._replace(bonus=rng.choice(sp.Gems._fields[:5]), cost=sp.Gems(*amounts))


def expansion(seed):
    """Twelve cards. The first has half its price and a point more; the second costs six more."""
    rng = random.Random(seed)
    strong, weak, *ordinary = (recoloured(card, rng) for card in rng.sample(sp.Rules().cards, 12))
    strong = strong._replace(cost=sp.Gems(*(n // 2 for n in strong.cost)), points=strong.points + 1)
    dearer = list(weak.cost)
    used = [colour for colour, amount in enumerate(dearer) if amount]
    for extra in range(6):
        dearer[used[extra % len(used)]] += 1
    cards = [strong, weak._replace(cost=sp.Gems(*dearer)), *ordinary]
    return [card._replace(id=100 + number) for number, card in enumerate(cards)]


def trial(seed):
    started = time.process_time()
    study = sp.check_cards(rules=sp.Rules(cards={"add": expansion(seed)}), seed=seed, workers=1)
    seconds, verdicts = time.process_time() - started, list(study.table.verdict)
    fresh = sp.check_cards(rules=study.found[2], seed=1000 + seed, workers=1).table
    return {
        "found": verdicts[:2] == ["too strong", "too weak"],
        "others": sum(verdict.startswith("too") for verdict in verdicts[2:]),
        "unclear": verdicts.count("unclear"),
        "passes": not fresh.verdict.str.startswith("too").any(),
        "seconds": seconds,
    }


def test_planted_cards(report, benchmark):
    trials = benchmark.pedantic(lambda: pd.DataFrame(map(trial, range(TRIALS))), rounds=1)
    report("check_cards finds both planted cards", f"{trials.found.sum()} of {TRIALS}")
    report("other cards flagged", f"{trials.others.sum()} in all, {trials.others.max()} at most")
    report("cards left unclear", f"{trials.unclear.sum()} of {12 * TRIALS}")
    report("the mended deck passes a fresh check", f"{trials.passes.sum()} of {TRIALS}")
    report(
        "CPU time for twelve cards",
        f"{trials.seconds.mean():.0f} s, {trials.seconds.max():.0f} at most",
    )


def test_from_a_spreadsheet_to_a_report(report, benchmark, tmp_path):
    sheet, page = tmp_path / "cards.xlsx", tmp_path / "report.html"
    rules = sp.Rules(cards={"add": Path(__file__).parents[1] / "docs" / "expansion.csv"})
    rules.table().to_excel(sheet, index=False)
    line = ["report", "--cards", str(sheet), "--out", str(page), "--seed", "1"]
    started = time.process_time()
    assert benchmark.pedantic(main, (line,), rounds=1) == 0
    assert "(Pedlar) is too strong" in page.read_text()
    report("CPU time of a report on a spreadsheet", f"{time.process_time() - started:.0f} s")


SHORT = sp.Rules(target_points=8)
NOISY = ["greedy", *(f"heuristic:noise={noise}" for noise in (0.1, 0.2, 0.3, 0.4))]
PLANS = {
    "a": sp.Restriction(no_reserve=True),
    "b": sp.Restriction(tiers=3),
    "c": sp.Restriction(colours="red"),
}


def check(games, seed):
    cards = range(0, 90, 13)
    return sp.check_cards(
        cards=cards, bot="greedy", games=games, tolerance=100, margin=0.5, seed=seed
    ).table


def own_metric(games, seed):
    metrics = {"most cards": lambda run: run.seats.groupby("game").cards.max()}
    options = {"metrics": metrics, "rules": SHORT, "games": games, "seed": seed}
    return sp.compare({"x": SHORT.replace(gold=2)}, bot="heuristic", **options).table.tail(1)


# By name: a function of the games and the seed, its number of games, and the columns to try.
INTERVALS = {
    "check_cards": (
        check,
        2000,
        [("effect", "low", "high"), ("demand", "demand_low", "demand_high")],
    ),
    "a lineup": (
        lambda games, seed: (
            sp.first_player_advantage(lineup=NOISY[:3], rules=SHORT, games=games, seed=seed).table
        ),
        1200,
        [("win_rate", "low", "high"), ("place", "place_low", "place_high")],
    ),
    "a tournament in rounds": (
        lambda games, seed: sp.tournament(
            NOISY, players=4, rules=SHORT, games=games, seed=seed
        ).table.sort_values("bot", key=lambda names: names.astype(str)),
        480,
        [
            ("win_rate", "low", "high"),
            ("place", "place_low", "place_high"),
            ("rating", "rating_low", "rating_high"),
        ],
    ),
    "a user's metric": (own_metric, 300, [("difference", "low", "high")]),
    "opening_effects": (
        lambda games, seed: (
            sp.opening_effects(bot="greedy", rules=SHORT, games=games, seed=seed).table
        ),
        1000,
        [("effect", "low", "high")],
    ),
    "strategies": (
        lambda games, seed: (
            sp.strategies(PLANS, bot="greedy", rules=SHORT, games=games, seed=seed).table
        ),
        400,
        [("win_rate", "low", "high")],
    ),
    "skill_and_luck": (
        lambda games, seed: (
            sp.skill_and_luck(
                bot="heuristic", ladder=NOISY[:2], rules=SHORT, games=games, seed=seed
            ).table
        ),
        200,
        [("value", "low", "high")],
    ),
}


@pytest.mark.parametrize("name", INTERVALS)
def test_coverage(report, benchmark, name):
    """The truth is a study as large as all the small ones together."""
    study, games, columns = INTERVALS[name]
    repeats = 100
    truth = study(games * repeats, 0)
    tables = benchmark.pedantic(lambda: [study(games, 1 + n) for n in range(repeats)], rounds=1)
    for value, low, high in columns:
        true = truth[value].to_numpy()
        covered = [(one[low].to_numpy() <= true) & (true <= one[high].to_numpy()) for one in tables]
        report(
            f"{name}: intervals of {value} that cover",
            f"{np.mean(covered):.1%} of {np.size(covered)}",
        )
