"""Run the trials that a journal lacks, between two yardsticks."""

import collections
import selectors
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from savescum.bench import yardstick
from savescum.bench.journal import Journal
from savescum.bench.trial import Attempt

# select cannot wait for as long as a time limit can be.
_LONGEST_WAIT = 3600


def complete(journal: Journal, runs: Path | None, show: Callable[[str], None]) -> None:
    """If interrupted, the trials under way are dropped: they are neither wins nor failures."""
    if not journal.cases_left:
        return
    steps = journal.settings.yardstick_steps
    show("taking the first yardstick")
    journal.begin_sitting(yardstick.measure(steps))
    with tempfile.TemporaryDirectory(prefix="savescum-bench-") as scratch:
        _run_trials(journal, runs or Path(scratch), show, keep_runs=runs is not None)
    show("taking the second yardstick")
    journal.end_sitting(yardstick.measure(steps))


def _run_trials(
    journal: Journal, folder: Path, show: Callable[[str], None], *, keep_runs: bool
) -> None:
    waiting = collections.deque(journal.cases_left)
    running: list[Attempt] = []
    wins = collections.Counter(trial.won for trial in journal.trials)
    try:
        while waiting or running:
            while waiting and len(running) < journal.settings.jobs:
                running.append(Attempt(waiting.popleft(), journal.settings, folder))
                show(f"{wins.total()} of {journal.planned} done, {wins[False]} failed")
            attempt, readable = _next_due(running)
            if trial := attempt.read() if readable else attempt.give_up():
                journal.add(trial)
                wins[trial.won] += 1
                running.remove(attempt)
                attempt.close()
                if not keep_runs:
                    attempt.run_file.unlink(missing_ok=True)
    finally:
        for attempt in running:
            attempt.close()


def _next_due(running: list[Attempt]) -> tuple[Attempt, bool]:
    """Wait for an attempt that has output (True) or is past its deadline (False)."""
    oldest = running[0]
    with selectors.PollSelector() as selector:
        for attempt in running:
            selector.register(attempt, selectors.EVENT_READ, attempt)
        while True:
            left = oldest.deadline - time.perf_counter()
            for key, _ in selector.select(min(left, _LONGEST_WAIT)):
                return key.data, True
            if left <= 0:
                return oldest, False
