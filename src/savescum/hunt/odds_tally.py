"""Count trials by their messages."""

import collections
import functools
import re

from savescum.engine.builds import Build
from savescum.engine.timeline import AnyMachine
from savescum.runs.run import Run

# Messages can hold numbers, so there may be as many outcomes as trials.
MOST_OUTCOMES = 100_000


class Tally:
    """A judge for `play_trials`. A hit is a trial in which the pattern finds any message."""

    def __init__(self, pattern: re.Pattern[str] | None, build: Build) -> None:
        self._build = build
        self.trials = self.hits = 0
        self.outcomes: collections.Counter[tuple[str, ...]] = collections.Counter()
        self.endings: collections.Counter[str] = collections.Counter()
        self.first_hit: Run | None = None
        self._search = pattern and functools.lru_cache(maxsize=4096)(pattern.search)

    def __call__(self, machine: AnyMachine, messages: tuple[str, ...], stopped: bool) -> None:
        hit = self._search is not None and any(map(self._search, messages))
        if hit and self.first_hit is None:
            self.first_hit = self._build.run_of(machine)
        # In this order, Ctrl-C never leaves a count above the number of trials.
        self.trials += 1
        self.hits += hit
        if len(self.outcomes) < MOST_OUTCOMES or messages in self.outcomes:
            self.outcomes[messages] += 1
        if stopped:
            self.endings[self._build.state_of(machine).outcome.value] += 1
