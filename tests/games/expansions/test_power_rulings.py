"""What powers do in set positions, and that all which shows or measures a game knows them."""

import pickle

import numpy as np
import pytest
from helpers import card
from module_helpers import random_power_rules

import splendor as sp
from splendor import envs
from splendor.cli.typed_moves import typed_move
from splendor.games.expansions.training import coverage_of
from splendor.play.story import turns

MARKET = [1, 2, 40, 41, 42, 43, 70, 71, 72, 73]


def position(powers, players, *, seat=0, **rules):
    """Cards 100 and 101 are face up. They cost 2 white, and each has (points, power)."""
    new = [
        sp.with_power(card(100 + at, points, "red", white=2), power)
        for at, (points, power) in enumerate(powers)
    ]
    chosen = sp.Rules(cards={"add": new}, noble_count=0, **rules)
    market = [100, 101, *MARKET]
    return sp.position(
        {"rules": chosen, "round": 9, "seat": seat, "market": market, "players": players}
    )


def after(view, *moves):
    game = view.sample(1)
    for move in moves:
        game.play(move)
    return game


def test_effects_come_in_order_and_the_refill_after_them():
    view = position(
        [(0, "free tier 1; take 1 gold"), (1, "take 1 gem")], [{"tokens": "2 white"}, {}]
    )
    game = after(view, "buy 100", "free 101")
    assert (game.phase, game.extras.effects) == ("gem", ("take 1 gem", "take 1 gold"))
    assert game.market[0][:2] == (None, None)
    game.play("gem blue")
    assert (game.seat, game.players[0].tokens) == (1, sp.Gems(blue=1, gold=1))
    assert None not in game.market[0]


def test_a_trigger_waits_for_the_next_purchase():
    powers = [(0, "after each purchase: take 1 gold; extra turn"), (0, "")]
    game = after(position(powers, [{"tokens": "4 white"}, {}]), "buy 100")
    assert (game.seat, game.round, game.players[0].tokens.gold) == (0, 9, 0)
    game.play("buy 101")
    assert (game.seat, game.players[0].tokens.gold) == (1, 1)
    assert "plays an extra turn, buys card 101" in turns(game)[0].words


def test_a_discount_is_used_in_full_and_before_gold():
    view = position(
        [(0, ""), (0, "")], [{"tokens": "2 white 1 gold"}, {}], power="tier 1 costs 1 less"
    )
    assert view.sample(1).payments(100) == [sp.Gems(white=1), sp.Gems(gold=1)]


def test_points_below_zero_count_as_zero_but_are_owed():
    view = position([(0, "-2 points; extra turn"), (3, "")], [{"tokens": "4 white"}, {}])
    assert after(view, "buy 100").players[0].points == 0
    assert after(view, "buy 100", "buy 101").players[0].points == 1


def test_the_end_is_tested_after_the_extra_turns():
    powers = [(15, "extra turn"), (0, "-2 points")]
    view = position(powers, [{}, {"tokens": "4 white"}], seat=1)
    assert after(view, "buy 100").outcome is None
    assert after(view, "buy 100", "buy 101").outcome is None
    assert after(view, "buy 100", "take blue green red").outcome.winners == (1,)


@pytest.mark.parametrize("bot", ["strong", "expert:budget=20"])
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    "powers",
    [
        [(0, "take 2 gems; extra turn"), (15, "")],
        [(0, "free tier 1; 7 points"), (0, "4 points per red card")],
    ],
)
@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
def test_a_learned_bot_finds_a_win_of_several_moves(bot, seat, powers):
    players = [{"tokens": "2 white"}, {}][:: 1 - 2 * seat]
    cards = position(powers, players, seat=seat).rules.cards
    dearer = [one._replace(cost=sp.Gems(blue=2)) for one in cards if one.id == 101]
    rules = sp.Rules(cards={"from": cards, "replace": dearer}, noble_count=0)
    market = [100, 101, *MARKET]
    view = sp.position(
        {"rules": rules, "round": 9, "seat": seat, "market": market, "players": players}
    )
    ended = view.sample(1).playout(bot, seed=1)
    assert (ended.round, ended.outcome.winners) == (9, (seat,))


