"""What `analyse` gives when it is told nothing but the position."""

import json
import pickle

import pytest
from helpers import card, midgame, staged

import splendor as sp
from splendor.cli import main
from splendor.studies import analysis

COLUMNS = ["move", "win_rate", "low", "high", "behind", "behind_low", "behind_high", "playouts"]


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    stages = analysis._STAGES
    monkeypatch.setattr(
        "splendor.studies.analysis._STAGES", [s._replace(effort=s.effort / 10) for s in stages]
    )


def test_the_expert_ranks_every_move_from_what_the_mover_knows():
    game = midgame(2, 4, 20)
    table = sp.analyse(game, seed=1, workers=1)
    assert list(table.columns) == COLUMNS
    assert sorted(table["move"]) == sorted(map(str, game.legal_moves()))
    assert table["win_rate"].is_monotonic_decreasing
    assert (table["low"] <= table["win_rate"]).all()
    assert (table["win_rate"] <= table["high"]).all()
    assert table["playouts"][0] > table["playouts"].iloc[-1]
    assert table.attrs["bots"] == ("expert", "expert")
    twin = sp.analyse(game.view(game.seat).sample(9), seed=1, workers=2)
    assert table.equals(twin)
    assert twin.attrs == table.attrs
    slow = sp.analyse(game, bot="expert:budget=400", playouts=8, seed=2)
    assert slow.set_index("move").loc[table["move"][0], "behind"] < 0.02


def test_the_plan_names_the_card_that_the_best_move_works_towards():
    dear = [card(at, 0, "black", black=9) for at in range(2, 8)]
    game = staged(
        [card(1, 15, "red", white=2, blue=1), *dear],
        moves=["take white blue red", "take green red black"],
    )
    with pytest.warns(sp.UntrainedRulesWarning):
        table = sp.analyse(game, seed=1)
    assert table.attrs["plan"][0] == 1
    assert "card 1 (tier 1 red, 15 points)" in table.attrs["plan_text"]
    assert str(table).endswith(table.attrs["plan_text"])
    assert "15 points" in table._repr_html_()
    assert pickle.loads(pickle.dumps(table)).equals(table)


def test_playouts_alone_still_mean_the_released_bot():
    game = midgame(2, 4, 20)
    table = sp.analyse(game, playouts=10, seed=1)
    assert table.equals(sp.analyse(game, bot="heuristic:noise=0.05", playouts=10, seed=1))
    assert "plan" not in table.attrs
    other = sp.analyse(sp.Game(2, seed=1, rules=sp.preset("marvel")), playouts=1, seed=1)
    assert other.attrs["bots"][0] == "strong:noise=0.05"


@pytest.mark.parametrize("name", ["base", "marvel", "duel"])
def test_the_command_and_the_functions_take_a_file(name, tmp_path, capsys):
    view, path = sp.Game(2, seed=1, rules=sp.preset(name)).view(0), tmp_path / "table.toml"
    path.write_text(view.to_toml())
    assert sp.win_chances(path, seed=1) == sp.win_chances(view, seed=1)
    assert main(["analyse", str(path), "--seed", "1", "--format", "json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["move"] for row in printed["table"]] == list(sp.analyse(view, seed=1)["move"])
    assert main(["analyse", str(path), "--bot", "greedy", "--playouts", "5"]) == 0
    assert "the plan" in capsys.readouterr().out
