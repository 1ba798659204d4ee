"""Tables of cards as people lay them out, in their own words."""

import ast
import io
import re

import pandas as pd
import pytest
from helpers import SAMPLES

import splendor as sp

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CARD_FILES = SAMPLES / "card-files"
COLOURS = "white,blue,green,red,black"
HEADER = f"tier,bonus,points,{COLOURS}"
CLEAN = """\
tier,bonus,points,white,blue,green,red,black
1,red,0,1,0,2,0,1
1,red,1,0,0,0,0,5
1,blue,0,2,0,0,3,0
2,green,2,0,4,0,1,3
3,black,6,2,0,0,8,0
3,white,4,0,5,5,0,0
"""
FILLED_DOWN = """\
tier,bonus,points,white,blue,green,red,black
1,red,,1,,2,,1
,,1,,,,,5
,blue,,2,,,3,
2,green,2,,4,,1,3
3,black,6,2,,,8,
,white,4,,5,5,,
"""
TWO_HEADER_ROWS = """\
,,Bonus,,,,,Cost,,,,
tier,points,white,blue,green,red,black,white,blue,green,red,black
1,0,,,,1,,1,,2,,1
1,1,,,,1,,,,,,5
1,0,,1,,,,2,,,3,
2,2,,,1,,,,4,,1,3
3,6,,,,,1,2,,,8,
3,4,1,,,,,,5,5,,
"""
TWO_NOBLES = f"points,{COLOURS}\n3,5,0,2,0,0\n3,0,2,0,2,4\n"
CARDS, NOBLES = (pd.read_csv(io.StringIO(text)) for text in (CLEAN, TWO_NOBLES))
TEN_NOBLES = sp.nobles().rename(columns={"id": "name"}).to_csv(index=False)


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


def with_marks(word):
    marks = {f"{c} {word}": (CARDS.bonus == c).astype(int) for c in COLOURS.split(",")}
    return CARDS.drop(columns="bonus").assign(**marks).to_csv(index=False)


NO_POINTS = NOBLES.drop(columns="points").to_csv(index=False)
NO_TIER = CARDS.drop(columns="tier").to_csv(index=False)
NOBLE_ROWS = "{0},3,5,0,2,0,0\n{0},3,0,2,0,2,4\n"


@pytest.fixture
def read(tmp_path):
    def read(text, reader=sp.read_cards, **options):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return reader(tmp_path / "mine.csv", **options).drop(columns="id")

    return read


@pytest.mark.parametrize("name", ["sheet-per-tier", "hidden-old-sheet"])
def test_workbooks_read_unaided(name):
    assert sp.read_cards(CARD_FILES / f"{name}.xlsx").equals(CARDS.reset_index(names="id"))


