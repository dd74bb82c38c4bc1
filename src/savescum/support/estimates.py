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


def student_95(freedom: int) -> float:
    """How many standard errors a two-sided 95% interval reaches, by Student's t."""
    low, high = 0.0, math.pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        low, high = (
            (angle, high) if _student_mass(angle, min(freedom, 1000)) < 0.95 else (low, angle)
        )
    return math.sqrt(min(freedom, 1000)) * math.tan(low)


def _student_mass(angle: float, freedom: int) -> float:
    """P(|t| < sqrt(freedom) tan(angle)), as in Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    odd = freedom % 2
    total, term = 0.0, math.cos(angle) ** odd
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / math.pi * (angle + math.sin(angle) * total) if odd else math.sin(angle) * total
