"""Restrictions that hold for some rounds."""

import pickle

import pandas as pd
import pytest
from helpers import ALL_MODULES, assert_same_rows, card, noble, play, staged

import splendor as sp
from splendor.cli import main

DUEL = "duel+counterfeiters"
BANS = [
    *((name, {ban: True}) for name in ("base", DUEL) for ban in ("no_reserve", "no_blind_reserve")),
    *((name, {"tiers": 2, "colours": "red"}) for name in ("base", ALL_MODULES, DUEL)),
    *((name, {"cards": range(1, 30)}) for name in ("base", DUEL)),
    *((name, {"no_nobles": True, "no_take_two": True}) for name in ("base", "marvel")),
    ("orient-2017", {"nobles": [0, 3, 4, 7], "orient_kinds": "double"}),
    *((name, {"posts": [1, 2, 3]}) for name in ("trading-posts", "trading-posts-2017")),
    *((name, {"cities": [1, 2, 3, 4, 5, 6]}) for name in (ALL_MODULES, "cities-2017")),
    ("strongholds", {"no_conquest": True}),
    (DUEL, {"no_privileges": True, "royals": [1, 2], "counterfeiters": [1, 2, 3]}),
    (DUEL, {"victories": ["points", "colour"]}),
]


def played(name, tables="turns", **restriction):
    rules = sp.preset(name).replace(restrictions={1: sp.Restriction(**restriction)})
    return sp.simulate(
        200 if name == "strongholds" else 60,
        bots=["greedy", "random"][:: -1 if name == DUEL else 1],
        rules=rules,
        seed=1,
        tables=tables,
    )


@pytest.mark.parametrize(("name", "ban"), BANS, ids=str)
def test_it_is_the_lasting_restriction_within_its_rounds_and_none_before(name, ban):
    free, lasting = played(name), played(name, **ban)
    assert not lasting.turns.equals(free.turns)
    assert_same_rows(played(name, rounds=(1, 200), **ban), lasting, ("games", "seats", "turns"))
    for rounds, like in (((1, 24), lasting), ((25, 30), free)):
        timed = played(name, rounds=rounds, **ban)
        early = (run.turns.query("round < 25").reset_index(drop=True) for run in (timed, like))
        pd.testing.assert_frame_equal(*early)
        assert_same_rows(timed, played(name, (), rounds=rounds, **ban))


@pytest.mark.parametrize("bot", ["random", "heuristic", "strong", "expert:budget=5"])
def test_every_bot_keeps_to_just_those_rounds(bot):
    rules = sp.Rules(restrictions={0: sp.Restriction(no_reserve=True, rounds=(3, 5))})
    turns = sp.simulate(60, bots=bot, rules=rules, seed=1, tables="turns").turns
    reserving = turns[turns["action"].isin(["reserve", "reserve_deck"])].groupby("seat")["round"]
    first, second = (set(rounds) for _, rounds in reserving)
    assert (first & {3, 4, 5}, bool(second & {3, 4, 5})) == (set(), True)
    assert min(first) < 3 < 5 < max(first)


def test_a_noble_waits_until_the_rounds_are_over():
    ban = {0: sp.Restriction(no_nobles=True, no_take_two=True, rounds=(1, 2))}
    game = staged([card(0), card(1, black=9)], nobles=[noble(0, white=1)], restrictions=ban, gems=7)
    with pytest.raises(sp.IllegalMoveError, match="restriction forbids it"):
        game.play("take red red")
    play(game, "buy 0", *["take white blue green"] * 3)
    assert game.players[0].points == 0
    assert play(game, "take red red").players[0].points == 3


def test_a_withheld_victory_counts_afterwards():
    ban = sp.Restriction(victories=["points", "crowns", "colour"], rounds=(1, 60))
    rules = sp.preset("duel").replace(restrictions=[ban, ban])
    games = sp.simulate(30, bots="greedy", rules=rules, seed=1).games.query("ending == 'target'")
    assert (games["rounds"].min(), len(games) > 20) == (61, True)


def test_a_study_adds_it_to_a_lasting_restriction_and_the_reverse():
    timed, lasting = sp.Restriction(tiers=1, rounds=range(2, 6)), sp.Restriction(no_reserve=True)
    both = sp.Restriction(tiers=1, rounds=(2, 5), always=lasting)
    options = {"bot": "heuristic", "games": 200, "seed": 1}
    for own, added in ((timed, lasting), (lasting, timed)):
        rules = sp.Rules(restrictions=[own, own])
        study = sp.restricted_play({"more": added}, rules=rules, **options)
        runs = [
            sp.simulate(100, bots="heuristic", seed=1, rules=sp.Rules(restrictions=seats)).seats
            for seats in ([both, own], [own, both])
        ]
        rates = [run["win"][seat::2].mean() for seat, run in enumerate(runs)]
        assert study.table["win_rate"][0] == pytest.approx(sum(rates) / 2)
    with pytest.raises(sp.InvalidValueError, match="one span of rounds"):
        sp.restricted_play(
            {"x": sp.Restriction(tiers=1, rounds=9)},
            rules=sp.Rules(restrictions=[timed]),
            **options,
        )


def test_it_travels_in_files_pickles_and_flags(tmp_path, capsys):
    ban = sp.Restriction(no_reserve=True, rounds=(3, 5), always=sp.Restriction(colours="red"))
    rules = sp.Rules(restrictions={1: ban})
    rules.save(tmp_path / "rules.toml")
    assert sp.Rules.load(tmp_path / "rules.toml") == pickle.loads(pickle.dumps(rules)) == rules
    settings = ["no_reserve=true", "rounds=3,5", "always.colours=red"]
    flags = [word for one in settings for word in ("--set", f"restrictions.1.{one}")]
    assert main(["simulate", "--games", "1", "--bot", "greedy", *flags]) == 0
    assert repr(rules) in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "fields",
    [
        *({"tiers": 1, "rounds": rounds} for rounds in ((5, 3), (0, 2), (1, 2, 3), (), "soon")),
        {"rounds": (1, 2)},
        {"tiers": 1, "always": sp.Restriction(tiers=2)},
    ],
    ids=str,
)
def test_bad_rounds_are_refused(fields):
    with pytest.raises(sp.InvalidValueError, match="round"):
        sp.Restriction(**fields)
