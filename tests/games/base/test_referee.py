"""The engine against a plain second implementation, move by move."""

import random

import pytest
from helpers import random_rules, with_a_random_table
from referee import COLOURS, KINDS, Referee

import splendor as sp
from splendor.decks.gems import spell


def assert_agree(game, referee):
    assert (game.phase, game.seat, game.round) == (referee.phase, referee.turn, referee.round)
    assert game.bank == tuple(referee.bank[kind] for kind in KINDS)
    assert game.market == tuple(map(tuple, referee.market))
    assert game.deck_sizes == tuple(map(len, referee.decks))
    assert [tile.id for tile in game.nobles] == [tile.id for tile in referee.nobles]
    for player, seat in zip(game.players, referee.seats, strict=True):
        assert player.tokens == tuple(seat.tokens[kind] for kind in KINDS)
        assert player.bonuses == (*map(seat.bonus, COLOURS), 0)
        assert player.points == seat.points
        assert (list(player.cards), list(player.reserved)) == (seat.cards, seat.hand)
        assert [tile.id for tile in player.nobles] == [tile.id for tile in seat.nobles]
    assert sorted(map(str, game.legal_moves())) == sorted(referee.legal())


def inventory(game):
    players = game.players
    tokens = [sum(kind) for kind in zip(game.bank, *(p.tokens for p in players), strict=True)]
    out = [card for row in game.market for card in row if card]
    out += [card for player in players for card in (*player.cards, *player.reserved)]
    assert len(set(out)) == len(out)
    nobles = len(game.nobles) + sum(len(player.nobles) for player in players)
    return tokens, len(out) + sum(game.deck_sizes), nobles


def play_both(rules, players, seed):
    rng = random.Random(seed)
    game = sp.Game(players, seed=seed, rules=rules)
    referee = Referee(rules, players, **game._deal())
    at_start, played = inventory(game), []
    assert at_start[1] == len(rules.cards)
    while game.outcome is None:
        assert_agree(game, referee)
        bot = rng.choice(("random", "random", "greedy", "heuristic"))
        move = game.suggest(bot, seed=rng.randrange(10**9))
        if move.kind == "buy":
            ways = game.payments(move.card)
            assert sorted(ways) == sorted(referee.mover.payments(referee.card(move.card)))
            if (way := rng.choice(ways)) != ways[0]:
                move = f"{move} with {spell(way)}"
        game.play(move)
        referee.play(str(move))
        played.append(str(move))
    assert_agree(game, referee)
    assert inventory(game) == at_start
    assert game.outcome[:2] == (referee.ending, referee.winners())
    assert [str(move) for move in game.history] == played


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_official_rules(players):
    for seed in range(10 if players < 5 else 2):
        play_both(sp.Rules(), players, seed)


@pytest.mark.parametrize("seed", range(90))
def test_house_rules_drawn_at_random(seed):
    play_both(random_rules(seed), 2 + seed % 3, seed)


@pytest.mark.parametrize("seed", range(20))
def test_tables_drawn_at_random(seed):
    play_both(with_a_random_table(random_rules(seed), seed), 2 + seed % 5, seed)


@pytest.mark.parametrize("seed", range(4))
def test_every_move_that_the_referee_forbids_is_refused_with_a_reason(seed):
    rules = random_rules(seed) if seed else sp.Rules()
    game = sp.Game(3, seed=seed, rules=rules)
    referee = Referee(rules, 3, **game._deal())
    every_move = sorted(game._adapter.codes)
    rng = random.Random(seed)
    for move in game.playout("random", seed=seed).history:
        for text in set(rng.sample(every_move, 10)) - referee.legal():
            with pytest.raises(sp.IllegalMoveError, match=f"cannot {text}: .+"):
                game.play(text)
        assert_agree(game, referee)
        game.play(move)
        referee.play(str(move))
