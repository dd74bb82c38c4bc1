"""A real Dask scheduler and workers on loopback."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

from savescum.support import children

# Left alone, Dask opens a socket toward a public address to learn its own.
_LOOPBACK_DASK = """
import sys
def refuse_outside(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        assert arguments[1][0] == "127.0.0.1", arguments[1]
sys.addaudithook(refuse_outside)
sys.path.append(sys.argv.pop(1))
from dask.__main__ import main
main()
"""
_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Cluster:
    """Its processes run in `folder`, so a relative path does not lead to the client's files."""

    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self.workers = []
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port=0", f"--scheduler-file={card}")
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]

    def add_workers(self, count):
        import distributed

        options = [self.address, "--nthreads=1", "--no-nanny", "--local-directory=."]
        self.workers += [self._start("worker", *options) for _ in range(count)]
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(sum(each.poll() is None for each in self.workers), timeout=120)

    def _start(self, *arguments):
        tests = str(Path(__file__).parent)
        command = [sys.executable, "-c", _LOOPBACK_DASK, tests, *arguments, *_LOOPBACK]
        with (self._folder / "log").open("ab") as log:
            process = children.start(
                command, cwd=self._folder, stdout=log, stderr=subprocess.STDOUT
            )
        self._stack.enter_context(process)
        self._stack.callback(children.kill, process)
        return process


@contextlib.contextmanager
def running_cluster(folder, workers=2):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(folder, stack)
        cluster.add_workers(workers)
        yield cluster
