"""Tables of cards as people lay them out, in their own words."""

import ast
import re
from pathlib import Path

import pandas as pd
import pytest

import splendor as sp

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SAMPLES = Path(__file__).parents[1] / "samples" / "card-files"
CARDS = pd.read_csv(SAMPLES / "expected-cards.csv")
NOBLES = pd.read_csv(SAMPLES / "expected-nobles.csv")
COLOURS = "white,blue,green,red,black"
HEADER = f"tier,bonus,points,{COLOURS}"


def sample(name):
    return (SAMPLES / f"{name}.csv").read_text()


def respelt(text, old, new):
    words = dict(zip(old.split(","), new.split(","), strict=True))
    return re.sub(r"\w+", lambda match: words.get(match[0], match[0]), text)


def with_header(header):
    return header + CLEAN.removeprefix(HEADER)


def with_cells(column, cells, **options):
    return CARDS.assign(**{column: cells}).to_csv(index=False, **options)


def with_costs(header, spell):
    costs = [spell(row) for row in CARDS[COLOURS.split(",")].to_dict("records")]
    return CARDS.iloc[:, :3].assign(**{header: costs}).to_csv(index=False)


CLEAN = sample("expected-cards")
NOBLE_ROWS = "{0},3,5,0,2,0,0\n{0},3,0,2,0,2,4\n"


@pytest.fixture
def read(tmp_path):
    def read(text, reader=sp.read_cards, **options):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return reader(tmp_path / "mine.csv", **options).drop(columns="id")

    return read


@pytest.mark.parametrize(
    "pattern",
    [
        *("header-synonyms.csv", "header-synonyms-2.csv", "affixed*", "bracketed*", "tier-words*"),
        *("letter-colours.csv", "letter-colours-b*", "text-ids*", "fill-down*", "cost-text*"),
        *("sheet-per-tier*", "file-per-tier-*", "cards-and-nobles.csv", "cards-and-nobles-t*"),
        *("hidden-old*", "one-hot*", "two-header*", "cost-list*", "cards.json"),
    ],
)
def test_samples_read_unaided(pattern):
    table = sp.read_cards(sorted(SAMPLES.glob(pattern)))
    pd.testing.assert_frame_equal(table, CARDS.reset_index(names="id"))


