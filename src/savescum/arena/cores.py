"""Keep a quick bot on the same core as its game.

The two take turns, so they lose nothing by it, and waking another core costs more than a key does.
"""

import contextlib
import ctypes
import os
import time

_ACTIONS_A_ROUND = 512
_SECONDS_A_QUICK_ROUND = 0.2
_current_core = ctypes.CDLL(None).sched_getcpu


class SharedCore:
    def __init__(self, bot: int) -> None:
        self._bot = bot
        self._allowed = os.sched_getaffinity(0)
        self._held = False
        self._actions = 0
        self._round_began = time.monotonic()

    def count_action(self) -> None:
        self._actions += 1
        if self._actions == _ACTIONS_A_ROUND - 2:
            self.release()  # The kernel may now move the pair to a core that is free.
        elif self._actions == _ACTIONS_A_ROUND:
            began, self._round_began, self._actions = self._round_began, time.monotonic(), 0
            if self._round_began - began < _SECONDS_A_QUICK_ROUND:
                self._held = True
                self._confine({_current_core()})

    def release(self) -> None:
        if self._held:
            self._held = False
            self._confine(self._allowed)

    def _confine(self, cores: set[int]) -> None:
        for process in (0, self._bot):
            with contextlib.suppress(OSError):  # The bot may have ended.
                os.sched_setaffinity(process, cores)
