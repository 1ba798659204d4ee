"""Means with honest intervals, from any table whose rows belong to games."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from splendor._pickles import public
from splendor.errors import InvalidValueError
from splendor.util import checks
from splendor.util.statistics import Estimate
from splendor.util.words import listing

_COLUMNS = ("mean", "low", "high", "count")


def _column(table: pd.DataFrame, name: object) -> pd.Series:
    if not isinstance(name, str) or list(table.columns).count(name) > 1:
        raise InvalidValueError(f"give the name of one column, not {checks.show(name)}")
    if name in table.columns:
        return table[name].reset_index(drop=True)
    if name in table.index.names:
        return pd.Series(table.index.get_level_values(name))
    if name == "game":
        raise InvalidValueError(
            "the table needs its column 'game', since the rows of one game are not independent"
        )
    hint = "; merge it in from run.seats" * (name == "win")
    raise InvalidValueError(
        f"the table has no column {name!r}{hint}; it has {listing(map(str, table.columns), 'and')}"
    )


def _numbers(table: pd.DataFrame, name: str) -> pd.Series:
    column = _column(table, name)
    try:
        values = pd.Series(column.to_numpy("f8", na_value=np.nan))
    except (TypeError, ValueError):
        raise InvalidValueError(
            f"the column {name!r} does not hold numbers; for a rate, make one of True and False"
        ) from None
    if np.isinf(values).any():
        raise InvalidValueError(f"the column {name!r} holds an infinite value")
    return values


@public
def estimate(table: pd.DataFrame, column: str, by: str | Sequence[str] = ()) -> pd.DataFrame:
    """The mean of a column over the rows of each group, with its 95% interval.

    It gives the `by` columns, and `mean`, `low`, `high` and `count`. The rows of one `game` go
    together, so they count as one observation: `count` is the group's games, and more rows from
    the same games do not narrow the interval. Rows with a missing value are left out.
    """
    if not isinstance(table, pd.DataFrame):
        raise InvalidValueError(f"table must be a DataFrame, not {checks.show(table)}")
    names = [] if by is None else checks.one_or_several("by", by)
    keys = [_column(table, name).rename(at) for at, name in enumerate(names)]
    if taken := {*_COLUMNS} & {*names} or {name for name in names if names.count(name) > 1}:
        raise InvalidValueError(f"the result would have two columns called {min(taken)!r}")
    values = _numbers(table, column)
    is_share, spread = values.dropna().between(0, 1).all(), values.std(ddof=0)
    keys = keys or [pd.Series(0, values.index, name=0)]
    games = values.groupby([*keys, _column(table, "game")], observed=True).agg(["sum", "count"])
    games, levels = games[games["count"] > 0], list(range(len(keys)))

    # The variance of a ratio of totals, with games as clusters (Cochran, 1977, chapter 9A).
    totals = games.groupby(level=levels, observed=True).transform("sum")
    residuals = games["sum"] - games["count"] * totals["sum"] / totals["count"]
    games = games.assign(games=1, residuals=residuals**2, weights=games["count"].astype(float) ** 2)
    groups, rows = games.groupby(level=levels, observed=True).sum(), []
    for total, count, size, squares, weights in groups.itertuples(index=False):
        # Where a few games hold most of the rows, they are worth fewer games (Kish, 1965).
        worth = max(1, math.floor(count**2 / weights + 1e-9))
        variance = squares / count**2 * worth * worth / max(1, worth - 1)
        mean = Estimate(total / count, variance, worth)
        bounds = mean.share_bounds() if is_share else mean.bounds(step=spread)
        rows.append((mean.value, *bounds, size))
    labels = groups.index.to_frame(index=False).set_axis(names or [0], axis=1)[names]
    figures = pd.DataFrame(rows, columns=_COLUMNS, dtype="f8").astype({"count": "i8"})
    return pd.concat([labels, figures], axis=1)
