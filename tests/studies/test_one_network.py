"""The base game's network has other habits than the expansions', which are no effect of a rule."""

import pytest

import splendor as sp

# No bot buys a card at this price, so its power never acts.
DEAR = sp.Rules().cards[74]._replace(cost=sp.Gems(21, 0, 0, 0, 0))
PLAIN = sp.Rules(cards={"replace": [DEAR]})
IDLE = sp.Rules(cards={"replace": [sp.with_power(DEAR, "token limit +1")]})


def base_figures(study):
    return list(study.table.base[:3])


def test_a_power_that_never_acts_changes_nothing():
    table = sp.compare({"idle": IDLE}, rules=PLAIN, bot="strong", games=1500, seed=1).table
    assert ((table.low_adjusted <= 0) & (table.high_adjusted >= 0)).all()


@pytest.mark.parametrize(("bot", "is_moved"), [("strong", True), ("greedy", False)])
def test_the_base_is_played_by_the_network_of_its_variants(bot, is_moved):
    options = {"bot": bot, "games": 60, "seed": 1}
    variants = sp.Rules(gold=4), sp.preset("cities"), sp.Rules(power="token limit +1")
    alone, cities, power = (base_figures(sp.compare({"x": one}, **options)) for one in variants)
    assert cities == power
    assert (alone != cities) is is_moved


def test_skill_is_measured_by_one_network():
    options = {"ladder": ["strong:noise=0.1", "strong"], "games": 40, "seed": 1}
    alone, cities, orient = (
        list(sp.skill_and_luck({"x": one}, **options).table.value[:3])
        for one in (sp.Rules(gold=4), sp.preset("cities"), sp.preset("orient"))
    )
    assert cities == orient != alone
