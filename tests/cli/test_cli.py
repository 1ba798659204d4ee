import io
import json
import os
import pty
import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import splendor as sp
from splendor.cli import COMMANDS, main, parse
from splendor.rules import files as rule_files
from splendor.util.data import BASE_DATA

STUDIES = [
    "advantage --players 2 --bot heuristic",
    "compare --set gold=3 --bot heuristic",
    "cards --only 3 71 --bot heuristic",
    "tournament greedy random",
    "simulate --bot heuristic",
]
ENDLESS = "--games 1e12 --bot greedy"  # so a refusal that comes after the games never comes
DECK = "tier,bonus,points,cost\n1,red,1,2 red\n"


@pytest.mark.parametrize("players", ["2 4", "2,4", "2 --players=4 --players 2"])
def test_the_command_prints_the_study(run, players):
    study = sp.first_player_advantage((2, 4), bot="greedy", games=1000, seed=7)
    line = f"advantage --players {players} --bot greedy --games 1e3 --seed 7 --workers 1"
    assert run(line) == (f"{study}\n", "")


@pytest.mark.parametrize("command", STUDIES)
def test_shared_flags_mean_the_same_everywhere(run, tmp_path, command):
    sp.Rules(target_points=9, token_limit=9).save("ours.toml")
    sp.cards().iloc[1:].to_csv("deck.csv", index=False)
    line = f"{command} --games 30 --seed 3 --rules ours.toml --cards deck.csv --set target_points=6"
    data = json.loads(run(f"{line} --format json --plot picture.svg --workers 2").out)
    out, err = run(f"{line} --format CSV --workers 1")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(out)), pd.DataFrame(data["table"]))
    assert (data["seed"], "Seed 3" in err) == (3, True)
    assert "<svg" in (tmp_path / "picture.svg").read_text()
    if command.startswith("compare"):
        rounds = next(row for row in data["table"] if row["metric"] == "rounds")
        assert (data["rules"], rounds["difference"] < -3) == ({}, True)
    else:
        rules = data["rules"]
        assert (rules["target_points"], rules["token_limit"], len(rules["cards"])) == (6, 9, 89)


def test_set_reaches_every_kind_of_rule(run):
    settings = (
        "gems=5,6,8 short_takes=True tie_break=shared noble_count=none Target-Points=12 "
        "handicaps.1.tokens=red,gold restrictions.0.tiers=2,3 restrictions.0.no_reserve=yes "
        "max_rounds=1,000"
    )
    line = "simulate --games 1 --bot greedy --out run" + "".join(
        f" --set {one}" for one in settings.split()
    )
    run(line)
    assert sp.load("run").rules == sp.Rules(
        gems=(5, 6, 8),
        short_takes=True,
        tie_break="shared",
        target_points=12,
        max_rounds=1000,
        handicaps={1: sp.Handicap(tokens="red gold")},
        restrictions={0: sp.Restriction(tiers=(2, 3), no_reserve=True)},
    )


