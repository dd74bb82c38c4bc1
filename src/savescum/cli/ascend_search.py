"""The searches of one `savescum ascend`, and when they stop."""

import functools
import signal
import time
from collections.abc import Iterator

from savescum.ascent.route.ascent import Listener, Report, Task, ascend
from savescum.ascent.route.checked import UncheckedError, checked_ascent
from savescum.ascent.route.checker import replayer_of
from savescum.ascent.route.request import Request
from savescum.ascent.route.start import OutOfTimeError
from savescum.cli import destination
from savescum.cli.progress import Progress
from savescum.errors import SavescumError, TerminalError
from savescum.runs.check import Verdict
from savescum.runs.run import Run


class Stop:
    """Says when to give up: at the deadline, or on a signal. Either leaves time to save."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self.cause: str | None = None

    def catch_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        self.cause = "interrupted"

    def __call__(self) -> bool:
        if self.cause is None and time.perf_counter() > self.deadline:
            self.cause = "out of time"
        return self.cause is not None


def at_a_terminal(
    program: str, run: Run, request: Request, stop: Stop, *, quiet: bool
) -> tuple[Report, Progress]:
    # Imported late, so that a search by memory does not pay for them.
    from savescum.ascent.route import screen_start
    from savescum.terminal.client import RemoteTerminal

    with RemoteTerminal(program, is_hurried=lambda: stop.cause == "interrupted") as remote:
        task = request.task_from(*screen_start.at_a_terminal(remote, run, request.conducts))
        progress = Progress(task.route.names, quiet=quiet)
        progress.say(f"{run.character}, a secret seed, {run.rng}")
        stop.catch_signals()
        listener = Listener(progress.passed, on_fault=_raise_if_the_terminals)
        return ascend(task, 0, stop, listener), progress


def _raise_if_the_terminals(fault: Exception) -> None:
    """After any other fault, the terminal can still keep the furthest timeline."""
    if isinstance(fault, TerminalError):
        raise fault


def tasks_after(
    run: Run, request: Request, deadline: float, *, rewind_into: bool
) -> Iterator[tuple[int, Task]]:
    if not rewind_into:
        return iter([(0, request.task_after(run, deadline))])
    from savescum.ascent.route.rescue import ever_earlier  # start-up counts

    return ever_earlier(run, request, deadline)


def best_checked(
    tasks: Iterator[tuple[int, Task]],
    run: Run,
    workers: int,
    stop: Stop,
    out: str | None,
    quiet: bool,
) -> tuple[Report, Verdict | None, int, Progress]:
    """The first task that succeeds, or else the furthest, with how many keys it took back."""
    attempts: list[tuple[Report, Verdict | None, int, Progress]] = []
    # Once there is a run to save, it must not be lost to the time that a later replay takes.
    while not (attempts and (stop() or not attempts[-1][0].stalled_at)):
        try:
            rewound, task = next(tasks)
        except (StopIteration, OutOfTimeError):
            if not attempts:
                raise
            stop()
            break
        progress = Progress(task.route.names, quiet=quiet)
        if not attempts:
            progress.say(f"{run.character}, seed {run.seed}, {run.game or run.rng}")
        if rewound:
            progress.say(
                f"Going back {rewound:,} of the run's keys, to turn {task.start.hero.turn}"
            )
        stop.catch_signals()
        disagreed = functools.partial(progress.disagreed, replayer_of(run))
        try:
            report, verdict = checked_ascent(
                task, workers, stop, progress.passed, disagreed, progress.won
            )
        except UncheckedError as error:
            path = destination.save(error.run, out)
            raise SavescumError(f"{error}. The run is in {path}, unchecked") from None
        attempts.append((report, verdict, rewound, progress))
    return max(attempts, key=lambda attempt: (not attempt[0].stalled_at, attempt[0].value))
