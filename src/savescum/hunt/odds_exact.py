"""The exact binomial test."""

import bisect
import math
from collections.abc import Iterable

# Counts whose chances differ by less than this share are tied, and only rounding parts them.
_TIE = 1e-7


def exact_test(hits: int, trials: int, chance: float) -> float:
    """The two-sided p-value: the total chance of every count that is no likelier than `hits`."""
    if chance in (0, 1):
        return float(hits == chance * trials)

    def log_chance(count: int) -> float:
        ways = math.lgamma(trials + 1) - math.lgamma(count + 1) - math.lgamma(trials - count + 1)
        return ways + count * math.log(chance) + (trials - count) * math.log1p(-chance)

    bar = log_chance(hits) + _TIE
    mode = min(int((trials + 1) * chance), trials)
    if log_chance(mode) <= bar:
        return 1.0
    total = 0.0
    # Chances fall steadily on each side of the mode.
    for side in (range(mode - 1, -1, -1), range(mode + 1, trials + 1)):
        edge = bisect.bisect_left(side, True, key=lambda count: log_chance(count) <= bar)
        total += _sum_of_falling(math.exp(log_chance(count)) for count in side[edge:])
    return min(total, 1.0)


def _sum_of_falling(terms: Iterable[float]) -> float:
    total = 0.0
    for term in terms:
        if total + term == total:
            break
        total += term
    return total
