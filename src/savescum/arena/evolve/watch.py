"""Keep the clock of a running evolution, and let another process see it and stop it."""

import contextlib
import fcntl
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from savescum.arena.evolve.ledger import Ledger
from savescum.support.executor import Done, Executor

_RUNNING, _STOP = ".running", ".stop"
_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_SAVES = 0.2, 2.0


class StoppedError(Exception):
    """`savescum evolve stop` asked for it."""


class Watch:
    """An executor that, while it waits, saves the time spent and looks for a request to stop."""

    def __init__(self, ledger: Ledger, executor: Executor, on_tick: Callable[[], None]) -> None:
        self._ledger, self._executor, self._on_tick = ledger, executor, on_tick
        self._began: float = time.monotonic() - ledger.facts["seconds"]

    @property
    def seconds(self) -> float:
        """Of all the commands that have worked on this folder."""
        return time.monotonic() - self._began

    @property
    def slots(self) -> int:
        return self._executor.slots

    def submit(self, function: Callable[[Any], Any], argument: Any) -> None:
        self._executor.submit(function, argument)

    def next_done(self, timeout: float | None = None) -> Done | None:
        """May give None early, which `run_all` allows."""
        self.tick()
        return self._executor.next_done(_SECONDS_BETWEEN_LOOKS)

    def tick(self) -> None:
        if (self._ledger.folder / _STOP).exists():
            raise StoppedError
        if self.seconds > self._ledger.facts["seconds"] + _SECONDS_BETWEEN_SAVES:
            self._ledger.note(seconds=self.seconds)
            self._on_tick()


@contextlib.contextmanager
def running(folder: Path) -> Iterator[None]:
    """A lock apart from the folder's own, so that a look at it cannot turn a command away."""
    (folder / _STOP).unlink(missing_ok=True)
    with (folder / _RUNNING).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def is_running(folder: Path) -> bool:
    try:
        with (folder / _RUNNING).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def stop(folder: Path) -> bool:
    """Waits until it has stopped. False if it was not running."""
    if not is_running(folder):
        return False
    while is_running(folder):
        (folder / _STOP).touch()
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    (folder / _STOP).unlink(missing_ok=True)
    return True
