"""What a post-mortem concludes, and the rule by which it does."""

import enum
import math
from typing import NamedTuple

from savescum.postmortem.choices import Choice
from savescum.postmortem.endings import Ending

_SIGNIFICANCE = 0.05


class Verdict(enum.StrEnum):
    AVOIDABLE = "avoidable"
    BAD_LUCK = "bad luck"
    UNCLEAR = "unclear"
    NOTHING_FOUND = "nothing found"
    OUT_OF_TIME = "out of time"


class Tally(NamedTuple):
    choice: Choice
    lived: int
    trials: int

    def reaches(self, percent: int) -> bool:
        return 100 * self.lived >= percent * self.trials


class Finding(NamedTuple):
    """The last decision at which the hero could probably have lived."""

    turn: int
    keys: int  # of the run, pressed before it
    hit_points: int
    max_hit_points: int
    screen: list[str]
    made: Tally
    best: Tally | None  # of the other choices, if one passed the screening


class Postmortem(NamedTuple):
    game: str
    ending: Ending
    verdict: Verdict | None = None  # None unless the hero died
    finding: Finding | None = None
    turns_searched: int = 0
    trials: int = 0


def verdict_on(made: Tally, best: Tally | None, percent: int) -> Verdict | None:
    """None if neither choice lives that often. Both have had the same number of trials."""
    rescues = best is not None and best.reaches(percent)
    if best and rescues and _chance_of_such_a_lead(best, made) <= _SIGNIFICANCE:
        return Verdict.AVOIDABLE
    if made.reaches(percent):
        return Verdict.BAD_LUCK
    return Verdict.UNCLEAR if rescues else None


def _chance_of_such_a_lead(first: Tally, second: Tally) -> float:
    """If the two were equally good: Fisher's exact test, one-sided."""
    lived, each = first.lived + second.lived, first.trials
    leads = range(first.lived, min(lived, each) + 1)
    ways = sum(math.comb(each, it) * math.comb(each, lived - it) for it in leads)
    return ways / math.comb(2 * each, lived)
