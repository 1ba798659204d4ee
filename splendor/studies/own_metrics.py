"""Users' own measures: functions of a Run that give a number for each game, or each seat."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from splendor._version import __version__
from splendor.batch.jobs import Contest, Played
from splendor.batch.run import Origin, Run
from splendor.batch.tables import BASIC_TABLES, Chunk, Tables, logged_columns
from splendor.errors import InvalidValueError
from splendor.studies import wording
from splendor.util import checks
from splendor.util.arrays import Array
from splendor.util.statistics import Ratio, Tally, interval_columns

OwnMetric = Callable[[Run], Any]

UNIT = 2**40  # tallies hold whole numbers, so that they add up alike in any order
_LARGEST = 1e15


def checked_metrics(metrics: object) -> dict[str, OwnMetric]:
    if metrics is None:
        return {}
    example = "{'long': lambda run: run.games.rounds > 30}"
    named = wording.named("metrics", metrics, example)
    for name, function in named.items():
        if not callable(function):
            raise InvalidValueError(
                f"the metric {name!r} must be a function of a Run, as in {example}, "
                f"not {checks.show(function)}"
            )
    return named


def _run_of(contest: Contest, seed: int, games: range, played: Played) -> Run:
    names = tuple(map(str, contest.bots))
    tables = Tables(contest.rules, names)
    versions = tuple(bot._version_in(contest.adapter) for bot in contest.bots)
    origin = Origin(__version__, contest.rules, names, versions, seed, games, tuple(tables.schemas))

    @functools.cache
    def basic() -> dict[str, dict[str, Array]]:
        return tables.whole([(games, Chunk(played.results, {}))])

    def read(name: str) -> Any:
        if name in BASIC_TABLES:
            return tables.to_frame(name, basic()[name])
        columns = logged_columns(contest, seed, games, played, name)
        return tables.to_frame(name, tables.widened(name, [columns]))

    return Run(origin, read, contest.bots)


def _numbers(name: str, given: Any, games: range, players: int) -> Array:
    """By game, or by game and seat, with NaN where there is none."""
    labels = getattr(getattr(given, "index", None), "names", ())
    if "game" in labels:
        given = given.sort_index(level=[label for label in ("game", "seat") if label in labels])
    try:
        values = given.to_numpy("f8", na_value=np.nan) if labels else np.asarray(given, "f8")
    except (TypeError, ValueError):
        raise InvalidValueError(
            f"the metric {name!r} must give a number for each game, not {checks.show(given)}"
        ) from None
    if values.shape == (len(games) * players,):
        values = values.reshape(-1, players)
    if values.shape not in [(len(games), players), *[(len(games),)] * ("seat" not in labels)]:
        raise InvalidValueError(
            f"the metric {name!r} must give one number for each game, or for each seat of each: "
            f"for a run of {len(games):,} it gave {values.size:,}; after a groupby, try "
            ".reindex(run.games.game), with fill_value=0 if a missing row means zero"
        )
    if (unusable := np.abs(values) > _LARGEST).any():
        raise InvalidValueError(
            f"the metric {name!r} gave {values[unusable][0]} for game "
            f"{games[np.argwhere(unusable)[0, 0]]}; it must give a number for each game, of at "
            f"most {_LARGEST:g} either way, or NaN"
        )
    return np.asarray(values)


class Observed(NamedTuple):
    """A metric's values by slot and game. Slot 0 is the whole game's, and then come the seats'."""

    values: Array  # in parts of UNIT, and 0 where missing
    missing: Array

    @property
    def is_by_seat(self) -> bool:
        return len(self.values) > 1

    @property
    def is_plain(self) -> bool:
        return not (self.is_by_seat or self.missing.any())

    def in_all_slots(self, players: int) -> "Observed":
        spare = np.zeros((1 + players - len(self.values), self.values.shape[1]), "i8")
        return Observed(np.vstack([self.values, spare]), np.vstack([self.missing, spare + 1]))


def observe_slots(
    metrics: Mapping[str, OwnMetric], contest: Contest, seed: int, games: range, played: Played
) -> list[Observed]:
    """Each metric gets a Run that it may spoil."""
    observed = []
    for name, function in metrics.items():
        given = function(_run_of(contest, seed, games, played))
        values = _numbers(name, given, games, contest.players).T
        values = (
            np.vstack([np.full(len(games), np.nan), values]) if values.ndim > 1 else values[None]
        )
        whole = [list(map(round, row)) for row in (np.nan_to_num(values) * UNIT).tolist()]
        observed.append(Observed(np.array(whole, object), np.isnan(values).astype("i8")))
    return observed


def mean_rows(by_seating: Sequence[Observed], players: int) -> Array:
    """What to tally for one metric's mean in each slot, over the seatings of each deal."""
    slots = [one.in_all_slots(players) for one in by_seating]
    totals, counts = sum(one.values for one in slots), sum(1 - one.missing for one in slots)
    return np.stack([totals, counts, totals + counts], axis=1).reshape(3 * (1 + players), -1)


def means(tally: Tally, first_row: int, players: int) -> list[dict[str, Any]]:
    """From the `mean_rows` of one metric: a row for the game, or else one for each seat."""
    firsts = [first_row + 3 * slot for slot in range(1 + players)]
    is_by_seat, rows = any(tally.sums[first + 1] for first in firsts[1:]), []
    for seat, first in enumerate(firsts[1:]) if is_by_seat else [(None, firsts[0])]:
        ratio, count = Ratio.of(tally, first, UNIT), tally.sums[first + 1]
        # A user's metric has no known unit, so its own spread stands in for one.
        spread = math.sqrt(ratio.estimate.variance / ratio.step) or 1
        bounds = ratio.estimate.bounds(step=spread * ratio.step)
        rows.append(
            {"seat": seat, "mean": ratio.value} | interval_columns(bounds) | {"count": count}
        )
    return rows
