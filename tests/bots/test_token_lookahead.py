"""Under "most_tokens", what a rival can gain on a turn in which a waiting noble finishes for it."""

import pytest
from helpers import card, noble, play, staged

import splendor as sp

DEAR = [card(100 + n, tier=3, red=40) for n in range(8)]


def before_the_last_round(cards, mine, theirs, **rules):
    """Both seats have 12 points, and the second is owed a noble that needs one green card."""
    return staged(
        [*cards, card(8, tier=2), card(9, bonus="green", tier=2), *DEAR],
        nobles=[noble(0, green=1), noble(1, green=1)],
        handicaps=[sp.Handicap(points=12, tokens=mine), sp.Handicap(points=9, tokens=theirs)],
        tie_break="most_tokens",
        moves=["buy 8", "buy 9", "noble 0"],
        **rules,
    )


@pytest.mark.parametrize(
    ("rules", "reply"),
    [
        ({"gems": 0, "gold_per_reserve": 2}, "reserve 100"),
        ({"gold_per_reserve": 0}, "take white blue green"),
    ],
)
def test_the_noble_is_taken_from_a_rival_who_could_gain_more_tokens(rules, reply):
    cards = [card(0, 3, red=1), card(1, bonus="green", red=2)]
    game = before_the_last_round(cards, "gold gold", "", **rules)
    assert play(game.copy(), "buy 0", reply).outcome.winners == (1,)
    assert play(game.copy(), "buy 1", reply).outcome.winners == (0,)
    assert str(game.suggest("heuristic", seed=1)) == "buy 1"


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_rival_cannot_gain_tokens_beyond_the_limit(order):
    """At the limit the mover shares the win, if it takes the one card that the rival may buy."""
    game = before_the_last_round(
        [card(number, 3) for number in order],
        "red red red red",
        "blue blue blue",
        token_limit=4,
        restrictions={1: sp.Restriction(cards=0)},
    )
    assert play(game.copy(), "buy 0", "buy 1").outcome.winners == (1,)
    shared = play(game.copy(), "buy 1", "take white white", "return blue")
    assert shared.outcome.winners == (0, 1)
    assert str(game.suggest("heuristic", seed=1)) == "buy 1"
