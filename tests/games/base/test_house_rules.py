"""The rules that came after release 0.1.0."""

import pytest
from helpers import SAMPLES, card, noble, staged

import splendor as sp

DEAR = [card(100 + n, tier=3, red=40) for n in range(8)]


@pytest.mark.parametrize("move", ["reserve 100", "reserve deck 3"])
@pytest.mark.parametrize(("each", "bank", "given"), [(0, 5, 0), (1, 5, 1), (2, 5, 2), (2, 1, 1)])
def test_a_reservation_gives_its_gold_as_far_as_the_bank_has_it(move, each, bank, given):
    game = staged(DEAR, gold_per_reserve=each, gold=bank, moves=[move])
    assert (game.players[0].tokens, game.bank.gold) == (sp.Gems(gold=given), bank - given)


def test_two_gold_can_force_two_returns():
    full = {0: sp.Handicap(tokens={"red": 4, "blue": 4, "green": 2})}
    game = staged(DEAR, gold_per_reserve=2, handicaps=full, moves=["reserve 100", "return red"])
    assert (game.phase, game.seat) == ("return", 0)


def test_a_new_rule_is_stored_only_where_it_is_changed(tmp_path):
    for rules in (sp.Rules(gold=4), sp.Rules(gold_per_reserve=2)):
        rules.save(tmp_path / "rules.toml")
        assert sp.Rules.load(tmp_path / "rules.toml") == rules
        is_written = "gold_per_reserve" in (tmp_path / "rules.toml").read_text()
        assert is_written == (rules.gold_per_reserve != 1)


def test_gold_per_reserve_has_its_range():
    with pytest.raises(sp.InvalidValueError, match=r"gold_per_reserve must be .* from 0 to 2"):
        sp.Rules(gold_per_reserve=3)


def tied(first, second, moves, cards=()):
    """Both seats are a card short of the target."""
    handicaps = [sp.Handicap(points=12, tokens=tokens) for tokens in (first, second)]
    cards = [card(0, 3, red=1), card(1, 3, blue=2), *cards, *DEAR]
    return staged(cards, handicaps=handicaps, tie_break="most_tokens", moves=moves)


@pytest.mark.parametrize(
    ("first", "second", "winners"),
    [
        ("red gold", "blue blue", (0,)),
        ("red", "blue blue white", (1,)),
        ("red gold", "blue blue white", (0, 1)),
    ],
)
def test_most_tokens_counts_what_is_left_after_paying(first, second, winners):
    assert tied(first, second, ["buy 0", "buy 1"]).outcome.winners == winners


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
@pytest.mark.parametrize("bot", ["heuristic", "search", "expert:budget=1"])
@pytest.mark.parametrize(
    ("first", "second", "move"),
    [("red white", "blue blue", "buy 0"), ("red", "blue blue white", "reserve 1")],
)
def test_bots_count_the_tokens_left_after_paying(bot, first, second, move):
    assert str(tied(first, second, []).suggest(bot, seed=1)) == move


def test_a_rival_whose_noble_waits_is_expected_to_take_tokens():
    """The rival finishes with any action, so the mover needs the card that wins on points."""
    handicaps = [sp.Handicap(points=12, tokens="red red white"), sp.Handicap(points=9)]
    cards = [card(0, 3, red=1), card(1, 4, red=2), card(2, bonus="green"), *DEAR]
    nobles = [noble(0, green=1), noble(1, green=1)]
    moves = ["reserve 100", "buy 2", "noble 0"]
    options = {"tie_break": "most_tokens", "gold_per_reserve": 0}
    game = staged(cards, nobles=nobles, handicaps=handicaps, moves=moves, **options)
    assert str(game.suggest("search", seed=1)) == "buy 1"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"gold_per_reserve": 2}, r"gold_per_reserve is 2 \(trained on 1 to 1\)"),
        ({"tie_break": "most_tokens"}, r"tie_break is 'most_tokens' \(never trained on\)"),
    ],
)
def test_a_rule_that_a_network_has_never_heard_of_counts_as_untrained(changes, cause):
    old = sp.ExpertBot(budget=1, weights=SAMPLES / "training-v1" / "weights.npz")
    with pytest.warns(sp.UntrainedRulesWarning, match=cause):
        sp.Game(2, seed=1, rules=sp.Rules(**changes)).suggest(old)
