"""Lineups, places, openings and users' own metrics, against plain runs."""

import itertools

import numpy as np
import pandas as pd
import pytest

import splendor as sp
from splendor.cli import main
from splendor.studies.schedules import Schedule

SHORT = sp.Rules(target_points=6)


def with_places(seats):
    standing = seats.points * 1000 - seats.cards
    return seats.assign(place=standing.groupby(seats.game).rank(ascending=False))


def seatings_played(bots, games):
    return pd.concat(
        with_places(sp.simulate(games, bots=list(order), rules=SHORT, seed=1).seats)
        for order in sorted(set(itertools.permutations(bots)))
    )


def test_a_lineup_plays_every_seating_of_each_deal():
    lineup = ["heuristic", "greedy", "greedy"]
    study = sp.first_player_advantage(lineup=lineup, games=600, rules=SHORT, seed=1)
    seats = seatings_played(lineup, 200)
    assert set(study.table.games) == {600}
    for column, plain in (("win_rate", "win"), ("place", "place")):
        assert list(study.table[column]) == pytest.approx(list(seats.groupby("seat")[plain].mean()))
        by_bot = seats.groupby([seats.bot.astype(str), "seat"])[plain].mean()
        for row in study.details["lineup"].itertuples():
            assert getattr(row, column) == pytest.approx(by_bot[row.bot, row.seat])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lineup": ["greedy"]}, "2 to 6 players, not 1"),
        ({"lineup": ["greedy"] * 2, "players": 3}, "makes 2 players"),
        ({"lineup": ["greedy"] * 2, "bot": "heuristic"}, "not both"),
    ],
)
def test_a_lineup_that_cannot_be(options, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.first_player_advantage(**options)


def test_a_tournament_gives_average_places():
    bots = ["random", "greedy", "heuristic"]
    table = sp.tournament(bots, players=3, games=600, rules=SHORT, seed=1).table.set_index("bot")
    seats = seatings_played(bots, 100)
    by_deal = seats.groupby([seats.bot.astype(str), "game"]).place.mean().groupby("bot")
    for bot in bots:
        assert table.place[bot] == pytest.approx(by_deal.mean()[bot])
        reach = table.place_high[bot] - table.place[bot]
        assert reach == pytest.approx(1.98 * by_deal.sem()[bot], rel=0.05)


@pytest.mark.parametrize(("bots", "players"), [(5, 4), (3, 4), (12, 3)])
def test_rounds_hold_every_seating_once_and_each_is_balanced(bots, players):
    whole = Schedule.all_play_all(bots, players)
    schedule = whole.in_rounds()
    assert (schedule.rounds > 1, sorted(schedule.seatings)) == (True, sorted(whole.seatings))
    for number in range(schedule.rounds):
        for seat in zip(*schedule.seatings[schedule.round(number)], strict=True):
            assert sorted(seat) == list(range(bots))


def test_a_tournament_in_rounds_is_the_same_on_any_workers_and_when_resumed(tmp_path):
    bots = ["random", "greedy", *(f"heuristic:noise={noise}" for noise in (0, 0.2, 0.4))]
    options = {"players": 4, "rules": SHORT, "seed": 1}
    sp.tournament(bots, games=52, out=tmp_path, **options)
    one = sp.tournament(bots, games=400, out=tmp_path, workers=3, **options)
    assert one.table.equals(sp.tournament(bots, games=400, workers=1, **options).table)
    assert one.table.place.mean() == pytest.approx(2.5)
    assert one.table.place.is_monotonic_increasing
    assert one.details["head_to_head"].above.between(0, 1).all()


def test_a_gift_in_the_opening_market_favours_the_first_seat():
    gift = sp.Card(90, 1, "red", 3, sp.Gems())
    rules = SHORT.replace(cards={"add": gift})
    study = sp.opening_effects(bot="greedy", games=2000, rules=rules, seed=1)
    row = study.details["items"].query("id == 90").iloc[0]
    dealt = np.array(
        [gift in sp.Game(2, seed=1, number=n, rules=rules).market[0] for n in range(2000)]
    )
    wins = sp.simulate(2000, bots="greedy", rules=rules, seed=1).seats.query("seat == 0").win
    assert (row.dealt, row.effect) == pytest.approx(
        (dealt.mean(), wins[dealt].mean() - wins[~dealt].mean())
    )
    assert "favours the 1st seat:\n- card 90" in study.verdict


def reserves(run):
    turns = run.turns
    return (turns.action == "reserve").groupby(turns.game).sum()


def test_a_users_metric_is_paired_like_ours():
    metrics = {"mine": lambda run: run.games.rounds / 1000, "reserves": reserves}
    options = {"games": 300, "rules": SHORT, "bot": "heuristic", "seed": 1}
    variant = SHORT.replace(target_points=12)
    study = sp.compare({"x": variant}, metrics=metrics, **options)
    table = study.table.set_index("metric")
    for column in ("base", "value", "difference"):
        assert table[column]["mine"] == pytest.approx(table[column]["rounds"] / 1000)
    assert table.low["mine"] == pytest.approx(table.low["rounds"] / 1000, abs=2e-5)
    runs = [
        sp.simulate(300, bots="heuristic", rules=rules, seed=1, tables="turns")
        for rules in (SHORT, variant)
    ]
    paired = reserves(runs[1]) - reserves(runs[0])
    assert table.difference["reserves"] == pytest.approx(paired.mean())
    assert table.high["reserves"] - paired.mean() == pytest.approx(1.97 * paired.sem(), rel=0.03)
    assert 'raises "reserves" by' in study.verdict


def test_a_folder_does_not_mix_up_two_metrics_of_one_name(tmp_path):
    def mean_of(metric):
        options = {"games": 20, "seed": 1, "out": tmp_path, "metrics": {"mine": metric}}
        return sp.compare({"x": SHORT}, **options).table.base.iloc[-1]

    assert mean_of(lambda run: run.games.rounds * 1e9) == 1e9 * mean_of(
        lambda run: run.games.rounds
    )


@pytest.mark.parametrize(
    ("metrics", "cause"),
    [
        ({"x": 3}, "must be a function"),
        ({"rounds": reserves}, "one of the built-in metrics"),
        ({"x": lambda run: run.seats.points[1:]}, "one number for each game"),
        ({"x": lambda run: run.games.ending}, "must give a number"),
        ({"x": lambda run: run.games.rounds * np.inf}, "gave inf for game 0"),
    ],
)
def test_a_metric_that_cannot_be_used(metrics, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.compare({"x": SHORT}, metrics=metrics, games=4)


def test_a_metric_comes_from_a_file_on_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def Long(run):\n    return run.games.rounds > 26\n")
    line = "compare --set target_points=21 --games 50 --measure mine.py:Long --metric Long --seed 1"
    assert main([*line.split(), "--plot", "long.png"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert 'raises "Long" by' in printed
