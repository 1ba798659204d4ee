import pickle

import pytest

import splendor as sp
from splendor.games.base import notation as classic
from splendor.games.duel import notation as duel
from splendor.games.expansions import notation as modules

ELEMENTS = sp.Rules(colour_names=["Ice", "sea", "leaf", "fire", "night"], gold_name="sun")


def test_moves_are_read_and_shown_in_the_themes_words(tmp_path):
    game = sp.Game(2, seed=1, rules=ELEMENTS)
    assert "take ice sea leaf" in map(str, game.legal_moves())
    game.play("take FIRE ice, sea")
    game.play("take white blue red")
    assert [str(move) for move in game.history] == ["take ice sea fire"] * 2
    assert game.history[0] == sp.Move("take white blue red")
    assert game.history[0] == sp.Move("take ice sea fire", rules=ELEMENTS)
    assert str(pickle.loads(pickle.dumps(game.history[0]))) == "take ice sea fire"
    assert "white" not in str(game.suggest("greedy", seed=1))
    game.save(tmp_path / "game.json")
    assert sp.Game.load(tmp_path / "game.json").history == game.history


def test_a_refusal_uses_the_themes_words():
    game = sp.Game(2, seed=1, rules=ELEMENTS)
    game.play("take fire fire")
    with pytest.raises(sp.IllegalMoveError, match=r"cannot take fire fire: .*\bfire\b"):
        game.play("take red red")
    with pytest.raises(sp.MalformedMoveError, match="choose from ice, sea, leaf, fire"):
        game.play("take lava")


def test_a_theme_changes_no_game():
    def answers_in_words(view, moves, rng):
        return str(rng.choice(moves))

    runs = [
        sp.simulate(3, bots=[answers_in_words, "heuristic"], rules=rules, seed=1)
        for rules in (ELEMENTS, sp.Rules())
    ]
    assert runs[0].seats.equals(runs[1].seats)


def test_files_and_seats_take_the_themes_words(tmp_path):
    (tmp_path / "new.csv").write_text("tier,bonus,points,cost\n1,Fire,0,2 ice + 1 night\n")
    rules = ELEMENTS.replace(
        cards={"add": tmp_path / "new.csv"},
        noble_tiles=[{"sea": 4, "leaf": 4}],
        handicaps={1: {"tokens": "fire sun"}},
        restrictions={0: {"colours": ["leaf"]}},
    )
    assert rules.cards[-1] == sp.Card(90, 1, "red", 0, sp.Gems(white=2, black=1))
    assert rules.noble_tiles[0].needs == sp.Gems(blue=4, green=4)
    assert rules.handicaps[1].tokens == sp.Gems(red=1, gold=1)
    assert rules.restrictions[0].colours == ("green",)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("a b c d", "must be five words"),
        ("a b c d a", "'a' names two kinds"),
        ("red blue green pink black", "'red' in the place of white"),
        ("a b c d gold", "'gold' in the place of black"),
        ("a b c d with", "cannot use 'with'"),
        (["<b>", "b", "c", "d", "e"], "single words"),
        ([1, 2, 3, 4, 5], "single words"),
    ],
)
def test_names_that_would_be_unclear_are_refused(names, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.Rules(colour_names=names)


@pytest.mark.parametrize("notation", [classic, modules, duel])
def test_no_colour_may_be_named_as_a_move_is(notation):
    for verb in {form.split()[0] for form in notation.forms(sp.Rules())}:
        with pytest.raises(sp.InvalidValueError, match=f"cannot use '{verb}'"):
            sp.Rules(colour_names=[verb, "b", "c", "d", "e"])


def test_an_accent_may_be_a_character_of_its_own():
    assert sp.Rules(gold_name="e\u0301cu").gold_name == "\u00e9cu"
