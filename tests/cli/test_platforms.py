"""The command line under other programs' settings."""

import io
import os
import subprocess
import sys

import pandas as pd
import pytest

import splendor as sp

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
JUPYTER = {"MPLBACKEND": "module://matplotlib_inline_that_is_absent.backend_inline"}
NAME = "règles-宝石.toml"


def command(folder, variables, line, typed=""):
    done = subprocess.run(
        [sys.executable, "-m", "splendor", *line.split()],
        cwd=folder,
        env=os.environ | variables,
        input=typed.encode(),
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(), done.stderr.decode()


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    ["advantage --plot out.png", "report --out out.html"],
)
def test_pictures_are_drawn_under_jupyters_backend(tmp_path, line):
    command(tmp_path, JUPYTER, f"{line} --bot greedy --players 2 --games 5 --seed 1")
    assert (tmp_path / line.split()[-1]).stat().st_size > 1000


@pytest.mark.parametrize("variables", [ASCII, {"PYTHONIOENCODING": "cp1252"}])
def test_csv_is_utf8_in_any_locale(tmp_path, variables):
    sp.Rules(gold=3).save(tmp_path / NAME)
    (tmp_path / "bót.py").write_text("def élu(view, moves, rng): return rng.choice(moves)", "utf-8")
    line = f"compare {NAME} --games 2 --bot bót.py:élu --format csv"
    out, err = command(tmp_path, variables, line)
    assert set(pd.read_csv(io.StringIO(out))["variant"]) == {NAME}
    assert (NAME in err, "élu" in err) == (True, True)


def test_a_match_keeps_names_in_an_ascii_locale(tmp_path):
    cards = [card._replace(name="Émeraude 宝") for card in sp.Rules().cards]
    sp.Rules(cards=cards).save(tmp_path / NAME)
    out, _ = command(
        tmp_path, ASCII, f"play --bot greedy --rules {NAME}", typed="1\nsave né.json\n"
    )
    assert ("Émeraude 宝" in out, "Saved" in out) == (True, True)
    assert sp.Game.load(tmp_path / "né.json").round == 2
