import math
import pickle
from collections import Counter

import pytest
from helpers import card, midgame, noble, play, random_rules, staged

import splendor as sp
from splendor.games.base.heuristic import HABITS, STYLES

pytestmark = pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")

DEAR = [card(100 + n, tier=3, red=40) for n in range(8)]
FINISHERS = [
    "heuristic",
    "search:budget=1",
    "search",
    "search:style=nobles",
    "strong",
    "expert:budget=1",
    "expert",
]

# From benchmarks/yardstick.c, seed 1, 1,000,000 games each: over the games that reach the
# target, the mean rounds and each seat's share; then the share of games that do not.
YARDSTICK = {
    ("random", 2): (37.2751, [0.49634, 0.50366], 0.001178),
    ("random", 3): (35.3119, [0.33403, 0.33453, 0.33144], 0.002244),
    ("random", 4): (35.3005, [0.25005, 0.25159, 0.2506, 0.24775], 0.000247),
    ("greedy", 2): (29.2, [0.50798, 0.49202], 0.0),
    ("greedy", 3): (27.9646, [0.34233, 0.33752, 0.32016], 0.0),
    ("greedy", 4): (27.0729, [0.25544, 0.25191, 0.249, 0.24365], 0.0),
}


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "players"), YARDSTICK)
def test_the_fixed_bots_match_the_yardstick(bot, players):
    rounds, shares, unfinished = YARDSTICK[bot, players]
    run = sp.simulate(60_000, players=players, bots=bot, seed=1)
    done = (run.games.ending == "target").to_numpy()
    lengths, wins = run.games.rounds[done], run.seats.win.to_numpy().reshape(-1, players)[done]
    assert lengths.mean() == pytest.approx(rounds, abs=3.5 * lengths.sem())
    assert list(wins.mean(axis=0)) == pytest.approx(shares, abs=3.5 * wins.std() / len(wins) ** 0.5)
    assert 1 - done.mean() == pytest.approx(
        unfinished, abs=3.5 * math.sqrt(unfinished / len(run)) + 2e-5
    )


def assert_uniform(game, bot, expected):
    from scipy.stats import chisquare

    seen = Counter(str(game.suggest(bot, seed=seed)) for seed in range(40 * len(expected)))
    assert set(seen) == set(map(str, expected))
    assert len(seen) == 1 or chisquare(list(seen.values())).pvalue > 0.001


def test_random_is_uniform_over_the_legal_moves():
    rich = {0: sp.Handicap(tokens={"gold": 5, "red": 1, "blue": 4})}
    wide = sp.Game(2, seed=1, rules=sp.Rules(market_width=6, short_takes=True, handicaps=rich))
    returning = play(wide.copy(), "take white green black")
    choosing = staged([card(0)], nobles=[noble(n, white=1) for n in range(3)], moves=["buy 0"])
    for game in (midgame(2, 1, 20), wide, returning, choosing):
        assert_uniform(game, "random", game.legal_moves())
    for game in (returning, choosing):
        assert_uniform(game, "greedy", game.legal_moves())


def test_greedy_buys_the_most_points_else_takes_else_reserves():
    cards = [card(0, 1), card(1, 2), card(2, 2), card(3, 5, red=9)]
    assert_uniform(staged(cards), "greedy", ["buy 1", "buy 2"])
    poor = staged(DEAR)
    assert_uniform(poor, "greedy", [move for move in poor.legal_moves() if move.kind == "take"])
    assert_uniform(staged(DEAR, gems=0), "greedy", staged(DEAR, gems=0).legal_moves())


@pytest.mark.slow
def test_the_heuristic_beats_greedy_and_finishes_promptly():
    table = sp.tournament(["heuristic", "greedy"], games=4000, seed=1).table
    assert (table.bot[0], table.low[0] > 0.96) == ("heuristic", True)
    for players in (2, 3, 4):
        games = sp.simulate(8000, players=players, bots="heuristic", seed=1).games
        assert games.rounds.mean() < 26.5
        assert (games.ending != "target").mean() < 0.001


@pytest.mark.parametrize(
    "bot", ["random", "greedy", "heuristic", "search:budget=40", "strong", "expert:budget=600"]
)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_what_a_seat_cannot_see_does_not_change_its_move(bot, players):
    hands_differed = False
    for seed in range(12):
        game = midgame(players, seed, 10 + 5 * seed, "heuristic:noise=0.4")
        twin = game.view(game.seat).sample(seed)
        assert twin._deal() != game._deal()
        hands_differed |= twin.players != game.players
        assert twin.suggest(bot, seed=seed) == game.suggest(bot, seed=seed)
        assert pickle.dumps(twin.view(game.seat)) == pickle.dumps(game.view(game.seat))
    assert hands_differed