@pytest.mark.parametrize("ids", [(0, 101), (1, 101), (100, 101, 102)])
def test_ids_in_a_list_are_never_joined_into_one_number(run, ids):
    sp.cards().assign(id=[*range(87), 100, 101, 102]).to_csv("deck.csv", index=False)
    line, listed = "simulate --games 1 --bot greedy --cards deck.csv", ",".join(map(str, ids))
    run(f"{line} --set restrictions.0.cards={listed} --out barred")
    assert sp.load("barred").rules.restrictions[0].cards == ids
    run(f"{line} --set cards.remove={listed} --out fewer")
    assert {*range(87), 100, 101, 102} - {one.id for one in sp.load("fewer").rules.cards} == {*ids}


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_no_repeated_flag_drops_a_value(command):
    required = {"train": "--out x", "sequential": "a b"}.get(command.name, "")
    words = ("x" if command.arguments in ("FILE", "RECORD") else required).split()
    for flag, settings in command.flags:
        if settings.get("nargs") == 0 or flag in words:
            continue
        first, second = settings["metavar"].split("|")[:2] if "|" in settings["metavar"] else "23"
        line = [command.name, *words, flag, first, flag, second]
        if settings.get("nargs") == "+" or settings["action"] == "append":
            assert list(map(str, parse(line)[1][flag[2:].replace("-", "_")])) == [first, second]
        else:
            with pytest.raises(sp.InvalidValueError, match=f"{flag} is given twice"):
                parse(line)
            assert parse([*line[:-1], first]) == parse(line[:-2])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("compare --bot greedy strong:noise=0 a.toml --seed 1 b.toml", "a.toml b.toml"),
        ("sequential a --players 2 3 b", "a b"),
        ("sequential --players 2,3 a --seed 1 b", "a b"),
        ("sequential a --seed 1 b", "a b"),
        ("play --bot my.py:choose greedy game.json", "game.json"),
        ("analyse --names A=red B=blue -- -table.toml", "-table.toml"),
    ],
)
def test_arguments_may_stand_among_the_flags(line, words):
    assert parse(line.split())[2] == words.split()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("advantage --players 7", "from 2 to 6, not 7"),
        ("advantage --players two", "'two' is not a whole number"),
        ("advantage --bot clever", "unknown bot 'clever'"),
        ("advantage --games 0", "not 0"),
        ("advantage --games 1.000", "not a whole number"),
        ("advantage --seed -1", "not -1"),
        ("advantage --seed 99999999999999999999999", "seed must be"),
        ("advantage --workers 0", "workers must be"),
        ("advantage --gmes 3", "--games"),
        ("advantage --set target=21", "did you mean 'target_points'"),
        ("advantage --set gold", "RULE=VALUE"),
        ("advantage --set gold=3 --set gold.x=1", "has no parts"),
        ("advantage --rules absent.toml", "cannot read absent.toml"),
        ("advantage --games 1e12 --plot absent/a.png", "cannot write absent/a.png"),
        ("advantage --games 1e12 --plot a.doc", "must end in .png"),
        ("advantage --format xml", "unknown format 'xml'"),
        ("compare", "something to compare"),
        ("compare --set gold=1 --games 1e12 --metric round", "did you mean 'rounds'"),
        ("cards --only 900", "id 900"),
        ("tournament", "name the bots"),
        ("tournament absent.py:bot greedy", "cannot read absent.py"),
        ("report --games 1e12 --out absent/report.html", "cannot write"),
        ("simulate --players 3 --bot greedy random", "a list of 3, not of 2"),
        ("replay", "give a record"),
        ("replay absent.json --seed 1", "--seed does not apply"),
        ("play --seat 3rd", "choose from 1st or 2nd"),
        ("train --out x --start greedy", "must be an expert"),
        ("advantage --set gold=1 --set Gold=2", "would undo --set gold=1"),
        ("advantage --set token-limit=9 --set token_limit=8", "would undo"),
        ("advantage --set handicaps.1.points=1 --set handicaps={}", "would undo"),
        ("advantage --cards a.csv --set cards=b.csv", "would undo --cards"),
        ("advantage --preset cities --set preset=orient", "would undo --preset"),
        ("advantage --preset cities --preset orient", "as in cities+orient"),
        ("advantage --progress --no-progress", "given twice"),
        ("sweep token-limit=8,9 token_limit=10,11", "token_limit appears 2 times"),
        ("advantage --set pearls=3", "means nothing in the game 'base'"),
        ("compare --set handicaps.2.points=3", "empty seat"),
        ("compare --variant restrictions.3.tiers=1 --players 2 3", "so the last is 2"),
        ("simulate --bot greedy random --set handicaps.2.points=3", "empty seat"),
        ("simulate --players 2 3", "takes flags alone, but was given 3"),
        ("sequential greedy", "takes CANDIDATE BASELINE"),
        ("cards --only three", "'three' is not a whole number"),
        ("advantage --rules cards.csv", "use --cards"),
        ("advantage --out seats.csv", "--format csv"),
        ("compare --set gold=1 gems=3", "write --set gems=3"),
        ("report --out cards.csv", "must end in .html"),
        ("advantge", "did you mean 'advantage'"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(run, line, cause):
    out, err = run(line, status=2)
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples_that_parse(run, command):
    examples = run(f"{command} --help").out.partition("Examples:")[2].strip().splitlines()
    assert examples
    for example in examples:
        words = shlex.split(example.partition(" > ")[0].removesuffix(" --help"))[1:]
        assert parse(words)[0].name == words[0]


def test_the_export_is_the_official_game_until_it_is_edited(run, tmp_path):
    run("export ours")
    rules, deck = tmp_path / "ours" / "rules.toml", tmp_path / "ours" / "cards.csv"
    assert sp.Rules.load(rules) == sp.Rules()
    deck.write_text(deck.read_text().replace("71,3,white,4,0,0,0,0,7", "71,3,white,4,0,0,0,0,5"))
    text = rules.read_text()
    notes, hints = text.split("Seats count from 0.")
    rules.write_text(notes + hints.replace("# ", ""))
    assert "exists" in run("export ours", status=2).err
    edited = sp.Rules.load(rules)
    assert (edited.cards[71].cost.black, edited.handicaps[1].wins_ties) == (5, True)


def test_a_bot_comes_from_a_file(run, tmp_path):
    source = "print('hello')\ndef last(view, moves, rng): print('hm'); return moves[-1]"
    (tmp_path / "mine.py").write_text(source)
    out = run("tournament mine.py:last random --games 4 --format json").out
    assert json.loads(out)["bots"] == ["last", "random"]
    assert "the file has last" in run("tournament mine.py:lats random", status=2).err
    run("tournament mine.py:last random --games 4 --out kept")
    (tmp_path / "mine.py").write_text(f"{source}\nEDITED = True")
    assert "bot_versions" in run("tournament mine.py:last random --out kept", status=2).err
    (tmp_path / "wrong.py").write_text("def f(view, moves, rng):\n    return {}[1]")
    assert "(line 2 of wrong.py)" in run("tournament wrong.py:f random", status=2).err
    (tmp_path / "broken.py").write_text("def f(:")
    assert "SyntaxError" in run("tournament broken.py:f random", status=2).err


def test_bots_of_one_name_show_their_files_and_keep_their_own_neighbours(run, tmp_path):
    for folder, at in (("old", 0), ("new", -1)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "taste.py").write_text(f"AT = {at}")
        source = "import taste\ndef choose(view, moves, rng): return moves[taste.AT]"
        (tmp_path / folder / "bot.py").write_text(source)
    line = "simulate --games 3 --seed 1 --format csv --bot old/bot.py:choose new/bot.py:choose"
    seats = pd.read_csv(io.StringIO(run(line).out))
    assert list(seats["bot"][:2]) == ["old/bot.py:choose", "new/bot.py:choose"]
    bots = [lambda view, moves, rng: moves[0], lambda view, moves, rng: moves[-1]]
    assert list(seats["cards"]) == list(sp.simulate(3, bots=bots, seed=1).seats["cards"])


def test_replay_gives_the_same_game_from_a_seed_a_folder_and_a_record(run):
    played = "--seed 5 --bot greedy heuristic random"
    run(f"simulate --games 9 {played} --out run")
    text = run(f"replay {played} --game 7 --save game.json").out
    assert text == run("replay run --game 7").out == run("replay game.json --plot race.png").out
    game = sp.load("run").replay(7)
    assert text.endswith(f"{game}\n")
    turns = json.loads(run("replay game.json --format json").out)["table"]
    assert ", ".join(turn["moves"] for turn in turns) == ", ".join(map(str, game.history))


def test_playing_with_hints_undo_and_saving(run):
    typed = (
        "undo\nbuy 3\nnonsense\n99\nhint\nmoves\n1\nsave one.json\ntake red red\n1\nundo\nsave\n"
    )
    out = run("play --seed 1 --seat 2nd --bot greedy", typed=typed).out
    for words in (
        "no turn of yours",
        "cannot buy 3",
        "not a move",
        "from 1 to",
        "%  ",
        "  1  take",
    ):
        assert words in out
    saved = sp.Game.load("one.json")
    assert (saved.seat, saved.round) == (1, 2)
    out = run("play one.json --save one.json --bot greedy", typed="1\n" * 150).out
    assert "You are the 2nd player" in out
    assert sp.Game.load("one.json").outcome.winners == (0,)
    assert "play one.json" in run("play --save one.json", status=2).err


def test_an_unsaved_game_is_kept_and_no_other_file_is_replaced(run, tmp_path):
    sp.Game(2, seed=2).save("other.json")
    (tmp_path / "deck.csv").write_text("mine")
    out, err = run("play --seed 1 --bot greedy", typed="1\nsave other.json\nsave deck.csv\n")
    assert ("other.json holds a game" in out, "deck.csv holds something" in out) == (True, True)
    assert "holds something else" in run("replay --seed 1 --save deck.csv", status=2).err
    assert ((tmp_path / "deck.csv").read_text(), sp.Game.load("other.json").seed) == ("mine", 2)
    command = err.partition("kept: splendor ")[2]
    assert command.endswith("--seat 1st --bot greedy\n")
    assert "Round 2" in run(command).out


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("play --seed 1", "save long.json"),
        ("play --seed 1", "2\nsave long.json"),
        ("play long.json", "undo\nsave"),
        ("play long.json", "save\nundo\nsave"),
        ("play long.json --save long.json", "undo\n2"),
    ],
)
def test_play_takes_no_move_out_of_an_earlier_record(run, tmp_path, line, typed):
    run("play --seed 1 --bot greedy --save long.json", typed="1\n" * 3)
    before = (tmp_path / "long.json").read_text()
    assert "does not continue" in run(f"{line} --bot greedy", typed=typed).out
    assert (tmp_path / "long.json").read_text() == before


