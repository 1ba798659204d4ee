"""A folder notices an edit to what a bot reads, and overlooks what the bot writes."""

import json
import sys
import types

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
    with pytest.raises(sp.StorageError, match=f"a change to {name}[, ]"):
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
