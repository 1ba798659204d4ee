import functools
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import buyer, card, staged

import splendor as sp

QUICK = {"bot": "heuristic", "seed": 1}
HEAD_START = sp.Rules(handicaps={0: sp.Handicap(points=2)})


def test_advantage_is_the_tally_of_the_same_simulated_games():
    study = sp.first_player_advantage((2, 4), bot=["random", "greedy"], games=3000, seed=5)
    for (bot, players), rows in study.table.groupby(["bot", "players"], observed=True):
        run = sp.simulate(3000, players=players, bots=bot, seed=5)
        assert list(rows.win_rate) == pytest.approx(list(run.seats.groupby("seat").win.mean()))
        assert list(rows.advantage) == pytest.approx(list(rows.win_rate - 1 / players))
        assert set(rows.unfinished) == {(run.games.ending != "target").sum()}
        assert (rows.low_adjusted < rows.low).all()
    assert study.table.unfinished.any()
    assert (study.seed, study.bots, study.rules) == (5, ("random", "greedy"), sp.Rules())
    assert "by bot, in percentage points, with 4 players: random" in study.verdict


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rules": HEAD_START, "games": 2000}, "Going first is an advantage of"),
        ({"games": 50}, "too few games to show either"),
        ({"games": 20_000, "margin": 0.03, "bot": "random"}, "fair to within 3 percentage points"),
        ({"games": 2000, "rules": sp.Rules(max_rounds=31)}, "^Warning: .* this verdict"),
        ({"games": 2000, "rules": sp.Rules(max_rounds=27)}, "^Warning: most games did not finish"),
    ],
)
def test_the_verdict_says_what_the_games_can_show(options, words):
    study = sp.first_player_advantage(2, **{"bot": "greedy", "seed": 1} | options)
    assert re.search(words, study.verdict)
    assert study.bots[0] in study.verdict


def test_shared_wins_are_split():
    nobody_scores = sp.Rules(max_rounds=1)
    table = sp.first_player_advantage(games=10, rules=nobody_scores, **QUICK).table
    assert list(table.win_rate) == pytest.approx(list(1 / table.players))


def test_a_precision_is_met_without_much_to_spare_on_any_number_of_workers():
    one, other = (
        sp.first_player_advantage(3, bot="greedy", precision=0.01, seed=1, workers=workers).table
        for workers in (1, 3)
    )
    assert one.equals(other)
    assert 0.0095 < ((one.high - one.low) / 2).max() <= 0.01


def test_a_rule_compared_with_itself_shows_nothing():
    study = sp.compare({"same": sp.Rules()}, players=(2, 3), games=500, **QUICK)
    assert not study.table[["difference", "low", "high"]].to_numpy().any()
    assert study.verdict.count("makes no clear difference") == 2


def test_a_comparison_is_the_variant_less_the_base():
    variant = sp.Rules(target_points=18)
    study = sp.compare({"long": variant}, bot="greedy", games=2000, rules=HEAD_START, seed=3)

    def figures(rules):
        run = sp.simulate(2000, bots="greedy", rules=rules, seed=3)
        games, wins = run.games, run.seats.groupby("seat").win.mean()
        games = games.assign(nobles=run.seats.groupby("game").nobles.sum())
        done = games[games.ending == "target"]
        per_game = [done.rounds, done.margin, done.winners > 1, done.nobles, done.comeback]
        return np.array([*wins, *map(np.mean, [*per_game, games.ending != "target"])])

    assert list(study.table.difference) == pytest.approx(figures(variant) - figures(HEAD_START))
    first = study.table.iloc[0]
    assert (first.metric, first.high < 0, 0 < first.pairing_saved < 1) == (
        "first_seat_win_rate",
        True,
        True,
    )


def test_a_sweep_covers_the_grid():
    fields = {"target_points": [10, 15, 20], "gold": range(4, 6)}
    table = sp.sweep(fields, bot="greedy", games=400, seed=1).table
    rounds = table[table.metric == "rounds"].set_index(["target_points", "gold"]).difference
    assert len(rounds) == 6
    assert rounds[10, 5] < rounds[15, 5] == 0 < rounds[20, 4]


