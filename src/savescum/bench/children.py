"""Start Python processes that cannot outlive the bench, and so cannot slow the next one."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from typing import IO

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def start_module(module: str, arguments: list[str], errors: IO[bytes]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=errors,
        # A Ctrl-C that reached the child would be recorded as its failure.
        process_group=0,
        preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),  # noqa: PLW1509 (no threads)
    )


def kill(child: subprocess.Popen[bytes]) -> None:
    """The child and its workers."""
    if child.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)


def cause_of_death(status: int, errors: IO[bytes]) -> str:
    errors.seek(0)
    last_words = errors.read().decode(errors="replace").strip().splitlines()[-1:]
    return ": ".join([f"signal {-status}" if status < 0 else f"exit code {status}", *last_words])
