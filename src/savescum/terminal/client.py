"""Another program's terminal, as a Rewindable."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import tempfile
import time
from typing import NoReturn, Self

import msgspec

from savescum.errors import InputError, TerminalError
from savescum.seeing.rewindable import Frame, Rewindable
from savescum.support import children
from savescum.terminal.protocol import LONGEST_REPLY, Refusal, Request, Shown, Start

# A request waits this long for its reply. The engine calls a key of 10 s a hang.
PATIENCE = 30.0
_FORGOTTEN_AT_ONCE = 256
_SECONDS_TO_EXIT = 2
_decode_frame = msgspec.json.Decoder(Shown).decode


class _Lease:
    """A frame's handle. When the search lets go of it, the terminal may too."""

    __slots__ = ("_ended", "number")

    def __init__(self, number: int, ended: list[int]) -> None:
        self.number, self._ended = number, ended

    def __del__(self) -> None:
        self._ended.append(self.number)


class RemoteTerminal(Rewindable):
    def __init__(self, command: str, patience: float = PATIENCE) -> None:
        """`command` is split as a shell would, but no shell runs it."""
        self._patience, self._unread = patience, b""
        self._unneeded: list[int] = []
        try:
            program, *arguments = shlex.split(command)
        except ValueError:
            raise InputError(f"--terminal needs a command, not {command!r:.80}") from None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            # In a session of its own, it outlives a Ctrl-C, and can still write the run.
            self._process = subprocess.Popen(
                [program, *arguments], 0, None, subprocess.PIPE, subprocess.PIPE, self._errors,
                start_new_session=True,
            )  # fmt: skip
        except OSError as error:
            self._errors.close()
            raise InputError(f"cannot run the terminal {program!r:.80}: {error.strerror}") from None
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._requests, False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._errors, self._process as process:
            assert process.stdin
            process.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_EXIT)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    def start(self, character: str, rng: str, options: tuple[str, ...]) -> Frame:
        return self._frame(Request(start=Start(character, rng, list(options))))

    def press(self, frame: Frame, keys: str) -> Frame:
        if len(self._unneeded) >= _FORGOTTEN_AT_ONCE:
            numbers, self._unneeded[:] = self._unneeded[:], []
            self._confirm(self._ask(Request(forget=numbers)))
        return self._frame(Request(origin=_number_of(frame), keys=keys))

    def keep(self, frame: Frame) -> None:
        self._confirm(self._ask(Request(keep=_number_of(frame))))

    def _frame(self, request: Request) -> Frame:
        reply = self._ask(request)
        try:
            shown = _decode_frame(reply)
            return Frame(shown.screen(), shown.over, _Lease(shown.id, self._unneeded))
        except (msgspec.DecodeError, ValueError) as problem:
            self._confirm(reply)
            raise TerminalError(f"the terminal sent a bad frame: {problem}") from None

    def _confirm(self, reply: bytes) -> None:
        try:
            error = msgspec.json.decode(reply, type=Refusal).error
        except (msgspec.DecodeError, ValueError, RecursionError):
            shown = reply.decode(errors="replace")
            raise TerminalError(f"the terminal sent {shown!r:.80}, which is no reply") from None
        if error is not None:
            raise TerminalError(f"the terminal refused: {error!r:.200}")

    def _ask(self, request: Request) -> bytes:
        deadline = time.monotonic() + self._patience
        unsent = msgspec.json.encode(request) + b"\n"
        while unsent:
            self._await([], [self._requests], deadline)
            try:
                unsent = unsent[os.write(self._requests, unsent) :]
            except BrokenPipeError:
                self._mourn()
        while b"\n" not in self._unread:
            if len(self._unread) > LONGEST_REPLY:
                raise TerminalError(f"the terminal sent a line of over {LONGEST_REPLY:,} bytes")
            self._await([self._replies], [], deadline)
            self._unread += os.read(self._replies, LONGEST_REPLY) or self._mourn()
        reply, _, self._unread = self._unread.partition(b"\n")
        return reply

    def _await(self, readable: list[int], writable: list[int], deadline: float) -> None:
        if not any(select.select(readable, writable, [], max(0, deadline - time.monotonic()))):
            raise TerminalError(f"the terminal gave no reply in {self._patience:g} s")

    def _mourn(self) -> NoReturn:
        try:
            cause = children.cause_of_death(self._process.wait(_SECONDS_TO_EXIT), self._errors)
        except subprocess.TimeoutExpired:
            cause = "it closed its pipe"
        raise TerminalError(f"the terminal has gone: {cause}") from None


def _number_of(frame: Frame) -> int:
    assert isinstance(frame.handle, _Lease)
    return frame.handle.number
