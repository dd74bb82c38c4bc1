"""What every executor promises."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol


class Done(NamedTuple):
    argument: Any  # the very object that was submitted
    result: Any  # None after a failure
    failure: str | None = None  # what the task raised, or how its process kept dying


class Executor(Protocol):
    """Runs each task in the main thread of a process that serves this executor only.

    The process lasts from task to task, so tasks may keep caches in it. A task whose process
    dies is run again, so it must be safe to repeat. What it makes with `tempfile` is removed
    with the process.
    """

    @property
    def slots(self) -> int:
        """How many tasks can run at once: at least 1. On a cluster it can change."""

    def submit(self, function: Callable[[Any], Any], argument: Any) -> None:
        """Queue `function(argument)`. Both must pickle, and the function must be importable."""

    def next_done(self, timeout: float | None = None) -> Done | None:
        """Any one finished task. None after `timeout` seconds, or at once if no task is left."""


def run_all(
    executor: Executor,
    function: Callable[[Any], Any],
    arguments: Iterable[Any],
    at_once: int | None = None,
) -> Iterator[Done]:
    """Each task as it ends. Takes an argument only when a slot is free for it.

    The executor must have no other task under way.
    """
    waiting = iter(arguments)
    running = 0
    while True:
        for argument in itertools.islice(waiting, max(0, (at_once or executor.slots) - running)):
            executor.submit(function, argument)
            running += 1
        if not running:
            return
        # Wakes now and then to use workers that have joined.
        if done := executor.next_done(timeout=5):
            running -= 1
            yield done
