"""What people pickled under a release loads, and behaves as if it had been made today."""

import dataclasses
import io
import pickle

import pytest
import release_cases as cases
from matplotlib.figure import Figure
from release_cases import RUN_TABLES, SAMPLES, frozen, roughly, rows, tables_of

import splendor as sp

SURFACE = frozen("surface")
KERNEL_NAMES = ("kernel", "kernels", "use_kernel")
RELEASES = ("0.1.0", "0.2.0")


def each(makers, later=""):
    """The cases of both releases, and a group of those that only the second has."""
    found = [(release, *case) for release in RELEASES for case in makers.items()]
    found += [(RELEASES[1], *case) for case in cases.LATER.get(later, {}).items()]
    ids = [f"{release}-{name}" for release, name, _ in found]
    return pytest.mark.parametrize(("release", "name", "make"), found, ids=ids)


def unpickled(release, name):
    return pickle.loads((SAMPLES / f"release-{release}/pickles/{name}.pickle").read_bytes())


def old_and_again(release, name):
    """People save again what they have loaded."""
    return unpickled(release, name), pickle.loads(pickle.dumps(unpickled(release, name)))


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


@each(cases.VALUES, "values")
def test_values(release, name, make):
    for old in old_and_again(release, name):
        assert_same_value(old, make())


@each(cases.RULE_SETS)
def test_rules(release, name, make, tmp_path):
    fresh = make()
    for old in old_and_again(release, name):
        assert_same_value(old, fresh)
        assert_same_value(old.replace(gold=4), fresh.replace(gold=4))
        assert_same_value(dataclasses.replace(old, gold=3), fresh.replace(gold=3))
        old.save(tmp_path / "rules.toml")
        assert sp.Rules.load(tmp_path / "rules.toml") == fresh
        games = [
            sp.Game(3, seed=1, rules=rules).playout("greedy", seed=1) for rules in (old, fresh)
        ]
        assert_same_position(*games)


@each(cases.GAMES, "games")
def test_games(release, name, make, tmp_path):
    fresh = make()
    for old in old_and_again(release, name):
        assert_same_position(old, fresh)
        assert_same_position(old.playout("greedy", seed=1), fresh.playout("greedy", seed=1))
        old.save(tmp_path / "game.json")
        assert sp.Game.load(tmp_path / "game.json").history == fresh.history


@each(cases.VIEWS, "views")
def test_views(release, name, make):
    fresh = make()
    for old in old_and_again(release, name):
        assert_same_position(old, fresh)
        assert isinstance(old.players[1 - old.viewer].reserved[-1], sp.HiddenCard)
        assert_same_position(
            old.sample(1).playout("greedy", seed=1), fresh.sample(1).playout("greedy", seed=1)
        )


@each(cases.BOTS, "bots")
def test_bots(release, name, make, tmp_path, monkeypatch):
    fresh, start = make(), sp.Game(2, seed=1)
    monkeypatch.chdir(tmp_path)  # an expert's weights are in the pickle, and need no file
    for old in old_and_again(release, name):
        assert_same_value(old, fresh)
        assert_same_position(*(start.playout([bot, "greedy"], seed=1) for bot in (old, fresh)))
    monkeypatch.chdir(SAMPLES)  # but a replacement reads the file again
    if not isinstance(old, sp.envs.PolicyBot):
        assert_same_value(dataclasses.replace(old), fresh)


@each(cases.RUNS, "runs")
def test_runs(release, name, make, monkeypatch):
    monkeypatch.chdir(SAMPLES)  # the loaded run names its folder from here
    fresh = make()
    for old in old_and_again(release, name):
        assert (type(old), old.version) == (sp.Run, "0.1.0" if name == "run_loaded" else release)
        assert (len(old), repr(old)) == (len(fresh), repr(fresh))
        for field in ("rules", "players", "bots", "bot_versions", "seed", "first_game"):
            assert getattr(old, field) == getattr(fresh, field)
        for table in RUN_TABLES[: 3 if name == "run_duel" else 4]:
            columns = getattr(old, table).columns
            assert name == "run_duel" or set(SURFACE["columns"][table]) <= set(columns)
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


@each(cases.PICKLED_STUDIES)
def test_studies(release, name, make, tmp_path):
    fresh, old = make(), old_and_again(release, name)[1]
    assert_shows_itself(old)
    assert old.version == release
    assert attributes(old).keys() == attributes(fresh).keys()
    wanted = {key: (table.columns, tables_of(fresh)[key]) for key, table in tables_of(old).items()}
    wanted = {key: (columns, rows(table, columns)) for key, (columns, table) in wanted.items()}
    found = fresh.found
    if name == "study_fair_handicap":  # today's search plays other offers than the released one
        tables = cases.frozen("studies")["fair_handicap"]["tables"]
        wanted = {key: (table["columns"], table["rows"]) for key, table in tables.items()}
        offer = sp.Handicap(tokens="gold", points=1)
        found = {2: fresh.rules.replace(handicaps=[fresh.rules.handicaps[0], offer])}
    for field in ("rules", "bots", "bot_versions", "seed"):
        assert getattr(old, field) == getattr(fresh, field)
    assert (old.found, tables_of(old).keys()) == (found, wanted.keys())
    for key, (columns, content) in wanted.items():
        assert rows(tables_of(old)[key], columns) == roughly(content)
    old.to_csv(tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text(encoding="utf-8-sig").splitlines()
    assert (lines[0].split(","), len(lines)) == (list(old.table.columns), 1 + len(old.table))


@pytest.mark.parametrize("release", RELEASES)
def test_a_report(release, tmp_path):
    old = old_and_again(release, "report")[1]
    assert type(old) is sp.Report
    assert attributes(old)["command"].startswith("splendor report")
    assert str(old).split() == old.verdict.split()
    assert "<iframe" in old._repr_html_()
    old.save(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == old.html
    assert {"seats", "skill", "cards"} <= set(old.studies)
    assert_shows_itself(old.studies["seats"])


@each({}, "extras")
def test_extras(release, name, make):
    assert old_and_again(release, name) == (make(), make())


def test_a_review(tmp_path):
    old = old_and_again("0.2.0", "review")[1]
    assert type(old) is sp.Review
    assert old.position(3).history == tuple(map(sp.Move, old.table.move[:3]))
    assert "<table" in old._repr_html_()
    assert old.plot(Figure().subplots()).has_data()


def test_classes_and_functions():
    first = {
        name: pickle.loads(f"c{module}\n{name}\n.".encode())
        for module, names in {**SURFACE["modules"], "splendor._engine_loader": KERNEL_NAMES}.items()
        for name in set(names) - {"main"}
    }
    for names in (first, unpickled("0.2.0", "names")):
        assert len(names) > 40
        assert names == {name: getattr(sp, name) for name in names}


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        if module.startswith("splendor"):
            assert name in {"splendor": sp, "splendor.envs": sp.envs}[module].__all__
        return super().find_class(module, name)


def test_a_new_pickle_names_only_what_is_public():
    """So that moving a module can never again break one."""
    game, env = sp.Game(2, seed=1), sp.envs.env()
    env.reset(seed=1)
    values = [pickle.loads(path.read_bytes()) for path in SAMPLES.glob("release-*/pickles/*")]
    values += [
        getattr(home, name) for home in (sp, sp.envs) for name in set(home.__all__) - {"envs"}
    ]
    values += [sp.analyse(game, playouts=1, seed=1), env, sp.envs.VectorEnv(2, opponents="strong")]
    assert len(PublicOnly(io.BytesIO(pickle.dumps(values))).load()) == len(values) > 150
