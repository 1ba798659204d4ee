"""The language of powers, and powers in files."""

import contextlib
import pickle

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import splendor as sp
from splendor.decks.powers import EXAMPLES, TRIGGERS, checked_power
from splendor.rules.deck_files import write_deck

CARD, NOBLE = sp.Rules().cards[0], sp.Rules().noble_tiles[0]
HEADER = "name,tier,bonus,points,white,blue,green,red,black"


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        *((example, example) for example in EXAMPLES),
        ("  Take 2 RUBIES ;Extra Turns.", "take 2 red; extra turn"),
        ("take 1 gems", "take 1 gem"),
        ("Each turn if last : steal 2", "each turn if last: steal 2"),
        ("Tier 1 cards cost 2 less", "tier 1 costs 2 less"),
        ("2 point per blue cards", "2 points per blue card"),
        ("\u22121 points", "-1 point"),
        ("token limit - 2", "token limit -2"),
    ],
)
def test_spellings(typed, standard):
    assert sp.with_power(CARD, typed).power == standard


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steal a gem", "the nearest is 'steal 1'"),
        ("tke 3 blue", "the nearest is 'take 3 blue'"),
        ("after each buy: take 1 gem", "the nearest is 'after each purchase: take 1 gem"),
        ("take 51 red", "from 1 to 50, not 51"),
        ("take 1 purple", "unknown colour 'purple'"),
        ("gold cards cost 1 less", "unknown colour 'gold'"),
        ("free tier 4", "from 1 to 3, not 4"),
        ("0 points", "may not be 0"),
        ("each turn: extra turn", "a trigger may"),
        ("each turn: 1 point", "a trigger may"),
        ("each turn: each turn: steal 1", "no power reads"),
        ("double bonus; double bonus", "only once"),
        ("steal 1;" * 9, "at most 8 phrases"),
    ],
)
def test_a_bad_power_is_refused_with_its_card(text, message):
    row = {"name": "Thief", "tier": 1, "bonus": "red", "white": 3, "power": text}
    with pytest.raises(sp.InvalidValueError, match=f"row 1, column 'power': Thief: .*{message}"):
        sp.Rules(cards={"add": [row]})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sp.with_power(NOBLE, "wild bonus"), "only on a card"),
        (lambda: sp.Handicap(power="double bonus"), "only on a card"),
        (lambda: sp.Rules(power="wild bonus"), "only on a card"),
        (lambda: sp.Rules(handicaps={1: sp.Handicap(power="take 1 fire")}), "seat 1's.*'fire'"),
        (lambda: sp.Rules(preset="duel", power="steal 1"), "means nothing"),
        (lambda: sp.Rules(preset="duel", handicaps={0: {"power": "steal 1"}}), "means nothing"),
        (lambda: sp.Rules(cards=sp.cards().assign(power="each turn: steal 1;" * 3)), "is 250"),
        (lambda: sp.Rules(cards=sp.cards().assign(power="9 points per set")), "is 17,000"),
    ],
)
def test_a_power_that_cannot_be(make, message):
    with pytest.raises(sp.InvalidValueError, match=message):
        make()


WORDS = sorted({word for text in (*EXAMPLES, *TRIGGERS) for word in text.split()})
ODD = [";", ":", "-", "+", "0", "50", "51", "9" * 30, "\u0663", "\u00b2", "s", "\n", "."]


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*WORDS, *ODD, *EXAMPLES, *TRIGGERS]) | st.text(max_size=3), max_size=6
    ),
    st.sampled_from([" ", " ", "", "; ", ": "]),
)
def test_any_text_is_refused_or_reads_back_the_same(words, joint):
    with contextlib.suppress(sp.InvalidValueError):
        power = checked_power(joint.join(words), {}, on_card=True)
        assert sp.with_power(CARD, power).power == power


def test_a_card_with_a_power_is_still_a_card():
    card = sp.with_power(CARD, "steal 1")
    assert (isinstance(card, sp.Card), tuple(card), CARD.power) == (True, tuple(CARD), "")
    assert len({card, CARD, sp.with_power(CARD, "STEAL 1"), sp.with_power(card, None)}) == 2
    assert card._replace(points=3).power == "steal 1"
    assert pickle.loads(pickle.dumps(card)) == card != CARD


@pytest.mark.parametrize("heading", ["power", "Ability", "Special effect"])
def test_a_file_of_cards_and_nobles(tmp_path, heading):
    rows = ["A,1,red,0,3,0,0,0,0,Take 1 Fire", "B,1,wild,0,0,4,0,0,0,wild bonus"]
    rows += ["C,2,red,1,3,3,0,0,0,-", "D,noble,,3,4,4,0,0,0,extra turn"]
    (tmp_path / "a.csv").write_text("\n".join([f"{HEADER},{heading}", *rows]))
    rules = sp.Rules(cards={"add": tmp_path / "a.csv"}, colour_names="air sea leaf fire coal")
    assert [one.power for one in rules.cards[-3:]] == ["take 1 red", "wild bonus", ""]
    assert rules.noble_tiles[-1].power == "extra turn"
    assert rules.table().power.iloc[-3] == "take 1 fire"


def test_a_power_in_a_column_of_notes_is_not_passed_over(tmp_path):
    (tmp_path / "a.csv").write_text(f"{HEADER},notes\nA,1,red,0,3,0,0,0,0,take 2 red\n")
    with pytest.raises(sp.FileFormatError, match=r"'notes' may hold a rule.*power"):
        sp.read_cards(tmp_path / "a.csv")
    assert sp.read_cards(tmp_path / "a.csv", names={"notes": "power"}).power[0] == "take 2 red"


def test_names_explains_a_power_in_prose():
    table = pd.DataFrame([{"tier": 1, "bonus": "red", "points": 0, "cost": "3 white"}])
    names = {"Rob a rival": "steal 1"}
    rules = sp.Rules(cards={"from": table.assign(power="Rob a rival"), "names": names})
    assert rules.cards[0].power == "steal 1"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "toml"])
@pytest.mark.parametrize(
    ("preset", "field"), [("base", "cards"), ("marvel", "cards"), ("orient", "orient_cards")]
)
def test_powers_are_written_and_read_again(tmp_path, preset, field, suffix):
    first, second = getattr(sp.preset(preset), field)[:2]
    cards = [sp.with_power(first, "-2 points; take 1 black"), sp.with_power(second, "steal 1")]
    rules = sp.Rules(preset=preset, **{field: {"replace": cards}})
    path = write_deck(rules, tmp_path / f"deck.{suffix}")[-1]
    again = sp.Rules.load(path) if suffix == "toml" else sp.Rules(preset=preset, **{field: path})
    assert again == rules != sp.preset(preset)
