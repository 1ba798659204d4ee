"""Games played by two other engines. The file is kept outside the project."""

import gzip
import json
import os
from pathlib import Path

import pytest
from helpers import ROOT, texts

import splendor as sp
from splendor.decks.gems import spell

USUAL_PLACE = ROOT.parent / "shared" / "data" / "reference_games.jsonl.gz"
PATH = Path(os.environ.get("SPLENDOR_REFERENCE_GAMES", USUAL_PLACE))


def spelt(counts):
    return spell(sp.Gems(**counts) if isinstance(counts, dict) else sp.Gems(*counts))


def legal_texts(legal):
    moves = {str(sp.Move("take " + take.replace("+", " "))) for take in legal["take"]}
    for kind in ("reserve", "reserve_deck", "buy"):
        moves |= {f"{kind.replace('_', ' ')} {number}" for number in legal[kind]}
    return moves or {"pass"}


def action_text(action):
    return {
        "take": lambda: f"take {spelt(action['gems'])}",
        "reserve": lambda: f"reserve {action['card']}",
        "reserve_deck": lambda: f"reserve deck {action['tier']}",
        "buy": lambda: f"buy {action['card']} with {spelt(action['pay']) or 'nothing'}",
        "pass": lambda: "pass",
    }[action["type"]]()


def replay_turn(game, turn):
    assert (game.seat, game.phase) == (turn["seat"], "action")
    assert texts(game.legal_moves()) == legal_texts(turn["legal"])
    nobles_before = game.players[turn["seat"]].nobles
    game.play(action_text(turn["action"]))
    for kind in spelt(turn["return"]).split():
        game.play(f"return {kind}")
    if game.phase == "noble":
        game.play(f"noble {turn['noble']}")
    player, after = game.players[turn["seat"]], turn["after"]
    visitors = [noble.id for noble in player.nobles[len(nobles_before) :]]
    assert visitors == ([] if turn["noble"] is None else [turn["noble"]])
    assert (list(game.bank), list(player.tokens)) == (after["bank"], after["tokens"])
    assert (list(player.bonuses[:5]), player.points) == (after["bonuses"], after["points"])


@pytest.mark.slow
@pytest.mark.skipif(not PATH.exists(), reason="no reference games; set SPLENDOR_REFERENCE_GAMES")
def test_all_reference_games_replay():
    with gzip.open(PATH, "rt") as lines:
        records = [json.loads(line) for line in lines]
    assert len(records) == 90
    for record in records:
        game = sp.Game.from_deal(record["players"], record["decks"], record["nobles"])
        for turn in record["turns"]:
            replay_turn(game, turn)
        assert list(game.outcome.points) == record["result"]["points"]
        assert list(game.outcome.winners) == record["result"]["winners"]
        assert [len(player.cards) for player in game.players] == record["result"]["cards"]