SPELLINGS = {
    **{
        header: with_header(header)
        for header in (
            f"Lvl,Bonus colour,Prestige (VP),{COLOURS}",
            f"Card level,Gem color,PV,{COLOURS}",
            "tier,gem,victory_points,(w)hite,bl(u)e,(g)reen,(r)ed,blac(k)",
            "tier,bonus,points,reqWhite,reqBlue,reqGreen,reqRed,reqBlack",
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
        ",".join(line.split(",")[::-1]) for line in TWO_HEADER_ROWS.splitlines()
    ),
    "a word for total elsewhere": FILLED_DOWN.replace("\n", ",average\n"),
    "filled down": FILLED_DOWN,
    "two header rows": TWO_HEADER_ROWS,
    "marks": with_marks("reward"),
    "marks under another word": with_marks("income"),
    "a counted bonus": with_cells("bonus", "1 " + CARDS.bonus),
    "a bonus of one beside its colour": CARDS.assign(colour=CARDS.bonus, bonus=1).to_csv(),
    "the bonus twice": with_cells("Gem", CARDS.bonus),
    "dashes": CLEAN.replace(",0", ",-"),
    "b beside k": respelt(CLEAN, COLOURS, "w,b,g,r,k"),
    "II": with_cells("tier", ["I" * tier for tier in CARDS.tier]),
    "1w+2g": with_costs("price", lambda c: "+".join(map("{}{}".format, c.values(), "wugrk"))),
    "a ratio": with_cells("/VP", (CARDS.iloc[:, 3:].sum(axis=1) / CARDS.points).round(1)),
    "notes": CARDS.assign(artist="me", front="a.png", notes="too dear?").to_csv(index=False),
    "a footnote": CLEAN + "Checked in March",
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
    "2.0 white": with_costs("cost", lambda c: str({k: float(n) for k, n in c.items()})),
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
        *(CLEAN + NOBLE_ROWS.format(mark) for mark in ("Noble,", "4,")),
        *(CLEAN + NOBLE_ROWS.format(mark) for mark in ("0,none", "4,gold", "N,-", ",noble", ",")),
        CLEAN + "Nobles\n" + NOBLE_ROWS.format(","),
        FILLED_DOWN + "Nobles,,3,5,,2,,\n,,3,,2,,2,4",
        TWO_NOBLES + "\n" + CLEAN,
        CLEAN + "\nNobles\n" + NO_POINTS,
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


def hint_of(refusal):
    return ast.literal_eval(re.search(r"names=(\{.*\})", str(refusal.value))[1])


@pytest.mark.parametrize(
    "text",
    [
        respelt(CLEAN, "black", "brown"),
        with_header(HEADER.replace("green", "gren")),
        with_header(HEADER.replace("tier", "teir")),
        with_header(HEADER.replace("points", "pionts")),
        with_cells("tier", CARDS.tier - 1),
    ],
    ids=range(5),
)
def test_a_meaning_that_is_proposed_gives_the_right_deck(read, text):
    with pytest.raises(sp.FileFormatError, match="--names") as refusal:
        read(text)
    assert read(text, names=hint_of(refusal)).equals(CARDS)


@pytest.mark.parametrize(
    ("ours", "yours"),
    [
        (HEADER, "Stufe,Farbe,Punkte,Luft,Wasser,Erde,Feuer,Nacht"),
        (COLOURS, "blanc,bleu,vert,rouge,noir"),
        (COLOURS, "⚪,🔵,🟢,🔴,⚫"),
        ("white,green", "pink,yellow"),
        ("points", "weight"),
    ],
)
def test_no_meaning_is_proposed_where_several_are_possible(read, ours, yours):
    text = respelt(CLEAN, ours, yours)
    meanings = dict(zip(yours.split(","), ours.split(","), strict=True))
    with pytest.raises(sp.FileFormatError) as refusal:
        read(text)
    assert hint_of(refusal) == dict.fromkeys(meanings, "?")
    assert all(one in str(refusal.value).rpartition(", write ")[2] for one in meanings.values())
    with pytest.raises(sp.InvalidValueError, match=r"write what .* means"):
        read(text, names=hint_of(refusal))
    assert read(text, names=meanings).equals(CARDS)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            with_cells("bonus", [4, 4, 2, 3, 5, 1]),
            dict(zip("12345", COLOURS.split(","), strict=True)),
        ),
        (with_cells("bonus", CARDS.bonus.replace({"blue": "b"})), {"b": "blue"}),
        (with_cells("tier", [*"AAABCC"]), {"A": 1, "B": 2, "C": 3}),
        (
            with_costs("cost", lambda c: " ".join(f"{n} {k}" for k, n in c.items())).replace(
                "red", "feuer"
            ),
            {"feuer": "red"},
        ),
        (with_cells("text", ["Swap this card", *[""] * 5]), {"text": "ignore"}),
        (with_cells("text", "") + ",,,,,,,,Steal a gem", {"text": "ignore"}),
        (with_cells("amber", [0, 2, 0, 0, 1, 0]), {"amber": "ignore"}),
        (with_cells("price", "1 red"), {"price": "ignore"}),
        (with_cells("number", 2), {"number": "ignore"}),
        (with_cells("VP", 2), {"VP": "ignore"}),
        (with_cells("notes", "extra turn"), {"notes": "ignore"}),
        (with_cells("count", [4, 5, 5, 8, 1, 1]), {"count": "ignore"}),
        (SPELLINGS["sections"].replace("Tier 2", "Mitte").replace("Tier 3", "Oben"), None),
    ],
    ids=range(13),
)
def test_what_may_be_a_rule_is_refused_until_it_is_named(read, text, names):
    with pytest.raises(sp.FileFormatError) as refusal:
        read(text)
    if names is None:
        assert "no column 'tier'" in str(refusal.value)
        names = {"Mitte": 2, "Oben": 3}
    else:
        assert hint_of(refusal) == dict.fromkeys(names, "?")
    assert read(text, names=names).equals(CARDS)


def test_names_outrank_our_words_and_leave_other_cells_alone(read):
    swapped = respelt(CLEAN, "white,black", "black,white")
    assert read(swapped, names={"WHITE": "onyx", "Black": "white"}).equals(CARDS)
    text = with_cells("Karte", "Feuer").replace("red", "Feuer")
    assert set(read(text, names={"feuer": "red", "Karte": "name"}).name) == {"Feuer"}
    assert list(
        read(with_cells("id", [f"X{n}" for n in range(1, 7)]), names={"id": "name"}).name[:2]
    ) == ["X1", "X2"]
    for names, cause in [({"red": "Feuer"}, "yours comes first"), ("a=b", "must map your words")]:
        with pytest.raises(sp.InvalidValueError, match=cause):
            read(CLEAN, names=names)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.removeprefix(HEADER), "no header row"),
        (NO_TIER, "no column 'tier'"),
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
        (with_cells("bonus", "2 red"), "a card has one bonus"),
        (with_cells("id", [1, 2, 3, "4O", 5, 6]), "row 5, column 'id'"),
        (with_cells("copies", -1), "column 'copies'"),
        (with_cells("copies", 100), "the limit is 255 cards"),
        (with_marks("reward").replace(",1,0\n", ",1,1\n"), "row 2, column 'bonus'.*one colour"),
        (with_marks("reward").replace(",1,0\n", ",2,0\n"), "row 2, column 'bonus'.*one colour"),
        (FILLED_DOWN + ",,3,4,4,,,", "row 8, column 'bonus'.*if this is a noble"),
        (CLEAN.replace("1,red,1", "1,,1"), "row 3, column 'bonus': it is empty"),
        (with_cells("bonus", ["red", "", "green", "", "black", "red"]), "the rows 3 and 5"),
        (with_cells("tier", [1, None, 2, 2, 3, 3]), "row 3, column 'tier': it is empty"),
        (
            "Tier 1\n" + NO_TIER.replace("green,2", "Oben\ngreen,2"),
            "row 6: 'Oben' may be the title",
        ),
        (FILLED_DOWN + ",,13,5,9,7,12,9", "row 8: it is the sum"),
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
        sp.read_cards(CARD_FILES / f"{name}.xlsx")