@pytest.mark.slow
def test_a_card_given_four_extra_points_comes_out_on_top():
    cards = sp.cards()
    cards.loc[cards.id == 17, "points"] += 4
    study = sp.card_effects(games=1600, rules=sp.Rules(cards=cards), **QUICK)
    table = study.table.set_index("card")
    assert (len(table), table.effect.idxmax()) == (90, 17)
    assert table.low_adjusted[17] > 0
    assert "loses most without card 17" in study.verdict
    tiers = study.details["tiers"].set_index("tier").effect
    assert list(tiers) == pytest.approx(list(table.groupby("tier").effect.mean()))
    assert (len(study.details["nobles"]), len(study.details["colours"])) == (10, 5)


def test_a_cards_effect_and_story_match_plain_runs():
    study = sp.card_effects(cards=[40], nobles=[2], bot="heuristic", games=600, seed=2)
    simulate = functools.partial(sp.simulate, 300, bots="heuristic", seed=2)
    row, base = study.table.iloc[0], simulate(tables=["turns", "purchases"])

    def lost(ban, seat):
        seats = simulate(rules=sp.Rules(restrictions={seat: ban})).seats
        return (base.seats.win - seats.win)[seats.seat == seat].mean()

    for effect, ban in (
        (row.effect, sp.Restriction(cards=40)),
        (study.details["nobles"].effect[0], sp.Restriction(nobles=2)),
    ):
        assert effect == pytest.approx((lost(ban, 0) + lost(ban, 1)) / 2)
    bought = base.purchases[base.purchases.card == 40].merge(base.seats, on=["game", "seat"])
    reserved = (base.turns.action == "reserve") & (base.turns.card == 40)
    assert (row.bought, row.reserved) == (len(bought) / 300, reserved.sum() / 300)
    assert row.round_bought == pytest.approx(bought["round"].mean())
    assert row.win_rate_when_bought == pytest.approx(bought.win.mean())
    assert row.bought < row.seen < 1
    assert study.details["nobles"].received[0] == (base.turns.noble == 2).sum() / 300


def test_restricted_play_costs_the_seat_alone():
    table = sp.restricted_play(games=1000, **QUICK).table.set_index("restriction")
    assert len(table) == 12
    assert (table.low_adjusted[["no reserving", "no tier 1", "no red cards"]] > 0).all()
    assert table.effect["no blind reserving"] == pytest.approx(0, abs=0.002)
    assert list(table.win_rate + table.effect) == pytest.approx([0.5] * 12)


def test_each_piece_of_advice_gets_an_effect_and_names_its_bots():
    study = sp.usual_advice(players=2, field="heuristic", games=1000, seed=1)
    table = study.table.set_index("advice")
    assert list(table.effect) == pytest.approx(list(table.follower_win_rate - table.other_win_rate))
    assert table.effect.all()
    assert '"take the gems needed" holds' in study.verdict
    assert all(bot in study.verdict for bot in [*table.follower, *table.other])


def test_a_planted_handicap_is_undone_by_the_search():
    study = sp.fair_handicap(2, bot="greedy", games=12_000, margin=0.02, rules=HEAD_START, seed=1)
    assert study.table.base_win_rate[0] > 0.6
    assert study.table.fair.all()
    again = sp.first_player_advantage(2, bot="greedy", games=20_000, rules=study.found[2], seed=2)
    assert abs(again.table.advantage[0]) < 0.025


@pytest.mark.slow
def test_ties_by_seat_level_four_seats_where_a_gem_is_too_much():
    study = sp.fair_handicap(4, bot="heuristic", games=10_000, margin=0.02, seed=1)
    assert (study.table.base_win_rate[3] < 0.225, study.table.fair.all()) == (True, True)
    again = sp.first_player_advantage(
        4, bot="heuristic", games=20_000, rules=study.found[4], seed=2
    )
    assert again.table.advantage.abs().max() < 0.02


