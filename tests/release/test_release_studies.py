"""Study folders that the release wrote resume, and studies give the numbers that it gave."""

import json
import shutil
from concurrent.futures import Executor

import pytest
import release_cases as cases
from release_cases import RELEASE, STUDIES, frozen, keeps_order, roughly, rows, tables_of

from splendor.batch.jobs import Contest

RELEASED = frozen("studies")
UNCHANGED = [name for name in STUDIES if name != "fair_handicap"]  # whose search is another now


class NoGames(Executor):
    def submit(self, *arguments, **options):
        pytest.fail("the study played a game")


def assert_as_released(study, name):
    """All but the title and the verdict, whose wording is free to change."""
    released = RELEASED[name]
    assert (list(study.bots), list(study.found)) == (released["bots"], released["found"])
    for key, stored in released["tables"].items():
        table = tables_of(study)[key]
        assert keeps_order(stored["columns"], table.columns), key
        assert rows(table, stored["columns"]) == roughly(stored["rows"]), key


@pytest.mark.parametrize("name", UNCHANGED)
def test_a_released_folder_resumes_without_playing(name, tmp_path):
    folder = shutil.copytree(RELEASE / "studies" / name, tmp_path / name)
    assert_as_released(STUDIES[name](out=folder, executor=NoGames()), name)


@pytest.mark.parametrize("name", UNCHANGED)
def test_a_study_played_afresh_gives_the_released_numbers(name):
    """Otherwise extending a released folder would add up tallies that mean different things."""
    assert_as_released(STUDIES[name](), name)


def test_a_released_search_for_a_handicap_keeps_its_games_and_its_columns(tmp_path):
    folder = shutil.copytree(RELEASE / "studies" / "fair_handicap", tmp_path / "old")
    before = json.loads((folder / "manifest.json").read_text())["tallies"]
    study, released = STUDIES["fair_handicap"](out=folder), RELEASED["fair_handicap"]
    after = json.loads((folder / "manifest.json").read_text())["tallies"]
    assert {key: after[key] for key in before} == before
    assert study.table.equals(STUDIES["fair_handicap"]().table)
    assert list(study.bots) == released["bots"]
    for key, stored in released["tables"].items():
        assert keeps_order(stored["columns"], tables_of(study)[key].columns), key
    unaided = [row[-1] for row in released["tables"]["table"]["rows"]]
    assert list(study.table.base_win_rate) == pytest.approx(unaided)


@pytest.mark.parametrize("name", STUDIES)
def test_the_executor_would_notice_a_game(name, tmp_path):
    with pytest.raises(pytest.fail.Exception, match="played a game"):
        STUDIES[name](out=tmp_path / name, executor=NoGames())


def test_a_folder_plays_again_only_what_its_sums_cannot_give(tmp_path, monkeypatch):
    """They are sums over all games, which serve where every game finished."""
    shutil.copytree(cases.SAMPLES / "release-0.2.0/stalled-study", tmp_path / "old")
    fresh, played, play = cases.stalled_study().table, set(), Contest.play
    assert list(fresh.groupby("players").unfinished.max() > 0) == [False, True]

    def watched(contest, *arguments, **options):
        played.add(contest.players)
        return play(contest, *arguments, **options)

    monkeypatch.setattr(Contest, "play", watched)
    assert cases.stalled_study(out=tmp_path / "old").table.equals(fresh)
    assert played == {3}
