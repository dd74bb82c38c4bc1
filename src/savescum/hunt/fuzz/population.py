"""The moments that a worker fuzzes from, and which to take next."""

import dataclasses
import random

from savescum.engine._native import Snapshot
from savescum.tactics.situation import Rules

# A moment holds about 150 KB that it shares with no other.
_MOST_MOMENTS = 1500
_RIVALS = 3
# So that a moment not yet tried has a finite promise.
_SECONDS_OWED = 0.01


@dataclasses.dataclass(slots=True)
class Moment:
    snapshot: Snapshot
    rules: Rules
    merit: float  # what it, and play from it, has found
    seconds: float = _SECONDS_OWED

    @property
    def promise(self) -> float:
        return self.merit / self.seconds


class Population:
    def __init__(self, dice: random.Random) -> None:
        self._dice = dice
        self._moments: list[Moment] = []

    def __len__(self) -> int:
        return len(self._moments)

    def add(self, moment: Moment) -> None:
        if len(self._moments) < _MOST_MOMENTS:
            self._moments.append(moment)
            return
        rivals = self._dice.sample(range(_MOST_MOMENTS), 2 * _RIVALS)
        self._moments[min(rivals, key=lambda index: self._moments[index].promise)] = moment

    def choose(self) -> Moment:
        return max(self._dice.choices(self._moments, k=_RIVALS), key=lambda it: it.promise)
