"""The rules that came after release 0.1.0."""

import pytest
from helpers import card, noble, staged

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
    with pytest.raises(sp.InvalidValueError, match="gold_per_reserve must be .* from 0 to 2"):
        sp.Rules(gold_per_reserve=3)
