"""Reviews: errors, luck, and the page."""

import io
import json
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE, card, staged

import splendor as sp
from splendor.cli import main

QUICK = "expert:budget=100"
SHORT = sp.Rules(target_points=6)
PEOPLE = REFERENCE / "people"


def start_of(game, decisions):
    start = game._opening()
    for move in game.history[:decisions]:
        start.play(move)
    return start


@pytest.fixture(scope="module")
def review():
    hostile = [one._replace(name="<script>alert(1)</script>") for one in SHORT.cards]
    game = sp.Game(2, seed=2, rules=SHORT.replace(cards=hostile)).playout(
        ["greedy", "strong"], seed=2
    )
    return sp.review(game, bot=QUICK, seed=1)


def test_there_is_a_row_for_each_decision(review):
    table, game = review.table, review.game
    assert list(table.columns) == ["round", "seat", "move", "best", "chance", "loss", "luck", "why"]
    assert list(table["move"]) == list(map(str, game.history))
    assert table["chance"].between(0, 1).all()
    assert (table["loss"] >= 0).all()
    assert (table["loss"][table["move"] == table["best"]] == 0).all()
    is_quiet = table["move"].str.match("take|return")
    assert (table["luck"][is_quiet] == 0).all()
    assert (table["luck"][~is_quiet] != 0).mean() > 0.6
    assert all(
        sp.Move(row.best) in review.position(row.Index).legal_moves() for row in table.itertuples()
    )


def test_start_skill_and_luck_add_up_to_the_result(review):
    seats, table = review.details["seats"], review.table
    assert list(seats["result"]) == [seat in review.game.outcome.winners for seat in (0, 1)]
    assert np.allclose(seats["start"] + seats["skill"] + seats["luck"], seats["result"])
    assert seats["start"][0] == table["chance"][0]
    own = table.groupby("seat")[["loss", "luck"]].sum()
    assert np.allclose(seats["loss"], own["loss"])
    assert seats["luck"][0] == pytest.approx(own["luck"][0] - own["luck"][1])
    explained = seats["loss"][1] - seats["loss"][0]
    assert seats["skill"][0] == pytest.approx(explained + seats["unforeseen"][0])
    assert seats["loss"][0] > 2 * seats["loss"][1]
    assert seats["skill"][0] < -0.2


def test_only_what_the_mover_knew_counts():
    game = sp.Game(2, seed=1)
    for move in ("reserve deck 2", "take white blue red", "take green red black"):
        game.play(move)
    twin = game.view(1).sample(5)
    assert twin.players[0].reserved != game.players[0].reserved
    one, other = (sp.review(own, bot=QUICK, seed=1).table for own in (game, twin))
    assert one.loc[1].equals(other.loc[1])
    assert one.loc[0].drop("luck").equals(other.loc[0].drop("luck"))
    assert one["luck"][0] != other["luck"][0]


def test_the_workers_change_nothing():
    game = start_of(sp.Game(3, seed=1).playout(seed=1), 14)
    one, two = (sp.review(game, bot=QUICK, seed=1, workers=workers) for workers in (1, 2))
    assert one.table.equals(two.table)
    assert "unfinished" in one.verdict
    assert one.details["seats"]["result"].sum() == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_planted_blunder_comes_first(seed):
    game, planted = sp.Game(2, seed=seed, rules=SHORT), None
    while game.outcome is None:
        move = game.suggest("expert:budget=400", seed=seed)
        if planted is None and game.round >= 5 and game.phase == "action":
            worst = sp.analyse(game, bot=QUICK, playouts=4, seed=7).iloc[-1]
            if worst["behind"] > 0.25:  # which so quick a look may overstate
                worst = sp.analyse(game, bot="expert:budget=400", playouts=8, seed=7).iloc[-1]
            if worst["behind"] > 0.25:
                planted, move = len(game.history), worst["move"]
        game.play(move)
    result = sp.review(game, bot="expert:budget=400", seed=1)
    assert result.table["loss"].idxmax() == planted
    first = result.details["turning_points"].iloc[0]
    assert (first["decision"], first["board"]) == (planted, str(result.position(planted)))


