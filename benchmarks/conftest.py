"""`pytest benchmarks` ends with a table of figures. Each ratio comes from alternating rounds."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pytest

import splendor as sp
from splendor.util.data import BASE_DATA

RELEASE = "1a0ecaf"
FIGURES = []


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also what takes an hour or much disk")
    parser.addoption("--check-games", type=int, help="for check_cards, in the place of its default")
    parser.addoption("--released", help="a folder that holds the last release, built")


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section(f"figures (splendor {sp.__version__}, kernel {sp.kernel()})")
    for name, text in FIGURES:
        terminalreporter.line(f"{name:<62} {text}")


@pytest.fixture
def report(benchmark):
    def add(name, text):
        benchmark.extra_info[name] = text
        FIGURES.append((name, text))

    return add


@pytest.fixture
def one_core():
    """Both sides of a ratio run on the same core, since a shared machine's cores differ."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(usual)})
    yield
    os.sched_setaffinity(0, usual)


@pytest.fixture
def rate_of():
    def rate(work):
        """`work` returns how much it did."""
        started = time.perf_counter()
        return work() / (time.perf_counter() - started)

    return rate


@pytest.fixture
def against(benchmark, report, rate_of):
    def measure(name, work, reference_rate, rounds=15):
        """Report and return the median ratio of the work's rate to the reference's."""
        rates, references = [], []
        work()
        benchmark.pedantic(
            lambda: rates.append(rate_of(work)),
            setup=lambda: references.append(reference_rate()),
            rounds=rounds,
        )
        ratios = [rate / other for rate, other in zip(rates, references, strict=True)]
        ratio, rate = statistics.median(ratios), statistics.median(rates)
        report(name, f"{ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f}), {rate:,.0f} a second")
        return ratio

    return measure


@pytest.fixture(scope="session")
def yardstick(tmp_path_factory):
    """Gives the native yardstick's games a second."""
    program, source = tmp_path_factory.mktemp("build") / "yardstick", Path(__file__).parent
    compiler = os.environ.get("CC", "cc").split()
    build = [*compiler, "-O3", "-march=native", "-o", program, source / "yardstick.c"]
    subprocess.run(build, check=True)

    def rate(bot, players, games):
        output = subprocess.check_output([program, BASE_DATA, bot, str(players), str(games)])
        return json.loads(output)["games_per_s"]

    return rate


@pytest.fixture(scope="session")
def released(request, tmp_path_factory):
    """The folder from which the last release is imported."""
    if given := request.config.getoption("--released"):
        return Path(given).resolve()
    home = tmp_path_factory.mktemp("released")
    source = f"git+{Path(__file__).resolve().parents[1].as_uri()}@{RELEASE}"
    subprocess.run([sys.executable, "-m", "pip", "install", "-qt", home, source], check=True)
    return home


@pytest.fixture
def serve():
    """Starts a program that answers each line with a line, and gives a function that asks it."""
    with contextlib.ExitStack() as stack:

        def start(code, home=Path(sp.__file__).parents[1]):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            # With -c, Python imports from the working folder before any other.
            command = [sys.executable, "-c", code]
            process = stack.enter_context(subprocess.Popen(command, cwd=home, **pipes))

            def ask(line):
                print(line, file=process.stdin, flush=True)
                return process.stdout.readline()

            return ask

        yield start
