"""The executor that needs nothing started: worker processes on this machine."""

import collections
import math
import pickle
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import Any

from savescum.errors import InputError
from savescum.support.executor.interface import Done
from savescum.support.executor.worker import SECONDS_BETWEEN_CHECKS, Worker


class LocalExecutor:
    def __init__(self, workers: int) -> None:
        if workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self.slots = workers
        self._queue: collections.deque[tuple[bytes, Any]] = collections.deque()
        self._idle: list[Worker] = []
        # Each worker's argument, the oldest first, so that no answer waits behind newer ones.
        self._busy: dict[Worker, Any] = {}

    def submit(self, function: Callable[[Any], Any], argument: Any) -> None:
        self._queue.append((pickle.dumps((function, argument)), argument))
        self._hand_out()

    def next_done(self, timeout: float | None = None) -> Done | None:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while self._busy:
            left = max(0.0, deadline - time.monotonic())
            wait([worker.fileno() for worker in self._busy], min(left, SECONDS_BETWEEN_CHECKS))
            for worker in self._busy:
                if (answer := worker.answer()) is not None:
                    argument = self._busy.pop(worker)
                    self._idle.append(worker)
                    self._hand_out()
                    return Done(argument, *pickle.loads(answer))
            if not left:
                break
        return None

    def close(self) -> None:
        for worker in [*self._idle, *self._busy]:
            worker.close()

    def _hand_out(self) -> None:
        while self._queue and len(self._busy) < self.slots:
            worker = self._idle.pop() if self._idle else Worker()
            task, self._busy[worker] = self._queue.popleft()
            worker.begin(task)