@pytest.mark.parametrize("seed", range(20))
def test_native_bots_play_only_legal_moves_under_any_rules(seed):
    habits, styles = list(HABITS), list(STYLES)
    bots = [
        f"heuristic:habit={habits[seed % len(habits)]}",
        f"search:budget={4 + seed * 2},style={styles[seed % len(styles)]}",
        "heuristic",
        "greedy",
    ]
    bots[seed % 2] = "strong" if seed % 5 == 1 else bots[seed % 2]
    bots[seed % 2] = f"expert:budget={1 + 20 * seed}" if seed % 4 > 1 else bots[seed % 2]
    players = 2 + seed % 3
    start = sp.Game(players, seed=seed, rules=random_rules(100 + seed))
    finished = start.playout(bots[:players], seed=seed)
    assert play(start, *finished.history).outcome == finished.outcome


def on_points(*points):
    return {seat: sp.Handicap(points=count) for seat, count in enumerate(points)}


@pytest.mark.parametrize("bot", FINISHERS)
def test_a_sure_win_is_taken(bot):
    cards = [card(0, 2), card(1, 0, "red"), card(2, 1), *DEAR]
    game = staged(cards, nobles=[noble(0, red=1)], handicaps=on_points(12, 5))
    assert str(game.suggest(bot, seed=1)) == "buy 1"


@pytest.mark.parametrize("bot", FINISHERS)
@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_rivals_win_is_blocked(bot, tier, seat):
    rival = {1 - seat: sp.Handicap(points=12, tokens="blue blue")}
    cards = [card(0, 3, tier=tier, blue=2), card(1, 1), card(2), *DEAR]
    game = staged(cards, handicaps=rival, moves=["buy 2"] * seat)
    assert str(game.suggest(bot, seed=1)) == "reserve 0"


@pytest.mark.parametrize("bot", FINISHERS)
@pytest.mark.parametrize(
    ("tie_break", "move"), [("fewest_cards", "buy 0"), ("later_seat", "reserve 1")]
)
def test_the_tie_break_is_counted(bot, tie_break, move):
    """Both can reach 15, and the second seat owns one more card."""
    cards = [card(0, 3, red=2), card(1, 3, blue=2), card(2), *DEAR]
    handicaps = {0: sp.Handicap(points=12), 1: sp.Handicap(points=12, tokens="blue blue")}
    moves = ["take red red", "buy 2"]
    game = staged(cards, handicaps=handicaps, tie_break=tie_break, moves=moves)
    assert str(game.suggest(bot, seed=1)) == move


def test_a_restricted_bot_does_not_save_for_a_card_that_it_may_not_buy():
    cards = [card(0, 5, "white", red=2), card(1, 1, "green", blue=2), *DEAR]
    options = {"reserve_limit": 0, "short_takes": False}
    banned = {0: sp.Restriction(colours="white")}
    assert staged(cards, **options).suggest(seed=1).gems.red
    assert all(
        staged(cards, restrictions=banned, **options).suggest(seed=n).gems.blue for n in range(9)
    )


@pytest.mark.parametrize(
    ("text", "bot"),
    [
        (" Greedy ", sp.GreedyBot()),
        ("heuristic:", sp.HeuristicBot()),
        ("heuristic:noise=0.25, STYLE=Rusher", sp.HeuristicBot(style="rusher", noise=0.25)),
        ("search:budget=1e3", sp.SearchBot(budget=1000)),
        ("strong:noise=0.1", sp.StrongBot(noise=0.1)),
        ("Expert:budget=50", sp.ExpertBot(budget=50)),
    ],
)
def test_bots_by_text_and_by_object_are_the_same(text, bot):
    from splendor.bots.seating import to_bot

    assert to_bot(text) == to_bot(str(bot)) == bot


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("minimax", "unknown bot 'minimax'; choose from random, greedy, heuristic"),
        ("random:noise=1", "has no options"),
        ("search:budjet=3", "did you mean 'budget'"),
        ("search:budget", "budget=value"),
        ("search:budget=0", "budget must be a whole number from 1"),
        ("expert:budget=1e7", "budget must be a whole number from 1 to 1,000,000"),
        ("expert:weights=absent.npz", "cannot read absent.npz"),
        ("heuristic:noise=nan", "noise must be a number from 0 to 1"),
        ("heuristic:style=rush", "did you mean 'rusher'"),
        (sp.HeuristicBot, "a Bot such as HeuristicBot"),
        (sp.Bot(), "a function, or a PythonBot"),
        (7, "not 7"),
    ],
)
def test_bad_bots(bot, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.simulate(1, bots=bot)
