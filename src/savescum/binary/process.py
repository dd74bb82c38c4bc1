"""A program that waits, just before its `main`, for packets of orders."""

import contextlib
import ctypes
import os
import signal
import socket
import struct
import subprocess
import weakref
from pathlib import Path

from savescum.binary.program import Program, check_unchanged
from savescum.binary.protocol import PACKET_BYTES
from savescum.errors import InputError, SavescumError
from savescum.support import children
from savescum.support.memory_files import create_memory_file

_PRELOAD = Path(__file__).absolute().with_name("_preload.abi3.so")
_PR_SET_NO_NEW_PRIVS, _ADDR_NO_RANDOMIZE = 38, 0x40000
# The process times its own keys. This is for one that is stuck with no work to do.
_SILENT_SECONDS = 120
_LONGEST_REPORT = 1 << 16
_DIED = "the game's process died"
_AT_A_REPORT = "halt_on_error=1:abort_on_error=1:symbolize=0:color=never"
_ENVIRONMENT = {
    # Binding a function later would be undone by a restore.
    "LD_BIND_NOW": "1",
    "ASAN_OPTIONS": f"{_AT_A_REPORT}:verify_asan_link_order=0:detect_leaks=0:"
    "detect_stack_use_after_return=0:allocator_may_return_null=1:quarantine_size_mb=16",
    "UBSAN_OPTIONS": _AT_A_REPORT,
}
_libc = ctypes.CDLL(None)


class LostError(SavescumError):
    """The process has gone, or has stopped answering."""


class Process:
    def __init__(self, program: Program, *, forks: bool) -> None:
        check_unchanged(program)
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._errors = create_memory_file("errors")
        self._errors_read = 0
        # Not `settimeout`, which costs a system call for each packet.
        patience = struct.pack("ll", _SILENT_SECONDS, 0)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, patience)
        with theirs, contextlib.ExitStack() as undo:
            undo.callback(os.close, self._errors)
            undo.enter_context(self._socket)
            child = _launch(program, theirs, self._errors, forks)
            undo.pop_all()
        self.pid = child.pid
        self.close = weakref.finalize(self, _stop, child, self._socket, self._errors, os.getpid())
        try:
            self._receive()
        except LostError:
            cause = self.take_errors().strip().rpartition("\n")[2] or "it exited"
            self.close()
            raise InputError(f"{program.path} cannot be run: {cause:.200}") from None

    def exchange(self, orders: bytes) -> bytes:
        try:
            self._socket.send(orders, socket.MSG_NOSIGNAL)
        except ConnectionError:
            raise LostError(_DIED) from None
        return self._receive()

    def _receive(self) -> bytes:
        try:
            news = self._socket.recv(PACKET_BYTES)
        except BlockingIOError:
            raise LostError("the game's process stopped answering") from None
        except ConnectionError:
            news = b""
        if not news:
            raise LostError(_DIED)
        return news

    def take_errors(self) -> str:
        """What libc or a sanitizer has written since the last call."""
        end = os.fstat(self._errors).st_size
        start, self._errors_read = self._errors_read, end
        return os.pread(self._errors, min(end - start, _LONGEST_REPORT), start).decode("latin-1")


def _launch(
    program: Program, orders: socket.socket, errors: int, forks: bool
) -> subprocess.Popen[bytes]:
    if not _PRELOAD.exists():
        raise SavescumError(f"{_PRELOAD} is not built: install savescum with pip")
    with _PRELOAD.open("rb") as preload:
        # LD_PRELOAD splits at spaces and colons, which the package's path may hold.
        environment = _ENVIRONMENT | {"LD_PRELOAD": f"/proc/self/fd/{preload.fileno()}"}
        return subprocess.Popen(
            [program.path],
            stdin=orders.fileno(),
            stdout=errors,
            stderr=errors,
            pass_fds=[preload.fileno()],
            cwd="/",
            env=environment | ({"SAVESCUM_FORKS": "1"} if forks else {}),
            start_new_session=True,
            preexec_fn=_prepare,  # noqa: PLW1509 (no locks)
        )


def _prepare() -> None:
    # A set-group-id game would ignore LD_PRELOAD, and it writes no file that needs the group.
    _libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # A container may refuse. `check-binary` tells whether the game then still repeats.
    _libc.personality(_ADDR_NO_RANDOMIZE)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())


def _stop(child: subprocess.Popen[bytes], orders: socket.socket, errors: int, owner: int) -> None:
    orders.close()
    os.close(errors)
    if os.getpid() == owner:
        children.kill(child)
        child.wait()
