"""A bot's process for one game, seen from the worker. host.py is the other end."""

import contextlib
import dataclasses
import io
import json
import mmap
import os
import select
import shutil
import socket
import struct
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NoReturn

from savescum.arena import host
from savescum.arena.bots import Bot
from savescum.arena.cores import SharedCore
from savescum.arena.launcher import Launcher, launcher_for
from savescum.arena.records import BOT_FAILURES, Ending, Limits
from savescum.arena.table import ACTION_TABLES, KEYS
from savescum.env.observations import Array
from savescum.support import children
from savescum.support.memory_files import create_memory_file

_LEAST_SECONDS_TO_START = 120
_SECONDS_TO_CLOSE = 5
_MOST_PRINTED = 64 * 2**20
_LOG_BYTES = _CHUNK = 2**16
_BRIEF_WAIT = struct.pack("ll", 0, 20_000)  # a timeval of 20 ms


@dataclasses.dataclass
class BotFailedError(Exception):
    ending: Ending
    detail: str


class BotProcess:
    def __init__(
        self,
        launcher: Launcher,
        link: socket.socket,
        output: int,
        memory: mmap.mmap,
        core: SharedCore,
        limits: Limits,
    ) -> None:
        self.printed = 0
        self.log = b""  # the end of what it printed, and its traceback
        self._launcher, self._link, self._output, self._limits = launcher, link, output, limits
        self._memory, self._core = memory, core
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            link.setsockopt(socket.SOL_SOCKET, option, _BRIEF_WAIT)
        os.set_blocking(output, False)
        self._events = select.poll()
        for source in (link, output, launcher):
            self._events.register(source, select.POLLIN)
        self._patience = max(limits.action_seconds, _LEAST_SECONDS_TO_START)
        self._game_deadline = time.monotonic() + limits.game_seconds

    def act(self, observation: Iterable[memoryview]) -> int:
        self._core.count_action()
        self._memory[:] = b"".join(observation)
        try:
            self._link.send(b"?")
            # Most replies come at once, and this spares them the cost of a poll.
            return self.reply(self._link.recv(_CHUNK))
        except OSError:
            self._core.release()
            return self.reply()

    def reply(self, received: bytes = b"") -> int:
        if not received or time.monotonic() > self._game_deadline:
            received = self._receive(self._patience)
        self._patience = self._limits.action_seconds
        if len(received) == 1 and received[0] < len(KEYS):
            return received[0]
        if received[:1] == bytes([host.FAILED]):
            self._raise_report(received[1:])
        if received:
            raise BotFailedError(Ending.CRASHED, "it wrote to the arena's socket")
        cause = children.cause_of_death(self._end(), io.BytesIO(self.log))
        raise BotFailedError(Ending.CRASHED, cause[:200])

    def finish(self) -> None:
        """Let the bot's `close` run. The game is over, so nothing it does counts against it."""
        with contextlib.suppress(BotFailedError, OSError):
            self._link.shutdown(socket.SHUT_WR)
            self._receive(_SECONDS_TO_CLOSE)
        self._end()

    def _receive(self, seconds: float) -> bytes:
        """Empty if the process has ended."""
        deadline = min(time.monotonic() + seconds, self._game_deadline)
        while (left := deadline - time.monotonic()) > 0:
            ready = dict(self._events.poll(min(left, 60) * 1000))
            if self._output in ready:
                self._take_output()
                if self.printed > _MOST_PRINTED:
                    self._end()
                    raise BotFailedError(
                        Ending.FLOODED, f"it printed over {_MOST_PRINTED >> 20} MiB"
                    )
            if self._link.fileno() in ready:
                try:
                    return self._link.recv(_CHUNK)
                except ConnectionError:
                    return b""
            if self._launcher.fileno() in ready:
                return b""
        self._end()
        if deadline == self._game_deadline:
            raise BotFailedError(
                Ending.TIMED_OUT, f"the game took over {self._limits.game_seconds:g} s"
            )
        raise BotFailedError(Ending.TIMED_OUT, f"no action came within {seconds:g} s")

    def _take_output(self) -> None:
        with contextlib.suppress(BlockingIOError):
            if chunk := os.read(self._output, _CHUNK):
                self.printed += len(chunk)
                self.log = (self.log + chunk)[-_LOG_BYTES:]
            else:
                with contextlib.suppress(KeyError):
                    self._events.unregister(self._output)

    def _raise_report(self, report: bytes) -> NoReturn:
        while len(report) < 2 * _CHUNK and not report.endswith(b"\n"):
            if not (more := self._receive(_SECONDS_TO_CLOSE)):
                break
            report += more
        try:
            fields = json.loads(report)
            ending, trace = Ending(fields["ending"]), fields["trace"].encode(errors="replace")
        except (ValueError, LookupError, TypeError, AttributeError):
            ending, trace = Ending.CRASHED, b"it wrote to the arena's socket"
        self._end()
        self.log += trace
        ending = ending if ending in BOT_FAILURES else Ending.CRASHED
        raise BotFailedError(ending, _headline(trace.decode()))

    def _end(self) -> int:
        status = self._launcher.end_bot()
        self._take_output()
        return status


def _headline(trace: str) -> str:
    """The exception and where it was raised, without the paths of this machine."""
    lines = trace.strip().splitlines() or [""]
    frames = [number for number, line in enumerate(lines) if line.startswith('  File "')]
    if not frames:
        return lines[-1][:200]
    exception = next((line for line in lines[frames[-1] :] if not line.startswith(" ")), "")
    path, _, rest = lines[frames[-1]].removeprefix('  File "').partition('", line ')
    if path == host.__file__:
        return exception[:200]
    return f"{exception[:200]} ({Path(path).name}:{rest.partition(',')[0]})"


@contextlib.contextmanager
def start_bot(
    bot: Bot, limits: Limits, seed: int, example: Mapping[str, Array] | None
) -> Iterator[BotProcess]:
    """Runs a fresh copy of the folder, so that nothing a bot writes reaches its next game.

    `example` has the shape of every observation. With none, the bot is only imported.
    Call it in a task: the copy's path is the same each time, and is the worker's own.
    """
    launcher = launcher_for(bot.python)
    folder = Path(tempfile.gettempdir(), f"bot-{bot.digest}")
    with contextlib.ExitStack() as stack:
        folder.mkdir()
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        bot.unpack(folder)
        settings = {
            "folder": str(folder),
            "temporary": stack.enter_context(
                tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            ),
            "layout": [(key, each.dtype.str, each.shape) for key, each in (example or {}).items()],
            "actions": [KEYS.index(key) for key in ACTION_TABLES[bot.action_table]],
            "megabytes": limits.megabytes,
            "seed": seed,
            "only_load": example is None,
        }
        link, their_link = socket.socketpair()
        output, their_output = os.pipe()
        stack.enter_context(link)
        stack.callback(os.close, output)
        shared = stack.enter_context(io.FileIO(create_memory_file("observation"), "r+"))
        shared.truncate(sum(each.nbytes for each in (example or {}).values()) or 1)
        memory = stack.enter_context(mmap.mmap(shared.fileno(), 0))
        with their_link, io.FileIO(their_output, "w"):
            process_id = launcher.launch(
                settings, [their_link.fileno(), their_output, shared.fileno()]
            )
        stack.callback(launcher.end_bot)
        core = SharedCore(process_id)
        stack.callback(core.release)
        yield BotProcess(launcher, link, output, memory, core, limits)
