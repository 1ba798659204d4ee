"""The modules' engine against a plain second implementation, move by move."""

import os
import pickle
import random

import pytest
from helpers import with_a_random_table
from module_helpers import EVERY_PRESET, random_module_rules, random_power_rules
from modules_referee import COLOURS, KINDS, ModulesReferee
from powers_referee import PowersReferee

import splendor as sp
from splendor.decks.gems import spell


def ids(items):
    return sorted(item.id for item in items)


def assert_agree(game, referee):
    extras, rows = game.extras, referee.market
    assert (game.seat, game.round) == (referee.turn, referee.round)
    assert game.bank == tuple(referee.bank[kind] for kind in KINDS)
    assert game.market == tuple((*rows[at], *(rows[at + 3 :] or [()])[0]) for at in range(3))
    assert game.deck_sizes + extras.orient_deck_sizes == tuple(map(len, referee.decks))
    assert (ids(game.nobles), ids(extras.cities)) == (ids(referee.nobles), ids(referee.cities))
    assert list(extras.looking_at) == referee.looking
    for player, own, seat in zip(game.players, extras.seats, referee.seats, strict=True):
        assert player.tokens == tuple(seat.tokens[kind] for kind in KINDS)
        assert player.bonuses == (*map(seat.bonus, COLOURS), 0)
        assert (list(player.cards), list(player.reserved)) == (seat.cards, seat.hand)
        assert (player.points, ids(player.nobles)) == (seat.score(), ids(seat.nobles))
        assert (own.strongholds, ids(own.posts)) == (+seat.strongholds, ids(seat.posts))
        assert (own.has_time_token, own.has_avengers_tile) == (seat.has_time, seat.has_avengers)
        assert ids(own.cities) == ids(referee.cities_of(seat))


def assert_survives_typing(view):
    typed = sp.position(view.to_toml())
    assert (typed.to_toml(), typed.extras) == (view.to_toml(), view.extras)
    assert (typed.players, set(typed.legal_moves())) == (view.players, set(view.legal_moves()))
    if typed.nobles == view.nobles and not any(player.nobles for player in view.players):
        assert typed.key == view.key  # which tells the nobles' places apart


def choose(game, rng):
    """Often stacking strongholds, so that conquests come up."""
    if game.phase == "stronghold" and rng.random() < 0.7:
        return game.suggest("search:budget=1", seed=1)
    return game.suggest(rng.choice(("random", "greedy")), seed=rng.randrange(10**9))


def play_both(rules, players, seed):
    rng, played = random.Random(seed), []
    game = sp.Game(players, seed=seed, rules=rules)
    referee = (PowersReferee if rules._has_powers else ModulesReferee)(
        rules, players, **game._deal()
    )
    every_move, at_start = sorted(game._adapter.codes), game._deal()
    while game.outcome is None:
        assert game.phase == referee.phase
        assert sorted(move._text for move in game.legal_moves()) == sorted(referee.legal())
        if len(played) % 7 == seed % 7:
            assert_agree(game, referee)
            if rules._has_powers:
                assert_survives_typing(game.view(game.seat))
            for text in set(rng.sample(every_move, 3)) - referee.legal():
                with pytest.raises(sp.IllegalMoveError, match=r"cannot [\w ]+: \S+"):
                    game.play(text)
        move = choose(game, rng)
        text = paid = move._text
        if move.kind == "buy":
            ways = game.payments(move.card)
            assert sorted(ways) == sorted(referee.mover.payments(referee.card(move.card)))
            way = rng.choice(ways)
            paid = f"{text} with {spell(way) or 'nothing'}"
            text = text if way == ways[0] else paid
        game.play(text)
        referee.play(paid)
        played.append(text)
    assert_agree(game, referee)
    assert game.outcome[:2] == (referee.ending, referee.winners())
    assert [move._text for move in game.history] == played
    assert game._deal() == at_start
    assert str(pickle.loads(pickle.dumps(game))) == str(game)


@pytest.mark.parametrize(("number", "preset"), list(enumerate(EVERY_PRESET)))
def test_official_rules(number, preset):
    play_both(sp.preset(preset), 2 + number % 3, number)


@pytest.mark.parametrize("seed", range(3 * len(EVERY_PRESET)))
def test_house_rules_drawn_at_random(seed):
    preset = EVERY_PRESET[seed // 3]
    play_both(random_module_rules(preset, seed), 2 + seed % 3, seed)


@pytest.mark.parametrize("seed", range(6))
def test_five_and_six_players(seed):
    rules = random_module_rules(EVERY_PRESET[3 * seed], seed)
    play_both(with_a_random_table(rules, seed), 5 + seed % 2, seed)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SPLENDOR_POWER_GAMES", 16))))
def test_powers_drawn_at_random(seed):
    rules, players = random_power_rules(seed)
    play_both(rules, players, seed)
