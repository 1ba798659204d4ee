"""`strong`'s speed, whether it can stand in for `expert`, and what taking out luck saves."""

import pytest

import splendor as sp

EXPERT = "expert:budget=400"
# Each house rule, with the metrics whose signs are compared.
RULES = {
    "market_width=2": {"market_width": 2},
    "take_two_stack=2": {"take_two_stack": 2},
    "noble_points=10": {"noble_points": 10},
    "token_limit=8": {"token_limit": 8},
    "gold=2": {"gold": 2},
    "gold_per_reserve=2": {"gold_per_reserve": 2},
    "gems=6": {"gems": 6},
    "reserve_limit=1": {"reserve_limit": 1},
}
METRICS = ["first_seat_win_rate", "rounds", "nobles"]
RESTRICTIONS = {
    "no reserving": sp.Restriction(no_reserve=True),
    "no tier 1": sp.Restriction(tiers=1),
    "no taking two": sp.Restriction(no_take_two=True),
}


@pytest.mark.speed
@pytest.mark.parametrize("players", [2, 3, 4])
def test_speed(against, rate_of, one_core, players):
    def games(bot, count):
        return len(sp.simulate(count, players=players, bots=bot, seed=1, workers=1))

    against(
        f"heuristic's games / strong's, {players} players",
        lambda: games("heuristic", 20_000),
        lambda: rate_of(lambda: games("strong", 1000)),
        9,
    )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_finishing(report, benchmark, players):
    options = {"players": players, "bots": "strong", "seed": 101}
    games = benchmark.pedantic(sp.simulate, (20_000,), options).games
    slow = (games.ending != "target") | (games.rounds > 45)
    report(f"strong, {players} players: unfinished or over 45 rounds", f"{slow.sum()} of 20,000")


def effects(bot, games):
    """Each effect, with its sign where the 95% interval leaves out zero."""
    options = {"bot": bot, "games": games, "seed": 101, "progress": False}
    variants = {name: sp.Rules(**changes) for name, changes in RULES.items()}
    changes = sp.compare(variants, **options).table.query("metric in @METRICS")
    rows = {(r.variant, r.metric): (r.difference, r.low, r.high) for r in changes.itertuples()}
    for row in sp.restricted_play(RESTRICTIONS, **options).table.itertuples():
        rows[row.restriction, "win rate lost"] = row.effect, row.low, row.high
    first = sp.first_player_advantage(3, **options).table.iloc[0]
    rows["three players", "first seat"] = first.advantage, first.low - 1 / 3, first.high - 1 / 3
    return {key: (value, int(low > 0) - int(high < 0)) for key, (value, low, high) in rows.items()}


def test_standing_in_for_the_expert(report, benchmark):
    expert = benchmark.pedantic(effects, (EXPERT, 600))
    others = {"strong": effects("strong", 10_000), "heuristic": effects("heuristic", 100_000)}
    for key, (value, sign) in expert.items():
        row = [(value, sign), *(found[key] for found in others.values())]
        report(", ".join(key), "  ".join(f"{v:+.3f}{'*' if s else ' '}" for v, s in row))
    for bot, found in others.items():
        reversals = [key for key in expert if expert[key][1] * found[key][1] < 0]
        report(f"{bot}'s clear effects that {EXPERT} clearly reverses", str(reversals))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("bot", "games"), [("strong", 10_000), (EXPERT, 1000)])
def test_games_saved_by_taking_out_luck(report, benchmark, bot, games, players):
    def width(adjust_luck):
        options = {"bot": bot, "games": games, "seed": 101, "adjust_luck": adjust_luck}
        first = sp.first_player_advantage(players, **options).table.iloc[0]
        return first.high - first.low

    factor = (width(False) / benchmark.pedantic(width, (True,))) ** 2
    report(f"games saved by adjust_luck, {bot}, {players} players", f"a factor of {factor:.2f}")
