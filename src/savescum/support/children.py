"""Start processes that cannot outlive the one that started them, and say why one ended."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import IO, Any

from savescum.support.files import read_tail

_PR_SET_PDEATHSIG = 1
_LAST_BYTES = 4096
_prctl = ctypes.CDLL(None).prctl


def start(
    command: Sequence[str], stdin: int = subprocess.DEVNULL, **options: Any
) -> subprocess.Popen[bytes]:
    """The child is killed when the calling thread ends, so call from one that lasts."""
    parent = os.getpid()

    # Takes no lock, so it is safe beside threads.
    def tie_to_parent() -> None:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)

    return subprocess.Popen(
        command,
        stdin=stdin,
        # A Ctrl-C that reached the child would be recorded as its failure.
        process_group=0,
        preexec_fn=tie_to_parent,  # noqa: PLW1509
        **options,
    )


def start_module(module: str, arguments: list[str], errors: IO[bytes]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", module, *arguments]
    return start(command, stdout=subprocess.PIPE, stderr=errors)


def kill(child: subprocess.Popen[bytes], how: int = signal.SIGKILL) -> None:
    """The child and its workers."""
    if child.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, how)


def has_ended(child: subprocess.Popen[bytes]) -> bool:
    """Unlike `poll` it does not reap the child, so `kill` can still reach its workers."""
    return os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def cause_of_death(status: int, errors: IO[bytes]) -> str:
    last_words = read_tail(errors, _LAST_BYTES).decode(errors="replace").strip().splitlines()[-1:]
    return ": ".join([f"signal {-status}" if status < 0 else f"exit code {status}", *last_words])
