"""One decision at a time, from Python."""

import random

import pytest

import splendor as sp

pytestmark = pytest.mark.speed


@pytest.fixture
def game():
    game = sp.Game(2, seed=1)
    for move in game.playout("greedy", seed=1).history:
        if game.round > 12 and move.kind == "buy":
            return game
        game.play(move)
    raise AssertionError("the game has no late purchase")


CALLS = {
    "legal_moves": lambda game, card: game.legal_moves(),
    "payments": lambda game, card: game.payments(card),
    "copy": lambda game, card: game.copy(),
    "view": lambda game, card: game.view(0),
    "players": lambda game, card: game.players,
}


@pytest.mark.parametrize("name", CALLS)
def test_call(benchmark, report, game, name):
    card = game.legal_moves()[-1].card
    assert benchmark(CALLS[name], game, card)
    report(f"Game.{name}", f"{benchmark.stats.stats.median * 1e6:.2f} microseconds")


def test_native_move_generation(benchmark, report, game):
    """Perft lists the moves of each position that it reaches, but plays no last move."""
    positions = sum(map(game._position.sequences, range(4)))
    assert benchmark(game._position.sequences, 4) > positions
    each = benchmark.stats.stats.median / positions
    report("native copy, move and move generation", f"{each * 1e9:.0f} nanoseconds")


def test_steps_through_game(benchmark, report):
    def steps():
        count, dice = 0, random.Random(1).random
        for seed in range(200):
            game = sp.Game(2, seed=seed)
            while moves := game.legal_moves():
                game.play(moves[int(dice() * len(moves))])
                count += 1
        return count

    rate = benchmark(steps) / benchmark.stats.stats.median
    report("legal_moves() and play(), with dealing", f"{rate:,.0f} steps a second")
