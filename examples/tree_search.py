"""A tree search on GameBatch, against `strong`. Usage: python tree_search.py [GAMES]"""

import sys

import numpy as np

import splendor as sp

WORLDS, DEPTH, WIDTH = 4, 3, 3


def searcher(view, moves, rng):
    """Follow the policy's best few moves a few decisions deep, in some guesses at the decks."""
    root = batch = sp.GameBatch(view, WORLDS, seed=rng.getrandbits(64))
    levels = []
    for _ in range(DEPTH):
        policy, _ = batch.evaluate()
        best = np.argsort(-policy, axis=1)[:, :WIDTH]
        best = np.where(np.take_along_axis(policy, best, axis=1) > 0, best, best[:, :1])
        levels.append((batch.seats, best))
        batch = batch.take(np.repeat(np.arange(len(batch)), WIDTH))
        batch.step(best.ravel())
    _, chances = batch.evaluate()
    for seats, _ in reversed(levels[1:]):  # each mover picks what is best for itself
        rows, children = np.arange(len(seats)), chances.reshape(len(seats), WIDTH, -1)
        chances = children[rows, children[rows, :, seats].argmax(axis=1)]
    # The guesses look alike to the viewer, so they all tried the same first moves.
    by_move = chances[:, view.seat].reshape(WORLDS, WIDTH).mean(axis=0)
    return root.move_of(levels[0][1][0, by_move.argmax()])


games = int(sys.argv[1]) if len(sys.argv) > 1 else 400
print(sp.tournament([searcher, "strong"], games=games, seed=1))
