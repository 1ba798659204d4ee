"""Card files as programs save them: their encodings, separators and sheets."""

import ast
import json
import re
import struct
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

import splendor as sp

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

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
    with pytest.raises(sp.FileFormatError, match=r"'deck': it holds cards, and so .*'deck Copy'"):
        sp.read_cards(path)
    with pytest.raises(sp.FileFormatError, match=r"row 4, column 'white'.*formula with no saved"):
        sp.read_cards(path, sheet="deck Copy")
    assert sp.read_cards(path, sheet="deck").equals(sp.cards())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "0,4,red,0,1,0,0,0,0", r"row 2, column 'tier': .* from 1 to 3, not 4"),
        (HEADER + "\n0,1,reed,0,1,0,0,0,0", r"row 3, column 'bonus': unknown colour 'reed'"),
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
        (CLEAN.replace("id", "ruby"), "'ruby' and 'red' both stand for 'red'"),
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


def test_nobles_are_read_likewise_and_cards_are_not_taken_for_them(tmp_path):
    text = sp.nobles().drop(columns="id").to_csv(sep=";", index=False).upper()
    assert read(tmp_path, text, sp.read_nobles).equals(sp.nobles())
    with pytest.raises(sp.FileFormatError, match="holds no nobles"):
        read(tmp_path, CLEAN, sp.read_nobles)
    with pytest.raises(sp.FileFormatError, match=r"cannot read .*absent\.csv"):
        sp.read_nobles(tmp_path / "absent.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", ["Шахта", "筹讳宦嚼", "€5 ½", "aБcΔe漢", "⚪🔵"])
def test_unicode_is_recognised(tmp_path, name, encoding):
    text = f"name,{HEADER}{name},0,1,red,0,1,0,0,0,0\n"
    assert read(tmp_path, text.encode(encoding)).name[0] == name
    assert sp.read_cards(tmp_path / "mine.csv", encoding=encoding).name[0] == name


@pytest.mark.parametrize(
    "header",
    [
        "编号,等级,颜色,分数,白,蓝,绿,红,黑",
        "番号,レベル,ボーナス,点,白,青,緑,赤,黒",
        "번호,레벨,보석,점수,흰색,파랑,초록,빨강,검정",
        "Номер,Уровень,Цвет,Очки,Белый,Синий,Зелёный,Красный,Чёрный",
    ],
)
def test_a_header_may_be_in_any_script(tmp_path, header):
    names = dict(zip(header.split(","), HEADER.strip().split(","), strict=True))
    (tmp_path / "mine.csv").write_bytes(CLEAN.replace(HEADER.strip(), header).encode())
    assert sp.read_cards(tmp_path / "mine.csv", names=names).equals(sp.cards())


def test_names_that_look_the_same_are_the_same(tmp_path):
    assert read(tmp_path, f"name,{HEADER}ne\u0301\u00a02,0,1,red,0,1,0,0,0,0").name[0] == "né 2"


def test_a_wrong_encoding_is_named(tmp_path):
    (tmp_path / "mine.csv").write_bytes(f"Шахта\n{CLEAN}".encode("cp1251"))
    with pytest.raises(sp.FileFormatError, match=r"mine\.csv is not in the encoding utf-8"):
        sp.read_cards(tmp_path / "mine.csv", encoding="utf-8")
    for encoding in ("russian", "hex", 1251):
        with pytest.raises(sp.InvalidValueError, match="unknown encoding"):
            sp.read_cards(tmp_path / "mine.csv", encoding=encoding)


def workbook(tmp_path, sheets, hidden=()):
    with pd.ExcelWriter(tmp_path / "deck.xlsx", engine="openpyxl") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
        for name in hidden:
            book.sheets[name].sheet_state = "hidden"
    return tmp_path / "deck.xlsx"


def by_tier(title):
    tiers = sp.cards().drop(columns="id").groupby("tier")
    return {title.format(tier): table.drop(columns="tier") for tier, table in tiers}


@pytest.mark.parametrize("title", ["Level {}", "T{}", "tier{}_cards"])
def test_sheets_and_files_named_for_their_tiers_make_one_deck(tmp_path, title):
    path = workbook(tmp_path, by_tier(title) | {"Nobles": sp.nobles()})
    assert sp.Rules(cards=path, noble_tiles=path) == sp.Rules()
    for name, table in by_tier(title).items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    assert sp.read_cards(sorted(tmp_path.glob("*.csv"), reverse=True)).equals(sp.cards())


