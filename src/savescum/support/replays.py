"""Let a command follow every replay made on its behalf, however far below it."""

import contextlib
import contextvars
import time
from collections.abc import Callable, Iterator

Watcher = Callable[[int, int, float], None]
"""Takes the keys pressed so far, the keys in all, and the seconds since the replay began."""

_watchers: contextvars.ContextVar[tuple[Watcher, ...]] = contextvars.ContextVar("watchers")


@contextlib.contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """The watcher may end a replay by raising."""
    token = _watchers.set((*_watchers.get(()), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)


def reporter(keys: int) -> Callable[[int], None]:
    """Call as a replay begins. Then call the result now and then with the keys pressed."""
    watchers, started = _watchers.get(()), time.perf_counter()

    def report(pressed: int) -> None:
        for watcher in watchers:
            watcher(pressed, keys, time.perf_counter() - started)

    return report
