"""Undo, redo and bookmarks, over a tape that is being recorded.

A stop is a position that rewinding can end at: the start of the game, of a command, or of a
stretch of keys that was recorded as one step. No stop lies inside such a stretch.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from savescum.engine.builds import NLE, Build
from savescum.engine.views import PromptKind
from savescum.runs.run import Run
from savescum.tui.tape import Tape

# A tape goes forward far faster than back, so stops are looked for forward, this many at a time.
_KEYS_PER_SCAN = 64


class Bookmark(NamedTuple):
    """It holds keys and no snapshot, so it outlives the timeline that it was set in."""

    run: Run
    stretches: dict[int, int]


class History:
    def __init__(self, run: Run, build: Build = NLE) -> None:
        self.tape = Tape(run, build)
        self._stretches: dict[int, int] = {}  # from the start of each to its end

    def record(self, keys: bytes, *, as_one_step: bool = False) -> None:
        start = self.tape.position
        stretches = self._stretches_so_far() if start < self.tape.length else self._stretches
        self.tape.record(keys)
        self._stretches = stretches
        if as_one_step and self.tape.position > start:
            self._stretches[start] = self.tape.position

    def undo(self, count: int) -> int:
        """Go back so many stops. Returns how many there were."""
        stops = list(itertools.islice(self._earlier_stops(), count))
        if stops:
            self.tape.seek(stops[-1])
        return len(stops)

    def redo(self, count: int) -> int:
        """Go forward so many stops. Returns how many there were."""
        tape, done = self.tape, 0
        while done < count and tape.position < tape.length:
            tape.seek(self._stretches.get(tape.position, tape.position + 1))
            done += tape.position == tape.length or self._is_stop(tape.position)
        return done

    def bookmark(self) -> Bookmark:
        return Bookmark(self.tape.run(), self._stretches_so_far())

    def return_to(self, bookmark: Bookmark) -> None:
        self.tape.switch_to(bookmark.run)
        self._stretches = dict(bookmark.stretches)

    def _stretches_so_far(self) -> dict[int, int]:
        return {start: end for start, end in self._stretches.items() if end <= self.tape.position}

    def _earlier_stops(self) -> Iterator[int]:
        starts = {end: start for start, end in self._stretches.items()}
        position = self.tape.position
        while position > 0:
            if position in starts:
                position = starts[position]
                yield position
                continue
            block = (position - 1) // _KEYS_PER_SCAN * _KEYS_PER_SCAN
            first = max([block, *(end for end in starts if end < position)])
            yield from reversed([at for at in range(first, position) if self._is_stop(at)])
            position = first

    def _is_stop(self, position: int) -> bool:
        self.tape.seek(position)
        at_command = self.tape.state().prompt.kind == PromptKind.COMMAND
        return at_command or position == 0 or position in self._stretches
