"""Run the trials that a journal lacks, between two yardsticks."""

import collections
from collections.abc import Callable
from pathlib import Path

from savescum.bench import yardstick
from savescum.bench.journal import Journal
from savescum.bench.trial import Trial, attempt
from savescum.errors import SavescumError
from savescum.support.executor import Executor, run_all
from savescum.support.files import write_atomically


def complete(
    journal: Journal, executor: Executor, runs: Path | None, show: Callable[[str], None]
) -> None:
    """If interrupted, the trials under way are dropped: they are neither wins nor failures."""
    if not journal.cases_left:
        return
    steps = journal.settings.yardstick_steps
    show("taking the first yardstick")
    journal.begin_sitting(_take_yardstick(executor, steps))
    _run_trials(journal, executor, runs, show)
    show("taking the second yardstick")
    journal.end_sitting(_take_yardstick(executor, steps))


def _take_yardstick(executor: Executor, steps: int) -> float:
    """On a machine that runs trials, which with a cluster is not this one."""
    (done,) = run_all(executor, yardstick.measure, [steps])
    if done.failure:
        raise SavescumError(done.failure)
    return float(done.result)


def _run_trials(
    journal: Journal, executor: Executor, runs: Path | None, show: Callable[[str], None]
) -> None:
    wins = collections.Counter(trial.won for trial in journal.trials)
    tasks = ((case, journal.settings) for case in journal.cases_left)
    show(f"{wins.total()} of {journal.planned} done")
    for done in run_all(executor, attempt, tasks, at_once=journal.settings.jobs):
        case, _ = done.argument
        if done.failure:
            trial = Trial(
                **case._asdict(),
                seconds=0.0,
                peak_megabytes=0.0,
                stalled_at="crash",
                stall=done.failure,
            )
        else:
            trial, run_file = done.result
            if runs and run_file:
                write_atomically(runs / f"{case.character}-{case.seed}-{case.rng}.json", run_file)
        journal.add(trial)
        wins[trial.won] += 1
        show(f"{wins.total()} of {journal.planned} done, {wins[False]} failed")
