"""Rules, and the files that designers keep them in."""

import dataclasses
import pickle
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from helpers import random_rules

import splendor as sp

SAMPLES = Path(__file__).parents[1] / "samples"
CLEAN = sp.cards().to_csv(index=False, lineterminator="\n")
HEADER = "id,tier,bonus,points,white,blue,green,red,black\n"


def read(tmp_path, content, reader=sp.read_cards):
    path = tmp_path / "mine.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return reader(path)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(content, id=name)
        for name, content in {
            "semicolons": CLEAN.replace(",", ";"),
            "tabs": CLEAN.replace(",", "\t"),
            "spaces": CLEAN.replace(",", " ,\u00a0"),
            "excel hint": "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
            "old mac": CLEAN.replace("\n", "\r"),
            "bom": CLEAN.encode("utf-8-sig"),
            "utf-16": CLEAN.encode("utf-16"),
            "utf-16 without a bom": CLEAN.encode("utf-16-be"),
            "windows-1252": ("Édition spéciale\n" + CLEAN).encode("cp1252"),
            "capitals": CLEAN.upper(),
            "gem names": CLEAN.replace("white", "Diamond").replace("red", "ruby"),
            "columns reversed": sp.cards().iloc[:, ::-1].to_csv(index=False),
            "rows reversed": sp.cards().iloc[::-1].to_csv(index=False),
            "blank for zero": sp.cards()
            .astype(str)
            .replace({"points": "0", "red": "0"}, "")
            .to_csv(),
            "3.0": CLEAN.replace(",3", ",3.0"),
            "3E+00": CLEAN.replace(",3,", ",3.00E+00,"),
            "3,00": CLEAN.replace(",", ";").replace(";3", ";3,00"),
            "empty rows": CLEAN.replace("\n", "\n,,,,,,,,\n\n"),
            "title": "My deck, version 2; red is cheap\n\n" + CLEAN,
            "extra columns": sp.cards().assign(notes='a, "b", c, d,\ne, f, g').to_csv(),
            "no id": sp.cards().drop(columns="id").to_csv(index=False),
        }.items()
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, content):
    pd.testing.assert_frame_equal(read(tmp_path, content), sp.cards())


def test_names_are_kept_and_shown(tmp_path):
    named = sp.cards().assign(Name=[f"Mine né {n}" for n in range(90)])
    table = read(tmp_path, named.to_csv(index=False).encode("cp1252"))
    assert list(table.name) == list(named.Name)
    assert "Mine né" in str(sp.Game(2, rules=sp.Rules(cards=table)))


