"""The tables of turns and purchases, as they grow in memory."""

import pytest
from helpers import assert_same_rows

import splendor as sp

TABLES = ("turns", "purchases")


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_each_row_is_what_the_game_shows(bot):
    run = sp.simulate(
        70, players=3, bots=bot, seed=1, tables=TABLES, rules=sp.Rules(gold_per_reserve=2)
    )
    for number in (0, 63, 64, 69):
        game, rows = sp.Game(3, seed=1, number=number, rules=run.rules), []
        before = game.players[0].tokens
        for move in run.replay(number).history:
            seat = game.seat
            if game.phase == "action":
                before, returned = game.players[seat].tokens, 0
            game.play(move)
            returned += move.kind == "return"
            if game.phase in ("action", "over"):
                player = game.players[seat]
                changes = [now - then for now, then in zip(player.tokens, before, strict=True)]
                rows.append([seat, *changes, returned, player.points])
        turns = run.turns[run.turns["game"] == number]
        assert turns[["seat", *sp.Gems._fields, "returned", "points"]].to_numpy().tolist() == rows


def test_tables_that_outgrow_their_first_guess_lose_nothing(monkeypatch):
    options = {"bots": "random", "seed": 1, "tables": TABLES}
    usual = sp.simulate(300, **options)
    monkeypatch.setattr("splendor.batch.tables._MARGIN", 0.3)
    monkeypatch.setattr("splendor.batch.jobs.largest_chunk", lambda contest, log: 7)
    assert_same_rows(sp.simulate(300, **options), usual, TABLES)
    assert {str(dtype) for dtype in usual.turns.dtypes} == {"int64", "Int64", "category"}
