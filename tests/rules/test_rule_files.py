"""Rules, and the files that designers keep them in."""

import dataclasses
import json
import os
import pickle
import shutil
import stat

import pandas as pd
import pytest
from helpers import SAMPLES, random_rules

import splendor as sp
from splendor.rules import files as rule_files


def test_labels_count_for_more_than_positions():
    assert sp.Handicap(tokens=pd.Series({"red": 1, "white": 0})).tokens == sp.Gems(red=1)
    assert sp.Rules(gems=pd.Series({4: 7, 3: 5, 2: 4})) == sp.Rules()
    assert sp.Rules(cards=sp.cards().iloc[::-1].set_index(["tier", "id"])) == sp.Rules()


def test_rules_are_frozen_and_keep_no_link_to_a_table():
    cards = sp.cards().set_index("id")
    rules = sp.Rules(cards=cards, gems={2: 4})
    cards["points"] = 9
    assert {rules, pickle.loads(pickle.dumps(rules))} == {sp.Rules()}
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.gold = 1
    assert (
        repr(dataclasses.replace(rules, gold=1)) == repr(rules.replace(gold=1)) == "Rules(gold=1)"
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"target": 21}, "unknown rule 'target' .did you mean 'target_points'"),
        ({"target_points": 0}, "target_points must be a whole number from 1 to 1,000, not 0"),
        ({"gems": 41}, "gems must be .* 0 to 40, not 41"),
        ({"gems": (4, 5)}, "three for 2, 3 and 4 players"),
        ({"gems": {4, 5, 8}}, "must be in order"),
        ({"noble_tiles": sp.cards()}, "holds no nobles"),
        ({"gold": 300}, "gold must be"),
        ({"reserve_limit": 7}, "0 to 6, not 7"),
        ({"market_width": 7}, "1 to 6, not 7"),
        ({"max_rounds": 70_000}, "max_rounds must be"),
        ({"noble_count": 11}, "only 10 noble tiles"),
        ({"short_takes": "no"}, "True or False"),
        ({"tie_break": "fewest"}, "fewest_cards"),
        ({"handicaps": sp.Handicap()}, "must map seats"),
        ({"handicaps": {6: sp.Handicap()}}, "a seat in handicaps"),
        ({"handicaps": {1: {"point": 1}}}, "did you mean 'points'"),
        ({"handicaps": {1: sp.Handicap(points=15)}}, "below target_points"),
        ({"handicaps": {1: sp.Handicap(tokens={"red": 11})}}, "within token_limit"),
        ({"handicaps": {1: sp.Handicap(tokens={"red": 5})}}, "5 red tokens, but with 2 players"),
        ({"restrictions": {0: sp.Restriction(cards=90)}}, "card 90 is not in the deck"),
        ({"cards": sp.cards().assign(red=300)}, "row 0, column 'red'"),
        ({"cards": [{"tier": 1, "bonus": "red", "points": 1, "blu": 1}]}, "did you mean 'blue'"),
        ({"cards": 5}, "must be a DataFrame"),
    ],
)
def test_bad_rules(fields, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.Game(2, rules=sp.Rules(**fields))


@pytest.mark.parametrize("seed", range(8))
def test_rules_survive_a_toml_file(tmp_path, seed):
    rules = random_rules(seed) if seed else sp.Rules()
    rules.save(tmp_path / "rules.toml")
    assert sp.Rules.load(tmp_path / "rules.toml") == rules


def test_a_rule_file_written_by_hand_finds_its_cards_beside_it(tmp_path):
    sp.cards().head(30).to_csv(tmp_path / "few.csv")
    text = 'Target_Points =\xa09\r\ncards = “few.csv”\r\n[handicaps.1]\r\ntokens = "ruby"\r\n'
    (tmp_path / "rules.toml").write_bytes(text.encode("utf-16"))
    expected = sp.Rules(
        target_points=9, cards=sp.cards().head(30), handicaps=[None, {"tokens": "red"}]
    )
    assert sp.Rules.load(tmp_path / "rules.toml") == expected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("opening", ["", "#" * 60, "#" * 61, "#" * 250_000], ids=len)
def test_a_rule_file_is_read_in_any_common_encoding(tmp_path, encoding, opening):
    text = f'{opening}\r\n# Größe \u2013 5 €\r\ngold_name = "écu"\r\n'
    (tmp_path / "rules.toml").write_bytes(text.encode(encoding))
    assert sp.Rules.load(tmp_path / "rules.toml").gold_name == "écu"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("opening", ["#" * 80, "\ufeff" + "#" * 250_000], ids=["bare", "marked"])
def test_utf16_is_read_in_either_byte_order(tmp_path, encoding, opening):
    (tmp_path / "rules.toml").write_bytes(f'{opening}\ngold_name = "écu"'.encode(encoding))
    assert sp.Rules.load(tmp_path / "rules.toml").gold_name == "écu"


def test_a_named_encoding_overrules_the_guess_in_every_kind_of_file(tmp_path):
    def written(name, text):
        (tmp_path / name).write_bytes(text.encode("cp1251"))
        return tmp_path / name

    written("new.csv", "tier,bonus,points,cost,name\n1,red,1,2 red,Шахта")
    path = written("rules.toml", 'gold_name = "злато"\ncards.add = "new.csv"')
    rules = sp.Rules.load(path, encoding="cp1251")
    assert (rules.gold_name, rules.cards[-1].name) == ("злато", "Шахта")
    game = sp.Game(2, seed=1, rules=rules)
    game.save(tmp_path / "game.json")
    text = json.dumps(json.loads((tmp_path / "game.json").read_text()), ensure_ascii=False)
    assert sp.Game.load(written("game.json", text), encoding="cp1251").rules == rules
    assert sp.position(written("at.toml", game.view(0).to_toml()), encoding="cp1251").rules == rules
    with pytest.raises(sp.FileFormatError, match="not in the encoding utf-8"):
        sp.Rules.load(path, encoding="utf-8")
    for unknown in ("russian", "hex", 1251):
        with pytest.raises(sp.InvalidValueError, match="unknown encoding"):
            sp.Rules.load(path, encoding=unknown)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tokenlimit = 9", "did you mean 'token_limit'"),
        ("gold = ", "Invalid value"),
        ("```toml\ngold = 1\n```", "not valid TOML.*line 1"),
        ("\n", "it is empty"),
        ("format_version = 3", "format version 3.*upgrade"),
    ],
)
def test_bad_rule_files(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(sp.FileFormatError, match=f"mine.toml: .*{cause}"):
        sp.Rules.load(tmp_path / "mine.toml")


def test_version_1_rule_files_open():
    rules = sp.Rules.load(SAMPLES / "rules-v1.toml")
    assert (rules.target_points, rules.gems, rules.tie_break) == (12, (4, 5, 6), "later_seat")
    assert rules.handicaps[1] == sp.Handicap(tokens="gold", wins_ties=True)
    assert rules.restrictions[0] == sp.Restriction(no_take_two=True, cards=[3])
    assert rules.noble_tiles[1] == sp.Noble(1, 3, sp.Gems(green=3, red=3, black=3), "Duchess")


TWO_NOBLES = sp.nobles().head(2)


@pytest.mark.parametrize(
    ("spelt_out", "others"),
    [
        ({"noble_count": (3, 4, 5)}, {}),
        ({"noble_count": {3: 4}}, {}),
        ({"noble_count": 2}, {"noble_tiles": TWO_NOBLES}),
        ({"noble_count": (3, 4, 4)}, {"noble_tiles": sp.nobles().head(4)}),
        ({"noble_count": 0, "noble_points": 7}, {"noble_tiles": []}),
        ({"noble_points": 3}, {}),
        ({"noble_points": 5}, {"noble_tiles": TWO_NOBLES.assign(points=5)}),
        ({"gems": [4, 5, 7], "handicaps": {1: {}}, "cards": sp.cards()}, {}),
    ],
)
def test_a_rule_spelt_out_at_its_default_value_changes_nothing(spelt_out, others):
    rules, plain = sp.Rules(**spelt_out, **others), sp.Rules(**others)
    assert (rules, hash(rules), repr(rules)) == (plain, hash(plain), repr(plain))


def test_other_values_of_those_rules_do_count():
    mixed = sp.Rules(noble_tiles=TWO_NOBLES.assign(points=[3, 4]))
    assert mixed != mixed.replace(noble_points=3)
    assert sp.Rules() not in (sp.Rules(noble_count=3), sp.Rules(noble_count=(3, 4, 6)), None)


def test_equal_rules_each_keep_what_they_were_given(tmp_path):
    rules = sp.Rules(noble_count=(3, 4, 5), noble_points=3)
    rules.save(tmp_path / "rules.toml")
    assert sp.Game(2).rules.noble_points is None
    for same in (rules, sp.Game(2, rules=rules).rules, sp.Rules.load(tmp_path / "rules.toml")):
        assert (same.noble_count, same.noble_points) == ((3, 4, 5), 3)
    # Stored studies are keyed by this.
    assert rule_files.changes(rules) == {"noble_count": [3, 4, 5], "noble_points": 3}


@pytest.mark.parametrize("play", [sp.simulate, sp.first_player_advantage])
def test_a_folder_resumes_under_equal_rules(tmp_path, play):
    options = {"games": 20, "players": 2, "seed": 1, "out": tmp_path / "kept"}
    options["bots" if play is sp.simulate else "bot"] = "heuristic"
    play(**options)
    play(rules=sp.Rules(noble_count=(3, 4, 5)), **options)
    with pytest.raises(sp.StorageError, match="noble_count"):
        play(rules=sp.Rules(noble_count=3), **options)


@pytest.mark.parametrize("name", ["筹讳宦嚼", "€5 ½", "aБcΔe漢", "\x1b[31mé", "👩\u200d💻"])
def test_any_name_survives_a_toml_file(tmp_path, name):
    rules = sp.Rules(cards=sp.cards().head(1).assign(name=name))
    rules.save(tmp_path / "rules.toml")
    assert sp.Rules.load(tmp_path / "rules.toml") == rules


def test_a_rule_file_says_how_to_read_and_change_its_cards(tmp_path):
    (tmp_path / "new.csv").write_bytes("tier,bonus,points,цена\n1,red,1,2 огонь".encode("cp1251"))
    (tmp_path / "rules.toml").write_text(
        '[cards]\nadd = ["new.csv"]\nremove = [0]\nencoding = "cp1251"\n'
        'names = {"цена" = "cost", "огонь" = "red"}',
        encoding="utf-8",
    )
    cards = sp.Rules.load(tmp_path / "rules.toml").cards
    assert cards == (*sp.Rules().cards[1:], sp.Card(90, 1, "red", 1, sp.Gems(red=2)))


@pytest.mark.parametrize(
    "cards", ["a.csv", ["a.csv"], {"add": "a.csv"}, {"From": ["a.csv"], "remove": 1}]
)
def test_a_record_cannot_name_a_file(tmp_path, cards):
    record = json.loads((SAMPLES / "game-v1.json").read_text()) | {"rules": {"cards": cards}}
    (tmp_path / "game.json").write_text(json.dumps(record))
    with pytest.raises(sp.FileFormatError, match="must be listed here"):
        sp.Game.load(tmp_path / "game.json")


posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664, None])
def test_saving_keeps_a_link_and_the_permissions(tmp_path, mode):
    (tmp_path / "shared").mkdir()
    real, link = tmp_path / "shared" / "rules.toml", tmp_path / "link.toml"
    link.symlink_to("shared/rules.toml")
    if mode:
        real.write_text("gold = 1")
        real.chmod(mode)
    sp.Rules(gold=2).save(link)
    assert link.is_symlink()
    assert sp.Rules.load(real).gold == 2
    assert mode in (None, stat.S_IMODE(real.stat().st_mode))
    assert list(real.parent.iterdir()) == [real]


