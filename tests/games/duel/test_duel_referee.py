"""The engine beside the plain Python referee, decision by decision."""

import random
from collections import Counter

import pytest
from duel_helpers import BOTH, COUNTERFEITERS, DUEL, eager_move, house_rules, texts
from duel_referee import KINDS, LINES, Referee, counter, spelt

import splendor as sp
from splendor.games.duel import deals
from splendor.games.duel.adapter import PHASES
from splendor.games.duel.packing import unpack


def check_state(game, referee):
    extras = game.extras
    assert (game.seat, game.round) == (referee.seat, referee.round)
    assert {cell: kind for cell, kind in extras.board.items() if kind} == referee.board
    assert counter(extras.bag) == referee.bag
    assert list(map(list, game.market)) == referee.rows[:3]
    assert list(filter(None, extras.counterfeiters)) == list(filter(None, referee.rows[3]))
    assert list(game.nobles) == list(filter(None, referee.rows[4]))
    assert game.deck_sizes == tuple(map(len, referee.decks[:3]))
    for player, more, seat in zip(game.players, extras.seats, referee.seats, strict=True):
        assert (counter(player.tokens), counter(player.bonuses)) == (seat.tokens, seat.bonuses)
        assert (player.points, more.crowns) == (seat.points, seat.crowns)
        assert (more.privileges, counter(more.colour_points)) == (
            seat.privileges,
            seat.colour_points,
        )
        assert (list(player.cards), list(player.nobles)) == (seat.cards, seat.royals)
        assert set(player.reserved) == set(seat.hand)
        assert set(more.counterfeiters) == set(seat.counterfeiters)


def pay(game, referee, text, rng):
    """Buy with the usual payment or with any other, and give the move with its payment."""
    adapter, allowed = game._adapter, referee.payments[text]
    offered = adapter.payments_for(game._position, adapter.codes[text])
    assert set(offered) == allowed
    if rng.random() < 0.5:
        paid = rng.choice(offered)
        game.play(f"{text} with {spelt(counter(paid))}")
    else:
        game.play(text)
        paid = unpack(last_event(game).paid)
        assert paid == offered[0]
    return f"{text} with {spelt(counter(paid))}"


def last_event(game):
    return deals.EVENT.tuples(game._position.events()[-deals.EVENT.size :])[0]


def refereed(rules, seed):
    """The phases and the verbs that the game met, and how it ended."""
    game, rng, drawn = sp.Game(2, seed=seed, rules=rules), random.Random(seed), []
    referee = Referee(rules, game._deal(), lambda: KINDS[drawn.pop(0)])
    steps = referee.game()
    options, met = next(steps), Counter()
    while options:
        assert texts(game) == options
        if game.phase == "action" and rng.random() < 0.2:
            check_state(game, referee)
        text = str(eager_move(game, rng))
        met.update([game.phase, text.split()[0], text])
        if text.startswith("buy"):
            text = pay(game, referee, text, rng)
        else:
            game.play(text)
        drawn += deals.tokens_drawn(last_event(game))
        options = steps.send(text)
        assert not drawn
    check_state(game, referee)
    assert (*game.outcome[:2], game.extras.victories) == referee.result
    return met + Counter(
        [game.phase, game.outcome.ending, *(f"by {way}" for way in referee.result[2])]
    )


def test_the_referee_knows_145_lines():
    assert len(LINES) == 145


@pytest.mark.slow
@pytest.mark.parametrize("rules", BOTH, ids=lambda rules: rules.preset)
def test_official_games(rules):
    met = sum((refereed(rules, seed) for seed in range(8)), Counter())
    assert met["target"] == 8


@pytest.mark.slow
def test_house_rules_reach_every_decision_and_ending():
    few = [card for card in COUNTERFEITERS.counterfeiter_cards if card.id in (9, 10, 11, 17)]
    powers = COUNTERFEITERS.replace(counterfeiter_cards=few, all_counterfeiters=True, glass=9)
    hoard = DUEL.replace(
        hoarding_claim=True, gold=0, pearls=1, handicaps={1: sp.Handicap(pearls=1)}
    )
    games = [*map(house_rules, range(42)), *[powers] * 4, *[hoard] * 3]
    met = sum((refereed(rules, seed) for seed, rules in enumerate(games)), Counter())
    rare = {"pass", "claim", "stalemate", "round_limit", "use buy_steal", "use buy_royal"}
    assert {*PHASES.values(), *rare, "by points", "by crowns", "by colour"} - set(met) == set()
