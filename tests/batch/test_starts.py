"""Games that begin from a position."""

import json
import pickle
import shutil
import tomllib

import numpy as np
import pandas as pd
import pytest
from helpers import SAMPLES, SOME_GAMES, assert_same_rows, card, midgame, staged, views_along

import splendor as sp
from splendor.cli import main

TABLES = ("games", "seats", "turns", "purchases", "states", "offers")


def typed_without_cards(view):
    typed = tomllib.loads(view.to_toml())
    for seat, player in zip(typed["players"], view.players, strict=True):
        del seat["cards"]
        seat |= {"bonuses": str(player.bonuses), "points": player.points}
    return sp.position(typed)


def some_phases(name):
    """One view in each phase of a game, and some more."""
    views = views_along(name, 5)
    return [*{view.phase: view for view in views}.values(), *views[3::40]]


@pytest.mark.parametrize("bots", ["greedy", ["random", "search:budget=1"]])
@pytest.mark.parametrize("name", SOME_GAMES)
def test_each_game_goes_on_from_its_start_and_replays(name, bots):
    views = some_phases(name)
    call = {"start": views, "bots": bots, "seed": 2, "first_game": 7}
    run = sp.simulate(3 * len(views), tables=TABLES, **call)
    assert_same_rows(run, sp.simulate(len(run), **call))
    for number in run.games["game"]:
        game, view = run.replay(number), views[number % len(views)]
        before = game._opening()
        for move in game.history[: len(view.history)]:
            before.play(move)
        assert before.view(view.viewer).to_toml() == view.to_toml()
        seats = run.seats[run.seats["game"] == number]
        assert (tuple(seats["win"]), tuple(seats["points"])) == (
            game.outcome.shares,
            game.outcome.points,
        )
    where = ["game", "round", "seat"]
    pd.testing.assert_frame_equal(run.turns[where], run.states[where].astype("i8"))


def test_what_the_viewer_cannot_see_is_dealt_afresh_and_evenly():
    game = sp.Game(2, seed=1)
    game.play("reserve deck 3")
    run = sp.simulate(800, start=game, bots="greedy", seed=1, tables="offers")
    hands = run.offers.query("turn == 1 and reserved")["card"].value_counts()
    assert (len(hands), hands.sum()) == (16, 800)
    assert 25 < hands.min() <= hands.max() < 75
    own = sp.simulate(50, start=game.view(0), bots="greedy", seed=1, tables="offers").offers
    assert set(own.query("turn == 1 and reserved")["card"]) == {game.players[0].reserved[0].id}


def test_a_rival_who_passed_holds_no_card_that_it_could_have_bought():
    cards = [card(0, white=9), card(1, white=9), card(2, 1), card(3, white=9), card(4, white=9)]
    rules = {"market_width": 1, "reserve_limit": 1, "gems": 0, "gold": 0, "max_rounds": 3}
    game = staged(
        [cards[at] for at in (0, 3, 1, 2, 4)],
        moves=["reserve deck 1", "reserve 0", "pass"],
        **rules,
    )
    run = sp.simulate(40, start=game, bots="greedy", seed=1)
    assert {run.replay(number).players[0].reserved[0].id for number in range(40)} == {3, 4}


@pytest.mark.parametrize("bots", ["heuristic", "greedy", lambda view, moves, rng: moves[-1]])
def test_the_first_move_is_forced(bots):
    view = midgame(3, 1, 9).view(0)
    moves = [f"reserve {view.market[2][0].id}", "reserve deck 1"]
    run = sp.simulate(4, start=view, first_move=moves, bots=bots, seed=1, tables="turns")
    assert [str(run.replay(n).history[len(view.history)]) for n in range(4)] == moves * 2
    assert list(run.turns.groupby("game")["action"].first()) == ["reserve", "reserve_deck"] * 2


def test_a_forced_payment_is_kept():
    game = staged(
        [card(0, 1, white=1), card(1, white=9)],
        moves=["take white blue red", "take white blue red", "reserve 1", "take white blue red"],
    )
    run = sp.simulate(
        2, start=game, first_move="buy 0 with gold", bots="greedy", tables="purchases"
    )
    assert list(run.purchases["gold"]) == [1, 1]


