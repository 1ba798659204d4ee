"""Finding cards that are off, and mending them."""

import pytest

import splendor as sp
from splendor.batch.jobs import Contest
from splendor.cli import main
from splendor.studies import card_trials, repricing
from splendor.studies.card_sets import card_sets
from splendor.studies.items import items_of
from splendor.studies.lab import Lab, Size

STRONG = sp.Card(90, 1, "red", 1, sp.Gems(white=1, blue=1), "=Bargain")
WEAK = sp.Card(91, 2, "blue", 1, sp.Gems(white=5, green=4, red=4))
USUAL = sp.Card(92, 1, "green", 0, sp.Gems(white=2, black=2))
PLANTED = sp.Rules(cards={"add": [STRONG, WEAK, USUAL]})


@pytest.fixture(scope="module")
def study():
    return sp.check_cards(rules=PLANTED, games=2400, seed=1)


@pytest.mark.slow
def test_planted_cards_are_found_and_only_they_are_mended(study):
    table = study.table.set_index("card")
    assert list(table.index) == [90, 91, 92]
    assert list(table.verdict[:2]) == ["too strong", "too weak"]
    assert (table.verdict[92] in ("fine", "unclear"), table.suggestion[92]) == (True, "")
    assert ("more" in table.suggestion[90], "less" in table.suggestion[91]) == (True, True)
    *others, strong, weak, usual = sorted(study.found[2].cards)
    assert (tuple(others), usual) == (sp.Rules().cards, USUAL)
    assert sum(strong.cost) > sum(STRONG.cost)
    assert sum(weak.cost) < sum(WEAK.cost)
    assert f"{strong.cost} in all" in study.verdict


@pytest.mark.slow
def test_the_mended_deck_passes_a_fresh_check(study):
    again = sp.check_cards(rules=study.found[2], games=1200, seed=2)
    assert not again.table.verdict.str.startswith("too").any()
    assert again.found[2] == study.found[2]


@pytest.mark.parametrize("name", ["deck.csv", "deck.xlsx", "deck.toml"])
def test_the_mended_deck_reads_back(study, tmp_path, name):
    assert study.save_deck(tmp_path / name) == [tmp_path / name]
    read = sp.Rules.load(tmp_path / name) if "toml" in name else sp.Rules(cards=tmp_path / name)
    assert [card[:5] for card in read.cards] == [card[:5] for card in study.found[2].cards]
    assert next(card for card in read.cards if card.id == 90).name.endswith("=Bargain")
    assert sp.Rules(cards=study.details["deck"]) == study.found[2]


def test_demand_is_takes_over_turns_on_offer():
    row = sp.check_cards(cards=[5], bot="greedy", games=64, seed=1).table.iloc[0]
    taken = turns = 0
    for number in range(10**12, 10**12 + 64):  # the first stage's deals
        game = sp.Game(2, seed=1, number=number)
        for move in game.playout("greedy", seed=1).history:
            if move.kind not in ("return", "noble") and any(
                c and c.id == 5 for c in game.market[0]
            ):
                turns, taken = turns + 1, taken + (move.card == 5)
            game.play(move)
    assert row.demand == pytest.approx(taken / turns)


@pytest.mark.parametrize("players", [2, 3])
def test_bans_of_many_cards_at_once_measure_what_a_single_ban_does(players):
    prize = sp.Card(90, 3, "red", 4, sp.Gems(white=2))
    deck = [card for card in sp.Rules().cards if card.tier < 3 or card.id % 7 == 0]
    rules = sp.Rules(cards=[*deck, prize], target_points=10)  # so the prize is always seen
    items = [item for item in items_of(rules) if item.piece.id in (1, 2, 44, 90) and item.is_card]
    with Lab("test", [], rules, 1, 1, False, None, None) as lab:
        contest = Contest(rules, (sp.GreedyBot(),) * players)
        effects = card_trials.ban_effects(lab, contest, items, Size(20_000, None), 0)
    options = {"players": players, "bot": "greedy", "rules": rules, "games": 20_000, "seed": 2}
    single = sp.card_effects(cards=[90], **options).table.iloc[0]
    assert (single.seen, single.effect > 0.1) == (1, True)
    assert effects["cards", 90].value == pytest.approx(single.effect, abs=0.015 * players)
    assert abs(effects["cards", 1].value) < 0.03


def test_with_nothing_changed_every_card_and_noble_is_judged_and_none_is_off():
    study = sp.check_cards(bot="heuristic", games=2000, seed=1)
    assert (list(study.table.card), len(study.details["tiles"])) == (list(range(90)), 10)
    assert not study.table.verdict.str.startswith("too").any()
    assert study.found == {2: sp.Rules()}


@pytest.mark.slow
def test_nobles_are_judged_and_mended_alike(tmp_path):
    rules = sp.Rules(noble_tiles={"add": [{"red": 1, "blue": 1}, {"red": 8, "green": 8}]})
    study = sp.check_cards(rules=rules, bot="heuristic", games=4000, seed=1)
    assert list(study.table.verdict) == ["too strong", "too weak"]
    assert all(6 <= sum(noble.needs) <= 10 for noble in study.found[2].noble_tiles)
    cards, nobles = study.save_deck(tmp_path / "mended.csv")
    assert sp.Rules(cards=cards, noble_tiles=nobles) == study.found[2]


@pytest.mark.parametrize(
    ("excess", "wanted"),
    [
        (lambda card: 3 - sum(card.cost) / 3, (1, 8)),
        (lambda card: card.points * 3 - sum(card.cost) / 20, (0, 2)),
        (lambda card: 5 if sum(card.cost) < 4 else -5, None),
    ],
)
def test_the_search_gives_the_smallest_change_that_is_enough(excess, wanted):
    cards = next(one for one in card_sets(PLANTED) if one.piece == STRONG)
    search, found = repricing._cheapest_change(PLANTED, cards, 1), None
    try:
        tried = next(search)
        while True:
            tried = search.send(excess(tried.piece))
    except StopIteration as end:
        found = end.value
    assert (found and (found.piece.points, sum(found.piece.cost))) == wanted


def test_one_command_goes_from_a_spreadsheet_to_a_mended_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("name,tier,bonus,points,cost\nGem,1,red,1,1 white\n")
    line = "check --add-cards mine.csv --bot heuristic --games 2000 --seed 1 --mended"
    assert main([*line.split(), "mine.csv"]) == 2
    assert main([*line.split(), "mended.xlsx"]) == 0
    assert "Card 90 (Gem)" in capsys.readouterr().out
    assert sum(sp.Rules(cards="mended.xlsx").cards[-1].cost) > 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cards": [90]}, "the id 90"),
        ({"nobles": []}, "no card or tile is chosen"),
        ({"tiles": {"posts": [1]}}, "unknown kind of tile"),
        ({"tiles": [1]}, "must map a field"),
        ({"tolerance": 0.5}, "a factor such as 1.5"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.check_cards(**options)


def test_a_tile_that_comes_often_but_is_worth_nothing_is_not_too_strong():
    rules = sp.Rules(noble_tiles={"add": {"red": 1, "points": 0}})
    row = sp.check_cards(rules=rules, bot="heuristic", games=2000, seed=1).table.iloc[0]
    assert (row.bought > 0.9, row.verdict != "too strong") == (True, True)
