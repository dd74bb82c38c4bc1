"""`savescum ascend --count`: many runs, from processes that each start once."""

import gc
import json
import math
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import click

from savescum.ascent.route.checked import checked_ascent
from savescum.ascent.route.checker import how_checked
from savescum.ascent.route.request import Request
from savescum.cli import destination
from savescum.cli.ascend_result import result_of
from savescum.cli.options import cores
from savescum.cli.signals import interrupt_on_sigterm
from savescum.cli.status import INTERRUPTED
from savescum.cli.text import say
from savescum.errors import InputError
from savescum.runs.run import Run
from savescum.support.executor import open_executor, run_all
from savescum.support.text import printable


class _Job(NamedTuple):
    run: Run
    request: Request
    time_limit: float


class Batch(NamedTuple):
    request: Request
    folder: Path
    workers: int
    time_limit: float  # for each run
    as_json: bool
    check: str  # in words

    def make(self, runs: Iterable[Run], started: float) -> None:
        """Each run is saved as it comes, so Ctrl-C loses only those under way."""
        results: list[dict[str, Any]] = []
        jobs = (_Job(run, self.request, self.time_limit) for run in runs)
        is_interrupted = False
        try:
            with open_executor(self.workers) as executor:
                for done in run_all(executor, _ascend, jobs):
                    result = self._kept(done.argument.run, done.result, done.failure)
                    results.append(result)
        except KeyboardInterrupt:
            is_interrupted = True
        reached = sum(result["reached"] for result in results)
        self._sum_up(
            sorted(results, key=lambda it: it["seed"]), reached, time.perf_counter() - started
        )
        sys.exit(INTERRUPTED if is_interrupted else int(reached < len(results)))

    def _kept(
        self, start: Run, outcome: tuple[Run, dict[str, Any]] | None, failure: str | None
    ) -> dict[str, Any]:
        game = {"character": start.character, "seed": start.seed, "rng": start.rng}
        run, result = outcome or (start, {"reached": False, "stopped": "crashed", "stall": failure})
        path = destination.save_in(run, self.folder) if result["reached"] else None
        if not self.as_json:
            missed = f"{result['stopped']}: {result['stall']}"
            say(printable(path or f"{start.character}, seed {start.seed}: {missed}"))
        return result | game | {"file": path}

    def _sum_up(self, results: list[dict[str, Any]], reached: int, seconds: float) -> None:
        rate = reached / (seconds * self.workers)
        if self.as_json:
            totals = {"reached": reached, "seconds": round(seconds, 4), "workers": self.workers}
            say(json.dumps(totals | {"per_core_second": round(rate, 4), "runs": results}))
            return
        what = "wins" if self.request.is_for_a_win else "starts"
        say(
            f"{reached} of {len(results)} in {seconds:.2f} s, each {self.check}: "
            f"{rate:.2f} {what} a core-second on {self.workers}."
        )


def batch_for(
    first: Run,
    request: Request,
    out: str | None,
    workers: int | None,
    count: int,
    time_limit: float,
    as_json: bool,
) -> Batch:
    if out is None:
        raise InputError("--count needs --out, a folder for the runs")
    request.task_after(first, math.inf)  # A bad kit or depth is refused once, and before any work.
    interrupt_on_sigterm(click.get_current_context())
    folder = destination.writable_folder(out, "the runs")
    workers = min(workers or cores(), count)
    return Batch(request, folder, workers, time_limit, as_json, how_checked(first))


def _ascend(job: _Job) -> tuple[Run, dict[str, Any]]:
    started = time.perf_counter()
    gc.disable()  # Nothing that the search makes is in a cycle.
    deadline = started + job.request.seconds_to_search(job.time_limit)
    try:
        task = job.request.task_after(job.run, deadline)
    except InputError as error:  # Some dungeons are less deep than the first.
        return job.run, {"reached": False, "stopped": "refused", "stall": str(error)}
    report, verdict = checked_ascent(
        task, 1, lambda: time.perf_counter() > deadline, lambda _passed: None, lambda _fault: None
    )
    seconds = time.perf_counter() - started
    cause = "out of time" if time.perf_counter() > deadline else None
    result = result_of(report, verdict, job.request.until, None, seconds, cause)
    gc.collect(0)
    return report.run, result