SPELLINGS = {
    **{
        header: with_header(header)
        for header in (
            f"Lvl,Bonus colour,Prestige (VP),{COLOURS}",
            f"Deck,Produces,pts,{COLOURS}",
            f"cardLevel,gemType,victoryPoints,{COLOURS}",
            f"Tier (1-3),Type,Value,{COLOURS}",
            "tier,bonus,points,REQWHITE,REQBLUE,REQGREEN,REQRED,REQBLACK",
            "tier,bonus,points,c-white,c-blue,c-green,c-red,c-black",
            "tier,bonus,points,Price (W),Price (U),Price (G),Price (R),Price (B)",
            "tier,bonus,points,mana_white,mana_blue,mana_green,mana_red,mana_black",
            "tier,bonus,points,Diamond (white),Blue [U],Green gems,# red,Blac[k]",
            f"tier,bonus,points,cost,,,,\n,,,{COLOURS}",
        )
    },
    "groups named at their ends": "\n".join(
        ",".join(line.split(",")[::-1]) for line in sample("two-header-rows").splitlines()
    ),
    "a word for total elsewhere": sample("fill-down").replace("\n", ",average\n"),
    "abbreviations": respelt(CLEAN, COLOURS, "Wht,Blu,Grn,Rd,Blk"),
    "b beside u": respelt(CLEAN, COLOURS, "W,U,G,R,B"),
    "Level 1": with_cells("tier", [f"Level {tier}" for tier in CARDS.tier]),
    "L1": with_cells("tier", [f"L{tier}" for tier in CARDS.tier]),
    "ONE": with_cells("tier", [("ONE", "TWO", "THREE")[tier - 1] for tier in CARDS.tier]),
    "dots": with_cells("tier", ["•" * tier for tier in CARDS.tier]),
    "ids with dashes": with_cells("id", [f"1-0{at}" for at in range(6)]),
    "a total cost": with_cells("cost", CARDS.iloc[:, 3:].sum(axis=1)),
    "pictures": with_cells("image", [1, 2, 2, 1, 3, 3]),
    "2 white, 1 red": with_costs("cost", lambda c: ", ".join(f"{n} {k}" for k, n in c.items())),
    "white:2 red:1": with_costs("Price", lambda c: " ".join(f"{k}:{n}" for k, n in c.items())),
    "2x white": with_costs("cost", lambda c: " + ".join(f"{n}x {k}" for k, n in c.items())),
    "WWR": with_costs("cost", lambda c: "".join(map(str.__mul__, "WUGRB", c.values()))),
    "[1, 0]": with_costs("cost (k/r/g/b/w)", lambda c: str(list(c.values())[::-1])),
    "10201": with_costs("cost WUGRK", lambda c: "".join(map(str, c.values()))),
    "sections": "".join(
        f"Tier {tier}\n{rows.drop(columns='tier').to_csv(index=False)}\n"
        for tier, rows in CARDS.groupby("tier")
    ),
    "markdown": "```\n" + CLEAN.replace("\n", "\n---|---\n", 1).replace(",", " | ") + "```",
    "spaces": CLEAN.replace(",", " "),
    "a total": CLEAN + "Total,,13,5,9,7,12,9",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_other_spellings_read_unaided(read, name):
    pd.testing.assert_frame_equal(read(SPELLINGS[name]), CARDS)


@pytest.mark.parametrize(
    "text",
    [
        sample("cards-and-nobles"),
        sample("cards-and-nobles-tier-4"),
        *(CLEAN + NOBLE_ROWS.format(mark) for mark in ("0,none", "4,gold", "N,-", ",noble", ",")),
        CLEAN + "Nobles\n" + NOBLE_ROWS.format(","),
        sample("fill-down") + "Nobles,,3,5,,2,,\n,,3,,2,,2,4",
        sample("expected-nobles") + "\n" + CLEAN,
        CLEAN + "\nNobles\n" + sample("nobles-no-points"),
    ],
    ids=range(11),
)
def test_one_file_gives_its_cards_and_its_nobles(read, text):
    assert read(text).equals(CARDS)
    assert read(text, sp.read_nobles).equals(NOBLES)


def test_a_run_of_letters_is_no_abbreviation(read):
    table = read("tier,bonus,points,cost\n1,W,0,GR\n1,W,0,RUB\n1,W,0,2 gr")
    assert table.iloc[:, 3:].to_numpy().tolist() == [
        [0, 0, 1, 1, 0],
        [0, 1, 0, 1, 1],
        [0, 0, 2, 0, 0],
    ]


def test_a_cost_of_every_colour_is_no_header(read):
    assert len(read("name,tier,bonus,points,cost\nMine,I,W,,WUGRB\nPit,I,U,,WW")) == 2


def test_an_official_noble_is_not_filled_down_into_a_card(read):
    text = sample("fill-down") + ",,3,4,4,,,"
    assert (len(read(text)), len(read(text, sp.read_nobles))) == (6, 1)


@pytest.mark.parametrize(
    "text",
    [
        *map(sample, ("other-language", "retheme", "brown-for-black", "numbered-colours")),
        respelt(CLEAN, HEADER, "Stufe,Farbe,Punkte,Luft,Wasser,Erde,Feuer,Nacht"),
        respelt(CLEAN, HEADER, "poziom,kolor,punkty,biały,niebieski,zielony,czerwony,czarny"),
        respelt(CARDS.iloc[:, ::-1].to_csv(index=False), COLOURS, "Weiß,Blau,Grün,Rot,Schwarz"),
        respelt(CLEAN, COLOURS, "⚪,🔵,🟢,🔴,⚫"),
        sample("affixed-colours").replace("White", "Pink").replace("white", "pink"),
        with_cells("bonus", CARDS.bonus.replace({"red": "rouge", "black": "noir"})),
        with_cells("bonus", [3, 3, 1, 2, 4, 0]),
        with_cells("bonus", CARDS.bonus.replace({"blue": "b"})),
        with_cells("tier", CARDS.tier - 1),
        with_cells("tier", CARDS.tier.map({1: "green", 2: "yellow", 3: "blue"})),
        with_costs("Kosten", lambda c: " ".join(f"{n} {k}" for k, n in c.items())).replace(
            "red", "Feuer"
        ),
    ],
    ids=range(15),
)
def test_a_refusal_shows_the_names_that_mend_it(read, text):
    with pytest.raises(sp.FileFormatError, match="--names") as refusal:
        read(text)
    names = ast.literal_eval(re.search(r"names=(\{.*\})", str(refusal.value))[1])
    pd.testing.assert_frame_equal(read(text, names=names), CARDS)


def test_names_outrank_our_words_and_leave_other_cells_alone(read):
    swapped = respelt(CLEAN, "white,black", "black,white")
    assert read(swapped, names={"WHITE": "onyx", "Black": "white"}).equals(CARDS)
    text = with_cells("Karte", "Feuer").replace("red", "Feuer")
    assert set(read(text, names={"feuer": "red", "Karte": "name"}).name) == {"Feuer"}
    assert list(read(sample("text-ids"), names={"id": "name"}).name[:2]) == ["X1", "X2"]
    for names, cause in [({"red": "Feuer"}, "yours comes first"), ("a=b", "must map your words")]:
        with pytest.raises(sp.InvalidValueError, match=cause):
            read(CLEAN, names=names)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sample("no-header"), "no header row"),
        (sample("no-tier"), "no column 'tier'"),
        (with_costs("cost", lambda c: str(list(c.values()))), "which colour each number is"),
        (with_costs("cost", lambda c: "white 2 red"), "row 2, column 'cost': .*no cost"),
        (with_costs("cost", lambda c: "2w + 1b"), "'b' could be blue or black"),
        (with_costs("cost", lambda c: "1 gold"), "nothing can require gold"),
        (with_costs("cost", lambda c: "1.5 red"), "row 2, column 'cost'"),
        (with_cells("tier", [1, 1, None, 2, 3, 3]), "row 4, column 'tier': it is empty"),
        (with_cells("tier", [1, 2, 3, 1, None, 3]), "row 6, column 'tier': it is empty"),
        (CLEAN.replace("green,2", ",2"), "row 5, column 'bonus': it is empty"),
        (CLEAN.replace("2,green,2", ",,3"), "row 5, column 'tier': it is empty"),
        (CLEAN + ",,,1,,,,2", "row 8, column 'tier': it is empty"),
        (with_cells("bonus", "2 red"), "unknown colour '2 red'"),
        (with_cells("id", [1, 2, 3, "4O", 5, 6]), "row 5, column 'id'"),
        (with_cells("copies", -1), "column 'copies'"),
        (with_cells("copies", 100), "the limit is 255 cards"),
        (sample("one-hot-bonus").replace(",1,\n", ",1,1\n"), "row 2, column 'bonus'.*one colour"),
        (sample("one-hot-bonus").replace(",1,\n", ",2,\n"), "row 2, column 'bonus'.*one colour"),
        (sample("fill-down") + ",,13,5,9,7,12,9", "row 8: it is the sum"),
    ],
    ids=lambda value: value[-25:],
)
def test_what_cannot_be_read_safely_is_refused(read, text, cause):
    with pytest.raises(sp.FileFormatError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("uncalculated-formula", "cell H3 is a formula"),
        ("row-past-limit", "10,000 rows.*row 10500"),
    ],
)
def test_a_workbook_that_would_be_misread_is_refused(name, cause):
    with pytest.raises(sp.FileFormatError, match=cause):
        sp.read_cards(SAMPLES / f"{name}.xlsx")


