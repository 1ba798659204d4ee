"""What people pickled under the release loads, and behaves as if it had been made today."""

import dataclasses
import pickle

import pytest
import release_cases as cases
from matplotlib.figure import Figure
from release_cases import RELEASE, RUN_TABLES, SAMPLES, frozen, roughly, rows, tables_of

import splendor as sp

SURFACE = frozen("surface")


def unpickled(name):
    return pickle.loads((RELEASE / "pickles" / f"{name}.pickle").read_bytes())


def old_and_again(name):
    """People save again what they have loaded."""
    return unpickled(name), pickle.loads(pickle.dumps(unpickled(name)))


def attributes(value):
    """All of today's, so that one added since the release must work on an old object too."""
    kind = type(value)
    names = [name for name in dir(kind) if isinstance(getattr(kind, name), property)]
    if dataclasses.is_dataclass(kind):
        names += [field.name for field in dataclasses.fields(kind)]
    return {name: getattr(value, name) for name in names if not name.startswith("_")}


def assert_same_value(old, fresh):
    assert type(old) is type(fresh)
    assert old == fresh
    assert (hash(old), repr(old), str(old)) == (hash(fresh), repr(fresh), str(fresh))
    assert attributes(old) == attributes(fresh)


def assert_same_position(old, fresh):
    assert type(old) is type(fresh)
    assert attributes(old) == attributes(fresh)
    assert (str(old), repr(old), old.legal_moves()) == (
        str(fresh),
        repr(fresh),
        fresh.legal_moves(),
    )


@pytest.mark.parametrize("name", cases.VALUES)
def test_values(name):
    for old in old_and_again(name):
        assert_same_value(old, cases.VALUES[name]())


@pytest.mark.parametrize("name", cases.RULE_SETS)
def test_rules(name, tmp_path):
    fresh = cases.RULE_SETS[name]()
    for old in old_and_again(name):
        assert_same_value(old, fresh)
        assert_same_value(old.replace(gold=4), fresh.replace(gold=4))
        assert_same_value(dataclasses.replace(old, gold=3), fresh.replace(gold=3))
        old.save(tmp_path / "rules.toml")
        assert sp.Rules.load(tmp_path / "rules.toml") == fresh
        games = [sp.Game(3, seed=1, rules=rules).playout(seed=1) for rules in (old, fresh)]
        assert_same_position(*games)


@pytest.mark.parametrize("name", cases.GAMES)
def test_games(name, tmp_path):
    fresh = cases.GAMES[name]()
    for old in old_and_again(name):
        assert_same_position(old, fresh)
        assert_same_position(old.playout(seed=1), fresh.playout(seed=1))
        old.save(tmp_path / "game.json")
        assert sp.Game.load(tmp_path / "game.json").history == fresh.history


@pytest.mark.parametrize("name", cases.VIEWS)
def test_views(name):
    fresh = cases.VIEWS[name]()
    for old in old_and_again(name):
        assert_same_position(old, fresh)
        assert isinstance(old.players[1 - old.viewer].reserved[0], sp.HiddenCard)
        assert_same_position(old.sample(1).playout(seed=1), fresh.sample(1).playout(seed=1))


@pytest.mark.parametrize("name", cases.BOTS)
def test_bots(name, tmp_path, monkeypatch):
    fresh, start = cases.BOTS[name](), sp.Game(2, seed=1)
    monkeypatch.chdir(tmp_path)  # an expert's weights are in the pickle, and need no file
    for old in old_and_again(name):
        assert_same_value(old, fresh)
        assert_same_position(*(start.playout([bot, "greedy"], seed=1) for bot in (old, fresh)))
    monkeypatch.chdir(SAMPLES)  # but a replacement reads the file again
    assert_same_value(dataclasses.replace(old), fresh)


@pytest.mark.parametrize("name", cases.RUNS)
def test_runs(name, monkeypatch):
    monkeypatch.chdir(SAMPLES)  # the loaded run names its folder from here
    fresh = cases.RUNS[name]()
    for old in old_and_again(name):
        assert (type(old), old.version) == (sp.Run, "0.1.0")
        assert (len(old), repr(old)) == (len(fresh), repr(fresh))
        for field in ("rules", "players", "bots", "bot_versions", "seed", "first_game"):
            assert getattr(old, field) == getattr(fresh, field)
        for table in RUN_TABLES:
            columns = SURFACE["columns"][table]
            assert rows(getattr(old, table), columns) == rows(getattr(fresh, table), columns)
        replayed = old.replay(old.first_game)
        assert_same_position(replayed, fresh.replay(old.first_game))
        assert list(replayed.outcome.points) == list(old.seats["points"][: old.players])
        assert "<table" in old._repr_html_()


def assert_shows_itself(study):
    assert type(study) is sp.Study
    assert study.title in str(study)
    assert "<table" in study._repr_html_()
    assert study.plot(Figure().subplots()).has_data()


@pytest.mark.parametrize("name", cases.PICKLED_STUDIES)
def test_studies(name, tmp_path):
    fresh, old = cases.PICKLED_STUDIES[name](), old_and_again(name)[1]
    assert_shows_itself(old)
    assert old.version == "0.1.0"
    assert attributes(old).keys() == attributes(fresh).keys()
    for field in ("rules", "found", "bots", "bot_versions", "seed"):
        assert getattr(old, field) == getattr(fresh, field)
    for key, table in tables_of(old).items():
        wanted = rows(tables_of(fresh)[key], table.columns)
        assert rows(table, table.columns) == roughly(wanted)
    old.to_csv(tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text(encoding="utf-8-sig").splitlines()
    assert (lines[0].split(","), len(lines)) == (list(old.table.columns), 1 + len(old.table))


def test_a_report(tmp_path):
    old = old_and_again("report")[1]
    assert type(old) is sp.Report
    assert attributes(old)["command"].startswith("splendor report")
    assert str(old).split() == old.verdict.split()
    assert "<iframe" in old._repr_html_()
    old.save(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == old.html
    assert list(old.studies) == ["seats", "skill", "cards"]
    assert_shows_itself(old.studies["seats"])
