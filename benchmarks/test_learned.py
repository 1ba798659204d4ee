"""The learned bots beside those of the last release, with more time, and on dear decks."""

import json
import statistics

import numpy as np
import pytest

import splendor as sp
from splendor import _core as core
from splendor.games.base.training import scaled_prices
from splendor.play.moves import adapter_for
from splendor.rules.presets import FIRST_EDITIONS, MODULES
from splendor.util.statistics import Estimate

SEED = 101
ALL = "+".join(MODULES)
EXPERT = "expert:budget=400"
# The release's constants. With them and its weights, today's engine makes the same seats win.
CLOSE_MARGINS = {2: 1.2, 3: 1.5, 4: 1.2}
FORMER = {"afterstate_weight": 1e30, "beaten_chance": 0, "policy_weight": 0.5}
WINS = """
import sys, time
import splendor as sp
for line in sys.stdin:
    name, bot, players, games, seed = line.split()
    options = {"players": int(players), "rules": sp.preset(name), "seed": int(seed), "workers": 1}
    started = time.process_time()
    run = sp.simulate(int(games), bots=bot, **options)
    print([time.process_time() - started, run.seats.win.tolist()], flush=True)
"""


def former(kind, adapter, released):
    folder = adapter.spec.name.replace("expansions", "modules")
    weights = released / "splendor/data" / folder / "expert.npz"
    fields = kind(weights=weights)._native(adapter)
    most, margin = (3, 0.8) if adapter.rules.preset == ALL else (4, CLOSE_MARGINS[adapter.players])
    search = fields["search"] | FORMER | {"close_margin": margin}
    return fields | {"search": search} | ({"budget": most} if kind is sp.StrongBot else {})


def wins(adapter, seats, games):
    """By game and seat."""
    lineup = core.Lineup(adapter.spec.engine, seats, core.Flag())
    results = adapter.spec.result.array(core.play_games(adapter.ruleset, lineup, SEED, 0, games))
    return results["win_parts"].reshape(games, -1) / core.whole_win(adapter.players)


def alone(adapter, bot, field, games):
    """Its share of the wins, from each seat of each deal in turn."""
    seats, deals = range(adapter.players), games // adapter.players
    tables = [[bot if at == seat else field for at in seats] for seat in seats]
    shares = np.mean([wins(adapter, tables[seat], deals)[:, seat] for seat in seats], axis=0)
    low, high = Estimate(shares.mean(), shares.var(ddof=1), deals).share_bounds()
    return f"{shares.mean():.1%} ({low:.1%} to {high:.1%}) of {games:,} games"


OTHER_GAMES = [*MODULES, ALL, *FIRST_EDITIONS, "marvel", "duel", "duel+counterfeiters"]
MATCHES = [
    *((sp.StrongBot, "base", players, 18_000, 300) for players in (2, 3, 4)),
    *((sp.ExpertBot, "base", players, 600, 1) for players in (2, 3, 4)),
    *((sp.StrongBot, name, 2, 6000, 200) for name in OTHER_GAMES),
    *((sp.StrongBot, name, players, 3000, 100) for name in (*MODULES, ALL) for players in (3, 4)),
]


@pytest.mark.parametrize(("kind", "name", "players", "games", "timed"), MATCHES)
def test_among_the_releases(report, benchmark, serve, released, kind, name, players, games, timed):
    # The release played Marvel without its rule for scarce gems.
    rules = sp.Rules(preset=name, short_takes=False) if name == "marvel" else sp.preset(name)
    adapter, sides = adapter_for(rules, players), (serve(WINS, released), serve(WINS))
    new, old = kind()._native(adapter), former(kind, adapter, released)
    orders = [f"{name} {kind()} {players} {timed} {SEED + at}" for at in range(9)]
    rounds = [[json.loads(ask(order)) for ask in sides] for order in orders]
    assert wins(adapter, [old], timed).ravel() == pytest.approx(rounds[0][0][1])
    speed = statistics.median(then[0] / now[0] for then, now in rounds[1:])
    report(
        f"{kind()} among the release's, {name[:20]}, {players} players",
        f"{benchmark.pedantic(alone, (adapter, new, old, games))}, at {speed:.2f} of its speed",
    )


def test_the_expert_gains_from_time(report, benchmark):
    adapter = adapter_for(sp.Rules(), 2)
    slow, quick = (sp.ExpertBot(budget=budget)._native(adapter) for budget in (20_000, 2000))
    result = benchmark.pedantic(alone, (adapter, slow, quick, 400))
    report("expert:budget=20000 against budget=2000", result)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("factor", [0.5, 0.7, 1, 1.4, 2])
def test_other_prices(report, benchmark, factor, players):
    adapter = adapter_for(sp.Rules(**scaled_prices(sp.Rules(), players, factor, factor)), players)
    strong, heuristic = sp.StrongBot()._native(adapter), sp.HeuristicBot()._native(adapter)
    report(
        f"strong among heuristics, prices times {factor}, {players} players",
        benchmark.pedantic(alone, (adapter, strong, heuristic, 2400)),
    )


def last_turn(bot, players, number):
    """If the last seat could score on its last turn, whether it did."""
    game = sp.Game(players, seed=SEED, number=number)
    finished, last = game.playout(bot, seed=SEED), players - 1
    for move in finished.history:
        if (game.round, game.seat) == (finished.round, last):
            break
        game.play(move)

    def points_after(move):
        after = game.copy()
        after.play(move)
        return after.playout("greedy", seed=SEED).outcome.points[last]

    before = game.players[last].points
    could = any(points_after(move) > before for move in game.legal_moves())
    return [finished.outcome.points[last] > before] * could


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("bot", "games"), [("strong", 1000), (EXPERT, 100)])
def test_the_last_seat_scores(report, benchmark, bot, games, players):
    scored = benchmark.pedantic(
        lambda: [did for number in range(games) for did in last_turn(bot, players, number)]
    )
    report(
        f"{bot}, {players} players: a last seat that can score at the end",
        f"does in {sum(scored)} of {len(scored)} games",
    )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_chances_of_an_opening(report, benchmark, players):
    """They should be the shares of experts' games that tools/findings.py gives."""
    openings = (sp.Game(players, seed=SEED, number=number) for number in range(1000))
    chances = benchmark.pedantic(
        lambda: [sp.win_chances(game, bot=EXPERT, seed=SEED) for game in openings]
    )
    means = (100 * np.mean(chances, axis=0)).round(1)
    report(f"each seat's chance in an opening, {players} players", str(means))


@pytest.mark.speed
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_time_of_an_evaluation(report, benchmark, rate_of, one_core, players):
    """From the time that `strong` takes when it evaluates two moves, and when it tries none."""
    adapter = adapter_for(sp.Rules(), players)
    fields = sp.StrongBot()._native(adapter)
    fields["search"] |= {"close_margin": 1000}

    def microseconds(most):
        lineup = core.Lineup(adapter.spec.engine, [fields | {"budget": most}], core.Flag())
        deals = [core.Position(adapter.ruleset, SEED, game) for game in range(200)]
        decisions = sum(len(adapter.history(deal.played_on(lineup))) for deal in deals)
        games_a_second = rate_of(lambda: len(wins(adapter, [fields | {"budget": most}], 200)))
        return 1e6 / (games_a_second * decisions / 200)

    rounds = benchmark.pedantic(lambda: [(microseconds(1), microseconds(2)) for _ in range(7)])
    by_policy, with_two = np.median(rounds, axis=0)
    report(
        f"microseconds with {players} players",
        f"{by_policy:.2f} a policy, {(with_two - by_policy) / 2:.2f} an evaluation",
    )