def test_small_samples():
    mine = sp.Rules().cards[0]._replace(name="Mine")
    assert sp.Rules(cards=SAMPLES / "dash-for-zero.csv").cards == (mine,)
    assert sp.read_cards(SAMPLES / "sparse-sheets.xlsx").equals(sp.cards().head(1))
    copies = sp.read_cards(SAMPLES / "copies.csv")
    assert copies.name.value_counts().to_dict() == {"Mine": 8, "Quarry": 8}
    assert sp.read_cards(SAMPLES / "windows-1251.csv", encoding="cp1251").name[0] == "Шахта"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (sample("unknown-cost-and-power"), "'pearl' and 'ability'"),
        (with_cells("Special effect", [*[""] * 5, "draw"]), "'Special effect'"),
        (with_cells("amber", [0, 2, 0, 0, 1, 0]), "'amber'"),
        (with_cells("price", "1 red"), "'price'"),
        (with_cells("number", 2), "'number'"),
        (CLEAN.replace("1,red,1", "1,,1"), "row 3, column 'bonus': .*taken from the row above"),
        (CLEAN + "Checked in March", "row 8: skipped"),
    ],
    ids=range(7),
)
def test_what_is_passed_over_or_assumed_gets_a_warning(read, text, warning):
    with pytest.warns(UserWarning, match=warning) as caught:
        assert read(text).equals(CARDS)
    if names := re.search(r"names=(\{.*\})", str(caught[0].message)):
        assert read(text, names=ast.literal_eval(names[1])).equals(CARDS)


