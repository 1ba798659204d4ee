from splendor._core.engine import Buffer, Ruleset
from splendor._core.lineup import Lineup

__test__: dict[str, str]  # Cython adds it to every module

def play_games(rules: Ruleset, lineup: Lineup, seed: int, first: int, count: int) -> bytes: ...
def play_logged_games(
    rules: Ruleset, lineup: Lineup, seed: int, first: int, count: int
) -> tuple[bytes, bytes, bytes]: ...
def measure_luck(
    rules: Ruleset, network: Buffer, seed: int, first: int, events: bytes, boundaries: bytes
) -> bytes: ...
