import sys
from concurrent.futures import ProcessPoolExecutor

import proclimits
import pytest
from helpers import assert_same_rows, buyer, first_move, random_rules

import splendor as sp
from splendor.batch.dispatch import Runner
from splendor.decks.gems import KINDS


def test_the_tables_are_tidy_and_safe_to_sum():
    run = sp.simulate(500, bots=["greedy", "random", "greedy"], seed=1, first_game=10)
    assert list(run.games.game) == list(range(10, 510))
    assert list(run.seats.seat[:4]) == [0, 1, 2, 0]
    assert list(run.seats.bot[:3]) == ["greedy", "random", "greedy"]
    assert run.seats.groupby("game").win.sum().to_numpy() == pytest.approx(1)
    dtypes = {str(dtype) for table in (run.games, run.seats) for dtype in table.dtypes}
    assert dtypes == {"int64", "float64", "bool", "category"}
    assert (run.players, run.seed, run.rules, run.version) == (3, 1, sp.Rules(), sp.__version__)
    assert (len(run), run.bot_versions) == (500, ("1", "1", "1"))


def test_without_a_seed_one_is_drawn_and_recorded():
    run = sp.simulate(20)
    assert_same_rows(run, sp.simulate(20, seed=run.seed))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 0}, "games must be a whole number from 1 to .*not 0"),
        ({"games": -5}, "not -5"),
        ({"games": 2.5}, "not 2.5"),
        ({"games": "10"}, "not '10'"),
        ({"players": 7}, "from 2 to 6, not 7"),
        ({"players": 3, "bots": ["greedy", "random"]}, "list of 3, not of 2"),
        ({"seed": -1}, "seed must be"),
        ({"seed": 2**64}, "seed must be"),
        ({"first_game": -1}, "first_game must be"),
        ({"workers": 0}, "workers must be"),
        ({"progress": "yes"}, "progress must be True or False"),
        ({"tables": "turn"}, "did you mean 'turns'"),
        ({"executor": 4}, "executor must be"),
        ({"executor": ProcessPoolExecutor}, "must be an instance"),
        ({"out": 4}, "out must be a path"),
        ({"games": 10**12}, "GB of memory.*out=folder"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.simulate(**{"games": 10} | options)


def test_finer_tables_that_cannot_fit_are_refused_after_the_first_chunk(monkeypatch):
    monkeypatch.setattr("splendor.util.memory.available_bytes", lambda: 10**9)
    with pytest.raises(sp.InvalidValueError, match=r"need about 1\.\d GB.*out=folder"):
        sp.simulate(100_000, bots="random", players=4, tables="turns")


def test_the_default_workers_are_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(7), raising=False)
    for quota, threads in ((None, 7), (9.0, 7), (2.5, 3), (0.1, 1)):
        monkeypatch.setattr("proclimits.get_cpu_limit", lambda quota=quota: quota)
        assert Runner(None, None, None).threads() == threads


def test_a_run_must_fit_in_what_its_container_has_left(monkeypatch):
    budget = proclimits.MemoryBudget(limit=10**10, used=10**10 - 10**8, available=10**8)
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: budget)
    with pytest.raises(sp.InvalidValueError, match=r"0\.1 GB is free"):
        sp.simulate(10**7)


def test_only_the_runs_own_games_and_tables_are_offered():
    run = sp.simulate(5, first_game=3)
    with pytest.raises(sp.InvalidValueError, match="from 3 to 7, not 8"):
        run.replay(8)
    with pytest.raises(sp.InvalidValueError, match="tables='turns'"):
        _ = run.turns


