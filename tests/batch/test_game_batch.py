"""Many games as arrays, and the small things that a view gives a search."""

import copy

import numpy as np
import pytest
from helpers import SOME_GAMES, midgame, play, views_along

import splendor as sp


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


POLICY = sp.envs.PolicyBot(last_legal)


@pytest.mark.parametrize("bots", ["strong", ["random", POLICY], sp.Switch("greedy", "random", 18)])
@pytest.mark.parametrize("name", SOME_GAMES)
def test_stepping_by_a_bots_suggestions_plays_the_games_of_simulate(name, bots):
    view = views_along(name, 1, "greedy", max_rounds=60)[30]
    batch, run = sp.GameBatch(view, 5, seed=3), sp.simulate(5, start=view, bots=bots, seed=3)
    while not batch.over.all():
        batch.step(batch.suggest(bots))
    assert [game.history for game in batch] == [run.replay(row).history for row in range(5)]
    shares = run.seats["win"].to_numpy().reshape(5, 2)
    assert (batch.playout("greedy") == shares).all()
    policy, chances = batch.evaluate("strong")
    assert np.allclose(chances, shares)
    assert not policy.any()
    assert not batch.masks().any()
    assert (batch.suggest(bots) == -1).all()


@pytest.mark.parametrize("name", SOME_GAMES)
def test_the_arrays_are_what_the_seat_to_move_knows(name):
    views = views_along(name, 2)[:200:7]
    batch = sp.GameBatch(views, 2 * len(views), seed=1)
    observations, masks = map(np.array, zip(*map(sp.envs.observe, views * 2), strict=True))
    assert (batch.observe() == observations).all()
    assert (batch.masks() == masks).all()
    assert batch.keys().tolist() == [view.key for view in views] * 2
    assert len(set(batch.keys())) == len(views)
    assert (
        list(zip(batch.seats, batch.rounds, strict=True)) == [(v.seat, v.round) for v in views] * 2
    )
    policy, chances = batch.evaluate()
    for array in (policy, chances):  # the two halves differ only in hidden cards
        assert np.allclose(array.sum(axis=1), 1)
        assert (array[: len(views)] == array[len(views) :]).all()
    assert not policy[~masks].any()
    assert {batch.move_of(action, 3) for action in np.flatnonzero(masks[3])} == set(
        views[3].legal_moves()
    )


def test_the_network_foresees_the_playouts_and_the_bots_moves():
    views = [view for seed in range(8) for view in views_along("base", seed, "heuristic")[20::3]]
    batch = sp.GameBatch(views, len(views), seed=1)
    policy, chances = batch.evaluate()
    assert (policy.argmax(axis=1) == batch.suggest("strong")).mean() > 0.6
    shares = np.mean([batch.playout("strong") for _ in range(4)], axis=0)
    assert np.corrcoef(chances[:, 0], shares[:, 0])[0, 1] > 0.8


def test_rows_are_copied_apart_and_each_playout_has_a_future_of_its_own():
    batch = sp.GameBatch(midgame(2, 1, 10), 3, seed=1)
    twins, keys = batch.take([1] * 200), batch.keys()
    for bot in ("heuristic", ["heuristic", sp.Switch("heuristic", POLICY, 190)]):
        assert (twins.playout(bot, seed=1) == twins.playout("heuristic", seed=1)).all()
    first, second = twins.playout("heuristic"), twins.playout("heuristic")
    assert 0.1 < first[:, 0].mean() < 0.9
    assert (first != second).any()
    twins.step(sp.envs.layout().actions.index("reserve decks.1"))
    assert len(set(twins.keys())) == 1
    assert (batch.keys() == keys).all()
    assert [len(batch.take(rows)) for rows in ([], [True, False, True], slice(1, None))] == [
        0,
        2,
        2,
    ]
    assert copy.copy(batch)[-1].history == batch[2].history
    assert batch.take([]).playout("greedy").shape == (0, 2)


def test_a_key_knows_the_position_and_not_the_way_to_it():
    takes = ["take white blue green", "take white red black", "take blue red black"]
    one = play(sp.Game(3, seed=1), takes[0], takes[1], takes[1], takes[2])
    other = play(sp.Game(3, seed=1), takes[2], takes[1], takes[1], takes[0])
    assert len({one.view(1).key, other.view(1).key, one.view(1).sample(5).view(1).key}) == 1
    assert len({one.view(seat).key for seat in range(3)}) == 3
    one.play("reserve deck 1")
    guess = one.view(2).sample(3)
    assert guess.view(2).key == one.view(2).key
    assert guess.view(1).key != one.view(1).key


def test_a_view_suggests_what_its_game_does_and_an_outcome_shares_the_win():
    game = midgame(3, 1, 20)
    for bot in ("strong", "search:budget=20", lambda view, moves, rng: rng.choice(moves)):
        assert game.view(game.seat).suggest(bot, 4) == game.suggest(bot, 4)
    with pytest.raises(sp.IllegalMoveError, match="not the viewer's turn"):
        game.view((game.seat + 1) % 3).suggest()
    assert sp.Outcome("target", (0, 2), (15, 9, 15)).shares == (0.5, 0, 0.5)


def test_bad_input_is_named_and_changes_nothing():
    batch = sp.GameBatch(sp.Game(2, seed=1), 3, seed=1)
    keys = batch.keys()
    for call, message in [
        (lambda: batch.step([0, 0, 50]), r"in game 2, action 50 \(buy market.*not legal"),
        (lambda: batch.step([0, -1, 0]), "in game 1, there is no action -1"),
        (lambda: batch.step([0.0, 0, 0]), "actions must be 3 whole numbers"),
        (lambda: batch.take([3]), "cannot take the rows"),
        (lambda: batch.playout(lambda view, moves, rng: moves[0]), "one game at a time"),
        (lambda: batch.evaluate("greedy"), "only strong and expert"),
        (lambda: sp.GameBatch(sp.Game(2), 0), "n must be"),
    ]:
        with pytest.raises(sp.InvalidValueError, match=message):
            call()
    assert (batch.keys() == keys).all()


def test_a_batch_past_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr("splendor.util.memory.available_bytes", lambda: 10**9)
    with pytest.raises(sp.InvalidValueError, match="1,000,000 games need about"):
        sp.GameBatch(sp.Game(2, seed=1), 10**6)
