import pytest

import splendor as sp

DUEL = "tier,bonus,points,cost"
CITY = "points,white,blue,green,red,black"


@pytest.fixture
def read(tmp_path):
    def read(preset, field, text, **options):
        (tmp_path / "mine.csv").write_text(text)
        rules = sp.preset(preset).replace(**{field: {"add": tmp_path / "mine.csv", **options}})
        return list(getattr(rules, field)[len(getattr(sp.preset(preset), field)) :])

    return read


def test_orient_cards(read):
    text = """Our Orient cards
Level;Effect;Colour;VP;Cost;Discard colour
I;Gold;none;0;3 red;
II;Copy + free;copy;1;4 blue + 3 black;-
III;Sacrifice;Ruby;3;;Emerald
"""
    assert read("orient", "orient_cards", text) == [
        sp.OrientCard(1001, 1, None, 0, sp.Gems(red=3), kind="gold"),
        sp.OrientCard(1002, 2, None, 1, sp.Gems(blue=4, black=3), kind="copy_free"),
        sp.OrientCard(1003, 3, "red", 3, sp.Gems(), kind="sacrifice", discard="green"),
    ]


def test_added_cards_avoid_the_orient_cards_ids(read):
    cards = read("orient", "cards", "tier,bonus,points,cost,copies\n1,red,0,2 white,12\n")
    assert [card.id for card in cards] == [*range(90, 101), 131]


def test_cities_and_posts(read):
    text = "Name,Points needed,W,U,G,R,K,Any colour\nLyon,13,4,,,,,4\nOslo,18,,,,,,\n"
    assert read("cities", "city_tiles", text) == [
        sp.City(14, 13, sp.Gems(white=4), "Lyon", None, 4),
        sp.City(15, 18, sp.Gems(), "Oslo"),
    ]
    assert read("trading-posts", "posts", "Power,Needs,Nobles\nFive points,4 red,1\n") == [
        sp.Post(6, "five_points", sp.Gems(red=4), nobles=1)
    ]


def test_marvel_cards_in_marvels_colours(read):
    text = "name,level,bonus,points,Avengers tags,purple,yellow,blue,orange,red\n"
    (card,) = read("marvel", "cards", text + "Red Hulk,2,Purple,2,1,0,3,0,2,0\n")
    assert card == sp.MarvelCard(91, 2, "black", 2, sp.Gems(white=3, green=2), "Red Hulk", 1)
    assert str(card) == "card 91 (Red Hulk): purple, 2 points, 1 tag, for 3 yellow, 2 orange"


def test_duel_cards_keep_a_blank_bonus(read):
    text = """tier,bonus,points,crowns,Fähigkeit,cost
1,red,0,1,Extrazug,2 white + 1 pearl
1,,3,,,4 red
2,Joker,1,,,6 blue + 2 pearls
"""
    names = {"Fähigkeit": "ability", "Extrazug": "extra_turn"}
    assert read("duel", "cards", text, names=names) == [
        sp.DuelCard(68, 1, "red", 0, sp.DuelGems(white=2, pearl=1), crowns=1, ability="extra_turn"),
        sp.DuelCard(69, 1, None, 3, sp.DuelGems(red=4), bonus_count=0),
        sp.DuelCard(70, 2, "wild", 1, sp.DuelGems(blue=6, pearl=2)),
    ]


@pytest.mark.parametrize(
    ("columns", "first", "second", "names"),
    [
        ("bonus,trait", "2 red,steal", ",wild + extra_turn", None),
        ("colour,bonus,Special Ability", "red,2,Steal", "wild,1,Extra turn", None),
        ("bonus,double,wild,steal,extra turn", "red,yes,no,x,", ",no,yes,,x", None),
        (
            "bonus,twice,ability",
            "red,yes,thief",
            "joker,,play again",
            {"twice": "double", "thief": "steal", "play again": "extra_turn"},
        ),
    ],
)
def test_duel_cards_however_their_bonuses_and_abilities_are_written(
    read, columns, first, second, names
):
    costs = ",".join(
        f"{kind} Token Cost" for kind in ["White", "Blue", "Green", "Red", "Black", "Pearl"]
    )
    text = f"tier,points,{costs},{columns}\n1,0,2,0,0,0,0,1,{first}\n2,1,0,5,0,0,0,0,{second}"
    assert read("duel", "cards", text, names=names) == [
        sp.DuelCard(68, 1, "red", 0, sp.DuelGems(white=2, pearl=1), "", 2, ability="steal"),
        sp.DuelCard(69, 2, "wild", 1, sp.DuelGems(blue=5), ability="extra_turn"),
    ]


