"""Run one job in several processes, and keep the first success."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

Result = TypeVar("Result")
# Takes the worker's number, and a test for whether to give up now.
Job = Callable[[int, Callable[[], bool]], Result]


def race(
    job: Job[Result],
    workers: int,
    succeeded: Callable[[Result], bool],
    should_stop: Callable[[], bool],
) -> list[Result]:
    """One success or, failing that, what each worker had when it stopped.

    Worker 0 runs in this process. The others are forked, so the job need not be picklable.
    """
    context = multiprocessing.get_context("fork")
    pipes: list[Connection] = []
    processes = []
    results: list[Result] = []

    def collect(pipe: Connection) -> None:
        pipes.remove(pipe)
        # A worker that was killed leaves the race to the rest.
        with pipe, contextlib.suppress(EOFError, ConnectionError):
            results.append(pipe.recv())

    def rival_won() -> bool:
        for pipe in [pipe for pipe in pipes if pipe.poll()]:
            collect(pipe)
        return any(map(succeeded, results))

    try:
        for number in range(1, workers):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(job, number, theirs, os.getpid()))
            process.start()
            theirs.close()
            pipes.append(ours)
            processes.append(process)
        results.append(job(0, lambda: should_stop() or rival_won()))
        if not any(map(succeeded, results)):
            for pipe in pipes:
                with contextlib.suppress(ConnectionError):
                    pipe.send("stop")
                collect(pipe)
        return [result for result in results if succeeded(result)][:1] or results
    finally:
        for process in processes:
            process.kill()
            process.join()


def _work(job: Job[Result], number: int, pipe: Connection, parent: int) -> None:
    # The terminal's Ctrl-C reaches every worker; the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    result = job(number, lambda: pipe.poll() or os.getppid() != parent)
    with contextlib.suppress(ConnectionError):
        pipe.send(result)
