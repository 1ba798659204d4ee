"""Start-up, memory and long runs, each in a process of its own."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.speed


def peak_and_seconds(call):
    """Of one call. The process asks itself, since a child's peak starts from its parent's."""
    code = f"""
import re, time, splendor as sp
sp.first_player_advantage(2, games=1)
started = time.perf_counter()
{call}
seconds = time.perf_counter() - started
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024, seconds)
"""
    return map(float, subprocess.check_output([sys.executable, "-c", code]).split())


def test_import(benchmark, report):
    benchmark.pedantic(
        subprocess.check_call, ([sys.executable, "-c", "import splendor"],), rounds=7
    )
    report("python -c 'import splendor'", f"{benchmark.stats.stats.median:.2f} s")


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@linux_only
@pytest.mark.parametrize(
    "call",
    ["first_player_advantage()", "card_effects(precision=0.005)"],
    ids=["advantage", "cards"],
)
def test_study(benchmark, report, call):
    peak, seconds = benchmark.pedantic(peak_and_seconds, (f"sp.{call}",))
    report(call, f"{seconds:.1f} s, {peak:.0f} MB")


@linux_only
def test_a_studys_memory(benchmark, report):
    call = "sp.first_player_advantage(2, bot='greedy', games={})".format
    small, _ = peak_and_seconds(call(10**6))
    large, _ = benchmark.pedantic(peak_and_seconds, (call(10**7),))
    report("peak of a study of 1 and of 10 million games", f"{small:.0f} and {large:.0f} MB")


@linux_only
def test_a_hundred_million_games_to_disk(benchmark, report, request, tmp_path):
    if not request.config.getoption("long"):
        pytest.skip("needs --long")
    call = "sp.simulate({}, bots='greedy', seed=1, out={!r})".format
    _, before = peak_and_seconds(call(10**7, str(tmp_path / "before")))
    peak, seconds = benchmark.pedantic(peak_and_seconds, (call(10**8, str(tmp_path / "large")),))
    _, after = peak_and_seconds(call(10**7, str(tmp_path / "after")))
    disk = sum(path.stat().st_size for path in (tmp_path / "large").rglob("*")) / 1e6
    report(
        "100 million greedy games", f"{seconds:.0f} s, {peak:.0f} MB peak, {disk:.0f} MB on disk"
    )
    report("its time a game / that of 10 million", f"{seconds / 5 / (before + after):.2f}")
