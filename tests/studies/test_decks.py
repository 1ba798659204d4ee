"""Pricing a whole deck, a card's worth, and the faults that lead a verdict."""

import random
from collections import Counter

import pytest

import splendor as sp
from splendor.studies import deck_faults
from splendor.studies.card_sets import card_sets
from splendor.studies.items import with_pieces

QUICK = {"bot": "heuristic", "seed": 1, "games": 2000}
COLOURS = sp.Gems._fields[:5]
OFFICIAL = sp.Rules().cards


def dearer(card, gems):
    top = max(COLOURS, key=card.cost._asdict().get)
    return card._replace(cost=card.cost._replace(**{top: max(1, getattr(card.cost, top) + gems)}))


def shapes(rules):
    return {
        colour: sorted((c.tier, c.points, sorted(c.cost)) for c in rules.cards if c.bonus == colour)
        for colour in COLOURS
    }


def is_even(rules):
    totals = {sum(getattr(card.cost, colour) for card in rules.cards) for colour in COLOURS}
    return len(totals) == 1 and all(own == shapes(rules)["red"] for own in shapes(rules).values())


def turned(card, wheel):
    after = dict(zip(wheel, (*wheel[1:], wheel[0]), strict=True))
    cost = sp.Gems(**{after[colour]: getattr(card.cost, colour) for colour in wheel})
    return card._replace(bonus=after[card.bonus], cost=cost)


def test_any_change_to_a_set_of_the_official_deck_keeps_its_colours_even():
    sets = [one for one in card_sets(sp.Rules()) if one.items[0].is_card]
    assert [len(one.items) for one in sets] == [5] * 18
    for gems in (-2, -1, 1, 3):
        changed = with_pieces(
            sp.Rules(), (item for one in sets for item in one.shifted(gems).items)
        )
        assert is_even(changed)
        assert not set(changed.cards) & set(OFFICIAL)


def test_a_deck_that_turns_on_a_wheel_of_its_own_still_does():
    wheel, cards = ("white", "red", "blue", "black", "green"), []
    for card in OFFICIAL:
        for _ in range(5 * (card.bonus == "white")):
            cards.append(card := turned(card, wheel)._replace(id=len(cards)))
    rules = sp.Rules(cards=cards)
    sets = [one for one in card_sets(rules) if one.items[0].is_card]
    for gems in (-1, 2):
        deck = with_pieces(rules, (item for one in sets for item in one.shifted(gems).items)).cards
        assert Counter(card[1:] for card in deck) == Counter(turned(c, wheel)[1:] for c in deck)


SPOILT_SETS = sp.Rules(
    cards={
        "replace": [
            dearer(card, -3) for card in OFFICIAL if sorted(card.cost)[-2:] in ([0, 4], [0, 6])
        ]
    }
)


@pytest.mark.slow
def test_a_symmetric_deck_is_mended_in_all_colours_alike_but_for_what_is_kept():
    study = sp.check_cards(rules=SPOILT_SETS, keep=[45], **QUICK)
    assert (set(study.table.verdict), is_even(study.found[2])) == ({"too strong"}, True)
    changed = set(study.found[2].cards) - set(SPOILT_SETS.cards)
    assert sorted(card.id for card in changed) == [7, 15, 23, 31, 39]
    assert "is too strong: you keep it as it is" in study.verdict
    assert "stays like a card that you keep" in study.verdict
    assert "passed a fresh check" not in study.verdict
    assert {45, 51, 57, 63, 69} <= set(study.details["still_off"].card)


@pytest.mark.slow
@pytest.mark.parametrize("call", ["check_cards", "tune"])
def test_a_whole_deck_passes_a_fresh_check_after_one_call(call):
    rng = random.Random(1)
    cards = [dearer(card, rng.choice([-3, 4])) for card in rng.sample(OFFICIAL, 30)]
    options = QUICK | {"rules": sp.Rules(cards={"replace": cards}), "keep": [47]}
    study = sp.tune({"prices": True}, **options) if call == "tune" else sp.check_cards(**options)
    assert len(set(study.found[2].cards) - set(study.rules.cards)) > 15
    assert study.found[2].cards[47] == study.rules.cards[47]
    fresh = sp.check_cards(rules=study.found[2], **QUICK | {"seed": 2}).table
    assert set(fresh.card[fresh.verdict.str.startswith("too")]) <= {47}


