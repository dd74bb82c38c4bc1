"""The program that bots run in: `host.py DESCRIPTOR`. It forks once for each game.

It runs in the bot's interpreter, so it needs only Python 3.9 and numpy, and none of savescum.

The descriptor brings each game's settings, with a socket, a pipe for output and shared memory, and
takes back the process's id and then its exit status. A byte on the game's socket says that the
memory holds the next observation's arrays, end to end. The reply is one byte, an action, or else
the byte FAILED and a line of JSON, which ends the game.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib
import json
import mmap
import operator
import os
import queue
import random
import resource
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

FAILED = 255
_PR_SET_PDEATHSIG = 1
_SCORE = 9  # nletypes.h: NLE_BL_SCORE
_SECONDS_BETWEEN_LOOKS = 0.2


class _Link:
    def __init__(self, descriptor: int, memory: int) -> None:
        self._memory = memory
        self.socket = socket.socket(fileno=descriptor)
        self.socket.set_inheritable(False)
        self._failing = threading.Lock()

    def observations(self, layout: list[Any]) -> Iterator[dict[str, Any]]:
        """Each has memory of its own, so the bot may keep it or change it."""
        fields = np.dtype([(key, kind, tuple(shape)) for key, kind, shape in layout])
        record = np.ndarray((), fields, mmap.mmap(self._memory, 0, prot=mmap.PROT_READ))
        copiers = [(key, record[key].copy) for key, _, _ in layout]
        while self.socket.recv(1):
            yield {key: copy() for key, copy in copiers}

    def fail(self, ending: str, trace: str) -> NoReturn:
        self._failing.acquire()
        report = json.dumps({"ending": ending, "trace": trace[:10_000]})
        with contextlib.suppress(OSError):
            self.socket.sendall(bytes([FAILED]) + report.encode() + b"\n")
        os._exit(1)


class _ThreadWatch:
    """Ends the game when the bot loses a thread, where it would otherwise wait or play on blind."""

    def __init__(self, link: _Link) -> None:
        self._link = link
        self._reporters: list[Any] = []
        self._had_threads = False
        threading.excepthook = lambda event: link.fail("lost-thread", _trace())
        threading.Thread(target=self._watch, daemon=True).start()

    def adopt(self, agent: object) -> None:
        # AutoAscend's driver catches what kills its thread, and keeps the trace under this name.
        parts = [agent, *getattr(agent, "__dict__", {}).values()]
        self._reporters = [part for part in parts if hasattr(type(part), "thread_error")]
        self._had_threads |= _bot_has_threads()

    def check(self) -> None:
        for reporter in self._reporters:
            if trace := reporter.thread_error:
                self._link.fail("lost-thread", str(trace))

    def _watch(self) -> None:
        was_stranded = False
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            self.check()
            self._had_threads |= _bot_has_threads()
            stranded = self._had_threads and not _bot_has_threads() and _waits_on_empty_queue()
            if stranded and was_stranded:
                self._link.fail(
                    "lost-thread", "it waits on a queue, and no thread is left to fill it"
                )
            was_stranded = stranded


def _trace() -> str:
    return traceback.format_exc(limit=-15)


def _bot_has_threads() -> bool:
    return threading.active_count() > 2  # the main thread and the watch


def _waits_on_empty_queue() -> bool:
    top = sys._current_frames()[threading.main_thread().ident or 0]
    caller = top.f_back
    if caller is None or caller.f_code is not queue.Queue.get.__code__:
        return False
    return not caller.f_locals["self"].queue


def _find_factory(actions: int) -> Callable[[], Any]:
    """A Challenge agent's `act`, if it has one, is a helper of its own, and not our interface."""
    is_kit = not Path("bot.py").exists()
    if is_kit:
        agent_class = importlib.import_module("submission_config").SubmissionConfig.AGENT
        factory = functools.partial(agent_class, 1, actions)
    else:
        factory = importlib.import_module("bot").make_agent

    def make_agent() -> Any:
        agent = factory()
        is_ours = not is_kit and hasattr(agent, "reset") and hasattr(agent, "act")
        return _Batched(agent) if hasattr(agent, "batched_step") and not is_ours else agent

    return make_agent


