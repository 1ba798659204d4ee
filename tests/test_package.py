"""The command line, the public names and the docs' examples."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from helpers import python

import splendor as sp
from splendor.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("players", [["2", "4"], ["2,4"], ["2", "--players", "4"]])
def test_the_command_prints_the_study(capsys, players):
    flags = ["--bot", "greedy", "--games", "1e3", "--seed", "7", "--workers", "1"]
    assert main(["advantage", "--players", *players, *flags]) == 0
    study = sp.first_player_advantage((2, 4), bot="greedy", games=1000, seed=7)
    assert capsys.readouterr() == (f"{study}\n", "")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--players 5", "2, 3 or 4, not 5"),
        ("--players two", "'two' is not a whole number"),
        ("--bot clever", "unknown bot 'clever'"),
        ("--games 0", "not 0"),
        ("--games 1.000", "not a whole number"),
        ("--seed -1", "not -1"),
        ("--seed 99999999999999999999999", "seed must be"),
        ("--workers 0", "workers must be"),
        ("--gmes 3", "--games"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(capsys, flags, cause):
    assert main(["advantage", *flags.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), cause in err) == ("", 1, True)


def test_help_and_single_games_load_no_heavy_library():
    process = python("""
        import sys
        from splendor.cli import main
        main(["advantage", "--help"])
        sp.Game(2).playout()
        print({"numpy", "pandas", "scipy", "matplotlib"} & set(sys.modules))
    """)
    assert process.communicate()[0].splitlines()[-1] == "set()"


def test_an_unbuilt_checkout_says_how_to_build_it(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(sp.__file__).parent, tmp_path / "splendor", ignore=unbuilt)
    command = [sys.executable, "-S", "-c", "import splendor"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "is not built" in result.stderr
    assert f'pip install -e "{tmp_path}"' in result.stderr


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs" / "interface.md").read_text()
    for name in sp.__all__:
        assert getattr(sp, name) is not None
        assert re.search(rf"`{name}\b", manual), name


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python\n" in p.read_text()], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """Blocks marked `python` run, with fewer games. Those marked `py` need hours or a cluster."""
    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
    code = re.sub(r"(games=|simulate\()[\d_]{4,}", r"\g<1>60", code)
    names = {}
    exec(re.sub(r"precision=[\d.]+", "precision=0.1", code), names)
    plt.close("all")
    assert names["sp"] is sp
