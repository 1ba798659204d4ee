"""From integer tallies to intervals. The deal is always the sampling unit."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from splendor.util.arrays import Array

ALPHA = 0.05

Bounds = tuple[float, float]


def within(bounds: Bounds, possible: Bounds) -> Bounds:
    low, high = np.clip(bounds, *possible).tolist()
    return low, high


@functools.lru_cache(maxsize=4096)
def student(deals: int, alpha: float) -> float:
    """The standard errors that an interval reaches either way: a quantile of Student's t.

    The formulas are 26.7.3 to 26.7.5 of Abramowitz and Stegun.
    """
    freedom, z = max(1, deals - 1), -NormalDist().inv_cdf(alpha / 2)
    if freedom > 1000:
        terms = ([1, 1], [5, 16, 3], [3, 19, 17, -15], [79, 776, 1482, -1920, -945])
        scales = (4 * freedom, 96 * freedom**2, 384 * freedom**3, 92160 * freedom**4)
        return z + z * math.fsum(
            factor * z ** (2 * power) / scale
            for term, scale in zip(terms, scales, strict=True)
            for power, factor in enumerate(reversed(term))
        )
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        total, part, square = 0.0, math.cos(angle) if freedom % 2 else 1.0, math.cos(angle) ** 2
        for power in range(freedom % 2, freedom - 1, 2):
            total, part = total + part, part * square * (power + 1) / (power + 2)
        total *= math.sin(angle)
        inside = (angle + total) * 2 / math.pi if freedom % 2 else total
        low, high = (angle, high) if inside < 1 - alpha else (low, angle)
    return math.sqrt(freedom) * math.tan(angle)


class Estimate(NamedTuple):
    """A mean over deals."""

    value: float
    variance: float  # of one deal's observation
    deals: int
    is_adjusted: bool = False  # for luck

    def share_bounds(self, alpha: float = ALPHA) -> Bounds:
        """Wilson's interval for a mean of shares from 0 to 1.

        Split wins, and games that share a deal, vary less than coin tosses do, so it uses the
        number of tosses that would vary as much.
        """
        if math.isnan(self.value):
            return math.nan, math.nan
        if self.is_adjusted:  # these are shares only on average, and may lie beyond 0 and 1
            low, high = (min(max(end, 0.0), 1.0) for end in self.bounds(alpha))
            return low, high
        share, z = self.value, NormalDist().inv_cdf(1 - alpha / 2)
        toss = share * (1 - share)
        # Two pseudo-observations keep a small sample's variance from being trusted too far.
        variance = (self.variance * self.deals + 2 * toss) / (self.deals + 2)
        tosses = self.deals * max(1.0, toss / variance) if variance else self.deals
        pull = z * z / tosses
        centre = (share + pull / 2) / (1 + pull)
        reach = z * math.sqrt(toss / tosses + pull / (4 * tosses)) / (1 + pull)
        return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))

    def bounds(self, alpha: float = ALPHA, *, step: float = 1.0) -> Bounds:
        """Student's interval, widened as if two more deals had each been a `step` from the mean.

        Without them, an event too rare to have been seen would get an interval of no width.
        """
        error = math.sqrt((self.variance + 2 * step * step / self.deals) / self.deals)
        reach = student(self.deals, alpha) * error
        return self.value - reach, self.value + reach


def half_width(bounds: Bounds) -> float:
    return (bounds[1] - bounds[0]) / 2


def interval_columns(pointwise: Bounds, adjusted: Bounds | None = None) -> dict[str, float]:
    columns = {"low": pointwise[0], "high": pointwise[1]}
    if adjusted is not None:
        columns |= {"low_adjusted": adjusted[0], "high_adjusted": adjusted[1]}
    return columns


def effect_columns(
    name: str, effect: Estimate, comparisons: int, *, step: float = 1.0, most: float = 1.0
) -> dict[str, float]:
    """An effect, with its pointwise bounds and Bonferroni's for that many comparisons.

    No effect can be beyond `most` either way, though an estimate without luck may be.
    """
    reach = max(most, abs(effect.value))
    levels = (ALPHA, ALPHA / comparisons)
    bounds = (within(effect.bounds(alpha, step=step), (-reach, reach)) for alpha in levels)
    return {name: effect.value} | interval_columns(*bounds)


def pairing_saved(difference: Estimate, first: Estimate, second: Estimate) -> float:
    """The share of games saved by playing both sides on the same deals."""
    apart = first.variance + second.variance
    return 1 - difference.variance / apart if apart else math.nan


@dataclass(frozen=True)
class Tally:
    """Exact totals of some whole-number observations of each deal, so any order gives the same."""

    deals: int
    sums: Sequence[int]
    squares: Sequence[int]  # or, if `products` was asked for, the flattened matrix of them
    is_adjusted: bool = False  # for luck

    @classmethod
    def of(cls, observations: Array, *, products: bool = False) -> "Tally":
        """From an array by observation and deal."""
        is_large = observations.dtype == object  # Python's integers, whose squares cannot overflow
        values = observations if is_large else observations.astype("i8", copy=False)
        squares = np.einsum("id,jd->ij" if products else "id,id->i", values, values)
        return cls(values.shape[1], values.sum(axis=1).tolist(), squares.ravel().tolist())

    def __add__(self, other: "Tally") -> "Tally":
        """Rows that one lacks at the end are zeros."""
        return Tally(
            self.deals + other.deals,
            [a + b for a, b in itertools.zip_longest(self.sums, other.sums, fillvalue=0)],
            [a + b for a, b in itertools.zip_longest(self.squares, other.squares, fillvalue=0)],
        )

    def _covariance(self, first: int, second: int, product: int) -> float:
        spread = self.deals * product - self.sums[first] * self.sums[second]
        return spread / (self.deals * max(1, self.deals - 1))

    def estimate(self, index: int, per: float = 1) -> Estimate:
        """The mean of an observation, divided by `per`."""
        if not self.deals:
            return Estimate(math.nan, math.nan, 1)
        stride = 1 if len(self.squares) == len(self.sums) else len(self.sums) + 1
        variance = self._covariance(index, index, self.squares[index * stride])
        mean = self.sums[index] / self.deals / per
        return Estimate(mean, variance / per**2, self.deals, self.is_adjusted)

    def finished(self, unfinished_row: int) -> "Tally":
        """For rows that are zero in an unfinished game, where a deal has one game."""
        return replace(self, deals=self.deals - self.sums[unfinished_row])

    def covariances(self) -> Array:
        """Of one deal's observations. Needs `products`."""
        size = len(self.sums)
        flat = [self._covariance(*divmod(at, size), value) for at, value in enumerate(self.squares)]
        return np.reshape(flat, (size, size))


