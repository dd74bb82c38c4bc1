"""What a task costs beyond its work: `python benchmarks/executor.py [SCHEDULER_ADDRESS]`.

Times a task that does nothing, one at a time, beside the bare library underneath.
"""

import functools
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from savescum.support.executor import Executor, open_executor

TASKS = 300


def report(name: str, round_trip: Callable[[], object]) -> None:
    seconds = []
    for _ in range(TASKS + 1):
        started = time.perf_counter()
        round_trip()
        seconds.append(time.perf_counter() - started)
    first, *rest = seconds
    print(f"{name:<28} first {first * 1e3:7.1f} ms, then {statistics.median(rest) * 1e3:6.2f} ms")


def through(executor: Executor) -> None:
    executor.submit(abs, -1)
    assert executor.next_done().result == 1


def main(address: str | None = None) -> None:
    with open_executor(1) as executor:
        report("local executor", functools.partial(through, executor))
    with ProcessPoolExecutor(1) as pool:
        report("bare ProcessPoolExecutor", lambda: pool.submit(abs, -1).result())
    if address:
        import distributed

        with open_executor(1, address) as executor:
            report("cluster executor", functools.partial(through, executor))
        with distributed.Client(address) as client:
            report("bare Dask", lambda: client.submit(abs, -1, pure=False).result())


if __name__ == "__main__":
    main(*sys.argv[1:])
