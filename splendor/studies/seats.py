"""Each seat's wins and finishing places."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor._core import whole_win
from splendor.batch.jobs import Played
from splendor.engine.records import is_unfinished
from splendor.util.arrays import Array
from splendor.util.statistics import ALPHA, Estimate, Tally, half_width, interval_columns, within


class SeatWins:
    """For each set-up: each seat's wins, whether it was unfinished, and if not its rounds."""

    key = "seat_wins"

    def __call__(self, played: Sequence[Played]) -> Array:
        rows = []
        for one in played:
            unfinished = is_unfinished(one.results)
            rows += [*one.wins().T, unfinished, one.results["rounds"][:, 0] * ~unfinished]
        return np.array(rows, "i8")


def _double_places(results: Array) -> Array:
    """By seat and game. Seats that tie share their places, so twice a place is whole."""
    ahead = np.ascontiguousarray(results["ahead"].T, "i1")
    places: Array = len(ahead) + 1 + np.sign(ahead - ahead[:, None]).sum(axis=0, dtype="i1")
    return places


@dataclass(frozen=True)
class SeatResults:
    """Summed over the seatings: the rows of SeatWins, then each seat's doubled place. With several
    seatings there follow, for each bot and seat, its wins and its doubled place."""

    seatings: tuple[tuple[int, ...], ...]
    key: str = "seat wins and places"

    def __call__(self, played: Sequence[Played]) -> Array:
        if len(played) == 1:
            return np.concatenate([SeatWins()(played), _double_places(played[0].results)])
        games, players = played[0].results.shape
        totals = np.zeros((2 * players + 2, games), "i8")
        by_bot = np.zeros((1 + max(self.seatings[0]), players, 2, games), "i8")
        for seating, one in zip(self.seatings, played, strict=True):
            totals += (rows := self([one]))
            by_bot[seating, range(players)] += np.stack([rows[:players], rows[-players:]], axis=1)
        return np.concatenate([totals, by_bot.reshape(-1, games)])


def widest_seat(players: int, tally: Tally, seatings: int = 1) -> float:
    shares = (tally.estimate(seat, whole_win(players) * seatings) for seat in range(players))
    return max(half_width(share.share_bounds()) for share in shares)


def place_columns(place: Estimate, players: int, step: float = 1) -> dict[str, float]:
    low, high = within(place.bounds(step=step), (1, players))
    return {"place": min(max(place.value, low), high), "place_low": low, "place_high": high}


def seat_rows(
    tally: Tally, players: int, comparisons: int, seatings: int = 1
) -> list[dict[str, Any]]:
    rows, finished = [], tally.deals * seatings - tally.sums[players]
    for seat in range(players):
        share = tally.estimate(seat, whole_win(players) * seatings)
        pointwise, adjusted = share.share_bounds(), share.share_bounds(ALPHA / comparisons)
        rows.append(
            {"players": players, "seat": seat, "games": tally.deals * seatings}
            | {"win_rate": share.value}
            | interval_columns(pointwise)
            | {"advantage": share.value - 1 / players, "unfinished": tally.sums[players]}
            | interval_columns(pointwise, adjusted)
            | {"rounds": tally.sums[players + 1] / finished if finished else math.nan}
        )
        if len(tally.sums) > players + 2:
            rows[-1] |= place_columns(tally.estimate(players + 2 + seat, 2 * seatings), players)
    return rows
