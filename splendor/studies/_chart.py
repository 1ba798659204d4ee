"""How a study's table is to be printed and drawn."""

from typing import NamedTuple


class Chart(NamedTuple):
    """How to show a study's table."""

    kind: str  # a function in _display/plots.py
    value: str  # the column that `low` and `high` bound
    label: str  # the column that names a row
    columns: tuple[str, ...]  # to print
    axis: str = ""
    fields: tuple[str, ...] = ()  # of a sweep


def is_share(metric: str) -> bool:
    """Whether a metric is a fraction of games, as against a count of rounds, points or cards."""
    return metric.endswith(("win_rate", "shared_wins", "comebacks", "unfinished", "long_games"))
