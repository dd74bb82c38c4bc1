"""One worker process, seen from the process that owns it."""

import contextlib
import multiprocessing
import pickle
import sys
import tempfile

from savescum.support import children
from savescum.support.scratch import ScratchFolder

_MOST_TRIES = 3
# A process that a task has forked keeps the socket open, and so hides the worker's death.
SECONDS_BETWEEN_CHECKS = 1.0


class Worker:
    """Runs one pickled `(function, argument)` at a time, for a pickled `(result, failure)`.

    It can be given to `select`, and must be closed. Use it from a thread that outlasts it.
    """

    def __init__(self) -> None:
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (see close)
        self._task = b""
        self._tries = 0
        self._start()

    def fileno(self) -> int:
        return self._socket.fileno()

    def begin(self, task: bytes) -> None:
        self._task, self._tries = task, 0
        self._try()

    def answer(self, timeout: float = 0) -> bytes | None:
        """None while the task is under way, which may be in a new process."""
        try:
            if self._socket.poll(timeout):
                return self._socket.recv_bytes()
            if not children.has_ended(self._process):
                return None
        except (EOFError, OSError):
            pass
        cause = children.cause_of_death(self._stop(), self._output)
        self._start()
        if self._tries == _MOST_TRIES:
            return pickle.dumps((None, f"its process died {_MOST_TRIES} times ({cause})"))
        self._try()
        return None

    def close(self) -> None:
        self._stop()
        self._output.close()

    def _try(self) -> None:
        self._tries += 1
        self._output.truncate(self._output.seek(0))
        with contextlib.suppress(ConnectionError):  # `answer` finds the death.
            self._socket.send_bytes(self._task)

    def _start(self) -> None:
        self._scratch = ScratchFolder()
        self._socket, theirs = multiprocessing.Pipe()
        with theirs:
            program = [sys.executable, "-P", "-m", "savescum.support.executor.serve"]
            self._process = children.start(
                [*program, str(theirs.fileno()), self._scratch.name, *sys.path],
                pass_fds=[theirs.fileno()],
                stdout=self._output,
                stderr=self._output,
            )

    def _stop(self) -> int:
        children.kill(self._process)
        self._socket.close()
        status = self._process.wait()
        self._scratch.cleanup()
        return status
