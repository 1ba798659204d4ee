import json

import pytest
from helpers import SAMPLES, play, random_rules

import splendor as sp

SAMPLE = SAMPLES / "game-v1.json"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("decisions", [0, 11, None])
def test_a_game_survives_a_record(tmp_path, seed, decisions):
    game = sp.Game(2 + seed % 3, seed=seed, rules=random_rules(seed) if seed else None)
    play(game, *game.playout("random", seed=1).history[:decisions])
    game.save(tmp_path / "game.json")
    loaded = sp.Game.load(tmp_path / "game.json")
    assert (loaded.rules, loaded.history, loaded.seed) == (game.rules, game.history, seed)
    assert str(loaded.playout("greedy", seed=2)) == str(game.playout("greedy", seed=2))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_records_open(tmp_path, encoding):
    (tmp_path / "game.json").write_text(SAMPLE.read_text(), encoding, newline="\r\n")
    game = sp.Game.load(tmp_path / "game.json")
    assert (game.outcome, len(game.history)) == (("target", (1,), (7, 15)), 86)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (
            {"moves": ["take white blue red", "buy 999"]},
            "move 2: cannot buy 999: .*neither face up",
        ),
        ({"moves": [7]}, "move 1: 7 is not a move"),
        ({"moves": "pass"}, "'moves' must be a list"),
        ({"format": "other"}, "no game record"),
        ({"format_version": 3}, "format version 3"),
        ({"nobles": [0, 0, 1]}, "noble 0 appears 2 times"),
        ({"rules": {"cards": "cards.csv"}}, "not named by a path"),
    ],
)
def test_a_bad_record_names_the_move_and_the_reason(tmp_path, changes, cause):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | changes))
    with pytest.raises(sp.FileFormatError, match=f"game.json: .*{cause}"):
        sp.Game.load(tmp_path / "game.json")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "game.json").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(sp.StorageError, match=r"game\.json: No space left"):
        sp.Game(2).save(tmp_path / "game.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