NOTHING_YET = Tally(0, (), ())


class Ratio(NamedTuple):
    """One total over another, such as takes over turns. Its variance is by the delta method."""

    estimate: Estimate
    step: float  # what one more in the numerator adds to a deal's observation

    @staticmethod
    def rows(top: Array, bottom: Array) -> tuple[Array, Array, Array]:
        """What to tally. The variance of the sum gives the covariance."""
        top, bottom = top.astype("i8"), bottom.astype("i8")
        return top, bottom, top + bottom

    @classmethod
    def of(cls, tally: Tally, row: int, per: float = 1) -> "Ratio":
        top, bottom, both = (tally.estimate(row + at) for at in range(3))
        if not bottom.value:
            return cls(Estimate(math.nan, math.nan, tally.deals), math.nan)
        ratio, shared = top.value / bottom.value, both.variance - top.variance - bottom.variance
        variance = max(0.0, top.variance - ratio * shared + ratio**2 * bottom.variance)
        scale = bottom.value * per
        return cls(Estimate(ratio / per, variance / scale**2, tally.deals), 1 / bottom.value)

    @property
    def value(self) -> float:
        return self.estimate.value

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.value)

    def bounds(self, alpha: float, possible: Bounds) -> Bounds:
        return (
            within(self.estimate.bounds(alpha, step=self.step), possible)
            if self.is_known
            else possible
        )
