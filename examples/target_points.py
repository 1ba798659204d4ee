"""Does a longer game even out the seats? Usage: python target_points.py [GAMES]"""

import sys

import matplotlib.pyplot as plt

import splendor as sp

games = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
study = sp.sweep({"target_points": [9, 12, 15, 18, 21]}, players=(2, 4), games=games, seed=1)

for row in study.table.query("metric == 'first_seat_win_rate'").itertuples():
    print(f"{row.players} players, to {row.target_points}: the 1st seat wins {row.value:.1%}")

figure, (seats, length) = plt.subplots(1, 2, figsize=(11, 4.4), layout="constrained")
study.plot(seats, metric="first_seat_win_rate")
study.plot(length, metric="rounds")
figure.savefig("target_points.png")
