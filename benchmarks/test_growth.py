"""CPU time for each round or variant at larger sizes, against the usual size (1 is linear)."""

import contextlib
import io
import subprocess
import sys
import time

import pytest

import splendor as sp
from splendor.cli import main

pytestmark = pytest.mark.speed

USUAL_ROUNDS = 30
USUAL_VARIANTS = 40


@pytest.fixture
def growth(benchmark, report):
    def measure(name, prepare, usual, factors=(10, 100)):
        """`prepare(size)` gives the work. The time at size 1, for starting up, is taken off."""
        sizes = [1, usual, *(usual * factor for factor in factors)]
        works, best = [prepare(size) for size in sizes], [float("inf")] * len(sizes)

        def each_once():
            for at, work in enumerate(works):
                # As long as the next size, or the best of a few short runs would be too lucky.
                repeats, started = 10 if sizes[at] <= usual else 1, time.process_time()
                for _ in range(repeats):
                    work()
                best[at] = min(best[at], (time.process_time() - started) / repeats)

        benchmark.pedantic(each_once, rounds=3)
        base, *larger = ((t - best[0]) / (n - 1) for t, n in zip(best[1:], sizes[1:], strict=True))
        ratios = (f"{cost / base:.2f} at {n}x" for cost, n in zip(larger, factors, strict=True))
        report(name, f"{', '.join(ratios)}; {base * 1e3:.2f} ms each at {usual}")

    return measure


def command(*words):
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(list(map(str, words))) == 0


def endless(rounds):
    """Nobody may buy, so players take and return tokens until the round limit."""
    ban = sp.Restriction(tiers=(1, 2, 3), no_reserve=True)
    return sp.Rules(max_rounds=rounds, restrictions=[ban, ban], gems=7)


def test_replay(growth, tmp_path):
    def prepare(rounds):
        file, game = tmp_path / f"{rounds}.json", sp.Game(seed=1, rules=endless(rounds))
        game.playout("random", seed=1).save(file)
        assert sp.Game.load(file).round == rounds
        return lambda: command("replay", file)

    growth("splendor replay, for each round", prepare, USUAL_ROUNDS)


@pytest.mark.parametrize("saving", [False, True])
def test_play(growth, tmp_path, monkeypatch, saving):
    def prepare(rounds):
        rules, record = tmp_path / f"{rounds}.toml", tmp_path / "game.json"
        endless(rounds).save(rules)
        flags = ["--save", record] if saving else []

        def work():
            record.unlink(missing_ok=True)
            monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 4 * rounds))
            command("play", "--rules", rules, "--seed", 1, "--bot", "random", *flags)

        return work

    name = f"splendor play{' --save' * saving}, for each round"
    growth(name, prepare, USUAL_ROUNDS, (10,))


def test_compare(growth):
    def prepare(count):
        variants = {f"variant {n}": sp.Rules(max_rounds=100 + n) for n in range(count)}
        return lambda: sp.compare(variants, bot="greedy", games=2000, seed=1, workers=1)

    growth("compare, for each variant", prepare, USUAL_VARIANTS, (10,))


@pytest.mark.parametrize("line", ["advantage", "advantage --bot search", "cards"])
def test_time_until_a_long_study_says_so(benchmark, report, line):
    words = [sys.executable, "-m", "splendor", *line.split(), "--precision", "1e-6"]

    def first_words():
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
            said = process.stderr.readline()
            process.kill()
        return said

    said = benchmark.pedantic(first_words)
    assert "will take about" in said, said
    report(f"{line} --precision 1e-6 warns after", f"{benchmark.stats.stats.median:.1f} s")
