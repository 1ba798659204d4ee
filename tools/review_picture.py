"""Draw the plot of a review that the manual shows. Usage: python tools/review_picture.py"""

from pathlib import Path

import splendor as sp

game = sp.Game(2, seed=1).playout(["heuristic", "strong"], seed=1)
path = Path(__file__).parents[1] / "docs" / "images" / "review.png"
path.parent.mkdir(exist_ok=True)
sp.review(game, seed=1).plot().figure.savefig(path, dpi=100)
