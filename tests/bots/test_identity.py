"""Which of users' bots count as the same, and what tables call them."""

import functools
import hashlib
import os
import runpy
import sqlite3
import threading

import numpy as np
import pytest
from helpers import assert_same_rows, first_move, python

import splendor as sp


def pick(view, moves, rng, at=0):
    return moves[at]


def by_closure(at):
    return lambda view, moves, rng: moves[at]


def by_default(at):
    return lambda view, moves, rng, at=at: moves[at]


def by_inner_function(at):
    index = (lambda: -1) if at else (lambda: 0)
    return lambda view, moves, rng: moves[index()]


def by_class(at):
    class Made:
        index = at

        def __call__(self, view, moves, rng):
            return moves[self.index]

    return Made()


def by_decorator(at):
    @functools.wraps(pick)
    def wrapper(*given):
        return pick(*given, at=at)

    return wrapper


class Picker:
    def __init__(self, at):
        self.weights, self.lock, self.itself = np.array([at]), threading.Lock(), self

    def __call__(self, view, moves, rng):
        return moves[self.weights[0]]


class Stateless:
    def __call__(self, view, moves, rng):
        return moves[0]


FACTORIES = {
    "closure": by_closure,
    "default": by_default,
    "inner function": by_inner_function,
    "class": by_class,
    "decorator": by_decorator,
    "partial": lambda at: functools.partial(pick, at=at),
    "instance": Picker,
    "method": lambda at: Picker(at).__call__,
}


@pytest.mark.parametrize("make", FACTORIES.values(), ids=FACTORIES)
def test_a_folder_resumes_only_with_the_same_bot_of_a_factory(make, tmp_path):
    sp.simulate(1, bots=make(0), seed=1, out=tmp_path / "run")
    resumed = sp.simulate(2, bots=make(0), out=tmp_path / "run")
    assert_same_rows(resumed, sp.simulate(2, bots=make(0), seed=1))
    with pytest.raises(sp.StorageError, match="bot_versions"):
        sp.simulate(2, bots=make(-1), out=tmp_path / "run")
    sp.first_player_advantage(2, bot=make(0), games=1, out=tmp_path / "study")
    with pytest.raises(sp.StorageError, match="bot_versions"):
        sp.first_player_advantage(2, bot=make(-1), games=1, out=tmp_path / "study")


@pytest.mark.parametrize("bot", [first_move, pick, lambda *given: 0, Stateless()])
def test_a_plain_function_has_the_version_that_the_first_release_stored(bot):
    code = (bot.__call__ if isinstance(bot, Stateless) else bot).__code__
    outline = repr((code.co_code, code.co_names, list(code.co_consts)))
    assert sp.PythonBot(bot).version == f"code-{hashlib.sha256(outline.encode()).hexdigest()[:8]}"


def test_a_bots_own_notes_do_not_change_its_version_but_its_settings_do(tmp_path):
    class Noting:
        def __init__(self):
            self.settings, self.calls, self.cache = {"at": 0}, 0, {}

        def choose(self, view, moves, rng):
            self.calls += 1
            return moves[self.cache.setdefault(self.calls, self.settings["at"])]

    bot = Noting()
    for games, player in ((1, bot), (2, bot), (3, Noting()), (4, bot)):
        assert len(sp.simulate(games, bots=player.choose, out=tmp_path)) == games
    bot.settings["at"] = -1
    with pytest.raises(sp.StorageError, match="bot_versions"):
        sp.simulate(4, bots=bot.choose, out=tmp_path)


def test_a_version_is_the_same_in_every_process():
    code = """
        import functools, random
        state = {"red", "blue", "gold", "green"}, sp.Rules(gold=3), random.Random(1), sp.SearchBot()
        print(sp.PythonBot(functools.partial(lambda *given: 0, state)).version)
    """
    processes = [python(code, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"]
    first, second = (process.communicate()[0] for process in processes)
    assert first == second
    assert first.startswith("code-")


def test_state_that_cannot_be_read_never_counts_as_the_same():
    bot = by_closure(sqlite3.connect(":memory:"))
    assert sp.PythonBot(bot).version != sp.PythonBot(bot).version
    assert sp.PythonBot(bot, version="1").version == "1"


def test_a_suggestion_does_not_read_what_a_bot_carries(monkeypatch):
    monkeypatch.setattr("splendor.bots.python.default_version", None)
    sp.Game(seed=1).suggest(Picker(0))
    sp.Game(seed=1).playout([Picker(0), "greedy"])


def namesakes(folder, *files):
    bots = []
    for at, file in enumerate(files):
        path = folder / file
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"def choose(view, moves, rng): return moves[{-at}]")
        bots.append(runpy.run_path(str(path))["choose"])
    return bots


@pytest.mark.parametrize("files", [("a.py", "b.py"), ("old/bot.py", "new/bot.py")])
def test_functions_of_one_name_are_shown_with_their_files(tmp_path, files):
    bots, names = namesakes(tmp_path, *files), [f"{file}:choose" for file in files]
    assert list(sp.simulate(1, bots=bots).seats["bot"]) == names
    assert sp.simulate(1, bots=[*bots, bots[0]]).bots == (*names, names[0])
    table = sp.tournament([*bots, bots[0]], games=1).table
    assert set(table["bot"]) == {*names, f"{names[0]} #2"}
    assert sp.simulate(1, bots=[bots[0], "greedy"]).bots == ("choose", "greedy")


def test_folders_that_know_namesakes_by_number_resume(tmp_path):
    bots = namesakes(tmp_path, "a.py", "b.py")
    stored = [sp.PythonBot(bots[0]), sp.PythonBot(bots[1], name="choose #2")]
    sp.simulate(1, bots=stored, seed=1, out=tmp_path / "run")
    run = sp.simulate(2, bots=bots, out=tmp_path / "run")
    assert_same_rows(run, sp.simulate(2, bots=stored, seed=1))
    assert sp.load(tmp_path / "run").replay(1, bots=bots).history == run.replay(1).history
    sp.tournament(stored, games=2, out=tmp_path / "study")
    manifest = (tmp_path / "study" / "manifest.json").read_text()
    study = sp.tournament(bots, games=2, out=tmp_path / "study")
    assert set(study.table["bot"]) == {"a.py:choose", "b.py:choose"}
    assert (tmp_path / "study" / "manifest.json").read_text() == manifest