def test_marvel_cards_by_their_stones(read):
    text = "tier,bonus,points,cost\n1,Power,0,1 mind + 2 space + 3 soul + 4 reality + 5 power"
    assert read("marvel", "cards", text) == [
        sp.MarvelCard(91, 1, "black", 0, sp.Gems(1, 2, 3, 4, 5))
    ]


def test_royals_and_counterfeiters(read):
    assert read("duel", "royals", "Points,Ability\n4,\n1,Extra turn\n") == [
        sp.Royal(5, 4),
        sp.Royal(6, 1, "extra_turn"),
    ]
    text = "ability,cost\ntwo crowns,2 glass + 1 gold\n"
    assert read("duel+counterfeiters", "counterfeiter_cards", text) == [
        sp.Counterfeiter(18, "two_crowns", 2, sp.DuelGems(glass=2, gold=1))
    ]


@pytest.mark.parametrize(
    ("preset", "field", "text", "cause"),
    [
        ("orient", "orient_cards", "tier,bonus,points,cost\n1,red,0,W", "no column 'kind'"),
        (
            "orient",
            "orient_cards",
            "tier,kind,bonus,points,cost\n1,doble,red,0,W",
            "'doble'.*double",
        ),
        ("orient", "orient_cards", "tier,kind,bonus,points,cost\n1,free,red,0,W", "cannot be 1"),
        ("orient", "orient_cards", "tier,kind,bonus,points,cost\n1,gold,red,0,W", "no colour"),
        ("orient", "orient_cards", "tier,kind,bonus,points,cost\n3,sacrifice,red,3,", "'discard'"),
        ("duel", "cards", "tier,bonus,points,cost\n1,pink,0,W", "row 2.*unknown colour 'pink'"),
        ("duel", "cards", "tier,bonus,points,cost\n1,red,0,1 gold", "cannot cost gold"),
        ("marvel", "cards", "tier,bonus,points,cost\n1,pink,0,2 red", "write yellow, blue"),
        ("duel", "cards", f"{DUEL},twice\n1,red,0,W,yes", "'twice' may hold a rule.* double"),
        ("duel", "cards", f"{DUEL},ability\n1,red,0,W,scroll", "names=.*'scroll'.* privilege"),
        ("duel", "cards", f"{DUEL},ability\n1,red,0,W,wild", "one bonus"),
        ("duel", "cards", f"{DUEL},ability\n1,red,0,W,steal + privilege", "one ability"),
        ("duel", "cards", f"{DUEL},bonus count\n1,2 red,0,W,1", "does not agree"),
        ("duel", "cards", f"{DUEL}\n1,red,0,W\n1,,0,G\n1,,0,K", "rows 3 and 4, or 'none'"),
        ("duel", "cards", "Stufe,bonus,points,cost,perle\n1,red,0,W,1", "'perle': '.'.* pearl"),
        ("base", "cards", f"{DUEL},crowns\n1,red,0,W,2", "'crowns' may hold a rule"),
        ("cities", "city_tiles", f"{CITY},{CITY}\n12,5,0,0,2,0,14,0,2,2,2,0", "a row of its own"),
        ("duel", "royals", "points,ability\n2,fly", "row 2.*unknown ability 'fly'"),
        ("cities", "city_tiles", "points,cost\n,4 red", "row 2, column 'points': it is empty"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(read, preset, field, text, cause):
    with pytest.raises(sp.FileFormatError, match=cause):
        read(preset, field, text)


@pytest.mark.parametrize("preset", ["marvel", "duel", "orient"])
def test_a_table_is_edited_and_given_back(preset):
    rules, field = sp.preset(preset), "orient_cards" if preset == "orient" else "cards"
    table = rules.table(field)
    assert rules.replace(**{field: table}) == rules
    table.loc[0, "points"] = 7
    first, *rest = getattr(rules, field)
    assert getattr(rules.replace(**{field: table}), field) == (first._replace(points=7), *rest)


@pytest.mark.parametrize("preset", ["marvel", "duel"])
def test_the_official_deck_without_its_ids_is_the_official_game(preset):
    """Marvel has two cards that differ only in their names."""
    rules = sp.preset(preset)
    assert rules.replace(cards=rules.table().drop(columns="id")) == rules