@pytest.mark.slow
def test_the_search_goes_on_when_no_single_head_start_is_fine_enough():
    table = sp.fair_handicap(4, bot="heuristic", games=6000, margin=0.012, seed=2).table
    assert table.advantage.abs().max() < 0.015 < 0.025 < (table.base_win_rate - 0.25).abs().max()


def test_seats_that_are_even_need_no_handicap():
    study = sp.fair_handicap(2, bot="random", games=2000, margin=0.1, seed=1)
    assert study.found == {2: sp.Rules()}
    assert "already even to within 10 percentage points, so they need no" in study.verdict


def test_the_search_says_when_it_finds_no_handicap():
    hopeless = sp.Rules(restrictions={1: sp.Restriction(tiers=(1, 2, 3))}, target_points=50)
    study = sp.fair_handicap(2, bot="greedy", games=100, rules=hopeless, seed=1)
    assert (study.found, study.table.fair.any()) == ({}, False)
    assert "no handicap was shown" in study.verdict


def test_a_tournament_plays_every_seating_of_each_deal():
    study = sp.tournament(["random", "heuristic", "greedy"], players=(2, 3), games=600, seed=1)
    for players, rows in study.table.groupby("players"):
        assert list(rows.bot) == ["heuristic", "greedy", "random"]
        assert rows.rating.is_monotonic_decreasing
        assert rows.win_rate.mean() == pytest.approx(1 / players)
        assert set(rows.games) == {600}
    pair = ["greedy", "random"]
    runs = [sp.simulate(150, bots=order, seed=1).seats for order in (pair, pair[::-1])]
    direct = np.mean([seats.win[seats.bot == "greedy"].mean() for seats in runs])
    duels = study.details["head_to_head"].set_index(["players", "bot", "opponent"]).above
    assert duels[2, "greedy", "random"] == pytest.approx(direct)
    assert duels[2, "random", "greedy"] == pytest.approx(1 - direct)


def test_a_tournament_of_many_bots_does_not_rest_on_a_few_deals():
    bots = [f"heuristic:noise={noise}" for noise in (0, 0.1, 0.2, 0.3, 0.4)]
    table = sp.tournament(bots, players=4, games=2000, seed=1).table
    assert (set(table.deals), set(table.games)) == ({500}, {2000})
    assert ((table.high - table.low) / 2).max() < 0.026
    assert list(table.bot) == [str(sp.HeuristicBot(noise=n)) for n in (0, 0.1, 0.2, 0.3, 0.4)]
    one_deal = sp.tournament(bots, players=4, games=1, seed=1).table
    assert (one_deal.rating_high - one_deal.rating_low > 400).all()
    one, several = (sp.tournament(bots[:2], players=p, games=99, seed=1) for p in (2, (2, 3)))
    assert several.table.low_adjusted[0] < one.table.low_adjusted[0]


def test_unfinished_games_are_reported_on_either_side():
    short = sp.Rules(max_rounds=10)
    assert "Warning" in sp.sequential_test("greedy", "random", rules=short, seed=1).verdict
    assert "Warning" in sp.compare({"x": sp.Rules()}, rules=short, games=200, **QUICK).verdict


def test_two_bots_ratings_are_their_log_odds():
    table = sp.tournament(["heuristic", "heuristic:noise=0.1"], games=4000, seed=1).table
    odds = table.win_rate[0] / table.win_rate[1]
    assert table.rating[0] - table.rating[1] == pytest.approx(400 * np.log10(odds), abs=0.5)
    reach = 400 * np.log10(table.high[0] / (1 - table.high[0]) / odds) / 2
    assert table.rating_high[0] - table.rating[0] == pytest.approx(reach, rel=0.1)


def test_a_figure_just_below_zero_prints_as_zero():
    study = sp.tournament(["greedy", "random"], games=20, seed=1)
    study.table["rating"], study.table["win_rate"] = -0.2, -1e-6
    assert " -0 " not in str(study)
    assert "-0.00%" not in str(study)


def test_a_bot_against_itself_is_even_and_users_bots_can_enter():
    table = sp.tournament(["greedy", "greedy"], players=(2, 4), games=200, seed=1).table
    assert list(table.win_rate) == pytest.approx([0.5, 0.5, 0.25, 0.25])
    assert list(sp.tournament([buyer, "heuristic"], games=20, seed=1).table.bot)[1] == "buyer"


