"""How well `tune` finds designs, and how well the card check prices a deck.

The planted problems are played by `heuristic`, so that there can be many. The timed ones, and the
cards, are played by the default bot on one thread, and give its CPU time.
"""

import itertools
import random
import time

import numpy as np
import pandas as pd
import pytest

import splendor as sp
from splendor.studies.confirmation import confirm
from splendor.studies.design_space import Space, head_start_axes, rule_axis
from splendor.studies.goals import Bench, checked_goals
from splendor.studies.lab import Lab

QUICK = {"bot": "heuristic", "workers": 1}
RULES = {
    "target_points": range(11, 20),
    "gold": range(1, 7),
    "token_limit": range(7, 13),
    "reserve_limit": range(1, 5),
    "market_width": range(3, 7),
    "noble_points": range(1, 6),
    "take_two_stack": range(2, 6),
    "tie_break": ["fewest_cards", "most_cards", "shared", "later_seat"],
}
# How far a planted goal reaches either way from the hidden design's figure.
ROOM = {"rounds": 0.15, "nobles": 0.05, "margin": 0.1, "comebacks": 0.01, "seat_gap": 0.015}
MOST_DRAWS = 1000


def figures(rules, players, games, seed):
    """Each metric's mean and standard error, from `simulate` and not from the search's own sums."""
    run = sp.simulate(games, players=players, bots="heuristic", rules=rules, seed=seed, workers=1)
    ended = (run.games.ending == "target").to_numpy()
    wins, nobles = (
        run.seats[name].to_numpy(float).reshape(-1, players) for name in ("win", "nobles")
    )
    means = wins.mean(axis=0)
    values = {
        "rounds": run.games.rounds[ended],
        "nobles": nobles.sum(axis=1)[ended],
        "margin": run.games.margin[ended],
        "comebacks": run.games.comeback[ended],
        "seat_gap": wins[:, means.argmax()] - wins[:, means.argmin()],
        "unfinished": ~ended,
    }
    return {name: (np.mean(one), np.std(one) / len(one) ** 0.5) for name, one in values.items()}


def space_of(vary, counts):
    rules = sp.Rules()
    axes = [rule_axis(rules, name, vary[name], counts) for name in vary if name in RULES]
    return Space(rules, axes + head_start_axes(rules, max(counts)) * ("handicaps" in vary), counts)


def draws(space, seed):
    """Designs at random. Head starts are small, as the planted ones are."""
    designs = dict.fromkeys(space.spread(5 * MOST_DRAWS, np.random.default_rng(seed)))
    return filter(None, map(space.rules_of, designs))


def planted(seed):
    """Four or five things to vary, and two or three goals that a hidden design meets."""
    rng, counts = random.Random(seed), [(2,), (2,), (3,), (2,), (2, 4)][seed % 5]
    names = ["target_points", *rng.sample(list(RULES)[1:], 3 + seed % 2)]
    vary, goals = {name: RULES[name] for name in names}, ["rounds"]
    if seed % 5 in (1, 2):
        vary["handicaps"] = True
        goals.append("seat_gap")
    goals += rng.sample(["nobles", "margin", "comebacks"], 1 + (seed % 5 == 3))
    for hidden in draws(space_of(vary, counts), seed):
        rough = [figures(hidden, count, 2000, seed) for count in counts]
        if all(one["unfinished"][0] < 0.02 and one["seat_gap"][0] < 0.12 for one in rough):
            break
    known = {count: figures(hidden, count, 60_000, seed) for count in counts}
    want = {
        goal: {
            count: ((own[goal][0] - ROOM[goal]) * (goal != "seat_gap"), own[goal][0] + ROOM[goal])
            for count, own in known.items()
        }
        for goal in goals
    }
    return vary, want, counts


def holds(rules, want, counts, seed):
    fresh = {count: figures(rules, count, 100_000, seed) for count in counts}
    return all(
        low - 2 * error <= value <= high + 2 * error
        for goal, ranges in want.items()
        for count, (low, high) in ranges.items()
        for value, error in [fresh[count][goal]]
    )


def tuned(seed):
    vary, want, counts = planted(seed)
    study = sp.tune(vary, want, players=counts, seed=seed, **QUICK)
    found = study.found.get(counts[0])
    games = study.details["games"].games.sum()
    return {"found": bool(found), "games": games} | {
        "holds": bool(found) and holds(found, want, counts, 1000 + seed)
    }


def at_random(seed):
    """The games until a design drawn at random passes the same confirmation."""
    vary, want, counts = planted(seed)
    goals, bot = checked_goals(want, sp.Rules(), counts, {}), sp.HeuristicBot()
    with Lab("random", [bot], None, seed, 1, False, None, None) as lab:
        bench = Bench(lab, bot, goals, {})
        for rules in itertools.islice(draws(space_of(vary, counts), 1000 + seed), MOST_DRAWS):
            if confirm(bench, rules, 512_000, goals).passes:
                return {"found": True, "games": bench.games}
    return {"found": False, "games": bench.games}


@pytest.fixture(scope="module")
def solved():
    return pd.DataFrame(map(tuned, range(20)))


def test_planted_problems(report, benchmark, solved):
    benchmark.pedantic(len, (solved,), rounds=1)
    report("planted problems that tune solved", f"{solved.found.sum()} of {len(solved)}")
    report("solutions that held on 100,000 fresh games", f"{solved.holds.sum()}")