@pytest.mark.slow
def test_luck_averages_zero_over_the_cards_that_could_have_come():
    """The same position and move, with each sample of the decks."""
    game = start_of(sp.Game(2, seed=3).playout("strong", seed=3), 24)
    view = sp.position(game.view(game.seat).to_toml())
    move, lucks = next(move for move in view.legal_moves() if move.kind == "reserve"), []
    for seed in range(60):
        sample = view.sample(seed)
        sample.play(move)
        lucks.append(sp.review(sample, bot="expert:budget=1", seed=seed).table["luck"][0])
    assert np.std(lucks) > 0.005
    assert abs(np.mean(lucks)) < 3 * np.std(lucks) / np.sqrt(len(lucks))


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
def test_turning_up_the_winning_card_for_the_rival_is_bad_luck():
    dear = [card(at, 0, "black", black=9) for at in range(1, 12)]
    game = staged([*dear[:4], card(20, 15), *dear[4:]], moves=["reserve 1"])
    assert sp.review(game, bot=QUICK, seed=1).table["luck"][0] < -0.3


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["cities+trading-posts+orient+strongholds", "marvel", "duel+counterfeiters"]
)
def test_any_game_is_reviewed(name, tmp_path):
    game = start_of(sp.Game(2, seed=1, rules=sp.preset(name)).playout("greedy", seed=1), 24)
    result = sp.review(game, bot="expert:budget=1", seed=1)
    assert list(result.table["move"]) == list(map(str, game.history))
    assert (result.table["luck"] != 0).any()
    assert (result.table["loss"] > 0).any()
    result.to_html(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text().count('<section class="step') == 25


@pytest.mark.slow
@pytest.mark.reference
@pytest.mark.skipif(not PEOPLE.is_dir(), reason="the games played by people are not here")
def test_games_played_by_people():
    for path in sorted(PEOPLE.glob("*.json")):
        result = sp.review(path, bot="expert:budget=1", seed=1)
        assert len(result.table) == len(json.loads(path.read_text())["moves"])
        assert len(result.details["turning_points"]) > 0


def test_it_prints_plots_and_is_saved(review, tmp_path):
    worst = review.details["turning_points"].iloc[0]
    assert f"'{worst['best']}' was better" in " ".join(str(review).split())
    assert "<script" not in review._repr_html_()
    assert review.plot().lines[0].get_ydata()[-1] == review.details["seats"]["result"][0]
    plt.close("all")
    review.save(tmp_path / "review.study")
    loaded = sp.Study.load(tmp_path / "review.study")
    pd.testing.assert_frame_equal(loaded.table, review.table)
    assert (str(loaded), loaded.game.history) == (str(review), review.game.history)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (sp.Game(2), "no move has been made"),
        (sp.Game(2).view(0), "a View lacks"),
        (3, "must be a path"),
    ],
)
def test_what_cannot_be_reviewed_is_refused(game, message):
    with pytest.raises(sp.InvalidValueError, match=message):
        sp.review(game)


@pytest.mark.slow
def test_the_command_and_the_offer_at_the_end_of_a_match(review, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    review.game.save("game.json")
    assert main(["review", "game.json", "--bot", QUICK, "--seed", "1", "--out", "page.html"]) == 0
    printed = capsys.readouterr().out
    assert str(review) in printed
    assert review.details["turning_points"]["board"][0] in printed
    assert main(["review", "game.json", "--out", "game.json"]) == 2
    sp.Game(2, seed=1, rules=sp.Rules(max_rounds=2)).playout("greedy", seed=1).save("short.json")
    monkeypatch.setattr("sys.stdin", io.StringIO("review mine.html\nquit\n"))
    assert main(["play", "short.json"]) == 0
    assert "Type review to see" in capsys.readouterr().out
    assert Path("mine.html").read_text().count('<section class="step') == 5


@pytest.mark.slow
def test_the_page_steps_through_the_game_in_a_browser(review, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (
        program := shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    ):
        pytest.skip("no Chromium is on the PATH")
    review.to_html(path := tmp_path / "review.html")
    turning, last = sorted(review.details["turning_points"]["decision"]), len(review.table)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=program).new_page(
            viewport={"width": 380, "height": 800}
        )
        troubles, requests = [], []
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())

        def shown():
            return int(page.locator(".step:visible").get_attribute("id").removeprefix("decision-"))

        assert shown() == 0
        page.click("#next")
        page.keyboard.press("ArrowRight")
        assert shown() == 2
        assert review.table["move"][2] in page.inner_text(".step:visible")
        assert (
            page.locator(".step:visible svg").get_attribute("aria-label").startswith("Round 2, 1st")
        )
        page.click("#last")
        assert shown() == last
        page.click("#turning")
        assert shown() == turning[0]
        assert review.table["best"][turning[0]] in page.inner_text(".step:visible")
        page.click("#decisions tbody tr:nth-child(6)")
        assert shown() == 5
        page.click("#chart")
        assert abs(shown() - last / 2) <= 1
        page.click("#turning-points a")
        page.wait_for_selector(
            f"#decision-{review.details['turning_points']['decision'][0]}:visible"
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert (troubles, requests) == ([], [path.as_uri()])