@pytest.mark.parametrize(
    ("candidate", "max_games", "decision"),
    [("heuristic", 10**6, "accept"), ("random", 10**6, "reject"), ("heuristic", 2, "undecided")],
)
def test_the_sequential_test_decides(candidate, max_games, decision):
    table = sp.sequential_test(candidate, "greedy", max_games=max_games, seed=1).table
    assert list(table.decision) == [decision]
    assert table.games[0] <= 128


def test_a_profile_counts_what_the_turns_table_shows():
    options = {"rules": sp.Rules(max_rounds=38), "seed": 1}
    profile = sp.play_profile("random", games=200, **options).table.set_index("metric").value
    run = sp.simulate(200, bots="random", **options, tables=["turns", "purchases"])
    done = run.games.game[run.games.ending == "target"]
    assert 50 < len(done) < 200
    turns, purchases = (table[table.game.isin(done)] for table in (run.turns, run.purchases))
    actions = turns.action.value_counts()[["buy", "take", "take_two", "reserve", "reserve_deck"]]
    metrics = ["cards", "takes", "pair_takes", "reserves", "blind_reserves"]
    assert list(profile[metrics]) == pytest.approx(list(actions / (2 * len(done))))
    held = purchases.merge(run.seats, on=["game", "seat"]).groupby("tier").win.sum() / len(done)
    assert list(profile[[f"winner_tier_{tier}" for tier in (1, 2, 3)]]) == pytest.approx(list(held))


@pytest.mark.parametrize("bot", ["heuristic", ["greedy", buyer]])
def test_analysis_finds_the_only_winning_move(bot):
    handicaps = {seat: sp.Handicap(points=14) for seat in (0, 1)}
    game = staged([card(0, 1)], handicaps=handicaps, reserve_limit=0)
    table = sp.analyse(game, bot=bot, playouts=20, seed=1)
    assert (table.move[0], list(table.win_rate)) == ("buy 0", [1] + [0] * 15)
    assert table.low[0] == 1  # it is forced
    assert (table.behind_low[1:] > 0).all()


def test_analysis_uses_only_what_the_seat_knows():
    game = sp.Game(3, seed=1)
    game.play("reserve deck 3")
    table = sp.analyse(game, bot="heuristic", playouts=40, seed=1, workers=1)
    assert table.equals(
        sp.analyse(game.view(1).sample(5), bot="heuristic", playouts=40, seed=1, workers=2)
    )
    with pytest.raises(sp.InvalidValueError, match="not the viewer's turn"):
        sp.analyse(game.view(0))