class _Batched:
    """An agent of the NetHack Challenge, given a batch of one."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent
        self.close = getattr(agent, "close", lambda: None)

    def reset(self, observation: dict[str, Any]) -> None:
        self._score = int(observation["blstats"][_SCORE])

    def act(self, observation: dict[str, Any]) -> Any:
        before, self._score = self._score, int(observation["blstats"][_SCORE])
        (action,) = self._agent.batched_step(
            [observation], [float(self._score - before)], [False], [{}]
        )
        return action


def _play(link: _Link, settings: dict[str, Any]) -> None:
    random.seed(settings["seed"])
    np.random.seed(settings["seed"])
    watch, actions = _ThreadWatch(link), settings["actions"]
    make_agent = _find_factory(len(actions))
    if settings["only_load"]:
        link.socket.sendall(b"\0")
        return
    agent = make_agent()
    for step, observation in enumerate(link.observations(settings["layout"])):
        if step == 0:
            agent.reset({key: array.copy() for key, array in observation.items()})
            watch.adopt(agent)
        action = agent.act(observation)
        watch.check()
        link.socket.send(_encode(link, action, actions))
    if hasattr(agent, "close"):
        agent.close()


def _encode(link: _Link, action: Any, actions: list[int]) -> bytes:
    """`actions` gives the arena's number for each of the bot's."""
    try:
        index = -1 if isinstance(action, bool) else operator.index(action)
    except TypeError:
        index = -1
    if not 0 <= index < len(actions):
        link.fail("bad-action", f"{action!r:.60} is not an index from 0 to {len(actions) - 1}")
    return bytes([actions[index]])


def _limit(kind: int, most: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    resource.setrlimit(kind, (most, most))


def _become_bot(settings: dict[str, Any], link: _Link, output: int) -> NoReturn:
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.close(output)
    os.chdir(settings["folder"])
    sys.path.insert(0, settings["folder"])
    tempfile.tempdir = os.environ["TMPDIR"] = settings["temporary"]
    try:
        _limit(resource.RLIMIT_CORE, 0)
        # Not RLIMIT_AS: numba and torch reserve far more addresses than they use.
        _limit(resource.RLIMIT_DATA, settings["megabytes"] << 20)
        _play(link, settings)
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)
        link.fail("out-of-memory", f"it needed more than {settings['megabytes']} MiB")
    except BaseException:
        link.fail("crashed", _trace())
    os._exit(0)  # A thread of the bot's would hold up an ordinary exit.


def _serve(control: socket.socket) -> None:
    launcher, prctl = os.getpid(), ctypes.CDLL(None).prctl
    bot = 0
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, 2**16, 3)
        if bot:
            os.waitpid(bot, 0)  # Only now, so that its id was not reused while it could be killed.
        if not request:
            return
        if not (bot := os.fork()):
            prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() != launcher:
                os._exit(1)
            os.setpgid(0, 0)
            control.close()
            link, output, memory = descriptors
            _become_bot(json.loads(request), _Link(link, memory), output)
        with contextlib.suppress(OSError):
            os.setpgid(bot, bot)  # Here too, since either process may run first.
        for descriptor in descriptors:
            os.close(descriptor)
        control.send(b"%d" % bot)
        end = os.waitid(os.P_PID, bot, os.WEXITED | os.WNOWAIT)
        assert end is not None
        control.send(b"%d" % (end.si_status if end.si_code == os.CLD_EXITED else -end.si_status))


if __name__ == "__main__":
    # The arena's own modules must not hide a bot's.
    sys.path[:] = [
        each for each in sys.path if Path(each).resolve() != Path(__file__).resolve().parent
    ]
    with contextlib.suppress(Exception):
        importlib.import_module("nle.nethack")  # Most bots want it, and it is slow to import.
    _serve(socket.socket(fileno=int(sys.argv.pop())))
