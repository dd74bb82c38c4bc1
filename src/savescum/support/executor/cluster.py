"""The executor that runs on a Dask cluster. Dask itself sees only bytes."""

import asyncio
import contextlib
import itertools
import logging
import math
import pickle
import queue
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

import distributed

from savescum.errors import InputError, SavescumError
from savescum.support.executor import relay
from savescum.support.executor.interface import Done
from savescum.version import VERSION

_SECONDS_TO_CONNECT = 10
_SECONDS_WITHOUT_WORKERS = 300
_SECONDS_BETWEEN_COUNTS = 2.0


class ClusterExecutor:
    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        name = uuid.uuid4().hex
        self._keys = (f"savescum-{name}-{number}" for number in itertools.count())
        self._lease = self._client.submit(bool, key=f"lease-{name}")
        self._pending: dict[Future[bytes], Any] = {}
        self._finished: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()
        self._threads = 0
        self._counted_at = -math.inf
        self._staffed_at = time.monotonic()

    @property
    def slots(self) -> int:
        self._count_workers()
        return max(1, self._threads)

    def submit(self, function: Callable[[Any], Any], argument: Any) -> None:
        task = pickle.dumps((function, argument))
        with self._naming_a_lost_scheduler():
            future = self._client.submit(relay.relay, self._lease.key, task, key=next(self._keys))
            # In the background, with no time limit: the link may be slow, and if a worker dies
            # with the answer, Dask runs the task again.
            download = asyncio.run_coroutine_threadsafe(
                self._client.gather(future, asynchronous=True), self._client.loop.asyncio_loop
            )
        self._pending[download] = argument
        download.add_done_callback(self._finished.put)

    def next_done(self, timeout: float | None = None) -> Done | None:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while self._pending:
            left = max(0.0, deadline - time.monotonic())
            try:
                download = self._finished.get(timeout=min(left, _SECONDS_BETWEEN_COUNTS))
            except queue.Empty:
                self._count_workers()
            else:
                return Done(self._pending.pop(download), *self._outcome(download))
            if not left:
                break
        return None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close()

    def _outcome(self, download: Future[bytes]) -> tuple[Any, str | None]:
        with self._naming_a_lost_scheduler():
            try:
                answer = download.result()
            except distributed.KilledWorker:
                return None, "every Dask worker that took it died"
        result, failure = pickle.loads(answer)
        return result, failure

    def _count_workers(self) -> None:
        now = time.monotonic()
        if now - self._counted_at < _SECONDS_BETWEEN_COUNTS:
            return
        had_workers = self._threads
        with self._naming_a_lost_scheduler():
            self._threads = sum(self._client.nthreads().values())
        self._counted_at = now
        if had_workers or self._threads:
            self._staffed_at = now
        elif now - self._staffed_at > _SECONDS_WITHOUT_WORKERS:
            raise SavescumError(
                f"the cluster at {self._address} has had no worker for {_SECONDS_WITHOUT_WORKERS} s"
            )

    @contextlib.contextmanager
    def _naming_a_lost_scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask reports it in many ways.
            raise SavescumError(f"lost the cluster at {self._address}: {error!s:.200}") from None


def _connect(address: str) -> Any:
    # Dask would log a traceback for each fault that is reported here in a line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client: Any = distributed.Client(  # type: ignore[no-untyped-call]
            address, timeout=_SECONDS_TO_CONNECT, set_as_default=False
        )
    except Exception:
        raise InputError(f"no Dask scheduler answers at {address}") from None
    try:
        _check_workers(client, address)
    except BaseException:
        client.close()
        raise
    return client


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
    except TimeoutError:
        raise InputError(f"the cluster has no worker: start `dask worker {address}`") from None
    try:
        client.run_on_scheduler(relay.version)
        answers = client.run(relay.version, on_error="return").values()
        # A worker that has just died is still listed, and is no reason to refuse the rest.
        for answer in answers:
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                raise answer
        versions = {answer for answer in answers if isinstance(answer, str)}
    except Exception as error:
        raise InputError(
            f"the scheduler and every worker need savescum {VERSION}: {error!s:.200}"
        ) from None
    if others := versions - {VERSION}:
        raise InputError(f"a worker has savescum {min(others)}, not {VERSION}")
