"""Positions as people type them, and their mistakes."""

import io
import pickle
import tomllib

import pytest

import splendor as sp
from splendor.cli import main

TYPED = """\
format_version = 1
seat = 1
market = [3, 17, "red: 4 white", 30, 41, 52, 60, 66, 70, 75, 82, 88]
nobles = [7, "4 white 4 blue"]

[[players]]
tokens = "2 white 1 red gold"  # the bank holds the rest
cards = [0, 9, 44]
reserved = [45, "tier 3"]

[[players]]
tokens = ""
bonuses = "3 blue 1 green"
points = 4
"""


def changed(old, new, text=TYPED):
    assert old in text
    return text.replace(old, new, 1)


def test_the_manuals_example_is_read_as_it_is_meant():
    view = sp.position(TYPED)
    first, second = view.players
    assert (view.seat, view.viewer, view.round, view.phase) == (1, 1, 1, "action")
    assert [card.id for card in view.market[0]] == [3, 17, 31, 30]
    assert [noble.id for noble in view.nobles] == [7, 9]
    assert view.bank == sp.Gems(2, 4, 4, 3, 4, 4)
    assert (first.points, first.bonuses) == (2, sp.Gems(white=2, blue=1))
    assert [card.id for card in first.reserved] == [45, None]
    assert (second.points, second.bonuses, len(second.cards)) == (4, sp.Gems(blue=3, green=1), 4)
    assert sum(view.deck_sizes) == 90 - 12 - 3 - 2 - 4


