"""Play in a thread of its own, so that a server can go on listening."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


class GameThread:
    """Runs calls one at a time, in order. It is one thread, since a game's binary dies with it."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._unwanted = threading.Event()

    async def run(self, action: Callable[[], str]) -> str:
        """If cancelled, the action never begins, or is stopped by its next `stop_if_cancelled`."""
        unwanted = threading.Event()

        def begin() -> str:
            self._unwanted = unwanted
            return action()

        try:
            return await asyncio.wrap_future(self._pool.submit(begin))
        finally:
            unwanted.set()

    def stop_if_cancelled(self) -> None:
        if self._unwanted.is_set():
            raise asyncio.CancelledError  # Not an Exception, which a skill might catch.

    def close(self, last_action: Callable[[], None]) -> None:
        with self._pool:
            self._pool.submit(last_action).result()