def test_nobles_without_points_are_worth_three(read):
    assert read(sample("nobles-no-points"), sp.read_nobles).equals(NOBLES)
    text = NOBLES.assign(points=[2, 5]).to_csv(index=False).replace("points", "Ruhm")
    with pytest.raises(sp.FileFormatError, match="--names Ruhm=points"):
        read(text, sp.read_nobles)


def test_no_note_total_or_card_becomes_a_noble(read):
    total = sample("nobles-total-row")
    assert read(total, sp.read_nobles).drop(columns="name").equals(sp.nobles().drop(columns="id"))
    with pytest.warns(UserWarning, match="row 13: skipped"):
        assert len(read(sample("nobles-footnote"), sp.read_nobles)) == 10
    with pytest.warns(UserWarning, match="row 2, column 'points'.*worth 0"):
        read(sample("expected-nobles").replace("3,5", ",5"), sp.read_nobles)
    for text, cause in [
        (total.replace("Total", "Summe"), "row 12: it is the sum"),
        (sample("expected-nobles") + "3,,,,,", "row 4: it gives no gems"),
        (sample("cards-read-as-nobles"), "holds no nobles"),
        (sample("no-tier").replace("bonus", "Farbe"), "holds no nobles"),
        (sample("one-hot-bonus"), "holds no nobles"),
    ]:
        with pytest.raises(sp.FileFormatError, match=cause):
            read(text, sp.read_nobles)


TEN_NOBLES = sample("nobles-total-row").rpartition("Total")[0]


@pytest.mark.parametrize(
    "rows",
    [
        *(
            f"{label},{points},17,17,17,17,17"
            for label in ("Gesamt", "", "Gems needed", "Yhteensä")
            for points in ("-", 3, 10, "")
        ),
        "Gesamt,30,17,17,17,17,17\nSchnitt,3,2,2,2,2,2",
        *("Schnitt,3,2,2,2,2,2", "Max,3,4,4,4,4,4", "Min,3,0,0,0,0,0"),
        *("Count,10,5,5,5,5,5", "Count,10,10,10,10,10,10", ",10,5,5,5,5,5"),
    ],
)
def test_a_summary_of_the_nobles_is_refused_by_its_row(read, rows):
    with pytest.raises(sp.FileFormatError, match="row 12: it is the"):
        read(TEN_NOBLES + rows, sp.read_nobles)
    with pytest.raises(sp.FileFormatError, match="row 2: it is the"):
        read(TEN_NOBLES.replace("\n", f"\n{rows}\n", 1), sp.read_nobles)


