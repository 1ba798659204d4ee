from typing import Any

from numpy.typing import NDArray

from splendor._core import Lineup, Ruleset

__test__: dict[str, str]  # Cython adds it to every module
OUTLOOK_BYTES: int
MAX_LESSONS: int
UNIT_BITS: int
WEIGHT_BITS: int
TABLE_ROWS: int
FIRST_CARD_TABLE: int
FIRST_COLOUR_TABLE: int
SHAPES: dict[str, tuple[int, int]]

def practise(
    rules: Ruleset,
    learner: Lineup,
    rivals: Lineup,
    drill_fields: dict[str, float],
    seed: int,
    outlooks: NDArray[Any],
    targets: NDArray[Any],
) -> int: ...
def learn(
    model: NDArray[Any],
    outlooks: NDArray[Any],
    targets: NDArray[Any],
    chosen: NDArray[Any],
    slopes: NDArray[Any],
) -> float: ...
