import dataclasses
import functools
import json
import pickle
import re
import shutil
import statistics
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLES, assert_same_rows

import splendor as sp
from splendor import _core as core
from splendor.bots.learned import expert_fields
from splendor.games.registry import spec_of
from splendor.training import checkpoints
from splendor.training.calibration import calibrated
from splendor.training.learner import adopted
from splendor.util.data import BASE_DATA

SAMPLE = SAMPLES / "training-v1"
SMALL = {"players": (2, 3), "generations": 2, "positions": 2000, "seed": 1}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return sp.train_expert(tmp_path_factory.mktemp("trained"), workers=1, **SMALL)


@pytest.mark.slow
def test_a_stopped_training_resumes_to_the_same_weights_on_other_workers(
    trained, tmp_path, monkeypatch
):
    save = checkpoints.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(checkpoints, "save", save_and_stop)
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


def test_calibration_brings_an_openings_chances_towards_how_experts_games_end(monkeypatch):
    monkeypatch.setattr("splendor.training.calibration._PRIOR_GAMES", 0)
    monkeypatch.setattr("splendor.training.calibration._BUDGET", 1)
    game = sp.Game(2, seed=1)
    misled = dataclasses.replace(sp.ExpertBot()._loaded().networks[2], seat_odds=(9, 1))
    assert misled.calibrated([1, 1], 1) == pytest.approx([0.9, 0.1])
    assert misled.calibrated([1, 1], 30) == pytest.approx([0.5, 0.5])
    with ThreadPoolExecutor(1) as pool:
        mended = calibrated(misled, [game._adapter], 200, 1, pool)
    assert mended.calibrated([1, 1], 1) == pytest.approx([0.5, 0.5], abs=0.1)
    assert 1 < mended.seat_odds[0] < 9


@pytest.mark.slow
def test_fine_tuning_learns_a_rule_that_the_expert_gets_wrong(tmp_path, capsys):
    rules = sp.Rules(target_points=3, noble_count=0)
    options = {"players": 2, "generations": 1, "positions": 200_000, "seed": 1}
    tuned = sp.train_expert(tmp_path, start="expert", rules=rules, **options)
    verdict = (tmp_path / "verdict.txt").read_text()
    assert "With 2 players the trained network beats its start" in verdict
    assert capsys.readouterr().err == verdict
    assert tuned._loaded().networks[2].sharpness != sp.ExpertBot()._loaded().networks[2].sharpness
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
        (lambda about, arrays: about.update(format_version=4), "upgrade splendor"),
        (lambda about, arrays: about.update(game="chess"), "unknown game"),
        (lambda about, arrays: arrays.pop("2_policy_traits"), "damaged"),
        (lambda about, arrays: arrays.update({"2_sharpness": np.array(0.0)}), "sharpness"),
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
    assert json.loads((folder / "manifest.json").read_text())["format_version"] == 3
    assert (stored._loaded().networks[2].has_policy, resumed._loaded().networks[2].has_policy) == (
        False,
        True,
    )


@pytest.mark.parametrize(("version", "start"), [(1, "1-9db297e8"), (2, "5fefb469")])
def test_a_fine_tuning_resumes_though_the_shipped_weights_have_changed(tmp_path, version, start):
    folder = shutil.copytree(SAMPLES / f"training-v{version}", tmp_path / "training")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["settings"]["start"] = start
    (folder / "manifest.json").write_text(json.dumps(manifest))
    options = {"players": 2, "generations": 2, "positions": 1}
    with pytest.raises(sp.StorageError, match="start = "):
        sp.train_expert(folder, start=sp.ExpertBot(weights=SAMPLE / "weights.npz"), **options)
    versions = {sp.train_expert(folder, start="expert", **options).version for _ in range(2)}
    assert len(versions) == 1


@pytest.mark.parametrize(("version", "digest"), [(2, "03cb8b9f"), (3, "e51aec81")])
def test_a_later_folder_opens_and_resumes(tmp_path, version, digest):
    sample = SAMPLES / f"training-v{version}"
    folder = shutil.copytree(sample, tmp_path / "training")
    stored = sp.StrongBot(weights=folder / "weights.npz")
    assert stored.version.endswith(f"-{digest}")
    resumed = sp.train_expert(folder, players=2, generations=2, positions=1)
    assert sp.StrongBot(weights=resumed.weights).version != stored.version
    assert (folder / "history.csv").read_text().startswith((sample / "history.csv").read_text())
    # Weights that were tuned for a dear deck at its own scale must go on reading it so.
    for bot in (stored, resumed):
        assert bot._loaded().networks[2].scales_prices == (version > 2)


