import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_rows

import splendor as sp
from splendor.training import _checkpoints

SAMPLE = Path(__file__).parents[1] / "samples" / "training-v1"
SMALL = {"players": (2, 3), "generations": 2, "positions": 2000, "seed": 1}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return sp.train_expert(tmp_path_factory.mktemp("trained"), workers=1, **SMALL)


def test_a_stopped_training_resumes_to_the_same_weights_on_other_workers(
    trained, tmp_path, monkeypatch
):
    save = _checkpoints.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(_checkpoints, "save", save_and_stop)
    for stop in range(4):
        with pytest.raises(KeyboardInterrupt):
            sp.train_expert(tmp_path, workers=3, **SMALL | {"seed": None if stop else 1})
    assert sp.train_expert(tmp_path, **SMALL).version == trained.version
    assert len((tmp_path / "history.csv").read_text().splitlines()) == 5


def test_other_settings_are_refused_and_lose_nothing(trained):
    with pytest.raises(sp.StorageError, match="seed = 1, not 2"):
        sp.train_expert(Path(trained.weights).parent, **SMALL | {"seed": 2})
    assert sp.ExpertBot(weights=trained.weights) == trained
    with pytest.raises(sp.InvalidValueError, match="trained for 2 and 3 players, not for 4"):
        sp.simulate(1, players=4, bots=trained)


def test_fine_tuning_learns_a_rule_that_the_expert_gets_wrong(tmp_path):
    rules = sp.Rules(target_points=3, noble_count=0)
    options = {"players": 2, "generations": 1, "positions": 300_000, "seed": 1}
    tuned = sp.train_expert(tmp_path, start="expert", rules=rules, **options)
    bots = [f"expert:budget=1,weights={tuned.weights}", "expert:budget=1"]
    with pytest.warns(sp.UntrainedRulesWarning) as caught:
        table = sp.tournament(bots, games=3000, rules=rules, seed=1).table
    assert not any("weights" in str(warning.message) for warning in caught)
    assert (table.bot[0], table.low[0] > 0.5) == (bots[0], True)
    untouched = [sp.simulate(3, players=3, bots=bot, seed=1).games for bot in bots]
    assert untouched[0].equals(untouched[1])


def test_weights_travel_with_the_bot(trained, tmp_path):
    shutil.copy(trained.weights, tmp_path / "mine.npz")
    bot = sp.ExpertBot(budget=1, weights=tmp_path / "mine.npz")
    (tmp_path / "mine.npz").unlink()
    options = {"seed": 1, "rules": sp.Rules(max_rounds=60)}
    there = sp.simulate(4, bots=pickle.loads(pickle.dumps(bot)), **options)
    assert_same_rows(there, sp.simulate(4, bots=bot, **options))
    assert there.bot_versions[0] == trained.version != sp.ExpertBot().version


def rewritten(source, target, change):
    arrays = dict(np.load(source))
    about = json.loads(arrays["about"].item())
    change(about, arrays)
    np.savez(target, **arrays | {"about": np.array(json.dumps(about).encode())})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda about, arrays: about.update(format_version=2), "upgrade splendor"),
        (lambda about, arrays: about.update(format="x"), "not weights"),
        (lambda about, arrays: about.update(coverage=[]), "damaged"),
        (lambda about, arrays: arrays.pop("2_parts"), "damaged"),
        (lambda about, arrays: arrays.update({"2_merit": np.zeros(3, "i2")}), "wrong shape"),
        (lambda about, arrays: arrays.update({"2_merit": np.array([print], object)}), "damaged"),
    ],
)
def test_bad_weights_are_refused(trained, tmp_path, change, cause):
    rewritten(trained.weights, tmp_path / "bad.npz", change)
    with pytest.raises(sp.FileFormatError, match=cause):
        sp.ExpertBot(weights=tmp_path / "bad.npz")


def test_files_that_are_no_weights_are_refused(trained, tmp_path):
    content, path = Path(trained.weights).read_bytes(), tmp_path / "bad.npz"
    for bad in (b"", b"id,tier\n", content[:5000], content[:900] + b"!" * 9 + content[909:]):
        path.write_bytes(bad)
        with pytest.raises(sp.FileFormatError, match="damaged"):
            sp.ExpertBot(weights=path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("about.npy", bytes(51_000_000))
    with pytest.raises(sp.FileFormatError, match="too large"):
        sp.ExpertBot(weights=path)


def test_a_folder_of_version_1_opens_and_resumes(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "training")
    stored = sp.ExpertBot(weights=folder / "weights.npz")
    assert stored.version.endswith("-fbea65b9")
    resumed = sp.train_expert(folder, players=2, generations=2, positions=1)
    assert resumed.version != stored.version
    assert (folder / "history.csv").read_text().startswith((SAMPLE / "history.csv").read_text())
