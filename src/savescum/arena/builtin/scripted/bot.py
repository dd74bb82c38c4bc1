"""savescum's scripted strategist, as a bot. Copy this folder to make it your own.

settings.json overrides any of the numbers in `savescum.agent.scripted.TUNABLES`. To change a
decision, return another intent from `decide`. If a folder `player` lies beside this file, savescum
is imported from there, and the rules are ranked in `player/savescum/fair/scripted.py`.
"""

import collections
import gc
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from greenlet import getcurrent, greenlet
from nle import nethack

sys.path.insert(0, str(Path(__file__).with_name("player")))

from savescum.agent import scripted
from savescum.agent.pilot import Pilot
from savescum.agent.terminal import INVERSE, Screen

SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_bytes())
TUNABLES = scripted.TUNABLES  # for `savescum evolve`
STRATEGIST = scripted.Scripted(SETTINGS)

_LOGGED_LINES, _MAP_COLUMNS = 400, 79
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Each key makes many, and few are in cycles.
_IS_PET = bytes(bool(flags & nethack.MG_PET) for flags in range(256))
_ACTIONS = {chr(key): index for index, key in enumerate(nethack.ACTIONS)}
_ACTIONS["\n"] = _ACTIONS["\r"]


def decide(pilot: Pilot) -> str:
    return STRATEGIST.decide(pilot)


class Bot:
    """A pilot types and waits, whereas a bot is asked. So the pilot runs in a greenlet, which it
    leaves with each thing that it types, and this is its terminal.
    """

    def __init__(self) -> None:
        self._log: collections.deque[str] = collections.deque(maxlen=_LOGGED_LINES)

    def reset(self, observation: Mapping[str, Any]) -> None:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        self._asker, self._flight, self._keys = getcurrent(), greenlet(self._fly), ""

    def act(self, observation: Mapping[str, Any]) -> int:
        if not self._keys:
            self._seen = observation
            self._keys = self._flight.switch()
        key, self._keys = self._keys[0], self._keys[1:]
        # A few keys, such as `?`, are no action. Escape cancels what they were meant for.
        return _ACTIONS.get(key, _ACTIONS["\x1b"])

    def close(self) -> None:
        print(*self._log, sep="\n", flush=True)

    def send(self, keys: str) -> None:
        if keys:
            self._asker.switch(keys)

    def screen(self) -> Screen:
        seen = self._seen
        characters, colors = seen["tty_chars"].tobytes(), bytearray(seen["tty_colors"])
        # The pilot knows pets by the option hilite_pet, which the arena's games lack.
        pets, at = seen["specials"].tobytes().translate(_IS_PET), -1
        while (at := pets.find(1, at + 1)) >= 0:
            row, column = divmod(at, _MAP_COLUMNS)
            if seen["tty_chars"][row + 1, column] == seen["chars"][row, column]:
                colors[(row + 1) * (_MAP_COLUMNS + 1) + column] |= INVERSE
        row, column = seen["tty_cursor"].tolist()
        return Screen(characters, bytes(colors), (row, column))

    def is_over(self) -> bool:
        return False  # A bot is not shown the end of its game.

    def _fly(self) -> None:
        try:
            self.send("@")  # The pilot counts on autopickup for gold.
            pilot = Pilot(self)
            while True:
                intent = decide(pilot)
                self._log.append(f"turn {pilot.result().turns}: {intent}")
                report = pilot.do(intent)
                self._log.append(f"    {report.text()}. {' '.join(report.messages):.200}")
        except Exception:
            self.close()
            raise


def make_agent() -> Bot:
    return Bot()
