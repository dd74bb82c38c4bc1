"""Run tasks in worker processes, on this machine or on a Dask cluster. See docs/cluster.md."""

import contextlib
from collections.abc import Iterator

from savescum.errors import InputError
from savescum.support.executor.interface import Done, Executor, run_all

__all__ = ["Done", "Executor", "open_executor", "run_all"]


@contextlib.contextmanager
def open_executor(workers: int, cluster: str | None = None) -> Iterator[Executor]:
    """`workers` local processes or, given a scheduler's address, all of that cluster.

    Use it from one thread. Leaving the block kills the tasks under way.
    """
    if cluster is None:
        from savescum.support.executor.local import LocalExecutor

        with contextlib.closing(LocalExecutor(workers)) as local:
            yield local
        return
    try:
        from savescum.support.executor.cluster import ClusterExecutor
    except ImportError:
        raise InputError('--cluster needs Dask: pip install ".[cluster]"') from None
    with contextlib.closing(ClusterExecutor(cluster)) as remote:
        yield remote