def test_saving_after_each_move_goes_on_in_the_file_that_is_named_next(run):
    run("play --seed 1 --bot greedy --save long.json", typed="1\n")
    run("play long.json --bot greedy --save long.json", typed="undo\nsave new.json\n2\n2\n")
    assert (sp.Game.load("long.json").round, sp.Game.load("new.json").round) == (2, 3)


@pytest.mark.parametrize(
    "line",
    [
        f"check {ENDLESS} --rules ours/rules.toml --mended ours/cards.csv",
        f"check {ENDLESS} --rules ours/rules.toml --mended ours/rules.toml",
        f"check {ENDLESS} --rules ours/rules.toml --mended link.csv",
        f"check {ENDLESS} --set cards.add=ours/cards.csv --mended ours/cards.csv",
        f"check {ENDLESS} --mended locked.csv",
        f"compare {ENDLESS} --add-cards mine.json --save mine.json",
        f"compare {ENDLESS} mine.json --save ./mine.json",
        f"compare {ENDLESS} --set gold=3 --base mine.json --save mine.json",
        f"advantage {ENDLESS} --save game.json",
        f"simulate {ENDLESS} --rules ours/rules.toml --plot link.png",
        "advantage --games 1e12 --bot strong:weights=weights.json --save weights.json",
        f"report {ENDLESS}",
        f"report {ENDLESS} --rules ours/rules.toml --out link.html",
        "replay --seed 2 --bot greedy --save game.json",
        "play --add-cards mine.json --bot greedy --save mine.json",
    ],
)
def test_a_command_that_would_cost_a_file_is_refused_before_it_plays(run, tmp_path, line):
    (tmp_path / "ours").mkdir()
    (tmp_path / "ours" / "rules.toml").write_text('cards.add = "cards.csv"')
    for name in ("ours/cards.csv", "locked.csv", "report.html"):
        (tmp_path / name).write_text(DECK)
    (tmp_path / "locked.csv").chmod(0o444)
    for suffix in ("csv", "png", "html"):
        (tmp_path / f"link.{suffix}").symlink_to("ours/cards.csv")
    sp.cards().head(1).drop(columns="id").to_json("mine.json", orient="records")
    (tmp_path / "weights.json").write_bytes((BASE_DATA / "expert.npz").read_bytes())
    sp.Game(2, seed=1).save("game.json")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = contents()
    assert re.search("choose another name|give --out", run(line, status=2).err)
    assert contents() == before


