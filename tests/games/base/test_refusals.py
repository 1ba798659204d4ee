"""The reason that an illegal move is given, and the limits of a set-up."""

import pytest
from helpers import card, noble, staged

import splendor as sp

DEAR = [card(100 + n, tier=3, red=40) for n in range(8)]


def reason(game, move):
    with pytest.raises(sp.IllegalMoveError) as raised:
        game.play(move)
    return str(raised.value).removeprefix(f"cannot {move}: ")


@pytest.mark.parametrize(
    ("restriction", "move"),
    [
        ({"no_take_two": True}, "take red red"),
        ({"no_blind_reserve": True}, "reserve deck 3"),
        ({"no_reserve": True}, "reserve deck 3"),
        ({"no_reserve": True}, "reserve 100"),
        ({"cards": 0}, "reserve 0"),
        ({"cards": 0}, "buy 0"),
        ({"tiers": 1}, "buy 0"),
        ({"colours": "white"}, "buy 0"),
    ],
)
def test_a_move_that_only_a_restriction_forbids_names_it(restriction, move):
    staged([card(0), *DEAR], moves=[move])
    game = staged([card(0), *DEAR], restrictions={0: sp.Restriction(**restriction)})
    assert "restriction forbids it" in reason(game, move)


def test_a_reserved_card_is_too_dear_for_its_holder_and_out_of_reach_for_a_rival():
    game = staged([card(0, red=2), *DEAR], moves=["reserve 0"])
    assert "neither face up nor reserved" in reason(game, "buy 0")
    game.play("take red red")
    assert "cannot afford it: 2 red is due" in reason(game, "buy 0")
    assert "not face up" in reason(game, "reserve 0")


def test_a_thin_bank_names_the_missing_colour_and_the_size_of_a_take():
    game = staged(DEAR, gems=1, moves=["take blue green red"])
    assert "the bank has no green" in reason(game, "take white green black")
    assert "take 2 different" in reason(game, "take white")


def test_a_return_or_a_noble_that_is_due_comes_first_and_lists_its_choices():
    returning = staged(DEAR, token_limit=1, moves=["take red red"])
    assert "must first return a token" in reason(returning, "reserve 100")
    assert reason(returning, "return blue").endswith("the choices are 'return red'")
    nobles = [noble(0, white=1), noble(1, white=1), noble(2, white=2)]
    choosing = staged([card(0), *DEAR], nobles=nobles, moves=["buy 0"])
    assert "must first choose a noble" in reason(choosing, "reserve 100")
    assert reason(choosing, "noble 2").endswith("the choices are 'noble 0' or 'noble 1'")


def test_only_the_seats_at_the_table_draw_their_handicaps_from_the_bank():
    rules = sp.Rules(handicaps={1: {"tokens": {"red": 4}}, 2: {"tokens": {"red": 2}}})
    assert sp.Game(2, seed=1, rules=rules).bank.red == 0
    with pytest.raises(sp.InvalidValueError, match=r"take 6 red tokens.*the bank has 5"):
        sp.Game(3, seed=1, rules=rules)
    assert sp.Game(4, seed=1, rules=rules).bank.red == 1