@pytest.mark.slow
def test_a_generation_that_loses_to_its_parent_is_not_handed_out(tmp_path, monkeypatch):
    monkeypatch.setattr("splendor.training.trainer._TUNING_RATE", 10.0)  # which ruins it
    options = {"players": 2, "generations": 1, "positions": 20_000, "seed": 1, "progress": False}
    assert sp.train_expert(tmp_path, start="expert", **options).version == sp.ExpertBot().version
    assert float((tmp_path / "history.csv").read_text().split(",")[-1]) < 0.4


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
@pytest.mark.parametrize("kind", [sp.StrongBot, functools.partial(sp.ExpertBot, budget=200)])
def test_a_network_without_a_policy_plays_well(tmp_path, kind):
    def as_version_1(about, arrays):
        about.update(format_version=1)
        for name in [name for name in arrays if "policy" in name or "sharpness" in name]:
            del arrays[name]
        arrays.update({f"{n}_traits": arrays[f"{n}_traits"][:1146] for n in (2, 3, 4)})

    rewritten(BASE_DATA / "expert.npz", tmp_path / "old.npz", as_version_1)
    run = sp.simulate(60, bots=["heuristic", kind(weights=tmp_path / "old.npz")], seed=1)
    assert run.seats.win[1::2].mean() > 0.8


def test_a_network_of_the_base_game_keeps_its_values_where_the_modules_add_nothing():
    spec, base = spec_of(sp.preset("trading-posts")), sp.ExpertBot()._loaded().networks[2]
    barred = sp.Restriction(posts=range(1, 6))
    modules = sp.Rules(preset="trading-posts", restrictions=[barred] * 2)
    chances = []
    for rules, network in ((sp.Rules(), base), (modules, adopted(spec, base))):
        game = sp.Game(2, seed=1, rules=rules)
        for move in sp.Game(2, seed=1).playout(seed=1).history[:20]:
            game.play(move)
        fields = expert_fields(network, 1, game._adapter)
        experts = core.Lineup(game._adapter.spec.engine, [fields], core.Flag())
        chances.append(game._position.chances(experts, 1, 0))
    assert chances[0] == chances[1]


@pytest.mark.slow
def test_many_verdicts_allow_for_their_number(tmp_path):
    """Ten games give a lone match a range of about 50 percentage points."""
    games = [sp.Rules(max_rounds=100 + at) for at in range(40)]
    options = {"players": 2, "generations": 1, "positions": 500, "seed": 1, "progress": False}
    sp.train_expert(tmp_path, rules=games, start="expert", **options)
    *lines, last = (tmp_path / "verdict.txt").read_text().splitlines()
    assert last == "The ranges allow for checking 40 things at once."
    assert all("does not clearly beat" in line for line in lines)
    ranges = [re.search(r"\(([\d.]+)% to ([\d.]+)%\)", line).groups() for line in lines]
    assert statistics.median(float(high) - float(low) for low, high in ranges) > 60


@pytest.mark.slow
def test_one_network_for_several_games_from_the_base_game(tmp_path):
    games = [sp.preset("cities+orient"), sp.preset("marvel")]
    options = {"players": 2, "generations": 1, "positions": 6000, "seed": 1, "progress": False}
    bot = sp.train_expert(tmp_path, rules=games, start="base", **options)
    verdict = (tmp_path / "verdict.txt").read_text()
    for rules in games:
        assert f"({rules.preset})" in verdict
        run = sp.simulate(
            40, bots=[sp.StrongBot(weights=bot.weights), "random"], rules=rules, seed=1
        )
        assert run.seats.win[run.seats.seat == 0].mean() > 0.75  # far from an even share
    with pytest.raises(sp.InvalidValueError, match="one network cannot play both"):
        sp.train_expert(tmp_path / "other", rules=[sp.Rules(), games[0]], **options)
    with pytest.raises(sp.InvalidValueError, match="for another game"):
        sp.train_expert(tmp_path / "other", start=bot, **options)
