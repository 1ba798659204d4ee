"""One game, a move at a time."""
