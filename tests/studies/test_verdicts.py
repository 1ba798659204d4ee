"""Verdicts say what the games show, and no more."""

import math
import re

import pandas as pd
import pytest

import splendor as sp
from splendor.studies import wording

NO_TOKENS = sp.Rules(gems=0, gold=0)
SHORT = sp.Rules(target_points=6)
QUICK = {"bot": "heuristic", "seed": 1}


def test_a_rule_that_the_bot_never_uses_was_not_tested():
    variants = {"short": sp.Rules(short_takes=True), "gold": sp.Rules(gold=4)}
    study = sp.compare(variants, games=2000, **QUICK)
    short, gold = study.verdict.split("\n")[:2]
    assert ("never used the rule" in short, "no clear difference" in short) == (True, False)
    assert "tested" not in gold
    assert list(study.table.groupby("variant", observed=True).tested.all()) == [False, True]
    assert sp.compare(variants, bot="random", games=50, seed=1).table.tested.all()


def test_a_rule_that_is_rarely_used_was_hardly_tested():
    rules = sp.Rules(max_rounds=28)
    before = sp.simulate(2000, bots="heuristic", seed=1).seats.win
    options = {"games": 2000, "rules": sp.Rules()} | QUICK
    assert "tested" not in sp.compare({"x": rules}, **options).verdict
    rules = sp.Rules(max_rounds=32)
    after = sp.simulate(2000, bots="heuristic", rules=rules, seed=1).seats.win
    changed = math.ceil(((before - after) ** 2).sum() / 2)
    verdict = sp.compare({"x": rules}, **options).verdict
    assert re.search(f"hardly tested.* winner of about {changed} of 2,000", verdict)


@pytest.mark.parametrize(
    "study",
    [
        lambda **options: sp.first_player_advantage(2, **options),
        lambda **options: sp.fair_handicap(2, margin=0.3, **options),
        lambda **options: sp.compare({"x": options.pop("rules")}, **options),
        lambda **options: sp.card_effects(cards=[1, 2], **options),
        lambda **options: sp.check_cards(cards=[1], bot="greedy", **options),
        lambda **options: sp.tournament(["greedy", "random"], **options),
        lambda **options: sp.opening_effects(bot="greedy", **options),
        sp.restricted_play,
        sp.play_profile,
    ],
)
def test_when_no_game_finishes_that_is_the_whole_verdict(study):
    found = study(rules=NO_TOKENS, games=40, seed=1)
    assert found.verdict.startswith("Warning: no game finished")
    assert not re.search(r"\bseats?\b|\bfair\b|\bfine\b", found.verdict)
    assert not found.found


def test_the_interval_shown_is_the_one_that_decides():
    disputed = 0
    for seed in range(6):
        study = sp.compare(
            {"x": SHORT.replace(gold=3)}, rules=SHORT, games=600, **QUICK | {"seed": seed}
        )
        for row, cells in zip(study.table.itertuples(), study._summary().grid.rows, strict=True):
            scale = 100 if cells[6].endswith("%") else 1
            shown = [float(cell.rstrip("%")) / scale for cell in cells[6:8]]
            assert shown == pytest.approx([row.low_adjusted, row.high_adjusted], abs=0.005 / scale)
            disputed += row.low * row.high > 0 >= row.low_adjusted * row.high_adjusted
        drawn = study.plot().containers[0].lines[2][0].get_segments()[0][:, 0]
        assert list(drawn) == pytest.approx(list(study.table.loc[0, list(wording.ADJUSTED)]))
    assert disputed


def test_bounds_stay_within_what_is_possible():
    table = sp.compare({"x": sp.Rules(gold=0)}, games=2, **QUICK).table.set_index("metric")
    reach = table[["low", "high", *wording.ADJUSTED]].abs().max(axis=1)
    assert reach[["first_seat_win_rate", "comebacks", "unfinished"]].max() == 1
    assert (reach["nobles"], reach["rounds"] <= 200) == (3, True)
    effects = sp.restricted_play(games=2, **QUICK).table
    assert effects[list(wording.ADJUSTED)].abs().max().max() == 1


@pytest.mark.parametrize(
    ("low", "high", "unfinished", "warns"),
    [
        (0.00001, 0.004, 5, False),  # too few to move a printed figure
        (
            -0.0001,
            0.0001,
            200,
            False,
        ),  # an effect that they made clear would be too small to matter
        (0.05, 0.07, 2000, False),
        (0.01, 0.03, 2000, True),
        (-0.01, 0.01, 2000, True),
    ],
)
def test_unfinished_games_warn_only_where_they_could_matter(low, high, unfinished, warns):
    row = {"name": "x", "low_adjusted": low, "high_adjusted": high, "games": 100_000}
    note = wording.unfinished_among(pd.DataFrame([row | {"unfinished": unfinished}]), "name")
    assert (note.startswith("Warning"), f"{unfinished:,} games" in note) == (warns, True)