def test_a_workbook_gives_its_cards_and_its_nobles(tmp_path):
    path = tmp_path / "deck.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"about": ["a deck"]}).to_excel(book, sheet_name="notes")
        sp.cards().astype({"red": float}).to_excel(book, sheet_name="deck", startrow=2, startcol=1)
        sp.nobles().to_excel(book, sheet_name="tiles", index=False)
    assert sp.Rules(cards=path, noble_tiles=str(path)) == sp.Rules()
    book = openpyxl.load_workbook(path)
    book.copy_worksheet(book["deck"])["G4"] = "=1+1"
    book.save(path)
    with pytest.raises(sp.FileFormatError, match=r"'deck' and 'deck Copy' each hold cards"):
        sp.read_cards(path)
    with pytest.raises(sp.FileFormatError, match=r"row 4, column 'white'.*formula with no saved"):
        sp.read_cards(path, sheet="deck Copy")
    assert sp.read_cards(path, sheet="deck").equals(sp.cards())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "0,4,red,0,1,0,0,0,0", r"row 2, column 'tier': .* from 1 to 3, not 4"),
        (HEADER + "\n0,1,reed,0,1,0,0,0,0", r"row 3, column 'bonus': .*did you mean 'red'"),
        (HEADER + "0,1,gold,0,1,0,0,0,0", "column 'bonus'"),
        (HEADER + "0,1,,0,1,0,0,0,0", "column 'bonus': it is empty"),
        (HEADER + "0,1,red,0,1.5,0,0,0,0", "column 'white'.*not '1.5'"),
        (HEADER + "0,1,red,0,-1,0,0,0,0", "column 'white'.*not '-1'"),
        (HEADER + "0,1,red,0,51,0,0,0,0", "from 0 to 50, not 51"),
        (HEADER + "1.000,1,red,0,1,0,0,0,0", "could mean 1 or 1000"),
        (HEADER + "0,1,red,0,1,0,0,0,0\n" * 2, "row 3, column 'id': 0 is also the id in row 2"),
        (HEADER + "0,1,red,0,1,0", "column 'green': the row stops before it"),
        (HEADER + "0,1,red,0,1,0,0,0,0,7", "more cells than the header"),
        (HEADER + "".join(f"{n},1,red,,,,,,\n" for n in range(256)), "the limit is 255 cards"),
        (HEADER.replace("green", "gren"), "no column 'green'.*'gren'"),
        (HEADER.replace("id", "ruby"), "'ruby' and 'red' both stand for 'red'"),
        (CLEAN.replace("\n5,", '\n"5,'), "row 7: a quotation mark is never closed"),
        (HEADER + '0,1,red,0,1,0,0,0,"0\n', "row 2: a quotation mark is never closed"),
        ("9,1,red,0,1,0,0,0,0\n" + CLEAN, "row 1: it is above the header"),
        (HEADER, "holds no cards"),
        ("", "holds no table"),
        (b"PK\x03\x04 broken", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        (b"," * 5_000_001, "limit of 5 MB"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_wrong_file_is_named_with_its_row_column_and_cause(tmp_path, content, cause):
    with pytest.raises(sp.FileFormatError, match=f"mine.csv.*{cause}"):
        read(tmp_path, content)


def test_merged_cells_read_as_they_look(tmp_path):
    sp.cards().to_excel(tmp_path / "deck.xlsx", index=False, startrow=1)
    book = openpyxl.load_workbook(tmp_path / "deck.xlsx")
    book.active["A1"] = "A title"
    for cells in ("A1:I1", "B3:B42", "C3:C10", "D45:D47"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "deck.xlsx")
    assert sp.read_cards(tmp_path / "deck.xlsx").equals(sp.cards())


def test_labels_count_for_more_than_positions():
    assert sp.Handicap(tokens=pd.Series({"red": 1, "white": 0})).tokens == sp.Gems(red=1)
    assert sp.Rules(gems=pd.Series({4: 7, 3: 5, 2: 4})) == sp.Rules()
    assert sp.Rules(cards=sp.cards().iloc[::-1].set_index(["tier", "id"])) == sp.Rules()


def test_nobles_are_read_likewise_and_cards_are_not_taken_for_them(tmp_path):
    text = sp.nobles().drop(columns="id").to_csv(sep=";", index=False).upper()
    assert read(tmp_path, text, sp.read_nobles).equals(sp.nobles())
    with pytest.raises(sp.FileFormatError, match="holds no nobles"):
        read(tmp_path, CLEAN, sp.read_nobles)
    with pytest.raises(sp.FileFormatError, match=r"cannot read .*absent\.csv"):
        sp.read_nobles(tmp_path / "absent.csv")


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
        ({"handicaps": {4: sp.Handicap()}}, "a seat in handicaps"),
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


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tokenlimit = 9", "did you mean 'token_limit'"),
        ("gold = ", "Invalid value"),
        ("\n", "it is empty"),
        ("format_version = 2", "format version 2.*upgrade"),
    ],
)
def test_bad_rule_files(tmp_path, text, cause):
    with pytest.raises(sp.FileFormatError, match=f"mine.csv: .*{cause}"):
        read(tmp_path, text, sp.Rules.load)


def test_version_1_rule_files_open():
    rules = sp.Rules.load(SAMPLES / "rules-v1.toml")
    assert (rules.target_points, rules.gems, rules.tie_break) == (12, (4, 5, 6), "later_seat")
    assert rules.handicaps[1] == sp.Handicap(tokens="gold", wins_ties=True)
    assert rules.restrictions[0] == sp.Restriction(no_take_two=True, cards=[3])
    assert rules.noble_tiles[1] == sp.Noble(1, 3, sp.Gems(green=3, red=3, black=3), "Duchess")
