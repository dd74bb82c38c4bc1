"""Intervals and quantiles. A value may be infinite; an infinite or undefined result is None."""

import math
import statistics
from collections.abc import Iterable

_Z_95 = statistics.NormalDist().inv_cdf(0.975)


def wilson_interval(wins: int, trials: int) -> tuple[float, float]:
    """The 95% score interval, which unlike the normal one holds near 0% and 100%."""
    centre = wins + _Z_95**2 / 2
    reach = _Z_95 * math.sqrt(wins * (trials - wins) / trials + _Z_95**2 / 4)
    scale = trials + _Z_95**2
    return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)


def median(values: Iterable[float]) -> float | None:
    return finite(statistics.median(list(values) or [math.inf]))


def p90(values: Iterable[float]) -> float | None:
    """By nearest rank: the least value that 90% do not exceed."""
    ordered = sorted(values) or [math.inf]
    return finite(ordered[math.ceil(len(ordered) * 9 / 10) - 1])


def finite(value: float) -> float | None:
    return round(value, 4) if math.isfinite(value) else None
