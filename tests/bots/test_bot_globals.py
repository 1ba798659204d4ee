"""A folder notices an edit to what a bot or a metric reads, and overlooks what they write."""

import json
import re
import sys
import types
from concurrent.futures import ThreadPoolExecutor

import pytest

import splendor as sp

BOT = "\ndef bot(v, m, r): return m[{}]"
EDITED = {
    "K": "K = @" + BOT.format("K"),
    "helper": "def helper(): return @" + BOT.format("helper()"),
    "bot.at": "def bot(v, m, r, at=@): return m[at]",
    "bot.key": "def bot(v, m, r, cache={}, *, key=@): return m[cache.setdefault(len(m), key)]",
    "DEEP": "DEEP = [@]\nSTEPS = [lambda: [DEEP[0] for _ in 'a'][0]]" + BOT.format("STEPS[0]()"),
    "cached": "import functools\n@functools.cache\ndef cached(): return @" + BOT.format("cached()"),
    "Kind.at": "class Kind:\n def at(self): return @" + BOT.format("Kind().at()"),
    "CARRIED": "CARRIED = @\ndef make(n): return lambda v, m, r: m[CARRIED * n]\nbot = make(1)",
    "BOTH['at']": """
BOTH = {'at': @, 'calls': 0}
def bot(v, m, r):
    BOTH['calls'] += 1
    return m[BOTH['at']]""",
    "SERIES": "import pandas\nSERIES = pandas.Series([@])" + BOT.format("SERIES.add(0)[0]"),
    "ENGINE.at": """
class Engine:
    def __init__(self): self.at, self.calls = @, 0
    def pick(self):
        self.calls += 1
        return self.at
ENGINE = Engine()"""
    + BOT.format("ENGINE.pick()"),
}
WRITING = """
import itertools, random, sqlite3
from random import choice
CALLS, CACHE, LOG, ALIASED, TICKS = 0, {}, [], [], itertools.count()
RNG, DATABASE = random.Random(), sqlite3.connect(":memory:")
def bot(v, m, r):
    global CALLS
    CALLS += 1
    CACHE[len(m)] = next(TICKS)
    LOG.append(DATABASE is None)
    alias = ALIASED
    alias.append(1)
    return m[0] if m else choice(m) or RNG.choice(m)
"""


def loaded(source, at=0):
    names = {"__name__": "mine"}
    exec(
        source.replace("@functools", "<>").replace("@", str(at)).replace("<>", "@functools"), names
    )
    return names["bot"]


def run(bot, folder, games=1):
    return sp.simulate(games, bots=bot, seed=1, workers=1, out=folder)


def study(bot, folder, games=1):
    return sp.first_player_advantage(2, bot=bot, games=games, seed=1, workers=1, out=folder)


@pytest.mark.parametrize("play", [run, study])
@pytest.mark.parametrize("name", EDITED)
def test_an_edit_outside_the_function_is_refused_by_name(play, name, tmp_path):
    bot = loaded(EDITED[name])
    for same in (bot, bot, loaded(EDITED[name])):
        play(same, tmp_path)
    with pytest.raises(sp.StorageError, match=f"a change to {re.escape(name)}[, ]"):
        play(loaded(EDITED[name], -1), tmp_path)
    play(bot, tmp_path)


def test_an_edit_to_another_module_of_the_users_is_refused(tmp_path, monkeypatch):
    settings = types.ModuleType("my_settings")
    settings.AT, settings.UNUSED = 0, 0
    monkeypatch.setitem(sys.modules, "my_settings", settings)
    bot = loaded("import my_settings" + BOT.format("my_settings.AT"))
    run(bot, tmp_path)
    settings.UNUSED = 1
    run(bot, tmp_path)
    settings.AT = -1
    with pytest.raises(sp.StorageError, match=r"my_settings\.AT"):
        run(bot, tmp_path)


@pytest.mark.parametrize(
    "source",
    ["import side@ as s" + BOT.format("s.AT"), "from side@ import at" + BOT.format("at()")],
)
def test_importing_from_another_module_is_an_edit(source, tmp_path, monkeypatch):
    for number in (0, 1):
        module = types.ModuleType(f"side{number}")
        exec(f"AT = {-number}\ndef at(): return AT", vars(module))
        monkeypatch.setitem(sys.modules, module.__name__, module)
    run(loaded(source, 0), tmp_path)
    with pytest.raises(sp.StorageError, match="a change to"):
        run(loaded(source, 1), tmp_path)


@pytest.mark.parametrize("play", [run, study])
def test_caches_and_counters_do_not_keep_a_folder_from_resuming(play, tmp_path):
    bot = loaded(WRITING)
    for games, same in enumerate((bot, bot, loaded(WRITING), bot), 1):
        run(same, None)
        play(same, tmp_path, games)


@pytest.mark.parametrize("play", [run, study])
def test_a_given_version_or_a_folder_without_digests_is_not_checked(play, tmp_path):
    old, new = loaded(EDITED["K"]), loaded(EDITED["K"], -1)
    play(old, tmp_path / "given")
    play(sp.PythonBot(new, version=sp.PythonBot(old).version), tmp_path / "given")
    play(old, tmp_path / "older")
    path = tmp_path / "older" / "manifest.json"
    manifest = json.loads(path.read_text())
    del manifest["bot_globals"]
    path.write_text(json.dumps(manifest))
    play(new, tmp_path / "older")


def metric_of(source, at=0):
    """The same function as a metric: it picks among columns, where the bot picked among moves."""
    source = re.sub(r"def bot\(v, m, r", "def bot(m", source).replace("v, m, r", "m")
    return loaded(source.replace("m[", "[m.games.rounds, m.games.margin]["), at)


def compared(metric, folder, games=4, **how):
    call = {"bot": "greedy", "games": games, "seed": 1, "workers": 1, "out": folder}
    metrics = metric and {"mine": metric}
    return sp.compare({"poor": sp.Rules(gold=0)}, metrics=metrics, **call | how).table


@pytest.mark.parametrize("name", EDITED)
def test_an_edited_metric_is_measured_afresh_and_each_definition_resumes(name, tmp_path):
    first = compared(metric_of(EDITED[name]), tmp_path)
    compared(None, tmp_path)  # a call without the metric must not make the folder forget it
    for games in (4, 8):
        edited = compared(metric_of(EDITED[name], -1), tmp_path, games)
        assert edited.equals(compared(metric_of(EDITED[name], -1), None, games))
        assert not edited.equals(first)
    with ThreadPoolExecutor(1) as closed:
        pass
    assert compared(metric_of(EDITED[name]), tmp_path, executor=closed).equals(first)
    assert compared(metric_of(EDITED[name], -1), tmp_path, 8, executor=closed).equals(edited)
