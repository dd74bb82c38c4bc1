"""Another program, spoken to in lines. Nothing that it does can hang us, or outlive us."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import NoReturn

from savescum.errors import InputError, TerminalError
from savescum.support import children
from savescum.terminal.protocol import LONGEST_REPLY

_SECONDS_TO_EXIT = 2.0
_PATIENCE_IN_A_HURRY = 2.0
# A signal does not end a `select`, so a wait is made of short ones.
_LONGEST_NAP = 0.1


class Pipe:
    def __init__(self, command: str, patience: float, is_hurried: Callable[[], bool]) -> None:
        """`command` is split as a shell would, but no shell runs it."""
        self._patience, self._is_hurried, self._unread = patience, is_hurried, b""
        self._owes_reply = False
        try:
            program, *arguments = shlex.split(command)
        except ValueError:
            raise InputError(f"--terminal needs a command, not {command!r:.80}") from None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            # In a process group of its own, it outlives a Ctrl-C, and can still write the run.
            self._process = children.start(
                [program, *arguments], subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
            )
        except OSError as error:
            self._errors.close()
            raise InputError(f"cannot run the terminal {program!r:.80}: {error.strerror}") from None
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._requests, False)

    def close(self) -> None:
        """End its input, give it a moment unless it has stalled, and kill what is left of it."""
        with self._errors, self._process as process:
            assert process.stdin
            try:
                process.stdin.close()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0 if self._owes_reply else _SECONDS_TO_EXIT)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def ask(self, request: bytes) -> bytes:
        asked, unsent = time.monotonic(), request + b"\n"
        self._owes_reply = True
        while unsent:
            self._await([], [self._requests], asked)
            try:
                unsent = unsent[os.write(self._requests, unsent) :]
            except BrokenPipeError:
                self._mourn("input")
        while b"\n" not in self._unread:
            if (room := LONGEST_REPLY - len(self._unread)) <= 0:
                raise TerminalError(f"the terminal sent a line of over {LONGEST_REPLY:,} bytes")
            self._await([self._replies], [], asked)
            self._unread += os.read(self._replies, room) or self._mourn("output")
        reply, _, self._unread = self._unread.partition(b"\n")
        self._owes_reply = False
        return reply

    def _await(self, readable: list[int], writable: list[int], asked: float) -> None:
        while not any(select.select(readable, writable, [], _LONGEST_NAP)):
            patience = _PATIENCE_IN_A_HURRY if self._is_hurried() else self._patience
            if time.monotonic() - asked > patience:
                raise TerminalError(f"the terminal gave no reply in {patience:g} s")

    def _mourn(self, pipe: str) -> NoReturn:
        try:
            cause = children.cause_of_death(self._process.wait(_SECONDS_TO_EXIT), self._errors)
        except subprocess.TimeoutExpired:
            cause = f"it closed its standard {pipe}"
        raise TerminalError(f"the terminal has gone: {cause:.300}") from None
