"""Variants that change who plays, metrics with gaps or by seat, and split profiles."""

import numpy as np
import pytest

import splendor as sp
from splendor.cli import main

QUICK = {"bot": "heuristic", "seed": 1}


def first_noble(run):
    """NaN in a game without one."""
    return (
        run.turns.dropna(subset="noble").groupby("game")["round"].min().reindex(run.games["game"])
    )


def winners_cards(run):
    return run.seats["cards"].where(run.seats["win"] == 1)


METRICS = {
    "noble": first_noble,
    "cards_to_win": winners_cards,
    "plain": lambda run: run.games["rounds"],
}


def by_hand(games, **options):
    run = sp.simulate(games, seed=1, tables="turns", **{"bots": "heuristic"} | options)
    cards = winners_cards(run).groupby(run.seats["seat"]).mean()
    return [first_noble(run).mean(), *cards, run.games["rounds"].mean()]


def test_a_setup_changes_who_plays_or_the_rules_or_both():
    rules, short = sp.Rules(gold=3), sp.Rules(target_points=9)
    variants = {
        "listed": (sp.Setup(bots=["greedy", None]), ["greedy", "heuristic"], rules),
        "by seat": (sp.Setup(bots={1: "greedy"}, rules=short), ["heuristic", "greedy"], short),
        "all": (sp.Setup(bots="greedy"), "greedy", rules),
        "same": (sp.Setup(bots="heuristic"), "heuristic", rules),
    }
    study = sp.compare({k: v[0] for k, v in variants.items()}, rules=rules, games=300, **QUICK)
    rates = study.table.query("metric == 'first_seat_win_rate'")["value"]
    for rate, (_, bots, played) in zip(rates, variants.values(), strict=True):
        run = sp.simulate(300, bots=bots, rules=played, seed=1)
        assert rate == pytest.approx(run.seats["win"][::2].mean())
    assert (study.bots, study.verdict.count("the same game")) == (("heuristic", "greedy"), 1)
    for setup, message in (
        (sp.Setup(bots=["greedy"] * 3), "3 seats"),
        (sp.Setup(bots={2: "greedy"}), "a seat in"),
    ):
        with pytest.raises(sp.InvalidValueError, match=message):
            sp.compare({"x": setup}, **QUICK)


def test_compare_leaves_out_gaps_and_gives_a_row_for_each_seat(tmp_path):
    variants, options = {"short": sp.Rules(target_points=12)}, {"metrics": METRICS, **QUICK}
    sp.compare(variants, games=3, out=tmp_path, **options)
    rows = sp.compare(variants, games=500, out=tmp_path, **options).table[-4:]
    names = ["noble", "first_seat_cards_to_win", "second_seat_cards_to_win", "plain"]
    assert list(rows["metric"]) == names
    assert np.allclose(rows["base"], by_hand(500))
    assert np.allclose(rows["value"], by_hand(500, rules=variants["short"]))
    assert np.allclose(rows["difference"], rows["value"] - rows["base"])


def test_a_metric_that_no_game_has_claims_nothing():
    never = {"never": lambda run: np.full(len(run), np.nan)}
    study = sp.compare({"short": sp.Rules(target_points=12)}, games=20, metrics=never, **QUICK)
    assert (np.isnan(study.table["difference"].iloc[-1]), "never" in study.verdict) == (True, False)
    study = sp.first_player_advantage(2, games=20, metrics=never, **QUICK)
    assert list(study.details["metrics"]["count"]) == [0]


@pytest.mark.slow
def test_the_intervals_of_metrics_with_gaps_are_as_wide_as_the_seeds_differ():
    variants, own = {"short": sp.Rules(target_points=12)}, {"cards": winners_cards}
    options = [
        {"bot": "heuristic", "games": 150, "seed": seed, "metrics": own} for seed in range(120)
    ]
    for value, rows in {
        "difference": [sp.compare(variants, **one).table.iloc[-1] for one in options],
        "mean": [sp.first_player_advantage(2, **one).details["metrics"].iloc[0] for one in options],
    }.items():
        reach = np.mean([row["high"] - row["low"] for row in rows]) / 2
        assert reach / np.std([row[value] for row in rows]) == pytest.approx(1.96, rel=0.25)


def test_the_seats_study_takes_metrics(tmp_path):
    study = sp.first_player_advantage(3, games=400, metrics=METRICS, out=tmp_path / "a", **QUICK)
    means = study.details["metrics"]
    assert np.allclose(means["mean"], by_hand(400, players=3))
    assert (means["seat"].fillna(-1).tolist(), means["count"].iloc[-1]) == ([-1, 0, 1, 2, -1], 400)
    assert study.table.equals(
        sp.first_player_advantage(3, games=400, out=tmp_path / "a", **QUICK).table
    )
    study.save(tmp_path / "study.json")
    assert sp.Study.load(tmp_path / "study.json").details["metrics"].equals(means)
    mixed = sp.first_player_advantage(
        lineup=["greedy", "heuristic"], games=200, metrics=METRICS, seed=1
    )
    orders = [by_hand(100, bots=["greedy", "heuristic"][::way])[-1] for way in (1, -1)]
    assert mixed.details["metrics"]["mean"].iloc[-1] == pytest.approx(np.mean(orders))


def test_some_seats_values_are_not_taken_for_the_games():
    def of_winners(run):
        return (
            run.seats.sort_values("win")
            .groupby("game")
            .tail(1)
            .set_index(["game", "seat"])["cards"]
        )

    with pytest.raises(sp.InvalidValueError, match="for each seat of each"):
        sp.first_player_advantage(2, games=20, metrics={"x": of_winners}, **QUICK)


@pytest.mark.parametrize("name", ["base", "duel"])
def test_a_profile_splits_by_seat_and_by_round(name):
    options = {"games": 200, "rules": sp.preset(name), "seed": 1}
    run = sp.simulate(bots="greedy", tables=["turns", "states"], **options)
    finished = run.games["game"][run.games["ending"] == "target"]
    seats, turns = (
        run.seats,
        run.turns.assign(lead=run.states["lead"], buy_rate=run.turns["action"] == "buy"),
    )
    for by, rows, metrics in [
        (["seat"], seats.assign(win_rate=seats["win"]), ["win_rate", "cards"]),
        (["round"], turns.query("round <= 45"), ["lead", "buy_rate"]),
        (["round", "seat"], turns.query("round <= 45"), ["lead", "buy_rate"]),
    ]:
        study = sp.play_profile("greedy", by=by, **options)
        expected = rows[rows["game"].isin(finished)].groupby(by)[metrics].mean()
        for metric in metrics:
            own = study.table[study.table["metric"] == metric]
            assert np.allclose(own["value"], expected[metric])
            assert own["value"].between(own["low"], own["high"]).all()
    assert [len(line.get_xdata()) > 20 for line in study.plot(metric="lead").containers[0][:1]] == [
        True
    ]


def test_the_commands_take_splits_and_metrics(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def cards(run): return run.seats.cards")
    common = ["--bot", "greedy", "--games", "20", "--players", "2"]
    assert main(["advantage", "--measure", f"{tmp_path}/mine.py:cards", *common]) == 0
    assert '"cards" averages' in capsys.readouterr().out
    assert main(["profile", "--by", "seat", *common, "--format", "csv"]) == 0
    assert capsys.readouterr().out.startswith("bot,players,seat,metric,value")
