"""What folders, records and rule files keep, and what they refuse."""

import json
import shutil
from concurrent.futures import Executor

import pandas as pd
import pytest
from helpers import assert_same_rows

import splendor as sp

CALL = {"bots": "greedy", "seed": 1, "workers": 1}


@pytest.fixture
def folder(tmp_path):
    """A run of 30 games, in three parts of ten."""
    for games in (10, 20, 30):
        sp.simulate(games, out=tmp_path, **CALL)
    return tmp_path


def edit(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def list_parts(folder, *numbers):
    parts = json.loads((folder / "manifest.json").read_text())["parts"]
    assert [part["first_game"] for part in parts] == [0, 10, 20]
    edit(folder, parts=[parts[number] for number in numbers])


@pytest.mark.parametrize("numbers", [(0, 1, 1, 2), (0, 2, 1)])
def test_a_part_listed_twice_or_out_of_order_is_refused(folder, numbers):
    list_parts(folder, *numbers)
    with pytest.raises(sp.StorageError, match="the part from game 10 is out of place"):
        sp.load(folder)


def test_a_part_beyond_the_end_of_the_run_is_refused(folder):
    edit(folder, games=29)
    with pytest.raises(sp.StorageError, match="the part from game 20 is out of place"):
        sp.load(folder)


@pytest.mark.parametrize(("numbers", "missing"), [((0, 2), "10 to 19"), ((1, 2), "0 to 9")])
def test_a_run_with_a_hole_does_not_load_until_it_is_filled(folder, numbers, missing):
    list_parts(folder, *numbers)
    with pytest.raises(sp.StorageError, match=f"games {missing} are missing"):
        sp.load(folder)
    sp.simulate(30, out=folder, **CALL)
    assert_same_rows(sp.load(folder), sp.simulate(30, **CALL))


def test_resuming_with_one_game_fewer_is_refused(folder):
    with pytest.raises(sp.StorageError, match="already holds 30 games"):
        sp.simulate(29, out=folder, **CALL)
    assert len(sp.load(folder)) == 30


def test_resuming_removes_what_a_crash_left_unlisted(folder):
    for table in ("games", "seats"):
        first = min((folder / table).iterdir())
        shutil.copy(first, first.with_name(f"part-{30:016d}.parquet"))
        shutil.copy(first, first.with_name(".0a1b.splendor-tmp"))
    sp.simulate(30, out=folder, **CALL)
    assert list(pd.read_parquet(folder / "games").game) == list(range(30))
    assert len(list(folder.glob("*/*"))) == 6


def test_a_folder_in_a_later_format_is_refused(folder):
    edit(folder, format_version=3)
    for call in (lambda: sp.load(folder), lambda: sp.simulate(40, out=folder, **CALL)):
        with pytest.raises(sp.StorageError, match=r"format version 3.*upgrade"):
            call()


class NoGames(Executor):
    def submit(self, *arguments, **options):
        pytest.fail("the study played a game")


def test_a_study_keeps_the_tally_of_every_bot_and_size(tmp_path):
    def table(games, **options):
        bots = ["greedy", "random"]
        return sp.first_player_advantage(2, bot=bots, games=games, seed=1, **options).table

    for games in (20, 50):
        table(games, out=tmp_path)
    for games in (20, 50):
        assert table(games, out=tmp_path, executor=NoGames()).equals(table(games))


def test_a_record_keeps_the_number_that_finds_its_deal_again(tmp_path):
    sp.Game(2, seed=3, number=7).save(tmp_path / "game.json")
    loaded = sp.Game.load(tmp_path / "game.json")
    assert (loaded.seed, loaded.number) == (3, 7)


def test_a_rule_file_may_not_give_a_rule_twice(tmp_path):
    (tmp_path / "rules.toml").write_text("gold = 3\nGold = 4\n")
    with pytest.raises(sp.FileFormatError, match=r"rules\.toml: a rule is given twice"):
        sp.Rules.load(tmp_path / "rules.toml")
