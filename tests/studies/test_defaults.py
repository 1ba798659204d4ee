"""Who plays, and how many games, where the user does not say."""

import shlex
import shutil

import pytest
from helpers import SAMPLES, lopsided_rules
from scipy import stats

import splendor as sp
from splendor.cli import main
from splendor.games.base.training import scaled_prices
from splendor.studies import lab as _lab

pytestmark = pytest.mark.filterwarnings("error::splendor.UntrainedRulesWarning")


@pytest.fixture(scope="module")
def lopsided():
    return lopsided_rules()


def test_strong_plays_wherever_no_bot_is_named():
    game, options = sp.Game(3, seed=1), {"games": 4, "seed": 1}
    assert game.playout(seed=1).history == game.playout("strong", seed=1).history
    assert game.suggest(seed=1) == game.suggest("strong", seed=1)
    assert sp.simulate(1).bots == ("strong", "strong")
    for study in (
        sp.first_player_advantage(2, **options),
        sp.compare({"x": sp.Rules(gold_per_reserve=2)}, **options),
        sp.sweep({"gold": [4]}, **options),
        sp.card_effects(cards=[1], **options),
        sp.restricted_play(**options),
        sp.play_profile(**options),
        sp.opening_effects(**options),
    ):
        assert study.bots == ("strong",), study.title
        assert "Who played" not in study.verdict


@pytest.mark.slow
def test_strong_gives_way_where_it_loses_and_every_result_says_so(lopsided, tmp_path):
    study = sp.first_player_advantage(2, games=20, rules=lopsided, seed=1)
    study.save(tmp_path / "study.json")
    report = sp.report(players=2, games=8, rules=lopsided, seed=1)
    run = sp.simulate(2, rules=lopsided, seed=1)
    assert {*study.bots, *run.bots, *report.studies["check"].bots} == {"heuristic"}
    texts = [study, study._repr_html_(), sp.Study.load(tmp_path / "study.json")]
    for text in (*texts, report, report.html, run._repr_html_()):
        words = " ".join(str(text).split())
        assert "Who played: heuristic, because strong was not trained on such rules" in words
        assert "splendor train " in words


def test_the_bot_that_took_over_is_the_better_one(lopsided):
    with pytest.warns(sp.UntrainedRulesWarning):
        table = sp.tournament(["strong", "heuristic"], games=2000, rules=lopsided, seed=1).table
    assert (table.bot[0], table.low[0] > 0.5) == ("heuristic", True)


def test_one_side_that_strong_cannot_play_decides_for_all(lopsided):
    assert sp.compare({"lopsided": lopsided}, games=4, seed=1).bots == ("heuristic",)


def test_advice_is_refused_where_only_the_policy_copes():
    rules = sp.Rules(**scaled_prices(sp.Rules(), 3, 2, 2))
    assert sp.simulate(1, players=3, rules=rules).bots == ("strong",) * 3
    with pytest.raises(sp.InvalidValueError, match=r"(?s)by its evaluations alone.*splendor train"):
        sp.analyse(sp.Game(3, seed=1, rules=rules))


def test_strong_can_earn_its_place_outside_its_training():
    study = sp.first_player_advantage(2, games=4, rules=sp.Rules(target_points=40), seed=1)
    assert study.bots == ("strong",)
    assert "target_points is 40" in study.verdict
    assert "trial games against" in study.verdict


@pytest.mark.slow
@pytest.mark.parametrize("study", [sp.strategies, sp.skill_and_luck])
def test_work_that_needs_the_network_is_refused_with_a_command_that_runs(
    study, lopsided, tmp_path, monkeypatch
):
    with pytest.raises(sp.InvalidValueError, match="needs a network") as refusal:
        study(rules=lopsided, games=4)
    monkeypatch.chdir(tmp_path)
    words = shlex.split(str(refusal.value).splitlines()[-1])
    lopsided.save(words[words.index("--rules") + 1])
    assert main([*words[1:], "--positions", "300"]) == 0
    assert sp.simulate(1, bots="strong:weights=tuned/weights.npz", rules=lopsided).games.rounds[0]


def test_a_folder_that_heuristic_began_goes_on_with_it(tmp_path):
    shutil.copytree(SAMPLES / "release-0.1.0/studies/first_player_advantage", tmp_path / "old")
    study = sp.first_player_advantage(games=100, out=tmp_path / "old")
    fresh = sp.first_player_advantage(bot="heuristic", games=100, seed=3)
    assert list(study.table.win_rate) == list(fresh.table.win_rate)
    assert "Who played: heuristic" in study.verdict


@pytest.mark.parametrize(
    ("study", "comparisons", "sides", "reach"),
    [
        (sp.first_player_advantage, 8, 1, 0.006),
        (lambda: sp.compare({"x": sp.Rules(gold=4)}), 8, 2, 0.01),
        (lambda: sp.compare({"x": sp.Rules(gold=4)}, players=(3, 4)), 19, 2, 0.01),
    ],
)
def test_default_sizes_settle_the_question(study, comparisons, sides, reach, monkeypatch):
    asked, tally = {}, _lab.Lab.tally

    def a_few(lab, experiment, size, *rest):
        asked[experiment.contests[0].players] = size.games
        return tally(lab, experiment, size._replace(games=2), *rest)

    monkeypatch.setattr(_lab.Lab, "tally", a_few)
    assert f"checking {comparisons} things" in study().verdict
    for players, games in asked.items():
        error = (sides * stats.bernoulli.var(1 / players) / games) ** 0.5
        assert 0.9 * reach < stats.norm.isf(0.025 / comparisons) * error <= reach
