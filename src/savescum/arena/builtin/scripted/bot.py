"""savescum's scripted strategist, as a bot. Copy this folder to make it your own.

settings.json overrides any of the numbers in `savescum.agent.scripted.TUNABLES`. To change a
decision, return another intent from `decide`. If a folder `player` lies beside this file, savescum
is imported from there, and the rules are ranked in `player/savescum/fair/scripted.py`.
"""

import collections
import json
import queue
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nle import nethack

sys.path.insert(0, str(Path(__file__).with_name("player")))

from savescum.agent import scripted
from savescum.agent.pilot import Pilot
from savescum.agent.terminal import INVERSE, Screen

SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_bytes())
TUNABLES = scripted.TUNABLES  # for `savescum evolve`
STRATEGIST = scripted.Scripted(SETTINGS)

_LOGGED_LINES = 400
_ACTIONS = {chr(key): index for index, key in enumerate(nethack.ACTIONS)}
_ACTIONS["\n"] = _ACTIONS["\r"]


def decide(pilot: Pilot) -> str:
    return STRATEGIST.decide(pilot)


class Bot:
    """A pilot types and waits, whereas a bot is asked. So the pilot has a thread, and this is its
    terminal. The two threads take turns, which keeps a game the same every time.
    """

    def __init__(self) -> None:
        self._log: collections.deque[str] = collections.deque(maxlen=_LOGGED_LINES)

    def reset(self, observation: Mapping[str, Any]) -> None:
        self._observations: queue.SimpleQueue[Mapping[str, Any]] = queue.SimpleQueue()
        self._actions: queue.SimpleQueue[int | Exception] = queue.SimpleQueue()
        threading.Thread(target=self._fly, daemon=True).start()

    def act(self, observation: Mapping[str, Any]) -> int:
        self._observations.put(observation)
        action = self._actions.get()
        if isinstance(action, Exception):
            raise action
        return action

    def close(self) -> None:
        print(*self._log, sep="\n", flush=True)

    def send(self, keys: str) -> None:
        for key in keys:
            # A few keys, such as `?`, are no action. Escape cancels what they were meant for.
            self._actions.put(_ACTIONS.get(key, _ACTIONS["\x1b"]))
            self._seen = self._observations.get()

    def screen(self) -> Screen:
        characters, colors = self._seen["tty_chars"], self._seen["tty_colors"].copy()
        # The pilot knows pets by the option hilite_pet, which the arena's games lack.
        for row, column in zip(*(self._seen["specials"] & nethack.MG_PET).nonzero(), strict=True):
            if characters[row + 1, column] == self._seen["chars"][row, column]:
                colors[row + 1, column] |= INVERSE
        row, column = self._seen["tty_cursor"].tolist()
        return Screen(characters.tobytes(), colors.tobytes(), (row, column))

    def is_over(self) -> bool:
        return False  # A bot is not shown the end of its game.

    def _fly(self) -> None:
        self._seen = self._observations.get()
        try:
            self.send("@")  # The pilot counts on autopickup for gold.
            pilot = Pilot(self)
            while True:
                intent = decide(pilot)
                self._log.append(f"turn {pilot.result().turns}: {intent}")
                report = pilot.do(intent)
                self._log.append(f"    {report.text()}. {' '.join(report.messages):.200}")
        except Exception as error:
            self.close()
            self._actions.put(error)  # Or else `act` would wait until its time ran out.


def make_agent() -> Bot:
    return Bot()
