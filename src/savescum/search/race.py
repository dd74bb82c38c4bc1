"""Run one job in several processes, and keep the first success."""

import contextlib
import os
import signal
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Result = TypeVar("Result")
# Takes the worker's number, and a test for whether to give up now.
Job = Callable[[int, Callable[[], bool]], Result]


def race(
    job: Job[Result],
    workers: int,
    succeeded: Callable[[Result], bool],
    should_stop: Callable[[], bool],
    head_start: float,
) -> list[Result]:
    """One success or, failing that, what each worker had when it stopped.

    Worker 0 runs in this process. The others are forked only after `head_start` seconds, so
    they cost nothing when the job is quick.
    """
    rivals: _Rivals[Result] = _Rivals()
    joining = list(range(1, workers))
    joining_at = time.perf_counter() + head_start

    def beaten() -> bool:
        while joining and time.perf_counter() >= joining_at:
            rivals.start(job, joining.pop(0))
        return any(map(succeeded, rivals.finished()))

    try:
        own = job(0, lambda: should_stop() or beaten())
        results = [own, *rivals.finished()]
        return [result for result in results if succeeded(result)][:1] or [own, *rivals.stopped()]
    finally:
        rivals.kill()


class _Rivals(Generic[Result]):
    def __init__(self) -> None:
        self._processes: list[BaseProcess] = []
        self._pipes: list[Connection] = []
        self._results: list[Result] = []

    def start(self, job: Job[Result], number: int) -> None:
        import multiprocessing  # slow to import, and rarely needed

        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(job, number, theirs, os.getpid()))
        process.start()
        theirs.close()
        self._processes.append(process)
        self._pipes.append(ours)

    def finished(self) -> list[Result]:
        for pipe in [pipe for pipe in self._pipes if pipe.poll()]:
            self._collect(pipe)
        return self._results

    def stopped(self) -> list[Result]:
        for pipe in list(self._pipes):
            with contextlib.suppress(ConnectionError):
                pipe.send("stop")
            self._collect(pipe)
        return self._results

    def kill(self) -> None:
        for process in self._processes:
            process.kill()
            process.join()

    def _collect(self, pipe: "Connection") -> None:
        self._pipes.remove(pipe)
        # A worker that was killed leaves the race to the rest.
        with pipe, contextlib.suppress(EOFError, ConnectionError):
            self._results.append(pipe.recv())


def _work(job: Job[Result], number: int, pipe: "Connection", parent: int) -> None:
    # The terminal's Ctrl-C reaches every worker; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    result = job(number, lambda: pipe.poll() or os.getppid() != parent)
    with contextlib.suppress(ConnectionError):
        pipe.send(result)
