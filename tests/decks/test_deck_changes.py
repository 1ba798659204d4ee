"""The ids that cards get, changing a few cards of a deck, and the flags for both."""

import json
from pathlib import Path

import pandas as pd
import pytest

import splendor as sp
from splendor.cli import main
from splendor.reporting.reproduction import differences
from splendor.rules.deck_files import write_deck
from splendor.studies.items import changed_items, items_of, with_pieces

OFFICIAL = sp.Rules().cards
NEW = {"tier": 1, "bonus": "red", "points": 2, "white": 6}
NEW_CARD = sp.Card(90, 1, "red", 2, sp.Gems(white=6))


def shuffled(table):
    return table.drop(columns="id").sample(frac=1, random_state=1)


def changed_cards(rules):
    return [(new.piece, old and old.piece) for new, old in changed_items(rules)]


def test_the_official_deck_in_any_order_is_the_official_game():
    assert sp.Rules(cards=shuffled(sp.cards()), noble_tiles=shuffled(sp.nobles())) == sp.Rules()


@pytest.mark.parametrize(
    "edit", [{"black": 5}, {"points": 9}, {"bonus": "red"}, {"tier": 2}, {"white": 9, "red": 9}]
)
def test_one_edited_card_is_one_change(edit):
    deck = sp.cards()
    deck.loc[71, list(edit)] = list(edit.values())
    rules = sp.Rules(cards=shuffled(deck))
    assert rules == sp.Rules(cards=deck)
    assert len(differences(rules)) == 1


def test_several_edited_cards_each_keep_their_id():
    deck = sp.cards()
    deck.loc[[3, 20, 45, 46, 71], "points"] += 1
    assert sp.Rules(cards=shuffled(deck)) == sp.Rules(cards=deck)


def test_added_and_missing_cards_leave_the_others_their_ids():
    deck = pd.concat([sp.cards().drop(index=75), pd.DataFrame([NEW])])
    for table in (shuffled(deck), deck):
        assert sp.Rules(cards=table).cards == (*OFFICIAL[:75], *OFFICIAL[76:], NEW_CARD)


def test_ids_that_are_given_are_kept_and_are_no_changes():
    rules = sp.Rules(cards=sp.cards().assign(id=range(1, 91)))
    assert rules.cards == tuple(card._replace(id=card.id + 1) for card in OFFICIAL)
    assert differences(rules) == ["the cards have ids of their own"]


def test_cards_are_added_replaced_and_removed():
    cheaper = OFFICIAL[71]._replace(cost=sp.Gems(black=5))
    rules = sp.Rules(cards={"add": NEW, "replace": cheaper, "remove": [0, 1]})
    assert rules.cards == (*OFFICIAL[2:71], cheaper, *OFFICIAL[72:], NEW_CARD)
    assert rules.replace(cards={"add": NEW}).cards == (*rules.cards, NEW_CARD._replace(id=91))
    assert len(sp.Rules(noble_tiles={"add": {"red": 5}}).noble_tiles) == 11


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ({"add": NEW | {"id": 3}}, "id 3 is taken"),
        ({"replace": NEW}, "it has no id"),
        ({"replace": NEW_CARD}, "there is no id 90"),
        ({"remove": 90}, "no id 90 to remove"),
        ({"remove": range(90)}, "holds no cards"),
        ({"add": [NEW] * 200}, "the limit is 255"),
        ({"add": NEW, "replce": NEW}, "did you mean 'replace'"),
    ],
)
def test_a_change_that_does_not_fit_the_deck_is_refused(cards, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        sp.Rules(cards=cards)


@pytest.fixture
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for tier, table in shuffled(sp.cards()).groupby("tier"):
        text = table.to_csv(index=False).replace("red", "огонь").replace("tier", "Stufe")
        Path(f"{tier}.csv").write_bytes(text.encode("cp1251"))
    Path("new.csv").write_text("tier,bonus,points,cost\n1,red,2,6w")
    Path("fix.csv").write_text("id,tier,bonus,points,cost\n71,3,white,4,5k")
    Path("rules.toml").write_text('cards = ["1.csv", "2.csv"]')


READING = "--encoding cp1251 --names огонь=red,Stufe=tier"


@pytest.mark.usefixtures("_in_folder")
@pytest.mark.parametrize(
    ("flags", "count"),
    [
        (f"--cards 1.csv --cards 2.csv --cards 3.csv {READING}", 0),
        ("--cards 1.csv --encoding cp1251 --names огонь=red Stufe=tier", 40),
        (f"--rules rules.toml --add-cards new.csv {READING}", 71),
        ("--add-cards new.csv --replace-cards fix.csv --set cards.remove=1,2", 89),
    ],
)
def test_flags_put_a_deck_together(capsys, flags, count):
    assert main(f"simulate --bot heuristic --games 1 --format json {flags}".split()) == 0
    assert len(json.loads(capsys.readouterr().out)["rules"].get("cards", ())) == count


@pytest.mark.usefixtures("_in_folder")
def test_compare_reads_its_files_with_the_names(capsys):
    assert main(f"compare --bot heuristic --games 4 --format csv {READING} 1.csv".split()) == 0
    assert "1.csv" in capsys.readouterr().out


@pytest.mark.usefixtures("_in_folder")
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--cards 2.csv --encoding cp1251", "--names 'Stufe=?,огонь=?'"),
        ("--cards 2.csv --names Stufe", "YOURS=OURS"),
        ("--cards 2.csv --names a=red,a=blue", "the word a appears 2 times"),
        ("--cards new.csv --cards ./new.csv", "appears 2 times"),
        ("--add-cards fix.csv", "--replace-cards"),
    ],
)
def test_wrong_flags(capsys, flags, cause):
    assert main(f"simulate --games 1 {flags}".split()) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("shift", [0, 1, 100])