@pytest.mark.parametrize("kind", ["plain", "guessed", "duel"])
def test_workers_folders_and_pickles_give_the_same_games(kind, tmp_path):
    view = views_along("duel", 1)[41] if kind == "duel" else midgame(2, 4, 30).view(0)
    view = typed_without_cards(view) if kind == "guessed" else view
    call = {"start": view, "first_move": view.legal_moves()[0], "bots": "greedy", "seed": 1}
    run = sp.simulate(90, tables="states", workers=1, **call)
    sp.simulate(35, tables="states", out=tmp_path, **call)
    tables = ("games", "seats", "states")
    assert_same_rows(run, sp.simulate(90, tables="states", out=tmp_path, workers=3, **call), tables)
    for other in (sp.load(tmp_path), pickle.loads(pickle.dumps(run))):
        assert other.replay(77).history == run.replay(77).history
    for change in ({"first_move": view.legal_moves()[1]}, {"first_move": None}):
        with pytest.raises(sp.StorageError, match="another start or first_move"):
            sp.simulate(90, tables="states", out=tmp_path, **call | change)
    (tmp_path / "starts.json").write_text("[]")
    with pytest.raises(sp.StorageError, match=r"starts\.json is damaged"):
        sp.load(tmp_path)
    sp.simulate(90, tables="states", out=tmp_path, **call)
    assert len(sp.load(tmp_path)) == 90


def test_only_a_folder_that_needs_version_2_has_it(tmp_path):
    for name, options in {"1": {}, "2": {"tables": "states"}}.items():
        sp.simulate(1, bots="greedy", out=tmp_path / name, **options)
        assert json.loads((tmp_path / name / "manifest.json").read_text())["format_version"] == int(
            name
        )


def test_the_sample_of_version_2_opens_replays_and_extends(tmp_path):
    folder = shutil.copytree(SAMPLES / "run-v2", tmp_path / "run")
    stored, view = sp.load(folder), midgame(2, 4, 30).view(0)
    call = {"start": view, "first_move": "reserve deck 1", "bots": "greedy", "tables": TABLES}
    assert_same_rows(stored, sp.simulate(4, seed=1, **call), TABLES)
    assert stored.replay(3).outcome.points == tuple(stored.seats["points"][-2:])
    assert_same_rows(sp.simulate(6, out=folder, **call), sp.simulate(6, seed=1, **call), TABLES)


def test_openings_as_starts_give_the_seats_their_usual_shares():
    views = [sp.Game(3, seed=9, number=number).view(0) for number in range(3000)]
    run = sp.simulate(30_000, start=views, bots="greedy", seed=1)
    dealt = sp.simulate(30_000, players=3, bots="greedy", seed=1)
    shares = [one.seats.groupby("seat")["win"].mean() for one in (run, dealt)]
    assert np.allclose(*shares, atol=0.012)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"first_move": "buy 89"}, "cannot buy 89 in that position: the player cannot afford"),
        ({"first_move": "fly"}, "is not a move"),
        ({"start": sp.Game(2, seed=1).view(1), "first_move": "reserve deck 1"}, "viewer's turn"),
        ({"start": None, "first_move": "pass"}, "give start too"),
        ({"start": sp.Game(2, seed=1).playout("greedy", seed=1)}, "it is over"),
        ({"start": [sp.Game(2, seed=1), sp.Game(3, seed=1)]}, "same rules and number of players"),
        ({"start": [sp.Game(2, seed=1)] * 2, "first_move": ["pass"] * 3}, "one for each of the 2"),
        ({"start": []}, "start is empty"),
        ({"start": 5}, "start must be a Game, a View or a typed position"),
        ({"start": {"seat": 0, "players": [{"tokens": "9 red"}, {}]}}, "red|market"),
        ({"players": 3}, "start has 2 players"),
        ({"rules": sp.Rules(gold=1)}, "other rules"),
    ],
)
def test_a_bad_start_is_refused_before_any_work(change, message, tmp_path):
    with pytest.raises(sp.InvalidValueError, match=message):
        sp.simulate(10**6, out=tmp_path / "run", **{"start": sp.Game(2, seed=1)} | change)
    assert not (tmp_path / "run").exists()


def test_the_command_starts_from_a_file(tmp_path, capsys):
    (path := tmp_path / "table.toml").write_text(midgame(3, 1, 9).view(0).to_toml())
    words = ["simulate", "--games", "30", "--bot", "greedy", "--seed", "1", "--from", str(path)]
    assert main([*words, "--first-move", "reserve deck 2", "--format", "json"]) == 0
    run = sp.simulate(30, start=path, first_move="reserve deck 2", bots="greedy", seed=1)
    rows = json.loads(capsys.readouterr().out)["table"]
    assert [row["points"] for row in rows] == list(run.seats["points"])