def test_a_command_may_be_run_twice(run):
    for line in (
        "advantage --players 2 --games 10 --seed 1 --bot greedy --save seats.json",
        "replay --seed 1 --bot greedy --save game.json",
        "replay game.json --save game.json",
    ):
        assert run(line) == run(line)


@pytest.mark.slow
def test_a_bare_report_replaces_its_own_page_until_that_is_edited(run, tmp_path):
    line, page = "report --players 2 --games 5 --bot greedy", tmp_path / "report.html"
    for title in ("First", "Second"):
        run(f"{line} --title {title}")
        assert f"<h1>{title}" in page.read_text()
    page.write_text(edited := page.read_text().replace("Second", "My notes"))
    assert "give --out" in run(line, status=2).err
    assert page.read_text() == edited


def test_an_encoding_is_named_for_any_kind_of_file(run, tmp_path):
    game = sp.Game(2, seed=1, rules=sp.Rules(gold_name="злато"))
    game.save("game.json")
    texts = {
        "game.json": json.dumps(
            json.loads((tmp_path / "game.json").read_text()), ensure_ascii=False
        ),
        "rules.toml": 'gold_name = "злато"',
        "table.toml": game.view(0).to_toml(),
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode("cp1251"))
    for source in ("game.json", "--rules rules.toml", "--from table.toml"):
        assert "злато" in run(f"play {source} --bot greedy --encoding cp1251").out


