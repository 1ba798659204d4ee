"""Users' own measures: functions of a Run that give a number for each game."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from splendor._version import __version__
from splendor.batch.jobs import Contest, Played
from splendor.batch.run import Origin, Run
from splendor.batch.tables import BASIC_TABLES, Tables
from splendor.errors import InvalidValueError
from splendor.studies import wording
from splendor.util import checks
from splendor.util.arrays import Array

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
        columns = tables.blank_basic(len(games))
        tables.fill_basic(columns, games, played.results, 0)
        return columns

    def read(name: str) -> Any:
        columns = basic()[name] if name in BASIC_TABLES else tables.logged(name, games, played)
        return tables.to_frame(name, columns)

    return Run(origin, read, contest.bots)


def _numbers(name: str, given: Any, games: range) -> Array:
    if getattr(getattr(given, "index", None), "name", None) == "game":
        given = given.sort_index()
    try:
        values = np.asarray(given, dtype="f8")
    except (TypeError, ValueError):
        raise InvalidValueError(
            f"the metric {name!r} must give a number for each game, not {checks.show(given)}"
        ) from None
    if values.shape != (len(games),):
        raise InvalidValueError(
            f"the metric {name!r} must give one number for each game: for a run of {len(games):,} "
            f"it gave {values.size:,}; after a groupby, try .reindex(run.games.game, fill_value=0)"
        )
    if not (usable := np.abs(values) <= _LARGEST).all():
        at = int(usable.argmin())
        raise InvalidValueError(
            f"the metric {name!r} gave {values[at]} for game {games[at]}; it must give a number "
            f"for each game, of at most {_LARGEST:g} either way"
        )
    return np.array([round(value) for value in (values * UNIT).tolist()], object)


def observe(
    metrics: Mapping[str, OwnMetric], contest: Contest, seed: int, games: range, played: Played
) -> list[Array]:
    """For each metric, each game's value in parts of UNIT. Each gets a Run that it may spoil."""
    return [
        _numbers(name, function(_run_of(contest, seed, games, played)), games)
        for name, function in metrics.items()
    ]