def test_a_noble_that_could_be_a_summary_is_read_with_a_warning(read):
    with pytest.warns(UserWarning, match="row 12: .*looks like the maximum"):
        assert len(read(TEN_NOBLES + "Emperor,3,4,4,4,4,4", sp.read_nobles)) == 11


@pytest.mark.parametrize(
    "rows",
    [
        "A,3,4,4,0,0,0\nB,3,0,0,4,4,0\nC,3,4,4,4,4,0",
        "A,1,2,0,0,0,0\nB,2,3,0,0,0,0\nC,4,5,0,0,0,0",
        "A,3,3,3,3,0,0\nB,3,3,3,3,0,0\nC,3,3,3,3,0,0",
        "Count,3,4,4,0,0,0\nB,3,0,4,4,0,0\nMax,3,0,0,4,4,0",
        TEN_NOBLES.partition("\n")[2] + "Emperor,6,4,4,4,4,4",
    ],
    ids=range(5),
)
def test_fair_nobles_are_no_summaries(read, rows):
    assert len(read(f"name,points,{COLOURS}\n{rows}", sp.read_nobles)) == rows.count("\n") + 1


@pytest.mark.parametrize(("label", "how"), [("", "sum"), ("Gesamt", "sum"), ("Max", "max")])
def test_a_summary_of_the_cards_takes_no_bonus_from_above(read, label, how):
    cards = sp.cards().drop(columns="id").sort_values(["tier", "bonus"], kind="stable")
    written = cards.assign(bonus=cards["bonus"].mask(cards.duplicated(["tier", "bonus"])), name="")
    lines = written.to_csv(index=False).splitlines()
    assert len(read("\n".join(lines))) == 90
    gems = ",".join(map(str, cards[COLOURS.split(",")][:40].agg(how)))
    for rest in ([], lines[41:]):
        with pytest.raises(sp.FileFormatError, match="row 42: it is the"):
            read("\n".join([*lines[:41], f"1,,,{gems},{label}", *rest]))


@pytest.mark.parametrize(
    "bonus", ["red+blue", "Ruby / Onyx", "redblue", "R+G", "RG", "red red", "2 red", "rot+blau"]
)
def test_several_bonuses_are_not_taken_for_a_word_of_the_users(read, bonus):
    with pytest.raises(sp.FileFormatError, match=r"row 2.*a card has one bonus") as caught:
        read(f"{HEADER}\n1,{bonus},0,1,0,0,0,0")
    assert "names" not in str(caught.value).partition("row 2")[2]


def test_a_word_with_a_colour_in_it_is_offered_no_other_colour(read):
    with pytest.raises(sp.FileFormatError) as caught:
        read(f"{HEADER}\n1,dark red,0,1,0,0,0,0")
    assert "': 'white'" not in str(caught.value)


@pytest.mark.parametrize("title", ["count", "Amount", "qty"])
def test_copies_that_equal_the_price_get_a_warning(read, title):
    prices = CARDS[COLOURS.split(",")].sum(axis=1)
    with pytest.warns(UserWarning, match=f"'{title}' is read as the number of copies"):
        read(with_cells(title, prices))
    assert read(with_cells(title, prices), names={title: "ignore"}).equals(CARDS)
    assert len(read(with_cells(title, prices), names={title: "copies"})) == prices.sum()
    assert len(read(with_cells(title, 2))) == 2 * len(CARDS)