def test_an_edited_card_is_compared_with_the_card_that_it_was(shift):
    cards = [card._replace(id=card.id + shift) for card in OFFICIAL]
    cards[71] = cards[71]._replace(cost=sp.Gems(black=3))
    assert changed_cards(sp.Rules(cards=cards)) == [(cards[71], OFFICIAL[71])]


def test_a_new_card_is_compared_with_no_official_one():
    alone = sp.Rules(cards=[NEW])
    assert changed_cards(alone) == [(NEW_CARD._replace(id=0), None)]
    assert "(new)" in differences(alone)[0]
    renumbered = [card._replace(id=card.id + 1) for card in OFFICIAL]
    first = NEW_CARD._replace(id=0)
    assert changed_cards(sp.Rules(cards=[first, *renumbered])) == [(first, None)]


@pytest.mark.parametrize("preset", ["base", "marvel", "duel"])
def test_a_deck_of_the_users_own_is_numbered_by_row(preset):
    rows = [NEW | {"points": points} for points in (9, 8, 7)]
    cards = sp.preset(preset).replace(cards=rows).cards
    assert [(card.id, card.points) for card in cards] == [(0, 9), (1, 8), (2, 7)]


def test_a_noble_among_added_cards_is_added_once(tmp_path):
    path = tmp_path / "more.csv"
    path.write_text("tier,bonus,points,cost\n1,red,2,6 white\nNoble,,5,2 blue")
    wanted = sp.Rules(cards={"add": NEW}, noble_tiles={"add": {"points": 5, "blue": 2}})
    assert sp.Rules(cards={"add": path}) == sp.Rules(cards={"add": pd.read_csv(path)}) == wanted
    assert sp.Rules(cards={"add": path}, noble_tiles={"add": path}) == wanted


@pytest.mark.parametrize("name", ["mended.csv", "mended.xlsx"])
def test_a_mended_deck_keeps_the_users_columns_and_names(tmp_path, name):
    (tmp_path / "mine.csv").write_text(
        "id,name,tier,bonus,points,cost,total,=notes,page\n"
        "A1,+5 Sword,1,red,2,6 white,6,=1+1,7\n"
        "A2,''=x,1,red,2,7 blue,7,,\n"
    )
    rules = sp.Rules(cards={"add": tmp_path / "mine.csv"})
    item = next(item for item in items_of(rules) if item.piece.name == "+5 Sword")
    dearer = item._replace(piece=item.piece._replace(cost=sp.Gems(white=8)))
    mended, path = with_pieces(rules, [dearer]), tmp_path / name
    write_deck(mended, path)
    assert sp.Rules(cards=path) == mended
    assert [card.name for card in mended.cards[90:]] == ["+5 Sword", "'=x"]
    if name.endswith("csv"):
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        assert lines[0].endswith(",name,your id,total,'=notes,page")
        assert lines[91].endswith(",'+5 Sword,A1,8,'=1+1,7")
    else:  # where a formula would have no value
        row = pd.read_excel(path).iloc[90]
        assert list(row["name":]) == ["+5 Sword", "A1", 8, "=1+1", 7]


def test_no_file_beside_a_mended_deck_is_replaced(tmp_path):
    (tmp_path / "v2-nobles.csv").write_text("mine")
    with pytest.raises(sp.StorageError, match=r"would replace .*v2-nobles\.csv"):
        write_deck(sp.Rules(noble_tiles={"remove": 0}), tmp_path / "v2.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.usefixtures("_in_folder")
def test_check_refuses_to_replace_its_nobles_before_it_plays(capsys):
    Path("v2-nobles.csv").write_text("points,cost\n3,2 red")
    assert main(["check", "--nobles", "v2-nobles.csv", "--mended", "v2.csv"]) != 0
    out, err = capsys.readouterr()
    assert (out, "would replace v2-nobles.csv" in err) == ("", True)


@pytest.mark.usefixtures("_in_folder")
def test_check_keeps_the_columns_of_a_deck_that_a_rule_file_names():
    Path("new.csv").write_text("tier,bonus,points,cost,artist\n1,red,1,1 white,Ann")
    Path("rules.toml").write_text('cards.add = "new.csv"')
    line = "check --rules rules.toml --bot heuristic --games 1000 --seed 1 --workers 1"
    assert main([*line.split(), "--mended", "v2.csv"]) == 0
    card = pd.read_csv("v2.csv").iloc[-1]
    assert (card["artist"], card["white"] > 1) == ("Ann", True)
