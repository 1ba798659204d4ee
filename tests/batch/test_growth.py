"""Work that grows in step with its size, counted in calls, and sizes that say they are long."""

import collections
import io
import itertools
import types
import warnings
from concurrent.futures import Executor, Future

import pytest

import splendor as sp
from splendor.batch import chunks, jobs, progress
from splendor.cli import main


def counting(monkeypatch, owner, *names):
    calls = collections.Counter()
    for name in names:
        original = getattr(owner, name)

        def counted(*given, name=name, original=original, **options):
            calls[name] += 1
            return original(*given, **options)

        monkeypatch.setattr(owner, name, counted)
    return calls


def test_play_and_replay_do_not_reread_the_game_at_each_move(tmp_path, monkeypatch):
    calls = counting(monkeypatch, type(sp.Game()._adapter), "history", "player")
    bans = [sp.Restriction(no_reserve=True, tiers=(1, 2, 3))] * 2
    readings = []
    for rounds in (5, 50):
        rules, record = tmp_path / f"{rounds}.toml", tmp_path / f"{rounds}.json"
        sp.Rules(max_rounds=rounds, restrictions=bans, gems=7).save(rules)
        monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 4 * rounds))
        calls.clear()
        main(f"play --seed 1 --bot random --rules {rules} --save {record}".split())
        in_play = calls["history"]
        calls.clear()
        main(["replay", str(record)])
        readings.append((in_play, calls["history"], calls["player"]))
        assert sp.Game.load(record).round == rounds
    assert readings[0] == readings[1]


def test_many_variants_do_not_mean_many_more_chunks_or_compilations(monkeypatch):
    variants = {str(n): sp.Rules(max_rounds=1, target_points=n) for n in range(1, 101)}
    plays = counting(monkeypatch, jobs.Contest, "play")
    compilations = counting(monkeypatch, jobs, "adapter_for")
    sp.compare(variants, bot="random", games=256, seed=1, workers=1)
    assert plays["play"] <= 2 * 101
    assert compilations["adapter_for"] <= 2 * 101


def test_a_studys_chunks_on_a_cluster_last_four_seconds(monkeypatch):
    """On a worker that says it plays 25,000 games a second."""
    lengths = []

    class Cluster(Executor):
        def submit(self, function, *arguments):
            tally, _ = function(*arguments)
            lengths.append(tally.deals)
            future = Future()
            future.set_result((tally, tally.deals / 25_000))
            return future

    call = {"bot": "random", "rules": sp.Rules(max_rounds=1), "games": 400_000, "seed": 1}
    study = sp.first_player_advantage(2, executor=Cluster(), workers=1, **call)
    assert max(lengths) == pytest.approx(100_000, abs=5)
    assert study.table.equals(sp.first_player_advantage(2, **call).table)


@pytest.fixture
def slow_clock(monkeypatch):
    """Each chunk is of the first size, and seems to take a second."""
    clock = types.SimpleNamespace(monotonic=itertools.count().__next__)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(
        chunks, "time", types.SimpleNamespace(perf_counter=itertools.count().__next__)
    )
    warnings.simplefilter("error")


@pytest.mark.parametrize(
    ("size", "words"),
    [
        ({"precision": 1e-6}, r"9\d0,000,000,000 more games will take about \d\d years"),
        ({"games": 10**7}, "10,000,000 more games will take about 3 hours"),
    ],
)
def test_a_long_study_says_so_at_its_start(slow_clock, size, words):
    with pytest.raises(UserWarning, match=f"first_player_advantage, 2 players: about {words}"):
        sp.first_player_advantage(2, bot="greedy", seed=1, workers=1, **size)


@pytest.mark.slow
def test_a_long_run_says_so_once_and_a_short_one_never(slow_clock):
    call = {"bots": "random", "rules": sp.Rules(max_rounds=1), "seed": 1, "workers": 1}
    sp.simulate(50_000, **call)
    with pytest.warns(UserWarning, match="simulate: .* about 13 minutes") as caught:
        sp.simulate(800_000, **call)
    assert len(caught) == 1