def test_text_a_path_and_a_dict_agree(tmp_path):
    path = tmp_path / "a=b.toml"
    path.write_text(TYPED.replace("\n", "\r\n"), encoding="utf-16")
    sources = [TYPED, path, str(path), tomllib.loads(TYPED), TYPED.replace('"', "\u201d")]
    assert len({sp.position(source).to_toml() for source in sources}) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"2 white 1 red gold"', '"White, white, RED, gold"'),
        ('"2 white 1 red gold"', '"white 2, red 1, gold 1"'),
        ('"2 white 1 red gold"', '"2w + 1r + y"'),
        ('"2 white 1 red gold"', '"wwr gold"'),
        ('"2 white 1 red gold"', '"2 diamonds, 1 ruby and 1 gold"'),
        ('"2 white 1 red gold"', "{ white = 2, red = 1, gold = 1 }"),
        ('"2 white 1 red gold"', "[2, 0, 0, 1, 0, 1]"),
        ('"red: 4 white"', '"#31"'),
        ('"red: 4 white"', '"Red 1 point: wwww"'),
        ('"red: 4 white"', '"4 white"'),
        (
            '3, 17, "red: 4 white", 30, 41, 52, 60, 66, 70, 75, 82, 88',
            "[70, 75, 82, 88], [41, 52, 60, 66], [3, 17, 31, 30]",
        ),
        ('"tier 3"', '"Level 3"'),
        ("points = 4", 'Points = "4"'),
    ],
)
def test_other_ways_to_write_the_same(old, new):
    assert sp.position(changed(old, new)).to_toml() == sp.position(TYPED).to_toml()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("red: 4 white", "red: 5 white", r'line 3 .*nearest is card 31, "red: 4 white"'),
        ("red: 4 white", "rde: 4 white", r"line 3 .*'rde' \(did you mean 'red'"),
        ("red: 4 white", "red", r"line 3 .*no card 'red'"),
        ("red: 4 white", "red:", r"line 3 .*could be card .*give its id"),
        ("82, 88", "82,\n  # the last\n  888", r"line 5 .*no card 888; the nearest is card 89"),
        ("0, 9, 44", "0, 17, 44", r"line 8 .*card 17, .* twice; it is also at line 3"),
        ("82, 88", "82", r"line 3 .*tier 3 shows 3 cards, and needs 4"),
        ("82, 88", "82, 88, 89", r"line 3 .*tier 3 has 4 places, but 5 cards"),
        ("4 white 4 blue", "4 white 3 blue", r'line 4 .*nearest is noble 9, "4 white 4 blue"'),
        ("[7, ", "[7, 1, 2, ", r"line 4 .*makes 4 .* 3 are dealt"),
        (
            'tokens = ""',
            'tokens = "3 white"',
            r"line 12 .*makes 5 white tokens, and the game has 4",
        ),
        (
            'tokens = ""',
            'tokens = "4 blue 4 green 3 black"',
            r"line 12 .*11 tokens, .* limit is 10",
        ),
        ('tokens = ""', 'tokens = "-1 red"', r"line 12 .*cannot read"),
        ('tokens = ""', 'tokens = "\U0001f534"', r"line 12 .*cannot read"),
        ('tokens = ""', 'tokens = "1 pearl"', r"line 12 .*unknown colour 'pearl'"),
        ('tokens = ""', 'tokkens = ""', r"line 12 .*did you mean 'tokens'"),
        ('tokens = ""', "round = 3", r"line 12 .*above the first \[\[players\]\]"),
        ('tokens = ""', 'reserved = ["tier 1"]', r"line 12 .*knows its own cards"),
        ('tokens = ""', "nobles = [2]", r"line 12 .*do not meet noble 2"),
        ('tokens = ""', "nobles = 1", r"line 12 .*meet 0 nobles"),
        ('"tier 3"]', '"tier 3", 1, 2]', r"line 9 .*a hand holds 3 cards, not 4"),
        ('"tier 3"', '"tier 4"', r"line 9 .*unknown deck 'tier 4'"),
        ("points = 4", "points = 30", r"line 14 .*the nearest is points = 17"),
        ("points = 4", "points = 15", r"line 14 .*the game would have ended"),
        ("3 blue", "19 blue", r"line 13 .*no cards that are left"),
        ("[0, 9, 44]", "[0, 9, 44]\npoints = 5", r"line 9 .*gives 2, not 5"),
        ("[0, 9, 44]", '[0, 9, 44]\nbonuses = "1 white"', r"line 9 .*give 2 white 1 blue"),
        ("seat = 1", "seat = 2", r"line 2 .*from 0 to 1, not 2"),
        ("seat = 1", "", r"say whose move it is"),
        ("seat = 1", 'seat = 1\nphase = "return"', r"line 3 .*within the limit"),
        ("seat = 1", 'seat = 1\nphase = "noble"', r"line 3 .*no such decision"),
        ("seat = 1", 'seat = 1\npreset = "duell"', r"line 3 .*did you mean 'duel'"),
        ("seat = 1", "seat = 1\nrules = { gold = -1 }", r"line 3 .*gold"),
        ("format_version = 1", "format_version = 3", r"line 1 .*upgrade"),
        ("seat = 1", "seat = one", r"not valid TOML.*line 2"),
    ],
)
def test_an_impossible_position_is_refused_with_its_line(old, new, message):
    with pytest.raises(sp.FileFormatError, match=message):
        sp.position(changed(old, new))


def test_a_dict_is_refused_by_its_keys_and_a_missing_file_by_its_name():
    data = tomllib.loads(changed("[0, 9, 44]", "[0, 9, 3]"))
    with pytest.raises(sp.InvalidValueError, match=r"players\[0\].cards\[2\]: .* at market\[0\]"):
        sp.position(data)
    with pytest.raises(sp.FileFormatError, match=r"cannot read nowhere\.toml"):
        sp.position("nowhere.toml")
    with pytest.raises(sp.InvalidValueError, match="TOML text, a path or a dict"):
        sp.position(3)


def test_a_dict_takes_the_objects_of_a_view_and_b_is_black_beside_u():
    view = sp.position(TYPED)
    players = [
        {"tokens": one.tokens, "cards": one.cards, "reserved": one.reserved} for one in view.players
    ]
    data = {"seat": 1, "market": view.market, "nobles": list(view.nobles), "players": players}
    assert str(sp.position(data)) == str(view)
    for typed, meant in (("2u 1b", sp.Gems(blue=2, black=1)), ("2b 1k", sp.Gems(blue=2, black=1))):
        assert sp.position(changed('tokens = ""', f'tokens = "{typed}"')).me.tokens == meant