def test_against_random_search(report, benchmark, solved):
    drawn = benchmark.pedantic(lambda: pd.DataFrame(map(at_random, solved.index)), rounds=1)
    report(f"solved by up to {MOST_DRAWS:,} random designs", f"{drawn.found.sum()} of {len(drawn)}")
    report("games of tune; of random search", f"{solved.games.sum():,}; {drawn.games.sum():,}")
    ratio, median = solved.games.sum() / drawn.games.sum(), (solved.games / drawn.games).median()
    report("tune's share of those games", f"{ratio:.2f} in all, {median:.2f} in the median problem")


def insoluble(seed):
    """Every design is played, and the goals are set where none lies, most of them narrowly."""
    other = ["gold", "token_limit", "market_width", "noble_points", "reserve_limit"][seed // 2]
    vary = {"target_points": range(13, 17), other: RULES[other][1:4]}
    designs = (
        sp.Rules(**dict(zip(vary, one, strict=True))) for one in itertools.product(*vary.values())
    )
    known = [figures(rules, 2, 20_000, seed) for rules in designs]
    if seed % 4 == 0:  # between two neighbours
        rounds = sorted(one["rounds"][0] for one in known)
        low, high = max(itertools.pairwise(rounds), key=lambda pair: pair[1] - pair[0])
        return vary, {"rounds": (low + 0.04, high - 0.04)}
    if seed % 4 == 2:  # just beyond the best
        value, error = max(one["comebacks"] for one in known)
        return vary, {"comebacks": (value + 3 * error, 1)}
    longest = sorted(one["rounds"][0] for one in known)[3] + 0.04  # each is possible alone
    value, error = max(one["nobles"] for one in known if one["rounds"][0] < longest + 0.04)
    return vary, {"rounds": (0, longest), "nobles": (value + 3 * error, None)}


def test_problems_without_a_solution(report, benchmark):
    studies = benchmark.pedantic(
        lambda: [sp.tune(*insoluble(seed), seed=seed, **QUICK) for seed in range(10)], rounds=1
    )
    report("insoluble problems claimed", f"{sum(bool(one.found) for one in studies)} of 10")
    named = sum(len(one.details["conflicts"]) > 0 for one in studies)
    report("of them, with the goals at fault named", f"{named}")


def timed(benchmark, call):
    started = time.process_time()
    return benchmark.pedantic(call, rounds=1), time.process_time() - started


@pytest.mark.parametrize("seed", [1, 2])
def test_four_rules_and_two_goals(report, benchmark, seed):
    vary = {name: RULES[name] for name in ("target_points", "gold", "token_limit")}
    vary |= {"handicaps": True} if seed == 1 else {"tie_break": RULES["tie_break"]}
    want = {"seat_gap": (0, 0.02 if seed == 1 else 0.04), "rounds": (22, 24)}
    study, seconds = timed(benchmark, lambda: sp.tune(vary, want, seed=seed, workers=1))
    outcome = study.table.change[0] if study.found else "nothing"
    games = study.details["games"].games.sum()
    report(f"tune of {', '.join(vary)}", f"{seconds:.0f} s of CPU, {games:,} games: {outcome}")


def repriced(card, gems, rng):
    """Each gem is added to one of its colours at random, or taken from one."""
    cost = list(card.cost)
    for _ in range(gems if gems > 0 else min(-gems, sum(cost) - 1)):
        cost[rng.choice([at for at, amount in enumerate(cost) if amount])] += 1 if gems > 0 else -1
    return card._replace(cost=sp.Gems(*cost))


def spoilt(seed):
    """Thirty cards are each two to four gems too cheap or too dear."""
    rng = random.Random(seed)
    cards = rng.sample(sp.Rules().cards, 30)
    return sp.Rules(
        cards={"replace": [repriced(one, rng.choice([-4, -3, -2, 2, 3, 4]), rng) for one in cards]}
    )


@pytest.mark.parametrize("call", ["check_cards", "tune"])
def test_a_spoilt_deck(report, benchmark, call):
    seed = 1 + (call == "tune")
    options = {"rules": spoilt(seed), "seed": seed, "workers": 1}
    study, seconds = timed(
        benchmark,
        lambda: (
            sp.tune({"prices": True}, **options) if call == "tune" else sp.check_cards(**options)
        ),
    )
    changes = len(set(study.found[2].cards) - set(study.rules.cards))
    fresh = sp.check_cards(rules=study.found[2], cards=range(90), seed=1000 + seed, workers=1)
    report(f"{call} of a deck with 30 prices spoilt", f"{seconds:.0f} s of CPU, {changes} changes")
    report(
        f"a fresh check of all 90 after {call}", str(fresh.table.verdict.value_counts().to_dict())
    )


def test_worth(report, benchmark):
    """Twelve cards at a time, each two gems dearer in colours that it already needs."""
    rng, options = random.Random(1), {"games": 8000, "tolerance": 100, "margin": 0.5, "workers": 1}

    def falls(seed):
        cards = rng.sample(sp.Rules().cards, 12)
        dearer = sp.Rules(cards={"replace": [repriced(card, 2, rng) for card in cards]})
        before, after = (
            sp.check_cards(
                rules=rules, cards=[card.id for card in cards], seed=own, **options
            ).table
            for rules, own in ((None, seed), (dearer, 1000 + seed))
        )
        return before.worth - after.worth

    fall = benchmark.pedantic(lambda: pd.concat(map(falls, range(3))), rounds=1)
    report("falls in worth within 1 of 2", f"{((fall - 2).abs() <= 1).sum()} of {len(fall)}")
    report("those falls", f"{fall.mean():.2f} on average, {fall.min():.2f} to {fall.max():.2f}")