HOSTILE = "$\\frac{$ <b>&\x1b"


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        lambda: sp.first_player_advantage(bot=sp.PythonBot(buyer, name=HOSTILE), games=2),
        lambda: sp.first_player_advantage(
            2, bot=["random", sp.PythonBot(buyer, name=HOSTILE)], games=2
        ),
        lambda: sp.compare({HOSTILE: sp.Rules(gold=1)}, players=(2, 3), games=1),
        lambda: sp.restricted_play({HOSTILE: sp.Restriction(no_nobles=True)}, games=9),
        lambda: sp.card_effects(
            cards=[1], rules=sp.Rules(cards=sp.cards().assign(name=HOSTILE)), games=9
        ),
        lambda: sp.sweep({"tie_break": ["shared", "most_cards"], "gems": [3, (4, 5, 6)]}, games=9),
        lambda: sp.tournament(["random", "greedy"], games=1),
        lambda: sp.fair_handicap(2, games=4, **QUICK),
        lambda: sp.play_profile(games=3),
        lambda: sp.card_effects(nobles=[1, 2], games=4),
    ],
)
def test_every_study_prints_and_plots_with_users_text_as_text(make):
    study = make()
    assert f"Seed {study.seed}" in str(study)
    assert "\x1b" not in str(study)
    assert "<b>" not in study._repr_html_()
    ax = study.plot()
    ax.figure.canvas.draw()
    assert ax.containers
    own = plt.subplots()[1]
    assert study.plot(own) is own
    plt.close("all")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sp.first_player_advantage((2, 7)), "not 7"),
        (lambda: sp.first_player_advantage([]), "players is empty"),
        (lambda: sp.first_player_advantage(games=0), "games must be"),
        (lambda: sp.first_player_advantage(games=9, precision=0.1), "not both"),
        (lambda: sp.first_player_advantage(precision=1.5), "a fraction such as 0.005"),
        (lambda: sp.compare(sp.Rules()), "must be a mapping"),
        (lambda: sp.compare({"x": {"gold": 1}}), "the variant 'x' must be a Rules"),
        (lambda: sp.sweep({"glod": [1]}), "did you mean 'gold'"),
        (lambda: sp.sweep({"gold": [1], "gems": [1], "max_rounds": [1]}), "one or two fields"),
        (lambda: sp.card_effects(cards=[90]), "the id 90"),
        (lambda: sp.restricted_play({"x": "reserve"}), "must be a Restriction"),
        (lambda: sp.tournament(["greedy"]), "at least two bots"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        call()


def test_a_verdict_on_cards_claims_only_what_the_games_show():
    free = sp.cards().assign(black=lambda deck: deck.black.mask(deck.id == 71, 1))
    options = {"cards": [3, 50, 71], "rules": sp.Rules(cards=free)} | QUICK
    assert "Card 71 is clearly worth more" in sp.card_effects(games=2000, **options).verdict
    assert "do not tell the cards apart" in sp.card_effects(games=4, **options).verdict
    assert "least" not in sp.card_effects(cards=[71], games=4, seed=1).verdict


def test_a_rule_that_differs_only_at_other_tables_is_the_same_game():
    variants = {"gems": sp.Rules(gems=4), "nobles": sp.Rules(noble_count=3)}
    lines = sp.compare(variants, players=(2, 3), games=50, **QUICK).verdict.splitlines()
    assert ["the same game" in line for line in lines[:4]] == [True, True, False, False]


def test_a_study_names_the_networks_that_played():
    base, larger = (sp.simulate(1, players=count, seed=1).bot_versions[0] for count in (4, 5))
    assert base != larger
    assert sp.first_player_advantage(5, games=4, seed=1).bot_versions == (larger,)
    assert sp.compare({"x": sp.preset("cities")}, games=4, seed=1).bot_versions == (larger,)
    both = sp.first_player_advantage((4, 5), games=4, seed=1)
    assert both.bot_versions == (f"{base} and {larger}",)


def test_a_deck_that_differs_only_in_names_is_the_same_game():
    named = sp.Rules(cards=sp.cards().assign(name="Mine").drop(columns="id").iloc[::-1])
    study = sp.compare({"named": named}, games=50, seed=1)
    assert "the same game" in study.verdict
    assert not study.table[["low", "high"]].to_numpy().any()


@pytest.mark.parametrize(
    ("preset", "chosen", "titles"),
    [
        ("base", {"nobles": [1, 4]}, ["noble 1", "noble 4"]),
        ("cities", {"tiles": {"city_tiles": [3]}}, ["city 3"]),
    ],
)
def test_choosing_tiles_measures_no_card(preset, chosen, titles):
    study = sp.card_effects(rules=sp.preset(preset), bot="greedy", games=20, seed=1, **chosen)
    assert [title.partition(" (")[0] for title in study.table.title] == titles
    assert study.details["tiers"].empty


def test_the_verdict_leads_with_the_best_and_the_worst_seat():
    rules = sp.Rules(handicaps={1: sp.Handicap(points=2), 0: sp.Handicap(points=1)})
    study = sp.first_player_advantage(4, games=4000, rules=rules, **QUICK)
    best, worst = (f"{rate:.1%}" for rate in study.table.win_rate[[1, 3]])
    assert re.match(
        f"With 4 heuristic players the 2nd seat is best, winning {best} .*, and the 4th is worst, "
        f"winning {worst} ",
        study.verdict,
    )
