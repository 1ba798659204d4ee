"""Five and six players, widths by tier, a fixed end and starting cards."""

import pickle

import numpy as np
import pytest
from helpers import card

import splendor as sp


@pytest.mark.parametrize(("players", "gems", "nobles"), [(5, 8, 6), (6, 9, 7)])
def test_the_set_up_of_a_large_table(players, gems, nobles):
    game = sp.Game(players, seed=1)
    assert (game.bank, len(game.nobles)) == ((*[gems] * 5, 5), nobles)
    assert game.market == sp.Game(2, seed=1).market


@pytest.mark.parametrize(
    ("gems", "stored", "with_five", "with_six"),
    [
        (6, 6, 6, 6),
        ((3, 4, 6), (3, 4, 6), 7, 8),
        ({4: 6}, (4, 5, 6), 7, 8),
        ({5: 10}, (4, 5, 7, 10, 9), 10, 9),
        ((4, 5, 7, 8, 9), (4, 5, 7), 8, 9),
    ],
)
def test_gems_by_the_number_of_players(tmp_path, gems, stored, with_five, with_six):
    rules = sp.Rules(gems=gems)
    assert rules.gems == stored
    assert [sp.Game(n, rules=rules).bank.red for n in (5, 6)] == [with_five, with_six]
    rules.save(tmp_path / "rules.toml")
    assert sp.Rules.load(tmp_path / "rules.toml") == rules


@pytest.mark.parametrize("preset", ["marvel", "duel"])
def test_a_game_of_its_own_keeps_its_seats(preset):
    with pytest.raises(sp.InvalidValueError, match=f"in the game '{preset}', not 5"):
        sp.Game(5, rules=sp.preset(preset))


@pytest.mark.parametrize("players", [5, 6])
def test_a_win_that_five_seats_share_is_whole(players):
    handicaps = dict.fromkeys(range(5), sp.Handicap(points=1))
    rules = sp.Rules(end_after_rounds=1, handicaps=handicaps, tie_break="shared")
    run = sp.simulate(2, bots="random", players=players, rules=rules)
    assert list(run.seats.win[:players]) == [0.2] * 5 + [0] * (players - 5)
    study = sp.first_player_advantage(players, games=10, bot="random", rules=rules)
    assert list(study.table.win_rate) == pytest.approx([0.2] * 5 + [0] * (players - 5))


def test_the_later_seats_draw_their_own_random_numbers():
    turns = sp.simulate(300, bots="random", players=6, seed=1, tables=["turns"]).turns
    first = turns[turns["round"] == 1].pivot(index="game", columns="seat", values="red")
    assert np.abs(np.corrcoef(first.T) - np.eye(6)).max() < 0.25


def test_widths_by_tier():
    rules = sp.Rules(market_widths=(5, 4, 3))
    assert [len(row) for row in sp.Game(2, rules=rules).market] == [5, 4, 3]
    assert sp.Rules(market_widths=(4, 4, 4)) == sp.Rules()
    assert rules.replace(market_width=2) == sp.Rules(market_width=2)
    with pytest.raises(sp.InvalidValueError, match="not both"):
        sp.Rules(market_width=2, market_widths=(5, 4, 3))


@pytest.mark.parametrize("players", [2, 5])
def test_a_fixed_end(players):
    rules = sp.Rules(end_after_rounds=12)
    run = sp.simulate(20, bots="heuristic", players=players, rules=rules, seed=1)
    assert (set(run.games.rounds), set(run.games.ending)) == ({12}, {"target"})
    most = run.seats.groupby("game").points.transform("max")
    assert (run.seats.points == most)[run.seats.win > 0].all()


@pytest.mark.parametrize("players", [2, 5])
def test_starting_cards(tmp_path, players):
    rules = sp.Rules(handicaps={1: sp.Handicap(cards=[9, 0, 45])})
    game = sp.Game(players, seed=3, rules=rules)
    assert [one.id for one in game.players[1].cards] == [9, 0, 45]
    assert sum(game.players[1].bonuses) == 3
    assert game.deck_sizes == (34, 25, 16)
    assert str(sp.position(game.view(0).to_toml())) == str(game.view(0))
    ended = game.playout("greedy", seed=1)
    ended.save(tmp_path / "game.json")
    assert str(sp.Game.load(tmp_path / "game.json")) == str(pickle.loads(pickle.dumps(ended)))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"handicaps": {0: {"cards": [900]}}}, "card 900 is not in the deck"),
        ({"handicaps": {0: {"cards": [1]}, 1: {"cards": [1]}}}, "card 1 appears 2 times"),
        ({"handicaps": {0: {"cards": range(21)}}}, "at most 20"),
        ({"handicaps": {0: {"cards": [1]}}, "preset": "duel"}, "means nothing"),
        ({"handicaps": {0: {"cards": [1]}}, "cards": [card(1, 15, "red")]}, "15 points"),
    ],
)
def test_starting_cards_that_cannot_be(rules, message):
    with pytest.raises(sp.InvalidValueError, match=message):
        sp.Rules(**rules)
