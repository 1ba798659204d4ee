"""The public names, and the examples in the docs and beside them."""

import io
import operator
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from helpers import python

import splendor as sp
from splendor.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
UNSIZED = ("export", "play", "replay", "info", "train", "analyse", "review")
# The one that trains a policy needs PyTorch, so tools/check_package.sh runs it.
SCRIPTS = sorted(set((ROOT / "examples").glob("*.py")) - {ROOT / "examples" / "train_policy.py"})


def test_help_and_single_games_load_no_heavy_library():
    process = python("""
        import sys
        from splendor.cli import main
        main(["advantage", "--help"])
        print({"numpy", "splendor.rules"} & set(sys.modules))
        str(sp.Game(2).playout())
        print({"jinja2", "pandas", "matplotlib"} & set(sys.modules))
    """)
    assert process.communicate()[0].splitlines()[-2:] == ["set()", "set()"]


def test_an_unbuilt_checkout_says_how_to_build_it(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(sp.__file__).parent, tmp_path / "splendor", ignore=unbuilt)
    command = [sys.executable, "-S", "-c", "import splendor"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "is not built" in result.stderr
    assert f'pip install -e "{tmp_path}"' in result.stderr


def test_every_public_name_exists_and_is_in_the_reference():
    listed = re.findall(r"^\| `(.*?)`", (ROOT / "docs" / "reference.md").read_text(), re.M)
    names = [*sp.__all__, *(f"envs.{name}" for name in sp.envs.__all__)]
    assert sorted([*listed, "envs", "__version__"]) == sorted(names)
    assert all(operator.attrgetter(name)(sp) is not None for name in names)


def test_the_manual_pairs_each_command_with_functions_that_exist():
    text = (ROOT / "docs" / "command-line.md").read_text()
    rows = dict(re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", text, re.MULTILINE))
    assert rows.keys() == COMMANDS.keys()
    names = [name for row in rows.values() for name in re.findall(r"`(.*?)`", row)]
    assert all(callable(operator.attrgetter(name)(sp)) for name in names)


def write_files(text):
    """A block that starts with a file's name is that file."""
    for source, name in re.findall(r"```\w+\n(# (\w+\.\w+)\n.*?)```", text, re.DOTALL):
        Path(name).write_text(source)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python\n" in p.read_text()], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """Blocks marked `python` run, with fewer games. Those marked `py` need hours or a cluster."""
    monkeypatch.chdir(tmp_path)
    write_files(page.read_text())
    code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
    code = re.sub(r"(games=|simulate\()[\d_]{4,}", r"\g<1>60", code)
    code = re.sub(r"positions=[\d_]+", "positions=3000", code)
    names = {}
    exec(re.sub(r"precision=[\d.]+", "precision=0.1", code), names)
    plt.close("all")
    assert names["sp"] is sp


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console\n" in p.read_text()], ids=lambda p: p.name
)
def test_the_commands_run(page, tmp_path, monkeypatch, capsys):
    """Those after a `$`, with fewer games."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("1\nquit\n"))
    shutil.copy(ROOT / "docs" / "expansion.csv", ".")
    text = page.read_text()
    write_files(text)
    for line in re.findall(r"^\$ splendor (.*)", text, re.MULTILINE):
        words = shlex.split(re.sub(r"--(games|precision) \S+", "", line), comments=True)
        size = ["--games", "20"] * (words[0] not in UNSIZED)
        assert main([*words, *size]) == 0, (line, capsys.readouterr().err)


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda p: p.name)
def test_the_scripts_run(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [script.name, "40"])
    runpy.run_path(str(script), run_name="__main__")
    plt.close("all")
    assert re.search(r"\d%", capsys.readouterr().out)


def test_links_in_the_manual_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.MULTILINE)
                anchors = {re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings}
                assert anchor in anchors, (page.name, anchor)


def test_the_table_of_rules_is_the_one_that_their_declarations_give():
    tool = runpy.run_path(str(ROOT / "tools" / "rules_table.py"))
    page = tool["PAGE"].read_text()
    assert tool["updated"](page) == page, "run tools/rules_table.py"
    assert "| `gold_per_reserve` | `1` | 0 to 2 |" in page


def test_the_pages_of_commands_and_functions_are_those_that_the_code_gives():
    tool = runpy.run_path(str(ROOT / "tools" / "reference_pages.py"))
    for path, updated in tool["PAGES"].items():
        page = path.read_text(encoding="utf-8")
        assert updated(page) == page, "run tools/reference_pages.py"
