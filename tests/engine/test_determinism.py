"""What may never change, and what may change only with a version."""

import functools

import pytest
from helpers import assert_same_rows, buyer, python, random_rules
from referee import Referee

import splendor as sp
from splendor._signature import bench_signature

WORD = 2**64 - 1
# Speed-only changes keep this. A change of play takes a new bot version and ENGINE_VERSION.
BENCH_SIGNATURE = "b7e8038f4d0cf6d7"


def splitmix(state, number):
    word = (state + (number + 1) * 0x9E3779B97F4A7C15) & WORD
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB & WORD
    return word ^ word >> 31


def documented_order(items, seed, game, stream):
    """The deal as docs/rules.md describes it."""
    state, items = splitmix(splitmix(splitmix(seed, 0), game), stream), list(items)
    while items:
        state = (state + 0xA0761D6478BD642F) & WORD
        product = state * (state ^ 0xE7037ED1A0B428DB)
        place = ((product & WORD) ^ product >> 64) * len(items) >> 64
        yield items[place]
        items[place] = items[-1]
        items.pop()


def test_python_reads_the_engines_records_at_their_size():
    game = sp.Game(3, seed=1).playout(seed=1)
    spec, position = game._adapter.spec, game._position
    results, events = spec.result.array(position.results()), spec.event.array(position.events())
    assert list(results["points"]) == list(game.outcome.points)
    assert list(results["rounds"]) == [game.round] * 3
    assert len(events) == 12 + 4 + len(game.history)
    assert events.tolist() == spec.event.tuples(position.events())


def test_the_key_schedule_is_splitmix64():
    assert [splitmix(1234567, n) for n in range(2)] == [6457827717110365317, 3203168211198807973]


@pytest.mark.parametrize(("seed", "number"), [(0, 0), (1, 4711), (WORD, 10**15)])
def test_deals_are_frozen(seed, number):
    tiers = [range(40), range(40, 70), range(70, 90)]
    decks = [list(documented_order(ids, seed, number, tier)) for tier, ids in enumerate(tiers)]
    nobles = list(documented_order(range(10), seed, number, 3))
    for players in (2, 3, 4):
        assert sp.Game(players, seed=seed, number=number)._deal() == {
            "decks": decks,
            "nobles": nobles[: players + 1],
        }


def test_other_rules_and_other_bots_meet_the_same_decks():
    rules = sp.Rules(market_width=6, noble_count=9, cards=sp.cards().iloc[::-1].assign(red=0))
    decks, nobles = sp.Game(2, seed=7)._deal().values()
    assert sp.Game(2, seed=7, rules=rules)._deal()["decks"] == decks
    assert sp.Game(2, seed=7, rules=rules)._deal()["nobles"][:3] == nobles
    for bot in ("random", "heuristic", "search:budget=1", "search:budget=1000"):
        run = sp.simulate(1, bots=[bot, "greedy"], seed=7)
        assert run.replay(0)._deal() == {"decks": decks, "nobles": nobles}


def referee_perft(make_referee, moves, depth):
    referee = make_referee()
    for move in moves:
        referee.play(move)
    if depth == 1:
        return len(referee.legal())
    return sum(referee_perft(make_referee, [*moves, move], depth - 1) for move in referee.legal())


@pytest.mark.parametrize(
    ("players", "counts"),
    [
        (2, [30, 865, 24190, 659505, 17810666]),
        (3, [30, 895, 26380, 765705, 21850030]),
        (4, [30, 900, 26995, 808875, 24181080]),
    ],
)
def test_perft(players, counts):
    game = sp.Game(players, seed=1)
    assert [game._position.sequences(depth) for depth in range(1, 6)] == counts
    make_referee = functools.partial(Referee, game.rules, players, **game._deal())
    assert referee_perft(make_referee, [], 3) == counts[2]


def test_the_bench_signature():
    assert bench_signature() == BENCH_SIGNATURE


@pytest.mark.slow
def test_every_kernel_gives_the_bench_signature(each_kernel):
    assert sp.kernel() == each_kernel
    assert bench_signature() == BENCH_SIGNATURE


def test_a_kernel_can_be_forced_from_the_environment(monkeypatch):
    monkeypatch.setenv("SPLENDOR_KERNEL", "baseline")
    assert python("print(sp.kernel())").communicate()[0] == "baseline\n"
    monkeypatch.setenv("SPLENDOR_KERNEL", "avx1024")
    assert "SPLENDOR_KERNEL: unknown kernel for this CPU 'avx1024'" in python("").communicate()[1]


@pytest.mark.parametrize("seed", range(12))
def test_batch_games_replay_to_the_same_result_through_game(seed):
    rules, players = (random_rules(seed) if seed > 2 else None), 2 + seed % 3
    pool = ["random", "greedy", "heuristic:noise=0.1", "search:budget=8", "heuristic"]
    bots = [pool[(seed + seat) % 5] for seat in range(players)]
    run = sp.simulate(70, bots=bots, rules=rules, seed=seed, first_game=100)
    for number in range(100, 170, 3):
        game = sp.Game(players, seed=seed, rules=rules, number=number)
        for move in run.replay(number).history:
            game.play(str(move))
        row, seats = run.games.iloc[number - 100], run.seats[run.seats.game == number]
        outcome, points = game.outcome, sorted(game.outcome.points)
        assert (row.ending, row.rounds) == (outcome.ending, game.round)
        assert (row.winners, row.margin) == (len(outcome.winners), points[-1] - points[-2])
        assert list(seats.win) == [(s in outcome.winners) / row.winners for s in range(players)]
        assert seats[["points", "cards", "nobles"]].to_numpy().tolist() == [
            [player.points, len(player.cards), len(player.nobles)] for player in game.players
        ]


@pytest.mark.parametrize(
    ("bots", "games"), [("random", 9000), ("heuristic", 3000), (["greedy", buyer], 30)]
)
def test_rows_are_identical_for_any_number_of_workers(bots, games):
    alone = sp.simulate(games, bots=bots, seed=3, workers=1)
    for workers in (2, 8):
        assert_same_rows(sp.simulate(games, bots=bots, seed=3, workers=workers), alone)
    tail = sp.simulate(games - 7, bots=bots, seed=3, first_game=7)
    assert tail.seats.equals(alone.seats.iloc[14:].reset_index(drop=True))
