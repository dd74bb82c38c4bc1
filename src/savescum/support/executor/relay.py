"""What runs in a Dask worker: it hands each task to a process of the executor's own.

Dask runs tasks in threads of a process that other clients share. Neither suits the engine.
"""

import asyncio
import threading
import time
from typing import Any

import distributed

from savescum.support.executor.worker import SECONDS_BETWEEN_CHECKS, Worker
from savescum.version import VERSION


def version() -> str:
    return VERSION


def relay(lease: str, task: bytes) -> bytes | None:
    """None if the owner has gone."""
    with _lock:
        if lease not in _crews:
            _crews[lease] = _Crew(lease, distributed.get_worker())
        crew = _crews[lease]
    return crew.run(task)


class _Crew:
    """One executor's processes in this Dask worker.

    The lease is the key of a future that the owner holds. The scheduler forgets it when the
    owner disconnects, whether it closed or was killed.
    """

    def __init__(self, lease: str, host: Any) -> None:
        self._lease = lease
        self._idle: list[Worker] = []
        self._dismissed = False
        threading.Thread(target=self._watch, args=[host], daemon=True).start()

    def run(self, task: bytes) -> bytes | None:
        with _lock:
            # Dask's threads last as long as its worker, as `Worker` needs.
            worker = self._idle.pop() if self._idle else Worker()
        worker.begin(task)
        answer = None
        while answer is None and not self._dismissed:
            answer = worker.answer(SECONDS_BETWEEN_CHECKS)
        with _lock:
            if self._dismissed:
                worker.close()
            else:
                self._idle.append(worker)
        return answer

    def _watch(self, host: Any) -> None:
        while host.status.name not in ("closing", "closed") and self._is_leased(host):
            time.sleep(SECONDS_BETWEEN_CHECKS)
        with _lock:
            self._dismissed = True
            del _crews[self._lease]
            for worker in self._idle:
                worker.close()

    def _is_leased(self, host: Any) -> bool:
        question = host.scheduler.get_task_status(keys=[self._lease])
        try:
            states = asyncio.run_coroutine_threadsafe(question, host.loop.asyncio_loop).result()
        except Exception:  # A Dask worker that has really lost its scheduler closes itself.
            return True
        return states[self._lease] is not None


_lock = threading.Lock()
_crews: dict[str, _Crew] = {}