def test_unknown_cards_are_guessed_afresh_and_stay_unknown():
    view = sp.position(TYPED)
    guesses = [view.sample(seed).players[1] for seed in range(12)]
    assert {(one.bonuses, one.points) for one in guesses} == {(sp.Gems(blue=3, green=1), 4)}
    assert len({one.cards for one in guesses}) > 6
    assert view.sample(3).players == view.sample(3).players
    assert tomllib.loads(view.to_toml())["players"][1] == tomllib.loads(TYPED)["players"][1]
    assert pickle.loads(pickle.dumps(view)).to_toml() == view.to_toml()


def test_a_seats_nobles_are_listed_or_counted():
    rich = changed('"3 blue 1 green"\npoints = 4', '"4 red 4 black"\npoints = 5\nnobles = 1')
    counted, listed = (
        sp.position(rich),
        sp.position(changed("nobles = 1", 'nobles = ["4 red 4 black"]', rich)),
    )
    assert counted.me.nobles == listed.me.nobles
    assert (counted.me.nobles[0].needs, counted.me.points) == (sp.Gems(red=4, black=4), 5)


@pytest.mark.parametrize("name", sp.presets())
def test_in_every_game_the_counts_of_a_real_position_can_stand_for_its_cards(name):
    game = sp.Game(2, seed=3, rules=sp.preset(name))
    for move in game.playout("greedy", seed=3).history:
        if game.round > 15 and game.phase == "action":
            break
        game.play(move)
    data = tomllib.loads(game.view(game.seat).to_toml())
    for seat, player in zip(data["players"], game.players, strict=True):
        special = [
            card
            for card in seat.pop("cards")
            if "orient" in name and int(str(card).split()[0]) > 100
        ]
        seat |= {"bonuses": str(player.bonuses), "points": player.points, "cards": special}
        seat["tokens"] = str(player.tokens)
    view = sp.position(data)
    assert view.legal_moves() == game.legal_moves()
    assert [one[:3] for one in view.sample(1).players] == [one[:3] for one in game.players]
    assert sp.position(view.to_toml()).to_toml() == view.to_toml()


def test_marvel_is_typed_by_names_and_its_own_colours():
    game = sp.Game(2, seed=1, rules=sp.preset("marvel"))
    data = tomllib.loads(game.view(0).to_toml())
    data["market"] = [card.name.upper() for row in game.market for card in row]
    data["players"][1] = {
        "bonuses": "3 yellow 2 purple",
        "points": 9,
        "tags": 3,
        "time_token": True,
    }
    view = sp.position(data)
    assert view.market == game.market
    for seed in range(5):
        own = view.sample(seed).extras.seats[1]
        assert (own.tags, own.has_avengers_tile, own.has_time_token) == (3, True, True)
    data["market"][0] = data["market"][0][:-1] + "x"
    with pytest.raises(sp.InvalidValueError, match=f"nearest is card {game.market[0][0].id},"):
        sp.position(data)


