"""Where was a game decided? Usage: python turning_point.py [GAME_NUMBER]"""

import sys

import matplotlib.pyplot as plt

import splendor as sp

number = int(sys.argv[1]) if len(sys.argv) > 1 else 0
game = sp.Game(2, seed=1, number=number)
moves = game.playout("heuristic", seed=1).history

chances, places = [sp.win_chances(game, seed=1)[0]], []
for move in moves:
    places.append(f"round {game.round}, seat {game.seat}: {move}")
    game.play(move)
    chances.append(sp.win_chances(game, seed=1)[0])

at = max(range(len(moves)), key=lambda step: abs(chances[step + 1] - chances[step]))
print(
    f"In {places[at]}, the 1st seat's chance went from {chances[at]:.0%} to {chances[at + 1]:.0%}."
)

plt.plot(chances)
plt.gca().set(xlabel="Decision", ylabel="The 1st seat's chance", ylim=(0, 1))
plt.savefig("turning_point.png")
