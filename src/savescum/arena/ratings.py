"""The one number that ranks bots, and how sure a difference in it is."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from savescum.support.estimates import student_95

# This share of a rating comes from this share of its games, the worst.
_TAIL_WEIGHT = _TAIL = 0.25


class Estimate(NamedTuple):
    """A value and its 95% interval. One game gives no interval."""

    value: float
    low: float | None
    high: float | None

    @property
    def is_above_zero(self) -> bool:
        return self.low is not None and self.low > 0

    @property
    def is_below_zero(self) -> bool:
        return self.high is not None and self.high < 0

    def within(self, least: float, most: float = math.inf) -> "Estimate":
        """Cut to what the quantity can be. The interval holds the truth as often as before."""
        if self.low is None or self.high is None:
            return self
        # A game that a worker lost is recorded with zeros, even for its depth.
        return Estimate(self.value, max(self.low, min(least, self.value)), min(self.high, most))


def shares(points: Sequence[float]) -> list[float]:
    """A number for each game, whose mean is the rating and whose spread gives its error.

    The mean of a tail is the mean of `edge + min(0, x - edge) / tail` over all x, where `edge` is
    the tail's quantile (Rockafellar and Uryasev, 2000).
    """
    edge = sorted(points)[math.ceil(len(points) * _TAIL) - 1]
    return [
        (1 - _TAIL_WEIGHT) * each + _TAIL_WEIGHT * (edge + min(0, each - edge) / _TAIL)
        for each in points
    ]


def mean_of(values: Sequence[float]) -> Estimate:
    mean = statistics.fmean(values)
    if len(values) < 2:
        return Estimate(mean, None, None)
    reach = student_95(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(mean, mean - reach, mean + reach)


def paired_difference(first: Sequence[float], second: Sequence[float]) -> Estimate:
    return mean_of([a - b for a, b in zip(first, second, strict=True)])


def unpaired_difference(first: Estimate, second: Estimate) -> Estimate:
    """For estimates from equally many games. It errs on the wide side."""
    value = first.value - second.value
    if first.high is None or second.high is None:
        return Estimate(value, None, None)
    reach = math.hypot(first.high - first.value, second.high - second.value)
    return Estimate(value, value - reach, value + reach)