def test_a_point_is_always_said_to_be_of_prestige_or_of_percentage():
    start = SHORT.replace(handicaps={0: sp.Handicap(points=2)})
    options = {"rules": start, "games": 400, "seed": 1}
    studies = [
        sp.first_player_advantage(2, bot=["greedy", "heuristic"], **options),
        sp.compare({"x": SHORT}, **options | QUICK),
        sp.card_effects(cards=[7, 71], **options | QUICK),
        sp.fair_handicap(2, margin=0.1, **options | QUICK),
        sp.restricted_play(**options | QUICK),
        sp.usual_advice(players=2, field="heuristic", **options),
        sp.sequential_test("random", "greedy", rules=SHORT, seed=1),
    ]
    for study in studies:
        words = re.findall(r"\d( \w+)? points?\b", study.verdict)
        assert "points" in study.verdict
        assert set(words) <= {" percentage", " prestige"}, study.title


def test_several_bots_each_get_their_own_figures_and_the_verdict_says_where_they_part():
    options = {"restrictions": {"no reserving": sp.Restriction(no_reserve=True)}, "games": 1000}
    both = sp.restricted_play(bot=["random", "heuristic"], seed=1, **options)
    alone = sp.restricted_play(bot="heuristic", seed=1, **options)
    assert list(both.table.bot) == ["random", "heuristic"]
    assert (both.table.effect[1], "bot" in alone.table) == (alone.table.effect[0], False)
    assert both.table.high_adjusted[1] > alone.table.high_adjusted[0]
    assert 'disagree:\n- With 2 players, on the size of the loss from "no res' in both.verdict
    assert "agree, as far" in sp.restricted_play(bot=["greedy"] * 2, seed=1, **options).verdict


@pytest.mark.parametrize(
    "study",
    [
        lambda **options: sp.compare({"x": sp.Rules(target_points=10)}, **options),
        lambda **options: sp.sweep({"target_points": [4, 10]}, **options),
        lambda **options: sp.card_effects(cards=[3, 44], nobles=[1], **options),
    ],
)
def test_a_list_of_bots_gives_a_column_and_a_series_for_each(study):
    found = study(bot=["random", "heuristic"], rules=SHORT, games=300, seed=1)
    assert list(found.table.bot.unique()) == ["random", "heuristic"]
    assert "The bots random and heuristic" in found.verdict
    ax = found.plot()
    texts = [*ax.get_legend_handles_labels()[1], *(text.get_text() for text in ax.texts)]
    assert any("2 players, heuristic" in text for text in texts)


def test_a_reversal_is_told_from_a_difference_in_size():
    study = sp.compare(
        {"x": sp.Rules(market_width=2)}, bot=["heuristic", "strong"], games=1000, seed=1
    )
    reversal = study.verdict.partition("disagree:\n")[2].split("\n")[0]
    assert re.search(r"direction of .* nobles' visits: heuristic \+0.*; strong -0", reversal)


def test_an_end_near_zero_is_printed_finely_enough_to_show_its_side():
    row = {"effect": 0.01, "low_adjusted": 0.0003, "high_adjusted": 0.0197}
    assert wording.with_interval(row, "effect") == "+1.00 percentage points (+0.03 to +1.97)"


@pytest.mark.parametrize("rules", [NO_TOKENS, sp.Rules(short_takes=True)])
def test_bots_are_not_compared_on_what_one_could_not_judge(rules):
    study = sp.compare({"x": rules}, bot=["heuristic", "random"], games=40, seed=1)
    assert "agree" not in study.verdict


@pytest.mark.slow
def test_a_report_of_few_games_asks_for_more():
    verdict = sp.report(players=2, games=8, rules=sp.Rules(gold=4), **QUICK).verdict
    assert "To do: Nothing." not in verdict


def test_a_plot_names_a_whole_lineup_and_any_metric():
    study = sp.first_player_advantage(lineup=["greedy", "random"], games=8, seed=1)
    assert "random" in study.plot().get_title(loc="left") + study.plot().get_title()
    name = "$ per 100% of $"
    own = {name: lambda run: run.games["rounds"]}
    sp.compare({"x": SHORT}, metrics=own, games=8, seed=1).plot(metric=name).figure.canvas.draw()