def test_sheets_of_notes_are_passed_over():
    assert sp.read_cards(CARD_FILES / "sparse-sheets.xlsx").equals(sp.cards().head(1))


def test_copies_are_counted(read):
    assert len(read(with_cells("qty", [2, None, 0, 1, 1, 3]))) == 8
    prices = CARDS.iloc[:, 3:].sum(axis=1)
    assert len(read(with_cells("count", prices), names={"count": "copies"})) == prices.sum()


def test_nobles_points_are_stated_for_all_or_are_three(read):
    assert read(NO_POINTS, sp.read_nobles).equals(NOBLES)
    once = sp.nobles().assign(points=[3, *[None] * 9]).to_csv(index=False)
    assert list(read(once, sp.read_nobles).points) == [3] * 10
    for text, cause in [
        (once.replace("3.0", "5"), "row 3, column 'points': it is empty"),
        (TWO_NOBLES.replace("3,5", ",5"), "row 2, column 'points': it is empty"),
        (TWO_NOBLES.replace("points", "Ruhm"), "'Ruhm' may hold a rule.* write points"),
        (TWO_NOBLES.replace("points", "total points"), "'total points' may hold a rule"),
    ]:
        with pytest.raises(sp.FileFormatError, match=cause):
            read(text, sp.read_nobles)


def test_no_note_total_or_card_becomes_a_noble(read):
    for last in ("Total,30,17,17,17,17,17", "Checked in March,,,,,,"):
        assert len(read(TEN_NOBLES + last, sp.read_nobles)) == 10
    for text, cause in [
        (TWO_NOBLES + "3,,,,,", "row 4: it gives no gems"),
        (CLEAN + NOBLE_ROWS.format("noble,red"), "row 8, column 'bonus': a noble gives no bonus"),
        (CLEAN + TWO_NOBLES.replace("green", "gren"), "no column 'green'.*'gren': 'green'"),
        (CLEAN.replace("bonus", "gem"), "holds no nobles"),
        (NO_TIER.replace("bonus", "Farbe"), "holds no nobles"),
        (with_marks("reward"), "holds no nobles"),
    ]:
        with pytest.raises(sp.FileFormatError, match=cause):
            read(text, sp.read_nobles)


@pytest.mark.parametrize(
    "rows",
    [
        *(
            f"{label},{points},17,17,17,17,17"
            for label in ("Gesamt", "")
            for points in ("-", 3, 10, "")
        ),
        "Gesamt,30,17,17,17,17,17\nSchnitt,3,2,2,2,2,2",
        *("Schnitt,3,2,2,2,2,2", "Emperor,3,4,4,4,4,4", "Min,3,0,0,0,0,0"),
        *("Count,10,5,5,5,5,5", "Count,10,10,10,10,10,10", ",10,5,5,5,5,5"),
    ],
)
def test_a_summary_of_the_nobles_is_refused_by_its_row(read, rows):
    with pytest.raises(sp.FileFormatError, match="row 12: it is the"):
        read(TEN_NOBLES + rows, sp.read_nobles)
    with pytest.raises(sp.FileFormatError, match="row 2: it is the"):
        read(TEN_NOBLES.replace("\n", f"\n{rows}\n", 1), sp.read_nobles)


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


@pytest.mark.parametrize("bonus", ["red+blue", "Ruby / Onyx", "R+G", "RG", "red red", "2 red"])
def test_several_bonuses_are_not_taken_for_a_word_of_the_users(read, bonus):
    with pytest.raises(sp.FileFormatError, match=r"row 2.*a card has one bonus") as caught:
        read(f"{HEADER}\n1,{bonus},0,1,0,0,0,0")
    assert "names" not in str(caught.value).partition("row 2")[2]


@pytest.mark.parametrize("suffix", ["xlsx", "json"])
def test_a_column_past_the_limit_is_refused_and_not_dropped(suffix, tmp_path):
    deck, path = sp.cards().head(2), tmp_path / f"wide.{suffix}"
    deck = deck.reindex(columns=[*deck, *(f"note {n}" for n in range(200 - len(deck.columns)))])
    deck = deck.assign(power="steal 1")
    deck.to_excel(path, index=False) if suffix == "xlsx" else deck.to_json(path, orient="records")
    with pytest.raises(sp.FileFormatError, match="more than 200 columns"):
        sp.read_cards(path)
