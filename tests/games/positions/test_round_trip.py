"""Any position can be written and read again, and a game can go on from it."""

import copy
import pickle
import random

import pytest

import splendor as sp

ALL_MODULES = "cities+trading-posts+orient+strongholds"
GAMES = [*sp.presets(), ALL_MODULES, "trading-posts+orient+strongholds"]
# Cheap powers, so that a short game meets them.
EASY_POSTS = [post._replace(needs=sp.Gems(red=1)) for post in sp.preset("trading-posts").posts]


def weight_of(move, place):
    """Purchases are favoured, so that games get somewhere, and strongholds pile up."""
    if move.kind.startswith(("buy", "use")) or (move.kind, place) == ("place", 0):
        return 100
    return 8 if "deck" in str(move) else 1


def random_game(rules, players, seed):
    """Before each move, and at the end."""
    game, rng = sp.Game(players, seed=seed, rules=rules), random.Random(seed)
    while moves := game.legal_moves():
        weights = [weight_of(move, at) for at, move in enumerate(moves)]
        move = rng.choices(moves, weights)[0]
        yield game, move
        game.play(move)
    yield game, None


def in_public(board):
    seats = [(one.tokens, one.bonuses, one.points, len(one.reserved)) for one in board.players]
    return board.round, board.seat, board.outcome, board.bank, board.deck_sizes, seats


def check_round_trip(game, move, viewer):
    view = game.view(viewer)
    text = view.to_toml()
    again = sp.position(text)
    assert again.legal_moves() == view.legal_moves(), text
    assert again.to_toml() == text
    assert (again.players, again.market, again.phase) == (view.players, view.market, view.phase)
    assert (in_public(again), again.extras) == (in_public(view), view.extras)
    assert (again.rules, again.history) == (view.rules, ())
    if move is not None and viewer == game.seat and move.kind in ("take", "return", "gem", "copy"):
        real, typed = game.copy(), again.sample(1)
        real.play(move)
        typed.play(move)
        assert (typed.phase, in_public(typed)) == (real.phase, in_public(real)), (text, move)
    return again


def check_playing_on(view, folder):
    game = view.sample(2)
    for move in game.playout("random", seed=3).history[:25]:
        game.play(move)
    (folder / "game.json").unlink(missing_ok=True)
    game.save(folder / "game.json")
    end = game.playout("greedy", seed=4)
    for twin in (
        sp.Game.load(folder / "game.json"),
        pickle.loads(pickle.dumps(game)),
        copy.copy(game),
    ):
        assert (str(twin), twin.history) == (str(game), game.history)
        assert twin.playout("greedy", seed=4).history == end.history
    for seat in range(len(game.players)):
        seen = game.view(seat)
        assert pickle.loads(pickle.dumps(seen)).to_toml() == seen.to_toml()
        assert seen.sample(5).view(seat).to_toml() == seen.to_toml()


def check_game(rules, players, seed, folder, every=4):
    """Gives the phases that were met. Each decision within a turn is checked."""
    phases = set()
    for at, (game, move) in enumerate(random_game(rules, players, seed)):
        is_new = game.phase not in phases
        phases.add(game.phase)
        if at % every == 0 or game.phase not in ("action", "return", "stronghold") or is_new:
            view = check_round_trip(game, move, game.seat if at % 5 else at % players)
            if is_new:
                check_playing_on(view, folder)
    return phases


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_text_gives_the_same_position(name, tmp_path):
    players = 2 if "duel" in name else 2 + GAMES.index(name) % 2
    assert {"action", "over"} <= check_game(sp.preset(name), players, 1, tmp_path)


@pytest.mark.slow
def test_every_step_of_the_expansions_is_met(tmp_path):
    rules = sp.preset("trading-posts+orient+strongholds").replace(posts=EASY_POSTS)
    phases = set().union(*(check_game(rules, 2, seed, tmp_path, every=50) for seed in (1, 3)))
    assert phases >= {"keep", "discard", "copy", "free", "gem", "place", "conquest", "post"}


@pytest.mark.slow
def test_house_rules_themes_and_empty_decks_travel_with_the_text(tmp_path):
    cards = [card for card in sp.Rules().cards if card.id % 3 == 0]
    names = ["snow", "sea", "leaf", "fire", "night"]
    rules = sp.Rules(cards=cards, market_width=5, colour_names=names, handicaps={1: {"points": 2}})
    check_game(rules, 4, 1, tmp_path, every=9)
    text = sp.Game(4, seed=1, rules=rules).playout("greedy", seed=1).view(0).to_toml()
    assert '"empty"' in text
    assert "snow" in text.partition("[rules]")[0]


def test_a_view_gives_away_no_secret_even_in_the_position_that_it_began_from():
    game = sp.Game(2, seed=1)
    for move in ("reserve deck 3", "reserve deck 2"):
        game.play(move)
    secret = game.players[0].reserved[0]
    typed = sp.position(game.view(0).to_toml()).sample(1)
    assert typed.players[0].reserved == (secret,)
    rivals = typed.view(1)
    assert rivals.players[0].reserved == (sp.HiddenCard(3),)
    assert rivals._position.start.data["players"][0]["reserved"] == ["tier 3"]
    assert len({rivals.sample(seed).players[0].reserved for seed in range(10)}) > 3
