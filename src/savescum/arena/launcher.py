"""An interpreter that has imported numpy and nle, and forks a fresh process for each game.

Starting Python anew would cost more than a short game does. host.py is the other end.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from savescum.arena import host
from savescum.errors import InputError
from savescum.support import children

_SECONDS_TO_ANSWER = 120
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Launcher:
    """Runs one bot at a time. It can be given to `select`, which tells when that bot has ended."""

    def __init__(self, python: str) -> None:
        self._python = python
        self._bot: int | None = None
        self._status = 0
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (lasts as long as the worker)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_SECONDS_TO_ANSWER)
        variables = {
            "PYTHONHASHSEED": "0",
            "NUMBA_CACHE_DIR": str(Path(tempfile.gettempdir(), "numba")),
        }
        with theirs:
            try:
                self._process = children.start(
                    [python, "-u", host.__file__, str(theirs.fileno())],
                    env=_ONE_THREAD | dict(os.environ) | variables,
                    pass_fds=[theirs.fileno()],
                    stdout=self._errors,
                    stderr=self._errors,
                )
            except OSError as error:
                raise InputError(f"cannot run {python}: {error.strerror}") from None

    def fileno(self) -> int:
        return self._control.fileno()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def launch(self, settings: dict[str, Any], descriptors: list[int]) -> int:
        """Returns the id of the bot's process."""
        with contextlib.suppress(ConnectionError):
            socket.send_fds(self._control, [json.dumps(settings).encode()], descriptors)
        self._bot = self._answer()
        if self._bot is None:
            cause = children.cause_of_death(self._process.returncode, self._errors)
            raise InputError(f"{self._python} cannot run a bot: {cause}")
        return self._bot

    def end_bot(self) -> int:
        """Kill it and its own processes, if it has not ended. Returns its exit status."""
        if self._bot is not None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._bot, signal.SIGKILL)
            status, self._bot = self._answer(), None
            self._status = -signal.SIGKILL if status is None else status
        return self._status

    def _answer(self) -> int | None:
        try:
            return int(self._control.recv(32))
        except (OSError, ValueError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)  # for its own status
            children.kill(self._process)
            self._process.wait()
            return None


_launchers: dict[str, Launcher] = {}


def launcher_for(python: str | None) -> Launcher:
    python = python or sys.executable
    if python not in _launchers or not _launchers[python].is_alive():
        _launchers[python] = Launcher(python)
    return _launchers[python]