def turns_of(run, number):
    """Each turn's row, and whether the game was a comeback, by watching it through `Game`."""
    game, rows = sp.Game(run.players, seed=run.seed, rules=run.rules, number=number), []
    leaders = set()
    for move in run.replay(number).history:
        seat, round_before = game.seat, game.round
        if game.phase == "action":
            before = game.players[seat]
            action = "take_two" if move.kind == "take" and max(move.gems) == 2 else move.kind
            rows.append({"round": game.round, "seat": seat, "action": action, "returned": 0})
            rows[-1]["card"] = move.card
        game.play(move)
        after = game.players[seat]
        if move.kind == "reserve_deck":
            rows[-1]["card"] = after.reserved[-1].id
        rows[-1]["returned"] += move.kind == "return"
        rows[-1]["noble"] = after.nobles[-1].id if after.nobles != before.nobles else None
        rows[-1]["points"] = after.points
        rows[-1] |= {k: a - b for k, a, b in zip(KINDS, after.tokens, before.tokens, strict=True)}
        if game.round > round_before and not leaders:
            leaders = {
                s for s, p in enumerate(game.players) if 2 * p.points >= run.rules.target_points
            }
    return rows, bool(leaders) and not leaders & set(game.outcome.winners)


@pytest.mark.parametrize("rules", [None, random_rules(3), random_rules(8)])
@pytest.mark.parametrize("second", ["random", buyer])
def test_the_finer_tables_tell_the_same_games(rules, second):
    options = {"bots": ["greedy", second, "greedy"], "rules": rules, "seed": 2, "first_game": 5}
    run = sp.simulate(6, tables=["turns", "purchases"], **options)
    assert_same_rows(run, sp.simulate(6, **options))
    for number in range(5, 11):
        rows, comeback = turns_of(run, number)
        assert run.turns[run.turns.game == number].drop(columns="game").to_dict("records") == rows
        assert run.games.comeback[number - 5] == comeback
    buys, cards = run.turns[run.turns.action == "buy"], {c.id: c for c in run.rules.cards}
    for turn, purchase in zip(buys.itertuples(), run.purchases.itertuples(), strict=True):
        assert (purchase.card, purchase.tier, purchase.bonus, purchase.points) == cards[turn.card][
            :4
        ]
        assert (purchase.game, purchase.round, purchase.seat) == (turn.game, turn.round, turn.seat)
        assert all(getattr(purchase, kind) == -getattr(turn, kind) for kind in KINDS)
    reserved = run.turns[run.turns.action.isin(["reserve", "reserve_deck"])]
    from_hand = run.purchases.merge(reserved[["game", "card"]], how="left", indicator=True)
    assert list(run.purchases.reserved) == list(from_hand["_merge"] == "both")


def test_a_users_bot_gets_its_own_view_and_can_search_on_samples():
    def searcher(view, moves, rng):
        assert (view.viewer, view.seat, moves) == (1, 1, view.legal_moves())
        assert not hasattr(view, "seed")
        return str(view.sample(rng).suggest("heuristic", seed=0))

    run = sp.simulate(6, bots=["random", sp.PythonBot(searcher, name="mine", version="3")], seed=1)
    assert run.seats.groupby("bot", observed=True).win.sum().to_dict() == {"random": 0, "mine": 6}
    assert run.bot_versions == ("1", "3")
    assert run.replay(2).outcome.points == tuple(run.seats.points[4:6])


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: "pass", "chose the illegal move 'pass': passing is legal only"),
        (lambda: None, "returned no move"),
    ],
)
def test_a_bots_mistake_names_the_game_and_seed_that_reproduce_it(mistake, cause):
    unlucky = sp.Game(2, seed=9, number=4).market

    def fragile(view, moves, rng):
        return mistake() if view.market == unlucky else first_move(view, moves, rng)

    for games, first in ((8, 0), (1, 4)):
        with pytest.raises(
            sp.BotError,
            match=f"'fragile' in seat 0.*game 4 of seed 9 .seats: fragile, greedy.* {cause}",
        ):
            sp.simulate(games, bots=[fragile, "greedy"], seed=9, first_game=first)


def test_the_progress_bar_shows_only_to_an_audience(capsys, monkeypatch):
    import tqdm.auto

    bars = []

    class Spy(tqdm.auto.tqdm):
        def __init__(self, **options):
            bars.append(options["total"])
            super().__init__(**options)

    monkeypatch.setattr(tqdm.auto, "tqdm", Spy)
    sp.simulate(1)
    sp.simulate(2, progress=True)
    assert "games" in capsys.readouterr().err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    sp.simulate(3)
    sp.simulate(4, progress=False)
    sp.play_profile(players=(2, 3), bot="greedy", games=5)  # its stages share one
    assert bars == [2, 3, 5]
