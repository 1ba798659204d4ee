"""How does the 1st player open, and how does each opening fare? Usage: python openings.py [GAMES]

The bot picks its opening to suit the deal, so this describes; `sp.analyse` compares moves fairly.
"""

import sys

import splendor as sp

games = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
run = sp.simulate(games, bots="expert:budget=100", tables="turns", seed=1)

first_turns = run.turns.query("round == 1 and seat == 0")
results = first_turns.merge(run.seats, on=["game", "seat"])
for action, wins in results.groupby("action", observed=True)["win"]:
    print(f"{action:<13}{len(wins) / games:>6.1%} of games; won {wins.mean():.1%}")
