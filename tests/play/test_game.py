import copy
import pickle
import random
import threading

import numpy as np
import pytest
from helpers import card, midgame, play, random_rules, staged

import splendor as sp

DECKS = [list(range(40)), list(range(40, 70)), list(range(70, 90))]


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("TAKE Onyx, ruby  diamond", "take white red black"),
        (" take red RED\n", "take red red"),
        ("Reserve 057", "reserve 57"),
        ("reserve DECK 2", "reserve deck 2"),
        ("buy 12 with gold rubies red", "buy 12 with red red gold"),
        ("buy 12 with nothing", "buy 12 with nothing"),
        ("return Gold", "return gold"),
        ("noble 3", "noble 3"),
        ("Pass", "pass"),
    ],
)
def test_move_text(text, standard):
    move = sp.Move(text)
    assert str(move) == standard
    assert {move, pickle.loads(pickle.dumps(move))} == {sp.Move(standard)}


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("", "unknown kind of move"),
        ("tkae red", "did you mean 'take'"),
        ("take purple", "unknown colour 'purple'"),
        ("reserve deck 4", "reserve deck 2"),
        ("buy -1", "buy 12"),
        ("buy " + "9" * 5000, "give a Move"),
        ("return red red", "one token at a time"),
        (None, "None is not a move"),
        (["pass"], "is not a move"),
    ],
)
def test_malformed_moves(move, cause):
    with pytest.raises(sp.MalformedMoveError, match=cause):
        sp.Game(2, seed=1).play(move)


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("take gold red blue", "gold comes only"),
        ("take red blue", "take 3 different"),
        ("take red red blue", "three different colours, or two of one"),
        ("take white white", "needs 4 in the stack, and the bank has 3 white"),
        ("buy 0", "cannot afford it: 2 red, 1 black is due"),
        ("buy 39", "neither face up nor reserved"),
        ("buy 999", "neither face up nor reserved"),
        ("reserve 39", "not face up"),
        ("return red", "an action is due"),
        ("noble 0", "an action is due"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(move, cause):
    game = play(sp.Game.from_deal(2, DECKS, [0, 1, 2]), "take white blue green")
    before = pickle.dumps(game)
    with pytest.raises(sp.IllegalMoveError, match=cause):
        game.play(move)
    assert pickle.dumps(game) == before


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sp.Game(7), "from 2 to 6, not 7"),
        (lambda: sp.Game(True), "not True"),
        (lambda: sp.Game(2, seed=-1), "seed must be a whole number from 0 to .*not -1"),
        (lambda: sp.Game(2, seed=2**64), "18446744073709551616"),
        (lambda: sp.Game(2, seed=10**5000), "a huge number"),
        (lambda: sp.Game(2, seed=float("nan")), "not nan"),
        (lambda: sp.Game(2, rules={}), "must be a Rules"),
        (lambda: sp.Game(2).view(2), "seat must be .* 0 to 1, not 2"),
        (lambda: sp.Game(2).payments(90), "no card 90"),
        (lambda: sp.Game(2).suggest("gredy"), "did you mean 'greedy'"),
        (lambda: sp.Game(3).playout(["greedy"] * 2), "list of 3, not of 2"),
        (lambda: sp.Game(2).playout("greedy").suggest(), "the game is over"),
        (lambda: sp.Game(2).playout("greedy").play("pass"), "the game is over"),
        (
            lambda: sp.Game.from_deal(2, [[1, *DECKS[0][1:]], *DECKS[1:]], [0, 1, 2]),
            "card 1 appears",
        ),
        (lambda: sp.Game.from_deal(2, [DECKS[0][1:], *DECKS[1:]], [0, 1, 2]), "lacks card 0"),
        (lambda: sp.Game.from_deal(2, DECKS[::-1], [0, 1, 2]), "no card of tier 1"),
        (lambda: sp.Game.from_deal(2, DECKS[:2], [0, 1, 2]), "three lists"),
        (lambda: sp.Game.from_deal(2, DECKS, [0, 1, 1]), "noble 1 appears 2 times"),
        (lambda: sp.Game.from_deal(2, DECKS, [0, 1, 10]), "no noble 10"),
        (lambda: sp.Game.from_deal(3, DECKS, [0, 1, 2]), "need 4 nobles, not 3"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(sp.SplendorError, match=cause) as raised:
        call()
    assert isinstance(raised.value, ValueError)


def test_a_seed_is_drawn_and_recorded():
    game = sp.Game(np.int64(3))
    assert sp.Game(3, seed=game.seed).market == game.market
    assert sp.Game(3).seed != game.seed


@pytest.mark.parametrize(
    "duplicate", [sp.Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
@pytest.mark.parametrize("rules", [None, random_rules(5)])
def test_a_duplicate_is_independent_and_has_the_same_future(duplicate, rules):
    game = sp.Game(3, seed=4, rules=rules)
    play(game, *game.playout("random", seed=1).history[:20])
    twin, before = duplicate(game), str(game)
    assert (str(twin), twin.history, twin.seed) == (before, game.history, 4)
    ending = game.playout("greedy", seed=2)
    assert str(play(twin, *ending.history[20:])) == str(ending)
    assert str(game) == before


def test_the_board_prints_everything_but_control_characters():
    named = sp.Card(7, 1, "red", 2, sp.Gems(blue=3), "Mine\x1b[31m")
    text = str(staged([named, card(8)], moves=["take red red"]))
    assert text.splitlines()[0] == "Round 1, 2nd player to move"
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {"Bank 4 4 4 2 4 5", "7 red 2 points . 3 . . . . Mine [31m", "(empty)"} <= set(lines)


def test_a_view_shows_face_up_reserves_and_only_the_tier_of_blind_ones():
    game = sp.Game.from_deal(2, DECKS, [0, 1, 2])
    play(game, "reserve 40", "take red red", "reserve deck 3")
    assert [one.id for one in game.view(0).me.reserved] == [40, 74]
    rival = game.view(1)
    assert rival.players[0].reserved == (game.players[0].reserved[0], sp.HiddenCard(3))
    assert (rival.history, rival.legal_moves()) == (game.history, game.legal_moves())
    assert "tier 3, hidden" in str(rival)
    assert game.view(0).legal_moves() == []


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_sample_agrees_with_its_view_and_replays(players):
    for seed in range(8):
        view = midgame(players, seed, 30, "random").view(seed % players)
        sample = view.sample(random.Random(seed))
        assert pickle.dumps(sample.view(view.viewer)) == pickle.dumps(view)
        assert str(pickle.loads(pickle.dumps(sample))) == str(sample)
        assert sample.seed is None


def test_samples_draw_a_blind_reserve_from_all_the_unseen_cards():
    view = play(sp.Game.from_deal(2, DECKS, [0, 1, 2]), "reserve deck 3").view(1)
    drawn = {view.sample(seed).players[0].reserved[0].id for seed in range(300)}
    assert drawn == set(range(74, 90))


def test_a_rival_who_passed_is_not_given_a_card_that_it_could_afford():
    cards = [card(0, red=9), card(1, red=9), card(2, red=9), card(3), card(4, red=9)]
    moves = ["reserve deck 1", "reserve 0", "pass"]
    view = staged(cards, gems=0, gold=0, reserve_limit=1, market_width=1, moves=moves).view(1)
    assert {view.sample(seed).players[0].reserved[0].id for seed in range(60)} == {1, 4}


def test_threads_sharing_a_game_leave_it_consistent():
    game, failures = sp.Game(4, seed=1, rules=sp.Rules(target_points=60)), []

    def meddle(seed):
        rng = random.Random(seed)
        while moves := game.legal_moves():
            try:
                game.play(rng.choice(moves))
                game.playout("greedy", seed=seed).view(0).sample(seed)
                game.suggest("search:budget=5", seed=seed)
            except sp.IllegalMoveError:
                continue  # another thread moved first
            except Exception as error:
                failures.append(error)

    threads = [threading.Thread(target=meddle, args=(seed,)) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert failures == []
    assert str(play(sp.Game(4, seed=1, rules=game.rules), *game.history)) == str(game)