def test_two_metrics_of_one_name_are_refused(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.py").write_text("def size(run): return run.games['rounds']")
    line = f"compare {ENDLESS} --set gold=3 --measure a.py:size --measure b.py:size"
    assert "called size" in run(line, status=2).err


def test_play_keeps_a_rivals_blind_reserve_secret(run):
    game = sp.Game(2, seed=1)
    game.play("reserve deck 3")
    game.save("game.json")
    out = run("play game.json --bot greedy", typed="board\n").out
    assert "tier 3, hidden" in out
    assert f" {game.players[0].reserved[0].id} " not in out.partition("quit.")[2]


def test_a_warning_is_one_line(run):
    err = run("simulate --games 2 --bot expert:budget=1 --set target_points=2").err
    assert (err.startswith("splendor: warning:"), err.count("\n")) == (True, 1)


@pytest.mark.slow
def test_info_and_train(run):
    facts = json.loads(run("info --format json").out)
    assert (facts["version"], facts["kernel"]) == (sp.__version__, sp.kernel())
    bot = run("train --out t,1 --start expert --players 2 --generations 1 --positions 100").out
    assert sp.Game(2, seed=1).suggest(bot.strip()) in sp.Game(2, seed=1).legal_moves()


def test_a_missing_extra_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install "PATH[dask]"' in run("advantage --scheduler here", status=2).err


def test_a_scheduler_plays_the_same_games(run):
    from distributed import LocalCluster

    options = {"n_workers": 1, "processes": False, "dashboard_address": None}
    with LocalCluster(protocol="tcp", host="127.0.0.1", **options) as cluster:
        line = "advantage --players 2 --games 50 --seed 1 --bot greedy"
        assert run(f"{line} --scheduler {cluster.scheduler_address}").out == run(line).out
        assert cluster.scheduler.n_tasks > 0


COMMAND = [sys.executable, "-m", "splendor"]


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*COMMAND, "simulate", "--bot", "greedy", "--format", "json"], **pipes
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_colour_unless_told_not_to(no_colour):
    ours, theirs = pty.openpty()
    variables = os.environ | {"NO_COLOR": no_colour, "TERM": "xterm"}
    subprocess.run([*COMMAND, "play"], input=b"", stdout=theirs, env=variables, check=True)
    assert (b"\x1b[" in os.read(ours, 4000)) == (not no_colour)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("seat", [1, 3])
def test_a_command_that_we_suggest_gives_the_rules_at_any_table(run, seat):
    rules = sp.Rules(gems=(5, 6, 8), restrictions={seat: {"cards": (1, 20)}})
    rules.save(rule_files.RULE_FILE)
    line = rule_files.command(rules, "simulate")
    assert main([*shlex.split(line)[1:], "--games", "1", "--bot", "greedy", "--out", "run"]) == 0
    assert sp.load("run").rules == rules
