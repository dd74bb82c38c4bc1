"""A run that can be wound to any key, forward or back."""

import bisect
from typing import NamedTuple

from savescum.engine import _native, timeline
from savescum.engine._native import Machine, Snapshot
from savescum.engine.run import Run
from savescum.state import State

COLUMNS = 80

# A snapshot takes at most about 1 MB, so this bounds the memory of a run of any length.
MOST_CHECKPOINTS = 128
_CLOSEST_CHECKPOINTS = 64
# Python can act on Ctrl-C only between calls.
_KEYS_PER_CALL = 4096
# Each byte stays one cell, and none can be taken for a control code.
_HARMLESS = bytes(byte if 32 <= byte < 127 else ord("?") for byte in range(256))


class Frame(NamedTuple):
    """One moment of a run. Its rows hold nothing but printable ASCII."""

    rows: list[str]
    colors: bytes
    cursor: tuple[int, int]  # row, column
    state: State


class Tape:
    """A position is the number of keys pressed, from 0 to `length`."""

    def __init__(self, run: Run) -> None:
        self._keys = run.keys.encode("latin-1")
        self._luck = dict(run.reseed)
        self._reseed_positions = list(self._luck)
        self._machine = Machine(timeline.begin(run, drawn=True))
        self.position = 0
        self._checkpoints = {0: self._machine.snapshot()}
        spacing = max(_CLOSEST_CHECKPOINTS, len(self._keys) // MOST_CHECKPOINTS + 1)
        while self._play_to(min(self.position + spacing, len(self._keys))):
            self._checkpoints[self.position] = self._machine.snapshot()
        # Shorter than the run if the game stops before the keys do.
        self.length = self.position
        self._nearby: dict[int, Snapshot] = {}

    def seek(self, position: int) -> None:
        """Go to a position, or to the end nearest to it."""
        target = max(0, min(position, self.length))
        saved = self._checkpoints | self._nearby
        start = max(at for at in saved if at <= target)
        if not start <= self.position <= target:
            self._machine.restore(saved[start])
            self.position = start
        # Checkpoints lie far apart in a long run, and one step back is often followed by more.
        if self._play_to(target - target % _CLOSEST_CHECKPOINTS):
            self._nearby = {self.position: self._machine.snapshot()}
        self._play_to(target)

    def seek_turn(self, turn: int) -> None:
        """Go to the first moment of a turn, or to the end if the run never reaches it."""
        self.seek(bisect.bisect_left(range(self.length), turn, key=self._turn_at))

    def frame(self) -> Frame:
        snapshot = self._machine.snapshot()
        screen = _native.screen(snapshot)
        assert screen is not None
        characters, colors, cursor = screen
        text = characters.translate(_HARMLESS).decode()
        rows = [text[at : at + COLUMNS] for at in range(0, len(text), COLUMNS)]
        return Frame(rows, colors, cursor, State(snapshot))

    def _turn_at(self, position: int) -> int:
        self.seek(position)
        return State(self._machine.snapshot()).hero.turn

    def _play_to(self, target: int) -> bool:
        """Whether the game took any key."""
        start = self.position
        while self.position < target:
            if self.position in self._luck:
                self._machine.reseed(self._luck[self.position])
            upcoming = bisect.bisect_right(self._reseed_positions, self.position)
            next_reseed = self._reseed_positions[upcoming : upcoming + 1]
            stop = min(target, self.position + _KEYS_PER_CALL, *next_reseed)
            pressed = self._machine.press(self._keys[self.position : stop])
            if not pressed:
                break
            self.position += pressed
        return self.position > start