@pytest.mark.slow
def test_no_sheet_of_a_deck_is_left_out_in_silence(tmp_path):
    sheets = by_tier("Tier {}")
    path = workbook(tmp_path, sheets, hidden=["Tier 3"])
    with pytest.raises(sp.FileFormatError, match="'Tier 3' holds cards but is hidden") as refusal:
        sp.read_cards(path)
    names = ast.literal_eval(re.search(r"sheet=(\[.*?\])", str(refusal.value))[1])
    assert sp.read_cards(path, sheet=names).equals(sp.cards())
    with pytest.raises(sp.FileFormatError, match="'More': no column 'tier'"):
        sp.read_cards(workbook(tmp_path, sheets | {"More": sheets["Tier 1"]}))
    whole = dict(zip("ABC", (table for _, table in sp.cards().groupby("tier")), strict=True))
    slips = [{"tier": "teir"}, {"points": "pionts"}, {"red": "read"}]
    for slip in [*slips, dict(zip(sp.cards(), "acdefhijl", strict=True))]:
        with pytest.raises(sp.FileFormatError, match="sheet 'B'"):
            sp.read_cards(workbook(tmp_path, whole | {"B": whole["B"].rename(columns=slip)}))
    with pytest.raises(sp.FileFormatError, match="'Tier 1', row 2, column 'bonus': it is empty"):
        sp.read_cards(workbook(tmp_path, sheets | {"Tier 1": sheets["Tier 1"].assign(bonus=None)}))
    sheets["Tier 2"] = sheets["Tier 2"].drop(columns="red")
    with pytest.raises(sp.FileFormatError, match="'Tier 2': no column 'red'"):
        sp.read_cards(workbook(tmp_path, sheets))
    with pytest.raises(sp.FileFormatError, match="'Sheet1': no column 'tier'"):
        sp.read_cards(workbook(tmp_path, by_tier("Sheet{}")))


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    path = workbook(tmp_path, {"notes": pd.DataFrame(), "old": sp.cards()}, hidden=["old"])
    with pytest.raises(sp.FileFormatError, match=r"is hidden.*sheet='old'"):
        sp.read_cards(path)
    assert sp.read_cards(path, sheet="old").equals(sp.cards())


def test_a_formula_that_a_spreadsheet_worked_out_may_be_zero(tmp_path):
    path = workbook(tmp_path, {"deck": sp.cards().head(1).assign(white="=1-1")})
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            part = re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>0</v>", old.read(name))
            new.writestr(name, part.replace(b'fullCalcOnLoad="1"', b""))
    assert sp.read_cards(tmp_path / "saved.xlsx").equals(sp.cards().head(1))


def test_json_may_nest_its_costs_and_group_its_cards(tmp_path):
    def gems(counts):
        return {colour: count for colour, count in counts._asdict().items() if count}

    rules, path = sp.Rules(), tmp_path / "deck.json"
    data = {"nobles": [{"requires": gems(tile.needs)} for tile in rules.noble_tiles]}
    for card in rules.cards:
        entry = {"gem": card.bonus, "points": card.points, "cost": gems(card.cost)}
        data.setdefault(f"level{card.tier}", []).append(entry)
    path.write_text(json.dumps(data))
    assert sp.Rules(cards=path, noble_tiles=path) == rules
    path.write_text('[{"tier": 1,]')
    with pytest.raises(sp.FileFormatError, match="not valid JSON"):
        sp.read_cards(path)


def test_json_may_key_its_cards_by_name_and_count_their_bonuses(tmp_path):
    card = {"tier": 1, "points": 0, "bonus": {"red": 1}, "cost": {"blue": 3}}
    path = tmp_path / "deck.json"
    path.write_text(json.dumps({"pit": card, "quay": card | {"tier": 2}}))
    assert sp.Rules(cards=path).cards == (
        sp.Card(0, 1, "red", 0, sp.Gems(blue=3), "pit"),
        sp.Card(1, 2, "red", 0, sp.Gems(blue=3), "quay"),
    )
    path.write_text(path.read_text().replace("quay", "pit"))
    with pytest.raises(sp.FileFormatError, match="'pit' appears twice"):
        sp.read_cards(path)


def test_a_workbook_is_measured_by_what_it_unpacks_to(tmp_path):
    path = workbook(tmp_path, {"deck": sp.cards()})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/theme/more.xml", bytes(80_000_000))
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 80_000_000), b"\x09\0\0\0"))
    tracemalloc.start()
    try:
        with pytest.raises(sp.FileFormatError, match="limit of 20 MB"):
            sp.read_cards(path)
        assert tracemalloc.get_traced_memory()[1] < 70_000_000
    finally:
        tracemalloc.stop()


def test_the_tiles_in_a_workbook_of_cards_are_played(tmp_path):
    nobles = sp.nobles().head(4).assign(points=5)
    wanted = sp.Rules(noble_tiles=nobles)
    path = workbook(tmp_path, {"Cards": sp.cards(), "Old": sp.cards().head(9), "Nobles": nobles})
    cards = {"from": path, "sheet": "Cards"}
    assert sp.Rules(cards=cards) == sp.Rules().replace(cards=cards) == wanted
    assert sp.Rules(cards=cards, noble_tiles=sp.nobles()) == sp.Rules()
    assert sp.Rules().replace(cards=cards, noble_tiles=sp.Rules().noble_tiles) == sp.Rules()
    path = workbook(tmp_path, {"Cards": sp.cards(), "Adel": nobles})
    with pytest.raises(sp.FileFormatError, match=r"'Adel'.*noble_tiles=.*--nobles"):
        sp.Rules(cards=path)
    assert sp.Rules(cards=path, noble_tiles=path) == wanted
    game = sp.preset("cities+orient")
    wanted = game.replace(city_tiles=game.table("city_tiles").assign(points=9))
    sheets = {"Cities": wanted.table("city_tiles"), "Orient": game.table("orient_cards")}
    path = workbook(tmp_path, {"Cards": sp.cards(), **sheets})
    assert game.replace(cards=path) == wanted
    assert sp.Rules(cards=path) == sp.Rules()


def test_the_hint_for_a_sheet_names_its_own_field(tmp_path):
    cities = sp.preset("cities").table("city_tiles")
    path = workbook(tmp_path, {"new": cities, "old": cities})
    with pytest.raises(sp.FileFormatError, match=r"--set city_tiles\.sheet=new"):
        sp.Rules(preset="cities", city_tiles=path)
