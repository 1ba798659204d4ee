"""Records, pickles and views, which must hold the bag's draws and no secrets."""

import json
import pickle
import random
from xml.etree import ElementTree

import pytest
from duel_helpers import BOARD, BOTH, COUNTERFEITERS, DUEL, dealt, eager_move, house_rules, play
from helpers import SAMPLES

import splendor as sp

SAMPLE = SAMPLES / "game-v2-duel.json"


def whole(board):
    return board.history, board.market, board.nobles, board.players, board.extras, board.outcome


def positions(rules, seed):
    game, rng = sp.Game(2, seed=seed, rules=rules), random.Random(seed)
    while game.outcome is None:
        game.play(eager_move(game, rng))
        yield game


@pytest.mark.parametrize("seed", range(8))
def test_a_record_replays_without_its_seed(seed, tmp_path):
    *_, game = positions(house_rules(seed), seed)
    game.save(path := tmp_path / "game.json")
    record = json.loads(path.read_text())
    del record["seed"], record["bag_seed"]
    path.write_text(json.dumps(record))
    assert whole(sp.Game.load(path)) == whole(game)


@pytest.mark.parametrize("rules", BOTH, ids=lambda rules: rules.preset)
def test_a_pickled_game_has_the_same_future(rules):
    for number, game in enumerate(positions(rules, 5)):
        if number % 40 == 7:
            twin = pickle.loads(pickle.dumps(game))
            assert whole(twin.playout("random", seed=1)) == whole(game.playout("random", seed=1))


def test_a_stacked_game_keeps_its_draws_when_copied():
    game = play(dealt(for_return(), draws="W"), "take a2 b2; return white")
    copy = game.copy()
    del game
    assert play(copy, "replenish").extras.board["b2"] == "white"


def for_return():
    return DUEL.replace(token_limit=1)


def test_the_stored_sample_replays():
    game = sp.Game.load(SAMPLE)
    assert (game.rules, game.seed, game.outcome.ending) == (COUNTERFEITERS, None, "target")
    assert len(game.history) == len(json.loads(SAMPLE.read_text())["moves"])


@pytest.mark.parametrize("draws", ["", "Y"])
def test_draws_that_disagree_with_the_moves_are_refused(draws, tmp_path):
    game = play(dealt(for_return()), "take a2 b2; return white; replenish")
    game.save(path := tmp_path / "game.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"draws": draws}))
    with pytest.raises(sp.FileFormatError, match="draw 1 is missing, or is of a token"):
        sp.Game.load(path)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"board": "WB"}, "25 cells, not 2"),
        ({"board": BOARD.replace("P", "W")}, "6 white tokens"),
        ({"board": BOARD.replace("P", ".")}, "need tokens"),
        ({"board": 7}, "board must be text"),
        ({"draws": "WX"}, "draws must be text in the letters"),
        ({"board": None, "draws": "W"}, "give the board too"),
        ({"bag_seed": -1}, "bag_seed"),
    ],
)
def test_a_bad_deal_names_the_cause(more, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        dealt(**more)


def test_a_deck_must_be_whole():
    decks = sp.Game(2, seed=1, rules=DUEL)._deal()["decks"]
    with pytest.raises(sp.InvalidValueError, match="the royals must list all 4, but 4 is missing"):
        sp.Game.from_deal(2, decks, [1, 2, 3], rules=DUEL)
    with pytest.raises(sp.InvalidValueError, match="does not belong in deck 1"):
        sp.Game.from_deal(2, decks[::-1], [1, 2, 3, 4], rules=DUEL)


@pytest.mark.slow
def test_samples_agree_with_the_view_and_replay_in_every_phase():
    met, differs = set(), 0
    for seed in (1, 3, 9, 11):
        for number, game in enumerate(positions(house_rules(seed), seed)):
            if (seed, game.phase) in met and number % 25:
                continue
            met.add((seed, game.phase))
            for seat in (0, 1):
                view = game.view(seat)
                sample = view.sample(number)
                assert whole(sample.view(seat)) == whole(view)
                assert whole(pickle.loads(pickle.dumps(sample))) == whole(sample)
                differs += sample.players[1 - seat].reserved != game.players[1 - seat].reserved
    assert {"keep", "bury", "gold", "royal"} <= {phase for _, phase in met}
    assert differs


def test_boards_are_drawn_in_every_phase_with_users_text_as_text():
    cards = [card._replace(name="<b>&") for card in COUNTERFEITERS.cards]
    names = ["snow", "sea", "leaf", "fire", "night"]
    rules, met = COUNTERFEITERS.replace(cards=cards, colour_names=names), set()
    for seed in range(3):
        for game in positions(rules, seed):
            if game.phase not in met:
                met.add(game.phase)
                view = game.view(1 - game.seat)
                assert "night" in str(view)
                assert "black" not in str(view)
                assert "<b>&" in "".join(ElementTree.fromstring(view._repr_svg_()).itertext())
    assert len(met) >= 10
    assert " player wins by " in repr(game)
