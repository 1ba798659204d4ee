"""How a study's table is to be printed and drawn."""

from collections.abc import Container
from typing import NamedTuple

BETTER_WINS, LUCK_SHARE, LUCKIEST_WINS = "better_win_rate", "luck_share", "luckiest_win_rate"
_SHARE_ENDINGS = ("win_rate", "shared_wins", "comebacks", "unfinished", "long_games")


class Chart(NamedTuple):
    """How to show a study's table. It is stored, so a new field needs a default."""

    kind: str  # a function in plots/studies.py
    value: str  # the column that `low` and `high` bound
    label: str  # the column that names a row
    columns: tuple[str, ...]  # to print
    axis: str = ""
    fields: tuple[str, ...] = ()  # of a sweep
    shares: tuple[str, ...] | None = None  # the metrics that are fractions, if names do not say
    interval: str = "adjusted"  # the one that the verdict uses, where the table has it

    @property
    def level(self) -> int:
        """Of the intervals that are shown, in percent."""
        return 90 if self.interval == "90" else 95

    def is_share(self, metric: str) -> bool:
        """Whether a metric is a fraction of games, as against a count of rounds or cards."""
        return metric.endswith(_SHARE_ENDINGS) if self.shares is None else metric in self.shares

    def bounds(self, columns: Container[str]) -> tuple[str, str]:
        """The columns of the interval to show."""
        low, high = f"low_{self.interval}", f"high_{self.interval}"
        return (low, high) if low in columns else ("low", "high")
