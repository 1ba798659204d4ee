"""The tables of states and offers, and estimates from any table."""

import numpy as np
import pandas as pd
import pytest
from helpers import SOME_GAMES

import splendor as sp


def positions_before_turns(game):
    board, is_begun = game._opening(), False
    for move in game.history:
        if board.phase == "action" and not is_begun:
            yield board
        is_begun = move.kind in ("privilege", "replenish") or (is_begun and board.phase != "action")
        board.play(move)


def row_of(board):
    me, points = board.players[board.seat], [player.points for player in board.players]
    row = {"round": board.round, "seat": board.seat, "points": points.pop(board.seat)}
    row |= {"lead": me.points - max(points), "cards": len(me.cards), "hand": len(me.reserved)}
    for name, gems in {"bank": board.bank, "tokens": me.tokens}.items():
        row |= {f"{name}_{kind}": count for kind, count in gems._asdict().items()}
    if "duel" in board.rules.preset:
        own = board.extras.seats[board.seat]
        row |= {"crowns": own.crowns, "privileges": own.privileges}
    return row | {f"bonuses_{kind}": getattr(me.bonuses, kind) for kind in sp.Gems._fields[:5]}


def offers_of(board):
    buys = {move.card for move in board.legal_moves() if move.kind == "buy"}
    hand = set(board.players[board.seat].reserved)
    rows = (*board.market, *getattr(board.extras, "orient_market", ()))
    cards = {card for row in rows for card in row if card} | hand
    return {(card.id, card.tier, card in hand, card.id in buys) for card in cards}


@pytest.mark.parametrize("name", SOME_GAMES)
def test_the_rows_are_the_positions_before_each_turn(name):
    players = 2 if "duel" in name else 3
    call = {"bots": "random", "rules": sp.preset(name), "tables": ["states", "offers"]}
    run = sp.simulate(2, players=players, seed=3, **call)
    states = run.states[run.states["game"] == 1].to_dict("records")
    offers = run.offers[run.offers["game"] == 1].groupby("turn")
    boards = positions_before_turns(run.replay(1))
    for turn, (board, row) in enumerate(zip(boards, states, strict=True)):
        assert row == {"game": 1, "turn": turn} | row_of(board)
        shown = offers.get_group(turn)[["card", "tier", "reserved", "affordable"]]
        assert set(shown.itertuples(index=False, name=None)) == offers_of(board)


def test_a_function_as_a_bot_gives_the_same_kind_of_rows():
    run = sp.simulate(3, bots=lambda view, moves, rng: rng.choice(moves), seed=1, tables="states")
    boards = positions_before_turns(run.replay(2))
    assert [row_of(board)["lead"] for board in boards] == list(
        run.states.query("game == 2")["lead"]
    )


def test_rows_of_one_game_count_once_and_missing_values_not_at_all():
    table = pd.DataFrame({"game": range(40), "side": ["a", "b"] * 20, "x": np.arange(40.0) % 7})
    once = sp.estimate(table, "x", by="side")
    assert list(once) == ["side", "mean", "low", "high", "count"]
    assert list(once["mean"]) == list(table.groupby("side")["x"].mean())
    gaps = table.assign(game=table["game"] + 100, x=np.nan)
    pd.testing.assert_frame_equal(sp.estimate(pd.concat([table] * 9 + [gaps]), "x", ["side"]), once)
    assert list(sp.estimate(table.set_index("game"), "x")["count"]) == [40]
    assert sp.estimate(gaps, "x", "side").empty


def test_a_rate_that_was_never_seen_has_an_interval_within_its_range():
    table = pd.DataFrame({"game": range(50), "won": pd.array([False] * 49 + [None], "boolean")})
    (row,) = sp.estimate(table, "won").to_dict("records")
    assert (row["mean"], row["low"], row["count"]) == (0, 0, 49)
    assert 0.05 < row["high"] < 0.09


@pytest.mark.slow
def test_the_intervals_cover_95_percent_of_the_time():
    """Each batch of games is an experiment, and all of them together stand for the truth."""
    run = sp.simulate(16_000, bots="heuristic", seed=1, tables="states")
    rows = run.states.loc[run.states["hand"] > 0, ["game", "seat", "lead", "points"]]
    rows = rows.merge(run.seats[["game", "seat", "win"]])
    rows = rows.assign(batch=rows["game"] // 80, lead=np.sign(rows["lead"]))
    for column in ("win", "points"):
        truth = rows.groupby("lead")[column].mean()
        honest, naive = (
            found["lead"].map(truth).between(found["low"], found["high"]).mean()
            for table in (rows, rows.assign(game=range(len(rows))))
            for found in [sp.estimate(table, column, by=["batch", "lead"])]
        )
        assert naive < 0.85 < 0.93 < honest < 0.985


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda seats: (seats.drop(columns="game"), "win"), "needs its column 'game'"),
        (lambda seats: (seats.drop(columns="win"), "win"), "merge it in from run.seats"),
        (lambda seats: (seats, "bot"), "does not hold numbers"),
        (lambda seats: (seats.assign(x=np.inf), "x"), "infinite"),
        (lambda seats: (seats, "win", "colour"), "no column 'colour'"),
        (lambda seats: (seats.assign(count=1), "win", "count"), "two columns called 'count'"),
        (lambda seats: (seats["win"], "win"), "must be a DataFrame"),
    ],
)
def test_a_bad_question_is_named(arguments, message):
    with pytest.raises(sp.InvalidValueError, match=message):
        sp.estimate(*arguments(sp.simulate(3, bots="greedy", seed=1).seats))