@pytest.mark.parametrize(
    ("name", "top", "seats", "message"),
    [
        ("cities", {"cities": [0, 1, 4]}, [{}, {}], "on the back of city 1"),
        ("cities", {"cities": [0]}, [{}, {}], "has 3 cities, not 1"),
        ("cities", {"nobles": [0]}, [{}, {}], "unknown key 'nobles'"),
        ("trading-posts", {}, [{"posts": ["gold counts double"]}, {}], "do not meet post"),
        ("strongholds", {}, [{"strongholds": ["FIRST"]}] * 2, "seat 0 already occupies"),
        ("strongholds", {}, [{"strongholds": ["FIRST"] * 4}, {}], "a seat has 3, not 4"),
        ("strongholds", {"phase": "copy"}, [{}, {}], "has no such step"),
        ("orient", {}, [{"cards": [101]}, {}], 'as in "101 as red"'),
        ("orient", {"phase": "discard"}, [{}, {}], "just acquired"),
        ("marvel", {}, [{"avengers_tile": True}, {}], "needs 3 tags, not 0"),
        ("duel", {"board": ["WWWWW"]}, [{}, {}], "5 rows of 5 cells"),
        ("duel", {}, [{"tokens": "pearl"}, {}], "makes 3 pearl tokens, and the game has 2"),
        ("duel", {}, [{"privileges": 2}, {"privileges": 2}], "has 3 in all"),
        ("duel", {"phase": "colour"}, [{}, {}], "wild card that needs a colour"),
    ],
)
def test_each_games_pieces_are_checked(name, top, seats, message):
    game = sp.Game(2, seed=2, rules=sp.preset(name))
    first = str(game.market[0][0].id)
    seats = [
        {k: [first] * len(v) if k == "strongholds" else v for k, v in s.items()} for s in seats
    ]
    with pytest.raises(sp.InvalidValueError, match=message):
        sp.position(tomllib.loads(game.view(0).to_toml()) | top | {"players": seats})


def test_a_record_whose_decks_do_not_fit_its_start_is_refused(tmp_path):
    path = tmp_path / "game.json"
    sp.position(TYPED).sample(1).save(path)
    path.write_text(path.read_text().replace('"decks": [[3, 17', '"decks": [[17, 3'))
    with pytest.raises(sp.FileFormatError, match="tier 1 does not fit the starting position"):
        sp.Game.load(path)


def test_the_stored_samples_are_still_read(request):
    samples = request.config.rootpath / "tests" / "samples"
    assert sp.position(samples / "position-v1.toml").to_toml() == sp.position(TYPED).to_toml()
    game = sp.Game.load(samples / "game-v2-from-position.json")
    assert [player.points for player in game._opening().players] == [2, 4]
    assert game.outcome.ending == "target"


def test_play_goes_on_from_a_position(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.toml").write_text(TYPED)
    monkeypatch.setattr("sys.stdin", io.StringIO("take white blue red\n1\nundo\nreview\nquit\n"))
    assert main(["play", "--from", "table.toml", "--seed", "1", "--save", "on.json"]) == 0
    shown = capsys.readouterr().out
    assert "You are the 2nd player" in shown
    assert "waits for the end" in shown
    game = sp.Game.load("on.json")
    assert (str(game.history[0]), game.seat, game.round) == ("take white blue red", 1, 2)
    assert main(["play", "on.json", "--from", "table.toml"]) == 2


@pytest.mark.parametrize("name", ["cities+orient+strongholds", "marvel", "duel+counterfeiters"])
def test_any_game_is_played_saved_and_retold(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 14 + "save\nundo\nmoves\nsave\nquit\n"))
    assert main(["play", "--preset", name, "--seed", "1", "--save", "on.json"]) == 0
    shown = capsys.readouterr().out
    assert "The 2nd player (strong)" in shown
    assert shown.count("Saved.") == 2
    assert "Type help" not in shown
    game = sp.Game.load("on.json")
    assert game.rules == sp.preset(name)
    assert game.round > 3
    assert main(["replay", "--preset", name, "--seed", "1"]) == 0
    assert "player wins" in capsys.readouterr().out


def test_the_guides_position_is_read(request):
    guide = (request.config.rootpath / "docs" / "improve.md").read_text()
    view = sp.position(guide.split("```toml\n")[1].split("```")[0])
    assert sp.Move("buy 3") in view.legal_moves()


def test_a_conquest_that_cannot_be_paid_for_is_no_decision():
    rules = sp.preset("strongholds")
    game = sp.Game(2, seed=1, rules=rules)
    data = tomllib.loads(game.view(0).to_toml()) | {"phase": "conquest", "round": 9}
    data["players"][0] |= {"strongholds": [game.market[2][0].id] * 3}
    with pytest.raises(sp.InvalidValueError, match="seat 0 has no such decision"):
        sp.position(data)