@posix
def test_saving_writes_into_a_pipe_and_refuses_a_loop(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        sp.Rules(gold=2).save(tmp_path / "pipe")
        assert b"gold = 2" in reader.read()
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(sp.StorageError, match=r"cannot write .*loop"):
        sp.Rules().save(tmp_path / "loop")


def test_marvel_opens_as_the_game_that_was_stored(tmp_path):
    """Version 1 had no take of one token from two colours, and left that rule out."""
    stored, official = SAMPLES / "release-0.2.0" / "marvel", sp.preset("marvel")
    former, study = official.replace(short_takes=False), sp.Study.load(stored / "study.json")
    (tmp_path / "old.toml").write_text('format_version = 1\npreset = "marvel"')
    (tmp_path / "typed.toml").write_text('preset = "marvel"')
    assert study.rules == sp.Rules.load(tmp_path / "old.toml") == former != official
    assert sp.position(stored / "position.toml").rules == former
    assert sp.position(SAMPLES / "position-v2.toml").rules == official
    assert sp.Rules.load(tmp_path / "typed.toml") == sp.Rules.load(SAMPLES / "rules-v2.toml")
    folder = shutil.copytree(stored / "study", tmp_path / "study")
    again = {"players": 2, "games": 200, "bot": "random", "seed": 1}
    with pytest.raises(sp.SplendorError, match="short_takes"):
        sp.first_player_advantage(rules=official, out=folder, **again)
    resumed = sp.first_player_advantage(rules=former, out=folder, **again)
    assert resumed.table.win_rate.tolist() == study.table.win_rate.tolist()
    manifests = [
        json.loads((one / "manifest.json").read_text()) for one in (folder, stored / "study")
    ]
    assert manifests[0]["tallies"].keys() == manifests[1]["tallies"].keys()
    for rules in (former, official):
        sp.first_player_advantage(rules=rules, **again).save(tmp_path / "new.json")
        assert sp.Study.load(tmp_path / "new.json").rules == rules
        assert sp.position(sp.Game(2, seed=1, rules=rules).view(0).to_toml()).rules == rules