@pytest.mark.parametrize("bot", ["strong", "expert:budget=20"])
@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
def test_a_learned_bot_stops_a_win_of_several_moves(bot):
    view = position([(0, "extra turn; 7 points"), (8, "")], [{}, {"tokens": "4 white"}])
    assert str(view.suggest(bot)) in ("reserve 100", "reserve 101")


def test_analysis_proves_a_win_that_needs_the_right_tokens():
    view = position([(0, "extra turn; take 2 gems"), (15, "")], [{}, {"tokens": "2 white"}], seat=1)
    advice = sp.analyse(view, playouts=20, bot="random", seed=1, progress=False)
    assert advice.set_index(advice.move.map(str)).loc["buy 100", "win_rate"] == 1


def test_a_thief_types_the_rival_only_where_it_matters():
    players = [{"tokens": "2 white"}, {"tokens": "red blue"}, {"tokens": "red gold"}]
    game = after(position([(0, "steal 1"), (0, "")], players), "buy 100")
    view = game.view(0)
    assert str(typed_move(view, "blue")) == "steal blue from 2nd"
    assert str(typed_move(view, "steal r from the 3rd player")) == "steal red from 3rd"
    with pytest.raises(sp.InvalidValueError, match="could be 'steal red from 2nd' or"):
        typed_move(view, "steal red")
    with pytest.raises(sp.IllegalMoveError, match="the choices are"):
        game.play("steal gold from 3rd")


def test_boards_show_powers():
    view = position([(0, "steal 1"), (0, "")], [{}, {}], power="each turn: take 1 gold")
    for shown in (str(view), view._repr_svg_()):
        assert "steal 1" in shown
        assert shown.count("each turn: take 1 gold") == 2


@pytest.mark.parametrize("seed", range(4))
def test_tables_records_and_batches_agree_with_the_games(seed):
    rules, players = random_power_rules(seed)
    tables = ["turns", "purchases", "states"]
    logged = sp.simulate(70, bots="random", players=players, rules=rules, seed=1, tables=tables)
    plain = sp.simulate(70, bots="random", players=players, rules=rules, seed=1)
    assert plain.seats.equals(logged.seats)
    assert len(logged.turns) == len(logged.states)
    game = pickle.loads(pickle.dumps(logged.replay(69)))
    assert list(game.outcome.points) == list(plain.seats.points[-players:])
    own = logged.turns[logged.turns.game == 69].groupby("seat").gold.sum()
    held = [
        one.tokens.gold - rules.handicaps[at].tokens.gold for at, one in enumerate(game.players)
    ]
    assert list(own) == held[: len(own)]


@pytest.mark.parametrize("seed", range(4))
def test_an_environment_offers_just_the_legal_moves(seed):
    rules, players = random_power_rules(seed)
    env, rng = envs.env(players=players, rules=rules), np.random.default_rng(seed)
    env.reset(seed=seed)
    for _ in env.agent_iter(200):
        seen, _, is_over, is_cut, _ = env.last()
        if is_over or is_cut:
            break
        assert seen["action_mask"].sum() == len(env.unwrapped.game.legal_moves())
        env.step(rng.choice(np.flatnonzero(seen["action_mask"])))


@pytest.mark.slow
def test_check_cards_prices_a_power_and_leaves_it_alone():
    cheap = sp.with_power(sp.Rules().cards[0]._replace(id=100), "take 3 gold; extra turn")
    study = sp.check_cards(rules=sp.Rules(cards={"add": [cheap]}), games=120, seed=1, workers=1)
    (row,) = study.table.itertuples()
    assert (row.verdict, row.power_worth_low > 0) == ("too strong", True)
    assert study.found[2].cards[-1].power == cheap.power
    assert sum(study.found[2].cards[-1].cost) > sum(cheap.cost)


def test_weights_trained_on_negative_powers_can_be_stored():
    measures = coverage_of(sp.Rules(power="token limit -3; -2 points"), 2)
    assert measures["the negative number in 'token limit'"] == (3, 3)
    assert min(low for low, _ in measures.values()) >= 0
