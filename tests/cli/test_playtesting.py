import pytest

import splendor as sp
from splendor.cli.typed_moves import typed_move
from splendor.play.moves import forms_of

NAMES = ["Prospector", "Pros & Cons", "Café with Gold", "Twin", "Twin", "Red"]


def opening(**rules):
    """Every card of tier 1 is face up, and costs a red."""
    cards = [{"tier": 1, "bonus": "red", "points": 0, "red": 1, "name": name} for name in NAMES]
    cards = [card | {"id": at} for at, card in enumerate(cards)]
    return sp.Game(2, seed=1, rules=sp.Rules(cards=cards, market_width=6, **rules))


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("take 2 red", "take red red"),
        ("Take two Rubies", "take red red"),
        ("2 reds", "take red red"),
        ("2r", "take red red"),
        ("wug", "take white blue green"),
        ("take w, u and g", "take white blue green"),
        ("wub", "take white blue black"),
        ("wbk", "take white blue black"),
        ("green red black", "take green red black"),
        ("buy Prospector", "buy 0"),
        ("BUY  prosp", "buy 0"),
        ("reserve pros & cons", "reserve 1"),
        ("buy cafe with gold", "buy 2"),
        ("buy Café with Gold with 1 gold", "buy 2 with gold"),
        ("buy red with r", "buy 5 with red"),
        ("reserve tier 1", "reserve deck 1"),
    ],
)
def test_moves_as_people_type_them(typed, move):
    assert str(typed_move(opening().view(0), typed)) == move


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("wbg", "blue or black"),
        ("buy twin", r"could be . \(Twin\) or . \(Twin\)"),
        ("buy pros", "could be"),
        ("buy nobody", "buy 12"),
        ("take red 2", "unknown colour"),
        ("take 2 3 red", "unknown colour"),
        ("tkae red", "did you mean 'take'"),
    ],
)
def test_an_unclear_move_is_refused(typed, cause):
    with pytest.raises(sp.InvalidValueError, match=cause):
        typed_move(opening().view(0), typed)


def test_tokens_alone_get_the_verb_that_is_due():
    game = opening(token_limit=2)
    game.play("take white blue green")
    assert str(typed_move(game.view(0), "u")) == "return blue"


def test_a_theme_has_its_own_initials():
    view = sp.Game(2, seed=1, rules=sp.preset("marvel")).view(0)
    assert str(typed_move(view, "pob")) == "take blue orange purple"
    assert str(typed_move(view, "take 2 yellows")) == "take yellow yellow"
    card = view.market[0][0]
    assert typed_move(view, f"reserve {card.name}").card == card.id


def test_duel_takes_tokens_by_colour_where_one_line_has_them():
    view = sp.Game(2, seed=1, rules=sp.preset("duel")).view(0)
    assert str(typed_move(view, "take 3 black")) == str(typed_move(view, "b2 c2 d2"))
    with pytest.raises(sp.InvalidValueError, match="name the cells"):
        typed_move(view, "take black")
    with pytest.raises(sp.InvalidValueError, match="no line"):
        typed_move(view, "take 3 white")


@pytest.mark.parametrize("name", sp.presets())
def test_a_game_offers_all_its_own_moves(name):
    rules = sp.preset(name)
    offered = {sp.Move(example).kind for example in forms_of(rules)}
    games = [sp.Game(2, seed=seed, rules=rules).playout("random", seed=seed) for seed in range(30)]
    played = {move.kind for game in games for move in game.history}
    rare = {"pass", "noble", "city", "post", "decline", "reserve_noble"}
    assert played <= offered <= played | rare


def test_an_error_offers_no_move_of_another_game():
    with pytest.raises(sp.MalformedMoveError) as base:
        sp.Game(2, seed=1).play("reserve")
    with pytest.raises(sp.MalformedMoveError) as duel:
        sp.Game(2, seed=1, rules=sp.preset("duel")).play("take")
    assert str(base.value).endswith("write it as 'reserve 57' or 'reserve deck 2'")
    assert "white" not in str(duel.value)


def test_people_share_a_table_and_keep_their_secrets(run):
    typed = "reserve deck 3\nwug\nboard\nhand\nundo\n2 red\nsave game.json\n"
    out = run("play --seed 1 --seat 1st 3rd --bot greedy --set gold=4", typed=typed).out
    game = sp.Game.load("game.json")
    first, _, third = game.players
    before, after = out.split("> hand\n")
    secret = str(first.reserved[0])
    assert (first.reserved[0].tier, third.tokens.red, sum(third.tokens)) == (3, 2, 2)
    assert after.startswith(secret)
    assert f" {first.reserved[0].id} " not in before.partition("quit.")[2]
    assert "5 tokens of each colour, 4 gold" in out
    assert "gold: 4 (officially 5)" in " ".join(out.split())
    assert "3rd player, your move" in out
    assert "--seat 1st 3rd --bot greedy" in out


def test_people_may_fill_the_table(run):
    out = run("play --seed 1 --seat 1,2,3 --save game.json", typed="1\n" * 3).out
    assert (sp.Game.load("game.json").round, "strong" in out) == (2, False)
    assert "every seat" in run("play --players 2 --seat 1 2 --bot greedy", status=2).err
    assert "twice" in run("play --seat 1 1st", status=2).err
