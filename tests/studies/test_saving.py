"""Every study has a command, and goes into a file and back."""

import json

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from helpers import SAMPLES

import splendor as sp
from splendor.cli import main

SAMPLE = SAMPLES / "study-result-v1.json"
COMMANDS = {
    "check --only 3 nobles=1 --bot heuristic": "Card check",
    "compare --variant gold=1 --bot greedy random": "Variants against the base rules",
    "sweep tie_break=shared,most_cards gold=0,1": "A sweep of tie_break and gold",
    "advantage --lineup greedy,heuristic:style=rusher,noise=0.1": "First-player advantage",
    "handicap --players 2 --margin 0.5": "A fair handicap",
    "openings --bot greedy": "Openings and the first seat",
    "cards --only 3 71": "Card effects",
    "skill --ladder random,greedy": "Skill and luck",
    "strategies rush few-colours --restrict tiers=3": "Plans against each other",
    "restricted --restrict no_reserve": "Restricted play",
    "advice --players 2": "The usual advice",
    "profile": "How the bots play",
    "tournament greedy random": "Tournament",
    "sequential greedy random": "Sequential test",
}


@pytest.mark.parametrize(("line", "title"), COMMANDS.items())
def test_a_saved_study_shows_as_it_did(line, title, tmp_path, capsys):
    path, size = str(tmp_path / "study.json"), "--max-games" if "sequential" in line else "--games"
    assert main([*line.split(), size, "16", "--set", "target_points=6", "--save", path]) == 0
    printed = capsys.readouterr().out
    assert main(["show", path]) == 0
    assert (capsys.readouterr().out, printed.split("\n")[0]) == (printed, title)
    assert sp.Study.load(path).plot().has_data()
    plt.close("all")


def test_a_loaded_study_equals_the_saved_one(tmp_path):
    rules = sp.Rules(cards={"add": sp.Card(90, 1, "red", 3, sp.Gems(red=1), "Ærø")}, gold=4)
    study = sp.check_cards(rules=rules, nobles=[1], cards=[90], bot="greedy", games=800, seed=2**63)
    study.save(tmp_path / "study.json")
    loaded = sp.Study.load(tmp_path / "study.json")
    assert loaded.found == study.found != {2: rules}
    for name in ("title", "verdict", "rules", "bots", "bot_versions", "seed", "version", "_chart"):
        assert getattr(loaded, name) == getattr(study, name)
    for name, table in {"": study.table, **study.details}.items():
        pd.testing.assert_frame_equal(
            loaded.details.get(name, loaded.table), table, check_exact=True
        )


@pytest.mark.filterwarnings("ignore:.*future.infer_string")
def test_missing_text_stays_missing_where_pandas_has_no_type_for_text(tmp_path):
    stored = json.loads(SAMPLE.read_text())
    stored["details"] = {"words": [{"name": "word", "type": "str", "values": [None, "None"]}]}
    (tmp_path / "study.json").write_text(json.dumps(stored))
    with pd.option_context("future.infer_string", False):  # as pandas 2 has it
        words = sp.Study.load(tmp_path / "study.json").details["words"]["word"]
    assert (list(words.isna()), words[1]) == ([True, False], "None")


def test_an_edited_label_is_refused_and_not_dropped(tmp_path):
    stored = json.loads(SAMPLE.read_text())
    stored["table"][0]["values"][0] = "my bot"
    (tmp_path / "study.json").write_text(json.dumps(stored))
    with pytest.raises(sp.FileFormatError, match="column bot has a value outside"):
        sp.Study.load(tmp_path / "study.json")


def test_the_sample_of_version_1_loads():
    study = sp.Study.load(SAMPLE)
    assert (study.title, study.rules, study.seed) == ("A fair handicap", sp.Rules(gold=4), 1)
    assert (list(study.table.seat), list(study.found)) == ([0, 1], [2])


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:200], "is damaged"),
        (lambda text: "[1]", "not a file that Study.save wrote"),
        (lambda text: json.dumps(json.loads(text) | {"format_version": 2}), "upgrade splendor"),
        (lambda text: json.dumps(json.loads(text) | {"table": 3}), "is damaged"),
        (lambda text: json.dumps(json.loads(text) | {"rules": {"cards": "x.csv"}}), "not named by"),
    ],
)
def test_a_damaged_file_is_refused(edit, cause, tmp_path):
    (tmp_path / "study.json").write_text(edit(SAMPLE.read_text()))
    with pytest.raises(sp.FileFormatError, match=cause):
        sp.Study.load(tmp_path / "study.json")
