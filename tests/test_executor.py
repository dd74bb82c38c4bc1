"""Both executors keep the same promises. The cluster is a real one, on loopback."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from clusters import is_alive, running_cluster, wait_until
from executor_tasks import die_at_first, hang_at_first, remember

from savescum.errors import InputError, SavescumError
from savescum.support.executor import Done, open_executor, run_all


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(params=["local", "cluster"])
def address(request):
    return request.getfixturevalue("cluster").address if request.param == "cluster" else None


def hanging_processes(card):
    """The task's process and its parent."""
    wait_until(lambda: card.exists() and card.read_text().endswith("\n"))
    return map(int, card.read_text().split())


def test_processes_last_and_serve_one_executor(address, capfd):
    for values in (range(8), range(8, 16)):
        with open_executor(2, address) as executor:
            assert executor.slots == 2
            done = list(run_all(executor, remember, values))
            assert executor.next_done() is None
        assert sorted(each.argument for each in done) == list(values)
        assert all(each.result[1] for each in done)
        caches = {pid: seen for pid, _, seen in (each.result for each in done)}
        assert len(caches) <= 2
        assert sorted(value for seen in caches.values() for value in seen) == list(values)
    wait_until(lambda: not any(map(is_alive, caches)))
    assert capfd.readouterr().out == ""


def test_failures_are_results(address, tmp_path):
    with open_executor(1, address) as executor:
        executor.submit(int, "x")
        assert executor.next_done().failure.startswith("ValueError: invalid literal")
        executor.submit(die_at_first, lucky := (tmp_path / "lucky", 2))
        assert executor.next_done() == Done(lucky, "survived", None)
        executor.submit(die_at_first, doomed := (tmp_path / "doomed", 99))
        failure = "its process died 3 times (signal 9: last words)"
        assert executor.next_done() == Done(doomed, None, failure)
        executor.submit(bytes, 5_000_000)
        assert len(executor.next_done().result) == 5_000_000


def test_more_tasks_than_slots_and_a_timeout(address, tmp_path):
    with open_executor(2, address) as executor:
        for number in range(6):
            executor.submit(abs, -number)
        assert sorted(executor.next_done().result for _ in range(6)) == list(range(6))
        executor.submit(hang_at_first, tmp_path / "card")
        task, _ = hanging_processes(tmp_path / "card")
        assert executor.next_done(0) is executor.next_done(0.05) is None
        assert os.getpgid(task) != os.getpgid(0)  # out of reach of a terminal's Ctrl-C
    wait_until(lambda: not is_alive(task))


def test_a_task_dies_with_its_owner(address, tmp_path):
    program = f"""
from executor_tasks import hang_at_first
from savescum.support.executor import open_executor
with open_executor(1, {address!r}) as executor:
    executor.submit(hang_at_first, {str(tmp_path / "card")!r})
    executor.next_done()
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=Path(__file__).parent) as owner:
        try:
            task, _ = hanging_processes(tmp_path / "card")
        finally:
            owner.kill()
    wait_until(lambda: not is_alive(task))


def test_a_killed_worker_loses_nothing_and_a_killed_scheduler_is_an_error(tmp_path, monkeypatch):
    with running_cluster(tmp_path) as cluster, open_executor(1, cluster.address) as executor:
        executor.submit(hang_at_first, tmp_path / "card")
        task, dask_worker = hanging_processes(tmp_path / "card")
        assert dask_worker in [worker.pid for worker in cluster.workers]
        os.kill(dask_worker, signal.SIGKILL)
        assert executor.next_done().result == "second try"
        wait_until(lambda: not is_alive(task))

        executor.submit(hang_at_first, tmp_path / "another")
        cluster.scheduler.kill()
        with pytest.raises(SavescumError, match="lost the cluster"):
            executor.next_done()


def test_a_result_that_is_slow_to_download_arrives(cluster):
    import distributed

    def delay_downloads(seconds, dask_scheduler):
        async def gather(keys):
            await asyncio.sleep(seconds)
            return await dask_scheduler.gather(keys)

        dask_scheduler.handlers["gather"] = gather

    with distributed.Client(cluster.address, set_as_default=False) as client:
        client.run_on_scheduler(delay_downloads, 2.5)
        with open_executor(1, cluster.address) as executor:
            executor.submit(abs, -3)
            done = executor.next_done(20)
        client.run_on_scheduler(delay_downloads, 0)
    assert done == Done(-3, 3)


def test_no_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr("savescum.support.executor.cluster._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler"), open_executor(1, address):
            pass


def test_without_dask_the_error_gives_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "savescum.support.executor.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\.\[cluster\]"), open_executor(1, "127.0.0.1:1"):
        pass


def test_a_worker_that_dies_while_its_version_is_asked_is_passed_over(tmp_path, monkeypatch):
    import distributed

    run = distributed.Client.run

    def kill_one_first(client, *arguments, **options):
        victim = min(client.nthreads())

        def die(dask_worker):
            if dask_worker.address == victim:
                os.kill(os.getpid(), signal.SIGKILL)
            return arguments[0]()

        return run(client, die, **options)

    with running_cluster(tmp_path) as cluster:
        monkeypatch.setattr(distributed.Client, "run", kill_one_first)
        with open_executor(1, cluster.address) as executor:
            executor.submit(abs, -3)
            assert executor.next_done().result == 3
