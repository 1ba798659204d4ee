"""Make the samples against which tests/release checks today's code.

    python tools/freeze_release.py

Run it with release 0.1.0 (commit b161947) or 0.2.0 (commit 1a0ecaf) installed, never with later
code: samples made by the code under test prove nothing. Use the oldest dependencies that
pyproject.toml allows, since new versions of pandas and NumPy read the pickles of old ones but not
the other way round.
"""

import dataclasses
import importlib
import inspect
import json
import pickle
import pkgutil
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import splendor as sp

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "release")]

import release_cases as cases  # noqa: E402
import release_surface as surface  # noqa: E402

FOLDER = cases.SAMPLES / f"release-{sp.__version__}"


def as_json(value, depth):
    """With an entry on each line down to some depth, which is compact and still easy to diff."""
    if depth == 0 or not isinstance(value, dict):
        return json.dumps(value, separators=(",", ":"))
    entries = (f"{json.dumps(key)}: {as_json(item, depth - 1)}" for key, item in value.items())
    return "{\n" + ",\n".join(entries) + "\n}"


def write_json(name, value, depth):
    (cases.RELEASE / f"{name}.json").write_bytes(f"{as_json(value, depth)}\n".encode())


def public_modules():
    """Where each public name lived, which is what a pickle of it says."""
    for module in pkgutil.walk_packages(sp.__path__, "splendor."):
        if "._" not in module.name:
            yield module.name, getattr(importlib.import_module(module.name), "__all__", [])


def describe_surface():
    signatures, classes, tuples = {}, {}, {}
    for name in sp.__all__:
        value = getattr(sp, name)
        if inspect.isfunction(value):
            signatures[name] = surface.parameters(value)
        if not inspect.isclass(value):
            continue
        members = surface.members(value)
        classes[name] = {
            "bases": surface.bases(value),
            "fields": surface.fields(value),
            "members": members,
        }
        if issubclass(value, tuple):
            tuples[name] = value._fields
        if not issubclass(value, Exception) and name not in surface.NOT_CONSTRUCTED:
            signatures[name] = surface.parameters(value)
        for member, kind in members.items():
            if kind != "attribute" and member not in surface.PROTOCOLS:
                signatures[f"{name}.{member}"] = surface.parameters(getattr(value, member))
    signatures["cli.main"] = surface.parameters(surface.main)
    return {
        "names": sp.__all__,
        "signatures": signatures,
        "classes": classes,
        "tuples": tuples,
        "modules": dict(public_modules()),
        "commands": {name: surface.usage(name) for name in ("", *surface.commands())},
        "json": {command: surface.json_keys(command) for command in surface.JSON_COMMANDS},
        "columns": {name: list(make().columns) for name, make in surface.TABLES.items()},
    }


def digests(lineup, players):
    run = cases.play(lineup, players, cases.RUN_TABLES)
    return [
        cases.digest(run, {table: getattr(run, table).columns for table in tables})
        for tables in (cases.RUN_TABLES[:2], cases.RUN_TABLES[2:])
    ]


def freeze_study(name):
    folder = cases.RELEASE / "studies" / name
    study = cases.STUDIES[name](out=folder)
    (folder / ".splendor-lock").unlink(missing_ok=True)

    def rounded(cell):
        return float(f"{cell:.10g}") if isinstance(cell, float) else cell

    tables = {
        key: {
            "columns": list(table.columns),
            "rows": [list(map(rounded, row)) for row in cases.rows(table, table.columns)],
        }
        for key, table in cases.tables_of(study).items()
    }
    return {"bots": study.bots, "found": list(study.found), "tables": tables}


class PortablePickler(pickle.Pickler):
    """A loaded run holds its folder's absolute path, which no other machine would have."""

    def reducer_override(self, value):
        if isinstance(value, Path):
            return Path, (value.resolve().relative_to(cases.SAMPLES).as_posix(),)
        return NotImplemented


def short_report():
    """The page is a plain string, and its pictures would outweigh all the other samples."""
    report = sp.report(players=2, games=20, seed=1)
    return dataclasses.replace(report, html=report.html[:200])


def short_review():
    game = sp.Game(2, seed=5, rules=sp.Rules(target_points=2)).playout("greedy", seed=5)
    return sp.review(game, bot="expert:budget=5", seed=1)


def freeze_pickles(makers):
    makers |= cases.VALUES | cases.RULE_SETS | cases.GAMES | cases.VIEWS | cases.BOTS | cases.RUNS
    makers |= cases.PICKLED_STUDIES | {"report": short_report}
    (FOLDER / "pickles").mkdir()
    for name, make in makers.items():
        with open(FOLDER / "pickles" / f"{name}.pickle", "wb") as file:
            PortablePickler(file, protocol=4).dump(make())


def freeze_first():
    write_json("surface", describe_surface(), 2)
    games = {
        cases.lineup_name(lineup): {players: digests(lineup, players) for players in (2, 3, 4)}
        for lineup in cases.LINEUPS
    }
    write_json("games", games, 1)
    write_json("studies", {name: freeze_study(name) for name in cases.STUDIES}, 3)
    freeze_pickles({})


def freeze_second():
    cases.stalled_study(out=FOLDER / "stalled-study")
    marvel, folder = sp.preset("marvel"), FOLDER / "marvel"
    study = sp.first_player_advantage(
        players=2, games=200, bot="random", rules=marvel, seed=1, out=folder / "study"
    )
    study.save(folder / "study.json")
    (folder / "position.toml").write_text(sp.Game(2, seed=1, rules=marvel).view(0).to_toml())
    for lock in list(FOLDER.rglob(".splendor-lock")):
        lock.unlink()
    (FOLDER / "versions.json").write_text(json.dumps(cases.default_versions()) + "\n")
    later = {name: make for group in cases.LATER.values() for name, make in group.items()}
    names = {name: value for name in sp.__all__ if callable(value := getattr(sp, name))}
    freeze_pickles(later | {"review": short_review, "names": lambda: names})


def main():
    # Commits after a release have its version too, but not its layout.
    marks = {"0.1.0": ("game.py", freeze_first), "0.2.0": ("_util/usual.py", freeze_second)}
    mark, freeze = marks.get(sp.__version__, ("none", None))
    if not Path(sp.__path__[0], mark).exists():
        sys.exit("install commit b161947 or 1a0ecaf first")
    if not (pd.__version__.startswith("2.1.") and np.__version__.startswith("1.26.")):
        sys.exit("install pandas 2.1 and NumPy 1.26 first")
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    freeze()


if __name__ == "__main__":
    main()