@pytest.mark.slow
def test_prices_alone_can_shorten_a_game_and_stay_even_and_in_range():
    study = sp.tune({"prices": True}, {"rounds": (24, 25.5)}, keep=[47], **QUICK)
    found = study.found[2]
    assert (is_even(found), found.cards[47]) == (True, OFFICIAL[47])
    assert (
        23.9 < sp.simulate(2000, bots="heuristic", rules=found, seed=2).games.rounds.mean() < 25.6
    )
    assert study.table.query("goal == 'cards_out_of_range'").value.iloc[0] == 0


def test_one_mended_deck_serves_every_number_of_players():
    rules = sp.Rules(cards={"add": sp.Card(90, 2, "red", 3, sp.Gems(white=3))})
    study = sp.check_cards(rules=rules, players=(2, 3), **QUICK | {"games": 600})
    assert study.found[2] == study.found[3] != rules
    assert (study.table.mended_demand < study.table.most_demand).all()


def test_two_gems_more_take_two_from_a_cards_worth():
    ids, options = [5, 12, 48, 56], QUICK | {"tolerance": 100, "margin": 0.5}
    rules = sp.Rules(cards={"replace": [dearer(OFFICIAL[at], 2) for at in ids]})
    before = sp.check_cards(cards=ids, **options).table
    after = sp.check_cards(rules=rules, **options | {"seed": 2}).table
    assert list(before.worth - after.worth) == pytest.approx([2] * 4, abs=0.6)
    assert ((after.worth_low < after.worth) & (after.worth < after.worth_high)).all()
    assert (after.worth_high - after.worth_low).max() < 1


def test_a_copy_of_an_official_card_is_nearest_to_its_like():
    rules = sp.Rules(cards={"add": OFFICIAL[12]._replace(id=90)})
    nearest = sp.check_cards(rules=rules, **QUICK).table.nearest[0].split(" and ")
    assert [sum(OFFICIAL[int(one)].cost) <= 4 for one in nearest] == [True, True]


def test_what_is_unclear_gets_more_games_unless_they_are_given(monkeypatch):
    monkeypatch.setattr("splendor.studies.check.DEFAULT_GAMES", 800)
    options = {"cards": [3, 42, 48], "bot": "greedy", "seed": 1}
    once, twice = (sp.check_cards(games=games, **options).table for games in (800, None))
    assert (once.verdict == "unclear").sum() > (twice.verdict == "unclear").sum()


def test_a_verdict_leads_with_the_nobles_that_nobody_takes():
    study = sp.check_cards(rules=sp.Rules(target_points=7), cards=[1], **QUICK | {"games": 1000})
    assert study.verdict.startswith("With 2 players, hardly anybody takes nobles 0, 1, 2,")
    nobles = study.details["neglected"].query("kind == 'noble'")
    visits = sp.simulate(4000, bots="heuristic", seed=2).seats.nobles.sum() / 4000 / 3
    assert (len(nobles), nobles.bought.max() < 0.02) == (10, True)
    assert nobles.official_bought.mean() == pytest.approx(visits, abs=0.03)


def test_a_colour_that_is_too_dear_is_named_beside_the_official_figure():
    def whiter(card):
        return card._replace(cost=card.cost._replace(white=card.cost.white + 1, black=0))

    rules = sp.Rules(cards={"replace": [whiter(card) for card in OFFICIAL if card.cost.black == 1]})
    white, black = (sum(card.cost[at] for card in rules.cards) for at in (0, 4))
    verdict = sp.check_cards(rules=rules, cards=[5], **QUICK | {"games": 64}).verdict
    assert verdict.startswith(
        f"White is too dear: the cards ask for {white} white gems in all, and only {black} black, "
        "where the official cards ask for 117 and 117."
    )
    red = sp.Rules(cards={"replace": [dearer(card, 2) for card in OFFICIAL if card.bonus == "red"]})
    assert "Red cards are too dear: they cost 8.5" in " ".join(
        deck_faults.colours_in_words(deck_faults.colours(red))
    )


@pytest.mark.parametrize("name", sp.presets())
def test_no_official_game_has_a_colour_that_is_too_dear(name):
    assert deck_faults.colours_in_words(deck_faults.colours(sp.preset(name))) == []


def test_a_verdict_on_plans_leads_with_one_that_the_rules_have_killed():
    study = sp.strategies(["engine", "rush"], rules=sp.Rules(target_points=7), games=200, seed=1)
    assert study.verdict.startswith(
        'With 2 strong players, these rules have killed the plan "engine"'
    )
    engine = study.table.query("plan == 'engine' and opponent == 'free play'").iloc[0]
    assert f"{engine.official_win_rate:.0%} in the official game" in study.verdict
    assert engine.official_win_rate > 2 * engine.win_rate
